"""These functions do the work of `jit`'s decorators in the processes that compile."""

from collections.abc import Callable
from typing import Any, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic

from lifecore.compiler.signatures import Array, Layout, Pointer

_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}

holds_gil: dict[Any, bool] = {}  # for the dispatcher of each entry


def entry(function: Callable[..., Any], is_brief: bool) -> Any:
    """Returns Numba's dispatcher for an entry, and notes whether it holds the GIL."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    holds_gil[dispatcher] = is_brief
    return dispatcher


def helper(function: Callable[..., Any]) -> Any:
    """Returns Numba's dispatcher for a function that is inlined into its callers."""
    return numba.njit(forceinline=True, **_OPTIONS)(function)


def instruction(emit: Callable[..., Any], result: object) -> Any:
    """Returns a Numba intrinsic that casts its arguments to 64 bits and hands them to `emit`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = [
            context.cast(builder, builder.extract_value(arguments[0], i), given_type, types.int64)
            for i, given_type in enumerate(signature.args[0])
        ]
        return emit(builder, *values) or context.get_dummy_value()

    def resolve(typing_context: Any, *arguments: Any) -> Any:
        return _numba_type(result)(types.StarArgTuple.from_types(arguments)), generate

    resolve.__name__ = emit.__name__
    return intrinsic(resolve)


def compiled(dispatcher: Any) -> Any:
    """Compiles an entry for its annotated types, and returns Numba's result.

    The entries that it calls are compiled first, so that their types are fixed by their own
    annotations.
    """
    if not dispatcher.signatures:
        _compile_callees(dispatcher.py_func)
        hints = get_type_hints(dispatcher.py_func, include_extras=True)
        *arguments, result = map(_numba_type, hints.values())
        # Registered, the dispatcher can find itself when it recurses.
        with numba.core.typeinfer.register_dispatcher(dispatcher):
            dispatcher.compile(result(*arguments))
        dispatcher.disable_compile()
    return dispatcher.overloads[dispatcher.signatures[0]]


def _compile_callees(function: Any) -> None:
    """Compiles the entries that a function calls, directly or through helpers."""
    for callee in map(function.__globals__.get, function.__code__.co_names):
        if isinstance(callee, numba.core.dispatcher.Dispatcher) and callee.py_func != function:
            if callee in holds_gil:
                compiled(callee)
            else:
                _compile_callees(callee.py_func)


def _numba_type(hint: Any) -> Any:
    """Returns Numba's type for an annotation."""
    match getattr(hint, "__metadata__", [hint])[0]:
        case Array(bits, dimensions, is_written):
            element = types.uint8 if bits == 8 else types.int64
            return types.Array(element, dimensions, "C", readonly=not is_written)
        case Pointer(bits):
            return types.CPointer(types.Integer.from_bitwidth(bits))
        case Layout(names=names):
            return numba.from_dtype(np.dtype([(name, np.int64) for name in names], align=True))
    if hasattr(hint, "_fields"):  # a NamedTuple
        fields = get_type_hints(hint, include_extras=True).values()
        return types.BaseTuple.from_types([_numba_type(field) for field in fields], hint)
    if get_origin(hint) is tuple:
        return types.UniTuple(types.int64, len(get_args(hint)))
    return {int: types.int64, bool: types.boolean}.get(hint, types.void)
