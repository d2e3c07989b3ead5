"""What a file's comments and links say of its name, and of the pattern."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from lifecore.formats import without_suffix

_COMMENTS_READ = 2000  # characters
_ADDRESS = re.compile(r"(?:https?://|www\.)\S*")
_WORD = re.compile(r"[^\W_]+")


def spelled_out(name: str, comments: str) -> str:
    """A name that is run together, as a comment or link spells the same letters, if one does."""
    if name != name.lower() or " " in name:
        return name
    texts = [*_linked_pages(comments), *(_ADDRESS.sub("", line) for line in _lines(comments))]
    spellings = (found for text in texts for found in _spellings(_letters(name), text))
    return next((found for found in spellings if found != name), name)


def first_comment(comments: str, names: set[str]) -> str:
    """The first line that describes the pattern, or else any that is more than one of its names.

    The last resort is the page that a link leads to. That may be about another pattern, so it is
    not given as if it were a name.
    """
    known = set(map(_letters, names))
    said = (line for line in _lines(comments) if not _ADDRESS.fullmatch(line))
    lines = sorted((line for line in said if without_suffix(line) == line), key=_is_only_a_name)
    texts = [(line, line) for line in lines]
    texts += [(page, f"From the page on {page}") for page in _linked_pages(comments)]
    return next((shown for text, shown in texts if _letters(text) not in known), "")


def _is_only_a_name(line: str) -> bool:
    """A name, with a date or a second name, has at most one word in lower case."""
    return sum(word.islower() for word in line.split()) < 2


def _lines(comments: str) -> list[str]:
    return [line.strip() for line in comments[:_COMMENTS_READ].split("\n") if line.strip()]


def _linked_pages(comments: str) -> list[str]:
    """The titles of the pages that are linked to, which leaves out files."""
    ends = (re.split("[/=]", link)[-1] for link in _ADDRESS.findall(comments[:_COMMENTS_READ]))
    pages = (unquote(end.partition("#")[0]).replace("_", " ") for end in ends)
    return [page for page in pages if page and not re.search(r"\.\w{2,5}$", page)]


def _letters(text: str) -> str:
    return "".join(_WORD.findall(text.casefold()))


def _spellings(letters: str, text: str) -> Iterator[str]:
    """Yields each run of whole words in a text that has just these letters."""
    words = list(_WORD.finditer(text))
    for first, start in enumerate(words):
        so_far = ""
        for word in words[first:]:
            so_far += word[0].casefold()
            if so_far == letters:
                yield text[start.start() : word.end()]
            if not letters.startswith(so_far):
                break
