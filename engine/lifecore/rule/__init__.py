"""This package reads two-state rules on the 3 x 3 neighbourhood, and the grids they run on.

docs/rules.md lists the spellings that it accepts.
"""

from lifecore.rule.grids import BoundedGrid
from lifecore.rule.rule import LIFE, Rule, parse_with_states
from lifecore.rule.spelling import is_rule_name, looks_like_rule

__all__ = ["LIFE", "BoundedGrid", "Rule", "is_rule_name", "looks_like_rule", "parse_with_states"]
