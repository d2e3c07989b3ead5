"""Patterns with a certificate of each kind, and ways to change one."""

import json
from copy import deepcopy
from functools import cache

import lifelex
from drawings import (
    BLINKER,
    GLIDER,
    GUN,
    LWSS,
    PENTADECATHLON,
    R_PENTOMINO,
    drawn,
    together,
    turned,
)
from lifecore import Analysis, Pattern, analyze
from lifecore.fate.columns import describe
from lifecore.fate.endings.collections.check import Collection, Member
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.fate.searching.candidates import Candidate
from witnesses import ending_of, history_of, net_of

_LATE_GUN = together(GUN, drawn("OO O.").moved(0, 20))


def _described(pattern, ending, history) -> Analysis:
    return describe(pattern, ending, history, Candidate(ending.generation, 0, 0, -1, 4), 10**8)


def _recurrence():
    pattern = together(PENTADECATHLON, drawn("OO").moved(0, 9))
    return _described(pattern, Recurrence(7, 30, 0, 0), history_of(pattern))


def _collection():
    ship = turned(GLIDER, 1).moved(3, 30)
    pattern = together(_LATE_GUN, ship.moved(0, 20), PENTADECATHLON.moved(0, 26).moved(70, -26))
    history, members = history_of(pattern), []
    for one in (_LATE_GUN, ship.moved(0, 20), PENTADECATHLON.moved(70, 0)):
        ending, alone = ending_of(one)
        members.append(
            Member(ending if one.population != 12 else Recurrence(0, 15, 0, 0), alone, 4)
        )
    assert isinstance(members[1].ending, Parts)
    ending = Collection(members, 0, 2000)
    assert ending.holds(history)
    return _described(pattern, ending, history)


_MAKERS = {
    "parts": lambda: analyze(R_PENTOMINO),
    "passing": lambda: analyze(
        together(LWSS, PENTADECATHLON.advance(12).moved(20, -7), BLINKER.moved(0, 50))
    ),
    "cycles": lambda: analyze(lifelex.pattern("sawtooth")),
    "ship": lambda: analyze(GLIDER),
    "nothing": lambda: analyze(drawn("O.. .O. ..O")),
    "recurrence": _recurrence,
    "growth": lambda: analyze(_LATE_GUN),
    "area": lambda: analyze(lifelex.pattern("spacefiller")),
    "collection": _collection,
    "net": lambda: _described(_LATE_GUN, *net_of(_LATE_GUN)),
    "cycle": lambda: analyze(Pattern.random(8, 8, seed=2, rule="Life:T9,8")),
    "convoy": lambda: analyze(
        together(LWSS.moved(9, -2), drawn("OO O.").moved(0, 0)).with_rule("Life:T0,12")
    ),
}
KINDS = list(_MAKERS)


@cache
def analysis_of(kind):
    return _MAKERS[kind]()


def places_in(data, path=()):
    """The path to every value in some JSON."""
    inner = (
        data.items()
        if isinstance(data, dict)
        else enumerate(data)
        if isinstance(data, list)
        else ()
    )
    for key, value in inner:
        yield (*path, key), value
        yield from places_in(value, (*path, key))


def with_value(data, path, value):
    """As JSON text. With `...`, the value is taken out."""
    data = place = deepcopy(data)
    for key in path[:-1]:
        place = place[key]
    if value is ...:
        del place[path[-1]]
    else:
        place[path[-1]] = value
    return json.dumps(data)
