"""Products and exponentials of whole vectors. Nothing is fused, so every processor agrees."""

import math
from typing import Any

from llvmlite import ir

from bioclust_gui.compute.simd.codegen import INT64, operation
from bioclust_gui.compute.simd.vectors import DOUBLES, WIDTH

_ROUNDER = 1.5 * 2**52  # adding it leaves the nearest integer in the low bits
_NEGLIGIBLE = -40.0  # a power whose exponential vanishes beside 1


@operation(DOUBLES, DOUBLES, DOUBLES)
def subtract(builder: Any, first: Any, second: Any) -> Any:
    return builder.fsub(first, second)


@operation(DOUBLES, DOUBLES, DOUBLES)
def multiply(builder: Any, first: Any, second: Any) -> Any:
    return builder.fmul(first, second)


@operation(DOUBLES, DOUBLES, DOUBLES)
def divide(builder: Any, first: Any, second: Any) -> Any:
    return builder.fdiv(first, second)


@operation(DOUBLES, DOUBLES)
def exp_of_negative(builder: Any, power: Any) -> Any:
    """e to powers of 0 or less, to 11 digits. What would vanish beside 1 is exactly 0."""

    def every(value: float) -> Any:
        return power.type([value] * WIDTH)

    counts = builder.fcmp_ordered(">", power, every(_NEGLIGIBLE))
    power = builder.select(counts, power, every(0.0))
    rounded = builder.fadd(builder.fmul(power, every(1 / math.log(2))), every(_ROUNDER))
    doublings = builder.fsub(rounded, every(_ROUNDER))
    rest = builder.fsub(power, builder.fmul(doublings, every(math.log(2))))
    series = every(1 / math.factorial(9))
    for term in range(8, -1, -1):
        series = builder.fadd(builder.fmul(series, rest), every(1 / math.factorial(term)))
    bits = ir.VectorType(INT64, WIDTH)
    exponent = builder.shl(builder.bitcast(rounded, bits), bits([52] * WIDTH))
    scaled = builder.bitcast(builder.add(builder.bitcast(series, bits), exponent), power.type)
    return builder.select(counts, scaled, every(0.0))
