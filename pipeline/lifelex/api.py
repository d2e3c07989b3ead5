"""The functions that `import lifelex` offers."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import lifecore
from lifecore import Analysis, Pattern, Rule, TooLargeError
from lifecore.engines.work import check_effort
from lifecore.formats import PatternFile
from lifecore.system.cores import thread_count
from lifelex import limits
from lifelex.errors import LifelexError
from lifelex.lexicon.mechanisms import identified
from lifelex.lexicon.objects import object_name
from lifelex.pictures.notebook import for_notebooks
from lifelex.sources.lookup import Found, find

if TYPE_CHECKING:
    import pandas as pd
    from distributed import Client

PatternLike = Pattern | str | PathLike[str]


def pattern(what: PatternLike, diagram: int = 1, rule: Rule | str | None = None) -> Pattern:
    """A pattern from a Lexicon name or prefix, a path, a `source`, an apgcode or pattern text.

    Names are looked up in the cached Lexicon, or else the bundled one. Only a URL is downloaded.
    `rule` overrides the pattern's own, even one that cannot be read.
    """
    override = None if rule is None else Rule.parse(rule)
    if isinstance(what, Pattern):
        return what.fitted_to(override) if override else what
    return find(what, diagram, override).pattern


def analyze(what: PatternLike, effort: float = 1.0) -> Analysis:
    """Prove how a pattern ends. `effort` multiplies the work allowed before `unsettled`."""
    found = Found("", "", 1, PatternFile(what)) if isinstance(what, Pattern) else find(what)
    analysis = identified(lifecore.analyze(found.pattern, effort), found.hints, effort)
    return for_notebooks(analysis, object_name, found.has_more)


def history(what: PatternLike, generations: int, step: int = 1) -> "pd.DataFrame":
    """The population and the box at generation 0, and after every `step` up to `generations`."""
    import numpy as np
    import pandas as pd

    sizes = pattern(what).sizes(generations, step)
    if generations // step > limits.HISTORY_ROWS:
        raise TooLargeError(
            f"a history has at most {limits.HISTORY_ROWS:,} steps; take longer ones"
        )
    rows = np.concatenate(list(sizes))
    table = pd.DataFrame(rows, columns=["population", "left", "top", "width", "height"])
    times = np.arange(len(rows), dtype=object if max(generations, step) >> 63 else np.int64) * step
    table.insert(0, "generation", times)
    return table.infer_objects()


def verify(what: PatternLike, certificate: str, effort: float = 1.0) -> dict[str, Any]:
    """Check a certificate with no search. Returns its claims, or raises `CertificateError`."""
    return lifecore.verify(pattern(what), certificate, effort)


def analyze_all(
    patterns: Iterable[PatternLike] | Mapping[str, PatternLike],
    *,
    effort: float = 1.0,
    jobs: int | None = None,
    executor: "Executor | Client | None" = None,
    cache: bool = False,
    folder: str | PathLike[str] | None = None,
) -> "pd.DataFrame":
    """The patterns table for many patterns, in their order, computed on all cores.

    Rows are named by a mapping's keys, by the name or path given, or else by position. Each pattern
    of a file gets a row, and so does whatever cannot be found or read, with the fate `error`.
    `executor` is a Dask client or any `concurrent.futures` executor. With `cache`, results are
    stored and reused. With `folder`, the tables stay there for `load`, the census among them.
    """
    from lifelex.jobs.analyze import Options, patterns_table
    from lifelex.sources.given import Given

    if isinstance(patterns, str | bytes | Pattern | PathLike):
        raise TypeError("analyze_all takes many patterns; for one, use analyze")
    if folder == "":
        raise LifelexError("the name of the folder is empty")
    options = Options(
        check_effort(effort),
        None if jobs is None else thread_count(jobs),
        executor,
        "reuse" if cache else "none",
    )
    table = patterns_table(Given(patterns), Path(folder) if folder else None, options)
    frame: pd.DataFrame = table.to_pandas()
    return frame
