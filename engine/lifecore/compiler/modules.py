"""This module compiles the modules of kernels, sharing them among several processes."""

import gc
from importlib import import_module
from pathlib import Path

from llvmlite import binding

from lifecore.compiler.machine_code import KERNELS, target_machine
from lifecore.system.cores import cores
from lifecore.system.processes import process_pool

_MOST_PROCESSES = 6  # each compiles again the helpers that its modules share with others


def all_object_codes() -> dict[str, bytes]:
    """Compiles every module of kernels, and returns their object code by their full names."""
    files = sorted(KERNELS.glob("*/[!_]*.py"), key=_expected_cost, reverse=True)
    names = [f"lifecore.kernels.{file.parent.name}.{file.stem}" for file in files]
    with process_pool(min(cores(), _MOST_PROCESSES)) as pool:
        return dict(zip(names, pool.map(_object_code, names), strict=True))


def _expected_cost(file: Path) -> tuple[int, int]:
    """Returns a key that sorts modules by how long they are likely to take to compile.

    One that imports many of the kernels for grids, which are the largest, takes longest, and so
    must not be left until last.
    """
    return file.read_bytes().count(b"lifecore.kernels.grids"), file.stat().st_size


def _object_code(name: str) -> bytes:
    """Compiles one module of kernels, and returns its object code.

    Numba only writes each function. They are optimised together here, and so each just once.
    """
    from lifecore.compiler import marks  # and so Numba, which only the workers need
    from lifecore.compiler.builtin import Builtin

    gc.disable()  # Numba makes many objects, and the process is soon over
    codes: list[str] = []
    for label, entry in vars(import_module(name)).items():
        if any(entry is one for one in marks.holds_gil) and entry.__module__ == name:
            kernel = marks.compiled(entry)
            builtin = Builtin(kernel, f"{name}.{label}", marks.holds_gil[entry])
            codes += kernel.library.get_llvm_str(), str(builtin.module)
    # LLVM's global context is never freed, so it is sure to outlast the module.
    module = binding.parse_assembly(codes[0] if codes else "")
    for code in codes[1:]:
        module.link_in(binding.parse_assembly(code))
    machine = target_machine(optimisation=3)
    passes = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(3))
    passes.getModulePassManager().run(module, passes)
    # Only now, or LLVM would inline each function with one caller, and run short of registers.
    for value in (*module.functions, *module.global_variables):
        if not (value.is_declaration or value.name.startswith((name, "llvm."))):
            value.linkage = "internal"
        elif value.name.startswith(("numba", "NRT")):  # the linker would abort the process
            raise TypeError(f"{name} needs {value.name}, which only Numba has")
    return bytes(machine.emit_object(module))
