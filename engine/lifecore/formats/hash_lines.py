"""Lines that begin with `#`: comments, titles, rules and settings. They are held without it."""

import re
from collections.abc import Iterable

from lifecore.formats.common import MAX_LINES, Notes, check_count
from lifecore.rule import is_rule_name, looks_like_rule

PLACE = r"\s*+([-+]?\d{1,400})[\s,]++([-+]?\d{1,400})(?!\S)"

_LINE = re.compile(r"^[^\S\n]*+#(.*)", re.MULTILINE)
_POSITION = re.compile(rf"cxrle\b.*?\bpos\s*+={PLACE}", re.I)
_SETTING = re.compile(rf"cxrle\b|life\s+1\.0|g\s*\d+$|p$|[pr]{PLACE}|frames? \d", re.I)
_TAG = re.compile(r"(?:C#(?=[NO] ))?([CDNO]|[cdno](?!\S))\s?")
_RULE_TAG = re.compile(r"r(?:ule\b[\s:=]*+|\s*+)(?=\S)", re.I)
_RULE_NAME = re.compile(r"[A-Z][a-z]\S*+\s*+(?:\(|$)")  # such as WireWorld, and no sentence
# One word, unless spaces have crept in beside a slash or before a B or an S.
_RULE_WORDS = re.compile(r"\S*+(?: ++(?:[/:]\S*+|[bs][\d/]\S*+)|(?<=/) ++[bs\d]\S*+)*+", re.I)
_LONGEST_LINE = 2000  # Golly takes what follows 10,000 bytes for a line of its own


def split(text: str) -> tuple[list[str], str]:
    """The `#` lines, and the text with those left blank."""
    if "#" not in text:
        return [], text
    parts = _LINE.split(text, MAX_LINES + 1)
    check_count(len(parts) // 2, MAX_LINES, "lines that begin with '#'")
    return [line.rstrip() for line in parts[1::2]], "".join(parts[::2])


def position(lines: Iterable[str]) -> tuple[int, int] | None:
    """The corner that the last `#CXRLE Pos` gives."""
    corners = [
        (int(found[1]), int(found[2])) for found in filter(None, map(_POSITION.match, lines))
    ]
    return corners[-1] if corners else None


def leading_rule(text: str) -> str:
    """The rule with which some text begins, without any remark after it."""
    if is_rule_name(name := _before_remark(text)):  # which may be several words
        return name
    return next(_RULE_WORDS.finditer(text))[0].rstrip(",;")


def _before_remark(text: str) -> str:
    return text.partition("(")[0].strip().rstrip(",;")


def rule(lines: list[str], tags: str) -> str:
    """The last rule in the lines, if any. `tags` are the letters that announce nothing else."""
    return next(filter(None, (_rule_in(line, tags) for line in reversed(lines))), "")


def _rule_in(line: str, tags: str) -> str:
    if not (tag := _RULE_TAG.match(line)) or _SETTING.match(line):
        return ""
    spelling = leading_rule(rest := line[tag.end() :])
    is_announced = line[0] in tags and line[1].isspace()
    is_rule = is_announced or looks_like_rule(spelling) or is_rule_name(_before_remark(rest))
    # A name that we do not know is refused as a rule, unless the tag may begin a comment.
    is_rule_tag = line[0] in tags or tag[0][:4].lower() == "rule"
    return spelling if is_rule or (is_rule_tag and _RULE_NAME.match(rest)) else ""


def comment(line: str) -> str:
    """A line's text without its tag."""
    return line[tag.end() :] if (tag := _TAG.match(line)) else line


def notes(lines: list[str], rule_tags: str, generation: int = 0) -> Notes:
    """The title, author and comments among the lines."""
    comments = []
    first: dict[str, str] = {}
    for line in lines:
        if _SETTING.match(line):
            continue
        if tag := _TAG.match(line):
            comments.append(text := line[tag.end() :])
            if tag[1] in "NOno" and text:
                first.setdefault(tag[1].upper(), text.strip())
        elif not _rule_in(line, rule_tags):
            comments.append(line)
    return Notes("\n".join(comments).strip(), first.get("N", ""), first.get("O", ""), generation)


def write(notes: Notes, title_tag: str, author_tag: str) -> str:
    """The title, author and comments. Every line gets a tag, so that none can be a setting."""
    lines = [("#C", line) for line in notes.comments.splitlines()]
    for tag, text in ((author_tag, notes.author), (title_tag, notes.title)):
        if not (text := " ".join(text.splitlines())):
            continue
        if ("#C", text) in lines:  # as it is in a file that was read
            lines[lines.index(("#C", text))] = tag, text
        else:
            lines.insert(0, (tag, text))
    return "".join(
        f"{tag} {line[at : at + _LONGEST_LINE]}".rstrip() + "\n"
        for tag, line in lines
        for at in range(0, len(line) or 1, _LONGEST_LINE)
    )
