"""An analysis in Jupyter, with what lifecore does not have: names and an animation."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from lifecore import Analysis, Rule

NameOf = Callable[[str, Rule], str | None]

_MORE = "<p>There are more diagrams: <code>lifelex.pattern(..., diagram=2)</code> is the next.</p>"
_SIZE = 400, 300
_MOST_FRAMES = 150  # a notebook keeps every one


def for_notebooks(analysis: Analysis, name_of: NameOf, has_more: bool = False) -> Analysis:
    """An equal analysis. Nothing is named or drawn until it is displayed."""
    return replace(analysis, html=partial(_html, name_of, _MORE if has_more else ""))


def _html(name_of: NameOf, note: str, analysis: Analysis) -> str:
    from lifecore.results.notebook import analysis_html

    rule = analysis.pattern.rule
    return analysis_html(analysis, lambda code: name_of(code, rule), _animation(analysis)) + note


def _animation(analysis: Analysis) -> bytes | None:
    """One period, or else the way to the ending. None if nothing ever changes."""
    from lifelex.pictures.film import loop, story
    from lifelex.pictures.gif import gif

    if analysis.stabilizes_at == 0 and analysis.fate in ("dies", "still_life"):
        return None
    film = loop(analysis, 1) if (analysis.period or 1) <= _MOST_FRAMES else None
    length = 0 if analysis.fate.endswith("growth") else analysis.stabilizes_at or 0
    step = length // _MOST_FRAMES + 1 | 1  # odd, so that blinkers blink
    return gif(film or story(analysis, step, None), _SIZE)
