"""This module turns the many spellings of a rule into its table and Golly's canonical spelling."""

import re
from base64 import b64decode
from functools import cache

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import PatternError
from lifecore.rule.neighbourhoods import (
    ALL,
    BITS,
    CENTRE,
    HEXAGONAL,
    MOORE,
    NW,
    SE,
    VON_NEUMANN,
    E,
    N,
    S,
    W,
    kinds,
)

Table = NDArray[np.uint8]

NAMES = {
    "Life": "B3/S23",
    "Conway": "B3/S23",
    "Conway's Life": "B3/S23",
    "2x2": "B36/S125",
    "34 Life": "B34/S34",
    "Amoeba": "B357/S1358",
    "Anneal": "B4678/S35678",
    "AntiLife": "B0123478/S01234678",
    "Assimilation": "B345/S4567",
    "Coagulations": "B378/S235678",
    "Coral": "B3/S45678",
    "Day & Night": "B3678/S34678",
    "Diamoeba": "B35678/S5678",
    "DotLife": "B3/S023",
    "DryLife": "B37/S23",
    "EightLife": "B3/S238",
    "Flock": "B3/S12",
    "Fredkin": "B1357/S02468",
    "Gnarl": "B1/S1",
    "HighLife": "B36/S23",
    "HoneyLife": "B38/S238",
    "Just Friends": "B2-a/S12",
    "Life without Death": "B3/S012345678",
    "Live Free or Die": "B2/S0",
    "LongLife": "B345/S5",
    "LowDeath": "B368/S238",
    "Maze": "B3/S12345",
    "Mazectric": "B3/S1234",
    "Morley": "B368/S245",
    "Move": "B368/S245",
    "Pedestrian Life": "B38/S23",
    "Persian Rug": "B234/S",
    "Plow World": "B378/S012345678",
    "Pseudo Life": "B357/S238",
    "Replicator": "B1357/S1357",
    "Seeds": "B2/S",
    "Serviettes": "B234/S",
    "Stains": "B3678/S235678",
    "tlife": "B3/S2-i34q",
    "Walled Cities": "B45678/S2345",
}
_STATES = {"history": 7, "super": 26}  # Golly's variants, whose extra states only mark cells
_VARIANT = re.compile(rf"(.+?)({'|'.join(_STATES)})?", re.I)

# Counts of neighbours, each with any letters, as in "2-i34q". The b or s may stand anywhere among
# them, as in "B3/S23", "3b/23s" and plain "23/3".
_COUNTS = r"(?:[0-8]-?[aceijkmnopqrtwyz]*+)*+"
_B, _S = f"(?P<birth>{_COUNTS}b?{_COUNTS})", f"(?P<survival>{_COUNTS}s?{_COUNTS})"
_FORMS = (
    rf"b(?P<birth>{_COUNTS})s(?P<survival>{_COUNTS})",
    rf"s(?P<survival>{_COUNTS})b(?P<birth>{_COUNTS})",
    rf"{_S}[/_]{_B}",  # before its mirror, since survival comes first where no letter says
    rf"{_B}[/_]{_S}",
    rf"(?=.*b){_B}(?P<survival>)",
    rf"(?=.*s){_S}(?P<birth>)",
)
_SUFFIXES = {"": MOORE, "h": HEXAGONAL, "v": VON_NEUMANN}
# By its length, the cells that number a MAP rule's outcomes. Golly's hexagon starts from the south.
_MAP_CELLS = {86: BITS, 22: (S, SE, W, CENTRE, E, NW, N), 6: (N, W, CENTRE, E, S)}

# The notations for more states or a longer reach, where they give two states and a reach of 1, as
# in "23/3/2" and "R1,C0,M0,S2..3,B3..3,NM".
_AS_GENERATIONS = r"([^/]*/[^/]*)/[cg]?2([hv]?)|g2/?(b.*)|(b[^/]*s[^/]*)g2([hv]?)"
_RANGE = r"\d(?:(?:\.\.|-)\d)?"
_RANGES = rf"(?:{_RANGE}(?:,{_RANGE})*)?"
_OF_RANGE_ONE = rf"r1,c[0-2],(?:m([01]),)?s({_RANGES}),b({_RANGES})(?:,n([mnh]))?"

_OTHER_FAMILIES = {
    r"[^/]*/[^/]*/[cg]?\d+[hv]?|g\d+b.*|b.*s\d*[cg]\d\d+|brian'?sbrain|starwars": (
        "Generations rules have more than two states"
    ),
    r"r1,c[0-2],.*": "of the neighbourhoods of range 1, only NM, NN and NH are read",
    r"r1,c\d.*": "it has more than two states",
    r"r\d+,.*|r\d+b.*|\d+(,\d+){4}": "Larger than Life rules look further than 3 x 3 cells",
    r"m(s,d|,?\d+,).*": "Margolus rules work on blocks of cells",
    r"[a-z]{3}.*": "no rule has that name here, and rule tables with more states cannot be run",
}
# How the spellings of all families begin, including those that we cannot run.
_ANY_FAMILY = re.compile(r"[bsw]\d|\d+[bs/]|[bs]?/[bs\d/]|[bs]/$|r\d+,|(?-i:MAP)\S{6}", re.I)


def _name_key(name: str) -> str:
    """Returns a name in lower case, without the spaces and marks between its words.

    Marks at either end are kept, since they make another name, such as `Conway--`.
    """
    return re.sub(r"(?<=[^-_'])[-\s_']+(?=[^-_'])", "", name.lower().replace("&", "and").strip())


_BY_NAME = {_name_key(name): spelling for name, spelling in NAMES.items()}


def split_states(text: str) -> tuple[str, int]:
    """Returns a rule without `History` or `Super`, and how many states its cells come in."""
    found = _VARIANT.fullmatch(text)
    return (found[1], _STATES[found[2].lower()]) if found and found[2] else (text, 2)


def is_rule_name(text: str) -> bool:
    """Tells whether text is a rule's name, perhaps with a variant, grid or marks after it."""
    name, _ = split_states(text.partition(":")[0].strip())
    return _name_key(name).rstrip("-+") in _BY_NAME


def looks_like_rule(text: str) -> bool:
    """Tells whether text begins as a rule is spelt, even one that `Rule.parse` refuses."""
    return bool(_ANY_FAMILY.match(text.replace(" ", "")))


def read(text: str) -> tuple[Table, str]:
    """Returns the table and canonical spelling of a rule that has no spaces, variant or grid."""
    text = _BY_NAME.get(_name_key(text), text)
    lower = text.lower()
    if lower.startswith("map"):
        return _from_map(text[3:].removesuffix("=="))
    if re.fullmatch(r"w[0-9]+", lower):
        return _from_wolfram(int(lower[1:]))
    if found := re.fullmatch(_OF_RANGE_ONE, lower):
        return _from_ranges(*found.groups(""))
    if found := re.fullmatch(r"1,(\d),(\d),(\d),(\d)", lower):  # as Evans spells it
        return _from_ranges("1", f"{found[3]}-{found[4]}", f"{found[1]}-{found[2]}", "m")
    if found := re.fullmatch(_AS_GENERATIONS, lower):
        lower = "".join(found.groups(""))
    for form in _FORMS:
        if found := re.fullmatch(f"{form}(?P<suffix>[hv]?)", lower):
            return _from_counts(*found.group("birth", "survival", "suffix"))
    reasons = (why for family, why in _OTHER_FAMILIES.items() if re.fullmatch(family, lower))
    raise PatternError(next(reasons, "it is not spelt like B3/S23, B2-a/S12, B2/S34H or MAP..."))


def _from_map(digits: str) -> tuple[Table, str]:
    """Reads the digits of a MAP rule, which are its outcomes in base 64."""
    if len(digits) not in _MAP_CELLS or not re.fullmatch(r"[A-Za-z0-9+/]+", digits):
        raise PatternError("MAP is followed by 86, 22 or 6 digits of base 64")
    outcomes = np.unpackbits(np.frombuffer(b64decode(f"{digits}=="), np.uint8))
    return outcomes[_map_places(len(digits))], f"MAP{digits}"


def _map_places(length: int) -> NDArray[np.int64]:
    """Returns the index of each neighbourhood's outcome in a MAP rule of `length` digits."""
    places = np.zeros_like(ALL)
    for bit in _MAP_CELLS[length]:
        places = 2 * places + (ALL & bit != 0)
    return places


def _from_wolfram(number: int) -> tuple[Table, str]:
    """Reads one of Wolfram's elementary rules.

    Each row becomes the next step of the row above it, except that no cell dies.
    """
    if number > 255 or number % 2:
        raise PatternError("Wolfram's rules are run only for even numbers up to 254")
    # A neighbourhood's top three bits are the row above, and they pick one bit of the number.
    is_born = number >> (ALL >> 6)
    is_alive = ALL // CENTRE
    return ((is_born | is_alive) & 1).astype(np.uint8), f"W{number}"


def _from_ranges(middle: str, survival: str, birth: str, neighbourhood: str) -> tuple[Table, str]:
    """Reads a rule whose births and survivals are ranges of counts, as in Larger than Life.

    If `middle` is "1", a cell counts itself.
    """
    suffix = {"n": "v", "h": "h"}.get(neighbourhood, "")

    def digits(ranges: str, own: int) -> str:
        counts: set[int] = set()
        for low, high in re.findall(r"(\d)(?:(?:\.\.|-)(\d))?", ranges):
            counts.update(range(int(low), int(high or low) + 1))
        most = _SUFFIXES[suffix].bit_count()
        if max(counts, default=0) > most + (middle == "1"):
            raise PatternError(f"its cells have only {most} neighbours")
        return "".join(str(n - own) for n in counts if 0 <= n - own <= most)

    return _from_counts(digits(birth, 0), digits(survival, middle == "1"), suffix)


def _from_counts(birth: str, survival: str, suffix: str) -> tuple[Table, str]:
    table = np.zeros(512, np.uint8)
    neighbours = _SUFFIXES[suffix]
    for centre, half in ((0, birth), (CENTRE, survival)):
        for count, letters in _letters(re.sub("[bs]", "", half), neighbours).items():
            for letter in letters:
                table[kinds(count, neighbours)[letter] | centre] = 1
    return table, spell(table, neighbours)


def spell(table: Table, neighbours: int) -> str:
    """Returns the canonical spelling of an isotropic table in which only `neighbours` count."""
    halves = ["", ""]  # the births, and the survivals
    alive = _as_bits(table)
    for half, centre in enumerate((0, CENTRE)):
        for count in range(neighbours.bit_count() + 1):
            named = _letters_as_bits(count, neighbours, centre)
            present = {letter for letter, bits in named if alive & bits}
            absent = {letter for letter, _ in named} - present
            halves[half] += _shortest(count, present, absent)
    suffix = next(letter for letter, these in _SUFFIXES.items() if these == neighbours)
    return f"B{halves[0]}/S{halves[1]}{suffix.upper()}"


def _as_bits(table: Table) -> int:
    return int.from_bytes(np.packbits(table, bitorder="little").tobytes(), "little")


@cache
def _letters_as_bits(count: int, neighbours: int, centre: int) -> list[tuple[str, int]]:
    """Returns each letter of a count, with its neighbourhoods as bits of an integer."""
    named = kinds(count, neighbours).items()
    return [(letter, sum({1 << n for n in (group | centre).tolist()})) for letter, group in named]


def _letters(half: str, neighbours: int) -> dict[int, set[str]]:
    """Returns the letters that one half of a rule, births or survivals, has for each count."""
    chosen: dict[int, set[str]] = {}
    for digit, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", half):
        count = int(digit)
        if count > neighbours.bit_count():
            raise PatternError(f"its cells have only {neighbours.bit_count()} neighbours")
        known = set(kinds(count, neighbours))
        if letters == "o" and neighbours == HEXAGONAL and known == {""}:
            letters, minus = "", ""  # some write the only kind of 0, 1, 5 or 6 so
        unknown = set(letters) - known
        if unknown:
            raise PatternError(f"it has no neighbourhood {count}{min(unknown)}")
        # A count may come twice, as in "2a2c", unless that takes letters away or means all of them.
        if half.count(digit) > 1 and re.search(rf"{digit}-?[a-z]", half) and (minus or not letters):
            raise PatternError(f"it says two things of {count} neighbours")
        given = set(letters) if letters and not minus else known - set(letters)
        chosen[count] = chosen.get(count, set()) | given
    return chosen


def _shortest(count: int, present: set[str], absent: set[str]) -> str:
    """Spells one count by the letters that it has or those that it lacks, whichever is shorter."""
    if not (present and absent):
        return str(count) if present else ""
    spellings = ("".join(sorted(present)), "-" + "".join(sorted(absent)))
    return f"{count}{min(spellings, key=len)}"
