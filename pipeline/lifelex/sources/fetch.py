"""Which copy of the Lexicon to use: the cached one, a new download or the bundled snapshot."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from typing import TYPE_CHECKING

from lifecore import PatternError
from lifelex.errors import LifelexError
from lifelex.lexicon.entries import Lexicon, Origin, linked
from lifelex.lexicon.snapshot import bundled
from lifelex.sources import parsed
from lifelex.system.addresses import without_secrets
from lifelex.system.atomic import locked, replacing
from lifelex.system.cache_folder import dispensable, lexicon_file
from lifelex.system.console import notice

if TYPE_CHECKING:
    from lifelex.sources.unpack import File

ADDRESSES = (
    "https://conwaylife.com/ref/lexicon/zip/lex_asc.zip",
    "https://raw.githubusercontent.com/rokicki/lifecontent/master/lexicon/zip/lex_asc.zip",
)


@dataclass(frozen=True)
class _Copy:
    """A download that parsed."""

    url: str
    body: bytes
    conditions: dict[str, str]
    lexicon: Lexicon


def local() -> Lexicon:
    """The best copy on this machine."""
    cached = _read_cache()
    return cached.lexicon if cached else bundled()


def obtain(url: str | None = None) -> Lexicon:
    """The cached copy, unless it came from another `url`; else a download; else a local copy."""
    cached = _read_cache()
    if cached and (url is None or without_secrets(url) == cached.url):
        return cached.lexicon
    try:
        copy = _fetch(url, None, patient=False)
    except LifelexError as error:
        notice(f"Going on with the {'cached copy' if cached else 'bundled snapshot'}: {error}")
        return cached.lexicon if cached else bundled()
    _write_cache(copy)
    return copy.lexicon


@contextmanager
def latest(url: str | None = None) -> Iterator[Lexicon]:
    """The server's copy, which enters the cache only if the block succeeds."""
    cached = _read_cache()
    copy = _fetch(url, cached, patient=True)
    yield copy.lexicon
    if not cached or replace(copy, lexicon=cached.lexicon) != cached:
        _write_cache(copy)


def gather(files: "Iterable[File]") -> Lexicon:
    """The one Lexicon that some files make up. Raises PatternError if they hold none."""
    from lifelex.lexicon.parse import parse

    pages = []
    for file in files:
        if file.fault:
            raise PatternError(file.fault)
        if page := parse(file.data):
            pages.append(page)
    entries = linked(entry for page in pages for entry in page.entries)
    if not entries:
        raise PatternError("it is not the Lexicon: there are no entries in it")
    release = next((page.release for page in pages if page.release), None)
    hashes = "".join(page.sha256 for page in pages)
    return Lexicon(entries, release, sha256(hashes.encode()).hexdigest() if pages[1:] else hashes)


def _fetch(url: str | None, cached: _Copy | None, patient: bool) -> _Copy:
    from lifelex.sources.download import Download, download

    failures = []
    for address in (url,) if url else ADDRESSES:
        shown = without_secrets(address)
        same = cached if cached and cached.url == shown else None
        earlier = Download(same.body, same.conditions) if same else None
        try:
            got = download(address, earlier, patient=patient)
            if same and got is earlier:
                return same
            return _Copy(shown, got.body, got.conditions, _read(shown, got.body, "download"))
        except LifelexError as error:
            failures.append(str(error))
    raise LifelexError(f"cannot get the Lexicon from {'; nor from '.join(failures)}")


@lru_cache(maxsize=1)  # a program may look up many names
def _read_cached(url: str, body: bytes) -> Lexicon:
    if not (lexicon := parsed.load(body)):
        parsed.save(body, lexicon := _read(url, body, "cache"))
    return lexicon


def _read(url: str, body: bytes, origin: Origin) -> Lexicon:
    from lifelex.sources.unpack import files_in

    try:
        return replace(gather(files_in(url, body)), origin=origin)
    except PatternError as error:
        raise LifelexError(f"{url}: {error}") from error


@dispensable()
def _write_cache(copy: _Copy) -> None:
    path = lexicon_file()
    header = {
        "url": copy.url,
        "conditions": copy.conditions,
        "sha256": sha256(copy.body).hexdigest(),
    }
    with locked(path.parent, path.name), replacing(path) as file:
        file.write(json.dumps(header).encode() + b"\n" + copy.body)
    parsed.save(copy.body, copy.lexicon)


def _read_cache() -> _Copy | None:
    with dispensable(), suppress(FileNotFoundError, NotADirectoryError):
        path = lexicon_file()
        try:
            line, body = path.read_bytes().split(b"\n", 1)
            header = json.loads(line)
            if header["sha256"] != sha256(body).hexdigest():
                raise ValueError
            url = without_secrets(header["url"])
            return _Copy(url, body, dict(header["conditions"]), _read_cached(url, body))
        except (ValueError, KeyError, TypeError, LifelexError):
            notice(f"Ignoring the damaged copy of the Lexicon in {path}")
    return None
