"""This module describes a mechanism in plain words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lifecore.display.words import counted, detail_in_words, listed, number

_MOST_NAMES_LISTED = 5


def mechanism_in_words(facts: Mapping[str, Any]) -> str:
    """Returns a few sentences about a mechanism.

    `facts` is a row of the mechanisms table, or the `vars` of a `Mechanism`.
    """
    if facts["kind"] in ("wick", "fuse", "agar"):
        sentences = list(_of_endless(facts))
    elif facts["kind"] in ("synthesis", "collision", "move"):
        sentences = [*_of_recipe(facts), *_of_arrival(facts)]
    else:
        sentences = [*_of_device(facts), *_of_arrival(facts)]
    return " ".join(filter(None, [*sentences, detail_in_words(facts["detail"] or "")]))


def mechanism_in_brief(facts: Mapping[str, Any]) -> list[str]:
    """Returns the few phrases by which a mechanism is compared with others of its kind."""
    kind, inputs, outputs = facts["kind"], facts["inputs"], facts["outputs"]
    if kind in ("wick", "fuse", "agar"):
        phrases = [facts["period"] and f"p{facts['period']}", facts["speed"]]
    elif kind in ("synthesis", "collision", "move"):
        phrases = [_recipe(facts)]
    else:
        period, time, ways = facts["parts_period"], facts["repeat_time"], facts["variants"]
        phrases = [
            period and ("stable" if period == 1 else f"p{period}"),
            f"{len(inputs)} in, {len(outputs)} out",
            ways > 1 and f"{ways} ways",
            time and f"repeat time {number(time)}",
        ]
    return [phrase for phrase in phrases if phrase]


def _of_endless(facts: Mapping[str, Any]) -> Iterator[str]:
    kind, period = facts["kind"], facts["period"]
    subject = _with_article(kind)
    if period == 1:
        subject += " that never changes"
    elif period:
        subject += f" of period {period}"
    if facts["speed"]:
        subject += f" that burns at {facts['speed']}"
    yield f"It shows {subject}."
    if facts["unit"]:
        dx, dy = facts["unit_dx"], facts["unit_dy"]
        yield f"Its tile is {dx} x {dy}." if kind == "agar" else f"It repeats every ({dx}, {dy})."


def _of_recipe(facts: Mapping[str, Any]) -> Iterator[str]:
    steps = facts.get("steps") or 1
    in_steps = f" in {steps} steps" if steps > 1 else ""
    yield f"It shows a {facts['kind']}{in_steps}: {_recipe(facts)}."


def _recipe(facts: Mapping[str, Any]) -> str:
    """Returns such words as `3 gliders make a pulsar`."""
    kind, inputs, outputs = facts["kind"], facts["inputs"], facts["outputs"]
    consumed = facts.get("consumed")
    verb_ending = "s" if len(inputs) == 1 else ""
    if kind == "move":
        shift = "" if facts["dx"] is None else f" by ({facts['dx']}, {facts['dy']})"
        return f"{_things(inputs)} move{verb_ending} {_things(consumed or ())}{shift}"
    if outputs is None:
        product = "its product" if facts.get("steps") is None else "something that grows"
        return f"{_things(inputs)} make{verb_ending} {product}"
    if consumed and not outputs:
        return f"{_things(inputs)} clear{verb_ending} away {_things(consumed)}"
    verb = "leave" if kind == "collision" else "make"
    out_of = f" out of {_things(consumed)}" if consumed else ""
    return f"{_things(inputs)} {verb}{verb_ending} {_things(outputs)}{out_of}"


def _of_arrival(facts: Mapping[str, Any]) -> Iterator[str]:
    if facts["from_infinity"] is False:
        yield "As drawn, the ships cannot come from infinity."
    elif facts["from_infinity"] and facts["kind"] == "synthesis":
        yield "As drawn, the ships can come from infinity."


def _of_device(facts: Mapping[str, Any]) -> Iterator[str]:
    kind, period, variants = facts["kind"], facts["parts_period"], facts["variants"]
    adjectives = {True: "colour-changing ", False: "colour-preserving ", None: ""}
    colour = adjectives[facts["changes_colour"]]
    timing = ""
    if period:
        timing = "stable " if period == 1 else f"period {period} "
    turn = f"{facts['turn']}-degree " if kind == "reflector" and facts["turn"] else ""
    name = _with_article(f"{timing}{colour}{turn}{kind}")
    inputs, outputs = _things(facts["inputs"]), _things(facts["outputs"])
    if variants > 1:
        gives = "" if kind == "eater" else f" and give {outputs}"
        yield f"It shows {variants} ways through {name}. Between them they take {inputs}{gives}."
    else:
        gives = "" if kind == "eater" else f" and gives {outputs}"
        yield f"It shows {name}, which takes {inputs}{gives}."
    if facts["ticks"] is not None:
        place = "" if facts["dx"] is None else f", at ({facts['dx']}, {facts['dy']})"
        yield f"The output appears after {counted(facts['ticks'], 'tick')}{place}."
    time, with_glider = facts["repeat_time"], facts.get("repeat_time_with_glider")
    if time and with_glider not in (None, time):
        yield (
            f"Its repeat time is {counted(time, 'tick')} if the output Herschel is taken away at"
            f" once, and {with_glider} if its first glider is left in."
        )
    elif time:
        yield f"Its repeat time is {counted(time, 'tick')}."


def _things(names: Sequence[str]) -> str:
    """Returns such words as `3 gliders and a block`."""
    counts = Counter(names).most_common()
    words = [_counted(count, name) for name, count in counts[:_MOST_NAMES_LISTED]]
    more = sum(count for _, count in counts[_MOST_NAMES_LISTED:])
    if more:
        words.append(counted(more, "other object"))
    return listed(words) or "nothing"


def _counted(count: int, name: str) -> str:
    """Returns such words as `a block`, `3 gliders` or `2 copies of loaf`.

    Only a name that is one plain word is sure to take an `s`.
    """
    if count == 1:
        return _with_article(name)
    is_plain = name.replace("-", "").isalpha() and name[-1] not in "fhsxy"
    return f"{number(count)} {name}s" if is_plain else f"{number(count)} copies of {name}"


def _with_article(name: str) -> str:
    """Returns a name after `a` or `an`. Two capitals are read as letters, as in `an LWSS`."""
    sounds = "AEFHILMNORSX" if name[:2].isupper() else "aeiouxAEIOU8"
    return f"{'an' if name[0] in sounds else 'a'} {name}"
