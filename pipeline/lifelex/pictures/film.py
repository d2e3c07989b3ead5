"""Which generations an animation shows, and where its camera points."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, floor, lcm

from lifecore import Analysis, Pattern
from lifecore.drawing import Box, View

MAX_FRAMES = 1000
_USUAL_FRAMES = 200
_USUAL_CELLS = 5_000_000  # in all the frames, so that a huge pattern gets few
_FEWEST_FRAMES = 10
_ENCORE = 20  # frames of the ending
_ROOM_FOR_OUTPUT = 12  # cells around a gun or puffer


@dataclass(frozen=True)
class Frame:
    """A generation, and how far the camera has moved by then."""

    generation: int
    pattern: Pattern
    x: Fraction
    y: Fraction


@dataclass(frozen=True)
class Film:
    """Some generations of a pattern. In a loop, the last leads back to the first."""

    pattern: Pattern
    generations: tuple[int, ...]
    velocity: tuple[Fraction, Fraction] = (Fraction(0), Fraction(0))
    is_loop: bool = False
    close_up: Box | None = None

    def __iter__(self) -> Iterator[Frame]:
        pattern, now = self.pattern, 0
        for generation in self.generations:
            pattern, now = pattern.advance(generation - now), generation
            yield Frame(now, pattern, self.velocity[0] * now, self.velocity[1] * now)

    @property
    def milliseconds_a_frame(self) -> int:
        """Short films run slower, so that a blinker does not flicker. GIFs count in tens."""
        return min(max(120 // len(self.generations), 5), 30) * 10

    @cached_property
    def box(self) -> Box:
        """What the camera has to take in, from where it stands at generation 0."""
        if self.close_up:
            return self.close_up
        edges = []
        for frame in self:
            left, top, width, height = frame.pattern.bounds
            if width:
                x, y = left - frame.x, top - frame.y
                edges.append((floor(x), floor(y), ceil(x) + width, ceil(y) + height))
        lefts, tops, rights, bottoms = zip(*edges or [(0, 0, 0, 0)], strict=True)
        return min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)


def plan(analysis: Analysis, step: int, generations: int | None) -> Film:
    """Every `step`th generation up to `generations`, or a multiple of `step` if they are too many.

    With no end given: one period of what is periodic from the start, and else its opening.
    """
    pattern, period = analysis.pattern, analysis.period or 1
    is_steady = analysis.stabilizes_at == 0 and analysis.dx is not None
    follows = is_steady and (generations is None or analysis.fate == "spaceship")
    dx, dy = (analysis.dx or 0, analysis.dy or 0) if follows else (0, 0)
    velocity = Fraction(dx, period), Fraction(dy, period)
    if generations is not None:
        while generations > step * MAX_FRAMES:
            step *= 2
        return Film(pattern, (*range(0, generations, step), generations), velocity)
    length = lcm(period, step)
    if is_steady and length <= step * MAX_FRAMES:
        if not analysis.growth_kind:
            return Film(pattern, tuple(range(0, length, step)), velocity, is_loop=True)
        if loop := _close_up_loop(pattern, length, step, velocity):
            return loop
    frames = min(_USUAL_FRAMES, _FEWEST_FRAMES + _USUAL_CELLS // (pattern.population + 1))
    if analysis.stabilizes_at is not None and not analysis.growth_kind:
        encore = 1 if analysis.fate in ("dies", "still_life") else max(_ENCORE, period // step)
        frames = min(frames, -(-analysis.stabilizes_at // step) + encore)
    return Film(pattern, tuple(range(0, frames * step, step)))


def _close_up_loop(
    pattern: Pattern, length: int, step: int, velocity: tuple[Fraction, Fraction]
) -> Film | None:
    """A period of a gun or puffer, from when its output has filled its way out of the picture."""
    left, top, width, height = pattern.bounds
    room = _ROOM_FOR_OUTPUT + max(width, height) // 8
    box = left - room, top - room, width + 2 * room, height + 2 * room
    # Ships need some generations for each cell, and a picture may be wider than the box.
    start = length * ceil(16 * max(box[2:]) / length)
    ends = Film(pattern, (start, start + length), velocity)
    if len({_cells_inside(frame, box) for frame in ends}) > 1:
        return None
    return Film(pattern, tuple(range(start, start + length, step)), velocity, True, box)


def _cells_inside(frame: Frame, box: Box) -> bytes:
    """A fingerprint of what the camera sees, cell for cell unless the box is huge."""
    seen = frame.pattern.moved(-floor(frame.x), -floor(frame.y))
    return View.of(box, 2048, 2048).density(seen).tobytes()
