"""Choosing a mixture's k and form by BIC, with the curves and the reason."""

import math

import numpy as np

from bioclust_gui.compute.mixture.maximisation import FORMS
from bioclust_gui.compute.mixture.selection import Candidate, select
from bioclust_gui.core.parameter_scan import Curve, ParameterScan
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.wording import listed
from bioclust_gui.core.work import Work
from bioclust_gui.methods.centre_settings import SEED, K
from bioclust_gui.methods.mixture import COVARIANCE, K_MAX
from bioclust_gui.methods.problem import Problem

WIDEST = 100
CLOSE = 6.0  # a smaller difference in BIC is not strong evidence (Kass and Raftery 1995)
ONE_GAUSSIAN = "The data show no clear clusters: a single Gaussian describes them best."
_HELP = (
    "The Bayesian information criterion: misfit plus a price for each parameter. Lower is better."
)


def _tried(problem: Problem, ks: range, form: str | None, seed: int) -> Work[list[Candidate]]:
    return select(problem.geometry(), ks, (form,) if form else FORMS, seed)


def _sweep(problem: Problem, recipe: Recipe) -> Work[list[Candidate]]:
    ks = range(1, (recipe.given(K_MAX) or WIDEST) + 1)
    return problem.cached(_tried, ks, recipe.given(COVARIANCE), recipe[SEED])


def scan(problem: Problem, recipe: Recipe) -> Work[ParameterScan]:
    tried = yield from _sweep(problem, recipe)
    assert problem.points is not None
    best = tried[0]
    true_units = 2 * best.rows * problem.points.shape[1] * math.log(problem.unit)
    curves = []
    for form in FORMS:
        if own := sorted((each.k, each.bic + true_units) for each in tried if each.form == form):
            ks, bics = np.array(own).T
            curves.append(Curve(f"BIC, {form}: best {bics.min():,.0f}", _HELP, ks, bics))
    close = {each.k for each in tried if each.bic < best.bic + CLOSE} - {best.k}
    reason = (
        f"k = {best.k} with {best.form} covariance has the best BIC (Schwarz 1978) "
        f"among values up to {max(each.k for each in tried)}{_on_sample(problem, best)}."
    )
    if runners_up := sorted(close)[:2]:
        reason += f" k = {listed([str(k) for k in runners_up])} came close."
    warning = ONE_GAUSSIAN if best.k == 1 else ""
    return ParameterScan(
        "k", tuple(curves), best.k, tuple(runners_up), reason=reason, warning=warning
    )


def settle(problem: Problem, recipe: Recipe) -> Work[tuple[int, str, str, str | None]]:
    """k and the form, as given or as chosen; the reason; and the warning, if that is known."""
    k, form = recipe.given(K), recipe.given(COVARIANCE)
    if k is None:
        advice = yield from scan(problem, recipe)
        yield advice
        best = (yield from _sweep(problem, recipe))[0]
        return best.k, best.form, advice.reason, advice.warning
    if form is not None:
        return k, form, "", None
    best = (yield from _tried(problem, range(k, k + 1), None, recipe[SEED]))[0]
    reason = (
        f"At k = {k}, {best.form} covariance has the best BIC (Schwarz 1978)"
        f"{_on_sample(problem, best)}."
    )
    return k, best.form, reason, None


def _on_sample(problem: Problem, candidate: Candidate) -> str:
    sampled = candidate.rows < problem.space.rows
    return f", tried on a random sample of {round(candidate.rows, -2):,.0f} rows" if sampled else ""
