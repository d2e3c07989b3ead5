"""The main job must not get slower. Its work is counted, so this needs no clock."""

import json
import subprocess
import sys
from pathlib import Path

STAGES = Path(__file__).parents[2] / "benchmarks" / "stages.py"
# Lower these when a change saves work. Raise one only if the gain to users is worth it.
PINNED = {"proving": 29_900_000, "describing": 15_400_000, "mechanisms": 9_400_000}


def test_no_stage_does_a_tenth_more_work_on_the_lexicon():
    # A new process, so that no other test has filled its caches.
    printed = subprocess.run([sys.executable, STAGES], capture_output=True, check=True).stdout
    shares = {name: cost["work"] / PINNED[name] for name, cost in json.loads(printed).items()}
    assert shares.keys() == PINNED.keys()
    assert all(0.5 < share < 1.1 for share in shares.values()), shares
