"""These decorators mark a function as a kernel, and load its machine code in its place.

Kernels allocate nothing and count no references: Python owns all memory and passes it in. An
`entry` is called from Python and releases the GIL, unless it is `brief`; a `helper` is called only
by other kernels. Numba is imported only while they are compiled, in other processes.
"""

import ctypes
import marshal
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from lifecore.compiler import machine_code

F = TypeVar("F", bound=Callable[..., Any])

_COMPILING = "LIFECORE_IS_COMPILING"
_is_compiling = _COMPILING in os.environ
_FAST_CALL = 0x80  # CPython's METH_FASTCALL
_new_builtin = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3)(
    ("PyCFunction_NewEx", ctypes.pythonapi)
)
_methods: list[object] = []  # kept alive, since the builtins point to them


def entry(function: F, holds_gil: bool = False) -> F:
    """Returns the kernel as a builtin, compiled for the types that its annotations give."""
    if _is_compiling:
        return cast(F, _marks().entry(function, holds_gil))
    name = f"{function.__module__}.{function.__name__}"
    # A module's code is loaded with its first entry.
    address = machine_code.load(_unloaded().pop(function.__module__, b""), name)
    label = ctypes.c_char_p(name.encode())
    method = (ctypes.c_void_p * 4)(ctypes.cast(label, ctypes.c_void_p), address, _FAST_CALL)
    _methods.append((method, label))
    return cast(F, _new_builtin(method, None, None))


def brief(function: F) -> F:
    """Marks an entry that keeps the GIL, as it is usually over before the GIL can change hands."""
    return entry(function, holds_gil=True)


def helper(function: F) -> F:
    """Marks a function that is compiled into the kernels that call it."""
    return cast(F, _marks().helper(function)) if _is_compiling else function


def instruction(result: object) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Makes `emit(builder, *values)`, which writes LLVM IR, callable from kernels on integers."""
    return lambda emit: _marks().instruction(emit, result) if _is_compiling else emit


def _marks() -> Any:
    from lifecore.compiler import marks

    return marks


@cache
def _unloaded() -> dict[str, bytes]:
    """Returns the object code of the modules that are not yet loaded, by their full names."""
    entries: dict[str, bytes] = marshal.loads(machine_code.made_once("kernels", _compile))
    return entries


def _compile() -> bytes:
    """Compiles all the kernels, and returns their marshalled object code.

    It starts a new process, since this one may be a daemon, which can have no pool.
    """
    import subprocess
    from tempfile import TemporaryDirectory

    print("Compiling the Life engine; later runs start at once.", file=sys.stderr, flush=True)
    paths = os.pathsep.join(map(str, [Path(__file__).parents[2], *sys.path]))
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        file = Path(folder, "kernels")
        done = subprocess.run(
            [sys.executable, "-P", "-m", "lifecore.compiler", file, str(os.getpid())],
            env=os.environ
            | {_COMPILING: "yes", "PYTHONPATH": paths, "NUMBA_DISABLE_JIT": "0", "NUMBA_OPT": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        if done.returncode:
            raise OSError(f"the engine did not compile: {done.stderr.decode(errors='replace')}")
        return file.read_bytes()
