"""The files inside folders, zip archives and gzip, found by content and read within limits."""

import gzip
import os
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from lifelex import limits

PassOver = Callable[[Path], set[Path]]  # given a folder, the files in it that are no input

_Stream = IO[bytes] | BufferedIOBase
_ZIP, _GZIP = (b"PK\x03\x04", b"PK\x05\x06"), b"\x1f\x8b"
# zipfile raises RuntimeError for encryption and its subclass for features that it lacks.
_DAMAGE = (OSError, EOFError, BadZipFile, zlib.error, RuntimeError, ValueError)


@dataclass(frozen=True)
class File:
    """A file's bytes, or the `fault` that kept them from us. `path` runs through any archive."""

    path: str
    data: bytes = b""
    fault: str | None = None
    oversized: bool = False


def files_at(
    path: Path, pass_over: PassOver | None = None, unwanted: frozenset[Path] = frozenset()
) -> Iterator[File]:
    """Every file at or under a path, in order of name. Hidden ones are not even counted."""
    if not path.is_dir():
        yield from _Unpacker().unpack(label_of(path), lambda: path.open("rb"))
        return
    try:
        names = sorted(entry.name for entry in os.scandir(path) if _is_worth_opening(entry))
    except OSError as error:
        yield File(label_of(path), fault=error.strerror)
        return
    if pass_over:
        unwanted = unwanted.union(pass_over(path))
    for name in names:
        if (inner := path / name) not in unwanted:
            yield from files_at(inner, pass_over, unwanted)


def files_in(label: str, data: bytes) -> Iterator[File]:
    """Every file in some bytes, which may be an archive."""
    return _Unpacker().unpack(label, partial(BytesIO, data))


def _is_worth_opening(entry: os.DirEntry[str]) -> bool:
    """Links to folders can loop, and pipes and devices can block."""
    return entry.name[0] != "." and (entry.is_file() or entry.is_dir(follow_symlinks=False))


def label_of(path: Path) -> str:
    """A path as valid Unicode, which a file's name need not be."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


class _Unpacker:
    """Opens one file, and counts all that comes out of it against one allowance."""

    def __init__(self) -> None:
        self._allowance = limits.ARCHIVE_BYTES

    def unpack(self, path: str, opener: Callable[[], _Stream], depth: int = 0) -> Iterator[File]:
        try:
            with opener() as stream:
                head = stream.read(4)
                if depth == 0 and head in _ZIP and stream.seekable():
                    yield from self._members(path, stream, depth)
                    return
                self._spend(0)
                data = head + stream.read(limits.FILE_BYTES)
            self._spend(len(data))
            if len(data) > limits.FILE_BYTES:
                limit = limits.megabytes(limits.FILE_BYTES)
                yield File(path, fault=f"over the limit of {limit} for one file", oversized=True)
            elif not data.startswith((*_ZIP, _GZIP)):
                yield File(path, data)
            elif depth >= limits.ARCHIVE_DEPTH:
                raise ValueError(f"archives are nested more than {limits.ARCHIVE_DEPTH} deep")
            elif data.startswith(_GZIP):
                yield from self.unpack(
                    path, partial(gzip.GzipFile, fileobj=BytesIO(data)), depth + 1
                )
            else:
                yield from self._members(path, BytesIO(data), depth)
        except _DAMAGE as error:
            yield File(path, fault=_cause(error))

    def _members(self, path: str, stream: _Stream, depth: int) -> Iterator[File]:
        with ZipFile(stream) as archive:
            members = [member for member in archive.infolist() if _is_visible_file(member)]
            self._spend(0, reserve=sum(member.file_size for member in members))
            for member in members:
                opener = partial(_open_member, archive, member)
                yield from self.unpack(f"{path}/{member.filename}", opener, depth + 1)

    def _spend(self, size: int, reserve: int = 0) -> None:
        self._allowance -= size
        if self._allowance < reserve:
            limit = limits.megabytes(limits.ARCHIVE_BYTES)
            raise ValueError(f"the archive unpacks to more than the limit of {limit}")


def _is_visible_file(member: ZipInfo) -> bool:
    parts = member.filename.split("/")
    return bool(parts[-1]) and not any(part.startswith(".") and part.strip(".") for part in parts)


def _open_member(archive: ZipFile, member: ZipInfo) -> _Stream:
    # zipfile puts no bound on what one read of the other methods expands to.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValueError("the zip archive uses a compression method other than deflate")
    if member.flag_bits & 1:
        raise ValueError("the zip archive is encrypted")
    return archive.open(member)


def _cause(error: Exception) -> str:
    if isinstance(error, BadZipFile | gzip.BadGzipFile | EOFError | zlib.error):
        return f"the archive is damaged or cut short ({error})"
    return getattr(error, "strerror", None) or str(error)
