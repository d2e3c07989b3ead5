"""Runs the main commands of an installed lifelex in an empty folder, on any system."""

import csv
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import lifelex

ANSWERS = Path(__file__).parents[1] / "tests/answers/release-29.csv"
COMMANDS = "analyze --offline", "soups 2000 --seed ci", "show glider -o glider.gif", "report"

with TemporaryDirectory() as folder:
    environment = os.environ | {"LIFELEX_CACHE": str(Path(folder, "cache"))}
    for command in COMMANDS:
        arguments = [sys.executable, "-m", "lifelex", *command.split()]
        subprocess.run(arguments, cwd=folder, env=environment, check=True)
    assert all(
        Path(folder, name).stat().st_size for name in ("glider.gif", "output/report/index.html")
    )
    fates = lifelex.load(folder=Path(folder, "output")).set_index(["name", "diagram"]).fate

with ANSWERS.open(encoding="utf-8") as file:
    for answer in csv.DictReader(file):
        assert fates[answer["name"], int(answer["diagram"])] == answer["fate"], answer
