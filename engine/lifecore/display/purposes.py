"""A mechanism in plain words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lifecore.display.words import counted, listed, number

_KINDS_LISTED = 5


def mechanism_in_words(facts: Mapping[str, Any]) -> str:
    """A few sentences, from a row of the mechanisms table or the `vars` of a `Mechanism`."""
    return " ".join(filter(None, [*_sentences(facts), facts["detail"]]))


def _sentences(facts: Mapping[str, Any]) -> Iterator[str]:
    kind, period = facts["kind"], facts["period"]
    if kind in ("wick", "fuse", "agar"):
        of_period = "that never changes" if period == 1 else f"of period {period}" if period else ""
        burns = f"that burns at {facts['speed']}" if facts["speed"] else ""
        words = ("It shows", "an" if kind == "agar" else "a", kind, of_period, burns)
        yield f"{' '.join(filter(None, words))}."
        if facts["unit"]:
            dx, dy = facts["unit_dx"], facts["unit_dy"]
            yield (
                f"Its tile is {dx} x {dy}." if kind == "agar" else f"It repeats every ({dx}, {dy})."
            )
        return
    inputs, outputs = _things(facts["inputs"]), facts["outputs"]
    if kind in ("synthesis", "collision"):
        leaves = "" if outputs is None else f" that leaves {_things(outputs)}"
        yield f"It shows a {kind} of {inputs}{leaves}."
    else:
        yield from _of_device(facts, inputs)
    if facts["from_infinity"] is not None and (kind == "synthesis" or not facts["from_infinity"]):
        can = "can" if facts["from_infinity"] else "cannot"
        yield f"As drawn, the ships {can} come from infinity."


def _of_device(facts: Mapping[str, Any], inputs: str) -> Iterator[str]:
    kind, period, variants = facts["kind"], facts["parts_period"], facts["variants"]
    adjectives = {True: "colour-changing ", False: "colour-preserving ", None: ""}
    colour = adjectives[facts["changes_colour"]]
    sort = "stable " if period == 1 else f"period {period} " if period else ""
    turn = f"{facts['turn']}-degree " if kind == "reflector" and facts["turn"] else ""
    name = f"{sort}{colour}{turn}{kind}"
    gives = "" if kind == "eater" else f" and gives {_things(facts['outputs'])}"
    if variants > 1:
        yield f"It shows {variants} ways through {_article(name)}, which takes {inputs}{gives}."
    else:
        yield f"It shows {_article(name)}, which takes {inputs}{gives}."
    if facts["ticks"] is not None:
        place = "" if facts["dx"] is None else f", at ({facts['dx']}, {facts['dy']})"
        yield f"The output appears after {counted(facts['ticks'], 'tick')}{place}."
    if facts["repeat_time"]:
        yield f"Its repeat time is {counted(facts['repeat_time'], 'tick')}."


def _things(names: Sequence[str]) -> str:
    """Names have irregular plurals, so they are counted as `glider x 3`."""
    counts = Counter(names).most_common()
    words = [name if n == 1 else f"{name} x {number(n)}" for name, n in counts[:_KINDS_LISTED]]
    if more := sum(n for _, n in counts[_KINDS_LISTED:]):
        words.append(counted(more, "other object"))
    return listed(words) or "nothing"


def _article(name: str) -> str:
    return f"{'an' if name == 'eater' else 'a'} {name}"
