"""Paths and URLs as the tables spell them."""

import os
import re
import sys
from pathlib import Path

from lifecore import formats

STANDARD_INPUT = "-"
SOUPS = "soups"  # a soup's `source` is this and its symmetry, as in `soups/C1`

_SUFFIXES = (*formats.SUFFIXES, ".gz", ".zip", ".txt")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.I)  # on Windows
_ESCAPE = re.compile(r"\\x([89a-f][0-9a-f])")


def label_of(path: Path) -> str:
    """A path as valid Unicode, which a file's name need not be."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def path_of(label: str) -> Path:
    """The path that has this label."""
    if os.path.lexists(label):
        return Path(label)
    encoding = sys.getfilesystemencoding()
    return Path(
        _ESCAPE.sub(lambda byte: bytes.fromhex(byte[1]).decode(encoding, "surrogateescape"), label)
    )


def portable(name: str) -> str:
    """A name that a folder may have on any system."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]|[. ]$', "-", name[:100])
    return f"_{name}" if _DEVICE.match(name) else name


def canonical(path: Path) -> Path:
    """One spelling for all the ways to a file. That of `/dev/stdin` may lead to no name."""
    return resolved if (resolved := path.resolve()).exists() else path.absolute()


def is_url(location: str) -> bool:
    return location[:8].lower().startswith(("http://", "https://"))


def file_name(label: str) -> str:
    if is_url(label):
        from urllib.parse import unquote

        label = unquote(re.sub(r"[?#][^/]*", "", label))
    return label.rstrip("/").rpartition("/")[2]


def name_of(label: str) -> str:
    """A file's name less its format suffixes."""
    name = file_name(label)
    while name.lower().endswith(_SUFFIXES) and (stem := name.rpartition(".")[0]):
        name = stem
    return name
