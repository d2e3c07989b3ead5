"""Syntheses and collisions: ships that meet, and what they leave."""

from lifecore.analysis import Analysis
from lifecore.cells import in_order
from lifecore.engines.work import Meter
from lifecore.errors import NotEstablishedError
from lifecore.fate.describe.attempts import Attempts
from lifecore.fate.describe.whereabouts import Whereabouts
from lifecore.fate.verify.motion import Columns
from lifecore.mechanisms.diagram import Diagram
from lifecore.objects.census import WORK_PER_CELL, things_in
from lifecore.objects.orbit import Orbit


def synthesis(
    diagram: Diagram, analysis: Analysis, meter: Meter, attempt: Attempts
) -> tuple[Columns, list[Orbit], list[Orbit]]:
    """With the ships that come in, less any that end as they began, and what they make."""
    found: Columns = {"kind": "synthesis"}
    made: list[Orbit] = []
    ships, grows = diagram.ships, analysis.fate.endswith("growth")
    ending = attempt("outputs", _ending, analysis)
    if ending is None:
        if not grows and analysis.fate in ("dies", "spaceship"):
            found["kind"] = "collision"
    else:
        meter.charge(diagram.parts.size * WORK_PER_CELL if diagram.parts else 0)
        drawn = {
            _key(one) for one in (*ships, *(things_in(diagram.parts) if diagram.parts else ()))
        }
        kept = set(map(_key, ending))
        ships = [ship for ship in ships if _key(ship) not in kept]
        made = [thing for thing in ending if _key(thing) not in drawn]
        if grows:
            attempt.reasons.append("No outputs: its product grows for ever.")
        else:
            found["kind"] = "collision" if all(thing.moves for thing in made) else "synthesis"
            found["outputs"] = tuple(sorted(thing.apgcode for thing in made))
    return found | {"inputs": tuple(sorted(ship.apgcode for ship in ships))}, ships, made


def _ending(analysis: Analysis) -> list[Orbit]:
    """Its objects, each run back on its own to generation 0."""
    if not isinstance(analysis.whereabouts, Whereabouts):
        raise NotEstablishedError("the objects of its ending are not known")
    return analysis.whereabouts.orbits(0)


def _key(thing: Orbit) -> bytes:
    return in_order(thing.phase(0)).tobytes()
