"""A collection in a certificate: each member's cells, and a proof for those alone.

A member's `slices` are stored under the key "stretches".
"""

from collections.abc import Callable
from typing import Any

from lifecore.fate.checking.ending import SingleEnding
from lifecore.fate.checking.fields import (
    MOST_ITEMS,
    Data,
    fields,
    items,
    read_placed_cells,
    read_proof,
    whole,
    write_placed_cells,
)
from lifecore.fate.checking.run import Run
from lifecore.fate.endings import written
from lifecore.fate.endings.collections.check import Collection, Member
from lifecore.fate.endings.growth import certificate as growth
from lifecore.fate.endings.parts import certificate as parts
from lifecore.fate.endings.recurrence import certificate as recurrence

_MOST_SLICES = 64
_MEMBER_READERS: dict[str, Callable[..., SingleEnding]] = {
    **recurrence.READERS,
    **parts.READERS,
    **growth.READERS,
}


def read(generation: int, data: Any, run: Run) -> Collection:
    origin, listed = fields(data, "a collection", "origin members")
    members = [_read_member(one, run) for one in items(listed, "members", 1, MOST_ITEMS)]
    return Collection(members, whole(origin, "an origin", 0, generation), generation)


def _read_member(data: Any, run: Run) -> Member:
    rle, at, slices, proof = fields(data, "a member", "rle at stretches proof")
    alone = run.branch(read_placed_cells(rle, at, run.most_cells))
    ending = read_proof(proof, _MEMBER_READERS, alone)
    return Member(ending, alone, whole(slices, "stretches", ending.fewest_slices, _MOST_SLICES))


def write(ending: Collection, run: Run) -> Data:
    return {
        "kind": "collection",
        "generation": ending.generation,
        "origin": ending.origin,
        "members": [_write_member(member) for member in ending.members],
    }


def _write_member(member: Member) -> Data:
    proof = written(member.ending, member.run)
    return write_placed_cells(member.run.cells(0)) | {"stretches": member.slices, "proof": proof}


READERS = {"collection": read}
