"""Naming a reaction from its account, by what it uses up and what it makes."""

from collections import Counter
from collections.abc import Collection

from lifecore.mechanisms.reactions.accounts import Account
from lifecore.mechanisms.reactions.signals import Cycle
from lifecore.objects.cell_sets import are_same, joined
from lifecore.objects.orbit import Orbit
from lifecore.results.mechanism import DEVICES, Kind
from lifecore.shapes.cells import Cells


def kind_of(cycle: Cycle) -> Kind | None:
    """Returns the first kind that fits, or None if none does: only a device takes active
    objects."""
    first = cycle[0]
    diagram = first.diagram
    if first.ending is not None and diagram.parts and (len(cycle) > 1 or not first.consumed):
        return _kind_of_device(cycle)
    if diagram.actives:
        return None
    if first.ending is None:
        return "synthesis"
    if _is_move(first):
        return "move"
    if not diagram.parts and _codes(first.made).keys() <= _codes(diagram.ships).keys():
        return "collision"
    return "synthesis"


def kind_of_all(kinds: Collection[Kind]) -> Kind:
    """Returns the kind of a diagram whose steps or variants have these: the most general of
    them."""
    if len(set(kinds)) == 1:
        return next(iter(kinds))
    if all(kind in DEVICES for kind in kinds):
        return "factory" if "factory" in kinds else "conduit"
    return "synthesis"


def new_ships(cycle: Cycle) -> list[Orbit]:
    return [one for passage in cycle for one in passage.made if one.moves]


def _kind_of_device(cycle: Cycle) -> Kind:
    """Names a reaction whose parts recover."""
    if len(cycle) == 1 and cycle[0].products:
        return "factory"
    ships, inputs = new_ships(cycle), cycle[0].diagram
    if any(passage.outputs for passage in cycle):
        return "conduit"
    if not ships:
        return "eater"
    # An input that flies on as well makes it a splitter.
    is_one_ship = sum(len(passage.leaving) for passage in cycle) == 1
    if (
        is_one_ship
        and not inputs.actives
        and all(_is_turned(one, ships[0]) for one in inputs.ships)
    ):
        return "reflector"
    return "conduit"


def _is_turned(ship: Orbit, output: Orbit) -> bool:
    return ship.apgcode == output.apgcode and ship.velocity != output.velocity


def _is_move(account: Account) -> bool:
    """Tells whether all its parts are used up, and just the same objects are made elsewhere."""
    consumed, made = account.consumed, account.made
    if not consumed or len(consumed) < len(account.diagram.parts):
        return False
    return _codes(consumed) == _codes(made) and not are_same(ground(consumed), ground(made))


def ground(objects: Collection[Orbit]) -> Cells:
    """Returns the cells that some stationary objects use in any phase, in reading order."""
    return joined(one.cells for one in objects)


def _codes(objects: Collection[Orbit]) -> Counter[str]:
    return Counter(one.apgcode for one in objects)
