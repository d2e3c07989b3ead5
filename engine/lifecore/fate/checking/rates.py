"""The rate of a proved growth, as a mean over every phase of its cycle."""

from fractions import Fraction

from lifecore.compiler.intrinsics import PRIME
from lifecore.errors import TooLargeError
from lifecore.fate.checking.polynomials import difference
from lifecore.fate.checking.run import Run
from lifecore.fate.endings.growth.check import Growth
from lifecore.fate.endings.nets.check import Net
from lifecore.kernels.trees.checksum import COUNTING

_HEADROOM = 1024  # times the gain in one phase, which the sums' modulus must exceed
_SMALL = 1 << 28


def mean_rate(ending: Growth | Net, run: Run) -> Fraction:
    """HashLife adds up a whole cycle's populations without visiting each generation."""
    cycle, degree = ending.cycle, ending.degree
    starts = range(ending.generation, ending.generation + degree * cycle + 1, cycle)
    gain = difference([run.checksum(start, start + cycle, COUNTING) for start in starts]) % PRIME
    scale = degree * cycle ** (degree + 1)
    if _HEADROOM * cycle * difference([*map(run.exact_population, starts)]) < PRIME:
        return Fraction(gain, scale)
    return simple_fraction(gain * pow(scale, -1, PRIME) % PRIME)


def simple_fraction(residue: int) -> Fraction:
    """The one with small terms that has this value modulo the prime. No other can have it."""
    (above, top), (below, bottom) = (PRIME, residue), (0, 1)
    while top >= _SMALL:
        times = above // top
        above, top, below, bottom = top, above - times * top, bottom, below - times * bottom
    if not 0 < bottom < _SMALL:
        raise TooLargeError("its cycle is too long to add up")
    return Fraction(top, bottom)
