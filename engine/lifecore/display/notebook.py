"""How patterns and analyses look in Jupyter."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from lifecore.census_entry import CensusEntry
from lifecore.display.drawing import Drawable, png
from lifecore.display.words import counted, fate_in_words, heading, number, ratio

_CENSUS_ROWS = 12


def pattern_png(pattern: Drawable) -> bytes:
    return png(pattern, 640, 400)


def analysis_html(
    facts: Mapping[str, Any], shown: Mapping[int, Drawable], census: Sequence[CensusEntry]
) -> str:
    """The fate in words, pictures of the generations `shown`, and the commonest objects."""
    figures = "".join(_figure(pattern, generation) for generation, pattern in shown.items())
    rows = "".join(
        f"<tr><td>{escape(entry.apgcode)}</td><td>{heading(entry.dx, entry.dy)}</td>"
        f"<td>{'' if entry.count is None else number(entry.count)}</td>"
        f"<td>{f'+{ratio(entry.per_period)} a period' if entry.per_period else ''}</td></tr>"
        for entry in census[:_CENSUS_ROWS]
    )
    if (more := len(census) - _CENSUS_ROWS) > 0:
        rows += f"<tr><td>and {counted(more, 'more kind')}</td></tr>"
    table = f"<table><tr><th>object</th><th>flies</th><th>count</th><th></th></tr>{rows}</table>"
    return (
        f"<p>{escape(fate_in_words(facts))}</p>"
        f'<div style="display: flex; flex-wrap: wrap; gap: 1em">{figures}</div>{rows and table}'
    )


def _figure(pattern: Drawable, generation: int) -> str:
    caption = f"Generation {number(generation)}: {counted(pattern.population, 'cell')}"
    picture = b64encode(png(pattern, 400, 300, fill=True)).decode()
    return (
        f'<figure style="margin: 0"><img src="data:image/png;base64,{picture}" alt="{caption}">'
        f"<figcaption>{caption}</figcaption></figure>"
    )
