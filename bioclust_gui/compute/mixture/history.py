"""The way from the best start to a fit, for whoever watches. It is made again, and not stored."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bioclust_gui.compute.mixture.em import Run
from bioclust_gui.compute.mixture.mixture import Mixture
from bioclust_gui.compute.mixture.search import Fit, mixture_of


def history(fit: Fit, most: int) -> Iterator[tuple[int, Mixture]]:
    """Up to so many iterations and their mixtures, mostly early ones, and never the last.

    Iteration 0 is the start: equal spheres, under which each row belongs to its nearest centre.
    Only the first run is made again, since a second one merely fits the rows outside the sample.
    """
    first = fit.runs[0]
    run = Run(first.rows, first.form, first.start)
    start = mixture_of(fit.layout, run)
    k, columns = start.means.shape
    variances = np.square(start.factors).sum(axis=(1, 2)) / columns
    radius = np.sqrt((start.weights * variances).sum())
    factors = np.full((k, 1, columns), radius)
    yield 0, replace(start, form="spherical", weights=np.full(k, 1 / k), factors=factors)
    if (last := min(first.iterations, fit.iterations - 1)) < 1:
        return
    spaced = np.maximum(np.geomspace(1, last, most - 1).round(), np.arange(1, most))
    for iteration in np.unique(spaced.clip(1, last)).astype(int).tolist():
        while run.advance(-1.0, iteration):
            pass
        yield iteration, mixture_of(fit.layout, run)
