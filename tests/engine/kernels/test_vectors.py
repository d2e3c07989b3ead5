"""The other tests use this machine's vector width, so this one forces the other."""

import subprocess
import sys

from lifecore.compiler.vectors import LANES

COMPARE = """
from lifecore.compiler.vectors import LANES
from lifecore import Pattern
from lifecore.engines import programs, reference
from lifecore.engines.hashlife import HashLife
from lifecore.engines.work import Meter
from lifecore.kernels.lists.blocks import to_blocks

# The first rule after Life is compiled, and the next looked up in its table.
programs._GENERATIONS_BEFORE_COMPILING = 10**9
for rule in ("Life", "tlife", "B2-a/S12", "Life:K44*,41"):
    soup = Pattern.random(40, 40, 0.4, seed=1, rule=rule)
    expected = Pattern.from_cells(reference.step(soup.cells, soup.rule, 16), rule)
    assert soup.advance(16) == expected, rule
    if not soup.rule.grid:
        store = HashLife(soup.rule, 1 << 24)
        store.load_blocks(to_blocks(soup.cells))
        store.step(4, Meter())
        assert Pattern.from_tree(store.tree(0, 0), rule) == expected, rule
print(LANES)
"""


def test_eight_lanes_where_there_are_four_and_four_where_there_are_eight(engine_with):
    lanes = {4: 8, 8: 4}[LANES]
    stepping = "hashlife tiles escapees patches nodes blocks geometry"
    kernels = engine_with(*stepping.split())
    with (kernels / "vectors.py").open("a") as file:
        file.write(f"LANES = {lanes}\n")
    done = subprocess.run([sys.executable, "-c", COMPARE], capture_output=True, text=True)
    assert done.stdout == f"{lanes}\n", done.stderr
