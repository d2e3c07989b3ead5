"""Expanding `*`, `?` and `~` in the arguments that name files, as no shell on Windows does.

click would do it for every argument, and would also take the `$$` in an RLE for a variable.
"""

import os
import re
from collections.abc import Iterable
from glob import glob

import click

_FILE_SUFFIX = re.compile(r"\.[a-z]{2,5}$", re.I)  # which a picture such as `.*.` never has


def sources(locations: Iterable[str]) -> tuple[str, ...]:
    return tuple(match for location in locations for match in _matches(location))


def pattern(text: str | None) -> str | None:
    """Returns the one file that some text stands for, or else the text."""
    if not (text and _FILE_SUFFIX.search(text)):
        return text
    first, *others = _matches(text)
    if others:
        raise click.BadParameter(f"{text!r} fits {len(others) + 1} files")
    return first


def _matches(text: str) -> list[str]:
    """An address, or a name that a file really has, stands only for itself."""
    if "://" in text or os.path.lexists(text):
        return [text]
    path = os.path.expanduser(text)  # noqa: PTH111, since a Path would respell it
    if "*" in path or "?" in path:
        return sorted(glob(path, recursive=True)) or [text]  # noqa: PTH207
    return [path]
