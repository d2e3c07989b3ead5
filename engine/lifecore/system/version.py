"""The engine's version is a hash of its source code."""

from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from itertools import chain
from pathlib import Path


def source_digest(folder: Path, paths: Iterable[Path], basis: str = "") -> str:
    """Returns a hash of `basis` and of some files in a folder.

    It does not depend on where the folder is, or on the files' line ends.
    """
    sources = sorted((p.relative_to(folder).as_posix(), p.read_text("utf-8")) for p in paths)
    return sha256("\0".join([basis, *chain(*sources)]).encode()).hexdigest()[:16]


@cache
def analysis_version() -> str:
    """Returns a hash of all of lifecore's source.

    Stored results are keyed by it, so no change to the engine can leave a stale one in use.
    """
    package = Path(__file__).parents[1]
    return source_digest(package, package.rglob("*.py"))
