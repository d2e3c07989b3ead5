"""Which files of a site are ours: those that still have the hash that we recorded for them."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from os.path import lexists
from pathlib import Path

from lifelex.errors import LifelexError
from lifelex.system.atomic import clear_drafts, locked, replacing, writing_to
from lifelex.system.console import notice

SITE, FRONT_PAGE = "report", "index.html"

_RECORD = ".lifelex-files"
_LINE = re.compile(r"^([0-9a-f]{64})  (.+)\n", re.M)


def unchanged_files(site: Path) -> dict[str, str]:
    """The hashes of the files that are as a build left them, by their paths in the site."""
    lines = _LINE.findall(_content(site / _RECORD).decode(errors="replace"))
    return {name: digest for digest, name in lines if _digest(site / name) == digest}


@contextmanager
def updating(site: Path) -> Iterator[Callable[[str, bytes], None]]:
    """Yields the function that writes a file. Those of ours that it is not given are removed."""
    with locked(site, "*"), writing_to(site):
        for folder in ("patterns", "objects"):
            clear_drafts(site / folder, "*")
        earlier = unchanged_files(site)
        if lexists(site / FRONT_PAGE) and FRONT_PAGE not in earlier:
            raise LifelexError(
                f"lifelex has no record of writing {site / FRONT_PAGE} as it is now, so it will not"
                f" replace it; move away that file, or the whole of {site}"
            )
        _save(site, earlier)
        written: dict[str, str] = {}

        def write(name: str, content: bytes) -> None:
            digest, found = sha256(content).hexdigest(), _digest(site / name)
            if found not in (None, earlier.get(name), digest):
                notice(f"Keeping {site / name}, which lifelex did not write as it is now")
                return
            written[name] = digest
            if found != digest:
                journal.write(_line(name, digest))  # first, so that a kill leaves no stranger
                with replacing(site / name, durable=False) as file:
                    file.write(content)

        with (site / _RECORD).open("ab", buffering=0) as journal:
            yield write
        for name in earlier.keys() - written.keys():
            if _digest(site / name) == earlier[name]:
                (site / name).unlink()
        _save(site, written)


def _save(site: Path, files: dict[str, str]) -> None:
    with replacing(site / _RECORD) as record:
        record.writelines(_line(name, digest) for name, digest in files.items())


def _line(name: str, digest: str) -> bytes:
    return f"{digest}  {name}\n".encode()


def _digest(path: Path) -> str | None:
    return sha256(_content(path)).hexdigest() if lexists(path) else None


def _content(path: Path) -> bytes:
    """Nothing for a link, a pipe or what cannot be read, since we write none of those."""
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            return path.read_bytes()
    return b""
