"""The most likely mixture for a given k and form: many starts on a sample, then all the rows."""

from dataclasses import dataclass

import numpy as np

from bioclust_gui.compute.centres.rows import Rows
from bioclust_gui.compute.mixture.em import Run
from bioclust_gui.compute.mixture.layout import MOST_AXES, Layout, lay_out
from bioclust_gui.compute.mixture.maximisation import FORMS, FULL
from bioclust_gui.compute.mixture.mixture import Mixture
from bioclust_gui.compute.mixture.observations import FITTING, Observations
from bioclust_gui.compute.mixture.starts import partition
from bioclust_gui.compute.threads import spans
from bioclust_gui.compute.time_slices import in_time_slices
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Work, silently

STARTS = 30
LIMIT = 300
# Gains in log-likelihood for each row, below which a run has settled.
ROUGH, FINE = 1e-4, 1e-6
_SAMPLED = 4096
_KMEANS_ROUNDS, _MOST_TRIALS = 10, 16  # for a careful start; the trials are for each seed
_BATCH, _AGREEING = 2, 4  # the search ends once so many starts have found the best


@dataclass(frozen=True, eq=False)
class Fit:
    mixture: Mixture
    labels: Ints  # a component that is nowhere the most probable has no rows
    probabilities: Floats
    likelihood: float  # its logarithm, over all rows
    iterations: int
    converged: bool
    layout: Layout
    runs: tuple[Run, ...]  # from the best start: on the sample, then on all rows if they are more


def fit(
    points: Floats | Rows,
    k: int,
    form: str = "full",
    seed: int = 0,
    starts: int = STARTS,
    limit: int = LIMIT,
) -> Work[Fit]:
    rows = points if isinstance(points, Rows) else Rows(points)
    rows.require(k)
    rng, code = np.random.default_rng(seed), FORMS.index(form)
    columns = min(rows.points.shape[1], MOST_AXES) if code == FULL else 1
    layout = yield from lay_out(rows, code, max(_SAMPLED, 20 * k * (columns + 4)), rng)
    run = yield from best_start(layout.sample, code, k, starts, limit, rng)
    runs = [run]
    if layout.sample.count < len(rows):
        runs.append(run := Run(layout.observations(rows.order), code, run.moments))
    yield from run.settle(FINE, limit)
    mixture = mixture_of(layout, run)
    labels, probabilities = yield from silently(mixture.classify(rows.points), FITTING)
    likelihood = run.likelihood + len(rows) * layout.outside
    iterations, converged = sum(each.iterations for each in runs), run.converged(FINE)
    return Fit(
        mixture, labels, probabilities, likelihood, iterations, converged, layout, tuple(runs)
    )


def mixture_of(layout: Layout, run: Run) -> Mixture:
    return Mixture(FORMS[run.form], layout.subspace, *run.gaussians())


def best_start(
    rows: Observations, form: int, k: int, starts: int, limit: int, rng: np.random.Generator
) -> Work[Run]:
    """The most likely of some roughly settled runs, which are made a few at a time."""
    usual = 2 + int(np.log(k))  # trials for each seed; many seeds need more to be all well placed
    draws = rng.random((starts if k > 1 else 1, k, max(usual, min(k // 2, _MOST_TRIALS))))
    runs: dict[int, Run] = {}
    highest = -np.inf  # of the earlier batches, so that threads cannot affect it

    def advance(at: int) -> int | None:
        if at not in runs:
            # k-means brings most starts to the same place, so every other one gets little of
            # it. Some is needed in many columns, where a single row says little about its group.
            rounds = min(rows.columns // 8, 3) if at % 2 else _KMEANS_ROUNDS
            trials = draws[at, :, :usual].copy() if at % 2 else draws[at]
            runs[at] = Run(rows, form, partition(rows, form, trials, rounds))
        return at if runs[at].advance(ROUGH, limit, highest) else None

    for batch in spans(len(draws), _BATCH):
        yield from silently(in_time_slices(advance, range(*batch), ""), FITTING)
        likelihoods = np.array([runs[at].likelihood for at in range(len(runs))])
        highest = float(likelihoods.max())
        if np.count_nonzero(likelihoods >= highest - 2 * ROUGH * rows.count) >= _AGREEING:
            break
    return runs[int(likelihoods.argmax())]
