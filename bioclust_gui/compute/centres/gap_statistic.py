"""Whether k clusters are more than any data would give.

This follows the gap statistic (Tibshirani, Walther and Hastie 2001), whose reference is a box along
the principal axes. The margin that it must be beaten by is empirical, and not from the paper.
"""

import numpy as np

from bioclust_gui.compute.centres.means import Means
from bioclust_gui.compute.centres.subsample import Subsample, lloyd_solver
from bioclust_gui.compute.pca import principal_axes, product
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Work


def beats_chance(subsample: Subsample, k: int, rng: np.random.Generator) -> Work[bool]:
    """Whether one cluster stands apart, or all are tighter than in even data of the same spread.

    Even filling is the stricter test, since a Gaussian cloud splits less well.
    """
    points = subsample.coordinates + subsample.dither
    rows, axes = points.shape
    spreads = points.var(axis=0) * rows
    # No k centres take up the spread beyond k - 1 axes, and in wide data it would drown the rest.
    # A little stays in, so that what is left is never mere rounding.
    unavoidable = spreads[k - 1 :].sum() - 0.1 * spreads[k - 1 : k].sum()

    def solved(data: Floats) -> Work[tuple[Ints, float]]:
        solve = lloyd_solver(Means(data), rng)
        yield from solve(k - 1)
        labels, cost = yield from solve(k)
        return labels, cost - unavoidable

    labels, observed = yield from solved(points)
    if rows >= max(30 * k, 3 * axes) and _one_stands_apart(points, labels):
        return True
    by_chance = []
    for _ in range(5 if rows < 300 else 1):
        by_chance.append((yield from solved(_evenly_filled(rows, spreads, rng)))[1])
    # Chance alone makes few rows look clumped, the more so in few columns.
    needed = np.exp(min(0.6, 0.1 + max(1.2, 3 / axes) / rows**0.5))
    return bool(np.mean(by_chance) >= needed * observed)


def _evenly_filled(rows: int, spreads: Floats, rng: np.random.Generator) -> Floats:
    even = rng.random((rows, len(spreads)))
    even -= even.mean(axis=0)
    found, directions = principal_axes(product(even.T, even), len(spreads))
    # Gives each axis exactly the data's spread, while turning the box as little as possible.
    return product(even, product(directions / np.sqrt(found), directions.T) * np.sqrt(spreads))


def _one_stands_apart(points: Floats, labels: Ints) -> bool:
    """Whether empty space parts a cluster from its nearest. Tightness overlooks a small one."""
    groups = [points[labels == label] for label in np.flatnonzero(np.bincount(labels) >= 3)]
    means = np.array([group.mean(axis=0) for group in groups])
    for own, mean in zip(groups, means, strict=True):
        for nearest in np.argsort(np.square(means - mean).sum(axis=1))[1:2]:
            line = means[nearest] - mean
            here, there = ((group * line).sum(axis=1) for group in (own, groups[nearest]))
            if there.min() - here.max() > 2 * max(here.std(), there.std()):
                return True
    return False
