"""k-medoids: each centre is a real row, so any distance will do."""

from bioclust_gui.core.parameter_scan import ParameterScan
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import Work
from bioclust_gui.methods.centre_settings import K, centre_method, how_it_ran
from bioclust_gui.methods.method import Solution
from bioclust_gui.methods.problem import Problem


def _solve(problem: Problem, recipe: Recipe) -> Work[Solution]:
    from bioclust_gui.methods import medoid_run

    return medoid_run.solve(problem, recipe)


def _scan(problem: Problem, recipe: Recipe) -> Work[ParameterScan]:
    from bioclust_gui.methods import medoid_run

    return medoid_run.scan(problem, recipe)


def _describe(recipe: Recipe) -> str:
    return (
        f"Rows were divided into k = {recipe[K]} clusters by k-medoids, swapping as in FasterPAM "
        f"(Schubert and Rousseeuw 2021). {how_it_ran(recipe, 'moving medoids and swapping again')}"
    )


METHOD = centre_method(
    _solve,
    _scan,
    name="kmedoids",
    label="k-medoids",
    help="Picks k real rows to stand for the clusters. Works with any distance, sequences too.",
    describe=_describe,
    objective="Sum of distances",
    resample=2_000,
)
