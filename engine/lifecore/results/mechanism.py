"""A mechanism says what a pattern is for, such as a synthesis, a reflector or a fuse."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from lifecore.pattern import Pattern

Device = Literal["eater", "reflector", "conduit", "factory"]  # whose parts recover
Endless = Literal["wick", "fuse", "agar"]
Kind = Literal["synthesis", "collision", "move", Device, Endless]

KINDS: tuple[Kind, ...] = get_args(Kind)
DEVICES: tuple[Kind, ...] = get_args(Device)
ENDLESS: tuple[Kind, ...] = get_args(Endless)


class Hints(NamedTuple):
    """Hints are what a pattern's source says of it that its live cells do not show."""

    tile: tuple[int, int] | None = None  # the width and height, if it is the tile of an agar
    marked: Pattern | None = None  # dead cells that its file marks, as LifeHistory's state 4 does


NO_HINTS = Hints()


@dataclass(frozen=True)
class Mechanism:
    """A mechanism holds what a pattern is for, and the figures of how it works.

    The attributes are the columns of the same names in the mechanisms table.
    """

    kind: Kind
    inputs: tuple[str, ...] | None = None
    outputs: tuple[str, ...] | None = None
    ships: int | None = None
    from_infinity: bool | None = None
    variants: int | None = None
    ticks: int | None = None
    dx: int | None = None
    dy: int | None = None
    turn: int | None = None
    flipped: bool | None = None
    changes_colour: bool | None = None
    repeat_time: int | None = None
    parts_period: int | None = None
    period: int | None = None
    speed: str | None = None
    unit: str | None = None
    unit_dx: int | None = None
    unit_dy: int | None = None
    detail: str | None = None
    marks: str | None = field(default=None, compare=False, repr=False)
    consumed: tuple[str, ...] | None = None
    steps: int | None = None
    repeat_time_with_glider: int | None = None
