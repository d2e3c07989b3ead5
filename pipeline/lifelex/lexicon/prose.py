"""What an entry's prose says of its mechanism."""

import re
from collections.abc import Iterator

from lifelex.lexicon.entries import Figure, Finder

_SENTENCE_END = re.compile(r"(?<=[.:])\)?\s+")
_PASSAGE = re.compile(
    r"After (\d+) (?:ticks|generations), it produces [^.(]*(?:\((-?\d+), ?(-?\d+)\))?"
)
_TABLE_ROW = re.compile(r"^([BFLR]x?(\d+)) +[BFLR][a-z]* +(-?\d+) +(-?\d+) ", re.M)
_REPEAT_TIME = re.compile(r"\b(?:repeat|recovery)\s+time(?! of the [A-Z]| less than)")
_TICKS = re.compile(r"(?<!adds )\b\d+(?=[ -]tick)|(?<= is )\d+\b|(?<=time of )\d+|(?<=becomes )\d+")
_MOST_TIMES = 2  # an entry that gives more tells the history of many devices
_TILE = re.compile(r"\btil(?:e|ing)\b[^.]*\b(?:following|below)|\btile:")

_OPENING = 4  # sentences
_INITIAL = re.compile(r"\b([A-Z])\.")
_NAME = r"(?P<name>[A-Z][\w.'-]+(?: (?:[A-Z][\w.'-]+|van|de)){0,3})"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_DATE = rf"(?:(?:in|on) )?(?:(?:early|late|mid)[ -])?(?:\d\d? )?(?:{_MONTH},? )?(?:\d\d?, )?"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_FOUND = r"\b(?:[Ff]ound|[Dd]iscovered|[Cc]onstructed|[Bb]uilt|[Cc]reated|[Cc]ompleted)"
_CREDIT = re.compile(rf"{_FOUND} by {_NAME}(?:,| using \w+)? {_DATE}{_YEAR}")
_CREDIT_WITH_YEAR_FIRST = re.compile(rf"{_FOUND} {_DATE}{_YEAR},? by {_NAME}")
# What may come before the credit, in the first sentence and in a later one.
_OF_FIRST = re.compile(r".*")
_OF_SUBJECT = re.compile(
    r"(?:(?:It|This(?: [\w-]+){0,2}|The one shown below) was (?:\w+ly )?|This is an? [^,]*, )?"
)
_OF_ANOTHER = re.compile(
    r"\b(?:[Ff]irst (?:one|such|example)|example|Any"
    r"|version of|synthes|variant of a|based on|of which)"
)
_DOUBT = re.compile(r",? (?:or|and) (?:\d|by |independ|[A-Z])|-\d")


def figures_in(name: str, text: str, has_diagram: bool) -> Iterator[Figure]:
    if passage := _PASSAGE.search(text):
        yield from _of_passage(name, *passage.groups())
    for row in _TABLE_ROW.findall(text):
        yield from _of_passage(*row)
    # With no diagram, a repeat time is as likely to be an example from elsewhere.
    sentences = _SENTENCE_END.split(text) if has_diagram and _REPEAT_TIME.search(text) else []
    timed = [one for one in sentences if _REPEAT_TIME.search(one) and _TICKS.search(one)]
    if 0 < len(timed) <= _MOST_TIMES:
        # An improvement comes after the original, and the sentence says if it is the one drawn.
        yield Figure(name, "repeat_time", _TICKS.findall(timed[0])[-("shown below" in timed[0])])


def _of_passage(name: str, ticks: str, dx: str | None, dy: str | None) -> Iterator[Figure]:
    yield Figure(name, "ticks", ticks)
    if dx:
        yield Figure(name, "offset", f"({dx}, {dy})")


def shows_a_tile(text: str) -> bool:
    return "agar" in text and bool(_TILE.search(text))


def finder_in(text: str) -> Finder | None:
    """Returns who found an entry's subject and when, if its text says so of just one and one year.

    Only its opening counts, since later sentences tell of variants, uses and syntheses.
    """
    opening = _SENTENCE_END.split(_INITIAL.sub(r"\1\0", text.partition("\n")[0]))[:_OPENING]
    for number, sentence in enumerate(one.replace("\0", ".") for one in opening):
        credit = _CREDIT.search(sentence) or _CREDIT_WITH_YEAR_FIRST.search(sentence)
        if credit:
            before, after = sentence[: credit.start()], sentence[credit.end() :]
            is_of_subject = (_OF_SUBJECT if number else _OF_FIRST).fullmatch(before)
            is_sure = is_of_subject and not _OF_ANOTHER.search(before) and not _DOUBT.match(after)
            return Finder(credit["name"].rstrip("."), int(credit["year"])) if is_sure else None
    return None
