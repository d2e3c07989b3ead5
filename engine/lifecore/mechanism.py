"""What a pattern is for."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["synthesis", "collision", "eater", "reflector", "conduit", "wick", "fuse", "agar"]


@dataclass(frozen=True)
class Mechanism:
    """The attributes are the columns of the same names in the mechanisms table."""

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
