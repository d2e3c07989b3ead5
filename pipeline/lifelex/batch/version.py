"""The version of the answers, which changes by itself with any code that could shape a row."""

from hashlib import sha256
from pathlib import Path

from lifecore import ANALYSIS_VERSION

_ONLY_DISPLAY = ("cli", "pictures", "report")


def _hash_of(package: Path) -> str:
    digest = sha256(str(ANALYSIS_VERSION).encode())
    for path in sorted([*package.rglob("*.py"), *package.rglob("*.jsonl")]):
        if path.relative_to(package).parts[0] not in _ONLY_DISPLAY:
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


RESULTS_VERSION = _hash_of(Path(__file__).parents[1])
