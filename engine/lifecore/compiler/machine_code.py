"""Keeping object code on disk, and loading it.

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
    kind: f"lifecore_{kind.__name__}" for kind in (TypeError, IndexError)
}

_HERE = Path(__file__).parent
KERNELS = _HERE.with_name("kernels")
_SEAL_BYTES = 32
_COPIES = 2  # the user's cache serves other installs, and this install serves other users
_LOCK = "lock"
_USER = os.getuid() if hasattr(os, "getuid") else None  # Windows shows no owners


def stored(name: str) -> bytes | None:
    for folder in _folders():
        with suppress(OSError), (folder / name).open("rb") as file:
            if _HERE in folder.parents or _USER in (None, os.fstat(file.fileno()).st_uid):
                seal, code = file.read(_SEAL_BYTES), file.read()
                if seal == _seal(name, code):
                    return code
    return None


def store(name: str, code: bytes) -> None:
    """If that is possible anywhere."""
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
    """The stored code, or else new code, for which other processes wait."""
    if code := stored(name):
        return code
    from filelock import FileLock

    with ExitStack() as locks:
        for folder in islice(_writable_folders(), 1):
            locks.enter_context(FileLock(folder / _LOCK))
        if not (code := stored(name)):
            store(name, code := make())
        return code


def _seal(name: str, code: bytes) -> bytes:
    return sha256(f"{_version()} {name} ".encode() + code).digest()


@cache
def _version() -> str:
    """All that the code depends on."""
    machine = binding.get_process_triple(), *_processor()
    tools = sys.implementation.cache_tag, llvmlite.__version__, _numba_version()
    sources = [*_HERE.glob("*.py"), *KERNELS.rglob("*.py")]
    return source_digest(
        _HERE.parent, sources, repr((machine, tools, os.getenv("NUMBA_BOUNDSCHECK")))
    )


def _numba_version() -> str:
    """The file that states it. Importing Numba, or asking its metadata, would slow every start."""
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
    """Where code may be kept, best first."""
    if (chosen := os.getenv("NUMBA_CACHE_DIR")) and (private := _private_folder(chosen)):
        yield private
        return
    yield _HERE / "__pycache__"
    from tempfile import gettempdir

    from platformdirs import user_cache_dir

    with suppress(RuntimeError):  # there is no home at all
        yield user_cache_dir("lifecore")
    with suppress(OSError):
        if private := _private_folder(gettempdir()):
            yield private


def _private_folder(shared: str) -> Path | None:
    """One inside a folder that others may write to, if it can be shown that they cannot."""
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
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    return target.create_target_machine(*_processor(), opt=optimisation, jit=True)


def parsed(module: object) -> Any:
    """LLVM's own form of some IR, in a context that no other thread uses."""
    return binding.parse_assembly(str(module), binding.create_context())


def new_linker() -> Any:
    """What keeps loaded code in memory."""
    return binding.create_mcjit_compiler(parsed(""), target_machine())


_LASTING = new_linker()
for _kind, _symbol in ERROR_SYMBOLS.items():
    binding.add_symbol(_symbol, id(_kind))


def load(code: bytes, function: str, linker: Any = _LASTING) -> int:
    """The address of a function in some object code or an earlier, good while `linker` is held."""
    if code:
        linker.add_object_file(binding.ObjectFileRef.from_data(code))
        linker.finalize_object()
    address: int = linker.get_function_address(function)
    return address
