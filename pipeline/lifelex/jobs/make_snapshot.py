"""Rebuilds the bundled snapshot: `python -m lifelex.jobs.make_snapshot LEXICON`."""

from pathlib import Path

import click

from lifecore import analyze
from lifelex.lexicon.objects import name_objects
from lifelex.lexicon.snapshot import DATA, as_json_lines, dumped
from lifelex.sources.fetch import gather
from lifelex.sources.unpack import files_at
from lifelex.system.atomic import replacing


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
def main(path: Path) -> None:
    """Keep the facts of the Lexicon at PATH, a file or a folder of pages, and none of its prose."""
    lexicon = gather(files_at(path))
    entries = lexicon.entries
    _write("entries.jsonl", dumped(lexicon, with_prose=False))
    rows = {
        (entry.name, number): vars(analyze(entry.pattern(number)))
        for entry in entries
        for number in range(1, len(entry.diagrams) + 1)
    }
    _write("objects.jsonl", as_json_lines(sorted(name_objects(entries, rows).items())))


def _write(name: str, data: bytes) -> None:
    with replacing(DATA / name) as file:
        file.write(data)


if __name__ == "__main__":
    main()
