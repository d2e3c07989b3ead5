"""A mechanism, with what only the Lexicon knows: the names of objects, and what is a tile."""

from dataclasses import replace
from functools import partial
from threading import Event

from lifecore import Analysis, Mechanism, agar_of, mechanism_of
from lifelex.lexicon.entries import Size
from lifelex.lexicon.objects import object_name


def named_mechanism(
    analysis: Analysis, effort: float, stop: Event | None = None
) -> Mechanism | None:
    if not (found := mechanism_of(analysis, effort, stop)):
        return None

    def named(things: tuple[str, ...] | None) -> tuple[str, ...] | None:
        rule = analysis.pattern.rule
        return things and tuple(sorted(object_name(one, rule) or one for one in things))

    return replace(found, inputs=named(found.inputs), outputs=named(found.outputs))


def with_mechanism(analysis: Analysis, effort: float, tile: Size | None = None) -> Analysis:
    """An equal analysis, which finds its mechanism when it is asked for it."""
    return replace(analysis, recognise=partial(_recognised, effort, tile))


def _recognised(effort: float, tile: Size | None, analysis: Analysis) -> Mechanism | None:
    return (tile and agar_of(analysis.pattern, *tile)) or named_mechanism(analysis, effort)
