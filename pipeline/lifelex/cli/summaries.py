"""What `analyze`, `soups`, `refresh` and `verify` say when they are done."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest, nsmallest
from typing import get_args

from lifecore.display.words import counted
from lifecore.results.analysis import Fate
from lifelex.jobs.analyze import Summary
from lifelex.jobs.tally import LISTED, WORDING, Changes, Tally
from lifelex.jobs.verify import Verdict
from lifelex.lexicon.objects import object_label
from lifelex.sources.collections import Source
from lifelex.sources.soups import Soups
from lifelex.tables.row_types import ChangeRow
from lifelex.tables.totals import Totals

_ORIGINS = {
    "download": "downloaded",
    "cache": "from the cache",
    "bundled": "from the bundled snapshot, which has no descriptions",
}
_SOURCES_LISTED = 5
_COLUMNS_LISTED, _LONGEST_CHANGE = 4, 40  # of a changed row; the latter in characters


def of_sources(sources: Sequence[Source]) -> Iterator[str]:
    for source in sources[:_SOURCES_LISTED]:
        facts = "; ".join(filter(None, (source.release, _ORIGINS.get(source.origin))))
        yield f"Source: {source.label}" + (f" ({facts})" if facts else "")
    if others := len(sources[_SOURCES_LISTED:]):
        yield f"and {counted(others, 'other source')}"
    if skipped := sum(source.skipped for source in sources):
        yield f"Skipped {counted(skipped, 'file')} with no pattern"


def of_job(summary: Summary, seconds: float) -> Iterator[str]:
    tally = summary.tally
    total = tally.fates.total()
    work = f"{total - tally.reused:,} analysed, {tally.reused:,} from stored results"
    yield f"{counted(total, 'pattern')} in {seconds:.1f} s ({work})"
    for fate in (*get_args(Fate), "error"):
        if tally.fates[fate]:
            yield f"  {fate:<17}{tally.fates[fate]:>9,}"
    patterns = summary.folder / "patterns.parquet"
    yield f"Tables: {patterns}, with census, mechanisms and the others beside it"


def of_errors(tally: Tally) -> Iterator[str]:
    yield from tally.errors
    if more := tally.fates["error"] - len(tally.errors):
        yield f"and {counted(more, 'more error')}; the `detail` column has each cause"


def of_failure(verdict: Verdict) -> str:
    diagram = f" (diagram {verdict.diagram})" if verdict.diagram != 1 else ""
    return f"FAILED {verdict.name}{diagram}, from {verdict.source}: {verdict.fault}"


def of_verdicts(counts: Mapping[str, int], seconds: float) -> str:
    checked = counted(counts["held"] + counts["failed"], "row")
    unproved = f"; {counts['unproved']:,} had no proof to check" if counts["unproved"] else ""
    outcome = f"{counts['failed']:,} failed" if counts["failed"] else "all hold"
    return f"Checked {checked} in {seconds:.1f} s: {outcome}{unproved}"


def of_changes(changes: Changes, patterns: int) -> Iterator[str]:
    counts, kinds = changes.counts, ("added", "removed", "changed")
    yield ", ".join(f"{counts[kind]:,} {kind}" for kind in kinds)
    if counts.total() == counts["added"] == patterns:
        return  # a first run, which would list the whole source
    for sort, rows in changes.listed.items():
        for row in rows:
            diagram = f" (diagram {row.diagram})" if row.diagram > 1 else ""
            yield f"  {row.change} {row.name}{diagram}{_what_changed(row)}"
        more = changes.sorts[sort] - len(rows)
        if more and sort == "wording":
            yield f"  {counted(more, 'row')} changed only in wording; changes.parquet has them all"
        elif more:
            label = sort if sort in kinds else f"changed {sort}"
            yield f"  and {more:,} more {label}; changes.parquet has them all"


def _what_changed(row: ChangeRow) -> str:
    """The first few columns that differ, with their values if those are short."""
    values = zip(row.columns, row.old or (), row.new or (), strict=True)
    differences = sorted(values, key=lambda one: (one[0] != "fate", one[0] in WORDING))
    texts = []
    for column, old, new in differences[:_COLUMNS_LISTED]:
        change = f"{old or 'null'} -> {new or 'null'}"
        is_short = len(change) <= _LONGEST_CHANGE and column not in WORDING
        texts.append(f"{column} {change}" if is_short else column)
    if differences[_COLUMNS_LISTED:]:
        texts.append(f"and {len(differences) - _COLUMNS_LISTED} more")
    return f": {', '.join(texts)}" if texts else ""


def of_soups(totals: Totals, soups: Soups) -> Iterator[str]:
    counts = {apgcode: total.count for apgcode, total in sorted(totals.objects.items())}

    def line(code: str) -> str:
        return f"  {counts[code]:>11,}  {object_label(code, soups.own_rule)}"

    if exploded := sum(n.soups for one, n in totals.endings.items() if one.trend == "explosive"):
        share = exploded / totals.end
        verdict = "This rule is explosive: " if share > 1 / 2 else ""
        yield f"{verdict}{100 * share:.3g}% of the soups exploded ({exploded:,})"
    if counts or not exploded:
        yield f"{counted(sum(counts.values()), 'object')} of {counted(len(counts), 'kind')}"
    if counts:
        yield "Commonest objects:"
        yield from map(line, nlargest(LISTED, counts, key=counts.__getitem__))
        yield "Rarest objects, each with the first soup that makes it:"
        # Among equals, what moves or changes is the better find, and then what is larger.
        for code in nsmallest(LISTED, counts, lambda c: (counts[c], c.startswith("xs"), -len(c))):
            yield f"{line(code)}, in {soups.seed}{totals.objects[code].first[0]}"
    if longest := totals.longest_lived()[:LISTED]:
        yield "Longest-lived soups, each with the generation at which it settles:"
        yield from (f"  {generation:>11,}  {soups.seed}{number}" for generation, number in longest)
    unusual = [
        (number, ending.growth_kind or ending.trend or ending.fate)
        for ending, total in totals.endings.items()
        if not ending.is_usual and ending.fate != "error"
        for number in total.first
    ]
    if unusual:
        yield "The first soups that grow for ever or are unsettled:"
        yield from (f"  {kind:>11}  {soups.seed}{n}" for n, kind in nsmallest(LISTED, unusual))
    if soups.is_long:
        kept = counted(len(totals.outstanding()), "soup")
        yield f"totals.parquet counts every soup. The other tables have the {kept} that stand out."
