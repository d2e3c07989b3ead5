"""Checking a certificate: its proof, and then each thing that it claims of the ending."""

import json
from threading import Event
from typing import Any

from lifecore.analysis import CERTIFICATE_VERSION, CLAIMS, CLAIMS_OF_GROWTH
from lifecore.cells import Cells
from lifecore.cutting import centred, joined
from lifecore.engines.work import Meter, OutOfWorkError, check_effort, memory_for
from lifecore.errors import CertificateError, PatternError
from lifecore.fate.verify import reading
from lifecore.fate.verify.beginnings import begins_at, comes_back, convoy_begins
from lifecore.fate.verify.cycle import Cycle
from lifecore.fate.verify.endings import Ending, members_of
from lifecore.fate.verify.fields import fields, numbers, require, whole
from lifecore.fate.verify.grid_history import GridHistory
from lifecore.fate.verify.growth import Growth
from lifecore.fate.verify.motion import (
    Columns,
    motion,
    motion_of_members,
    motion_of_parts,
    period_of,
)
from lifecore.fate.verify.nets import Net
from lifecore.fate.verify.rates import mean_rate
from lifecore.fate.verify.run import LAST_GENERATION, Run
from lifecore.objects.orbit import AT_REST
from lifecore.pattern import Pattern
from lifecore.quadtree import Quadtree

_WORK = 100_000_000  # at effort 1
LONGEST = 200_000_000  # characters
_FALSE = "its proof does not hold for this pattern"


def check(pattern: Pattern, certificate: str, effort: float, stop: Event | None) -> Columns:
    """The claims, if all hold. One that is None is not made."""
    meter, memory = Meter(_WORK * check_effort(effort), stop), memory_for(effort)
    try:
        claims, proof = _parsed(certificate)
        require(
            max(pattern.width, pattern.height) < LAST_GENERATION, "the pattern is over 2^52 wide"
        )
        start = claims["stabilizes_at"]
        start = None if start is None else whole(start, "stabilizes_at", 0, LAST_GENERATION)
        if pattern.rule.grid:
            found = _on_a_grid(proof, start, GridHistory.of(pattern, memory, meter))
        else:
            found = _on_the_plane(pattern, proof, start, claims, memory, meter)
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


def _parsed(certificate: str) -> tuple[Columns, Any]:
    require(len(certificate) <= LONGEST, f"it is over {LONGEST:,} characters long")
    try:
        data = json.loads(certificate)
    except (ValueError, RecursionError) as error:
        raise CertificateError(f"it is not JSON: {error}") from None
    version, claims, proof, _ = fields(data, "a certificate", "version claims proof", "macrocell")
    require(
        type(version) is int and version == CERTIFICATE_VERSION,
        f"its version is not {CERTIFICATE_VERSION}",
    )
    grows = isinstance(claims, dict) and str(claims.get("fate")).endswith("growth")
    fields(claims, "its claims", " ".join(CLAIMS_OF_GROWTH if grows else CLAIMS))
    return claims, proof


def _on_the_plane(
    pattern: Pattern, proof: Any, start: int | None, claims: Columns, memory: int, meter: Meter
) -> Columns:
    corner = proof.pop("corner", [0, 0]) if isinstance(proof, dict) else [0, 0]
    run = Run(_placed(pattern, *numbers(corner, "a corner", 2)), pattern.rule, memory, meter)
    ending = reading.on_the_plane(proof, run)
    require(ending.holds(run), _FALSE)
    found: Columns = {}
    if start is not None:
        require(begins_at(start, ending, run), f"the ending does not begin at generation {start}")
        found = {"stabilizes_at": start, "final_population": run.exact_population(start)}
    if growing := _fastest_growing(ending, run):
        found["fate"] = "linear_growth" if growing[0][0].degree == 1 else "quadratic_growth"
        if claims.get("growth_rate") is not None:
            found["growth_rate"] = str(sum(mean_rate(*one) for one in growing))
        return found
    assert not isinstance(ending, Net)
    members, _ = members_of(ending, run)
    period = None if claims.get("period") is None else period_of(members)
    return found | motion_of_members(members, period)


def _placed(pattern: Pattern, left: int, top: int) -> Cells | Quadtree:
    """Its cells, or its tree with the centre at the origin, and the corner of its box there."""
    shape = pattern.moved(left - pattern.bounds[0], top - pattern.bounds[1]).shape
    if not isinstance(shape, Quadtree):
        return shape
    (leaves,), levels, corner = centred([shape])
    return joined(leaves, levels, corner, corner)


def _fastest_growing(ending: Ending[Run], run: Run) -> list[tuple[Growth | Net, Run]]:
    if isinstance(ending, Net):
        return [(ending, run)]
    members, _ = members_of(ending, run)
    growing = [(one.ending, one.run) for one in members if isinstance(one.ending, Growth)]
    degree = max((one.degree for one, _ in growing), default=0)
    return [(one, alone) for one, alone in growing if one.degree == degree]


def _on_a_grid(proof: Any, start: int | None, history: GridHistory) -> Columns:
    ending = reading.on_a_grid(proof, history)
    require(ending.holds(history), _FALSE)
    if not isinstance(ending, Cycle):
        found = motion_of_parts(ending.constellation)
    elif len(history.cells(ending.generation)):
        found = motion({AT_REST}, ending.period)
    else:
        found = {"fate": "dies"}
    if start is None:
        return found
    if isinstance(ending, Cycle):
        is_right = comes_back(ending, history, start) and not (
            start and comes_back(ending, history, start - 1)
        )
    else:
        is_right = start == convoy_begins(ending, history)
    require(is_right, f"the ending does not begin at generation {start}")
    return found | {"stabilizes_at": start, "final_population": len(history.cells(start))}
