"""k-means: each row joins the nearest centre, and each centre moves to the mean of its rows."""

from bioclust_gui.core.recipe import Recipe
from bioclust_gui.methods.centre_settings import K, how_it_ran
from bioclust_gui.methods.lloyd_method import lloyd_method

_REFINEMENT = "splitting and merging clusters, a variant of breathing k-means (Fritzke 2020)"


def _describe(recipe: Recipe) -> str:
    return (
        f"Rows were divided into k = {recipe[K]} clusters by k-means "
        f"(Lloyd 1982; Euclidean distance). {how_it_ran(recipe, _REFINEMENT)}"
    )


METHOD = lloyd_method(
    name="kmeans",
    label="k-means",
    help="Gathers the rows around k centres. Quick, and best for compact, roundish groups.",
    describe=_describe,
    metric="euclidean",
    objective="Sum of squared distances",
)
