"""Compiling and caching, in real processes. Reading RLE needs only two small kernels."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lifecore

READ = "from lifecore import formats; print(formats.read('3o!').pattern.population)"


def compiles(**environment):
    done = subprocess.run(
        [sys.executable, "-c", READ],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        capture_output=True,
        text=True,
    )
    assert done.stdout == "3\n", done.stderr
    return "Compiling" in done.stderr


def test_only_the_first_run_compiles_and_a_damaged_cache_is_rebuilt(tmp_path):
    assert compiles(NUMBA_CACHE_DIR=tmp_path)
    assert not compiles(NUMBA_CACHE_DIR=tmp_path)
    for suffix in ("nbc", "nbi"):
        files = list(tmp_path.rglob(f"*.{suffix}"))
        assert files
        for file in files:
            file.write_bytes(file.read_bytes()[:100])
        assert compiles(NUMBA_CACHE_DIR=tmp_path)
    assert not compiles(NUMBA_CACHE_DIR=tmp_path)


@pytest.fixture
def unwritable_install(tmp_path):
    package = tmp_path / "site/lifecore"
    shutil.copytree(
        Path(lifecore.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    (package / "kernels/__pycache__").touch()  # unlike permissions, this stops root too
    home = {"HOME": tmp_path / "home", "XDG_CACHE_HOME": tmp_path / "home/cache"}
    return {"PYTHONPATH": package.parent, "NUMBA_CACHE_DIR": "", **home}


def test_an_install_that_cannot_be_written_to_uses_the_users_cache(tmp_path, unwritable_install):
    assert compiles(**unwritable_install)
    assert list((tmp_path / "home").rglob("*.nbc"))


def test_with_no_writable_home_one_private_folder_is_used(tmp_path, unwritable_install):
    (tmp_path / "home").touch()
    (temporary := tmp_path / "tmp").mkdir()
    assert compiles(TMPDIR=temporary, **unwritable_install)
    assert not compiles(TMPDIR=temporary, **unwritable_install)
    (folder,) = temporary.iterdir()
    folder.chmod(0o777)
    assert compiles(TMPDIR=temporary, **unwritable_install)
    assert list(temporary.iterdir()) == [folder]
