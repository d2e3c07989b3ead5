"""An RLE file has a header, `x = 3, y = 3, rule = B3/S23`, and then runs such as `bo$2bo$3o!`."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from lifecore.errors import PatternError
from lifecore.formats import hash_lines, symbols
from lifecore.formats.common import (
    NO_NOTES,
    Contents,
    Notes,
    check_population,
    check_span,
    generation_to_write,
    rule_and_states,
)
from lifecore.rule import Rule, is_rule_name, looks_like_rule
from lifecore.shapes.cells import NO_CELLS, Cells, bounds

_SIZE = r"x\s*+=\s*+(-?\d{1,400})(?:[,;]|[^\S\n])++y\s*+=\s*+(-?\d{1,400})"
_HEADER = re.compile(rf"{_SIZE}(.*)", re.I)
_RULE_FIELD = re.compile(r"(?<![a-z])rule(?:\w*+\s*+=|\b)[\s=:]*+", re.I)
_NEXT_FIELD = re.compile(r"[\s,;]\w++\s*+=\s*+[^\s,;]*+")
_RUNS_WORD = re.compile(r".*[$!].*|[\db]*+o[\dbo]*+")
_LONGEST_HEADER = 1000

_BARE_RUNS = re.compile(r"(?=[\db.$\s]*+[oax])([\dboax.$\s]++)(!|\Z)", re.I)
_ONLY_IN_RUNS = re.compile(r"[bB\d]")
_RUNS = re.compile(r"(?:[^!#=]++|#.*+)*+")  # up to the end mark, or into the next header
_NEXT_HEADER = re.compile(rf"[\n!][^\S\n]*+(?={_SIZE})", re.I)
# Prose may follow an end mark, so there a pattern begins only with a line that can be nothing else.
_HEADER_LINE = rf"(?i:{_SIZE}[,; \t]*+(?:$|rule|\w++ *+=))"
_RUNS_LINE = r"(?=[\d$]*+[bo])(?=[bo]*+[\d$]|[bo]{16})[\dbo$]++(?:!|[^\S\n]*+$)"
_NEXT_PATTERN = re.compile(rf"(?:\n|!(?= *+x))[^\S\n]*+(?={_HEADER_LINE}|{_RUNS_LINE})", re.M)
_TO_LAST_PLAIN_LINE = re.compile(r"(?s:.*)\n[^\S\n]*+[^\s#].*|[^\S\n]*+[^\s#].*|")

_GENERATION = re.compile(r"cxrle\b.*\bgen\s*+=\s*+(\d{1,4000})", re.I)
_OPENING_PLACE = re.compile(rf"p{hash_lines.PLACE}", re.I)
_HIGH_STATE = re.compile(r"[p-y][A-X]")
_MARKED = 4  # the state of a dead cell that is marked
_RULE_TAGS = "r"  # `#R` may begin a comment, such as `#R pentomino`


class Sections(NamedTuple):
    """These are the pieces of a file's text that belong to one pattern."""

    preface: str  # the comments above it
    header: re.Match[str] | None
    runs: str
    is_closed: bool  # whether the runs end with `!`
    afterword: str  # what follows the `!`


def recognises(text: str, start: int) -> bool:
    """Tells whether the data begins with an RLE header, or is nothing but runs."""
    if _HEADER.match(text, start):
        return True
    found = _BARE_RUNS.match(text, start)
    if not found:
        return False
    runs, end_mark = found.groups()
    if not end_mark:  # cut off, unless it is a picture, where `$$` is twenty dead cells
        return "$" in runs and ("$$" not in runs or bool(_ONLY_IN_RUNS.search(runs)))
    if "$" in runs or not runs[-1].isspace():
        return True
    # The `!` may begin a picture's comment instead.
    return "!" not in text[:start] and bool(_ONLY_IN_RUNS.search(runs))


def split(text: str, start: int) -> Iterator[Sections]:
    """Yields the sections of each pattern in a file. Each takes the `#` lines just above it."""
    # `find` is far quicker than `_RUNS`, but done for every pattern it could take quadratic time.
    end_mark = text.find("!", start)
    top = 0  # where the pattern's preface begins
    while True:
        header = _HEADER.match(text, start)
        first = header.end() if header else start
        is_plain = first <= end_mark and text.find("=", first, end_mark) < 0
        is_plain = is_plain and text.find("#", first, end_mark) < 0
        last = end_mark if is_plain else _end_of_match(_RUNS, text, first, len(text))
        is_closed = text.startswith("!", last)
        found = _NEXT_PATTERN.search(text, last) if is_closed else _NEXT_HEADER.search(text, first)
        rest = last + 1 if is_closed else first
        end = _end_of_match(_TO_LAST_PLAIN_LINE, text, rest, found.end()) if found else len(text)
        if is_closed:
            yield Sections(text[top:start], header, text[first:last], True, text[rest:end])
        else:
            yield Sections(text[top:start], header, text[first : end + 1], False, "")
        if not found:
            return
        top = end
        start = found.end()


def _end_of_match(expression: re.Pattern[str], text: str, start: int, stop: int) -> int:
    found = expression.match(text, start, stop)
    return found.end() if found else start


def read(sections: Sections, override: Rule | None) -> Contents:
    """Reads one pattern. The size in its header need not be right."""
    before, bang_comments = hash_lines.split(sections.preface)
    among, runs = hash_lines.split(sections.runs)
    after, afterword = hash_lines.split(sections.afterword)
    # As in Golly, the last word on the rule counts, and what follows `!` has no say.
    rule, states = rule_and_states(
        (among and hash_lines.rule([line for line in among if line[:1] == "r"], _RULE_TAGS))
        or (sections.header and _header_rule(sections.header[3]))
        or hash_lines.rule(before + among, _RULE_TAGS),
        override,
    )
    cells = cells_of(runs, states)
    marked, dividers = (_in_state(state, runs, states) for state in (_MARKED, symbols.BOUNDARY))
    if not sections.is_closed and not (
        sections.header and _is_whole(cells, sections.header, runs, states)
    ):
        raise PatternError("the RLE is cut off: it stops without its closing '!'")
    shift, generation = _opening_settings(before)
    shift = shift or _usual_corner(sections.header, rule)
    notes = hash_lines.notes(before + among, _RULE_TAGS, generation)
    if after or (afterword + bang_comments).strip():
        remarks = [notes.comments, bang_comments, *map(hash_lines.comment, after), afterword]
        notes = notes._replace(comments="\n".join(filter(None, map(str.strip, remarks))))
    return Contents(cells, rule, notes, shift, marked, dividers)


def _opening_settings(lines: list[str]) -> tuple[tuple[int, int] | None, int]:
    """Returns the corner and the generation that a file's first `#` lines give.

    Golly heeds them only before any other line.
    """
    place = _OPENING_PLACE.match(lines[0]) if lines else None
    if place:
        return (int(place[1]), int(place[2])), 0
    opening = list(takewhile(lambda line: line[:5].upper() == "CXRLE", lines))
    if not opening:
        return None, 0
    generation = 0
    for line in opening:
        found = _GENERATION.match(line)
        if found:
            generation = int(found[1])
    return hash_lines.position(opening), generation


def _usual_corner(header: re.Match[str] | None, rule: Rule) -> tuple[int, int] | None:
    """Returns where Golly puts a pattern on a bounded grid if the file gives no position.

    It centres the header's box if that fits, and otherwise starts at the grid's corner. Without a
    grid or a header, the result is None.
    """
    if not (rule.grid and header):
        return None
    width, height = int(header[1]), int(header[2])
    corner = -(width // 2), -(height // 2)
    fits = width > 0 and height > 0 and rule.grid.holds((*corner, width, height))
    return corner if fits else rule.grid.corner


@lru_cache(maxsize=64)
def _header_rule(rest: str) -> str:
    """Returns the rule in what follows a header's size, or an empty string if there is none.

    Other fields and remarks are passed over.
    """
    rest = rest.rstrip()
    if len(rest) > _LONGEST_HEADER:
        raise PatternError(f"the RLE header runs on for more than {_LONGEST_HEADER:,} characters")
    before, *value = _RULE_FIELD.split(rest, 1)
    after = _NEXT_FIELD.sub(" ", "".join(value))
    rule = hash_lines.leading_rule(after)
    for word in re.findall(r"[^\s,;()]+", f"{_NEXT_FIELD.sub(' ', before)} {after[len(rule) :]}"):
        # Passing over cells, or a rule that lacks its key, would give another pattern.
        if _RUNS_WORD.fullmatch(word) or (not rule and _may_be_rule(word)):
            raise PatternError(f"the RLE header has {word[:40]!r}, which is no 'key = value'")
    return rule


def _may_be_rule(word: str) -> bool:
    return looks_like_rule(word) or is_rule_name(word) or word.istitle()


def _is_whole(cells: Cells, header: re.Match[str], runs: str, states: int) -> bool:
    """Tells whether runs that lack their `!` are complete all the same.

    They are if the cells fill the header's box, and the last row is full, ends with `$`, or ends
    its line with a live cell.
    """
    left, top, width, height = bounds(cells)
    if (left + width, top + height) != (int(header[1]), int(header[2])) or not width:
        return False
    end = len(runs.rstrip())
    if runs[end - 1] == "$" or cells[-1, 0] == left + width - 1:
        return True
    return runs[end - 1] in _alphabet(states).live and "\n" in runs[end:]


@cache
def _alphabet(states: int) -> symbols.Alphabet:
    """Returns Golly's letters for RLE, with their other case where that means nothing else."""
    dead, live = symbols.state_letters(states)
    dead += re.sub("[O-X]", "", dead).lower()
    live += live.lower()
    live += "opqrstuvwxyz" + ("OXYZ" if states == 2 else "O")
    ignored = symbols.BLANKS + "\n"
    return symbols.Alphabet(f".bB{dead}", live, "$", ignored, True)


def cells_of(runs: str, states: int = 2) -> Cells:
    """Returns the live cells of some runs, which have no header and no closing `!`."""
    if states > len(symbols.STATE_LETTERS) + 1:
        runs = runs.replace("pA", "A")  # state 25, the last of a Super rule
    # Looking for single letters first is much the quicker.
    if any(map(runs.__contains__, "pqrstuvwxy")):
        found = _HIGH_STATE.search(runs)
        if found:
            raise PatternError(f"the runs have {found[0]!r}, which is no cell of their rule")
    return symbols.cells(runs, _alphabet(states))


def _in_state(state: int, runs: str, states: int) -> Cells:
    """Returns the cells in one dead state of a History or Super rule."""
    letters = symbols.STATE_LETTERS[state - 1] + symbols.STATE_LETTERS[state - 1].lower()
    if state >= states or not any(map(runs.__contains__, letters)):
        return NO_CELLS
    usual = _alphabet(states)
    others = "".join(one for one in usual.dead + usual.live if one not in letters)
    return symbols.cells(runs.replace("pA", "A"), usual._replace(dead=others, live=letters))


def check_size(population: int, width: int, height: int) -> None:
    """Refuses a pattern that RLE cannot hold, so that its cells need not be listed first."""
    check_population(population)
    check_span(max(width, height))


def _heading(left: int, top: int, rule: Rule, notes: Notes) -> str:
    """Returns the lines above the header. `#CXRLE` is left out where it would change nothing."""
    number = generation_to_write(notes, rule)
    generation = f" Gen={number}" if number else ""
    is_needed = left or top or generation or rule.grid
    settings = f"#CXRLE Pos={left},{top}{generation}\n" if is_needed else ""
    return settings if notes is NO_NOTES else settings + hash_lines.write(notes, "#N", "#O")


def write(cells: Cells, box: tuple[int, int, int, int], rule: Rule, notes: Notes) -> str:
    """Returns the text of an RLE file, given cells counted from the corner of their box."""
    left, top, width, height = box
    header = f"x = {width}, y = {height}, rule = {rule}"
    return f"{_heading(left, top, rule, notes)}{header}\n{runs_of(cells)}\n"


def runs_of(cells: Cells) -> str:
    """Returns the runs of some cells, in lines of up to 70 characters, with the closing `!`.

    The cells must be in reading order, and counted from (0, 0).
    """
    from lifecore.kernels.lists import rle

    text = np.empty(4 * len(cells) + 1, np.uint8)
    length = rle.encode(cells, text)
    while length > len(text):
        text = np.empty(length, np.uint8)
        length = rle.encode(cells, text)
    return text[:length].tobytes().decode()
