"""Finding the active outputs of a conduit. Left in, they would wreck its parts or litter them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from lifecore.mechanisms.reactions.accounts import FIRST_GLIDER, Account, ActiveOutput, account_of
from lifecore.mechanisms.reactions.actives import GHOST, HERSCHEL, OLDEST, Active, sightings
from lifecore.mechanisms.reactions.diagram import Diagram
from lifecore.mechanisms.runner import Change, Runner
from lifecore.objects.constellation import Constellation
from lifecore.objects.presence import appearances
from lifecore.objects.ships import ships_and_rest
from lifecore.rule import LIFE

_LATEST_AT_A_GHOST, _LATEST_ELSEWHERE = 4096, 512  # generations in which an output is looked for
_AROUND_A_GHOST = 4  # cells from its centre, which hold an active object and its neighbours
# Stationary objects that a factory makes, and that it leaves beside an active output. More are
# just the ash of an explosion.
MOST_MADE, _MOST_LEFT = 4, 2


def with_outputs(
    diagram: Diagram, plain: Account | None, may_be_wrecked: bool, runner: Runner
) -> Account | None:
    """Returns an account in which the parts recover once active outputs are taken away, if there is
    one, and otherwise the `plain` account, in which nothing is taken away.

    An output that no ghost marks may wreck the parts, but so does nearly any step of a synthesis.
    So if they are wrecked, it is looked for only if the caller says that they may be.
    """
    if runner.rule != LIFE or (plain and plain.is_clean):
        return plain
    marked = _at_ghosts(diagram, plain, runner) if diagram.ghosts else None
    if marked:
        return marked
    if not (may_be_wrecked or (plain and not plain.consumed)):
        return plain
    last, best = _last(diagram, plain, _LATEST_ELSEWHERE, runner), plain
    # A conduit may give its output by way of another parent, so that it is seen only when older.
    for oldest in (0, OLDEST) if diagram.actives else (0,):
        seen = _seen(diagram, [], [], last, runner, oldest)
        best = _last_output(diagram, [], seen, plain, runner) or plain
        if best and best.is_clean:
            break
    return best


def without_drawn_outputs(diagram: Diagram, runner: Runner) -> Diagram:
    """Turns into ghosts the active objects that are drawn only to show where an output comes."""
    if len({active.name for active in diagram.actives}) < 2:
        return diagram
    outputs: list[Active] = []
    for active in diagram.actives:
        alone = Diagram([], [active], diagram.parts, diagram.actives)
        found = _at_ghosts(alone, None, runner, _LATEST_ELSEWHERE)
        if found:
            outputs += [output.active for output in found.outputs]
    inputs, ghosts = list[Active](), list(diagram.ghosts)
    for active in diagram.actives:
        is_ghost = any(output.is_marked_by(active) for output in outputs)
        (ghosts if is_ghost else inputs).append(active)
    return replace(diagram, actives=inputs, ghosts=ghosts)


def with_first_glider(output: ActiveOutput, runner: Runner) -> ActiveOutput:
    """Returns a Herschel as an output that is taken away only when it has made its first glider."""
    active = output.active
    if active.name != HERSCHEL:
        return output
    later = runner.after(active.cells, FIRST_GLIDER)
    _, rest = ships_and_rest(later, 1, runner.rule, runner.meter)
    return ActiveOutput(active, Change(active.time + FIRST_GLIDER, rest, False))


def _at_ghosts(
    diagram: Diagram, plain: Account | None, runner: Runner, latest: int = _LATEST_AT_A_GHOST
) -> Account | None:
    """Ghosts may mark the stages on the way to one output, or else several outputs."""
    last = _last(diagram, plain, latest, runner)
    ghosts, taken = diagram.ghosts, list[ActiveOutput]()
    seen = _seen(diagram, taken, ghosts, last, runner)
    best = None
    factory = plain if plain and len(plain.products) <= _MOST_LEFT else None
    while seen:
        found = _last_output(diagram, taken, seen, factory, runner)
        if found and found.is_clean:
            return found
        if found and not (best and len(best.products) <= len(found.products)):
            best = found
        taken.append(seen[0])
        ghosts = [ghost for ghost in ghosts if not seen[0].active.is_marked_by(ghost)]
        seen = _seen(diagram, taken, ghosts, last, runner) if ghosts else []
    return best


def _last_output(
    diagram: Diagram,
    taken: Sequence[ActiveOutput],
    seen: Sequence[ActiveOutput],
    plain: Account | None,
    runner: Runner,
) -> Account | None:
    """Returns the best account in which the parts recover: the `plain` one, or one in which one
    more of the objects that were `seen` is taken away.

    A conduit may be several in a row, and runs to its last output. So the best account is the one
    that uses most of the parts, and of those the one that leaves least behind.
    """
    choices = [[plain]] if plain and not plain.consumed and len(plain.products) <= MOST_MADE else []
    for output in reversed(seen):
        ways = list(_recoveries(diagram, taken, output, runner))
        if ways:
            choices.append(ways)
        if any(way.is_clean for way in ways):
            break  # an earlier output can use no more parts, and leave no less

    def merit(ways: list[Account]) -> tuple[int, int]:
        used = max(_parts_used(way, runner) for way in ways)
        return used, -min(len(way.products) for way in ways)

    if not choices:
        return None
    ways = max(choices, key=merit) if len(choices) > 1 else choices[0]
    return min(ways, key=lambda way: len(way.products))


def _recoveries(
    diagram: Diagram, taken: Sequence[ActiveOutput], seen: ActiveOutput, runner: Runner
) -> Iterator[Account]:
    """Yields the accounts in which the parts recover when one more output is taken away.

    Some conduits need the first glider of their output Herschel, to clear what they leave.
    """
    is_herschel = seen.active.name == HERSCHEL
    for output in (seen, with_first_glider(seen, runner)) if is_herschel else (seen,):
        account = account_of(diagram, [*taken, output], runner)
        if account and not account.consumed and len(account.products) <= _MOST_LEFT:
            yield account


def _parts_used(account: Account, runner: Runner) -> int:
    """Counts the parts that any other cell ever touches."""
    parts, stages = Constellation.in_place(*account.diagram.parts), account.stages(runner)
    is_used = np.zeros(len(parts.orbits), np.bool_)
    stops = [*(time for time, _ in stages[1:]), account.end]
    for (time, cells), stop in zip(stages, stops, strict=True):
        is_used |= appearances(cells, parts, range(time, stop + 1), runner.meter) > time
    return int(is_used.sum())


def _last(diagram: Diagram, plain: Account | None, latest: int, runner: Runner) -> int:
    """Returns the last generation in which an output is looked for."""
    return min(plain.end, plain.start + latest) if plain else diagram.start(runner) + latest


def _seen(
    diagram: Diagram,
    taken: Sequence[ActiveOutput],
    ghosts: Sequence[Active],
    last: int,
    runner: Runner,
    oldest: int = 0,
) -> list[ActiveOutput]:
    """Returns the active objects that appear after those that were taken, up to generation `last`.

    If there are ghosts, it returns only those that one of them marks.
    """
    start = diagram.start(runner)
    now, cells = Account(diagram, taken, None, start, start).stages(runner)[-1]
    cells, starts = runner.phases(cells, max(last - now, 0) + 1)
    times = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    if ghosts:
        x, y = cells.T
        is_near = np.zeros(len(cells), np.bool_)
        for centre in (ghost.centre for ghost in ghosts):
            is_near |= np.maximum(abs(x - centre[0]), abs(y - centre[1])) <= _AROUND_A_GHOST
        cells, times = cells[is_near], times[is_near]
    runner.meter.charge(len(cells))
    found: dict[object, ActiveOutput] = {}
    for active, time, its_cells in sightings(cells, times, oldest):
        is_output = now + active.time > start and active.name != GHOST and not active.early_by
        if is_output and (not ghosts or any(map(active.is_marked_by, ghosts))):
            output = ActiveOutput(active, Change(time, its_cells, False)).delayed(now)
            found.setdefault((active.name, active.time, *active.centre.tolist()), output)
    return list(found.values())
