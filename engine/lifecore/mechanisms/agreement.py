"""One row for a diagram that shows several variants."""

from collections.abc import Mapping, Sequence
from typing import Any


def agreed(variants: Sequence[Mapping[str, Any]], reasons: list[str]) -> dict[str, Any]:
    """Returns the figures that all the variants have alike, and adds a reason for each other
    one."""
    found = {}
    for name in dict.fromkeys(name for variant in variants for name in variant):
        values = {variant.get(name) for variant in variants}
        if len(values) == 1:
            found[name] = values.pop()
        else:
            known = ", ".join(map(str, sorted(value for value in values if value is not None)))
            reasons.append(f"No {name}: its variants differ, and some have {known}.")
    return found
