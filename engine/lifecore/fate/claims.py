"""Checking a certificate: first its proof, and then each thing that it claims of the ending."""

import json
from collections.abc import Callable
from threading import Event
from typing import Any

from lifecore.engines.work import Meter, OutOfWorkError, check_effort, memory_for
from lifecore.errors import CertificateError, PatternError
from lifecore.fate.checking.ending import Columns, Ending
from lifecore.fate.checking.fields import fields, numbers, read_proof, require, whole
from lifecore.fate.checking.run import LAST_GENERATION, Run
from lifecore.fate.endings import ON_A_GRID, ON_THE_PLANE, certificate_in
from lifecore.fate.endings.grids.check import GridRun
from lifecore.pattern import Pattern
from lifecore.results.analysis import CERTIFICATE_VERSION, claims_of
from lifecore.results.certificate_text import loaded
from lifecore.rule.rule import Rule
from lifecore.shapes.cutting import centred, joined
from lifecore.shapes.quadtree import Quadtree

_WORK = 100_000_000  # at effort 1


def check(pattern: Pattern, certificate: str, effort: float, stop: Event | None) -> Columns:
    """Returns a certificate's claims if they all hold, and raises CertificateError if not.

    A claim whose value is None is not made. The fate must always be claimed.
    """
    meter = Meter(_WORK * check_effort(effort), stop, memory_for(effort))
    try:
        claims, proof = _claims_and_proof(certificate, effort)
        facts = _facts(pattern, proof, claims, meter)
    except OutOfWorkError:
        raise CertificateError("checking it takes more work than this effort allows") from None
    except PatternError as error:
        raise CertificateError(f"it cannot be checked: {error}") from None
    for name, claimed in claims.items():
        true = facts.get(name)
        is_same = type(claimed) is type(true) and claimed == true
        is_withheld = claimed is None and name != "fate"
        if not (is_same or is_withheld):
            raise CertificateError(f"{name} is {json.dumps(true)}, not {json.dumps(claimed)[:60]}")
    return claims


def _claims_and_proof(certificate: str, effort: float) -> tuple[Columns, Any]:
    data = loaded(certificate, effort)
    version, claims, proof, _ = fields(data, "a certificate", "version claims proof", "macrocell")
    is_known = type(version) is int and version == CERTIFICATE_VERSION
    require(is_known, f"its version is not {CERTIFICATE_VERSION}")
    fate = claims.get("fate") if isinstance(claims, dict) else None
    fields(claims, "its claims", " ".join(claims_of(fate)))
    return claims, proof


def _facts(pattern: Pattern, proof: Any, claims: Columns, meter: Meter) -> Columns:
    """Checks a proof, and returns the true value of each column that is claimed."""
    require(max(pattern.width, pattern.height) < LAST_GENERATION, "the pattern is over 2^52 wide")
    start = claims["stabilizes_at"]
    if start is not None:
        whole(start, "stabilizes_at", 0, LAST_GENERATION)
    run = _run_of(pattern, proof, meter)
    ending = read_proof(proof, _readers_for(pattern.rule), run)
    require(ending.holds(run), "its proof does not hold for this pattern")
    facts: Columns = {}
    if start is not None:
        require(ending.begins_at(start, run), f"the ending does not begin at generation {start}")
        facts = {"stabilizes_at": start, "final_population": run.exact_population(start)}
    wanted = {name for name, claimed in claims.items() if claimed is not None}
    return facts | ending.claims(run, wanted)


def _readers_for(rule: Rule) -> dict[str, Callable[..., Ending]]:
    """Returns a reader for each kind of proof that is sound in that rule."""
    readers: dict[str, Callable[..., Ending]] = {}
    for folder in ON_A_GRID if rule.grid else ON_THE_PLANE:
        readers.update(certificate_in(folder).READERS)
    return readers


def _run_of(pattern: Pattern, proof: Any, meter: Meter) -> Run:
    """Returns the pattern's run, with its box at the proof's "corner", which it takes out."""
    if pattern.rule.grid:
        return GridRun(pattern, meter)
    corner = proof.pop("corner", [0, 0]) if isinstance(proof, dict) else [0, 0]
    left, top = numbers(corner, "a corner", 2)
    shape = pattern.moved(left - pattern.bounds[0], top - pattern.bounds[1]).shape
    if isinstance(shape, Quadtree):  # a run needs a tree whose centre is the origin
        (leaves,), levels, edge = centred([shape])
        shape = joined(leaves, levels, edge, edge)
    return Run(shape, pattern.rule, meter)
