"""The cached Lexicon's entries, kept beside it so that looking up a name need not parse it."""

from contextlib import suppress
from hashlib import sha256

from lifelex.errors import LifelexError
from lifelex.lexicon import snapshot
from lifelex.lexicon.entries import Lexicon
from lifelex.system.atomic import locked, replacing
from lifelex.system.cache_folder import parsed_lexicon_file

_PARSER = ("entries.py", "html.py", "parse.py", "prose.py", "snapshot.py")


def load(body: bytes) -> Lexicon | None:
    """What this download parsed to, unless that is missing, damaged or another parser's."""
    with suppress(OSError):
        seal, _, data = parsed_lexicon_file().read_bytes().partition(b"\n")
        if seal == _seal(body, data):
            return snapshot.loaded(data, "cache")
    return None


def save(body: bytes, lexicon: Lexicon) -> None:
    path, data = parsed_lexicon_file(), snapshot.dumped(lexicon, with_prose=True)
    with (
        suppress(OSError, LifelexError),
        locked(path.parent, path.name),
        replacing(path, durable=False) as file,
    ):
        file.write(_seal(body, data) + b"\n" + data)


def _seal(body: bytes, data: bytes) -> bytes:
    code = ((snapshot.DATA.parent / name).read_bytes() for name in _PARSER)
    return sha256(b"".join([*code, body, data])).hexdigest().encode()
