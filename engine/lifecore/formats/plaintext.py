"""This module reads and writes pictures, which are rows of `.` and `O`.

As in Golly, the first character chooses between two dialects. A file that opens with a `!` comment
is dblife, of which `.cells` is a subset: a number repeats the next cell, and spaces are ignored. In
any other file, a space or a comma is a dead cell, and `$` is ten dead cells.
"""

import re
import textwrap

import numpy as np

from lifecore.errors import PatternError, TooLargeError
from lifecore.formats import hash_lines, symbols
from lifecore.formats.common import MAX_LINES, Contents, Notes, check_count, rule_and_states
from lifecore.rule import LIFE, Rule, looks_like_rule
from lifecore.shapes.cells import Cells

_LIVE = "Oo*Xx"
_OTHER_LIVE = re.compile(r"[.,$\s]*+([A-Za-z@+%&])")
_ROW = re.compile(rf"(?=[,$ \t]*+[^,$ \t])[.,${_LIVE} \t]++")
_COMMAND = r"[\dhjklyubn]*+@!"  # moves dblife's cursor; to Golly it is an empty row
_DBLIFE_ROW = re.compile(rf"(?:\d*+[.{_LIVE}][ \t]*+)++|{_COMMAND}", re.I)
_COMMAND_LINE = re.compile(rf"^[^\S\n]*+{_COMMAND}", re.I | re.M)
_COUNT_OF_NOTHING = re.compile(r"\d(?![\d.OoXx*])|(?<!\d)0")
_IS_DBLIFE = re.compile(r"\s*+!")
_ALL_HASHES = re.compile(r"(?:[.#\s]++|!.*+)*+")
_INDENT = re.compile(r"^(?:\t| ++[.\t])", re.M)  # as opposed to spaces that are dead cells
_SPREAD_OUT = re.compile(r"\s*+(?:\S(?:\s++|\Z))++")

_COMMENT = re.compile(r"^[^\S\n]*+(?:! ?(.*)|#.*)\n?", re.M)
_BANG_COMMENT = re.compile(r"^[^\S\n]*+! ?(.*)\n?", re.M)
_FIELD = re.compile(r"^ *+(name|author|rule) *+[:=] *+(\S.*)", re.I | re.M)
_RULE_TAGS = "r"
_LARGEST_WRITTEN = 100_000_000
_SAMPLE_LINES = 50
_SAMPLE_LENGTH = 20_000


def recognises(text: str, start: int) -> bool:
    """Tells whether the first line of data, and most of those near it, are rows of cells.

    One line is not enough, since prose may open with `***`.
    """
    sample = text[start : start + _SAMPLE_LENGTH].split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    lines = [line for line in map(str.strip, sample) if line and line[0] not in "!#"]
    if not lines or lines in (["x"], ["X"]):  # an RLE header, cut off
        return False
    picture = _with_usual_symbol("\n".join(lines)).replace("#", "O")
    row = _DBLIFE_ROW if _IS_DBLIFE.match(text) else _ROW
    rows = [bool(row.fullmatch(line)) for line in picture.split("\n")]
    return rows[0] and 2 * sum(rows) > len(rows)


def read(text: str, override: Rule | None) -> Contents:
    """Reads a picture. A blank line between rows is a row of dead cells."""
    check_count(text.count("\n"), MAX_LINES, "lines")
    lines = hash_lines.split(text)[0]
    if "#" in text and _ALL_HASHES.fullmatch(text):  # then `#` is a cell, and begins no comment
        lines = []
        parts = _BANG_COMMENT.split(text.lstrip("\n"))
        picture = "".join(parts[::2]).replace("#", "O")
    else:
        parts = _COMMENT.split(text.lstrip("\n"))
        picture = "".join(parts[::2])
    picture = symbols.plain_spaces(picture)
    cells = _dblife_cells(picture) if _IS_DBLIFE.match(text) else _text_cells(picture.lstrip("\n"))
    comments = "\n".join([comment or "" for comment in parts[1::2]])
    stated, notes = _rule_and_notes(lines, comments)
    return Contents(cells, rule_and_states(stated, override)[0], notes, None)


def _rule_and_notes(lines: list[str], comments: str) -> tuple[str, Notes]:
    """Returns the rule and notes that a picture's `#` lines and `!` comments give."""
    fields = {key.lower(): value.rstrip() for key, value in reversed(_FIELD.findall(comments))}
    stated = fields.get("rule", "")
    rule = hash_lines.leading_rule(stated)
    if stated.partition("(")[0].rstrip() != rule and not looks_like_rule(rule):  # a sentence
        rule = ""
    notes = hash_lines.notes(lines, _RULE_TAGS)
    return rule or hash_lines.rule(lines, _RULE_TAGS), Notes(
        f"{notes.comments}\n{comments}".strip(),
        fields.get("name", notes.title),
        fields.get("author", notes.author),
    )


def _with_usual_symbol(picture: str) -> str:
    """Returns a picture with `O` in place of a live symbol of its own, such as `@`.

    Only a picture with dots may have such a symbol, and only one, or prose would pass for a
    picture.
    """
    found = _OTHER_LIVE.match(picture)
    return picture.replace(found[1], "O") if found and "." in picture else picture


def _dblife_cells(picture: str) -> Cells:
    picture = _with_usual_symbol(_COMMAND_LINE.sub("", picture) if "@!" in picture else picture)
    has_counts = any(digit in picture for digit in "0123456789")
    found = _COUNT_OF_NOTHING.search(picture) if has_counts else None
    if found:
        row = picture.count("\n", 0, found.start()) + 1
        raise PatternError(f"row {row} of the cells has a number that repeats no cell")
    if "." not in picture and not has_counts:  # then spaces stand for the dead cells
        picture = textwrap.dedent(picture).replace(" ", ".")
    return symbols.cells(picture, symbols.Alphabet(".", _LIVE, "\n", symbols.BLANKS, has_counts))


def _text_cells(picture: str) -> Cells:
    margin = 0
    if "." in picture and (" " in picture or "\t" in picture):
        if _SPREAD_OUT.fullmatch(picture) and re.search(r"\S \S", picture):
            raise PatternError("the picture has spaces between all its cells; take them out")
        if _INDENT.search(picture):  # copying may have left it uneven, so the first row's counts
            rows = picture.split("\n")
            first = next(filter(str.strip, rows))
            margin = len(first) - len(first.lstrip())
            picture = "\n".join(map(str.lstrip, rows))
    check_count(picture.count("$"), MAX_LINES, "'$' signs")
    picture = _with_usual_symbol(picture).replace("$", "." * 10)
    cells = symbols.cells(picture, symbols.Alphabet(f".,{symbols.BLANKS}", _LIVE, "\n", "", False))
    cells[:, 0] += margin
    return cells


def check_rule(rule: Rule) -> None:
    """Refuses any rule but Life, since Golly and LifeViewer open every `.cells` file as Life."""
    if rule != LIFE:
        raise PatternError(f"a .cells file cannot hold the rule {rule}; an .rle file can")


def write(cells: Cells, width: int, height: int, rule: Rule, notes: Notes) -> str:
    """Returns the text of a `.cells` file, given cells counted from the corner of their box."""
    check_rule(rule)
    if (width + 1) * height > _LARGEST_WRITTEN or height > MAX_LINES // 2:
        raise TooLargeError(f"a .cells file holds a box of at most {_LARGEST_WRITTEN:,} cells")
    fields = {"Name": notes.title, "Author": notes.author}
    if _FIELD.search("\n".join(notes.comments.splitlines())):
        fields["Rule"] = str(rule)  # so that no comment is taken for it
    lines = [f"{key}: {' '.join(text.splitlines())}" for key, text in fields.items() if text]
    said = {*lines, notes.title, notes.author} - {""}
    lines += [line for line in notes.comments.splitlines() if line not in said]
    rows = np.full((height or 1, (width or 1) + 1), ord("."), np.uint8)
    rows[cells[:, 1], cells[:, 0]] = ord("O")
    rows[:, -1] = ord("\n")
    return "".join(f"!{line}\n" for line in lines or [""]) + rows.tobytes().decode()
