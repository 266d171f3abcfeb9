"""How far a search of much wide data may be pruned, judged on samples of the tree's leaves."""

import numpy as np

from bioclust_gui.compute.neighbours import leaf_search
from bioclust_gui.compute.neighbours.tree import Tree, leaves
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Progress, Work, silently

_FEWEST_ROWS, _FEWEST_COLUMNS = 60_000, 8  # below either, the search is always exact
_AFFORDABLE = 30_000_000  # leaves looked into, times columns: about a second
_SAMPLE = 64  # leaves
_STEPS = [1.25**step for step in range(1, 16)]
_AIM, _LEAST = 0.98, 0.965  # the margin over 95% is for the error of sampling
_TRYING = Progress("Trying a quicker search for neighbours")


def choose_pruning(points: Floats, tree: Tree, k: int) -> Work[tuple[float, float | None]]:
    """The pruning, and its recall on rows that did not choose it; or 1 and None to be exact.

    The k nearest include each row itself, which the recall does not count.
    """
    if len(tree.rows) < _FEWEST_ROWS or len(tree.columns) < _FEWEST_COLUMNS or k < 2:
        return 1.0, None
    nodes = leaves(tree)
    sample = nodes[np.linspace(0, len(nodes) - 1, 2 * _SAMPLE).astype(np.int64)]

    def searched(own: Ints, pruning: float) -> Work[tuple[Floats, float]]:
        lists = yield from silently(
            leaf_search.search(points, tree, own, tree, k, pruning), _TRYING
        )
        places = np.concatenate([np.arange(tree.start[leaf], tree.stop[leaf]) for leaf in own])
        return lists.rdists[places, 1:], float(lists.scans[own].mean())

    def recall(own: Ints, pruning: float, exact: Floats) -> Work[float]:
        found, _ = yield from searched(own, pruning)
        return float((found <= exact[:, -1:]).mean())

    exact, scans = yield from searched(sample[::2], 1.0)
    if scans * len(nodes) * len(tree.columns) <= _AFFORDABLE:
        return 1.0, None
    low, high = 0, len(_STEPS)
    while low < high:
        middle = (low + high) // 2
        enough = (yield from recall(sample[::2], _STEPS[middle], exact)) >= _AIM
        low, high = (middle + 1, high) if enough else (low, middle)
    exact, _ = yield from searched(sample[1::2], 1.0)
    for pruning in reversed(_STEPS[:low]):
        if (measured := (yield from recall(sample[1::2], pruning, exact))) >= _LEAST:
            return pruning, measured
    return 1.0, None
