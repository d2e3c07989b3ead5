"""Finding the one pattern that a person means: a file, a name, an apgcode or pattern text.

`lifelex run` waits for this, so each way of finding one imports only what it needs.
"""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from lifecore import LIFE, Hints, Pattern, PatternError, Rule, formats
from lifecore.display.words import counted
from lifecore.formats import apgcodes
from lifelex.errors import LifelexError
from lifelex.sources import paths
from lifelex.sources.splitting import Split
from lifelex.system.addresses import without_secrets

if TYPE_CHECKING:
    from lifelex.lexicon.entries import Size
    from lifelex.sources.collections import Item

_PATTERN_TEXT = re.compile(r"\n|!$|^[.*O]*[.*][.*O]*$")
_LONGEST_PATH = 4096


class Found(NamedTuple):
    source: str
    name: str
    diagram: int
    file: formats.PatternFile
    tile: "Size | None" = None
    has_more: bool = False  # diagrams after this one
    place: tuple[int, int] | None = None  # in its file, if it is an exhibit

    @property
    def description(self) -> str | None:
        return self.file.comments or None

    @property
    def pattern(self) -> Pattern:
        return self.file.pattern

    @property
    def hints(self) -> Hints:
        return Hints(self.tile, self.file.marked)


_Items = tuple[str, "Iterable[Item]"]  # with what to call their place in a message


def find(
    query: str | os.PathLike[str],
    diagram: int = 1,
    rule: Rule | None = None,
    split: Split | None = None,
) -> Found:
    """The pattern that `query` names. `rule` overrides its own."""
    found = look_up(query, diagram, rule, split)
    return found if isinstance(found, Found) else _one_of(*found, diagram)


def random_entry(diagram: int, rule: Rule | None) -> Found:
    return _entry(None, diagram, rule)


def look_up(
    query: str | os.PathLike[str],
    diagram: int = 1,
    rule: Rule | None = None,
    split: Split | None = None,
) -> Found | _Items:
    """What a name stands for, or else all the patterns of a file or a text."""
    is_path, query = isinstance(query, os.PathLike), os.fspath(query)
    if not is_path and paths.is_url(query):
        return _downloaded(query, rule, split)
    if not is_path and query == paths.STANDARD_INPUT:
        return _in_file(query, "", rule, split)
    if place := _file_around(query):
        return _in_file(*place, rule, split)
    if is_path:
        cause = "it is not a file" if os.path.lexists(query) else "no such file"
        raise LifelexError(f"{query}: {cause}")
    if soup := re.fullmatch(rf"({paths.SOUPS}/([CD]?\d[^/]*))/(.*)", query):
        source, symmetry, name = soup.groups()
        _check_diagram(query, 1, diagram)
        return Found(
            source, name, 1, formats.PatternFile(Pattern.soup(name, symmetry, rule or LIFE))
        )
    text = query.strip()
    is_code = not re.search(r"[\s.]", text) and apgcodes.recognises(text, 0)
    if is_code or _PATTERN_TEXT.search(text):
        from lifelex.sources.collections import items_in

        name = text if is_code else ""
        return name or "the text", items_in(query, "", name, rule, split)
    if split:
        raise LifelexError(f"{query}: no such file, and only files are split")
    return _entry(query, diagram, rule)


def _file_around(query: str) -> tuple[str, str] | None:
    """The file or pipe that a path leads to or through, and the rest of the path."""
    if len(query) > _LONGEST_PATH:
        return None
    for outer, member in _splits(query.replace(os.sep, "/")):
        path = paths.path_of(outer)
        # Unlike Path.exists, this takes text that is too long to be a name.
        if os.path.exists(path):  # noqa: PTH110
            location = f"./{outer}" if outer == paths.STANDARD_INPUT else str(path)
            return None if path.is_dir() else (location, member)
    return None


def _splits(path: str) -> Iterator[tuple[str, str]]:
    """The whole path, and then ever shorter beginnings of it, each with the rest."""
    outer = path
    while outer:
        yield outer, path[len(outer) + 1 :]
        outer = outer.rpartition("/")[0]


def _in_file(location: str, member: str, rule: Rule | None, split: Split | None) -> _Items:
    from lifelex.sources.collections import PatternFiles

    where = "stdin" if location == paths.STANDARD_INPUT else without_secrets(location)
    where += f"/{member}" if member else ""
    return where, PatternFiles(location, rule=rule, split=split).picked(member)


def _downloaded(url: str, rule: Rule | None, split: Split | None) -> _Items:
    """A URL does not show where an archive's own address ends, so the likeliest is tried first."""
    from lifelex.sources.download import NotFoundError

    splits = [(outer, member) for outer, member in _splits(url) if outer.count("/") > 2]
    zipped = [one for one in splits if paths.file_name(one[0]).lower().endswith(".zip")]
    failures = []
    for outer, member in zipped[-1:] or splits or [(url, "")]:
        try:
            return _in_file(outer, member, rule, split)
        except LifelexError as error:
            failures.append(error)
            if not isinstance(error, NotFoundError):
                break
    raise failures[0]


def _entry(query: str | None, diagram: int, rule: Rule | None) -> Found:
    from lifelex.sources import fetch
    from lifelex.sources.entry_names import entry_named

    entries = fetch.local().entries
    if query is None:
        from random import choice

        entry = choice([one for one in entries if len(one.diagrams) >= diagram] or entries)
    else:
        entry = entry_named(query, entries)
    _check_diagram(entry.name, len(entry.diagrams), diagram)
    pattern, text = entry.pattern(diagram).fitted_to(rule or LIFE), entry.description or ""
    file, tile = (
        formats.PatternFile(pattern, text, entry.name),
        entry.tile(diagram),
    )
    return Found("lexicon", entry.name, diagram, file, tile, diagram < len(entry.diagrams))


def _check_diagram(name: str, count: int, diagram: int) -> None:
    if not 1 <= diagram <= count:
        raise LifelexError(
            f"{name} has {counted(count, 'diagram')}, so there is no diagram {diagram}"
        )


def _one_of(where: str, items: "Iterable[Item]", diagram: int) -> Found:
    """That diagram of the patterns in one file."""
    count, keys = 0, set()
    for count, one in enumerate(islice(items, max(diagram, 0) + 1), 1):
        keys.add((one.source, one.name))
        if len(keys) > 1:
            raise LifelexError(
                f"{where} holds many files or entries; `lifelex analyze` takes it whole"
            )
        if count == diagram:
            item = one
    if not count:
        raise LifelexError(f"{where}: no such file, or no pattern in it")
    _check_diagram(where, count, diagram)
    if isinstance(item.pattern, str):
        raise PatternError(f"{where}: {item.pattern}")
    file = item.file or formats.PatternFile(item.pattern, item.description or "")
    return Found(item.source, item.name, diagram, file, item.tile, diagram < count, item.place)
