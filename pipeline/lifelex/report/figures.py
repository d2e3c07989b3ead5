"""The figures on a pattern's page, in groups that say which generations they are of."""

from typing import NamedTuple

from lifecore.display.words import number, ratio
from lifelex.report.pages import Page
from lifelex.report.vocabulary import GROWTH_KINDS
from lifelex.tables.parquet import Row

_LONGEST_NARROW = 12  # characters

_Value = str | int | float | None


class Figure(NamedTuple):
    label: str
    text: str
    meaning: str = ""

    @property
    def is_wide(self) -> bool:
        return len(self.text) > _LONGEST_NARROW

    @property
    def is_code(self) -> bool:
        return len(self.text) > 2 * _LONGEST_NARROW


def groups(page: Page, with_file: bool) -> dict[str, list[Figure]]:
    """The figures that have values, by heading."""
    row = page.row
    start = [
        _figure("Cells", row["population"]),
        _figure("Box", _size(row["width"], row["height"])),
        _figure("Rule", row["rule"]),
        _figure("File", page.file_name if with_file else None),
        _figure(
            "Canonical digest",
            row["canonical_digest"],
            "A hash of the cells, the same however they are placed, turned or mirrored.",
        ),
    ]
    outcome = "Its ending" if row["evidence"] else "The search for an ending"
    every = {"Generation 0": start, outcome: _ending(row), "Its final cycle": _cycle(row)}
    found = {heading: [one for one in some if one.text] for heading, some in every.items()}
    return {heading: some for heading, some in found.items() if some}


def _ending(row: Row) -> list[Figure]:
    per = "generation squared" if row["fate"] == "quadratic_growth" else "generation"
    return [
        _figure("Settles at", row["stabilizes_at"], "From this generation, only the ending runs."),
        _figure("Cells on settling", row["final_population"]),
        _figure("Period", row["period"], "The generations in which the ending repeats."),
        _figure(
            "Speed",
            row["speed"] and f"{row['speed']} {row['direction']}",
            "c is one cell a generation.",
        ),
        _figure("Kind of growth", GROWTH_KINDS.get(row["growth_kind"], row["growth_kind"])),
        _figure(
            "Growth rate",
            row["growth_rate"] and ratio(row["growth_rate"]),
            f"Cells gained per {per}, in the long run.",
        ),
        _figure("Barrels", row["barrels"], "The streams of ships that it sends out."),
        _figure("Output period", row["output_period"], "The time in which those streams repeat."),
        _figure("Trend", row["trend"], "What it was seen to do. That is no proof."),
        _figure(
            "Expansion factor", row["expansion_factor"], "Each cycle's length over the last's."
        ),
        _figure("Generations run", row["generations_run"]),
        _figure("Evidence", row["evidence"]),
    ]


def _cycle(row: Row) -> list[Figure]:
    changing = [
        _figure("Fewest cells in the cycle", row["min_population"]),
        _figure("Most cells in the cycle", row["max_population"]),
        _figure(
            "Envelope",
            _size(row["envelope_width"], row["envelope_height"]),
            "The box around all the phases of one period.",
        ),
        _figure("Rotor", row["rotor"], "The cells that change."),
        _figure("Stator", row["stator"], "The cells that are always alive."),
        _figure("Heat", row["heat"], "Births and deaths in a generation, on average."),
        _figure("Temperature", row["temperature"], "Heat, over the cells that are ever alive."),
        _figure("Volatility", row["volatility"], "The share of those cells that change."),
        _figure(
            "Strict volatility", row["strict_volatility"], "The share that have the full period."
        ),
        _figure("Mod", row["mod"], "Generations until it is itself, moved, turned or mirrored."),
    ]
    return [
        *(changing if row["fate"] != "still_life" else ()),
        _figure("Symmetry", row["symmetry"], "The highest of any phase. C1 is none."),
        _figure("Least rule", row["min_rule"], "It needs these births and survivals."),
        _figure("Greatest rule", row["max_rule"], "It runs the same way with all of these."),
        _figure("apgcode", row["apgcode"], "The final object's code, as Catagolue writes it."),
    ]


def _figure(label: str, value: _Value, meaning: str = "") -> Figure:
    if isinstance(value, float):
        value = f"{round(value, 2):,}"
    return Figure(label, number(value) if isinstance(value, int) else value or "", meaning)


def _size(width: int | None, height: int | None) -> str | None:
    if not (width and height):
        return None
    return f"{number(width)} \N{MULTIPLICATION SIGN} {number(height)}"
