"""The templates, and what all of them may use."""

from collections.abc import Callable

from jinja2 import Environment, PackageLoader, StrictUndefined

from lifecore import Rule
from lifecore.display import words
from lifecore.display.purposes import mechanism_in_words
from lifecore.display.rules import rule_in_words
from lifelex.report import figures, gallery, vocabulary
from lifelex.report.curve import Axis
from lifelex.system.console import printable

_PREFIXES = (10**12, "T"), (10**9, "G"), (10**6, "M"), (1000, "k")
_LONGEST_TICK = 9999


class Templates:
    def __init__(self, **shared: object) -> None:
        self._environment = Environment(
            loader=PackageLoader(__package__),
            autoescape=True,
            auto_reload=False,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            finalize=lambda value: printable(value) if type(value) is str else value,
        )
        self._environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        filters: tuple[Callable[..., object], ...] = words.number, words.counted, words.ratio, ticks
        filters += words.fate_in_words, words.exponent_in_words
        filters += words.column_in_words, words.detail_in_words
        self._environment.filters |= {function.__name__: function for function in filters}
        self._environment.globals |= {
            "vocabulary": vocabulary,
            "heading": words.heading,
            "figure_groups": figures.groups,
            "in_gallery": gallery.link,
            "mechanism_in_words": mechanism_in_words,
            "rule_in_words": lambda spelling: rule_in_words(Rule.parse(spelling)),
            **shared,
        }

    def render(self, name: str, **context: object) -> bytes:
        return self._environment.get_template(f"{name}.html").render(context).encode()


def ticks(axis: Axis) -> list[tuple[int, str]]:
    """Its round numbers, each with a short label. On a linear axis they share a unit."""

    def label(value: int, largest: int) -> str:
        if largest <= _LONGEST_TICK or not value:
            return words.number(value)
        unit, prefix = next(pair for pair in _PREFIXES if pair[0] <= largest)
        return f"{value / unit:g}{prefix}"

    return [(n, label(n, n if axis.is_logarithmic else axis.ticks[-1])) for n in axis.ticks]
