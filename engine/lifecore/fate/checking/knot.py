"""A motion with a period of its own, which the proofs of nets and of cycles both use."""

from typing import NamedTuple

from lifecore.objects.orbit import Velocity, velocity_of


class Knot(NamedTuple):
    """Something that comes back after `period` generations, moved by (dx, dy).

    Unlike a velocity, it is not in lowest terms: a glider's is (1, 1, 4), and a p30 gun's (0, 0,
    30).
    """

    dx: int
    dy: int
    period: int

    @property
    def velocity(self) -> Velocity:
        return velocity_of(*self)

    def shift_in(self, time: int) -> tuple[int, int]:
        """Returns how far it moves in so many generations, rounded down."""
        return self.dx * time // self.period, self.dy * time // self.period
