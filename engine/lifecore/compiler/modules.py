"""Compiling the kernels' modules, each in one of several processes."""

import gc
from importlib import import_module
from pathlib import Path
from typing import Any

from llvmlite import binding

from lifecore.compiler.machine_code import KERNELS, target_machine
from lifecore.cores import cores
from lifecore.processes import process_pool

_MOST_PROCESSES = 6  # each compiles again the helpers that its modules share with others


def all_object_codes() -> dict[str, bytes]:
    """That of every entry, by its full name."""
    files = sorted(KERNELS.glob("*/[!_]*.py"), key=_weight, reverse=True)
    with process_pool(min(cores(), _MOST_PROCESSES)) as pool:
        found = pool.map(
            _object_codes, [f"lifecore.kernels.{file.parent.name}.{file.stem}" for file in files]
        )
        return {name: codes[name] for codes in found for name in codes}


def _weight(file: Path) -> tuple[int, int]:
    """One that calls on the tiles' kernels takes long, and so must not be left until last."""
    return file.read_bytes().count(b"lifecore.kernels.grids"), file.stat().st_size


def _object_codes(module: str) -> dict[str, bytes]:
    from lifecore.compiler import marks  # and so Numba, which only the workers need

    gc.disable()  # Numba makes many objects, and the process is soon over
    codes = {}
    for name, value in vars(import_module(module)).items():
        if any(value is entry for entry in marks.holds_gil) and value.__module__ == module:
            codes[f"{module}.{name}"] = _object_code(value, f"{module}.{name}")
    return codes


def _object_code(entry: Any, name: str) -> bytes:
    from lifecore.compiler import marks
    from lifecore.compiler.builtin import Builtin

    kernel = marks.compiled(entry)
    builtin = Builtin(kernel, name, marks.holds_gil[entry])
    # In LLVM's lasting context, since the collector could free another before its module.
    module = binding.parse_assembly(kernel.library.get_llvm_str())
    module.link_in(binding.parse_assembly(str(builtin.module)))
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != name and not value.name.startswith("llvm."):
            value.linkage = "internal"
        elif value.name.startswith(("numba", "NRT")):  # the linker would abort the process
            raise TypeError(f"{name} needs {value.name}, which only Numba has")
    return bytes(target_machine(optimisation=3).emit_object(module))
