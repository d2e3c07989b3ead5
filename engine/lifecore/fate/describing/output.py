"""What streams or areas hold, and so what the heads at their ends produce."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd

from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.growing import GrowingEnding, mean_rate
from lifecore.fate.describing.barrels import Emission
from lifecore.fate.describing.contents import StreamContents, contents
from lifecore.fate.searching.history import History
from lifecore.objects.census import Species, species_of
from lifecore.objects.orbit import AT_REST, Velocity, velocity_of
from lifecore.results.analysis import GrowthKind
from lifecore.shapes.cells import Cells

_KINDS: tuple[GrowthKind, ...] = ("breeder", "filler", "puffer", "stretcher", "rake", "gun")

_Line = tuple[int, int]  # a direction, in lowest terms and pointing onwards in reading order


def first_kind(kinds: Iterable[GrowthKind]) -> GrowthKind:
    """That of a mixture."""
    return min(kinds, key=_KINDS.index)


class Output:
    """`made` is how many objects there are after t generations, over t or over t squared.

    A head is known by its velocity. A *unit* is the cells that a stream or area repeats.
    """

    def __init__(self, history: History) -> None:
        self._history = history
        self.made: defaultdict[Species, Fraction] = defaultdict(Fraction)
        self.contents: list[StreamContents] = []
        self._mean_populations: dict[Species, Fraction] = {}
        self._at_corners: set[tuple[Velocity, GrowthKind]] = set()
        self._outflow: defaultdict[tuple[Velocity, _Line, Species], Fraction] = defaultdict(
            Fraction
        )
        self._leaving: list[tuple[Velocity, _Line, StreamContents, list[Species]]] = []
        self._wick: defaultdict[tuple[Velocity, _Line], Fraction] = defaultdict(Fraction)

    def rate(self, ending: GrowingEnding) -> Fraction:
        """The growth rate of the real cells, which the objects that are made must add up to."""
        has_joined, rate = (
            any(one.joined for one in self.contents),
            mean_rate(ending, self._history),
        )
        rest = rate - sum(n * self._mean_populations[kind] for kind, n in self.made.items())
        if not (rest > 0 if has_joined else rest == 0):
            raise NotEstablishedError("its output does not add up to its growth")
        return rate

    def meetings(self) -> set[Velocity]:
        """The heads at which objects are lost that came at two or more velocities."""
        lost = {(head, _velocity(kind)) for (head, _, kind), n in self._outflow.items() if n < 0}
        return {head for head, count in Counter(head for head, _ in lost).items() if count > 1}

    def emissions(self) -> list[Emission]:
        """What each head sends out. A stream that only passes it is none of that."""
        found = []
        for head, line, stream, kinds in self._leaving:
            made = {kind for kind in kinds if self._outflow[head, line, kind] > 0}
            if ships := [thing for thing in stream.things if species_of(thing) in made]:
                found.append(Emission(head, stream, ships))
        return found

    def is_fed(self, head: Velocity) -> bool:
        """Whether objects flow into it."""
        return any(at == head and flow < 0 for (at, _, _), flow in self._outflow.items())

    def producers(self) -> set[tuple[Velocity, GrowthKind]]:
        """A head produces objects if more flow away from it than towards it, and a wick if that
        changes at a head that moves."""
        found = set(self._at_corners)
        for (head, _, kind), flow in self._outflow.items():
            if flow > 0:
                found.add(
                    (head, "gun" if head == AT_REST else "rake" if any(kind[2:]) else "puffer")
                )
        for (head, _), change in self._wick.items():
            if change and head != AT_REST:
                found.add((head, "stretcher"))
        if not found:
            raise NotEstablishedError("no head could be shown to make its output")
        return found

    def add_area(
        self,
        corners: Sequence[Velocity],
        unit: Cells,
        steps: Cells,
        period: int,
        is_alone: bool = True,
    ) -> list[Velocity]:
        """Returns the corners that all its cells are leaving."""
        kinds, joined = self._contents(corners, unit, steps, period)
        if joined and not is_alone:  # it may be only scraps of the objects in another
            raise NotEstablishedError("its areas overlap")
        (ux, uy), (vx, vy) = (_relative(corner, corners[0]) for corner in corners[1:])
        (ax, ay), (bx, by) = steps.tolist()
        for kind, count in kinds.items():
            self.made[kind] += count * abs((ux * vy - uy * vx) / (ax * by - ay * bx)) / 2
        velocities = set(map(_velocity, kinds))
        for corner in corners:
            if joined and corner != AT_REST:
                self._at_corners.add((corner, "filler"))
            if velocities - {corner}:
                self._at_corners.add((corner, "breeder"))
        return [corner for corner in corners if not joined and corner not in velocities]

    def add_stream(
        self, ends: Sequence[Velocity], unit: Cells, steps: Cells, period: int
    ) -> list[Velocity]:
        """One that looks the same all the way from the first end to the second, which is the way
        that its one step points. Returns the ends that all its cells are leaving."""
        kinds, joined = self._contents(ends, unit, steps, period)
        x, y = map(int, steps[0])
        length, left = gcd(x, y) * (1 if (y, x) > (0, 0) else -1), []
        line = x // length, y // length

        def steps_gained(velocity: Velocity, on: Velocity) -> Fraction:
            dx, dy = _relative(velocity, on)
            return (dx * x + dy * y) / (x * x + y * y)

        for end, outwards in zip(ends, (1, -1), strict=True):
            self._wick[end, line] += outwards * Fraction(joined, length)
            flows = {k: outwards * n * steps_gained(_velocity(k), end) for k, n in kinds.items()}
            for kind, flow in flows.items():
                self._outflow[end, line, kind] += flow
            self._leaving.append((end, line, self.contents[-1], [k for k in flows if flows[k] > 0]))
            if not joined and all(flow > 0 for flow in flows.values()):
                left.append(end)
        for kind, count in kinds.items():
            self.made[kind] += count * steps_gained(ends[1], ends[0])
        return left

    def _contents(
        self, heads: Sequence[Velocity], unit: Cells, steps: Cells, period: int
    ) -> tuple[Counter[Species], int]:
        paces = [head for head in heads if head != AT_REST]
        self.contents.append(found := contents(self._history, unit, steps, period, paces))
        kinds: Counter[Species] = Counter()
        for orbit in found.things:
            kinds[kind := species_of(orbit)] += found.copies
            self._mean_populations[kind] = Fraction(orbit.size, orbit.period)
        return kinds, found.joined * found.copies


def _velocity(kind: Species) -> Velocity:
    _, period, dx, dy = kind
    return velocity_of(dx, dy, period)


def _relative(velocity: Velocity, to: Velocity) -> tuple[Fraction, Fraction]:
    x, y = (Fraction(velocity[axis], velocity[2]) - Fraction(to[axis], to[2]) for axis in (0, 1))
    return x, y
