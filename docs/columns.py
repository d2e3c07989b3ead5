"""Rewrites the column reference in tables.md from the schemas. `make docs` runs this."""

import re
from pathlib import Path

from lifelex.tables.row_types import KEY
from lifelex.tables.schemas import SCHEMAS

PAGE = Path(__file__).with_name("tables.md")
_GENERATED = re.compile(r"(?<=<!-- make docs -->\n).*(?=<!-- end -->)", re.S)


def reference() -> str:
    lines = []
    for table, schema in SCHEMAS.items():
        lines += [f"## {table}.parquet", "", schema.metadata[b"description"].decode(), ""]
        lines += ["| column | type | meaning |", "|---|---|---|"]
        # The key is described once, in the first table.
        for field in (one for one in schema if table == "patterns" or one.name not in KEY):
            kind = str(field.type).replace("element: ", "")
            lines.append(
                f"| `{field.name}` | `{kind}` | {field.metadata[b'description'].decode()} |"
            )
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(_GENERATED.sub(lambda _: reference(), PAGE.read_text("utf-8")), "utf-8")
