"""Which generations an animation shows, and where its camera points."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, floor, lcm

from lifecore import Analysis, Pattern
from lifecore.display.drawing import Box, View, padded, scene
from lifelex.system.console import progress_bar

MAX_FRAMES = 1000
_USUAL_FRAMES = 200
_USUAL_CELLS = 5_000_000  # in all the frames, so that a huge pattern gets few
_FEWEST_FRAMES = 10
_ENCORE = 24  # frames of the ending
_ROOM_FOR_OUTPUT = 12  # cells around a gun or puffer
_GENERATIONS_A_CELL = 16  # time enough for slow output

Velocity = tuple[Fraction, Fraction]
AT_REST: Velocity = Fraction(0), Fraction(0)


@dataclass(frozen=True)
class Frame:
    """A generation, and how far the camera has moved by then."""

    generation: int
    pattern: Pattern
    x: Fraction
    y: Fraction

    def from_camera(self) -> Pattern:
        """The pattern as the camera has it, to the nearest cell."""
        x, y = floor(self.x), floor(self.y)
        return self.pattern.moved(-x, -y) if x or y else self.pattern


@dataclass(frozen=True)
class Film:
    """Some generations of a pattern. In a loop, the last leads back to the first."""

    pattern: Pattern
    generations: tuple[int, ...]
    velocity: Velocity = AT_REST
    is_loop: bool = False
    close_up: Box | None = None
    start: int = 0  # the generation that `pattern` is

    def __iter__(self) -> Iterator[Frame]:
        pattern, now = self.pattern, self.start
        for generation in self.generations:
            pattern, now = pattern.advance(generation - now), generation
            yield Frame(now, pattern, self.velocity[0] * now, self.velocity[1] * now)

    def with_progress(self, label: str) -> Iterator[Frame]:
        """Its frames, with a bar if they are slow to come."""
        with progress_bar(label, len(self.generations), " frames", delay=1) as advance:
            for frame in self:
                yield frame
                advance(1)

    @property
    def milliseconds_a_frame(self) -> int:
        """Short films run slower, so that a blinker does not flicker. GIFs count in tens."""
        return min(max(300 // len(self.generations), 5), 30) * 10

    @cached_property
    def box(self) -> Box:
        """What the camera has to take in, from where it stands at generation 0."""
        if self.close_up:
            return self.close_up
        edges = []
        for frame in self.with_progress("Running"):
            left, top, width, height = scene(frame.pattern)
            if width:
                x, y = left - frame.x, top - frame.y
                edges.append((floor(x), floor(y), ceil(x) + width, ceil(y) + height))
        lefts, tops, rights, bottoms = zip(*edges or [(0, 0, 0, 0)], strict=True)
        return min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)


def story(analysis: Analysis, step: int, generations: int | None) -> Film:
    """From generation 0 to `generations`, or else until the ending has been seen.

    The step is doubled for as long as there would be too many frames.
    """
    if generations is None:
        frames = _FEWEST_FRAMES + _USUAL_CELLS // (analysis.pattern.population + 1)
        if analysis.stabilizes_at is not None and not analysis.fate.endswith("growth"):
            moves = analysis.fate not in ("dies", "still_life")
            encore = max(_ENCORE, (analysis.period or 0) // step) if moves else 0
            frames = min(frames, -(-analysis.stabilizes_at // step) + encore)
        generations = step * min(frames, _USUAL_FRAMES)
    while generations > step * MAX_FRAMES:
        step *= 2
    is_ship = analysis.fate == "spaceship" and analysis.stabilizes_at == 0
    velocity = _velocity(analysis) if is_ship else AT_REST
    return Film(analysis.pattern, (*range(0, generations, step), generations), velocity)


def loop(analysis: Analysis, step: int) -> Film | None:
    """One period of what is periodic from the start, or as many as `step` needs to come round."""
    pattern, length = analysis.pattern, lcm(analysis.period or 1, step)
    if analysis.stabilizes_at != 0 or analysis.dx is None or length > step * MAX_FRAMES:
        return None
    velocity = _velocity(analysis)
    if not analysis.fate.endswith("growth"):
        return Film(pattern, tuple(range(0, length, step)), velocity, is_loop=True)
    # A gun or puffer repeats only in close-up, once its output has reached the picture's edge.
    box = padded(pattern.bounds, _ROOM_FOR_OUTPUT)
    start = length * (_GENERATIONS_A_CELL * max(box[2:]) // length + 1)
    ends = Film(pattern, (start, start + length), velocity)
    if len({_cells_inside(frame, box) for frame in ends}) > 1:
        return None
    return Film(pattern, tuple(range(start, start + length, step)), velocity, True, box)


def _velocity(analysis: Analysis) -> Velocity:
    period = analysis.period or 1
    return Fraction(analysis.dx or 0, period), Fraction(analysis.dy or 0, period)


def _cells_inside(frame: Frame, box: Box) -> bytes:
    """A fingerprint of what the camera sees, cell for cell unless the box is huge."""
    return View.of(box, 2048, 2048).density(frame.from_camera()).tobytes()
