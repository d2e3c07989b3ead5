"""What the Lexicon calls objects."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

from lifecore import LIFE, Pattern, PatternError, Rule, analyze
from lifelex.lexicon.entries import Entry
from lifelex.lexicon.snapshot import DATA, json_lines

_SMALL = 25  # cells


@lru_cache(maxsize=1 << 14)
def object_name(apgcode: str, rule: Rule | str = LIFE) -> str | None:
    """What the Lexicon calls an object, such as `block` for `xs4_33`.

    In another rule, an object has a name if it goes through the same phases as it does in Life.
    """
    names, rule = _bundled_names(), Rule.parse(rule).unbounded()
    if rule == LIFE:
        return names.get(apgcode)
    if rule.blinks:
        return None
    # With fewer symmetries, one object has several codes, and only one of them is Life's.
    has_same_codes = rule.symmetries.tolist() == LIFE.symmetries.tolist()
    prefix = apgcode.partition("_")[0]
    if not (apgcode in names if has_same_codes else prefix in _named_prefixes()):
        return None
    try:
        pattern = Pattern.from_apgcode(apgcode)
    except PatternError:
        return None
    if not _runs_alike(pattern, rule, 1 if prefix.startswith("xs") else int(prefix[2:])):
        return None
    return names.get(apgcode if has_same_codes else whole_object(vars(analyze(pattern))) or "")


def object_label(apgcode: str, rule: Rule) -> str:
    """The code, after the name if there is one."""
    name = object_name(apgcode, rule)
    return f"{name} ({apgcode})" if name else apgcode


def _runs_alike(pattern: Pattern, rule: Rule, generations: int) -> bool:
    for _ in range(generations):
        other, pattern = pattern.with_rule(rule).advance(1, jobs=1), pattern.advance(1, jobs=1)
        if other.with_rule(LIFE) != pattern:
            return False
    return True


@cache
def _bundled_names() -> dict[str, str]:
    return dict(json_lines((DATA / "objects.jsonl").read_bytes()))


@cache
def _named_prefixes() -> set[str]:
    return {apgcode.partition("_")[0] for apgcode in _bundled_names()}


def whole_object(row: Mapping[str, Any]) -> str | None:
    """The code of the object that a pattern is from generation 0, if it is one."""
    apgcode: str = row.get("apgcode") or ""
    return apgcode if row.get("stabilizes_at") == 0 and apgcode.startswith("x") else None


def name_objects(
    entries: Sequence[Entry], rows: Mapping[tuple[str, int], Mapping[str, Any]]
) -> dict[str, str]:
    """Returns names by apgcode, given the row of each diagram by its entry's name and its number.

    Where several entries draw the same object, the name that the Lexicon refers to most is the
    ordinary one. A diagram that only illustrates its entry gives a name that says so.
    """
    mentions = Counter(link for entry in entries for link in entry.links)
    names: dict[str, str] = {}
    examples: dict[str, str] = {}
    for entry in sorted(entries, key=lambda entry: (not entry.declared, -mentions[entry.name])):
        for number in range(1, len(entry.diagrams) + 1):
            row = rows.get((entry.name, number), {})
            apgcode = whole_object(row)
            if apgcode and number > 1:
                examples.setdefault(apgcode, f"{entry.name} (diagram {number})")
            elif apgcode and _is_the_subject(entry, apgcode, row["final_population"]):
                names.setdefault(apgcode, entry.name)
            elif apgcode:
                examples.setdefault(apgcode, f"{entry.name} (example)")
    return examples | names


def _is_the_subject(entry: Entry, apgcode: str, population: int) -> bool:
    """Tells whether an entry is about the one object that it draws, and not about an idea."""
    if entry.declared or entry.finder or population <= _SMALL:
        return True
    if entry.description is None:  # as in the snapshot, which was made with the text
        return _bundled_names().get(apgcode) == entry.name
    return not (entry.description.startswith("Any ") or "example" in entry.description)
