"""Random rules and soups for property tests."""

from hypothesis import settings
from hypothesis import strategies as st

from lifecore import LIFE, Pattern, Rule

seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)
rules = st.just(LIFE) | st.builds(
    Rule, st.frozensets(st.integers(1, 8)), st.frozensets(st.integers(0, 8))
)
offsets = st.integers(-70, 70)


@st.composite
def soups(draw):
    sides, density = st.integers(1, 50), draw(st.sampled_from([0.1, 0.4, 0.9]))
    soup = Pattern.random(draw(sides), draw(sides), density, draw(st.integers(0, 999)), draw(rules))
    return soup.moved(draw(offsets), draw(offsets))
