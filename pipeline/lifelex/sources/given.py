"""What a program hands to `analyze_all`, as a source."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import replace
from pathlib import Path

from lifecore import Pattern, PatternError
from lifelex.errors import LifelexError
from lifelex.sources import paths
from lifelex.sources.collections import Item, Source
from lifelex.sources.lookup import Found, look_up
from lifelex.system.addresses import without_secrets


class Given(Source):
    """Each value gives a row for every pattern in it, or else one that says why there is none."""

    def __init__(self, values: Iterable[object]) -> None:
        super().__init__("python", "memory")
        self._values, self.size = values, len(values) if isinstance(values, Sized) else None

    def __iter__(self) -> Iterator[Item]:
        if isinstance(self._values, Mapping):
            for key, value in self._values.items():
                yield from (replace(item, name=str(key)) for item in self._items(value, ""))
        else:
            for place, value in enumerate(self._values):
                yield from self._items(value, str(place))

    def _items(self, value: object, place: str) -> Iterator[Item]:
        if isinstance(value, Pattern):
            yield Item(self.label, place, 1, None, value)
        elif not isinstance(value, str | os.PathLike):
            cause = f"{type(value).__name__} is not a pattern, a name or a path"
            yield Item(self.label, place, 1, None, cause)
        else:
            try:
                for item in _patterns_in(value):
                    yield Item(
                        self.label,
                        item.name or place,
                        1,
                        None,
                        item.pattern,
                        file=item.file,
                        tile=item.tile,
                    )
            except (PatternError, LifelexError, OSError) as error:
                yield Item(self.label, _name_of(value) or place, 1, None, str(error))


def _patterns_in(query: str | os.PathLike[str]) -> Iterator[Item | Found]:
    if isinstance(found := look_up(query), Found):
        yield found
        return
    where, items = found
    is_empty = True
    for item in items:
        is_empty = False
        yield item
    if is_empty:
        raise LifelexError(f"{where}: no such file, or no pattern in it")


def _name_of(query: str | os.PathLike[str]) -> str:
    """That of the file or entry that was meant; none for pattern text."""
    text = without_secrets(os.fspath(query))
    if "\n" in text or text.endswith("!"):
        return ""
    return paths.name_of(text if paths.is_url(text) else paths.label_of(Path(text)))
