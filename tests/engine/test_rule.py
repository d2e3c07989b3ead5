"""Rules and their spellings."""

import pytest

from lifecore import LIFE, PatternError, Rule


@pytest.mark.parametrize("spelling", ["B3/S23", "b3s23", "23/3", "S23/B3", " Life "])
def test_rule_spellings(spelling):
    assert Rule.parse(spelling) == LIFE


@pytest.mark.parametrize("rule", ["B03/S23", "B3/S23:T8,8", "/2/3", "B9/S", "B2a/S", "B2/S3H", ""])
def test_other_rules_are_refused(rule):
    with pytest.raises(PatternError):
        Rule.parse(rule)
