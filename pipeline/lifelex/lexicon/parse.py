"""Reading the Lexicon's text edition, and through it the HTML edition.

:glider: (c/4 diagonally, p4)  A heading, declared figures, and prose
   that wraps at a small indent and refers to a {spaceship}.
     A deeper indent opens a paragraph, and a tab a diagram or a table.
        ***
        *..
        .*.
"""

import re
from hashlib import sha256
from itertools import groupby

from lifecore import PatternError
from lifecore.formats import decode
from lifelex.lexicon.entries import Entry, Lexicon
from lifelex.lexicon.prose import figures_in, finder_in, shows_a_tile

_FRONT = 20_000  # characters within which a Lexicon shows what it is
_TITLE = re.compile(r"^[ \t]*life lexicon[ \t]*$", re.I | re.M)
_HTML = re.compile(r"<title>\s*life lexicon|<a\s+name=[^<>]*>:</a>", re.I)
_RELEASE = re.compile(r"\bRelease \d+[^\n<.]*[^\s<.]?(?=[ \t]*$|<br)", re.I | re.M)
_HEADING = re.compile(r"^([ \t]*):([^:\s][^:\n]*):(?=\s)", re.M)
_DECLARED = re.compile(r"\s*\(((?:[^()]|\([^()]*\))*)\)")
_LINK = re.compile(r"\{([^{}]*)\}")
_MARKUP = re.compile(r"\{[^{}]*\|\}|[{}]")
_PLAIN_ROW, _LETTERED_ROW = re.compile(r"[.*Oo]+"), re.compile(r"[.*A-Za-z]+")
_LIVE = re.compile(r"[^.*]")
_PARAGRAPH_INDENT, _DISPLAY_INDENT = 5, 8


def parse(data: bytes) -> Lexicon | None:
    """The Lexicon or the page of it in a file, with references unresolved; None if it is neither.

    Raises PatternError if the file stops before its end.
    """
    front = _plain_lines(decode(data[:_FRONT]))
    if _HTML.search(front):
        from lifelex.lexicon.html import text_edition

        entries = _entries(text_edition(_plain_lines(decode(data))), must_close=False)
    elif (titled := _TITLE.search(front)) or _HEADING.match(front.lstrip()):
        entries = _entries(_plain_lines(decode(data)), must_close=bool(titled))
        if not entries:
            return None
    else:
        return None
    release = _RELEASE.search(front)
    return Lexicon(entries, release and release[0].strip(), sha256(data).hexdigest())


def _plain_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ") + "\n"


def _entries(text: str, must_close: bool) -> tuple[Entry, ...]:
    _, *parts = _HEADING.split(text)
    margins, names, bodies = parts[::3], parts[1::3], parts[2::3]
    if not names:
        return ()
    # Tables are ruled too, but only the rule above the bibliography starts at the margin.
    bodies[-1], *rest = re.split(rf"(?m)^{margins[-1]}-{{20,}}[ \t]*$", bodies[-1], maxsplit=1)
    if must_close and not rest:
        raise PatternError(f"the Lexicon stops before its end, in the entry {names[-1]!r}")
    return tuple(map(_entry, margins, names, bodies))


def _entry(margin: str, name: str, body: str) -> Entry:
    first, *rest = body.split("\n")
    lines = [(0, first.strip())] + [
        (len(line.removeprefix(margin).expandtabs().rstrip()) - len(text.expandtabs()), text)
        for line in rest
        if (text := line.strip())
    ]
    diagrams, paragraphs, sizes = [], [], []
    for are_rows, group in groupby(lines, key=_may_be_row):
        block = list(group)
        if are_rows and any(_PLAIN_ROW.fullmatch(row) and row.strip(".") for _, row in block):
            diagrams.append(" ".join(_LIVE.sub("*", row).rstrip(".") for _, row in block))
            sizes.append((max(len(row) for _, row in block), len(block)))
        else:
            paragraphs.append(_prose(block))
    description = "\n\n".join(filter(None, paragraphs))
    text = _MARKUP.sub("", description)
    declared = _DECLARED.match(text)
    return Entry(
        name=name.strip(),
        description=text,
        declared=declared[1] if declared else "",
        diagrams=tuple(diagrams),
        links=tuple(_LINK.findall(description)),
        is_synonym=description.startswith("= {"),
        figures=tuple(figures_in(name.strip(), text, bool(diagrams))),
        tiles=tuple(sizes) if shows_a_tile(text) else (),
        finder=finder_in(text),
    )


def _may_be_row(line: tuple[int, str]) -> bool:
    """Letters mark live cells that the text refers to; but `period.` ends a sentence."""
    indent, text = line
    set_apart = indent >= _DISPLAY_INDENT or text.count(".") > 3
    return bool((_LETTERED_ROW if set_apart else _PLAIN_ROW).fullmatch(text))


def _prose(lines: list[tuple[int, str]]) -> str:
    """Wrapped lines joined into paragraphs. A table, which has three rules, keeps its lines."""
    prose, in_table, rules = "", False, 0
    for indent, text in lines:
        was_in_table, is_rule = in_table, text.startswith("-----")
        in_table = indent >= _DISPLAY_INDENT or is_rule or rules % 3 > 0
        rules += is_rule
        if was_in_table and in_table:
            prose += "\n"
        else:
            prose += "\n\n" if was_in_table or in_table or indent >= _PARAGRAPH_INDENT else " "
        # Columns stay in line when the braces around a reference are taken out.
        prose += re.sub(r"(?<!\|)} ", "}   ", text) if in_table else " ".join(text.split())
    return prose.strip()
