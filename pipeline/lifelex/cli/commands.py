"""The command line: arguments in, one call, exit status out.

Each command imports what it needs when it runs, so that `--help` and usage errors are instant.
"""

import atexit
import gc
import os
import sys
from collections.abc import Iterable, Sequence
from io import TextIOWrapper
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any

import click

from lifelex.cli import arguments
from lifelex.errors import LifelexError
from lifelex.system.console import notice, one_line

if TYPE_CHECKING:
    from lifecore import Rule
    from lifelex.jobs.analyze import Summary
    from lifelex.sources.collections import Source

_OUTPUT = Path("output")
_FOLDER, _FILE = click.Path(path_type=Path), click.Path(dir_okay=False, path_type=Path)
_POSITIVE = click.IntRange(min=1)

_url = click.option("--url", metavar="URL", help="Get the Lexicon from here, as a zip or as text.")
_jobs = click.option("-j", "--jobs", type=_POSITIVE, metavar="N", help="Threads  [default: all]")
_effort = click.option(
    "--effort",
    type=arguments.effort,
    default="1",
    metavar="X",
    help="Multiply the work allowed for each pattern.",
)
_diagram = click.option(
    "--diagram", type=_POSITIVE, default=1, metavar="N", help="Which of an entry's diagrams."
)
_rule = click.option(
    "--rule",
    type=arguments.rule,
    metavar="RULE",
    help="Use this rule instead, such as B36/S23, tlife or B3/S23:T64,64.",
)
_tables = click.option(
    "-o", "--output", type=_FOLDER, default=_OUTPUT, metavar="DIR", help="The tables' folder."
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            notice("Interrupted")
            sys.stdout.flush()
            os._exit(130)  # files are in order by now, and a thread may be deep in compiling
        except BrokenPipeError:
            raise
        except Exception as error:
            from lifecore import PatternError

            if isinstance(error, LifelexError | PatternError | OSError | MemoryError):
                raise click.ClickException(one_line(str(error) or "out of memory")) from error
            raise


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lifelex")
def main() -> None:
    """Prove how Game of Life patterns end.

    Exit status: 0 done; 1 failed, with earlier tables untouched; 2 wrong usage; 3 done, but some
    files could not be read.
    """
    gc.set_threshold(200_000)  # importing Numba makes many objects and no garbage
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin as they start
    atexit.register(gc.freeze)  # spares a last, slow collection of everything that Numba loaded
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


@main.command()
@click.argument("locations", metavar="[SOURCE]...", nargs=-1)
@click.option(
    "-o",
    "--output",
    type=_FOLDER,
    metavar="DIR",
    help="The tables' folder  [default: output, or output/<first source's name>]",
)
@click.option("--offline", is_flag=True, help="Download nothing.")
@_url
@_rule
@_jobs
@_effort
@click.option("--no-cache", is_flag=True, help="Analyse again, ignoring stored results.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
def analyze(
    locations: tuple[str, ...],
    output: Path | None,
    offline: bool,
    url: str | None,
    rule: "Rule | None",
    jobs: int | None,
    effort: float,
    no_cache: bool,
    scheduler: str | None,
) -> None:
    """Write tables for the Lexicon or other patterns.

    A SOURCE is a file, a folder, a zip or gzip archive, or a URL. With none, it is the Lexicon.
    """
    start = perf_counter()
    from lifelex.jobs import folders
    from lifelex.jobs.analyze import Options, update
    from lifelex.sources import fetch
    from lifelex.sources.collections import LexiconSource, collections

    if url and locations:
        raise click.UsageError("--url says where the Lexicon is, so it cannot go with a SOURCE")
    sources: Sequence[Source]
    if given := collections(locations, folders.own_files, rule):
        if offline and any(source.origin == "download" for source in given):
            raise click.UsageError("--offline cannot go with a URL as a SOURCE")
        sources, default = given, folders.reserved_within(_OUTPUT, given)
    else:
        lexicon = fetch.local() if offline else fetch.obtain(url)
        sources = [LexiconSource(lexicon, rule)]
        default = folders.reserved(_OUTPUT, sources, by_name=False)
    destination = folders.reserved(output, sources, by_name=True) if output else default
    options = Options(effort, jobs, scheduler, "overwrite" if no_cache else "reuse")
    _conclude(sources, update(sources, destination, options), start)


@main.command()
@_tables
@_url
@_jobs
@_effort
def refresh(output: Path, url: str | None, jobs: int | None, effort: float) -> None:
    """Bring the Lexicon's tables up to date.

    Asks the server, analyses only what is new, and says what changed.
    """
    start = perf_counter()
    from lifelex.jobs.analyze import Options
    from lifelex.jobs.refresh import refresh

    done = refresh(output, url, Options(effort, jobs))
    if done.summary:
        _conclude([done.source], done.summary, start)
    else:
        _say([f"Unchanged: the tables in {output} are up to date"])


@main.command()
@click.argument("pattern")
@click.option(
    "-g",
    "--generations",
    type=arguments.generations,
    required=True,
    metavar="N",
    help="How far: 5206, 2^40 or 1e12.",
)
@click.option("-o", "--output", type=_FILE, help="Save the result as .rle or .mc, or either .gz.")
@_diagram
@_rule
@_jobs
@click.option("--memory", type=arguments.size, metavar="SIZE", help="A cap such as 512M or 2G.")
def run(
    pattern: str,
    generations: int,
    output: Path | None,
    diagram: int,
    rule: "Rule | None",
    jobs: int | None,
    memory: int | None,
) -> None:
    """Advance a pattern and print its population.

    PATTERN is a file, or a Lexicon name or the start of one.
    """
    from dataclasses import replace

    from lifelex.cli.save import saver
    from lifelex.sources.lookup import find

    try:
        save = output and saver(output)
    except ValueError as error:
        raise click.UsageError(one_line(str(error))) from error
    file = find(pattern, diagram, rule).file
    end = file.pattern.advance(generations, jobs, memory)
    click.echo(f"{generations}: {end.population}")
    if save:
        save(replace(file, pattern=end, generation=file.generation + generations))


@main.command()
@click.argument("pattern", required=False)
@_diagram
@_rule
@click.option("--step", type=arguments.step, default="1", metavar="N", help="Generations a frame.")
@click.option(
    "-g", "--generations", type=arguments.generations, metavar="N", help="The generation to reach."
)
@click.option("-o", "--output", type=_FILE, help="Write a .png or a .gif.")
def show(
    pattern: str | None,
    diagram: int,
    rule: "Rule | None",
    step: int,
    generations: int | None,
    output: Path | None,
) -> None:
    """Draw and describe a pattern.

    PATTERN is a file, or a Lexicon name or the start of one. With none, it is a random entry.
    """
    if output and output.suffix.lower() not in (".png", ".gif"):
        raise click.UsageError(one_line(f"{output} must end in .png or .gif"))
    from lifelex.cli.show import show
    from lifelex.sources.lookup import find

    found = find(pattern, diagram, rule)
    show(
        found.name,
        found.description,
        found.pattern,
        step=step,
        generations=generations,
        output=output,
    )


@main.command()
@_tables
def report(output: Path) -> None:
    """Build a static site from the tables."""
    from lifelex.report.site import build

    _say([f"Report: {build(output)}"])


def _conclude(sources: "Sequence[Source]", summary: "Summary", start: float) -> None:
    from lifelex.cli import summaries

    for line in summaries.of_errors(summary.tally):
        notice(line)
    if summary.changes is not None:
        _say(summaries.of_changes(summary.changes, summary.tally.fates.total()))
    _say(summaries.of_sources(sources))
    _say(summaries.of_job(summary, perf_counter() - start))
    if summary.tally.errors:
        sys.exit(3)


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(one_line(line))
