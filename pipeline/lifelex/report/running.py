"""Running a pattern on a budget of counted work, so that a site is the same on any machine."""

from lifecore import Pattern, TooLargeError
from lifecore.engines.work import Meter, OutOfWorkError
from lifecore.stepping.course import Course

TOO_COSTLY = OutOfWorkError, TooLargeError
_MEMORY = 256 << 20


def course_of(pattern: Pattern, work: int) -> Course:
    """Its methods raise one of `TOO_COSTLY` when the work or the memory is spent."""
    return Course(pattern.cells, pattern.rule, _MEMORY, Meter(work))
