"""Plain references and small tables for the tests of k-means and its relatives."""

from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from bioclust_gui.core.frame import Frame
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import drain
from bioclust_gui.methods.problem import Problem
from bioclust_gui.metrics import METRICS


def clumps(centres, size=60, spread=0.1, seed=0):
    rng = np.random.default_rng(seed)
    return rng.permutation(rng.normal(np.repeat(centres, size, axis=0), spread))


def lattice(*sides):
    return np.indices(sides).reshape(len(sides), -1).T.astype(float)


def problem_of(points, metric="euclidean", unit=1.0):
    points = np.ascontiguousarray(points, dtype=float)
    return Problem(drain(METRICS[metric].build(None, points, unit, Recipe({}))), points, unit)


def problem_from_matrix(matrix):
    return Problem(Space(len(matrix), lambda a, b: matrix[np.ix_(a, b)]), None)


def recipe_of(method, **settings):
    return Recipe({parameter.name: parameter.default for parameter in method.parameters} | settings)


def solve(method, data, **settings):
    problem = data if isinstance(data, Problem) else problem_of(data, method.metric or "euclidean")
    return drain(method.run(problem, recipe_of(method, **settings)))


def watch(method, points, **settings):
    """The solution and its frames."""
    frames = []

    def keep(event):
        if isinstance(event, Frame):
            frames.append(replace(event, labels=event.labels.copy()))

    problem = replace(problem_of(points, method.metric or "euclidean"), watched=True)
    return drain(method.run(problem, recipe_of(method, **settings)), keep), frames


def plain_lloyd(points, centres, limit=300, metric="sqeuclidean", middle=np.mean):
    """Labels, centres and iterations, or None if a centre ever loses all its rows."""
    labels = cdist(points, centres, metric).argmin(axis=1)
    iteration = 0
    while iteration < limit:
        iteration += 1
        if len(set(labels)) < len(centres):
            return None
        centres = np.array([middle(points[labels == at], axis=0) for at in range(len(centres))])
        labels, before = cdist(points, centres, metric).argmin(axis=1), labels
        if np.array_equal(labels, before):
            break
    return labels, centres, iteration
