"""Which engine this is."""

from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from itertools import chain
from pathlib import Path


def source_digest(folder: Path, paths: Iterable[Path], basis: str = "") -> str:
    """A hash of some files in `folder`, wherever that is and whatever their line ends."""
    sources = sorted((p.relative_to(folder).as_posix(), p.read_text("utf-8")) for p in paths)
    return sha256("\0".join([basis, *chain(*sources)]).encode()).hexdigest()[:16]


@cache
def analysis_version() -> str:
    """Stored results are keyed by it, so no change to the engine can leave a stale one in use."""
    package = Path(__file__).parents[1]
    return source_digest(package, package.rglob("*.py"))
