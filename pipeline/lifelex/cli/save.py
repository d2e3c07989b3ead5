"""Saving a pattern in the format that a file's name asks for."""

import gzip
import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from lifecore import PatternError, Rule, TooLargeError
from lifecore.formats import PatternFile, holds_several, write_cells, write_macrocell, write_rle
from lifecore.formats.plaintext import check_rule
from lifelex.errors import LifelexError
from lifelex.sources.unpack import files_at
from lifelex.system.atomic import replacing
from lifelex.system.console import printable

_GZIP_LEVEL = 4  # the default takes 80 times as long on a macrocell, to save a tenth
_WRITERS = {".rle": write_rle, ".mc": write_macrocell, ".cells": write_cells}


def saver(path: Path, rule: Rule) -> Callable[[PatternFile], None]:
    """The function that saves to `path`. A bad name fails here, before a long run and not after."""
    if str(path) == "-":
        return _print
    name = path.name.lower()
    write = _WRITERS.get(Path(name.removesuffix(".gz")).suffix)
    if write is None:
        raise ValueError(f"{path} must end in .rle, .mc or .cells, with or without .gz")
    if write is write_cells:
        try:
            check_rule(rule)
        except PatternError as error:
            raise LifelexError(f"cannot write {path}: {error}") from error
    if path.is_file() and _holds_several(path):
        raise LifelexError(f"{path} holds several patterns, which saving one there would destroy")

    def save(pattern: PatternFile) -> None:
        try:
            data = write(pattern).encode()
        except PatternError as error:
            raise type(error)(f"cannot write {path}: {error}; a .mc file can hold it") from error
        with replacing(path) as file:
            file.write(gzip.compress(data, _GZIP_LEVEL) if name.endswith(".gz") else data)

    return save


def _holds_several(path: Path) -> bool:
    files = list(islice(files_at(path), 2))
    return len(files) > 1 or any(holds_several(file.data) for file in files)


def _print(pattern: PatternFile) -> None:
    """RLE, or a macrocell for what RLE cannot hold."""
    try:
        text = write_rle(pattern)
    except TooLargeError:
        text = write_macrocell(pattern)
    sys.stdout.buffer.write((printable(text) if sys.stdout.isatty() else text).encode())
    sys.stdout.flush()
