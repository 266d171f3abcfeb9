"""The Gaussian mixture: stretched or overlapping groups, and a probability for each row."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bioclust_gui.core.parameter_scan import ParameterScan
from bioclust_gui.core.parameters import AUTO, Choice, Parameter
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import Work
from bioclust_gui.methods import centre_settings
from bioclust_gui.methods.centre_settings import MAX_ITER, SEED, K
from bioclust_gui.methods.method import Iteration, Method, Solution
from bioclust_gui.methods.problem import Problem

COVARIANCE = Parameter[str](
    "covariance",
    "Shape",
    "The shapes that clusters may take: their covariance. Automatic takes the best by BIC.",
    "choice",
    AUTO,
    choices=(
        Choice("full", "Full (free)", "Every cluster has its own size, stretch and tilt."),
        Choice("tied", "Tied (alike)", "The clusters share one size, stretch and tilt."),
        Choice("diagonal", "Diagonal", "Clusters stretch only along the columns."),
        Choice("spherical", "Spherical", "Clusters are round, and may differ in size."),
    ),
)
STARTS = Parameter[int](
    "starts",
    "Most starts",
    "The most likely mixture from up to so many starts is kept. Fewer are made if they agree.",
    "integer",
    30,
    minimum=1,
    advanced=True,
)
K_MAX = replace(
    centre_settings.K_MAX,
    help="The high end of the range in which the number of clusters is chosen. "
    "Automatic goes on for as long as BIC improves, up to 100.",
)


def _run(problem: Problem, recipe: Recipe) -> Work[Solution]:
    from bioclust_gui.methods import mixture_run

    return mixture_run.solve(problem, recipe)


def _scan(problem: Problem, recipe: Recipe) -> Work[ParameterScan]:
    from bioclust_gui.methods import mixture_choice

    return mixture_choice.scan(problem, recipe)


def _describe(recipe: Recipe) -> str:
    return (
        f"Rows were clustered with a Gaussian mixture (k = {recipe[K]}, {recipe[COVARIANCE]} "
        "covariance), fitted by expectation-maximisation (Dempster, Laird and Rubin 1977) from "
        + (f"the best of up to {recipe[STARTS]} starts" if recipe[STARTS] > 1 else "one start")
        + f" (seed {recipe[SEED]}). Each row was given to its most probable component."
    )


def _another_start(recipe: Recipe) -> Mapping[str, Any]:
    settled = {"k": recipe.given(K), "covariance": recipe.given(COVARIANCE)}
    return settled | {"starts": 1, "seed": recipe[SEED] + 1}


METHOD = Method(
    "mixture",
    "Gaussian mixture",
    "Finds stretched or overlapping groups, and gives each row a probability.",
    main=K,
    others=(COVARIANCE, STARTS, MAX_ITER, SEED, K_MAX),
    run=_run,
    scan=_scan,
    describe=_describe,
    metric="euclidean",
    iteration=Iteration("Negative log-likelihood", _another_start),
    resample=10_000,
)
