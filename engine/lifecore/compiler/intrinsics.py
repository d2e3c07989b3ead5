"""This module gives kernels raw pointers, and the few machine instructions that Numba lacks.

A kernel calls an instruction without its first argument, `builder`. `int32s(address)[i]` is the
i-th 32-bit integer at an address, and `int8s`, `int16s` and `int64s` are alike.
"""

import ctypes
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import DTypeLike, NDArray

from lifecore.compiler.jit import instruction
from lifecore.compiler.signatures import Pointer
from lifecore.compiler.vectors import call_llvm

# Odd constants with well-spread bits, for multiplicative hashing.
SPREAD_A, SPREAD_B = -0x61C8864680B583EB, 0x2545F4914F6CDD1D
PRIME = 2**61 - 1


def _pointer(bits: int) -> Callable[[int], Any]:
    def at(builder: Any, address: Any) -> Any:
        return _word_at(builder, address, bits)

    return instruction(Pointer(bits))(at)


int8s, int16s, int32s, int64s = map(_pointer, (8, 16, 32, 64))


@instruction(int)
def count_bits(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@instruction(int)
def lowest_bit(builder: Any, word: Any) -> Any:
    """Returns the position of the lowest set bit of a word, which must not be 0."""
    return builder.cttz(word, ir.IntType(1)(1))


@instruction(int)
def times(builder: Any, a: Any, b: Any) -> Any:
    """Returns the product of two numbers modulo PRIME, using the fact that 2**61 is then 1."""
    wide = ir.IntType(128)
    prime = a.type(PRIME)
    product = builder.mul(builder.zext(a, wide), builder.zext(b, wide))
    low = builder.trunc(product, a.type)
    high = builder.trunc(builder.lshr(product, wide(61)), a.type)
    total = builder.add(builder.and_(low, prime), high)
    is_over = builder.icmp_unsigned(">=", total, prime)
    return builder.select(is_over, builder.sub(total, prime), total)


@instruction(None)
def prefetch(builder: Any, address: Any) -> None:
    pointer = _word_at(builder, address, 8)
    read, keep, data = map(ir.IntType(32), (0, 3, 1))
    call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, read, keep, data)


def _word_at(builder: Any, address: Any, bits: int) -> Any:
    return builder.inttoptr(address, ir.IntType(bits).as_pointer())


@instruction(int)
def atomic_add(builder: Any, address: Any, amount: Any) -> Any:
    """Adds to the 64-bit word at an address, and returns the word as it was before."""
    return builder.atomic_rmw("add", _word_at(builder, address, 64), amount, "acq_rel")


@instruction(int)
def atomic_load(builder: Any, address: Any) -> Any:
    return builder.load_atomic(_word_at(builder, address, 64), "acquire", 8)


@instruction(None)
def atomic_store(builder: Any, address: Any, word: Any) -> None:
    builder.store_atomic(word, _word_at(builder, address, 64), "release", 8)


@instruction(int)
def atomic_load32(builder: Any, address: Any) -> Any:
    word = builder.load_atomic(_word_at(builder, address, 32), "acquire", 4)
    return builder.sext(word, address.type)


@instruction(None)
def atomic_store32(builder: Any, address: Any, word: Any) -> None:
    narrow = builder.trunc(word, ir.IntType(32))
    builder.store_atomic(narrow, _word_at(builder, address, 32), "release", 4)


@instruction(bool)
def claim(builder: Any, address: Any, word: Any) -> Any:
    """Writes a 32-bit word to an address that holds 0, atomically, and tells whether it did."""
    narrow = ir.IntType(32)
    place = _word_at(builder, address, 32)
    value = builder.trunc(word, narrow)
    return builder.extract_value(builder.cmpxchg(place, narrow(0), value, "acq_rel", "acquire"), 1)


@instruction(None)
def give_way(builder: Any) -> None:
    """Lets another thread have this core, in case that is the thread being waited for."""
    call_llvm(
        builder, "SwitchToThread" if sys.platform == "win32" else "sched_yield", ir.IntType(32)
    )


def start_of(array: NDArray[Any]) -> int:
    """Returns the address of a writable array's first element."""
    return ctypes.addressof(ctypes.c_char.from_buffer(array.data))


def aligned_zeros(count: int, dtype: DTypeLike) -> NDArray[Any]:
    """Returns zeros that start on a cache line. Their pages cost nothing until touched."""
    raw = np.zeros(count * np.dtype(dtype).itemsize + 64, np.uint8)
    return np.ndarray(count, dtype, raw, -start_of(raw) % 64)
