"""This module keeps object code on disk, and loads it.

A file opens with a hash of its code, its name, the kernels' source, the compilers and this kind of
machine. So one that is damaged, half written, or copied from anywhere else is as good as missing.

Anyone can make such a hash, and what is loaded gets run. So outside the package itself, only this
user's own files are read.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import binding

from lifecore.system.version import source_digest

# Names of our own, since Numba gives CPython's another meaning throughout the process.
ERROR_SYMBOLS: dict[type, str] = {
    error: f"lifecore_{error.__name__}" for error in (TypeError, IndexError)
}

_HERE = Path(__file__).parent
KERNELS = _HERE.with_name("kernels")
_SEAL_BYTES = 32
_COPIES = 2  # the user's cache serves other installs, and this install serves other users
_LOCK = "lock"
_USER = os.getuid() if hasattr(os, "getuid") else None  # Windows shows no owners


def stored(name: str) -> bytes | None:
    """Returns the code that is stored under a name, or None if no copy can be trusted."""
    for folder in _folders():
        with suppress(OSError), (folder / name).open("rb") as file:
            if _HERE in folder.parents or _USER in (None, os.fstat(file.fileno()).st_uid):
                seal = file.read(_SEAL_BYTES)
                code = file.read()
                if seal == _seal(name, code):
                    return code
    return None


def store(name: str, code: bytes) -> None:
    """Stores code under a name in the best folders that can be written to, if there are any."""
    for folder in islice(_writable_folders(), _COPIES):
        with suppress(OSError):
            (folder / name).unlink(missing_ok=True)  # or it would keep its owner
            (folder / name).write_bytes(_seal(name, code) + code)


def keep_newest(names: str, count: int) -> None:
    """Deletes all but so many of the stored codes that fit a glob, whichever version made them."""
    for folder in islice(_writable_folders(), _COPIES):
        with suppress(OSError):  # another process may be at the same work
            files = list(folder.parent.glob(f"kernels-*/{names}"))
            if len(files) > count:
                files.sort(key=lambda file: file.stat().st_mtime_ns)
                for file in files[:-count]:
                    file.unlink()


def made_once(name: str, make: Callable[[], bytes]) -> bytes:
    """Returns the code stored under a name, or makes and stores it while other processes wait."""
    code = stored(name)
    if code:
        return code
    from filelock import FileLock

    with ExitStack() as locks:
        for folder in islice(_writable_folders(), 1):
            locks.enter_context(FileLock(folder / _LOCK))
        code = stored(name)  # another process may have made it while this one waited
        if not code:
            code = make()
            store(name, code)
        return code


def _seal(name: str, code: bytes) -> bytes:
    return sha256(f"{_version()} {name} ".encode() + code).digest()


@cache
def _version() -> str:
    """Returns a hash of all that the code depends on: source, compilers and processor."""
    machine = binding.get_process_triple(), *_processor()
    tools = sys.implementation.cache_tag, llvmlite.__version__, _numba_version()
    sources = [*_HERE.glob("*.py"), *KERNELS.rglob("*.py")]
    return source_digest(
        _HERE.parent, sources, repr((machine, tools, os.getenv("NUMBA_BOUNDSCHECK")))
    )


def _numba_version() -> str:
    """Returns the text of the file that states Numba's version.

    Importing Numba, or asking its metadata, would slow every start.
    """
    spec = find_spec("numba")
    if not (spec and spec.origin):
        raise ModuleNotFoundError("lifelex needs Numba", name="numba")
    return Path(spec.origin).with_name("_version.py").read_text("utf-8")


def _folders() -> Iterator[Path]:
    return (Path(home, f"kernels-{_version()}") for home in _homes())


def _writable_folders() -> Iterator[Path]:
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / _LOCK).open("ab").close()  # on Windows, os.access calls any folder writable
            yield folder


def _homes() -> Iterator[str | Path]:
    """Yields the folders in which code may be kept, best first."""
    chosen = os.getenv("NUMBA_CACHE_DIR")
    private = _private_folder(chosen) if chosen else None
    if private:
        yield private
        return
    yield _HERE / "__pycache__"
    from tempfile import gettempdir

    from platformdirs import user_cache_dir

    with suppress(RuntimeError):  # there is no home at all
        yield user_cache_dir("lifecore")
    with suppress(OSError):
        private = _private_folder(gettempdir())
        if private:
            yield private


def _private_folder(shared: str) -> Path | None:
    """Returns this user's own folder inside a shared one, making it if need be.

    Returns None unless it can be shown that others have no access to it.
    """
    if _USER is not None:
        with suppress(OSError):
            folder = Path(shared, f"lifecore-{_USER}")
            folder.mkdir(0o700, parents=True, exist_ok=True)
            found = folder.lstat()
            if (found.st_uid, found.st_mode & 0o077) == (_USER, 0):
                return folder
    return None


@cache
def _processor() -> tuple[str, str]:
    return binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()


def target_machine(optimisation: int = 2) -> Any:
    """Returns LLVM's code generator for this processor."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    return target.create_target_machine(*_processor(), opt=optimisation, jit=True)


def parsed(module: object) -> Any:
    """Returns LLVM's own form of some IR, in a context that no other thread uses."""
    return binding.parse_assembly(str(module), binding.create_context())


def new_linker() -> Any:
    """Returns a linker, which keeps the code that is loaded into it in memory."""
    # The global context is never freed. The garbage collector might free one of its own too soon.
    return binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine())


_LASTING_LINKER = new_linker()
for _error, _symbol in ERROR_SYMBOLS.items():
    binding.add_symbol(_symbol, id(_error))


def load(code: bytes, function: str, linker: Any = _LASTING_LINKER) -> int:
    """Loads object code, and returns the address of a function in it or in code loaded earlier.

    The address is good for as long as `linker` is held.
    """
    if code:
        linker.add_object_file(binding.ObjectFileRef.from_data(code))
        linker.finalize_object()
    address: int = linker.get_function_address(function)
    return address
