"""Writing files so that a crash, a full disk or a second run loses nothing."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from lifelex.errors import LifelexError
from lifelex.system.console import notice

_LOCK, _DRAFT = ".lifelex.lock", "lifelex-part"  # names that nobody else's file has


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Name `path` in any failure of the file system, which seldom names it itself."""
    try:
        yield
    except OSError as error:
        raise LifelexError(f"cannot write {path}: {error.strerror or error}") from error


def sync(file: BinaryIO) -> None:
    """Put a file's bytes on the disk, which is when a full one may first say so."""
    file.flush()
    os.fsync(file.fileno())


@contextmanager
def replacing(path: Path, durable: bool = True, like: Path | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path`, whole, if the block ends without an error.

    It has the permissions of the file that it replaces, or of the one that it is to be `like`.
    One that is not `durable` is quicker, and whole after a kill but not after a power cut.
    """
    with writing_to(path):
        target = path.resolve()
        if target.exists() and not target.is_file():
            raise LifelexError(f"cannot write {path}: it is not a regular file")
        if target.exists():
            target.replace(target)  # if it is open, Windows refuses now, not half-way through a set
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.{_DRAFT}")
        try:
            with draft.open("xb") as file:
                if (model := like or target).exists():
                    _copy_permissions(model, draft)
                yield file
                if durable:
                    sync(file)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _copy_permissions(model: Path, file: Path) -> None:
    """As far as this user may, and the file system can."""
    status = model.stat()
    if sys.platform != "win32":
        for owner in (-1, status.st_uid):  # anyone may give a group of theirs, but only root a user
            with suppress(OSError):
                os.chown(file, owner, status.st_gid)
    with suppress(OSError):
        file.chmod(stat.S_IMODE(status.st_mode))


@contextmanager
def locked(folder: Path, files: str) -> Iterator[None]:
    """Be the only writer of the `files` (a glob) in a folder, and clear a killed run's drafts."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / _LOCK)
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=1)
        except Timeout:
            notice(f"Waiting for another run that is writing to {folder}")
            lock.acquire()
    try:
        clear_drafts(folder, files)
        yield
    finally:
        lock.release()


def clear_drafts(folder: Path, files: str) -> None:
    for draft in folder.glob(f".{files}.*.{_DRAFT}"):
        draft.unlink()


def numbered(path: Path, suffix: str = "") -> Iterator[Path]:
    """`path`, and then `path-2`, `path-3` and so on, each with the suffix."""
    yield Path(f"{path}{suffix}")
    yield from (Path(f"{path}-{number}{suffix}") for number in count(2))


def unused(path: Path, suffix: str) -> Path:
    """The first of the numbered paths at which there is nothing."""
    return next(one for one in numbered(path, suffix) if not os.path.lexists(one))
