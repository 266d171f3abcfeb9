"""Choosing k: sweep a range, widen it if need be, check against chance, and give the reason."""

from collections.abc import Callable

import numpy as np

from bioclust_gui.compute.centres.gap_statistic import beats_chance
from bioclust_gui.compute.centres.rows import too_few_rows
from bioclust_gui.compute.centres.subsample import Solver, Subsample
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.parameter_scan import ParameterScan
from bioclust_gui.core.parameters import AUTO
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.wording import listed
from bioclust_gui.core.work import Work, silently
from bioclust_gui.methods.centre_settings import K_MAX, K_MIN, SEED
from bioclust_gui.methods.problem import Problem
from bioclust_gui.methods.sweep import AHEAD, CHOOSING, Sweep

USUAL_TOP, WIDEST = 20, 100
PROBES = (30, 45, 67, 100)
CLOSE = 1.0  # in merit, for a runner-up
NO_CLUSTERS = (
    "The data show no clear clusters: structureless data of the same spread split about as well. "
    "The labels are given, but the split is arbitrary."
)
TOO_FEW = (
    "With so few rows, chance could give as good a split, so there are no clear clusters. "
    "The clusters may still be real, for example if they match known groups."
)
TESTABLE = 16  # rows

# From a problem, the distance and the top of the range: a subsample, its solver, and the power of
# distance that its cost sums.
Prepare = Callable[[Problem, str, int, np.random.Generator], Work[tuple[Subsample, Solver, int]]]


def no_clusters(rows: int) -> str:
    return NO_CLUSTERS if rows >= TESTABLE else TOO_FEW


def scan(prepare: Prepare, metric: str, problem: Problem, recipe: Recipe) -> Work[ParameterScan]:
    return problem.cached(
        _advise, prepare, metric, recipe[SEED], recipe[K_MIN], recipe.given(K_MAX)
    )


def _advise(
    problem: Problem, prepare: Prepare, metric: str, seed: int, first: int, asked: int | None
) -> Work[ParameterScan]:
    rows = len(problem.space.sound(np.arange(problem.space.rows)))
    if asked and asked < first:
        raise InputError(
            f"The most clusters to try ({asked}) is below the fewest ({first}). Raise it.",
            setting="k_max",
            remedy=Remedy("Set it automatically", {"k_max": AUTO}),
        )
    top = asked or max(USUAL_TOP, first + AHEAD)
    rng = np.random.default_rng(seed)
    subsample, solve, power = yield from silently(prepare(problem, metric, top, rng), CHOOSING)
    sample = (
        f"a random sample of {len(subsample.rows):,} rows" if len(subsample.rows) < rows else ""
    )
    if subsample.distinct < first:
        if first > 2:
            message = str(too_few_rows(first, subsample.distinct))
            raise InputError(message, setting="k_min", remedy=Remedy("Start at 2", {"k_min": 2}))
        reason = f"No two rows differ{sample and ' in '}{sample}, so k = 1."
        return ParameterScan("k", (), 1, reason=reason, warning="The data show no clear clusters.")
    sweep = Sweep(subsample, solve, power, first)
    top = min(top, subsample.distinct)
    if first > 2:
        yield from sweep.measure(1)
    yield from sweep.extend(first - 2, top)
    limit = min(WIDEST, subsample.distinct - 1) if asked is None else 0
    while top < limit and (wider := min(limit, (yield from _wider_top(sweep, top)))) > top:
        yield from sweep.extend(top + AHEAD, wider)
        top = wider
    tried = f"from {first} to {top}{sample and ', tried on '}{sample}"
    k = _best(sweep, top)
    if _plainly_clear(sweep, k) or (yield from silently(beats_chance(subsample, k, rng), CHOOSING)):
        return _recommendation(sweep, top, tried)
    return _arbitrary_split(sweep, top, tried)


def _best(sweep: Sweep, top: int) -> int:
    return next(iter(sweep.merits(top)))


def _wider_top(sweep: Sweep, top: int) -> Work[int]:
    """The range is widened if the best k is at its top, or far more clusters look better."""
    wider = 2 * top if _best(sweep, top) == top else top
    highest = max(sweep.silhouettes[k] for k in range(sweep.first, top + 1))
    if top == USUAL_TOP and highest < 0.8:
        for k in PROBES:
            if k <= sweep.subsample.distinct // 8:
                yield from sweep.measure(k)
                if sweep.silhouettes[k] > highest + 0.01:
                    highest, wider = sweep.silhouettes[k], k * 3 // 2
    return wider


def _plainly_clear(sweep: Sweep, k: int) -> bool:
    """The comparison with chance is weak on very few rows, and among many columns of noise."""
    if sweep.rows < 50:
        return sweep.silhouettes[k] >= 0.8
    return len(sweep.subsample.spreads) > 3 and sweep.elbow(k) >= 5


def _arbitrary_split(sweep: Sweep, top: int, tried: str) -> ParameterScan:
    k = max(sweep.merits(top), key=lambda k: sweep.silhouettes[k] - 0.05 * k)
    reason = f"No k stood out {tried}, and k = {k} was used because more clusters added little."
    return ParameterScan("k", sweep.curves(top), k, reason=reason, warning=no_clusters(sweep.rows))


def _recommendation(sweep: Sweep, top: int, tried: str) -> ParameterScan:
    merits, curves = sweep.merits(top), sweep.curves(top)
    k, *others = merits
    close = [other for other in others if merits[other] > merits[k] - CLOSE]
    runners_up = sorted([other for other in close if sweep.elbow(other) >= 1.2][:2])
    elbow = "the elbow in the fit and " * bool(sweep.elbow(k) >= 1.2)
    silhouette = f"the mean silhouette ({sweep.silhouettes[k]:.2f})"
    reason = f"k = {k} was the best {tried}, judged by {elbow}{silhouette}."
    if runners_up:
        reason += f" k = {listed([str(other) for other in runners_up])} came close."
    return ParameterScan("k", curves, k, tuple(runners_up), reason=reason)
