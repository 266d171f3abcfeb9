"""k-medians: like k-means, with Manhattan distance and each centre at the median of its rows."""

from bioclust_gui.core.recipe import Recipe
from bioclust_gui.methods.centre_settings import K, how_it_ran
from bioclust_gui.methods.lloyd_method import lloyd_method


def _describe(recipe: Recipe) -> str:
    return (
        f"Rows were divided into k = {recipe[K]} clusters by k-medians "
        "(Bradley, Mangasarian and Street 1997; Manhattan distance). "
        f"{how_it_ran(recipe, 'splitting and merging clusters')}"
    )


METHOD = lloyd_method(
    name="kmedians",
    label="k-medians",
    help="Like k-means, but centres are medians, so that a few wild values do not drag them away.",
    describe=_describe,
    metric="manhattan",
    objective="Sum of Manhattan distances",
)
