"""How kernels are compiled and cached.

Kernels allocate nothing and count no references: Python owns all memory and passes it in. An
`entry` is called from Python and releases the GIL, unless it is `brief`; a `helper` is called only
by other kernels.
"""

import atexit
import hashlib
import os
import pickle
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast, get_type_hints

import numba
import numpy as np
import platformdirs
from llvmlite.binding import get_host_cpu_name
from numba import types
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])

# An entry's annotations are its signature.
Rows = Annotated[NDArray[np.int64], types.Array(types.int64, 2, "C", readonly=True)]
Numbers = Annotated[NDArray[np.int64], types.Array(types.int64, 1, "C", readonly=True)]
OutRows = Annotated[NDArray[np.int64], types.int64[:, ::1]]
OutNumbers = Annotated[NDArray[np.int64], types.int64[::1]]

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SETTING = threading.Lock()


@cache
def cache_folder() -> Path:
    """A folder for this version of all the kernels, since Numba misses a change in a callee."""
    here = Path(__file__).parent
    # All that makes Numba compile again is in the name, so that an old folder is never reused.
    sources = [(str(path), path.stat().st_mtime_ns) for path in sorted(here.glob("*.py"))]
    tools = sys.version, numba.__version__, numba.config.BOUNDSCHECK, get_host_cpu_name()
    version = hashlib.sha256(repr((sources, tools)).encode())
    for home in filter(None, _homes(here)):
        folder = Path(home, f"kernels-{version.hexdigest()[:16]}")
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError:
            continue
        if os.access(folder, os.W_OK):
            return folder
    scratch = tempfile.mkdtemp(prefix="lifecore-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    return Path(scratch)


def _homes(kernels: Path) -> Iterator[str | Path]:
    """Where compiled code may be kept, best first."""
    yield numba.config.CACHE_DIR
    yield kernels / "__pycache__"
    with suppress(RuntimeError):  # there is no home at all
        yield platformdirs.user_cache_dir("lifecore")
    temporary = Path(tempfile.gettempdir(), f"lifecore-{os.getuid()}")
    with suppress(OSError):
        temporary.mkdir(0o700, exist_ok=True)
        found = temporary.lstat()
        # What is found here gets run, so nobody else may be able to put it there.
        if (found.st_uid, found.st_mode & 0o077) == (os.getuid(), 0):
            yield temporary


@cache
def _announce() -> None:
    print("Compiling the Life engine; later runs start at once.", file=sys.stderr, flush=True)


def _dispatcher(function: Callable[..., Any], nogil: bool) -> Any:
    with _SETTING:  # Numba has one setting for all, which it reads as a function is decorated
        folder = str(cache_folder())
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
        try:
            return numba.njit(cache=True, nogil=nogil, **_OPTIONS)(function)
        finally:
            numba.config.CACHE_DIR = theirs


def entry(function: F, nogil: bool = True) -> F:
    """Compile a kernel for the types that its annotations give, or load it from the cache."""
    hints = get_type_hints(function, include_extras=True)
    plain = {int: types.int64, bool: types.boolean, type(None): types.void}
    *arguments, result = (plain.get(hint) or hint.__metadata__[0] for hint in hints.values())
    dispatcher = _dispatcher(function, nogil)
    done = cache_folder() / f"{function.__module__}.{function.__name__}.done"
    # Registered, the dispatcher can find itself when it recurses.
    with numba.core.typeinfer.register_dispatcher(dispatcher):
        if done.exists():
            try:
                dispatcher.compile(result(*arguments))
            except (pickle.UnpicklingError, EOFError, ValueError):  # a damaged cache
                dispatcher.recompile()
        if not dispatcher.signatures:
            from filelock import FileLock

            _announce()
            with FileLock(cache_folder() / "lock"):  # other processes wait, then load
                dispatcher.compile(result(*arguments))
                done.touch()
    dispatcher.disable_compile()
    return cast(F, dispatcher)


def brief(function: F) -> F:
    """An entry that keeps the GIL, since it is usually over sooner than the GIL changes hands."""
    return entry(function, nogil=False)


def helper(function: F) -> F:
    """A function that is compiled into the kernels that call it."""
    return cast(F, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))
