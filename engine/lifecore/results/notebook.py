"""This module shows an analysis in Jupyter."""

from base64 import b64encode
from collections.abc import Callable
from html import escape
from typing import Any

from lifecore.display.drawing import png
from lifecore.display.purposes import mechanism_in_words
from lifecore.display.words import counted, facts_of, fate_in_words, heading, number, ratio
from lifecore.results.census import CensusEntry

_CENSUS_ROWS = 12


def analysis_html(
    analysis: Any,
    name_of: Callable[[str], str | None] = lambda apgcode: None,
    animation: bytes | None = None,
) -> str:
    """Returns HTML that describes an `Analysis` in words, pictures and a short census.

    The pictures are of its start and its ending, after the `animation` if a GIF is given.
    """
    figures = _figure(animation, "gif", "As it runs") if animation else ""
    for generation in sorted({0, analysis.stabilizes_at or 0}):
        pattern = analysis.pattern.advance(generation)
        caption = f"Generation {number(generation)}: {counted(pattern.population, 'cell')}"
        figures += _figure(png(pattern, 400, 300, fill=True), "png", caption)
    rows = "".join(_row(entry, name_of(entry.apgcode)) for entry in analysis.census[:_CENSUS_ROWS])
    more = len(analysis.census) - _CENSUS_ROWS
    if more > 0:
        rows += f"<tr><td>and {counted(more, 'more kind')}</td></tr>"
    table = f"<table><tr><th>object</th><th>flies</th><th>count</th><th></th></tr>{rows}</table>"
    purpose = analysis.mechanism and escape(mechanism_in_words(vars(analysis.mechanism)))
    return (f"<p>{purpose}</p>" if purpose else "") + (
        f"<p>{escape(fate_in_words(facts_of(analysis)))}</p>"
        f'<div style="display: flex; flex-wrap: wrap; gap: 1em">{figures}</div>{rows and table}'
    )


def _row(entry: CensusEntry, name: str | None) -> str:
    hint = f' title="{escape(entry.apgcode)}"' if name else ""
    count = "" if entry.count is None else number(entry.count)
    growth = f"+{ratio(entry.per_period)} a period" if entry.per_period else ""
    return (
        f"<tr{hint}><td>{escape(name or entry.apgcode)}</td><td>{heading(entry.dx, entry.dy)}</td>"
        f"<td>{count}</td><td>{growth}</td></tr>"
    )


def _figure(picture: bytes, image_format: str, caption: str) -> str:
    source = f"data:image/{image_format};base64,{b64encode(picture).decode()}"
    return (
        f'<figure style="margin: 0"><img src="{source}" alt="{caption}">'
        f"<figcaption>{caption}</figcaption></figure>"
    )
