"""The options that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lifelex.cli import arguments

if TYPE_CHECKING:
    from lifelex.sources.splitting import Split


class NamedPath(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":  # as from a variable that is not set; to Python it is the current folder
            self.fail("it is empty", param, ctx)
        if isinstance(value, str):
            value = os.path.expanduser(value)  # noqa: PTH111, as no shell on Windows does
        return super().convert(value, param, ctx)


OUTPUT = Path("output")
FOLDER = NamedPath(path_type=Path)
POSITIVE = click.IntRange(min=1)

url = click.option(
    "--url",
    type=arguments.address,
    metavar="URL",
    help="Get the Lexicon from here, as a zip or as text.",
)
jobs = click.option("-j", "--jobs", type=POSITIVE, metavar="N", help="Cores to use  [default: all]")
effort = click.option(
    "--effort",
    type=arguments.effort,
    default="1",
    metavar="X",
    help="Multiply the work allowed for each pattern.",
)
diagram = click.option(
    "--diagram", type=POSITIVE, default=1, metavar="N", help="Which of an entry's diagrams."
)
rule = click.option(
    "--rule",
    type=arguments.rule,
    metavar="RULE",
    help="Use this rule instead, such as B36/S23, tlife or B3/S23:T64,64.",
)
offline = click.option("--offline", is_flag=True, help="Download nothing.")
no_cache = click.option("--no-cache", is_flag=True, help="Analyse again, ignoring stored results.")
scheduler = click.option(
    "--scheduler", type=arguments.address, metavar="ADDRESS", help="Run on this Dask cluster."
)
split = click.option("--split", is_flag=True, help="Make each exhibit of a file a diagram.")
gap = click.option(
    "--gap",
    type=POSITIVE,
    metavar="N",
    help="Split where exhibits are at least N dead cells apart  [default: from the drawing]",
)


def splitting(is_split: bool, gap: int | None) -> "Split | None":
    """Returns what those two options ask for. A gap alone asks for splitting too."""
    from lifelex.sources.splitting import Split

    return Split(gap) if is_split or gap else None
