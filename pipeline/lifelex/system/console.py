"""Text and progress on their way to a person."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Control codes other than tab and newline, bidirectional overrides, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Text from a source, with everything that a terminal would obey written as an escape."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    """Printable text that cannot pass for two lines of output."""
    return " ".join(printable(text).splitlines())


def notice(message: str) -> None:
    """Say something that is not a result."""
    print(one_line(message), file=sys.stderr)


@contextmanager
def progress_bar(
    label: str, total: int | None, unit: str, delay: float = 0
) -> Iterator[Callable[[int], object]]:
    """Yields the function that advances the bar, which a terminal shows after `delay` seconds."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(
        desc=label, total=total, unit=unit, unit_scale=unit == "B", leave=False, delay=delay
    ) as bar:
        yield bar.update
