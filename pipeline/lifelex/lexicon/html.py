"""The Lexicon's HTML edition, rewritten as its text edition so that one parser reads both."""

import re
from html.parser import HTMLParser

from lifecore import PatternError

_SPACE = re.compile(r"\s+")
_MARKS = {"p": "\n     ", "sup": "^", "sub": "_"}


def text_edition(page: str) -> str:
    """The entries on a page. Raises PatternError if the page is cut short."""
    reader = _Reader()
    reader.feed(page)
    reader.close()
    if not reader.ended:
        raise PatternError("the Lexicon's page stops before its end")
    return "".join(reader.text) + "\n"


class _Reader(HTMLParser):
    """An entry opens with `<a name=...>:</a><b>name</b>` and runs to the next one, or a rule."""

    def __init__(self) -> None:
        super().__init__()
        self.text: list[str] = []
        self.ended = False
        self._anchor = self._in_name = self._in_entry = self._in_pre = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        self._anchor = tag == "a" and "name" in attributes
        if tag in ("hr", "h1", "h2", "h3", "h4", "h5"):
            self._in_entry = False
        elif tag == "pre":
            self._in_pre = True
        if self._in_entry:
            self.text.append("\n\t" if tag == "pre" else _MARKS.get(tag, ""))
            page, _, target = (attributes.get("href") or "").partition("#")
            if target and "/" not in page:
                # `{anchor|}` is a reference that adds no text. A leading digit has a prefix.
                self.text.append(f"{{{target.removeprefix('a-')}|}}")

    def handle_endtag(self, tag: str) -> None:
        if tag == "b" and self._in_name:
            self._in_name = False
            self.text.append(": ")
        elif tag == "pre":
            self._in_pre = False
            self.text.append("\n")
        elif tag in ("body", "html"):
            self.ended = True

    def handle_data(self, data: str) -> None:
        if self._anchor and data == ":":
            self._in_entry = self._in_name = True
            self.text.append("\n:")
        elif self._in_entry:
            self.text.append(data.replace("\n", "\n\t") if self._in_pre else _SPACE.sub(" ", data))
        self._anchor = False
