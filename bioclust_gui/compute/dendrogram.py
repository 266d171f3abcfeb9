"""Trees in the form of scipy's linkage matrix.

Leaves are the rows 0 to n - 1. Line i holds the two children, the height and the size of node
n + i, and heights never fall. Parts that nothing links are joined last, at an infinite height.
"""

import numpy as np
from numba import int64

from bioclust_gui.compute.jit import kernel
from bioclust_gui.compute.neighbours.union_find import find, singletons
from bioclust_gui.core.arrays import Floats, Ints, read_only


def from_merges(order: Ints, ends: Ints, heights: Floats) -> Floats:
    """The tree of merges that are each given by a row from either side, children first.

    The order holds all rows. Parts that are left over are joined in the order of their first ones.
    """
    rising = np.argsort(heights, kind="stable")
    tree = np.full((max(len(order) - 1, 0), 4), np.inf)
    tree[: len(heights), 2] = heights[rising]
    ends = ends[rising].astype(np.int64)
    if len(ends) < len(tree):
        ends = np.vstack([ends, np.column_stack([order[:-1], order[1:]])])
    _name_nodes(ends, singletons(len(order)), singletons(len(order)), tree)
    return tree


def leaf_order(tree: Floats) -> Ints:
    """The rows from left to right, with each node's first child on the left."""
    return _laid_out(tree)[0]


def merged_rows(tree: Floats) -> Ints:
    """For each merge, a row from either side."""
    order, starts = _laid_out(tree)
    return order[starts[tree[:, :2].astype(np.int64)]]


def _laid_out(tree: Floats) -> tuple[Ints, Ints]:
    """The order of the leaves, and where each node starts in it."""
    rows = len(tree) + 1
    starts, order = np.zeros(2 * rows - 1, np.int64), np.empty(rows, np.int64)
    _find_starts(read_only(tree), starts)
    order[starts[:rows]] = np.arange(rows)
    return order, starts


def ordered(tree: Floats, scores: Floats) -> Floats:
    """The same tree with the child of the lower mean score first. There is a score for each row."""
    turned = np.array(tree, np.float64, order="C")
    _turn(turned, np.concatenate([scores, np.zeros(len(tree))]))
    return turned


@kernel
def _size(tree: Floats, node: int) -> int:
    return 1 if node <= len(tree) else int(tree[node - len(tree) - 1, 3])


@kernel
def _name_nodes(ends: Ints, parent: Ints, nodes: Ints, tree: Floats) -> None:
    line = 0
    for merge in range(len(ends)):
        first, second = find(parent, ends[merge, 0]), find(parent, ends[merge, 1])
        if first != second:
            a, b = int64(nodes[first]), int64(nodes[second])
            tree[line, 0], tree[line, 1] = min(a, b), max(a, b)
            tree[line, 3] = _size(tree, a) + _size(tree, b)
            parent[second], nodes[first] = first, len(parent) + line
            line += 1


@kernel
def _find_starts(tree: Floats, starts: Ints) -> None:
    for line in range(len(tree) - 1, -1, -1):
        left, right = int(tree[line, 0]), int(tree[line, 1])
        starts[left] = starts[len(tree) + 1 + line]
        starts[right] = starts[left] + _size(tree, left)


@kernel
def _turn(tree: Floats, totals: Floats) -> None:
    for line in range(len(tree)):
        left, right = int(tree[line, 0]), int(tree[line, 1])
        totals[len(tree) + 1 + line] = totals[left] + totals[right]
        if totals[right] / _size(tree, right) < totals[left] / _size(tree, left):
            tree[line, 0], tree[line, 1] = right, left
