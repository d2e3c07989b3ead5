"""Checking a certificate: its proof, and then each thing that it claims of the ending."""

import json
from threading import Event
from typing import Any

from lifecore.engines.work import Meter, OutOfWorkError, check_effort, memory_for
from lifecore.errors import CertificateError, PatternError
from lifecore.fate.checking import reading
from lifecore.fate.checking.beginnings import begins_at
from lifecore.fate.checking.endings import Ending, fastest_growing, members_of
from lifecore.fate.checking.fields import fields, numbers, require, whole
from lifecore.fate.checking.motion import Columns, motion_of_members, period_of
from lifecore.fate.checking.rates import mean_rate
from lifecore.fate.checking.run import LAST_GENERATION, Run
from lifecore.fate.endings.cycles.check import Cycles
from lifecore.fate.endings.cycles.check.teeth import fate_of, figures_of
from lifecore.fate.endings.grids.run import GridRun
from lifecore.fate.endings.nets.check import Net
from lifecore.pattern import Pattern
from lifecore.results.analysis import CERTIFICATE_VERSION, claims_of
from lifecore.results.certificate_text import loaded
from lifecore.shapes.cells import Cells
from lifecore.shapes.cutting import centred, joined
from lifecore.shapes.quadtree import Quadtree

_WORK = 100_000_000  # at effort 1


def check(pattern: Pattern, certificate: str, effort: float, stop: Event | None) -> Columns:
    """The claims, if all hold. One that is None is not made."""
    meter = Meter(_WORK * check_effort(effort), stop, memory_for(effort))
    try:
        claims, proof = _parsed(certificate, effort)
        require(
            max(pattern.width, pattern.height) < LAST_GENERATION, "the pattern is over 2^52 wide"
        )
        start = claims["stabilizes_at"]
        start = None if start is None else whole(start, "stabilizes_at", 0, LAST_GENERATION)
        run = _run_of(pattern, proof, meter)
        found = _facts(reading.ending(proof, run), run, start, claims)
    except OutOfWorkError:
        raise CertificateError("checking it takes more work than this effort allows") from None
    except PatternError as error:
        raise CertificateError(f"it cannot be checked: {error}") from None
    for name, claimed in claims.items():
        true = found.get(name)
        is_same = type(claimed) is type(true) and claimed == true
        is_withheld = claimed is None and name != "fate"
        require(
            is_same or is_withheld, f"{name} is {json.dumps(true)}, not {json.dumps(claimed)[:60]}"
        )
    return claims


def _parsed(certificate: str, effort: float) -> tuple[Columns, Any]:
    data = loaded(certificate, effort)
    version, claims, proof, _ = fields(data, "a certificate", "version claims proof", "macrocell")
    require(
        type(version) is int and version == CERTIFICATE_VERSION,
        f"its version is not {CERTIFICATE_VERSION}",
    )
    fields(
        claims, "its claims", " ".join(claims_of(isinstance(claims, dict) and claims.get("fate")))
    )
    return claims, proof


def _run_of(pattern: Pattern, proof: Any, meter: Meter) -> Run:
    if pattern.rule.grid:
        return GridRun(pattern, meter)
    corner = proof.pop("corner", [0, 0]) if isinstance(proof, dict) else [0, 0]
    return Run(_placed(pattern, *numbers(corner, "a corner", 2)), pattern.rule, meter)


def _facts(ending: Ending[Run], run: Run, start: int | None, claims: Columns) -> Columns:
    """Those that the claims need."""
    require(ending.holds(run), "its proof does not hold for this pattern")
    found: Columns = {}
    if isinstance(ending, Cycles):
        figures = figures_of(ending).items()
        found = {name: find(ending, run) for name, find in figures if claims.get(name) is not None}
        return found | {"fate": fate_of(ending)}
    if start is not None:
        require(begins_at(start, ending, run), f"the ending does not begin at generation {start}")
        found = {"stabilizes_at": start, "final_population": run.exact_population(start)}
    members = [] if isinstance(ending, Net) else members_of(ending, run)[0]
    if growing := [(ending, run)] if isinstance(ending, Net) else fastest_growing(members):
        found["fate"] = "linear_growth" if growing[0][0].degree == 1 else "quadratic_growth"
        if claims.get("growth_rate") is not None:
            found["growth_rate"] = str(sum(mean_rate(*one) for one in growing))
        return found
    period = None if claims.get("period") is None else period_of(members)
    return found | motion_of_members(members, period)


def _placed(pattern: Pattern, left: int, top: int) -> Cells | Quadtree:
    """Its cells, or its tree with the centre at the origin, and the corner of its box there."""
    shape = pattern.moved(left - pattern.bounds[0], top - pattern.bounds[1]).shape
    if not isinstance(shape, Quadtree):
        return shape
    (leaves,), levels, corner = centred([shape])
    return joined(leaves, levels, corner, corner)
