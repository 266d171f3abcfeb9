"""How alike two labellings are, and over which values of a setting they stay so."""

from collections.abc import Callable

import numpy as np

from bioclust_gui.core.arrays import Ints

AGREEING = 0.9  # the least adjusted Rand index between the ends of a range that is called stable


def adjusted_rand_index(first: Ints, second: Ints, repeats: Ints | None = None) -> float:
    """Hubert and Arabie (1985). Noise, -1, is a label like any other."""

    def pairs(codes: Ints) -> float:
        counts = np.bincount(np.unique(codes, return_inverse=True)[1], repeats).astype(float)
        return float((counts * (counts - 1)).sum()) / 2

    both = pairs(first.astype(np.int64) * (int(second.max(initial=0)) + 2) + second)
    rows = len(first) if repeats is None else int(repeats.sum())
    return index_of_pairs(both, pairs(first), pairs(second), rows)


def index_of_pairs(both: float, one: float, other: float, rows: int) -> float:
    """The same, from how many pairs are together in both labellings and in each."""
    chance = one * other / max(rows * (rows - 1) / 2, 1)
    best = (one + other) / 2
    return 1.0 if best == chance else (both - chance) / (best - chance)


def plateaus(steps: int, alike: Callable[[int, int], bool]) -> list[range]:
    """For each step, itself and the steps that follow for as long as they are like it."""
    stops = (
        next((later for later in range(first + 1, steps) if not alike(first, later)), steps)
        for first in range(steps)
    )
    return [range(first, stop) for first, stop in enumerate(stops)]
