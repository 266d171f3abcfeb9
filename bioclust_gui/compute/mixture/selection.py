"""Choosing k and the form of covariance by the Bayesian information criterion (Schwarz 1978)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bioclust_gui.compute.centres.rows import Rows
from bioclust_gui.compute.mixture.layout import Layout, holds_a_matrix, lay_out
from bioclust_gui.compute.mixture.maximisation import FORMS, FULL, SPHERICAL, TIED
from bioclust_gui.compute.mixture.mixture import Mixture
from bioclust_gui.compute.mixture.search import LIMIT, best_start, mixture_of
from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.work import Progress, Work, silently

SAMPLED = 4800
PATIENCE = 3  # a form is given up after so many values of k that do not improve on its best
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
    found: list[Candidate] = []
    for at, form in enumerate(codes):
        own: list[Candidate] = []
        for k in ks:
            best = min(range(len(own)), key=lambda at: own[at].bic, default=0)
            needed = len(own) or (found and form > SPHERICAL)
            if len(own) > best + PATIENCE or (needed and not _enough_rows(layout, form, k)):
                break
            progress = Progress(f"Trying {FORMS[form]} covariances, k = {k}", at / len(codes))
            own.append((yield from silently(_candidate(layout, form, k, seed), progress)))
        found += own
    # Forms that coincide, as tied and full do at k = 1, differ by rounding. The simpler one wins.
    return sorted(found, key=lambda candidate: round(candidate.bic, 4))


def _enough_rows(layout: Layout, form: int, k: int) -> bool:
    each = len(layout.floors) + 2 if form == FULL else 2
    return k <= layout.rows.distinct and k * each <= layout.sample.weight


def _candidate(layout: Layout, form: int, k: int, seed: int) -> Work[Candidate]:
    sample = layout.sample
    run = yield from best_start(sample, form, k, _STARTS, LIMIT, np.random.default_rng(seed))
    likelihood = run.likelihood + sample.weight * layout.outside
    bic = parameter_count(form, k, sample.columns) * math.log(sample.weight) - 2 * likelihood
    return Candidate(k, FORMS[form], bic, mixture_of(layout, run), sample.weight)
