"""The tests' own set-up."""

import os
import shutil
import subprocess
import sys
from pathlib import Path


def test_a_skip_fails_only_in_ci(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "conftest.py", tmp_path)
    (tmp_path / "test_it.py").write_text("import pytest\n@pytest.mark.skip\ndef test_it(): ...")
    command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest"]
    for ci, status in (("", 0), ("true", 1)):
        assert subprocess.call(command, cwd=tmp_path, env=os.environ | {"CI": ci}) == status
