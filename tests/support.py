"""What several tests do."""

import os
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import psutil
import pytest

from lifecore import LIFE, Pattern

ANSWERS = Path(__file__).with_name("answers")
OUTPUT = Path("output")
GLIDER = b"#C flies\nx = 3, y = 3\nbo$2bo$3o!\n"
BLOCK = b"2o$2o!"
TUB = ":tub: (p1)\n\t.*.\n\t*.*\n\t.*.\n\n"

needs_posix = pytest.mark.skipif(os.name != "posix", reason="it needs owners, signals or pipes")


class Killer(Pattern):
    """Ends the process that makes its row, as the system does when memory runs out."""

    def __init__(self):
        super().__init__(Pattern.from_cells([(0, 0)]).cells, LIFE)

    def __reduce__(self):
        return Killer, ()

    def to_rle(self):
        os._exit(1)


def write(folder, files):
    for name, content in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(content)


def zipped(members):
    data = BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def state(*folders):
    """The bytes and time of every file but the locks."""
    files = [path for folder in folders for path in Path(folder).rglob("*") if path.is_file()]
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns)
        for path in files
        if path.suffix != ".lock"
    }


def start(*arguments, **options):
    """A command in a process of its own."""
    command = [sys.executable, "-m", "lifelex", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, text=True, **pipes, **options)


def with_files_up_to(size):
    """Options for `start` that make it as if the disk were full."""
    import resource

    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def eventually(condition):
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.01)
    pytest.fail("it never happened")


def have_ended(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True
