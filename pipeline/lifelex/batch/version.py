"""The version of the answers, which changes by itself with any code that could shape a row."""

from pathlib import Path

from lifecore.system.version import analysis_version, source_digest

_ONLY_DISPLAY = ("cli", "pictures", "report")


def _hash_of(package: Path) -> str:
    paths = [*package.rglob("*.py"), *package.rglob("*.jsonl")]
    shaping = (path for path in paths if path.relative_to(package).parts[0] not in _ONLY_DISPLAY)
    return source_digest(package, shaping, analysis_version())


RESULTS_VERSION = _hash_of(Path(__file__).parents[1])
