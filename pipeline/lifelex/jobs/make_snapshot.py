"""Rebuilds the bundled snapshot: `python -m lifelex.jobs.make_snapshot LEXICON`."""

import json
from collections.abc import Iterable
from pathlib import Path

import click

from lifecore import analyze
from lifelex.lexicon.snapshot import DATA, name_objects
from lifelex.sources.fetch import gather
from lifelex.sources.unpack import files_at
from lifelex.system.atomic import replacing


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
def main(path: Path) -> None:
    """Keep the facts of the Lexicon at PATH, a file or a folder of pages, and none of its prose."""
    lexicon = gather(files_at(path))
    entries = lexicon.entries
    facts = [(one.name, one.declared, one.diagrams, one.links, one.is_synonym) for one in entries]
    _write("entries.jsonl", [{"release": lexicon.release, "sha256": lexicon.sha256}, *facts])
    rows = {one.name: vars(analyze(one.pattern(1))) for one in entries if one.diagrams}
    _write("objects.jsonl", sorted(name_objects(entries, rows).items()))


def _write(name: str, lines: Iterable[object]) -> None:
    with replacing(DATA / name) as file:
        file.writelines(f"{json.dumps(line)}\n".encode() for line in lines)


if __name__ == "__main__":
    main()
