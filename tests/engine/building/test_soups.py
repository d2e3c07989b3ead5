"""Catagolue's soups."""

import hashlib

import numpy as np
import pytest

from lifecore import Pattern, PatternError

# The digests of what lifelib 2.5.6 makes of the name k_abc1, mirrored to put the highest bit left.
LIFELIBS = {
    **{"C1": "49fd546156", "C2_1": "b89e6537f7", "C2_2": "e240f09cb1", "C2_4": "5110e4023e"},
    **{"C4_1": "51469ba94f", "C4_4": "e97588ed91", "D2_+1": "c4bb88437e", "D2_+2": "236aa60eab"},
    **{"D2_x": "749a8d7079", "D4_+1": "c75b424009", "D4_+2": "b077a441db", "D4_+4": "40276495cc"},
    **{"D4_x1": "708c4c3dc8", "D4_x4": "6603687d70", "D8_1": "6defeb3ef5", "D8_4": "1a46b4b88c"},
}
# Likewise, and not mirrored.
HEXAGONAL_AND_LONG = {
    **{"D2_xo": "c1b2687691", "C3_1": "1ce9d75f86", "C6": "625fcfd293"},
    **{"D6_1": "7d0a27b097", "D6_1o": "46887be053", "D12": "2946618d39"},
    **{"8x32": "3e8d71ab3a", "4x64": "a47c585928", "2x128": "9842649cee", "1x256": "e39bd89e82"},
}


def test_the_plain_soup_is_the_hash_of_its_name():
    bits = f"{int(hashlib.sha256(b'benchseed0').hexdigest(), 16):0256b}"
    square = np.array([int(bit) for bit in bits]).reshape(16, 16)
    assert Pattern.soup("benchseed0", rule="tlife") == Pattern.from_array(square, "tlife")
    assert Pattern.soup("benchseed0", rule="Life:T16") == Pattern.from_array(square, "Life:T16")


def test_symmetric_soups_are_lifelibs():
    assert {name: Pattern.soup("k_abc1", name).digest[:10] for name in LIFELIBS} == LIFELIBS
    assert Pattern.soup("l_abc1", "C2_2").digest[:10] == "64f2ad8162"


@pytest.mark.parametrize("rule", ["Life", "B2o/S2m34H"])
def test_hexagonal_and_long_soups_are_lifelibs(rule):
    made = {name: Pattern.soup("k_abc1", name, rule).digest[:10] for name in HEXAGONAL_AND_LONG}
    assert made == HEXAGONAL_AND_LONG


def test_what_cannot_be_made_is_refused():
    with pytest.raises(PatternError, match="one of C1, C2_1"):
        Pattern.soup("a", "D8_2")
    with pytest.raises(PatternError, match="outside the grid"):
        Pattern.soup("a", "D8_4", "Life:T20")


@pytest.mark.parametrize("rule", ["B2/S34H", "W110"])
def test_a_rule_that_tells_left_from_right_gets_lifelibs_own_cells(rule):
    soups = {name: Pattern.soup("k_abc1", name, rule) for name in LIFELIBS}
    assert {name: soup.flipped("x").digest[:10] for name, soup in soups.items()} == LIFELIBS
    assert soups["C1"].bounds == (0, 0, 16, 16)
