"""The published count of two-glider collisions, from the operations that build patterns."""

from itertools import product

import lifelex

GLIDER = lifelex.pattern("bo$2bo$3o!")  # flies south-east


def just_before_contact(a, b):
    """The pair's last generation as two free gliders, or None if they miss."""
    for _ in range(40):
        pair, a, b = a | b, a.advance(1), b.advance(1)
        if pair.advance(1) != a | b:
            return pair
    return None


def test_there_are_71():
    collisions = {}
    for phase, lane, lead in product(range(4), range(-8, 9), (12, 13)):
        rivals = {
            "right": GLIDER.advance(phase).flipped("x").moved(lead, lane),
            "head-on": GLIDER.advance(phase).rotated(2).moved(14 + lane, lead),
        }
        for angle, rival in rivals.items():
            if pair := just_before_contact(GLIDER, rival):
                collisions[pair.canonical_digest] = angle, lifelex.analyze(pair).fate
    assert len(collisions) == 71
    assert sum(angle == "right" for angle, _ in collisions.values()) == 38
    assert sum(fate == "dies" for _, fate in collisions.values()) == 28
