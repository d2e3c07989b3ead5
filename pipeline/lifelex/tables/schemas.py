"""Every column of every table, declared once."""

from typing import NotRequired, TypedDict

import pyarrow as pa

# Raise this when a column is removed or changes its meaning.
FORMAT_VERSION = 1

_TEXT, _INTEGER, _REAL = pa.string(), pa.int64(), pa.float64()
_NAMES = pa.list_(pa.field("element", _TEXT))


class Provenance(TypedDict):
    source: str
    origin: str
    release: str | None
    sha256: str | None


class Recipe(TypedDict):
    """What the tables depend on, apart from their sources."""

    lifelex_version: str
    analysis_version: str | int
    effort: float


class Stamp(Recipe):
    """How a table was made, as its metadata says."""

    format_version: int
    time: str
    sources: list[Provenance]
    locations: NotRequired[list[str]]


def _schema(description: str, *columns: tuple[str, pa.DataType, str]) -> pa.Schema:
    fields = [pa.field(name, kind, metadata={"description": text}) for name, kind, text in columns]
    return pa.schema(fields, metadata={"description": description})


_SOURCE = ("source", _TEXT, "`lexicon`, or the path or URL of the file, through any archive.")
_NAME = ("name", _TEXT, "The entry's name, or the file's name less its format suffixes.")
_KEY = (
    _SOURCE,
    _NAME,
    (
        "diagram",
        _INTEGER,
        "Counts from 1 the patterns with this source and name.",
    ),
)
_DESCRIPTION = (
    "description",
    _TEXT,
    "The entry's text or the file's comments; null from the bundled snapshot.",
)
KEY = tuple(name for name, _, _ in _KEY)

SCHEMAS = {
    "patterns": _schema(
        "One row for each diagram or file, in source order.",
        *_KEY,
        _DESCRIPTION,
        ("rule", _TEXT, "The rule, written as `B3/S23`."),
        ("rle", _TEXT, "Generation 0 as RLE; null past 2,000,000 cells or a side of 10^18."),
        ("population", _INTEGER, "Live cells in generation 0."),
        ("width", _INTEGER, "Width of the bounding box of generation 0."),
        ("height", _INTEGER, "Height of the bounding box of generation 0."),
        (
            "fate",
            _TEXT,
            "What the pattern ends as: `dies`, `still_life`, `oscillator`, `spaceship`,"
            " `disperses`, `linear_growth` or `quadratic_growth`. `unsettled` if nothing was"
            " proved within the budget, `error` if the input could not be read.",
        ),
        ("evidence", _TEXT, "`proved`: the fate follows for all time from comparisons of cells."),
        ("stabilizes_at", _INTEGER, "First generation from which only the final behaviour runs."),
        (
            "period",
            _INTEGER,
            "Least period of the ending. For `disperses`, that of the stationary cells, or with"
            " none, of the ships together. For growth, that of the parts that produce.",
        ),
        ("dx", _INTEGER, "Cells moved to the right in a period; null if the parts disagree."),
        ("dy", _INTEGER, "Cells moved down in a period; null if the parts disagree."),
        ("speed", _TEXT, "Reduced speed, such as `c/4`, `2c/5` or `(2,1)c/6`."),
        ("direction", _TEXT, "`orthogonal`, `diagonal` or `oblique`."),
        ("final_population", _INTEGER, "Population at `stabilizes_at`, escaping ships included."),
        ("growth_rate", _REAL, "Cells gained per generation, or per generation squared."),
        ("growth_kind", _TEXT, "`gun`, `puffer`, `rake`, `stretcher`, `filler` or `breeder`."),
        ("growth_exponent", _REAL, "If unsettled, the slope of log population on log time."),
        ("generations_run", _INTEGER, "If unsettled, the last generation reached."),
        ("apgcode", _TEXT, "Canonical code of the final still life, oscillator or spaceship."),
        ("heat", _REAL, "That object's births and deaths per generation, over a period."),
        ("volatility", _REAL, "Share of the cells that are ever alive which also change."),
        ("strict_volatility", _REAL, "Share of the cells ever alive that have the full period."),
        ("mod", _INTEGER, "Generations until the object is itself, moved, turned or mirrored."),
        ("min_population", _INTEGER, "The object's least population over a period."),
        ("max_population", _INTEGER, "The object's greatest population over a period."),
        (
            "detail",
            _TEXT,
            "Why the fate is `error` or `unsettled`, and the digits of any number that is too"
            " large for its column, which is then null.",
        ),
    ),
    "census": _schema(
        "What each pattern leaves: one row for each kind of object and way of flying.",
        *_KEY,
        ("apgcode", _TEXT, "The object's canonical code."),
        ("object", _TEXT, "The object's name in the Lexicon, if it has one."),
        ("period", _INTEGER, "The object's own period."),
        ("dx", _INTEGER, "Cells that the object moves to the right in its period."),
        ("dy", _INTEGER, "Cells that the object moves down in its period."),
        ("count", _INTEGER, "How many there are, not counting a growing pattern's regular output."),
        ("per_period", _REAL, "How many more a growing pattern makes in the pattern's period."),
    ),
    "claims": _schema(
        "One row for each figure that a Lexicon entry declares after its name. A figure belongs"
        " to the first diagram; `diagram` is null where the entry has none.",
        *_KEY,
        ("quantity", _TEXT, "`period`, `speed`, `direction`, `stabilizes_at`, `circuitry_period`."),
        ("claimed", _TEXT, "The figure as the entry gives it."),
        ("measured", _TEXT, "The diagram's own figure, if it has one."),
        ("verdict", _TEXT, "`confirmed`, `contradicted` or `not_checkable`."),
    ),
    "entries": _schema(
        "One row for each Lexicon entry, with or without a diagram. Empty for other sources.",
        _SOURCE,
        _NAME,
        _DESCRIPTION,
        ("diagrams", _INTEGER, "How many diagrams the entry has."),
        ("links", _NAMES, "Names of the entries that it refers to."),
    ),
    "changes": _schema(
        "The rows of `patterns` that each `lifelex refresh` added, removed or changed.",
        ("time", pa.timestamp("ms", "UTC"), "When the refresh wrote the tables."),
        *_KEY,
        ("change", _TEXT, "`added`, `removed` or `changed`."),
        ("columns", _NAMES, "Names of the columns that differ; empty unless `changed`."),
    ),
}
