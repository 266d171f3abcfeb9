"""A run of k-means or k-medians: start, settle, refine, and show each step to whoever watches."""

import numpy as np

from bioclust_gui.compute.centres import breathing, seeding
from bioclust_gui.compute.centres.lloyd import Geometry, Run
from bioclust_gui.compute.centres.means import Means
from bioclust_gui.compute.centres.medians import Medians
from bioclust_gui.compute.centres.subsample import (
    FEW_VALUES,
    MOST_COLUMNS,
    Solver,
    Subsample,
    lloyd_solver,
    make_subsample,
)
from bioclust_gui.compute.neighbours.blocks import distances
from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.method import Frame, Solution
from bioclust_gui.core.parameter_scan import ParameterScan
from bioclust_gui.core.problem import Problem
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import Work, silently
from bioclust_gui.methods import choose_k
from bioclust_gui.methods.centre_settings import MAX_ITER
from bioclust_gui.methods.refinement import REFINING, caption, heirs, remark, worth_showing

GEOMETRIES: dict[str, type[Geometry]] = {"euclidean": Means, "manhattan": Medians}
SURVEYED = 200_000  # rows x columns, roughly, on which k is chosen


def rows_of(geometry: type[Geometry], problem: Problem) -> Geometry:
    """The problem's rows, with their order and codes kept for later runs."""
    assert problem.points is not None
    if geometry not in problem.memo:
        problem.memo[geometry] = geometry(problem.points)
    return problem.memo[geometry]


def row_order(problem: Problem) -> Ints:
    """All rows, in an order that owes nothing to the file's wherever that is possible."""
    if problem.points is not None:
        return rows_of(Means, problem).order
    space = problem.space
    return space.sorted_rows() if space.sorted_rows else np.arange(space.rows)


def subsample_of(problem: Problem, size: int, rng: np.random.Generator) -> Work[Subsample]:
    also: Ints = np.zeros(0, np.int64)
    # Where nearly all rows are repeats, a sample could miss the few that differ.
    if problem.points is not None and (rows := rows_of(Means, problem)).distinct <= FEW_VALUES:
        also = rows.unique
    return make_subsample(problem.space, problem.space.sound(row_order(problem)), size, rng, also)


def guide(metric: str, problem: Problem, recipe: Recipe) -> Work[ParameterScan]:
    geometry = GEOMETRIES[metric]

    def prepare(top: int, rng: np.random.Generator) -> Work[tuple[Subsample, Solver, int]]:
        rows = rows_of(geometry, problem)
        columns = rows.points.shape[1]
        size = max(int(np.clip(SURVEYED * rows.speed**0.5 / (columns + 16), 2000, 8000)), 20 * top)
        subsample = yield from subsample_of(problem, size, rng)
        if rows.power == 2 or columns > MOST_COLUMNS:
            unseen = subsample.unseen if rows.power == 2 else 0
            return subsample, lloyd_solver(geometry(subsample.coordinates), rng, unseen), rows.power
        # Manhattan distances do not survive a turn onto the principal axes.
        points = rows.points[subsample.rows] * (problem.unit / subsample.unit)
        return subsample, lloyd_solver(geometry(points), rng), rows.power

    return choose_k.guide(metric, prepare, problem, recipe)


def solve(metric: str, problem: Problem, recipe: Recipe) -> Work[Solution]:
    """Cluster from the recipe's centres, or else with its k, which is a number by now."""
    rows = rows_of(GEOMETRIES[metric], problem)
    centres, k, limit = recipe["centres"], recipe["k"], recipe["max_iter"]
    if centres is None:
        rows.require(k)
        rng = np.random.default_rng(recipe["seed"])
        if recipe["init"] == "random":
            centres = seeding.random_rows(rows, k, rng)
        else:
            centres = yield from seeding.spread_out(rows, k, rng)
    # The last iteration allowed is left to `_settle`, which refills any centre that it empties.
    run = yield from rows.start(centres, 0 if problem.watched else limit - 1)
    yield from _show(problem, run)
    yield from _settle(problem, run, limit)
    iterations = run.iterations
    remarks: tuple[str, ...] = ()
    # A lowered limit asks for an early stop. Large data meets the usual one when all but settled.
    if (
        recipe["centres"] is None
        and recipe["refine"]
        and (run.converged or limit >= MAX_ITER.default)
    ):
        stuck = yield from run.objective()
        refined = yield from _refined(problem, run, stuck, rng)
        if refined is not run:
            run = refined
            yield from _settle(problem, run, limit)
            iterations += run.iterations
        remarks = (remark((yield from run.objective()), stuck),)
    return Solution(
        run.labels,
        k,
        run.centres,
        objective=(yield from _true_objective(problem, run)),
        iterations=iterations if run.converged else limit,
        converged=run.converged,
        resolved={"k": k},
        remarks=remarks,
    )


def _refined(problem: Problem, run: Run, stuck: float, rng: np.random.Generator) -> Work[Run]:
    """A run from better centres, if any are found, after showing the main steps towards them."""
    steps = yield from silently(breathing.refine(run, rng), REFINING)
    centres = run.centres
    shown = worth_showing([step.objective for step in steps], stuck)
    for step in (steps[at] for at in shown):
        both, places = np.concatenate((step.centres, centres)), np.arange(2 * len(centres))
        order, jumped = heirs(distances(both, places, places[len(centres) :], manhattan=False))
        centres = step.centres[order]
        if problem.watched or step is steps[-1]:
            run = yield from run.rows.start(centres)
            yield from _show(problem, run, caption(len(jumped), step.objective / stuck), jumped)
    return run


def _settle(problem: Problem, run: Run, limit: int) -> Work[None]:
    while run.iterations < limit and not run.converged:
        yield from run.settle(run.iterations + 1 if problem.watched else limit)
        if run.iterations == limit:
            yield from run.fill()
        yield from _show(problem, run)


def _show(problem: Problem, run: Run, words: str = "", jumped: tuple[int, ...] = ()) -> Work[None]:
    if problem.watched:
        objective = yield from _true_objective(problem, run)
        yield Frame(run.labels, objective, run.centres.copy(), caption=words, jumped=jumped)


def _true_objective(problem: Problem, run: Run) -> Work[float]:
    objective = yield from run.objective()
    for _ in range(run.rows.power):  # a power would raise where a product overflows to infinity
        objective *= problem.unit
    return objective
