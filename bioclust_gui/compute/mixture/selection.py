"""Choosing k and the form of covariance by the Bayesian information criterion (Schwarz 1978)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bioclust_gui.compute.centres.rows import Rows
from bioclust_gui.compute.mixture.layout import Layout, holds_a_matrix, lay_out
from bioclust_gui.compute.mixture.maximisation import FORMS, FULL, TIED
from bioclust_gui.compute.mixture.mixture import Mixture
from bioclust_gui.compute.mixture.search import LIMIT, best_start, mixture_of
from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.work import Progress, Work, silently

SAMPLED = 4800
PATIENCE = 3  # a form is given up after so many values of k that do not improve on its best
PROBES = (12, 18, 27, 40, 60, 90)
_HOPE = 4  # times its recent gain, which a form may lie behind the best
_PROBED_CELLS = 10_000_000  # rows x columns x k
_STARTS = 4


@dataclass(frozen=True, eq=False)
class Candidate:
    k: int
    form: str
    bic: float  # lower is better
    mixture: Mixture
    rows: float  # the weight of those that it was fitted to


def parameter_count(form: int, k: int, columns: int) -> int:
    matrix = columns * (columns + 1) // 2
    return k - 1 + k * columns + (k, k * columns, matrix, k * matrix)[form]


def select(
    points: Floats | Rows,
    ks: Sequence[int] = range(1, 21),
    forms: Sequence[str] = FORMS,
    seed: int = 0,
) -> Work[list[Candidate]]:
    """Every mixture that was tried, best first. Many rows are judged by a sample."""
    rows = points if isinstance(points, Rows) else Rows(points)
    rows.require(ks[0])
    codes = [FORMS.index(form) for form in forms]
    layout = yield from lay_out(rows, min(codes), SAMPLED, np.random.default_rng(seed))
    if min(codes) < TIED and not holds_a_matrix(len(rows), len(layout.floors)):
        codes = [code for code in codes if code < TIED]
    tried: dict[tuple[int, int], Candidate] = {}

    def bic(form: int, k: int) -> Work[float]:
        if (form, k) not in tried:
            progress = Progress(f"Trying k = {k}, {FORMS[form]} covariance")
            tried[form, k] = yield from silently(_candidate(layout, form, k, seed), progress)
        return tried[form, k].bic

    def best() -> Candidate:
        return min(tried.values(), key=lambda candidate: candidate.bic)

    def untried(form: int, k: int) -> bool:
        return k in ks and (form, k) not in tried and _enough_rows(layout, form, k)

    def walk(onward: Sequence[int]) -> Work[None]:
        """Take all forms up through these values of k, each for as long as it has hope."""
        curves: dict[int, list[float]] = {form: [] for form in codes}
        for k in onward:
            for form, curve in curves.items():
                if not tried or _enough_rows(layout, form, k):
                    curve.append((yield from bic(form, k)))
            lowest, steps = best().bic, k - onward[0] + 1
            curves = {f: c for f, c in curves.items() if len(c) == steps and _has_hope(c, lowest)}

    yield from walk(ks)
    # Many groups side by side look like one until there are nearly enough components.
    for k in PROBES:
        affordable = k * layout.sample.tiles.size <= _PROBED_CELLS
        if affordable and k > best().k + PATIENCE and untried(codes[0], k):
            yield from bic(codes[0], k)
            if best().k == k:
                yield from walk(range(max(k * 2 // 3, ks[0]), ks[-1] + 1))
    # The winner must have beaten its neighbours.
    while True:
        form, k = FORMS.index(best().form), best().k
        near = [other for other in range(k - PATIENCE, k + PATIENCE + 1) if untried(form, other)]
        if not near:
            break
        yield from bic(form, near[0])
    # Forms that coincide, as tied and full do at k = 1, differ by rounding. The simpler one wins.
    return sorted(tried.values(), key=lambda candidate: round(candidate.bic, 4))


def _has_hope(curve: list[float], best: float) -> bool:
    """Whether a form still improves, and fast enough to catch up with the best."""
    if len(curve) <= PATIENCE:
        return True
    return _HOPE * (min(curve[:-PATIENCE]) - min(curve)) > min(curve) - best


def _enough_rows(layout: Layout, form: int, k: int) -> bool:
    each = len(layout.floors) + 2 if form == FULL else 2
    return k <= layout.rows.distinct and k * each <= layout.sample.weight


def _candidate(layout: Layout, form: int, k: int, seed: int) -> Work[Candidate]:
    sample = layout.sample
    run = yield from best_start(sample, form, k, _STARTS, LIMIT, np.random.default_rng(seed))
    likelihood = run.likelihood + sample.weight * layout.outside
    bic = parameter_count(form, k, sample.columns) * math.log(sample.weight) - 2 * likelihood
    return Candidate(k, FORMS[form], bic, mixture_of(layout, run), sample.weight)
