"""Choosing the checksums by which a certificate is checked."""

from collections.abc import Sequence
from secrets import randbits

from lifecore.fate.checking.checksums import Regular, draws_needed
from lifecore.fate.checking.run import Run

_FIRST_DRAW = randbits(48)  # so that nobody can build a pattern against the checksum


def random_draws(run: Run, regular: Sequence[Regular], generation: int) -> range:
    """Returns the numbers of enough different checksums to compare a run up to that generation."""
    return range(_FIRST_DRAW, _FIRST_DRAW + draws_needed(run, regular, generation))
