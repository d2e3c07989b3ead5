"""Figures of small orbits are kept, since ash has the same few orbits again and again."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

from lifecore.objects.orbit import Orbit

T = TypeVar("T")

SMALL = 2000  # cells over all phases; a larger orbit would hold too much memory


def remembered(measure: Callable[[Orbit], T]) -> Callable[[Orbit], T]:
    """Wraps a function of an orbit so that its results for small orbits are cached."""
    recall = lru_cache(maxsize=12_000)(measure)

    @wraps(measure)
    def cached_if_small(orbit: Orbit) -> T:
        return recall(orbit) if orbit.size < SMALL else measure(orbit)

    return cached_if_small
