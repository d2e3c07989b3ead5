"""Writing files so that a crash, a full disk or a second run loses nothing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from lifelex.errors import LifelexError
from lifelex.text import notice


def cache_folder() -> Path:
    """Where the downloaded Lexicon and the stored results are kept."""
    return Path(os.environ.get("LIFELEX_CACHE") or user_cache_path("lifelex")).expanduser()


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
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path`, whole, if the block ends without an error."""
    with writing_to(path):
        target = path.resolve()
        if target.exists() and not target.is_file():
            raise LifelexError(f"cannot write {path}: it is not a regular file")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
        try:
            with draft.open("xb") as file:
                yield file
                sync(file)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def locked(folder: Path, files: str) -> Iterator[None]:
    """Be the only writer of the `files` (a glob) in a folder, and clear a killed run's drafts."""
    lock = FileLock(folder / ".lock")
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=1)
        except Timeout:
            notice(f"Waiting for another run that is writing to {folder}")
            lock.acquire()
    try:
        for draft in folder.glob(f".{files}.*.part"):
            draft.unlink()
        yield
    finally:
        lock.release()
