"""From a diagram to its row in the mechanisms table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import product
from operator import or_

from lifecore.display.words import counted
from lifecore.engines.work import OutOfWorkError
from lifecore.errors import NotEstablishedError
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.endings.parts.describe.whereabouts import Whereabouts
from lifecore.mechanisms.agreement import agreed
from lifecore.mechanisms.reactions import figures
from lifecore.mechanisms.reactions.accounts import Account, account_of, without_idle_oscillators
from lifecore.mechanisms.reactions.diagram import Diagram
from lifecore.mechanisms.reactions.figures import Figures
from lifecore.mechanisms.reactions.kinds import kind_of, kind_of_all
from lifecore.mechanisms.reactions.marks import marks
from lifecore.mechanisms.reactions.outputs import MOST_MADE, without_drawn_outputs
from lifecore.mechanisms.reactions.rewinding import first_fault
from lifecore.mechanisms.reactions.signals import Cycle, read
from lifecore.mechanisms.reactions.steps import Step, steps_of
from lifecore.mechanisms.runner import Runner
from lifecore.objects.orbit import Orbit
from lifecore.results.analysis import Analysis
from lifecore.results.mechanism import DEVICES, Kind, Mechanism
from lifecore.shapes.cells import bounds

_FAULTS_NAMED = 5


def reaction_in(diagram: Diagram, analysis: Analysis, runner: Runner) -> Mechanism | None:
    """Returns the mechanism of an analysed pattern that has been cut into this diagram, if any."""
    if diagram.actives and analysis.fate.endswith("growth"):  # they are inside a gun or puffer
        return None
    attempt = Attempts(runner.meter, runner.meter.budget)
    if diagram.actives or diagram.ghosts:
        steps, cycles = _read_whole(diagram, runner)
    else:
        whole = _whole_account(diagram, analysis, runner)
        split = attempt("steps", steps_of, whole, runner)
        if split is None:
            return _as_one_step(whole, runner, attempt.reasons)
        steps, cycles = _read_step_by_step(split, runner)
    kinds = [kind for kind in map(kind_of, cycles) if kind]
    if not steps or len(kinds) < len(cycles):
        return None
    kind = kind_of_all(kinds)
    if diagram.actives and not _is_a_conduit(kind, cycles):
        return None

    accounts = [step.account for step in steps]
    ships = [ship for account in accounts for ship in account.diagram.ships]
    if kind in DEVICES:
        cycles = [without_idle_oscillators(cycle, runner) for cycle in cycles]
        ways = [figures.of_device(cycle, runner, attempt) for cycle in cycles]
        found = _of_variants(ways, attempt.reasons)
    else:
        found = {"inputs": _codes(ships), **_of_recipe(kind, accounts, attempt)}
    if ships:
        found["from_infinity"] = attempt("from_infinity", _from_infinity, steps, runner, attempt)
    survivors = sum(one.moves for account in accounts for one in account.kept)
    if survivors:
        attempt.reasons.append(f"It leaves {counted(survivors, 'ship')} of its input unharmed.")
    found["marks"] = attempt("marks", marks, accounts, runner)
    detail = " ".join(dict.fromkeys(attempt.reasons)) or None
    return Mechanism(kind, ships=len(ships), steps=len(steps), detail=detail, **found)


def _is_a_conduit(kind: Kind, cycles: Sequence[Cycle]) -> bool:
    """Tells whether active objects are inputs. They also turn up in loops and explosions."""
    passages = [passage for cycle in cycles for passage in cycle]
    is_loop = any(
        output.active.is_marked_by(active)
        for passage in passages
        for output, active in product(passage.outputs, passage.diagram.actives)
    )
    explodes = any(len(passage.products) > MOST_MADE for passage in passages)
    return kind in DEVICES and not (is_loop or explodes)


def _whole_account(diagram: Diagram, analysis: Analysis, runner: Runner) -> Account:
    """Returns the account that the analysis already has, in which nothing is taken away."""
    if analysis.fate.endswith("growth"):
        ending = None
    elif isinstance(analysis.whereabouts, Whereabouts):
        ending = analysis.whereabouts.orbits(0)
    else:
        raise NotEstablishedError("the objects of its ending are not known")
    end = analysis.stabilizes_at or 0
    return Account(diagram, [], ending, min(diagram.start(runner), end), end)


def _read_step_by_step(steps: list[Step], runner: Runner) -> tuple[list[Step], list[Cycle]]:
    read_steps, cycles = [], []
    for step in steps:
        account, idle = step
        reading = read(account.diagram, account, runner)
        if idle and account.consumed and len(reading.cycles[0]) == 1:
            # Only a later passage of a cycle may need the parts that stand idle in this one.
            wider = read(account.beside(idle).diagram, account.beside(idle), runner)
            if len(wider.cycles[0]) > 1:
                reading, idle = wider, []
        read_steps += [Step(one, idle) for one in reading.accounts]
        cycles += reading.cycles
    return read_steps, cycles


def _read_whole(diagram: Diagram, runner: Runner) -> tuple[list[Step], list[Cycle]]:
    """Reads a diagram before it is split, since an active output that is left in wrecks others."""
    if diagram.actives and not diagram.parts:
        return [], []
    diagram = without_drawn_outputs(diagram, runner)
    reading = read(diagram, account_of(diagram, [], runner), runner)
    steps = [step for account in reading.accounts for step in steps_of(account, runner)]
    is_one_signal = reading.cycles == [reading.accounts]
    if not is_one_signal:  # an active object that touches no part is just a bystander
        steps = [step for step in steps if step.account.diagram.parts]
    return steps, [[step.account] for step in steps] if is_one_signal else reading.cycles


def _as_one_step(whole: Account, runner: Runner, reasons: list[str]) -> Mechanism:
    """Returns what is sure of a synthesis that is too long to split, such as a slow salvo."""
    made, consumed = _codes(whole.made), _codes(whole.consumed)
    ships = whole.diagram.ships
    is_plain = whole.ending is not None and not any(one.moves for one in whole.kept)
    if not (is_plain and kind_of([whole]) == "synthesis"):
        raise OutOfWorkError
    is_passed_on = not set(made).isdisjoint(consumed)  # perhaps, from one step to another
    runner.meter.budget += runner.meter.spent
    is_valid = None if first_fault(ships, whole.diagram.parts, runner) else True  # each step may be
    return Mechanism(
        "synthesis",
        inputs=_codes(ships),
        outputs=None if is_passed_on else made,
        consumed=None if is_passed_on else consumed,
        ships=len(ships),
        from_infinity=is_valid,
        detail=" ".join(reasons),
    )


def _of_variants(ways: Sequence[Figures], reasons: list[str]) -> Figures:
    """Returns the figures on which all the ways through a device agree, and all that any takes."""
    lists: Figures = {
        name: tuple(sorted(reduce(or_, (Counter(way.pop(name)) for way in ways)).elements()))
        for name in ("inputs", "outputs")
    }
    return agreed(ways, reasons) | lists | {"variants": len(ways)}


def _of_recipe(kind: Kind, accounts: Sequence[Account], attempt: Attempts) -> Figures:
    """Returns the figures of a synthesis, a collision or a move."""
    if any(account.ending is None for account in accounts):
        has_parts = any(account.diagram.parts for account in accounts)
        attempt.reasons.append(
            f"No outputs{' or consumed' * has_parts}: its product grows for ever."
        )
        return {"consumed": None if has_parts else ()}
    made = [Counter(_codes(account.made)) for account in accounts]
    consumed = [Counter(_codes(account.consumed)) for account in accounts]
    passed_on = _passed_on(made, consumed) if kind == "synthesis" else Counter()
    found: Figures = {
        "outputs": tuple(sorted((sum(made, Counter()) - passed_on).elements())),
        "consumed": tuple(sorted((sum(consumed, Counter()) - passed_on).elements())),
    }
    if kind == "move":
        shifts = [attempt("dx or dy", figures.shift_of_move, account) for account in accounts]
        ways = [dict(zip(("dx", "dy"), shift or (), strict=False)) for shift in shifts]
        found |= agreed(ways, attempt.reasons)
    return found


def _passed_on(made: list[Counter[str]], consumed: list[Counter[str]]) -> Counter[str]:
    """Counts the objects that one step makes and another uses up, however the steps are ordered."""
    all_made, all_consumed = sum(made, Counter()), sum(consumed, Counter())
    found = all_made & all_consumed
    for code in found:
        within_one_step = max(
            ours[code] + theirs[code] for ours, theirs in zip(made, consumed, strict=True)
        )
        found[code] = min(found[code], all_made[code] + all_consumed[code] - within_one_step)
    return found


def _from_infinity(steps: Sequence[Step], runner: Runner, attempt: Attempts) -> bool:
    """Judges each step with its own parts, and notes the steps and ships that fail."""
    faults = []
    for number, (account, idle) in enumerate(steps, 1):
        diagram = account.diagram
        fault = first_fault(diagram.ships, [*diagram.parts, *idle], runner)
        if fault:
            x, y, _, _ = bounds(fault.ship.phase(0))
            where = f"In step {number}, the" if len(steps) > 1 else "The"
            faults.append(f"{where} ship at ({x}, {y}) would have met something on its way in.")
    attempt.reasons += faults[:_FAULTS_NAMED]
    more = len(faults[_FAULTS_NAMED:])
    if more:
        attempt.reasons.append(f"So would a ship in {counted(more, 'more step')}.")
    return not faults


def _codes(objects: Iterable[Orbit]) -> tuple[str, ...]:
    return tuple(sorted(one.apgcode for one in objects))
