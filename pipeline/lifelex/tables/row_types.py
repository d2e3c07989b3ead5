"""Every column of every table, declared once: its name, its type and its description."""

from datetime import datetime
from typing import Annotated, NamedTuple

KEY = ("source", "name", "diagram")

_Source = Annotated[str, "`lexicon`, or the absolute path or URL of the file, through any archive."]
_Name = Annotated[str, "The entry's name, or the file's name less its format suffixes."]
_DIAGRAM = "Counts from 1 the patterns with this source and name."
_Description = Annotated[
    str | None, "The entry's text or the file's comments; null from the bundled snapshot."
]


class PatternRow(NamedTuple):
    """A result is shared by all patterns with the same cells, so its key is filled in later."""

    source: _Source = ""
    name: _Name = ""
    diagram: Annotated[int, _DIAGRAM] = 1
    category: Annotated[
        str | None,
        "What the diagram is, as drawn, such as `spaceship`, `reflector`, `gun` or `methuselah`. "
        "Null only if it is `unsettled` or an `error`, and shows no mechanism.",
    ] = None
    fate: Annotated[
        str,
        "What the pattern ends as: `dies`, `still_life`, `oscillator`, `spaceship`, "
        "`disperses`, `linear_growth`, `quadratic_growth`, `sawtooth` or `aperiodic`. "
        "`unsettled` if nothing was proved within the budget, `error` if the input could not be "
        "read.",
    ] = "error"
    period: Annotated[
        int | None,
        "Least period of the ending. For `disperses`, that of the stationary cells, or with "
        "none, of the ships together. For growth, that of the parts that produce.",
    ] = None
    speed: Annotated[str | None, "Reduced speed, such as `c/4`, `2c/5` or `(2,1)c/6`."] = None
    title: Annotated[
        str | None, "The name that the file gives itself (`#N`, `!Name:`), or else `name`."
    ] = None
    rule: Annotated[str | None, "The rule and its grid in Golly's spelling, such as `B3/S23`."] = (
        None
    )
    population: Annotated[int | None, "Live cells in generation 0."] = None
    width: Annotated[int | None, "Width of the bounding box of generation 0."] = None
    height: Annotated[int | None, "Height of the bounding box of generation 0."] = None
    evidence: Annotated[
        str | None, "`proved`: the fate follows for all time from comparisons of cells."
    ] = None
    stabilizes_at: Annotated[
        int | None, "First generation from which only the final behaviour runs."
    ] = None
    dx: Annotated[
        int | None, "Cells moved to the right in a period; null if the parts disagree."
    ] = None
    dy: Annotated[int | None, "Cells moved down in a period; null if the parts disagree."] = None
    direction: Annotated[str | None, "`orthogonal`, `diagonal` or `oblique`."] = None
    final_population: Annotated[
        int | None, "Population at `stabilizes_at`, escaping ships included."
    ] = None
    growth_rate: Annotated[
        float | None,
        "Cells gained per generation, or per generation squared, as a mean over phases.",
    ] = None
    growth_kind: Annotated[
        str | None, "`gun`, `puffer`, `rake`, `stretcher`, `filler` or `breeder`."
    ] = None
    barrels: Annotated[int | None, "How many streams of ships a gun or rake sends out."] = None
    output_period: Annotated[
        int | None,
        "The least time in which those streams repeat; less than `period` for a pseudo-period gun.",
    ] = None
    expansion_factor: Annotated[
        int | None,
        "For `sawtooth` and `aperiodic`, how many times as long as the last each tooth or cycle "
        "is, in the long run; 1 if they lengthen by a constant.",
    ] = None
    trend: Annotated[
        str | None,
        "If unsettled, what it was seen to do: `level`, `growing` (its peaks kept rising) or "
        "`explosive` (it was filling an area with disorder). Null if the run showed none.",
    ] = None
    growth_exponent: Annotated[
        float | None, "If unsettled, the slope of log population on log time."
    ] = None
    generations_run: Annotated[int | None, "If unsettled, the last generation reached."] = None
    heat: Annotated[
        float | None,
        "Births and deaths per generation of that object, or of a gun's or rake's machinery.",
    ] = None
    volatility: Annotated[
        float | None, "Share of the cells that are ever alive which also change."
    ] = None
    strict_volatility: Annotated[
        float | None, "Share of the cells ever alive that have the full period."
    ] = None
    mod: Annotated[
        int | None, "Generations until the object is itself, moved, turned or mirrored."
    ] = None
    min_population: Annotated[
        int | None,
        "The object's least population over a period, or the least that a sawtooth returns to.",
    ] = None
    max_population: Annotated[int | None, "The object's greatest population over a period."] = None
    envelope_width: Annotated[
        int | None, "Width of the box around all its phases; for a ship, of the widest phase."
    ] = None
    envelope_height: Annotated[int | None, "Height of that box."] = None
    rotor: Annotated[int | None, "How many of its cells change; null for a ship."] = None
    stator: Annotated[int | None, "How many of its cells are always alive; null for a ship."] = None
    temperature: Annotated[float | None, "Heat over rotor plus stator."] = None
    symmetry: Annotated[
        str | None, "The highest of any phase, in Catagolue's notation, such as `D8_1`."
    ] = None
    min_rule: Annotated[
        str | None, "The isotropic rule with the fewest transitions in which it evolves alike."
    ] = None
    max_rule: Annotated[str | None, "The one with the most."] = None
    exhibit_x: Annotated[
        int | None, "With `--split`, the left of this exhibit's box in its file."
    ] = None
    exhibit_y: Annotated[int | None, "The top of that box."] = None
    canonical_digest: Annotated[
        str | None,
        "A hash of generation 0, the same wherever it lies and however it is turned or mirrored.",
    ] = None
    apgcode: Annotated[
        str | None, "Canonical code of the final still life, oscillator or spaceship."
    ] = None
    detail: Annotated[
        str | None,
        "Why the fate is `error` or `unsettled`; why a column of a proved row is null; that the "
        "search for a mechanism gave up; and the digits of any number that is too large for its "
        "column, which is then null.",
    ] = None
    description: _Description = None
    rle: Annotated[
        str | None, "Generation 0 as RLE; null past 2,000,000 cells or a side of 10^18."
    ] = None


class CensusRow(NamedTuple):
    source: _Source = ""
    name: _Name = ""
    diagram: Annotated[int, _DIAGRAM] = 1
    apgcode: Annotated[str, "The object's canonical code."] = ""
    object: Annotated[
        str | None,
        "Its name in the Lexicon, or else the title of a file that is exactly that object.",
    ] = None
    period: Annotated[int | None, "The object's own period."] = None
    dx: Annotated[int | None, "Cells that the object moves to the right in its period."] = None
    dy: Annotated[int | None, "Cells that the object moves down in its period."] = None
    count: Annotated[
        int | None,
        "How many there are, not counting a growing pattern's regular output. Null if they cannot "
        "be told from it, as in quadratic growth.",
    ] = None  # type: ignore[assignment]
    per_period: Annotated[
        float | None,
        "How many more a growing pattern makes in the pattern's period, or for quadratic growth, "
        "in its period squared.",
    ] = None


class CertificateRow(NamedTuple):
    source: _Source
    name: _Name
    diagram: Annotated[int, _DIAGRAM]
    certificate: Annotated[
        str, "JSON from which `lifelex verify` checks the ending with no search."
    ]


class MechanismRow(NamedTuple):
    source: _Source = ""
    name: _Name = ""
    diagram: Annotated[int, _DIAGRAM] = 1
    kind: Annotated[
        str,
        "`eater`, `reflector`, `conduit`, `factory`, `move`, `collision`, `synthesis`, `wick`, "
        "`fuse` or `agar`.",
    ] = ""
    inputs: Annotated[
        list[str] | None, "All that comes in and takes part, each by its name or else its apgcode."
    ] = None
    outputs: Annotated[list[str] | None, "What is new, less what a later step uses up."] = None
    consumed: Annotated[
        list[str] | None,
        "The stationary objects that are used up, less what an earlier step makes.",
    ] = None
    ships: Annotated[int | None, "How many ships take part, in all steps: a synthesis's cost."] = (
        None
    )
    steps: Annotated[int | None, "How many separate reactions are drawn."] = None
    from_infinity: Annotated[
        bool | None,
        "Whether each step's ships, with that step's parts, can be run backwards for ever.",
    ] = None
    variants: Annotated[
        int | None, "How many inputs are drawn that each work alone, on their own lane or parts."
    ] = None
    ticks: Annotated[int | None, "Generations from an active input to its active output."] = None
    dx: Annotated[
        int | None,
        "How far ahead of the input Herschel the output one stands. For a move, the shift to "
        "the right.",
    ] = None
    dy: Annotated[int | None, "How far to its right. For a move, the shift down."] = None
    turn: Annotated[
        int | None, "Degrees that a ship turns, or that a Herschel turns clockwise."
    ] = None
    flipped: Annotated[bool | None, "Whether the output Herschel is a mirror image."] = None
    changes_colour: Annotated[bool | None, "Whether a glider changes its colour."] = None
    repeat_time: Annotated[
        int | None,
        "The least delay from which on a second input works, among multiples of `parts_period`.",
    ] = None
    repeat_time_with_glider: Annotated[
        int | None, "The same, with an output Herschel's first glider left in."
    ] = None
    parts_period: Annotated[int | None, "The period of the parts; 1 if they are stable."] = None
    period: Annotated[int | None, "That of a wick or agar, or of a fuse's burning."] = None
    speed: Annotated[str | None, "The speed at which a fuse burns, such as `2c/3`."] = None
    unit: Annotated[str | None, "The piece that an endless pattern repeats, as RLE's runs."] = None
    unit_dx: Annotated[
        int | None, "Cells to the right from one unit to the next; or the width of an agar's."
    ] = None
    unit_dy: Annotated[int | None, "Cells down; or the height of an agar's unit."] = None
    detail: Annotated[
        str | None, "Why a figure is null, and which ships cannot come from infinity."
    ] = None
    marks: Annotated[
        str | None,
        "Where its inputs are drawn and its outputs appear. It is JSON: a list of `role`, `box` "
        "(left, top, width and height, from the pattern's corner), `heading` (dx, dy) and the "
        "`generation` in which it is there.",
    ] = None


class TotalRow(NamedTuple):
    apgcode: Annotated[str | None, "The object that this row counts, or null if it counts a fate."]
    object: Annotated[str | None, "Its name in the Lexicon."]
    fate: Annotated[str | None, "The fate that this row counts, or null if it counts an object."]
    growth_kind: Annotated[str | None, "As in `patterns`."]
    period: Annotated[int | None, "That of the growth, if these soups grow."]
    trend: Annotated[str | None, "As in `patterns`."]
    count: Annotated[int, "How many there were, in all the soups."]  # type: ignore[assignment]
    soups: Annotated[int, "How many soups had any."]
    first_soups: Annotated[list[str], "The names of the first few of those."]


class ClaimRow(NamedTuple):
    source: _Source
    name: _Name
    diagram: Annotated[int | None, _DIAGRAM]
    quantity: Annotated[
        str,
        "`period`, `speed`, `direction`, `stabilizes_at`, `circuitry_period`, "
        "`ticks`, `offset` or `repeat_time`.",
    ]
    claimed: Annotated[str, "The figure as the entry gives it."]
    measured: Annotated[str | None, "The diagram's own figure, if it has one."]
    verdict: Annotated[str, "`confirmed`, `contradicted` or `not_checkable`."]
    reason: Annotated[str, "Why, in plain words, from what was measured of that diagram."]


class EntryRow(NamedTuple):
    source: _Source
    name: _Name
    description: _Description
    diagrams: Annotated[int, "How many diagrams the entry has."]
    links: Annotated[list[str], "Names of the entries that it refers to."]
    found_by: Annotated[
        str | None, "Who found it, as the text gives the name, if that names one finder and year."
    ] = None
    found_in: Annotated[int | None, "The year in which it was found."] = None


class ChangeRow(NamedTuple):
    time: Annotated[datetime, "When the refresh wrote the tables."]
    source: _Source
    name: _Name
    diagram: Annotated[int, _DIAGRAM]
    change: Annotated[str, "`added`, `removed` or `changed`."]
    columns: Annotated[list[str], "Names of the columns that differ; empty unless `changed`."]
    old: Annotated[list[str | None] | None, "What each of those held before, as text."] = None
    new: Annotated[list[str | None] | None, "What each holds now."] = None


TableRow = (
    PatternRow
    | CensusRow
    | CertificateRow
    | MechanismRow
    | TotalRow
    | ClaimRow
    | EntryRow
    | ChangeRow
)
