"""Whole vectors, each the 64 bytes of a cache line: moving, comparing and adding them."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from bioclust_gui.compute.simd.codegen import (
    ANY,
    INT32,
    INT64,
    Vector,
    call,
    call_on_doubles,
    operation,
    read,
    splat,
    write,
)

WIDTH = 8  # float64 values in a vector
INT_LANES = 2 * WIDTH  # int32 or float32 values in the same room
QUAD = WIDTH // 2  # columns of one row that are taken at once

Lanes = Any  # a vector, in annotations
DOUBLES = Vector(types.float64, WIDTH)


def aligned_zeros(shape: tuple[int, ...], kind: type) -> Any:
    """Vectors that straddle two cache lines are slower, and numpy aligns to less than a line."""
    room = np.zeros(math.prod(shape) * np.dtype(kind).itemsize + 64, np.uint8)
    return np.ndarray(shape, kind, room, -room.__array_interface__["data"][0] % 64)


def like_first(first: Any, *_: Any) -> Any:
    return first


def _of_array(array: Any, _: Any) -> Vector:
    return Vector(array.dtype, WIDTH if array.dtype == types.float64 else INT_LANES)


def _of_number(number: Any) -> Vector:
    return DOUBLES if number == types.float64 else Vector(types.int32, INT_LANES)


def _compare(builder: Any, relation: str, first: Any, second: Any) -> Any:
    if isinstance(first.type.element, ir.IntType):
        return builder.icmp_signed(relation, first, second)
    return builder.fcmp_ordered(relation, first, second)


@operation(_of_number, ANY)
def repeat(builder: Any, value: Any) -> Any:
    """A float64 in every lane, or an integer as int32."""
    if isinstance(value.type, ir.IntType):
        return splat(builder, builder.trunc(value, INT32), INT_LANES)
    return splat(builder, value, WIDTH)


@operation(_of_array, None, types.int64)
def load(builder: Any, array: Any, index: Any) -> Any:
    """The values from an index onward, all of which must lie within the array."""
    element = array.type.pointee
    lanes = WIDTH if element == ir.DoubleType() else INT_LANES
    return read(builder, array, index, ir.VectorType(element, lanes))


@operation(DOUBLES, None, types.int64)
def load_repeated(builder: Any, array: Any, index: Any) -> Any:
    return splat(builder, read(builder, array, index, ir.DoubleType()), WIDTH)


@operation(types.none, None, types.int64, ANY)
def store(builder: Any, array: Any, index: Any, values: Any) -> Any:
    return write(builder, array, index, values)


@operation(like_first, ANY, ANY)
def add(builder: Any, first: Any, second: Any) -> Any:
    whole = isinstance(first.type.element, ir.IntType)
    return builder.add(first, second) if whole else builder.fadd(first, second)


@operation(like_first, ANY, ANY)
def smaller(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(_compare(builder, "<", first, second), first, second)


@operation(like_first, ANY, ANY)
def larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(_compare(builder, ">", first, second), first, second)


@operation(like_first, ANY, ANY, ANY, ANY)
def if_less(builder: Any, first: Any, second: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(_compare(builder, "<", first, second), then, otherwise)


@operation(types.int64, ANY, ANY)
def at_most(builder: Any, first: Any, second: Any) -> Any:
    """One bit for each lane."""
    flags = _compare(builder, "<=", first, second)
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), INT64)


@operation(types.float64, DOUBLES)
def smallest(builder: Any, values: Any) -> Any:
    name = f"llvm.vector.reduce.fmin.v{WIDTH}f64"
    return call(builder, name, ir.DoubleType(), values, fastmath=("nnan",))


@operation(DOUBLES, DOUBLES, DOUBLES, DOUBLES)
def infinite_where_equal(builder: Any, values: Any, first: Any, second: Any) -> Any:
    infinite = values.type([math.inf] * WIDTH)
    return builder.select(_compare(builder, "==", first, second), infinite, values)


@operation(DOUBLES, DOUBLES, DOUBLES, DOUBLES, types.boolean)
def add_gap(builder: Any, total: Any, first: Any, second: Any, manhattan: Any) -> Any:
    """The total plus the absolute or the squared difference.

    A fused multiply-add would be quicker, but would settle ties differently where there is none.
    """
    gap = builder.fsub(first, second)
    absolute = builder.fadd(total, call_on_doubles(builder, "fabs", gap))
    return builder.select(manhattan, absolute, builder.fadd(total, builder.fmul(gap, gap)))
