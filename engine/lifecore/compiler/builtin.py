"""The LLVM function through which CPython calls a kernel. It uses only CPython's stable ABI.

Integers and flags are converted. Arrays and records are borrowed as buffers, and are refused unless
their layout is the one that the kernel was compiled for.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from lifecore.compiler.machine_code import ERROR_SYMBOLS
from lifecore.compiler.vectors import I8, I32, I64, call_llvm

_OBJECT, _VOID = I8.as_pointer(), ir.VoidType()
_NULL, _SIZES = _OBJECT(None), I64.as_pointer()
_BUFFER = ir.LiteralStructType(  # Py_buffer
    [_OBJECT, _OBJECT, I64, I64, I32, I32, _OBJECT, _SIZES, _SIZES, _SIZES, _OBJECT]
)
_DATA, _OWNER, _LENGTH, _ITEM_SIZE, _, _DIMENSIONS, _FORMAT, _SHAPE = range(8)
_WRITABLE, _WITH_FORMAT, _C_CONTIGUOUS = 0x1, 0x4, 0x38


class Builtin:
    """Its `module` has a METH_FASTCALL function that calls `kernel`, a result of Numba's."""

    def __init__(self, kernel: Any, name: str, holds_gil: bool) -> None:
        self._context, self._name = kernel.target_context, name
        self.module = self._context.create_module(name)
        kind = ir.FunctionType(_OBJECT, [_OBJECT, _OBJECT.as_pointer(), I64])
        function = ir.Function(self.module, kind, name)
        self._builder = builder = ir.IRBuilder(function.append_basic_block())
        self._leave = function.append_basic_block()
        self._buffers: list[Any] = []
        result = cgutils.alloca_once_value(builder, _NULL)
        (_, objects, count), kinds = function.args, kernel.signature.args
        self._require(builder.icmp_signed("==", count, I64(len(kinds))), "the number of arguments")
        values = [
            self._value(builder.load(builder.gep(objects, [I64(place)])), kind, place)
            for place, kind in enumerate(kinds)
        ]
        builder.store(self._call(kernel, values, holds_gil), result)
        builder.branch(self._leave)
        builder.position_at_end(self._leave)
        for buffer in self._buffers:  # one that was never filled has no owner, and is passed over
            call_llvm(builder, "PyBuffer_Release", _VOID, buffer)
        builder.ret(builder.load(result))

    def _call(self, kernel: Any, values: list[Any], holds_gil: bool) -> Any:
        builder, context, signature = self._builder, self._context, kernel.signature
        callee = context.declare_function(self.module, kernel.fndesc)
        thread = None if holds_gil else call_llvm(builder, "PyEval_SaveThread", _OBJECT)
        status, value = context.call_conv.call_function(
            builder, callee, signature.return_type, signature.args, values
        )
        if thread:
            call_llvm(builder, "PyEval_RestoreThread", _VOID, thread)
        self._require(status.is_ok, "an index or a divisor", IndexError)
        if signature.return_type == types.int64:
            return call_llvm(builder, "PyLong_FromLongLong", _OBJECT, value)
        if signature.return_type == types.boolean:
            return call_llvm(builder, "PyBool_FromLong", _OBJECT, builder.zext(value, I64))
        return call_llvm(builder, "Py_BuildValue", _OBJECT, self._text(""))  # None

    def _value(self, given: Any, kind: Any, place: int) -> Any:
        builder, what = self._builder, f"the type of argument {place + 1}"
        if kind in (types.int64, types.boolean):
            number = (
                call_llvm(builder, "PyLong_AsLongLong", I64, given)
                if kind == types.int64
                else call_llvm(builder, "PyObject_IsTrue", I32, given)
            )
            error = call_llvm(builder, "PyErr_Occurred", _OBJECT)
            self._require(cgutils.is_null(builder, error))
            return number if kind == types.int64 else builder.trunc(number, ir.IntType(1))
        if isinstance(kind, types.Record):
            fields = self._borrow(given, _WRITABLE)
            self._require(builder.icmp_signed("==", fields[_LENGTH], I64(kind.size)), what)
            return builder.bitcast(fields[_DATA], self._context.get_value_type(kind))
        return self._array(given, kind, what)

    def _array(self, given: Any, kind: Any, what: str) -> Any:
        builder, size = self._builder, I64(kind.dtype.bitwidth // 8)
        fields = self._borrow(given, _C_CONTIGUOUS | _WITH_FORMAT | _WRITABLE * kind.mutable)
        letter, letters = builder.load(fields[_FORMAT]), b"lq" if kind.dtype.signed else b"BB"
        for condition in (
            builder.icmp_signed("==", fields[_DIMENSIONS], I32(kind.ndim)),
            builder.icmp_signed("==", fields[_ITEM_SIZE], size),
            builder.or_(*(builder.icmp_signed("==", letter, I8(one)) for one in letters)),
        ):
            self._require(condition, what)
        shape = [builder.load(builder.gep(fields[_SHAPE], [I64(n)])) for n in range(kind.ndim)]
        strides = [*(builder.mul(columns, size) for columns in shape[1:]), size]
        array = self._context.make_array(kind)(self._context, builder)
        data = builder.bitcast(fields[_DATA], array.data.type)
        self._context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
        )
        return array._getvalue()

    def _borrow(self, given: Any, flags: int) -> list[Any]:
        builder = self._builder
        with builder.goto_entry_block():
            self._buffers.append(buffer := builder.alloca(_BUFFER))
            builder.store(_BUFFER(None), buffer)
        status = call_llvm(builder, "PyObject_GetBuffer", I32, given, buffer, I32(flags))
        self._require(builder.icmp_signed("==", status, I32(0)))
        return [
            builder.load(cgutils.gep_inbounds(builder, buffer, 0, n)) for n in range(_SHAPE + 1)
        ]

    def _require(self, condition: Any, what: str = "", error: type = TypeError) -> None:
        """Return with an error unless it holds. Without `what`, CPython has set one."""
        builder = self._builder
        with builder.if_then(builder.not_(condition), likely=False):
            if what:
                name = ERROR_SYMBOLS[error]
                kind = self.module.globals.get(name) or ir.GlobalVariable(self.module, I8, name)
                message = self._text(f"{self._name}: {what} is wrong")
                call_llvm(builder, "PyErr_SetString", _VOID, kind, message)
            builder.branch(self._leave)

    def _text(self, text: str) -> Any:
        return self._context.insert_const_string(self.module, text)
