"""The work and the time that each stage takes for the Lexicon, on one core, as JSON."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from time import process_time
from typing import Any
from unittest.mock import patch

import lifecore
from lifecore.engines.work import Meter
from lifecore.fate import columns, decide
from lifelex.lexicon.snapshot import bundled
from lifelex.sources.collections import LexiconSource


@dataclass
class Cost:
    work: int = 0
    seconds: float = 0


class Stages:
    """Adds all that any meter is charged, and all the time, to the stage that is under way."""

    def __init__(self) -> None:
        self.costs = {name: Cost() for name in ("proving", "describing", "mechanisms")}
        self._now = Cost()
        self._since = process_time()

    def _switch_to(self, stage: Cost) -> Cost:
        """Returns the stage that has ended."""
        ended, time = self._now, process_time()
        ended.seconds += time - self._since
        self._now, self._since = stage, time
        return ended

    def as_stage(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any, **options: Any) -> Any:
            outer = self._switch_to(self.costs[name])
            try:
                return function(*arguments, **options)
            finally:
                self._switch_to(outer)

        return run

    def counting(self, charge: Callable[[Meter, int], None]) -> Callable[[Meter, int], None]:
        def count(meter: Meter, work: int) -> None:
            self._now.work += int(work)
            charge(meter, work)

        return count


def of_the_lexicon() -> dict[str, Cost]:
    stages = Stages()
    prove = stages.as_stage("proving", decide.decide)
    identify = stages.as_stage("mechanisms", lifecore.identify)
    describe = stages.as_stage("describing", columns.describe)
    describe_parts = stages.as_stage("describing", columns.describe_parts)
    with (
        patch.object(Meter, "charge", stages.counting(Meter.charge)),
        patch.multiple(decide, describe=describe, describe_parts=describe_parts),
    ):
        for item in LexiconSource(bundled()):
            identify(prove(item.pattern, 1, None), hints=item.hints)
    return stages.costs


if __name__ == "__main__":
    print(json.dumps({name: asdict(cost) for name, cost in of_the_lexicon().items()}))
