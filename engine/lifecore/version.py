"""Which engine this is."""

from hashlib import sha256
from pathlib import Path


def source_digest(folder: Path) -> str:
    """A hash of all the Python under `folder`, wherever that is and whatever its line ends."""
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.py"))
    sources = [(name, (folder / name).read_text("utf-8")) for name in names]
    return sha256(repr(sources).encode()).hexdigest()[:16]


# Stored results are keyed by it, so no change to the engine can leave a stale one in use.
ANALYSIS_VERSION = source_digest(Path(__file__).parent)
