"""Questions about the points of one leaf, asked and answered with a bit for each point."""

from numba import uint64

from bioclust_gui.compute.jit import inlined
from bioclust_gui.compute.neighbours.blocks import Four
from bioclust_gui.compute.neighbours.tree import Tree
from bioclust_gui.compute.simd.scalars import lowest_bit
from bioclust_gui.compute.simd.vectors import (
    WIDTH,
    Lanes,
    add_gap,
    larger,
    load,
    load_repeated,
    repeat,
    smaller,
)

LANE_BITS = (1 << WIDTH) - 1


@inlined
def everyone(tree: Tree, leaf: int) -> int:
    return ~(-2 << (tree.stop[leaf] - tree.start[leaf] - 1))


@inlined
def next_four(mask: int, start: int) -> tuple[Four, int]:
    """The places of the lowest four bits, the first repeated if they run out; and the rest."""
    first = lowest_bit(mask)
    mask &= mask - 1
    second = lowest_bit(mask) if mask else first
    mask &= mask - 1
    third = lowest_bit(mask) if mask else first
    mask &= mask - 1
    fourth = lowest_bit(mask) if mask else first
    return (start + first, start + second, start + third, start + fourth), mask & (mask - 1)


@inlined
def rdist_to_box(own: Tree, place: int, other: Tree, node: int) -> Lanes:
    """From WIDTH consecutive points to the nearest part of a node's box."""
    total = repeat(0.0)
    width = len(own.columns)
    for column in range(width):
        values = load(own.columns, column * own.columns.shape[1] + place)
        low = load_repeated(other.low, node * width + column)
        high = load_repeated(other.high, node * width + column)
        total = add_gap(total, values, smaller(larger(values, low), high), own.manhattan)
    return total


@inlined
def rdist_between_boxes(own: Tree, first: int, other: Tree, second: int) -> float:
    total = 0.0
    a, b = uint64(first), uint64(second)
    for column in range(len(own.columns)):
        above = own.low[a, column] - other.high[b, column]
        below = other.low[b, column] - own.high[a, column]
        gap = max(max(above, below), 0.0)
        total += gap if own.manhattan else gap * gap
    return total


@inlined
def rdist_across(tree: Tree, node: int) -> float:
    total = 0.0
    for column in range(len(tree.columns)):
        side = tree.high[node, column] - tree.low[node, column]
        total += side if tree.manhattan else side * side
    return total
