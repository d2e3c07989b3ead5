"""This machine's cores: processes that come when they are needed, and go with their parent."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import BrokenExecutor
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest
from loky.backend.queues import Queue

import lifelex
from lifelex import Pattern
from lifelex.system import all_cores
from lifelex.system.all_cores import AllCores
from support import eventually, have_ended, needs_posix, start


def pids(cores):
    """Of the processes that take two tasks at once."""
    tasks = [cores.submit(lambda: time.sleep(0.02) or os.getpid()) for _ in range(2)]
    return {task.result() for task in tasks}


def test_results_and_errors_come_back_and_a_death_costs_only_its_task():
    with closing(AllCores(2, "math")) as cores:
        (first,) = eventually(lambda: pids(cores) - {os.getpid()})
        cores._here.acquire()  # as a long task here does
        with pytest.raises(ZeroDivisionError):
            cores.submit(divmod, 1, 0).result()
        assert cores.submit(print, "not part of the answer").result() is None
        with pytest.raises(BrokenExecutor):
            cores.submit(os._exit, 1).result()
        cores._here.release()
        assert (second := cores.submit(os.getpid).result()) not in (first, os.getpid())
    assert not psutil.pid_exists(second)


def test_closing_waits_for_the_thread_that_frees_the_pools_semaphores(monkeypatch):
    def lingering(*arguments):
        feeders.append(threading.current_thread())
        feed(*arguments)
        time.sleep(0.3)

    feeders, feed = [], Queue._feed
    monkeypatch.setattr(Queue, "_feed", staticmethod(lingering))
    monkeypatch.setattr("lifecore.system.processes._LOOK_SECONDS", 2)
    with closing(AllCores(2, "math")) as cores:
        eventually(lambda: pids(cores) - {os.getpid()})
    assert [thread.is_alive() for thread in feeders] == [False]


def test_without_processes_all_is_done_here(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    with closing(AllCores(2, "math")) as cores:
        before = [cores.submit(os.getpid).result() for _ in range(3)]
        cores._timer.join()
        assert {*before, *pids(cores)} == {os.getpid()}


def test_no_process_starts_for_fewer_tasks_than_cores(monkeypatch):
    monkeypatch.setattr(all_cores, "Timer", lambda *_: Mock(start=pytest.fail))
    assert len(lifelex.analyze_all(["block", "glider", "acorn"], jobs=32)) == 3


def test_a_table_is_the_same_from_other_processes(monkeypatch):
    def never_here(self, task, arguments, only_here):
        self._is_wary = self._is_ready = True
        self._replace(None)
        return run(self, task, arguments, only_here)

    soups, run = [Pattern.random(9, 9, seed=seed) for seed in range(60)], AllCores._run
    here = lifelex.analyze_all(soups, jobs=1)
    monkeypatch.setattr(all_cores.AllCores, "_run", never_here)
    monkeypatch.setattr("lifelex.batch.task.analyze_each", None)
    monkeypatch.setattr(sys, "path", [*sys.path, Path("elsewhere")])
    assert lifelex.analyze_all(soups, jobs=2).equals(here)


UNGUARDED = """
import os, time
from lifelex.system.all_cores import AllCores
print("once", flush=True)
cores = AllCores(2, "math")
cores._here.acquire()
while cores.submit(os.getpid).result() == os.getpid():
    time.sleep(0.01)
busy = cores.submit(time.sleep, 3600)
print("busy", flush=True)
busy.result()
"""


def test_a_script_needs_no_guard_and_leaves_no_process_when_killed(tmp_path, monkeypatch):
    (script := tmp_path / "script.py").write_text(UNGUARDED)
    (tmp_path / "sitecustomize.py").write_text("print('Welcome', flush=True)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True) as parent:
        said = list(iter(parent.stdout.readline, "busy\n"))
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert (said.count("once\n"), bool(children)) == (1, True)
    eventually(lambda: have_ended(children))


@needs_posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_while_a_worker_starts_leaves_no_noise_and_no_semaphore(tmp_path, stop):
    def has_a_worker():
        children = psutil.Process(run.pid).children()
        return any("popen_loky" in " ".join(child.cmdline()) for child in children)

    def with_the_usual_signals():
        for name in ("SIGINT", "SIGHUP"):
            signal.signal(signal.Signals[name], signal.SIG_DFL)

    command = "soups", 10**9, "--seed", "a", "--jobs", 2, "-o", tmp_path
    with start(*command, start_new_session=True, preexec_fn=with_the_usual_signals) as run:
        eventually(has_a_worker)
        time.sleep(0.05)  # by when Python has its own handler for Ctrl-C
        os.killpg(run.pid, signal.Signals[stop])  # as a terminal does
        assert run.communicate(timeout=60)[1] == ("Interrupted\n" if stop == "SIGINT" else "")
    assert run.returncode == 128 + signal.Signals[stop]
    assert not list(Path("/dev/shm").glob(f"sem.loky-{run.pid}-*"))
