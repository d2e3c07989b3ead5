"""What a pattern is, with the Lexicon's names for the objects in its mechanism."""

from dataclasses import replace
from threading import Event

from lifecore import Analysis, Hints, identify
from lifelex.lexicon.objects import object_name


def identified(
    analysis: Analysis, hints: Hints, effort: float, stop: Event | None = None
) -> Analysis:
    analysis = identify(analysis, effort, stop, hints)
    found, rule = analysis.mechanism, analysis.pattern.rule
    if not found:
        return analysis

    def named(things: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return things and tuple(sorted(object_name(one, rule) or one for one in things))

    inputs, outputs, consumed = map(named, (found.inputs, found.outputs, found.consumed))
    return replace(
        analysis, mechanism=replace(found, inputs=inputs, outputs=outputs, consumed=consumed)
    )
