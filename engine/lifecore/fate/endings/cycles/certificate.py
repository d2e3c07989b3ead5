"""Cycles in a certificate: the models of their sites, under the key "kinds", and each stage.

A stage's end is not stored, since it is the start of the next.
"""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from lifecore.fate.checking.fields import (
    MOST_ITEMS,
    Data,
    fields,
    items,
    numbers,
    read_motion,
    require,
    whole,
)
from lifecore.fate.checking.knot import Knot
from lifecore.fate.checking.run import LAST_GENERATION, Run
from lifecore.fate.endings.cycles.check import Cycles
from lifecore.fate.endings.cycles.check.sites import Moment, Point, Site, SiteModel
from lifecore.fate.endings.cycles.check.stages import Stage
from lifecore.objects.cell_sets import REACH

_MOST_STEPS = 8  # streams that leave one site
_FURTHEST_STRETCH = 1 << 256


def read(generation: int, data: Any, run: Run) -> Cycles:
    factor, kinds, stages, ash, output = fields(data, "cycles", "factor kinds stages ash output")
    models = [_read_model(one) for one in items(kinds, "kinds", 1, MOST_ITEMS)]
    factor = whole(factor, "a factor", 1)
    most_steps = max(len(model.steps) for model in models)
    starts, sites = [], []
    for one in items(stages, "stages", 1, MOST_ITEMS):
        duration, delays, its_sites = fields(one, "a stage", "duration delays sites")
        starts.append(Moment(generation, tuple(numbers(delays, "delays", 2, _FURTHEST_STRETCH))))
        generation += whole(duration, "a duration", 1, LAST_GENERATION)
        sites.append(_read_sites(its_sites, models))
        run.meter.charge(len(its_sites) ** 2 * most_steps)
    first, second = starts[0].delays
    ends = [*starts[1:], Moment(generation, (first + second, factor * second))]
    stages = list(map(Stage.of, sites, starts, ends))
    return Cycles(stages, factor, _read_sites(ash, models), _read_sites(output, models))


def _read_model(data: Any) -> SiteModel:
    source, knot, steps, radius, width, is_event = fields(
        data, "a kind", "source knot steps radius width is_event"
    )
    x, y, generation = numbers(source, "a source or knot", 3)
    dx, dy, period = numbers(knot, "a source or knot", 3)
    read_motion(period, dx, dy)
    steps = [numbers(one, "a step", 2, REACH >> 8) for one in items(steps, "steps", 0, _MOST_STEPS)]
    require([0, 0] not in steps, "a step must not be [0, 0]")
    require(type(is_event) is bool, "is_event must be true or false")
    return SiteModel(
        source=(x, y, whole(generation, "a generation", 0, LAST_GENERATION)),
        knot=Knot(dx, dy, period),
        steps=tuple(map(tuple, steps)),
        radius=whole(radius, "a radius or width", 1, REACH),
        width=whole(width, "a radius or width", 1, REACH),
        is_event=is_event,
    )


def _read_sites(data: Any, models: list[SiteModel]) -> list[Site]:
    found = []
    for one in items(data, "sites", 0, MOST_ITEMS):
        number, at, stretches = fields(one, "a site", "kind at stretches")
        stretches = tuple(map(_read_point, items(stretches, "stretches", 2, 2)))
        model = models[whole(number, "a kind", 0, len(models) - 1)]
        found.append(Site(model, _read_point(at), stretches))
    return found


def _read_point(data: Any) -> Point:
    return tuple(numbers(data, "a point", 3, _FURTHEST_STRETCH))


def write(ending: Cycles, run: Run) -> Data:
    places = {model: place for place, model in enumerate(ending.models)}

    def write_sites(sites: Sequence[Site]) -> list[Data]:
        return [
            {"kind": places[one.kind], "at": one.at, "stretches": one.stretches} for one in sites
        ]

    def write_stage(stage: Stage) -> Data:
        duration = stage.end.generation - stage.start.generation
        return {
            "duration": duration,
            "delays": stage.start.delays,
            "sites": write_sites(stage.sites),
        }

    return {
        "kind": "cycles",
        "generation": ending.generation,
        "factor": ending.factor,
        "kinds": [asdict(model) for model in places],
        "stages": [write_stage(stage) for stage in ending.stages],
        "ash": write_sites(ending.ash),
        "output": write_sites(ending.output),
    }


READERS = {"cycles": read}
