"""Values as people write them on a command line. Each reader refuses a bad one with advice."""

import math
import re
from decimal import Decimal
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from lifecore import Rule

_MOST_DIGITS = 305  # the engine reaches 2^1020
_UNITS = {"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}


def generations(text: str) -> int:
    """`5206`, `1,000,000`, `2^40` or `1e12`, exactly."""
    plain = re.sub(r"[,_](?=\d{3}\b|\d{3}_)|\s", "", text.lower()).replace("**", "^")
    power = re.fullmatch(r"(\d{1,99})\^(\d{1,99})", plain)
    if not (power or re.fullmatch(r"\d+(\.\d+)?(e\+?\d{1,9})?", plain)):
        raise click.BadParameter(f"{text!r} is not a count such as 5206, 2^40 or 1e12")
    base, exponent = map(int, power.groups()) if power else (0, 0)
    if (exponent * math.log10(base or 1) if power else Decimal(plain).adjusted()) > _MOST_DIGITS:
        raise click.BadParameter(f"{text} is past the limit of 10^{_MOST_DIGITS}")
    count, denominator = (base**exponent, 1) if power else Decimal(plain).as_integer_ratio()
    if denominator != 1:
        raise click.BadParameter(f"{text} is not a whole number")
    return int(count)


def size(text: str) -> int:
    """Bytes, from `512M` or `1.5GB`. A bare number is megabytes, as in Golly."""
    found = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?(?:([kmgt])(?:i?b)?)?", text.strip().lower())
    if not found or not float(found[1]):
        raise click.BadParameter(f"{text!r} is not a size such as 512M or 2G")
    return math.ceil(float(found[1]) * _UNITS[found[2] or "m"])


def effort(text: str) -> float:
    """A positive, finite factor."""
    from lifecore.engines.work import check_effort

    try:
        return check_effort(float(text))
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


def rule(text: str) -> "Rule":
    """`B36/S23`, `tlife` or `B3/S23:T64,64`."""
    from lifecore import Rule

    try:
        return Rule.parse(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


def step(text: str) -> int:
    """A count of generations other than 0."""
    if not (count := generations(text)):
        raise click.BadParameter("a step is at least 1")
    return count


def address(text: str) -> str:
    """Any but an empty one, as from a variable that is not set."""
    if not text.strip():
        raise click.BadParameter("it is empty")
    return text
