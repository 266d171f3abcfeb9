"""Instructions on single values: bit counts, prefetching and atomic updates."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from bioclust_gui.compute.jit import inlined
from bioclust_gui.compute.simd.codegen import INT32, NOTHING, address, call, operation

_MOST_LINES = 32  # of one row; beyond these, the processor's own prefetcher has caught on


@operation(types.int64, types.int64)
def count_bits(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@operation(types.int64, types.int64)
def lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.false_bit)


@operation(types.none, None, types.int64, types.int16)
def store_int16(builder: Any, array: Any, index: Any, value: Any) -> Any:
    """Into an array of any type, with the index counting 16-bit halves."""
    builder.store(value, builder.gep(builder.bitcast(array, value.type.as_pointer()), [index]))
    return NOTHING


@operation(types.none, None, types.int64)
def prefetch(builder: Any, array: Any, index: Any) -> Any:
    wanted = address(builder, array, index, ir.IntType(8))
    call(builder, "llvm.prefetch.p0", ir.VoidType(), wanted, INT32(0), INT32(3), INT32(1))
    return NOTHING


@inlined
def prefetch_row(table: Any, row: int) -> None:
    """Ask for a row of 4-byte or 8-byte values ahead of its use."""
    width, per_line = table.shape[1], 16 if table.itemsize == 4 else 8
    for line in range(min((width * table.itemsize + 63) // 64, _MOST_LINES)):
        prefetch(table, row * width + line * per_line)
    prefetch(table, row * width + width - 1)


@operation(types.boolean, None, types.int64, types.int64, types.int64)
def compare_and_swap(builder: Any, array: Any, index: Any, expected: Any, value: Any) -> Any:
    """Atomically set an integer that still holds what was expected, and say whether it did."""
    expected, value = (builder.trunc(number, array.type.pointee) for number in (expected, value))
    outcome = builder.cmpxchg(builder.gep(array, [index]), expected, value, "seq_cst")
    return builder.extract_value(outcome, 1)


@operation(types.int64, None, types.int64, types.int64)
def atomic_add(builder: Any, array: Any, index: Any, amount: Any) -> Any:
    """Returns the value before, and makes this thread's earlier writes visible to its readers."""
    narrowed = builder.trunc(amount, array.type.pointee)
    before = builder.atomic_rmw("add", builder.gep(array, [index]), narrowed, "seq_cst")
    return builder.sext(before, amount.type)


@operation(types.int64, None, types.int64)
def atomic_read(builder: Any, array: Any, index: Any) -> Any:
    """Of an int64."""
    return builder.load_atomic(builder.gep(array, [index]), "acquire", 8)
