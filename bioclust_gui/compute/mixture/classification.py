"""Holding rows against a fitted mixture: which component, and how likely."""

import numpy as np

from bioclust_gui.compute.centres.rows import over_rows
from bioclust_gui.compute.mixture.expectation import classify, make_scratch
from bioclust_gui.compute.mixture.maximisation import (
    FORMS,
    Gaussians,
    linearise,
    make_room,
    term_count,
)
from bioclust_gui.compute.mixture.mixture import Mixture
from bioclust_gui.compute.mixture.observations import Observations
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Work


def _linearised(mixture: Mixture, totals: Floats) -> tuple[Floats, float]:
    form, (k, columns) = FORMS.index(mixture.form), mixture.means.shape
    coefficients = np.zeros((k, term_count(form, columns)))
    gaussians = Gaussians(*map(np.array, (mixture.weights, mixture.means, mixture.factors)))
    return coefficients, linearise(gaussians, form, totals, coefficients, make_room(columns, form))


def likelihood_of(mixture: Mixture, rows: Observations) -> Work[float]:
    coefficients, shared = _linearised(mixture, rows.totals(FORMS.index(mixture.form)))
    return shared + (yield from rows.expect(coefficients))[0]


def classified(mixture: Mixture, points: Floats) -> Work[tuple[Ints, Floats]]:
    coefficients, _ = _linearised(mixture, np.zeros(0))
    labels, probabilities = np.empty(len(points), np.int32), np.empty(len(points))

    def visit(start: int, stop: int) -> None:
        tiles = mixture.subspace.tiled(points, np.arange(start, stop))
        scratch = make_scratch(coefficients.shape, mixture.means.shape[1])
        classify(tiles, coefficients, scratch, labels[start:stop], probabilities[start:stop])

    yield from over_rows(len(points), points.shape[1] + 8 + coefficients.size // 16, visit)
    return labels, probabilities
