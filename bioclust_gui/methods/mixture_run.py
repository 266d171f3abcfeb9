"""A run of the Gaussian mixture, and its frames for whoever watches."""

import math

import numpy as np

from bioclust_gui.compute.mixture.classification import likelihood_of
from bioclust_gui.compute.mixture.history import history
from bioclust_gui.compute.mixture.search import Fit, fit
from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.frame import Frame
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.wording import counted
from bioclust_gui.core.work import Work
from bioclust_gui.methods.centre_settings import MAX_ITER, SEED
from bioclust_gui.methods.method import Solution
from bioclust_gui.methods.mixture import STARTS
from bioclust_gui.methods.mixture_choice import settle
from bioclust_gui.methods.models import Components
from bioclust_gui.methods.problem import Problem

FEWEST_FRAMES, MOST_FRAMES = 6, 40
FRAMED_CELLS = 40_000_000  # over all frames, each of which labels every row


def solve(problem: Problem, recipe: Recipe) -> Work[Solution]:
    k, form, reason, warning = yield from settle(problem, recipe)
    rows = problem.geometry()
    found = yield from fit(rows, k, form, recipe[SEED], recipe[STARTS], recipe[MAX_ITER])
    has_rows = np.bincount(found.labels, minlength=k) > 0
    used, labels = np.flatnonzero(has_rows), np.cumsum(has_rows, dtype=np.int32)[found.labels] - 1
    mixture, objective = found.mixture.only(used), _objective(problem, found.likelihood)
    if problem.watched:
        yield from _show_history(problem, found, used)
        yield Frame(labels, objective, mixture.centres, shapes=mixture, iteration=found.iterations)
    return Solution(
        labels,
        len(used),
        Components(mixture.centres, mixture),
        objective=objective,
        iterations=found.iterations,
        converged=found.converged,
        resolved={"k": k, "covariance": form},
        reason=reason,
        remarks=_remarks(found, len(used)),
        warning=warning,
    )


def _objective(problem: Problem, likelihood: float) -> float:
    return problem.geometry().points.size * math.log(problem.unit) - likelihood


def _show_history(problem: Problem, found: Fit, used: Ints) -> Work[None]:
    points, rows = problem.geometry().points, found.runs[-1].rows
    most = min(max(FRAMED_CELLS // points.size, FEWEST_FRAMES), MOST_FRAMES)
    for iteration, mixture in history(found, most):
        likelihood = (yield from likelihood_of(mixture, rows)) + rows.count * found.layout.outside
        shown = mixture.only(used)
        labels, _ = yield from shown.classify(points)
        objective = _objective(problem, likelihood)
        yield Frame(labels, objective, shown.centres, shapes=shown, iteration=iteration)


def _remarks(found: Fit, clusters: int) -> tuple[str, ...]:
    remarks, k = [], len(found.mixture.weights)
    if len(found.runs) > 1:
        remarks.append(
            f"Starts were compared on a sample of {found.runs[0].rows.count:,} rows, "
            "and the best was then fitted to all rows."
        )
    if (directions := found.mixture.subspace.directions) is not None:
        remarks.append(
            "The columns are too many for a covariance matrix of them all, so the mixture was "
            f"fitted to the first {counted(len(directions), 'principal component')}."
        )
    if clusters < k:
        remarks.append(
            f"Of the {k} components, {k - clusters} had no row for which it was the most "
            f"probable, which leaves {counted(clusters, 'cluster')}."
        )
    return tuple(remarks)
