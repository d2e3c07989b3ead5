"""Lines that begin with `#` hold a file's comments, title, rule and settings.

Once `split` has taken them out of the text, they are passed around without the `#`. A line's *tag*
is the letter that says what it holds, as in `#C` or `#N`.
"""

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
    """Returns a text's `#` lines, and the text with those lines left blank."""
    if "#" not in text:
        return [], text
    parts = _LINE.split(text, MAX_LINES + 1)
    check_count(len(parts) // 2, MAX_LINES, "lines that begin with '#'")
    return [line.rstrip() for line in parts[1::2]], "".join(parts[::2])


def position(lines: Iterable[str]) -> tuple[int, int] | None:
    """Returns the corner that the last `#CXRLE Pos` line gives, or None if there is none."""
    corner = None
    for line in lines:
        found = _POSITION.match(line)
        if found:
            corner = int(found[1]), int(found[2])
    return corner


def leading_rule(text: str) -> str:
    """Returns the rule with which some text begins, without any remark after it."""
    name = _before_remark(text)
    if is_rule_name(name):  # which may be several words
        return name
    return next(_RULE_WORDS.finditer(text))[0].rstrip(",;")


def _before_remark(text: str) -> str:
    return text.partition("(")[0].strip().rstrip(",;")


def rule(lines: list[str], tags: str) -> str:
    """Returns the last rule that the lines give, or an empty string if they give none.

    `tags` are the letters that, in the file's format, always announce a rule.
    """
    for line in reversed(lines):
        spelling = _rule_in(line, tags)
        if spelling:
            return spelling
    return ""


def _rule_in(line: str, tags: str) -> str:
    tag = _RULE_TAG.match(line)
    if not tag or _SETTING.match(line):
        return ""
    rest = line[tag.end() :]
    spelling = leading_rule(rest)
    is_announced = line[0] in tags and line[1].isspace()
    is_rule = is_announced or looks_like_rule(spelling) or is_rule_name(_before_remark(rest))
    # A name that we do not know is refused as a rule, unless the tag may begin a comment.
    is_rule_tag = line[0] in tags or tag[0][:4].lower() == "rule"
    return spelling if is_rule or (is_rule_tag and _RULE_NAME.match(rest)) else ""


def comment(line: str) -> str:
    """Returns a line's text without its tag."""
    tag = _TAG.match(line)
    return line[tag.end() :] if tag else line


def notes(lines: list[str], rule_tags: str, generation: int = 0) -> Notes:
    """Returns the title, author and comments among the lines, leaving out rules and settings."""
    comments = []
    first: dict[str, str] = {}
    for line in lines:
        if _SETTING.match(line):
            continue
        tag = _TAG.match(line)
        if tag:
            text = line[tag.end() :]
            comments.append(text)
            if tag[1] in "NOno" and text:
                first.setdefault(tag[1].upper(), text.strip())
        elif not _rule_in(line, rule_tags):
            comments.append(line)
    return Notes("\n".join(comments).strip(), first.get("N", ""), first.get("O", ""), generation)


def write(notes: Notes, title_tag: str, author_tag: str) -> str:
    """Returns the title, author and comments as `#` lines.

    Every line gets a tag, so that none can be taken for a setting.
    """
    lines = [("#C", line) for line in notes.comments.splitlines()]
    for tag, field in ((author_tag, notes.author), (title_tag, notes.title)):
        text = " ".join(field.splitlines())
        if not text:
            continue
        if ("#C", text) in lines:  # as it is in a file that was read
            lines[lines.index(("#C", text))] = tag, text
        else:
            lines.insert(0, (tag, text))
    written = []
    for tag, line in lines:
        for at in range(0, len(line) or 1, _LONGEST_LINE):
            written.append(f"{tag} {line[at : at + _LONGEST_LINE]}".rstrip() + "\n")
    return "".join(written)
