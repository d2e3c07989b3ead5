"""What there is to analyse: the patterns in the Lexicon, files, folders, archives and URLs."""

import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from hashlib import file_digest, sha256
from io import BytesIO
from itertools import chain, count, islice
from os.path import abspath
from pathlib import Path
from typing import IO

from lifecore import LIFE, Hints, Pattern, PatternError, Rule, formats
from lifelex import limits
from lifelex.errors import LifelexError
from lifelex.lexicon.entries import Entry, Lexicon, Origin, Size
from lifelex.sources import paths
from lifelex.sources.paths import label_of, name_of
from lifelex.sources.splitting import Split
from lifelex.sources.unpack import File, PassOver, files_at, files_from, files_in
from lifelex.system.addresses import without_secrets
from lifelex.tables.stamp import Provenance

_NO_LEXICON = re.compile(rb"\s*+(?:#[A-Za-z]|x\s*+=|!|\[M2])")  # how most pattern files begin


@dataclass(frozen=True)
class Item:
    """A row to be: a pattern, or the reason why there is none."""

    source: str
    name: str
    diagram: int
    description: str | None
    pattern: Pattern | str
    is_diagram: bool = False
    file: formats.PatternFile | None = None  # all that its file says of it
    tile: Size | None = None  # if its entry says that it is an agar's
    place: tuple[int, int] | None = None  # of its corner in its file, if it is one exhibit of that

    @property
    def title(self) -> str:
        return (self.file and self.file.title) or self.name

    @property
    def hints(self) -> Hints:
        return Hints(self.tile, self.file.marked if self.file else None)


class Source(ABC):
    """Yields items. Once they have all been taken, the attributes describe where they came from."""

    has_unique_keys = False
    in_full = True  # with certificates and mechanisms
    more_tables: tuple[str, ...] = ()  # than every run writes
    split: Split | None = None  # if each exhibit of a file is a diagram

    def __init__(self, label: str, origin: Origin, rule: Rule | None = None) -> None:
        """`rule` overrides that of every pattern."""
        self.label, self.origin, self.rule = label, origin, rule
        self.release: str | None = None
        self.sha256: str | None = None
        self.etag: str | None = None
        self.size: int | None = None  # how many items, if that is known at the start
        self.skipped = 0
        self.entries: list[tuple[str, Entry]] = []  # each with the `source` of its rows

    @abstractmethod
    def __iter__(self) -> Iterator[Item]: ...

    @property
    def names(self) -> list[str]:
        """Names for its folder of tables, the best first."""
        return [self.label]

    def is_unchanged(self, digest: str | None, etag: str | None) -> bool:
        """Whether it is as it was when it had this hash and tag. No pattern is read to tell."""
        return self.sha256 == digest

    def passing_content(self) -> str | None:
        """A hash of what it gives, if it can give that only once, as a pipe does."""
        return None

    def provenance(self) -> Provenance:
        provenance: Provenance = {
            "source": self.label,
            "origin": self.origin,
            "release": self.release,
            "sha256": self.sha256,
        }
        if self.rule:
            provenance["rule"] = str(self.rule)
        if self.split:
            provenance["split"] = str(self.split)
        return provenance

    def _diagrams(self, source: str, lexicon: Lexicon) -> Iterator[Item]:
        self.release = self.release or lexicon.release
        for entry in lexicon.entries:
            # What an entry declares is true only of Life.
            is_life = self.rule in (None, LIFE)
            self.entries.append(
                (source, entry if is_life else replace(entry, declared="", figures=()))
            )
            for number in range(1, len(entry.diagrams) + 1):
                try:
                    pattern: Pattern | str = entry.pattern(number).fitted_to(self.rule or LIFE)
                except PatternError as error:
                    pattern = str(error)
                tile = entry.tile(number)
                yield Item(source, entry.name, number, entry.description, pattern, True, tile=tile)


class LexiconSource(Source):
    """The Lexicon itself. Its rows have the same key whichever copy they came from."""

    def __init__(self, lexicon: Lexicon, rule: Rule | None = None) -> None:
        super().__init__("lexicon", lexicon.origin, None if rule == LIFE else rule)
        self._lexicon, self.release, self.sha256 = lexicon, lexicon.release, lexicon.sha256
        self.size = sum(len(entry.diagrams) for entry in lexicon.entries)

    def __iter__(self) -> Iterator[Item]:
        return self._diagrams(self.label, self._lexicon)


class PatternFiles(Source):
    """A file, folder, archive or URL, or standard input."""

    def __init__(
        self,
        location: str,
        pass_over: PassOver | None = None,
        rule: Rule | None = None,
        split: Split | None = None,
    ) -> None:
        self._location, self._pass_over, self.split = location, pass_over, split
        self._body: bytes | None = None  # of what is not on disk, and so is got only once
        if paths.is_url(location):
            super().__init__(without_secrets(location), "download", rule)
        elif location == paths.STANDARD_INPUT:
            super().__init__("stdin", "stdin", rule)
        elif location and Path(location).exists():
            self.path = paths.canonical(Path(location))
            super().__init__(label_of(self.path), "file", rule)
        else:
            raise LifelexError(f"{without_secrets(location)}: no such file or folder")
        self._typed = label_of(Path(location)) if self.origin == "file" else self.label
        self._is_on_disk = self.origin == "file" and (self.path.is_file() or self.path.is_dir())

    @property
    def names(self) -> list[str]:
        """Its own, and then that of what it is a link to."""
        if self.origin != "file":
            return [paths.portable(name_of(self.label).lstrip(".") or "patterns")]
        as_typed = Path(abspath(self._location))  # noqa: PTH100, as it must not follow links
        return [name_of(label_of(path)).lstrip(".") or "patterns" for path in (as_typed, self.path)]

    def passing_content(self) -> str | None:
        if self._is_on_disk or self.origin == "download":
            return None
        if self.sha256 is None:
            self._receive()
        return self.sha256

    def is_unchanged(self, digest: str | None, etag: str | None) -> bool:
        if not self._is_on_disk:
            return not self._receive(etag) or self.sha256 == digest
        if self.path.is_dir():
            for _ in self._files():
                pass
        else:
            self._hash_file()
        return self.sha256 == digest

    def __iter__(self) -> Iterator[Item]:
        found = False
        for file in self._files():
            for item in self._items(file):
                found = True
                yield item
        if not found and not self.entries:
            raise LifelexError(f"{self._typed}: no patterns found")

    def picked(self, member: str = "") -> Iterator[Item]:
        """The items of one file, unhashed. In an archive, `member` is the rest of its path.

        If no file has that path, it may end in the name of a Lexicon's entry.
        """
        items = self._of_member(member)
        return self._or_an_entry(items, member.split("/")) if member else items

    def _or_an_entry(self, items: Iterator[Item], parts: list[str]) -> Iterator[Item]:
        for cut in reversed(range(len(parts) + 1)):
            if cut < len(parts):
                name, in_file = "/".join(parts[cut:]), self._of_member("/".join(parts[:cut]))
                items = (one for one in in_file if one.is_diagram and one.name == name)
            if first := next(items, None):
                yield from chain([first], items)
                return

    def _of_member(self, member: str) -> Iterator[Item]:
        only = f"{self.label}/{member}" if member else None
        if not self._is_on_disk:
            self._receive()
            files = files_in(self.label, self._body or b"", only)
        else:
            files = files_from(self.label, lambda: self.path.open("rb"), only)
        return chain.from_iterable(self._items(file, is_asked_for=bool(member)) for file in files)

    def _files(self) -> Iterator[File]:
        if not self._is_on_disk:
            self._receive()
            body, self._body = self._body or b"", None
            yield from files_in(self.label, body)
        elif self.path.is_file():
            self._hash_file()
            yield from files_at(self.path)
        else:
            digest = sha256()
            for file in files_at(self.path, self._pass_over):
                facts = file.path.removeprefix(self.label), file.fault, len(file.data)
                digest.update(ascii(facts).encode())
                digest.update(file.data)
                yield file
            self.sha256 = digest.hexdigest()

    def _hash_file(self) -> None:
        try:
            with self.path.open("rb") as stream:
                self.sha256 = file_digest(stream, "sha256").hexdigest()
        except OSError as error:
            raise LifelexError(f"cannot read {self._typed}: {error.strerror}") from error

    def _receive(self, etag: str | None = None) -> bool:
        """Get the body if we lack it, unless the server says that it still has this tag."""
        if self._body is not None:
            return True
        if self.origin == "stdin":
            self._body = _all_of(sys.stdin.buffer if sys.stdin else BytesIO(), self.label)
        elif self.origin == "file":
            with self.path.open("rb") as pipe:
                self._body = _all_of(pipe, self._typed)
        else:
            from lifelex.sources.download import Download, download

            earlier = Download(b"", {"If-None-Match": etag}) if etag else None
            if (got := download(self._location, earlier)) is earlier:
                return False
            self._body, self.etag = got.body, got.conditions.get("If-None-Match")
        self.sha256 = sha256(self._body).hexdigest()
        return True

    def _items(self, file: File, is_asked_for: bool = False) -> Iterator[Item]:
        is_whole = file.path == self.label
        known_as = self._typed if is_whole else file.path  # a link gives its own name
        name = name_of(known_as)
        try:
            if file.fault:
                raise (formats.NotAPatternError if file.oversized else PatternError)(file.fault)
            if page := _lexicon_in(file.data):
                yield from self._diagrams(file.path, page)
            else:
                yield from items_in(file.data, file.path, name, self.rule, self.split)
        except PatternError as error:
            unzipped = paths.file_name(known_as).lower().removesuffix(".gz")
            promised = unzipped.endswith(tuple(formats.SUFFIXES))
            # When a whole source is lost, the earlier tables are worth more than an error row.
            if is_whole and (self.origin == "download" or not promised):
                raise LifelexError(f"{known_as}: {error}") from error
            is_no_zip = unzipped.endswith(".zip") and not file.oversized  # or it would be unpacked
            is_broken = is_no_zip or not isinstance(error, formats.NotAPatternError)
            if promised or is_asked_for or is_broken:
                yield Item(file.path, name, 1, None, str(error))
            else:
                self.skipped += 1
        except MemoryError:
            yield Item(file.path, name, 1, None, "there is not enough memory to read it")


def _lexicon_in(data: bytes) -> Lexicon | None:
    if _NO_LEXICON.match(data):
        return None
    from lifelex.lexicon.parse import parse

    return parse(data)


def _all_of(pipe: IO[bytes], name: str) -> bytes:
    data = pipe.read(limits.DOWNLOAD_BYTES + 1)
    if len(data) > limits.DOWNLOAD_BYTES:
        raise LifelexError(f"{name}: over the limit of {limits.megabytes(limits.DOWNLOAD_BYTES)}")
    return data


def items_in(
    data: bytes | str, source: str, name: str, rule: Rule | None, split: Split | None = None
) -> Iterator[Item]:
    """Each pattern of a file, or each exhibit. One of several that is broken costs only its row."""
    readings = formats.read_all(data, rule, dividers=split is not None)
    first = list(islice(readings, 2))
    if len(first) == 1 and isinstance(first[0], PatternError):
        raise first[0]
    numbers = count(1)
    for whole in chain(first, readings):
        for read in (
            split.exhibits(whole) if split and not isinstance(whole, PatternError) else [whole]
        ):
            if isinstance(read, PatternError):
                yield Item(source, name, next(numbers), None, str(read))
            else:
                place = read.pattern.bounds[:2] if split else None
                text = read.comments or None
                yield Item(source, name, next(numbers), text, read.pattern, file=read, place=place)


def collections(
    locations: Iterable[str],
    pass_over: PassOver,
    rule: Rule | None = None,
    split: Split | None = None,
) -> list[PatternFiles]:
    """The sources at some locations, less any that another one already covers."""
    places: dict[Path | str, PatternFiles] = {}
    for location in locations:
        source = PatternFiles(location, pass_over, rule, split)
        places.setdefault(source.path if source.origin == "file" else location, source)
    return [
        source
        for place, source in places.items()
        if isinstance(place, str) or places.keys().isdisjoint(_folders_above(place))
    ]


def _folders_above(path: Path) -> Iterator[Path]:
    """The folders whose walk would come to this path."""
    while path.name and not path.name.startswith("."):
        path = path.parent
        yield path
