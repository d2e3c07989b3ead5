"""This module writes the LLVM function through which CPython calls a kernel.

Integers and flags are converted. Arrays and records are borrowed as buffers, and are refused unless
their layout is the one that the kernel was compiled for. A named tuple is taken field by field.
Only CPython's stable ABI is used.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from lifecore.compiler.machine_code import ERROR_SYMBOLS
from lifecore.compiler.vectors import I8, I32, I64, call_llvm

_OBJECT = I8.as_pointer()
_VOID = ir.VoidType()
_NULL = _OBJECT(None)
_SIZES = I64.as_pointer()
_BUFFER = ir.LiteralStructType(  # Py_buffer
    [_OBJECT, _OBJECT, I64, I64, I32, I32, _OBJECT, _SIZES, _SIZES, _SIZES, _OBJECT]
)
_DATA, _OWNER, _LENGTH, _ITEM_SIZE, _, _DIMENSIONS, _FORMAT, _SHAPE = range(8)
_WRITABLE, _WITH_FORMAT, _C_CONTIGUOUS = 0x1, 0x4, 0x38


class Builtin:
    """A builtin's `module` has a METH_FASTCALL function that calls a kernel compiled by Numba."""

    def __init__(self, kernel: Any, name: str, holds_gil: bool) -> None:
        self._context = kernel.target_context
        self._name = name
        self.module = self._context.create_module(name)
        function_type = ir.FunctionType(_OBJECT, [_OBJECT, _OBJECT.as_pointer(), I64])
        function = ir.Function(self.module, function_type, name)
        self._builder = builder = ir.IRBuilder(function.append_basic_block())
        self._leave = function.append_basic_block()
        self._buffers: list[Any] = []
        result = cgutils.alloca_once_value(builder, _NULL)
        _, objects, count = function.args
        argument_types = kernel.signature.args
        is_right_count = builder.icmp_signed("==", count, I64(len(argument_types)))
        self._require(is_right_count, "the number of arguments")
        values = []
        for place, numba_type in enumerate(argument_types):
            given = builder.load(builder.gep(objects, [I64(place)]))
            values.append(self._value(given, numba_type, f"the type of argument {place + 1}"))
        builder.store(self._call(kernel, values, holds_gil), result)
        builder.branch(self._leave)
        builder.position_at_end(self._leave)
        for buffer in self._buffers:  # one that was never filled has no owner, and is passed over
            call_llvm(builder, "PyBuffer_Release", _VOID, buffer)
        builder.ret(builder.load(result))

    def _call(self, kernel: Any, values: list[Any], holds_gil: bool) -> Any:
        """Writes the call to the kernel, and returns its result as a Python object."""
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

    def _value(self, given: Any, numba_type: Any, what: str) -> Any:
        """Writes the conversion of a Python object to a Numba type. `what` names it in errors."""
        builder = self._builder
        if numba_type == types.int64:
            number = call_llvm(builder, "PyLong_AsLongLong", I64, given)
            self._require_no_error()
            return number
        if numba_type == types.boolean:
            truth = call_llvm(builder, "PyObject_IsTrue", I32, given)
            self._require_no_error()
            return builder.trunc(truth, ir.IntType(1))
        if isinstance(numba_type, types.BaseNamedTuple):
            return self._tuple(given, numba_type, what)
        if isinstance(numba_type, types.Record):
            fields = self._borrow(given, _WRITABLE)
            self._require(builder.icmp_signed("==", fields[_LENGTH], I64(numba_type.size)), what)
            return builder.bitcast(fields[_DATA], self._context.get_value_type(numba_type))
        return self._array(given, numba_type, what)

    def _tuple(self, given: Any, numba_type: Any, what: str) -> Any:
        builder = self._builder
        length = call_llvm(builder, "PyTuple_Size", I64, given)  # -1 if it is not a tuple
        self._require(builder.icmp_signed("==", length, I64(len(numba_type))), what)
        values = []
        for place, field_type in enumerate(numba_type):
            field = call_llvm(builder, "PyTuple_GetItem", _OBJECT, given, I64(place))
            values.append(self._value(field, field_type, what))
        return self._context.make_tuple(builder, numba_type, values)

    def _array(self, given: Any, numba_type: Any, what: str) -> Any:
        builder = self._builder
        size = I64(numba_type.dtype.bitwidth // 8)
        flags = _C_CONTIGUOUS | _WITH_FORMAT
        if numba_type.mutable:
            flags |= _WRITABLE
        fields = self._borrow(given, flags)
        letter = builder.load(fields[_FORMAT])
        letters = b"lq" if numba_type.dtype.signed else b"BB"  # the `struct` formats that will do
        for condition in (
            builder.icmp_signed("==", fields[_DIMENSIONS], I32(numba_type.ndim)),
            builder.icmp_signed("==", fields[_ITEM_SIZE], size),
            builder.or_(*(builder.icmp_signed("==", letter, I8(one)) for one in letters)),
        ):
            self._require(condition, what)
        shape = [
            builder.load(builder.gep(fields[_SHAPE], [I64(n)])) for n in range(numba_type.ndim)
        ]
        strides = [*(builder.mul(columns, size) for columns in shape[1:]), size]
        array = self._context.make_array(numba_type)(self._context, builder)
        data = builder.bitcast(fields[_DATA], array.data.type)
        self._context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
        )
        return array._getvalue()

    def _borrow(self, given: Any, flags: int) -> list[Any]:
        """Writes the borrowing of an object's buffer, and returns its fields up to the shape."""
        builder = self._builder
        with builder.goto_entry_block():
            buffer = builder.alloca(_BUFFER)
            self._buffers.append(buffer)
            builder.store(_BUFFER(None), buffer)
        status = call_llvm(builder, "PyObject_GetBuffer", I32, given, buffer, I32(flags))
        self._require(builder.icmp_signed("==", status, I32(0)))
        return [
            builder.load(cgutils.gep_inbounds(builder, buffer, 0, n)) for n in range(_SHAPE + 1)
        ]

    def _require(self, condition: Any, what: str = "", error: type = TypeError) -> None:
        """Writes a return with an error, which is taken unless the condition holds.

        If `what` is empty, CPython has already set the error.
        """
        builder = self._builder
        with builder.if_then(builder.not_(condition), likely=False):
            if what:
                name = ERROR_SYMBOLS[error]
                error_class = self.module.globals.get(name) or ir.GlobalVariable(
                    self.module, I8, name
                )
                message = self._text(f"{self._name}: {what} is wrong")
                call_llvm(builder, "PyErr_SetString", _VOID, error_class, message)
            builder.branch(self._leave)

    def _require_no_error(self) -> None:
        error = call_llvm(self._builder, "PyErr_Occurred", _OBJECT)
        self._require(cgutils.is_null(self._builder, error))

    def _text(self, text: str) -> Any:
        return self._context.insert_const_string(self.module, text)
