"""The commands that write or read a folder of tables."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any

import click

from lifelex.cli import arguments, options, wildcards
from lifelex.system.console import notice, one_line

if TYPE_CHECKING:
    from lifecore import Rule
    from lifelex.jobs.analyze import Summary
    from lifelex.sources.collections import Source
    from lifelex.sources.splitting import Split

_LONG_SEARCH = 100_000
_locations = click.argument(
    "locations", metavar="[SOURCE]...", nargs=-1, callback=lambda *call: wildcards.sources(call[-1])
)


def _output(default: str = "output, or output/<first source's name>") -> Callable[[Any], Any]:
    text = f"The tables' folder  [default: {default}]"
    return click.option("-o", "--output", type=options.FOLDER, metavar="DIR", help=text)


@click.command()
@_locations
@_output()
@options.offline
@options.url
@options.rule
@options.split
@options.gap
@options.jobs
@options.effort
@options.no_cache
@options.scheduler
def analyze(
    locations: tuple[str, ...],
    output: Path | None,
    offline: bool,
    url: str | None,
    rule: "Rule | None",
    split: bool,
    gap: int | None,
    jobs: int | None,
    effort: float,
    no_cache: bool,
    scheduler: str | None,
) -> None:
    """Write tables for the Lexicon or other patterns.

    A SOURCE is a file, a folder, a zip or gzip archive, a URL, or - for standard input. With none,
    it is the Lexicon.
    """
    start = perf_counter()
    from lifelex.jobs.analyze import Options, update
    from lifelex.jobs.tally import Tally
    from lifelex.sources import fetch
    from lifelex.sources.collections import LexiconSource

    sources = _collections(locations, url, offline, rule, options.splitting(split, gap)) or [
        LexiconSource(fetch.local() if offline else fetch.obtain(url), rule)
    ]
    destination = _destination(output, sources, effort)
    how = Options(effort, jobs, scheduler, "overwrite" if no_cache else "reuse")
    _conclude(sources, update(sources, destination, how, Tally()), start)


@click.command()
@click.argument("count", type=options.POSITIVE)
@click.option("--seed", required=True, metavar="TEXT", help="The soups are TEXT0, TEXT1 and so on.")
@click.option("--symmetry", default="C1", metavar="NAME", help="Such as D8_1  [default: C1]")
@click.option(
    "--keep",
    type=click.Choice(["all", "notable"]),
    help=f"The soups that get rows  [default: all, or notable past {_LONG_SEARCH:,} soups]",
)
@_output("output/soups-<seed>")
@options.offline
@options.rule
@options.jobs
@options.effort
@options.no_cache
@options.scheduler
def soups(
    count: int,
    seed: str,
    symmetry: str,
    keep: str | None,
    output: Path | None,
    offline: bool,
    rule: "Rule | None",
    jobs: int | None,
    effort: float,
    no_cache: bool,
    scheduler: str | None,
) -> None:
    """Write tables for COUNT of Catagolue's soups.

    They are made here, so nothing is ever downloaded. A stopped run resumes when it is repeated.
    """
    start = perf_counter()
    from lifecore import PatternError
    from lifelex.cli.summaries import of_soups
    from lifelex.jobs.analyze import Options
    from lifelex.jobs.soups import search
    from lifelex.sources.soups import Soups

    is_long = keep == "notable" if keep else count > _LONG_SEARCH
    try:
        sources = [Soups(count, seed, symmetry, rule, is_long)]
    except PatternError as error:
        raise click.UsageError(one_line(str(error))) from error
    how = Options(effort, jobs, scheduler, "overwrite" if no_cache else "reuse")
    summary, totals = search(sources[0], _destination(output, sources, effort), how)
    _say(of_soups(totals, sources[0]))
    _conclude(sources, summary, start)


@click.command()
@_locations
@_output()
@options.offline
@options.url
@options.split
@options.gap
@options.jobs
@options.effort
@options.scheduler
def refresh(
    locations: tuple[str, ...],
    output: Path | None,
    offline: bool,
    url: str | None,
    split: bool,
    gap: int | None,
    jobs: int | None,
    effort: float,
    scheduler: str | None,
) -> None:
    """Bring tables up to date, and log what changed.

    A SOURCE is as for analyze. With none, the Lexicon's server is asked. Only what is new is
    analysed.
    """
    start = perf_counter()
    if offline and not locations:
        raise click.UsageError("the Lexicon cannot be refreshed with --offline")
    from lifelex.jobs.analyze import Options
    from lifelex.jobs.refresh import refresh
    from lifelex.sources import fetch
    from lifelex.sources.collections import LexiconSource

    with ExitStack() as stack:
        sources = _collections(locations, url, offline, None, options.splitting(split, gap)) or [
            LexiconSource(stack.enter_context(fetch.latest(url)))
        ]
        destination = _destination(output, sources, effort, is_refresh=True)
        done = refresh(sources, destination, Options(effort, jobs, scheduler))
    if isinstance(done, Path):
        _say([f"Unchanged: the tables in {done} are up to date"])
    else:
        _conclude(sources, done, start)


@click.command()
@_output("output")
def report(output: Path | None) -> None:
    """Build a static site from the tables."""
    from lifelex.report.site import build

    _say([f"Report: {build(output or options.OUTPUT)}"])


@click.command()
@_output("output")
@options.offline
@options.jobs
@click.option(
    "--effort",
    type=arguments.effort,
    metavar="X",
    help="Multiply the work allowed for each row  [default: the tables' own]",
)
def verify(output: Path | None, offline: bool, jobs: int | None, effort: float | None) -> None:
    """Check every proved row against its certificate.

    Nothing is searched for, or downloaded. Each row that fails is named, and the exit status is 1.
    """
    start = perf_counter()
    from lifelex.cli import summaries
    from lifelex.jobs.verify import verdicts

    counts: Counter[str] = Counter()
    for verdict in verdicts(output or options.OUTPUT, jobs, effort):
        counts["failed" if verdict.fault else "held" if verdict.is_proved else "unproved"] += 1
        if verdict.fault:
            _say([summaries.of_failure(verdict)])
    _say([summaries.of_verdicts(counts, perf_counter() - start)])
    if counts["failed"]:
        sys.exit(1)


def _collections(
    locations: tuple[str, ...],
    url: str | None,
    offline: bool,
    rule: "Rule | None",
    split: "Split | None",
) -> "Sequence[Source]":
    from lifelex.jobs.folders import own_files
    from lifelex.sources.collections import collections

    if url and locations:
        raise click.UsageError("--url says where the Lexicon is, so it cannot go with a SOURCE")
    if split and not locations:
        raise click.UsageError("--split needs a SOURCE; the Lexicon's diagrams are not split")
    sources = collections(locations, own_files, rule, split)
    if offline and any(source.origin == "download" for source in sources):
        raise click.UsageError("--offline cannot go with a URL as a SOURCE")
    return sources


def _destination(
    output: Path | None, sources: "Sequence[Source]", effort: float, is_refresh: bool = False
) -> AbstractContextManager[Path]:
    from lifelex.jobs.coverage import Job
    from lifelex.jobs.folders import reserved, reserved_within
    from lifelex.sources.collections import LexiconSource

    job = Job(sources, effort, is_named=bool(output), is_refresh=is_refresh)
    if output or isinstance(sources[0], LexiconSource):
        return reserved(output or options.OUTPUT, job)
    return reserved_within(options.OUTPUT, job)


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
