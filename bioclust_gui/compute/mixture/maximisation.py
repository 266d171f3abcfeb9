"""The M step: from moments to Gaussians, and from Gaussians to the coefficients of the E step.

A mixture's likelihood has no maximum, since a component can shrink onto a few rows. Two things
stop that. No variance falls below its column's floor, and a component with too few rows to have
a shape makes up the missing rows from the pooled covariance.
"""

import math
from typing import NamedTuple

import numpy as np

from bioclust_gui.compute.jit import bare_kernel, inlined
from bioclust_gui.core.arrays import Floats

FORMS = ("spherical", "diagonal", "tied", "full")  # kernels know a form by its place here
SPHERICAL, DIAGONAL, TIED, FULL = range(4)
_ROUNDING = 1e-11  # of a mean square: a smaller variance is lost in the subtraction
_NO_ROWS = 1e-10


class Gaussians(NamedTuple):
    weights: Floats
    means: Floats
    # The lower Cholesky factor of each covariance; one in all if tied. Where covariances are
    # diagonal, a factor is a single line of standard deviations.
    factors: Floats


def term_count(form: int, columns: int) -> int:
    if form == FULL:
        return (columns + 1) * (columns + 2) // 2
    return 1 + columns * (1 if form == TIED else 2)


def make_gaussians(k: int, columns: int, form: int) -> Gaussians:
    shape = 1 if form == TIED else k, columns if form >= TIED else 1, columns
    return Gaussians(np.zeros(k), np.zeros((k, columns)), np.zeros(shape))


@inlined
def _term(columns: int, i: int, j: int) -> int:
    """Where the product of two columns is, for j up to i."""
    return 1 + columns + i if i == j else 1 + 2 * columns + i * (i - 1) // 2 + j


@inlined
def _factorise(matrix: Floats, floors: Floats, means: Floats) -> None:
    """Cholesky's method in place. The floors bound each column's variance given those before."""
    size = len(matrix)
    for j in range(size):
        for i in range(j):  # the upper triangle holds the work, so that loops run along lines
            matrix[i, j] = matrix[j, i]
    for j in range(size):
        pivot = math.sqrt(max(matrix[j, j], floors[j], _ROUNDING * means[j]))
        line = matrix[j, j + 1 :]
        matrix[j, j] = pivot
        for i in range(len(line)):
            line[i] /= pivot
        for i in range(len(line)):
            target, source, factor = matrix[j + 1 + i, j + 1 + i :], line[i:], line[i]
            for at in range(len(target)):
                target[at] -= factor * source[at]
        for i in range(j + 1, size):
            matrix[i, j], matrix[j, i] = matrix[j, i], 0.0


@bare_kernel
def maximise(
    moments: Floats, form: int, floors: Floats, totals: Floats, found: Gaussians, room: Floats
) -> None:
    """Totals are the full moments of all rows, which only the tied form reads."""
    weights, means, factors = found
    k, columns = means.shape
    rows, squares = 0.0, room[-1]
    for c in range(k):
        rows += moments[c, 0]
    for c in range(k):
        weights[c] = max(moments[c, 0], _NO_ROWS) / rows
        for i in range(columns):
            means[c, i] = moments[c, 1 + i] / max(moments[c, 0], _NO_ROWS)
    enough = columns + 2.0 if form == FULL else 3.0
    for i in range(columns):
        for j in range(0 if form >= TIED else i, i + 1):
            term, line = _term(columns, i, j), i if form >= TIED else 0
            pooled = totals[term] if form == TIED else 0.0
            for c in range(k):
                scatter = -moments[c, 1 + i] * means[c, j]
                if form != TIED:
                    scatter += moments[c, term]
                    factors[c, line, j] = scatter
                pooled += scatter
            if form == TIED:
                factors[0, i, j] = pooled / rows
                continue
            for c in range(k):
                missing = max(enough - moments[c, 0], 0.0)
                scatter = factors[c, line, j] + missing * pooled / rows
                factors[c, line, j] = scatter / (moments[c, 0] + missing)
    for c in range(len(factors)):
        for i in range(columns):
            term = _term(columns, i, i)
            if form == TIED:
                squares[i] = totals[term] / rows
            else:
                squares[i] = moments[c, term] / max(moments[c, 0], _NO_ROWS)
        if form >= TIED:
            _factorise(factors[c], floors, squares)
            continue
        variances, mean = factors[c, 0], 0.0
        for i in range(columns):
            variances[i] = max(variances[i], floors[i], _ROUNDING * squares[i])
            mean += variances[i] / columns
        for i in range(columns):
            variances[i] = math.sqrt(mean if form == SPHERICAL else variances[i])


@inlined
def _invert(factor: Floats, inverse: Floats, precision: Floats) -> None:
    """The lower triangles of a factor's inverse, and of the inverse of its covariance."""
    for i in range(len(factor)):
        line = inverse[i]
        for j in range(i + 1):
            line[j] = precision[i, j] = 0.0
        line[i] = 1.0
        for m in range(i):
            earlier, times = inverse[m], factor[i, m]
            for j in range(m + 1):
                line[j] -= times * earlier[j]
        for j in range(i + 1):
            line[j] /= factor[i, i]
        for m in range(i + 1):
            target, times = precision[m], line[m]
            for j in range(m + 1):
                target[j] += times * line[j]


def make_room(columns: int, form: int) -> Floats:
    return np.zeros((2 * columns + 1 if form >= TIED else 1, columns))


@bare_kernel
def linearise(
    gaussians: Gaussians, form: int, totals: Floats, coefficients: Floats, room: Floats
) -> float:
    """Fill in what multiplies each term in each log density.

    Tied components share their squared terms. Those are left out, and their sum over the rows
    of `totals` is returned.
    """
    weights, means, factors = gaussians
    k, columns = means.shape
    inverse, precision, shared = room[:columns], room[columns:], 0.0
    for c in range(k):
        factor, own, mean = factors[min(c, len(factors) - 1)], coefficients[c], means[c]
        if form == FULL or (form == TIED and c == 0):
            _invert(factor, inverse, precision)
        constant = math.log(weights[c]) - columns * math.log(2 * math.pi) / 2
        for i in range(columns):
            if form < TIED:
                constant -= math.log(factor[0, i])
                own[1 + columns + i] = -0.5 / factor[0, i] ** 2
                own[1 + i] = mean[i] / factor[0, i] ** 2
                continue
            constant -= math.log(factor[i, i])
            own[1 + i] = 0.0
            for j in range(i + 1):
                own[1 + i] += precision[i, j] * mean[j]
                if j < i:
                    own[1 + j] += precision[i, j] * mean[i]
                squared = -precision[i, j] * (0.5 if i == j else 1.0)
                if form == FULL:
                    own[_term(columns, i, j)] = squared
                elif c == 0 and len(totals):
                    shared += squared * totals[_term(columns, i, j)]
        for i in range(columns):
            constant -= own[1 + i] * mean[i] / 2
        own[0] = constant
    return shared
