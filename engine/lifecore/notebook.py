"""How patterns and analyses look in Jupyter."""

from base64 import b64encode
from html import escape

from lifecore.analysis import Analysis
from lifecore.drawing import png
from lifecore.pattern import Pattern
from lifecore.words import counted, facts_of, fate_in_words, heading, number, ratio

_CENSUS_ROWS = 12


def pattern_png(pattern: Pattern) -> bytes:
    return png(pattern, 640, 400)


def analysis_html(analysis: Analysis) -> str:
    """The fate in words, pictures of the start and the ending, and the commonest objects."""
    generations = sorted({0, analysis.stabilizes_at or 0})
    figures = "".join(_figure(analysis.pattern.advance(n), n) for n in generations)
    rows = "".join(
        f"<tr><td>{escape(entry.apgcode)}</td><td>{heading(entry.dx, entry.dy)}</td>"
        f"<td>{number(entry.count)}</td>"
        f"<td>{f'+{ratio(entry.per_period)} a period' if entry.per_period else ''}</td></tr>"
        for entry in analysis.census[:_CENSUS_ROWS]
    )
    if (more := len(analysis.census) - _CENSUS_ROWS) > 0:
        rows += f"<tr><td>and {counted(more, 'more kind')}</td></tr>"
    census = f"<table><tr><th>object</th><th>flies</th><th>count</th><th></th></tr>{rows}</table>"
    return (
        f"<p>{escape(fate_in_words(facts_of(analysis)))}</p>"
        f'<div style="display: flex; flex-wrap: wrap; gap: 1em">{figures}</div>{rows and census}'
    )


def _figure(pattern: Pattern, generation: int) -> str:
    caption = f"Generation {number(generation)}: {counted(pattern.population, 'cell')}"
    picture = b64encode(png(pattern, 400, 300, fill=True)).decode()
    return (
        f'<figure style="margin: 0"><img src="data:image/png;base64,{picture}" alt="{caption}">'
        f"<figcaption>{caption}</figcaption></figure>"
    )
