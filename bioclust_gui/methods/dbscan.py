"""DBSCAN: threshold clustering in which only rows with enough neighbours link."""

from itertools import groupby
from operator import itemgetter

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.method import Explanation, Method, Solution
from bioclust_gui.core.parameter_scan import Curve, ParameterScan
from bioclust_gui.core.parameters import AUTO, Parameter
from bioclust_gui.core.problem import Problem, Space
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import Progress, Work, silently
from bioclust_gui.methods.linking.rule import Rule, connectivity, space_to_explore
from bioclust_gui.methods.linking.stability import axis, round_between, usual_size

PARAMETERS = (
    Parameter(
        "eps",
        "Reach (eps)",
        "Rows at or below this distance are neighbours.",
        "number",
        AUTO,
    ),
    Parameter(
        "min_samples",
        "Neighbours needed",
        "A row with this many neighbours, itself included, is a core row. Only core rows link.",
        "integer",
        5,
        minimum=1,
    ),
)
_SAMPLE = 2000
_TRIALS = 8


def _rule(problem: Problem, recipe: Recipe) -> Rule:
    return Rule(recipe["eps"], min_samples=recipe["min_samples"])


def run(problem: Problem, recipe: Recipe) -> Work[Solution]:
    from bioclust_gui.compute.neighbours.clusters import partition

    resolved, reason = {}, ""
    if recipe["eps"] == AUTO:
        evidence = yield from guide(problem, recipe)
        yield evidence
        resolved, reason = {"eps": evidence.recommended}, evidence.reason
    rule = _rule(problem, recipe.replace(**resolved))
    space = yield from space_to_explore(problem)
    found = yield from partition(space, rule.limit, rule.min_samples)
    return Solution(
        found.labels,
        found.clusters,
        border=(found.labels >= 0) & ~found.core,
        resolved=resolved,
        reason=reason,
        warning=""
        if found.clusters
        else "No row has enough neighbours, so all are noise. Raise eps, or ask for fewer.",
    )


def guide(problem: Problem, recipe: Recipe) -> Work[ParameterScan]:
    key = "dbscan guide", recipe["min_samples"]
    if key not in problem.memo:
        space = yield from space_to_explore(problem)
        problem.memo[key] = yield from _evidence(space, recipe["min_samples"])
    return problem.memo[key]


def _evidence(space: Space, min_samples: int) -> Work[ParameterScan]:
    from bioclust_gui.compute.neighbours.clusters import strong_rows
    from bioclust_gui.compute.neighbours.spatial import search_in

    rows = strong_rows(space)
    sample = _sample(space, rows)
    k = min(max(min_samples, 2), len(rows))
    needed = np.sort((yield from search_in(space).distance_to_kth(sample, rows, k)))
    needed = needed[np.isfinite(needed)]
    knee = _knee(needed)
    steady = yield from _steady(space, knee, min_samples)
    eps = steady[len(steady) // 2] if steady else _past(knee)
    reaches = axis(needed, eps, *steady)
    shares = 100 * np.searchsorted(needed, reaches, side="right") / len(sample)
    sampled = f" (from a sample of {len(sample):,})" if len(sample) < len(rows) else ""
    curve = Curve(
        "Core rows (%)",
        f"The k-distance plot: the share of rows with {k:,} neighbours within each eps{sampled}.",
        reaches,
        shares,
    )
    reason = f"The knee of the k-distance plot{sampled} is at {knee:.3g}. The eps {eps:.12g} lies "
    reason += (
        f"past it, in a range from {steady[0]:.12g} to {steady[-1]:.12g} that keeps the number of "
        "sizeable clusters the same."
        if steady
        else "just past it."
    )
    stable = ((steady[0], steady[-1]),) if steady else ()
    return ParameterScan("eps", (curve,), recommended=eps, stable=stable, reason=reason, log_x=True)


def _sample(space: Space, rows: Ints) -> Ints:
    """Rows picked by what they hold, so that row order changes nothing."""
    if len(rows) <= _SAMPLE:
        return rows
    if space.coordinates:
        points = space.coordinates.points
        weights = np.random.default_rng(0).random(points.shape[1])
        rows = np.argsort(np.einsum("ij,j", points, weights))
    elif space.sorted_rows:
        order = space.sorted_rows()
        rows = order[np.isin(order, rows)]
    return rows[np.linspace(0, len(rows) - 1, _SAMPLE).astype(np.int64)]


def _knee(needed: Floats) -> float:
    """Where the sorted distances sag furthest below the line between their ends."""
    if not needed.any():
        return 1.0
    trimmed = needed[: len(needed) - len(needed) // 200]
    knee = trimmed[(np.linspace(trimmed[0], trimmed[-1], len(trimmed)) - trimmed).argmax()]
    return float(knee or needed[needed > 0][0] / 2)


def _past(eps: float) -> float:
    return round_between(eps * 1.12, eps * 1.28)


def _steady(space: Space, knee: float, min_samples: int) -> Work[list[float]]:
    """The longest run of trial values that give as many sizeable clusters, two or more.

    At the knee itself, long thin clusters are often still in pieces.
    """
    from bioclust_gui.compute.neighbours.clusters import partition

    trials = []
    for step in range(_TRIALS):
        eps = _past(knee * 1.2**step)
        work = partition(space, Rule(eps).limit, min_samples)
        found = yield from silently(work, Progress("Trying values of eps", step / _TRIALS))
        sizes = np.bincount(found.labels + 1)[1:]
        if sizes.max(initial=0) > 0.9 * space.rows:
            break
        trials.append((eps, int((sizes >= usual_size(space.rows)).sum())))
    runs = [[eps for eps, _ in run] for count, run in groupby(trials, itemgetter(1)) if count > 1]
    return max((run for run in runs if len(run) > 1), key=len, default=[])


def _no_bridge(problem: Problem, rule: Rule, members: Ints) -> Work[Explanation | None]:
    yield from ()
    return None


def describe(recipe: Recipe) -> str:
    return (
        f"Rows were clustered with DBSCAN (Ester et al. 1996). A row with at least "
        f"{recipe['min_samples']:,} rows, itself included, within a distance of "
        f"{recipe['eps']:.12g} was a core row, and core rows within that distance were linked. "
        "Other rows joined the nearest core row within that distance, or else counted as noise."
    )


METHOD = Method(
    "dbscan",
    "DBSCAN",
    "Links rows in crowded places only, so stray rows become noise and cannot bridge clusters.",
    PARAMETERS,
    run,
    guide,
    describe,
    connectivity=connectivity("eps", _rule, _no_bridge),
)
