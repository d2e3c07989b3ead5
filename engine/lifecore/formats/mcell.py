"""An MCell file (`.mcl`) has nothing but `#` lines, with runs such as `.A$..A$3A` after `#L`."""

import re

from lifecore.errors import PatternError
from lifecore.formats import hash_lines, symbols
from lifecore.formats.common import Contents, rule_and_states
from lifecore.rule import BoundedGrid, Rule
from lifecore.shapes.cells import Cells, bounds

_SIGNATURE = re.compile(r"\s*+#mcell", re.I)
_BOARD = re.compile(r"(\d++)\s*+x\s*+(\d++)", re.I)
_PREFIXES = "abcdefghij"  # of the states past 24
_HALF_A_RUN = re.compile(rf"[{_PREFIXES}](?![A-X])|\d$", re.MULTILINE)


def recognises(text: str, start: int) -> bool:
    """Tells whether the first line names the format."""
    return bool(_SIGNATURE.match(text))


def read(text: str, override: Rule | None) -> Contents:
    """Reads an MCell file. Of MCell's games, only `Life` is supported."""
    lines, rest = hash_lines.split(text)
    rest = rest.strip()
    if rest:
        raise PatternError(f"the MCell file has {rest[:40]!r} on a line without '#'")
    settings: dict[str, str] = {}
    rows: list[str] = []
    comments = []
    for line in lines:
        key, value = [*line.split(None, 1), "", ""][:2]
        key = key.upper()
        if key == "L":
            rows.append(value)
        elif key in ("RULE", "GOLLY") and not rows:  # Golly heeds the first, before any cell
            settings.setdefault("RULE", value)
        elif key in ("GAME", "BOARD", "WRAP"):
            settings[key] = value
        elif len(key) == 1:
            comments.append(line)
    rule, states = rule_and_states(_rule(settings), override)
    if not rows:
        raise PatternError("the MCell file is cut off: it has no '#L' line")
    runs = "\n".join(rows)
    if found := _HALF_A_RUN.search(runs):
        raise PatternError(f"the runs have {found[0]!r} with no cell after it")
    cells = symbols.cells(runs, _alphabet(states))
    corner = _centred(cells, rule.grid) if rule.grid and "BOARD" in settings else None
    return Contents(cells, rule, hash_lines.notes(comments, ""), corner)


def _centred(cells: Cells, grid: BoundedGrid) -> tuple[int, int]:
    """Returns the corner that centres cells on a board. An odd spare cell goes before them."""
    left, top = grid.corner
    _, _, width, height = bounds(cells)
    return left + int((grid.width + 1 - width) / 2), top + int((grid.height + 1 - height) / 2)


def _rule(settings: dict[str, str]) -> str:
    """Returns the file's rule as Golly spells it, with the board as its grid."""
    game = settings.get("GAME", "Life")
    if game.lower() != "life":
        raise PatternError(f"the MCell game {game[:40]!r} is not supported, only 'Life'")
    rule = hash_lines.leading_rule(settings.get("RULE", "B3/S23"))
    board = _BOARD.match(settings.get("BOARD", ""))
    if not board:
        return rule
    topology = "P" if settings.get("WRAP", "0") == "0" else "T"
    return f"{rule}:{topology}{board[1]},{board[2]}"


def _alphabet(states: int) -> symbols.Alphabet:
    ignored = symbols.BLANKS + "\n"
    if states == 2:  # then the states are only colours
        return symbols.Alphabet(".", symbols.STATE_LETTERS, "$", ignored + _PREFIXES, True)
    dead, live = symbols.state_letters(states)
    dead = dead.replace(symbols.STATE_LETTERS[symbols.BOUNDARY - 1], "")
    return symbols.Alphabet(f".{dead}", live, "$", ignored, True)
