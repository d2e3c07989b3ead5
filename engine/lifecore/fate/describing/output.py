"""What a pattern's streams or areas hold shows what the heads at their ends produce.

A head is known here by its velocity. A *unit* is the cells that a stream or area repeats. The
*flow* of a species at a head is how many of those objects leave the head in a generation, less how
many arrive. It is added up over each line through the head, so a stream that only passes has none.
A head with a positive flow makes that species.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd
from typing import NamedTuple

from lifecore.errors import NotEstablishedError
from lifecore.fate.describing.barrels import Emission
from lifecore.fate.describing.contents import StreamContents, contents
from lifecore.fate.searching.history import History
from lifecore.objects.census import Species, species_of
from lifecore.objects.orbit import AT_REST, Velocity, velocity_of
from lifecore.results.analysis import GrowthKind
from lifecore.shapes.cells import Cells

_KINDS: tuple[GrowthKind, ...] = ("breeder", "filler", "puffer", "stretcher", "rake", "gun")

_Line = tuple[int, int]  # a direction, in lowest terms and pointing onwards in reading order
_Flows = defaultdict[tuple[Velocity, _Line, Species], Fraction]


def first_kind(kinds: Iterable[GrowthKind]) -> GrowthKind:
    """Returns the kind of growth that names a mixture of kinds: the first of them in _KINDS."""
    return min(kinds, key=_KINDS.index)


class _StreamEnd(NamedTuple):
    """This is one end of a stream, with the species in it that move away from the head there."""

    head: Velocity
    line: _Line
    stream: StreamContents
    leaving: list[Species]


class Output:
    """Collects a pattern's streams or areas, and tells what they add up to.

    `made` has the number of each species after t generations, over t for streams or over t squared
    for areas. `contents` has what each stream or area holds, in the order that they were added.
    """

    def __init__(self, history: History) -> None:
        self._history = history
        self.made: defaultdict[Species, Fraction] = defaultdict(Fraction)
        self.contents: list[StreamContents] = []
        self._mean_populations: dict[Species, Fraction] = {}
        self._area_producers: set[tuple[Velocity, GrowthKind]] = set()
        self._flows: _Flows = defaultdict(Fraction)
        self._stream_ends: list[_StreamEnd] = []
        # How much denser the joined cells are on one side of a head than on the other.
        self._wick_changes: defaultdict[tuple[Velocity, _Line], Fraction] = defaultdict(Fraction)

    def check_against(self, rate: Fraction) -> None:
        """Raises NotEstablishedError unless the output adds up to the real cells' growth rate.

        The objects must explain all of it, unless there are joined cells to explain the rest.
        """
        of_objects = sum(
            count * self._mean_populations[species] for species, count in self.made.items()
        )
        has_joined = any(stream.joined for stream in self.contents)
        adds_up = rate > of_objects if has_joined else rate == of_objects
        if not adds_up:
            raise NotEstablishedError("its output does not add up to its growth")

    def meetings(self) -> set[Velocity]:
        """Returns the heads at which objects are lost that came at two or more velocities."""
        lost: defaultdict[Velocity, set[Velocity]] = defaultdict(set)
        for (head, _, species), flow in self._flows.items():
            if flow < 0:
                lost[head].add(_velocity(species))
        return {head for head, velocities in lost.items() if len(velocities) > 1}

    def emissions(self) -> list[Emission]:
        """Returns what each head sends out in each stream, leaving out what only passes it."""
        emissions = []
        for head, line, stream, leaving in self._stream_ends:
            made = {species for species in leaving if self._flows[head, line, species] > 0}
            ships = [thing for thing in stream.things if species_of(thing) in made]
            if ships:
                emissions.append(Emission(head, stream, ships))
        return emissions

    def is_fed(self, head: Velocity) -> bool:
        """Tells whether objects flow into a head."""
        return any(at == head and flow < 0 for (at, _, _), flow in self._flows.items())

    def producers(self) -> set[tuple[Velocity, GrowthKind]]:
        """Returns each head that produces something, with the kind of growth that this is.

        A head produces objects if more flow away from it than towards it. It produces a wick if it
        moves, and the wick's density changes there.
        """
        producers = set(self._area_producers)
        for (head, _, species), flow in self._flows.items():
            if flow > 0:
                producers.add((head, _kind_of_maker(head, species)))
        for (head, _), change in self._wick_changes.items():
            if change and head != AT_REST:
                producers.add((head, "stretcher"))
        if not producers:
            raise NotEstablishedError("no head could be shown to make its output")
        return producers

    def add_area(
        self,
        corners: Sequence[Velocity],
        unit: Cells,
        steps: Cells,
        period: int,
        is_alone: bool = True,
    ) -> list[Velocity]:
        """Adds the area between three heads, and returns those that all its cells are leaving.

        `is_alone` tells that no other area overlaps it.
        """
        counts, joined = self._add_contents(corners, unit, steps, period)
        if joined and not is_alone:  # it may be only scraps of the objects in another
            raise NotEstablishedError("its areas overlap")
        (ux, uy), (vx, vy) = (_relative(corner, corners[0]) for corner in corners[1:])
        (ax, ay), (bx, by) = steps.tolist()
        units = abs((ux * vy - uy * vx) / (ax * by - ay * bx)) / 2  # in the triangle, at time 1
        for species, count in counts.items():
            self.made[species] += count * units
        velocities = {_velocity(species) for species in counts}
        for corner in corners:
            if joined and corner != AT_REST:
                self._area_producers.add((corner, "filler"))
            if velocities - {corner}:
                self._area_producers.add((corner, "breeder"))
        return [corner for corner in corners if not joined and corner not in velocities]

    def add_stream(
        self, ends: Sequence[Velocity], unit: Cells, steps: Cells, period: int
    ) -> list[Velocity]:
        """Adds the stream between two heads, and returns those that all its cells are leaving.

        It must look the same all the way, and its one step must point from the first to the second.
        """
        counts, joined = self._add_contents(ends, unit, steps, period)
        x, y = map(int, steps[0])
        length = gcd(x, y) if (y, x) > (0, 0) else -gcd(x, y)  # of the step, along the line
        line = x // length, y // length

        def steps_gained(velocity: Velocity, on: Velocity) -> Fraction:
            """Returns how many of the stream's steps one velocity gains on another in unit time."""
            dx, dy = _relative(velocity, on)
            return (dx * x + dy * y) / (x * x + y * y)

        sources = []
        for end, outwards in zip(ends, (1, -1), strict=True):
            self._wick_changes[end, line] += outwards * Fraction(joined, length)
            leaving = []
            for species, count in counts.items():
                flow = outwards * count * steps_gained(_velocity(species), end)
                self._flows[end, line, species] += flow
                if flow > 0:
                    leaving.append(species)
            self._stream_ends.append(_StreamEnd(end, line, self.contents[-1], leaving))
            if not joined and len(leaving) == len(counts):
                sources.append(end)
        for species, count in counts.items():
            self.made[species] += count * steps_gained(ends[1], ends[0])
        return sources

    def _add_contents(
        self, heads: Sequence[Velocity], unit: Cells, steps: Cells, period: int
    ) -> tuple[Counter[Species], int]:
        """Records what a unit holds. Returns its objects by species, and its joined cells."""
        moving = [head for head in heads if head != AT_REST]
        found = contents(self._history, unit, steps, period, moving)
        self.contents.append(found)
        counts: Counter[Species] = Counter()
        for thing in found.things:
            species = species_of(thing)
            counts[species] += found.copies
            self._mean_populations[species] = Fraction(thing.size, thing.period)
        return counts, found.joined * found.copies


def _kind_of_maker(head: Velocity, species: Species) -> GrowthKind:
    """Returns "gun", "rake" or "puffer" for a head that makes a species."""
    if head == AT_REST:
        return "gun"
    _, _, dx, dy = species
    return "rake" if dx or dy else "puffer"


def _velocity(species: Species) -> Velocity:
    _, period, dx, dy = species
    return velocity_of(dx, dy, period)


def _relative(velocity: Velocity, to: Velocity) -> tuple[Fraction, Fraction]:
    """Returns one velocity less another, in cells a generation."""
    dx, dy, time = velocity
    to_dx, to_dy, to_time = to
    x = Fraction(dx, time) - Fraction(to_dx, to_time)
    y = Fraction(dy, time) - Fraction(to_dy, to_time)
    return x, y
