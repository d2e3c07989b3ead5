"""Compiling, keeping and calling kernels."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from importlib.metadata import version

import numpy as np
import psutil
import pytest

from lifecore.compiler import machine_code
from lifecore.engines.tiles import Grid
from lifecore.kernels.grids import settling, tiles
from lifecore.kernels.lists import blocks
from lifecore.kernels.trees import nodes
from lifecore.rule.rule import LIFE
from lifecore.shapes.cells import NO_CELLS
from support import eventually, have_ended, needs_posix

COUNT = """
import pathlib, sys, numpy
sys.path.append(pathlib.Path("elsewhere"))
from lifecore.kernels.lists.blocks import cell_count
print(cell_count(numpy.array([(0, 0, 7)])), "numba" in sys.modules)
"""
NOISY_AND_SPAWNING = """
import multiprocessing
multiprocessing.set_start_method("spawn")
print("Welcome")
"""


def compiles():
    done = subprocess.run([sys.executable, "-c", COUNT], capture_output=True, text=True)
    assert done.stdout.endswith("3 False\n"), done.stderr
    return "Compiling" in done.stderr


def test_a_machine_compiles_once_and_again_only_after_damage(engine_with, tmp_path, monkeypatch):
    kernels = engine_with("blocks")
    (kernels.parents[1] / "sitecustomize.py").write_text(NOISY_AND_SPAWNING)
    assert compiles()
    assert not compiles()
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(kernels.parent, tmp_path / "elsewhere/lifecore", ignore=ignored)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "elsewhere"))
    assert not compiles()
    for file in tmp_path.glob("**/kernels-*/kernels"):
        file.write_bytes(file.read_bytes()[:-1] + b"?")
    assert compiles()
    assert not compiles()


@needs_posix
def test_code_of_another_name_or_machine_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    machine_code.store("one", b"code")
    (file,) = tmp_path.glob("*/*/one")
    shutil.copy(file, file.with_name("other"))
    assert (machine_code.stored("one"), machine_code.stored("other")) == (b"code", None)
    monkeypatch.setattr(machine_code, "_processor", lambda: ("another", "+processor"))
    monkeypatch.setattr(machine_code, "_version", machine_code._version.__wrapped__)
    shutil.copytree(file.parent, file.parents[1] / f"kernels-{machine_code._version()}")
    assert machine_code.made_once("one", lambda: b"new") == b"new"


@needs_posix
def test_with_nowhere_else_to_write_only_a_private_folder_is_used(tmp_path, monkeypatch):
    (blocked := tmp_path / "blocked").touch()  # unlike permissions, a file stops root too
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setattr(machine_code, "_HERE", blocked)
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    monkeypatch.setenv("NUMBA_CACHE_DIR", "")
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(blocked))
    assert machine_code.made_once("one", lambda: b"first") == b"first"
    assert machine_code.made_once("one", lambda: b"second") == b"first"
    (folder,) = temporary.iterdir()
    folder.chmod(0o777)
    assert machine_code.made_once("one", lambda: b"third") == b"third"


@needs_posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_stopped_compilation_leaves_no_process(engine_with, stop):
    engine_with("blocks", "hashlife", "settling")
    script = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n{COUNT}"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as parent:
        family = psutil.Process(parent.pid).children
        eventually(lambda: any("--pipe" in one.cmdline() for one in family(recursive=True)))
        children = family(recursive=True)
        parent.send_signal(getattr(signal, stop))
    eventually(lambda: have_ended(children))


def test_the_seal_holds_both_compilers_versions(monkeypatch):
    versions = {machine_code._version()}
    assert version("numba") in machine_code._numba_version()
    monkeypatch.setattr(machine_code, "_numba_version", lambda: "next")
    versions.add(machine_code._version.__wrapped__())
    monkeypatch.setattr("llvmlite.__version__", "next")
    assert machine_code._version.__wrapped__() not in versions and len(versions) == 2


@needs_posix
@pytest.mark.parametrize("theirs", ["file", "folder"])
def test_code_that_another_user_owns_is_not_loaded(tmp_path, monkeypatch, theirs):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    machine_code.store("one", b"code")
    assert machine_code.stored("one") == b"code"
    (folder,) = tmp_path.iterdir()
    monkeypatch.setattr(machine_code, "_USER", os.getuid() + 1)
    folder = folder.rename(tmp_path / f"lifecore-{os.getuid() + 1}")
    if theirs == "file":
        monkeypatch.setattr(machine_code, "_private_folder", lambda _: folder)
    assert machine_code.stored("one") is None


def test_without_owners_no_shared_folder_is_used(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(machine_code, "_USER", None)
    assert (len(list(machine_code._homes())), list(tmp_path.iterdir())) == (2, [])


AFTER_NUMBA = """
import numba
numba.njit(lambda: 1)()
from lifecore.kernels.lists.blocks import cell_count
try:
    cell_count()
except TypeError as error:
    print(error)
"""


def test_a_kernel_raises_its_errors_after_numba_has_run():
    said = subprocess.check_output([sys.executable, "-c", AFTER_NUMBA], text=True)
    assert "the number of arguments is wrong" in said


ROWS = np.zeros((3, 3), np.int64)
FROZEN = np.frombuffer(bytes(48), np.int64).reshape(2, 3)


@pytest.mark.parametrize(
    ("kernel", "arguments"),
    [
        (blocks.cell_count, ()),
        (blocks.cell_count, (3,)),
        (blocks.cell_count, (ROWS[0],)),
        (blocks.cell_count, (ROWS.T,)),
        (blocks.cell_count, (ROWS.astype(float),)),
        (blocks.cell_count, (ROWS.astype(np.int32),)),
        (tiles.read_tiles, (tiles.HEADER.new(), FROZEN)),
        (tiles.read_tiles, (nodes.HEADER.new(), ROWS)),
        (nodes.population, (nodes.HEADER.new(), 0.5, 4)),
        (nodes.population, (nodes.HEADER.new(), 1 << 63, 4)),
    ],
)
def test_a_kernel_refuses_what_it_was_not_compiled_for(kernel, arguments):
    with pytest.raises((TypeError, ValueError, OverflowError)):
        kernel(*arguments)


def test_a_call_keeps_no_reference_to_its_arguments():
    before = sys.getrefcount(ROWS)
    blocks.cell_count(ROWS)
    with pytest.raises(TypeError):
        tiles.read_tiles(ROWS, ROWS)
    assert sys.getrefcount(ROWS) == before


def test_a_kernel_refuses_a_tuple_of_the_wrong_length_or_types():
    rows, numbers = np.zeros((1, 4), np.int64), np.zeros(4, np.int64)
    grid, run = Grid.of(NO_CELLS, LIFE, 1 << 20).state, settling.RUN.new()
    for batch in ((rows, numbers, rows), (rows, rows, rows, rows), None):
        with pytest.raises(TypeError, match="argument 3"):
            settling.settle(grid, run, batch, rows, None, None)


def test_a_linker_may_be_freed_as_part_of_a_cycle():
    script = "import gc\nfrom lifecore.compiler.machine_code import new_linker\n" + (
        "cycle = [new_linker()]; cycle.append(cycle); del cycle; gc.collect()\n" * 20
    )
    subprocess.run([sys.executable, "-c", script], check=True)
