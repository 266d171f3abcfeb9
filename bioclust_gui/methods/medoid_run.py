"""A run of k-medoids, on any distance."""

import numpy as np

from bioclust_gui.compute.centres import fasterpam, pairs
from bioclust_gui.compute.centres.rows import sample, too_few_rows
from bioclust_gui.compute.centres.subsample import Solver, Subsample, medoid_solver
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.dataset import RowNote
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.frame import Frame
from bioclust_gui.core.parameter_scan import ParameterScan
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import Progress, Work, silently
from bioclust_gui.methods import choose_k
from bioclust_gui.methods.centre_settings import CENTRES, INIT, MAX_ITER, REFINE, SEED, K
from bioclust_gui.methods.lloyd_run import subsample_of
from bioclust_gui.methods.method import Solution
from bioclust_gui.methods.models import Medoids
from bioclust_gui.methods.problem import Problem
from bioclust_gui.methods.refinement import REFINING, caption, heirs, improvement, worth_showing

WHOLE, SAMPLE = 12_000, 6_000  # the most rows that are all compared, and the sample beyond that
COMPARING = Progress("Comparing the rows")


def scan(problem: Problem, recipe: Recipe) -> Work[ParameterScan]:
    return choose_k.scan(_sweep_inputs, "", problem, recipe)


def _sweep_inputs(
    problem: Problem, metric: str, top: int, rng: np.random.Generator
) -> Work[tuple[Subsample, Solver, int]]:
    subsample = yield from subsample_of(problem, 0, rng)
    return subsample, medoid_solver(subsample, rng), 1


def solve(problem: Problem, recipe: Recipe) -> Work[Solution]:
    space, k = problem.space, recipe[K]
    order = space.sound(problem.order())
    rng = np.random.default_rng(recipe[SEED])
    if problem.points is not None:
        problem.geometry().require(k)
    starts = yield from _starting_rows(problem, order, recipe, rng)
    whole = pairs.affordable_rows(space, 60, 1000, WHOLE)
    rows = sample(order, len(order) if len(order) <= whole else min(whole, SAMPLE), rng)
    rows = np.concatenate((starts, rng.permutation(rows[~np.isin(rows, starts)])))
    matrix, _ = yield from silently(pairs.matrix(space, rows), COMPARING)
    run = fasterpam.Swapping(matrix, np.arange(k))
    yield from _show(problem, rows[run.medoids])
    iterations = 0
    while iterations < recipe[MAX_ITER] and (yield from run.swap(1 + k // 10)):
        iterations += 1
        yield from _show(problem, rows[run.medoids])
    medoids, remarks = run.medoids, []
    if len(rows) < len(order):
        remarks.append(
            f"The medoids were chosen on a random sample of {len(rows):,} of the {space.rows:,} "
            "rows, and every row then joined the nearest."
        )
    if recipe[REFINE] and recipe.given(CENTRES) is None and run.converged:
        patience = int(np.clip(2e8 / matrix.size, 2, 20))
        steps = yield from silently(fasterpam.refine(run, patience, rng), REFINING)
        costs = [step.cost for step in steps]
        for step in worth_showing(costs, run.cost):
            new = steps[step].medoids
            places, jumped = heirs(matrix[np.ix_(np.concatenate((new, medoids)), medoids)])
            medoids = new[places]
            yield from _show(
                problem, rows[medoids], caption(len(jumped), costs[step] / run.cost), jumped
            )
        remarks += improvement(min(costs, default=run.cost), run.cost)
    last = yield from _frame(problem, rows[medoids])
    lost = np.flatnonzero(last.labels < 0)
    return Solution(
        last.labels,
        k,
        Medoids(rows[medoids], last.centres),
        objective=last.objective,
        iterations=iterations,
        converged=run.converged,
        resolved={"k": k},
        remarks=tuple(remarks),
        row_notes=(RowNote("noise: it cannot be compared with any medoid", lost),)
        if len(lost)
        else (),
    )


def _starting_rows(
    problem: Problem, order: Ints, recipe: Recipe, rng: np.random.Generator
) -> Work[Ints]:
    """k rows, none at distance zero from another. All rows have a chance, sampled or not."""
    given = recipe.given(CENTRES)
    if given is not None and problem.points is None:
        raise InputError(
            "Starting centres are coordinates, and these data have only distances. Leave them out.",
            setting="centres",
            remedy=Remedy("Clear the centres", {"centres": None}),
        )
    starts: list[int] = []
    gaps = np.full(len(order), np.inf)  # from each row of the order to its nearest start
    while len(starts) < recipe[K]:
        if not gaps.any():
            raise too_few_rows(recipe[K], len(starts))
        if given is not None:
            run = yield from problem.geometry().start(np.array([given[len(starts)]]))
            place = int(np.where(gaps > 0, (yield from run.costs())[order], np.inf).argmin())
        else:
            place = fasterpam.draw(gaps > 0 if recipe[INIT] == "random" else _chances(gaps), rng)
        starts.append(order[place])
        _, distances = yield from pairs.nearest(problem.space, order[place : place + 1])
        np.minimum(gaps, distances[order], out=gaps)
    return np.array(starts)


def _chances(gaps: Floats) -> Floats:
    return np.minimum(gaps / (gaps.max(where=gaps < np.inf, initial=0) or 1), 2)


def _frame(
    problem: Problem, medoids: Ints, words: str = "", jumped: tuple[int, ...] = ()
) -> Work[Frame]:
    labels, distances = yield from pairs.nearest(problem.space, medoids)
    reached = distances < np.inf
    labels[~reached] = -1
    centres = None if problem.points is None else problem.points[medoids]
    return Frame(labels, float(distances.sum(where=reached)), centres, medoids, words, jumped)


def _show(
    problem: Problem, medoids: Ints, words: str = "", jumped: tuple[int, ...] = ()
) -> Work[None]:
    if problem.watched:
        yield (yield from _frame(problem, medoids, words, jumped))
