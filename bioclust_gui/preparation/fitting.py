"""Choose the steps that a recipe asks for, and fit each to the values that reach it."""

import numpy as np

from bioclust_gui.compute import moments
from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.wording import listed
from bioclust_gui.core.work import Work
from bioclust_gui.preparation import automatic
from bioclust_gui.preparation.batch import Batch, Step
from bioclust_gui.preparation.depth import PerMillion
from bioclust_gui.preparation.missing import DropIncomplete, Impute, has_gaps
from bioclust_gui.preparation.preprocessor import PREPARING, Preprocessor
from bioclust_gui.preparation.scaling import StandardiseColumns, StandardiseRows, Unscaled
from bioclust_gui.preparation.settings import (
    COFACTOR,
    MISSING,
    MOST_VARIABLE,
    PER_MILLION,
    SCALE,
    TRANSFORM,
    WHERE,
)
from bioclust_gui.preparation.transform import Transform
from bioclust_gui.preparation.variable_genes import most_variable

MOST_MISSING = 0.2


def fit(
    dataset: Dataset, columns: tuple[str, ...], rows: Ints | None, recipe: Recipe, signed: bool
) -> Work[tuple[Preprocessor, Batch]]:
    """The fitted steps and what they make of the rows. `signed` allows negative values."""
    batch = Batch(dataset, columns, rows)
    yield PREPARING
    yield from batch.take(DropIncomplete(0 if recipe.given(MISSING) else MOST_MISSING))
    _refuse_empty_columns(batch)
    transform = _transform(batch, recipe)
    if recipe[PER_MILLION]:
        everything = batch
        if recipe.given(WHERE) and not dataset.transposed:  # depth comes from all of the genes
            everything = Batch(dataset, columns, dataset.data_rows)
            yield from everything.take(batch.steps[0])
        yield from batch.take(PerMillion.fit(everything))
    yield PREPARING
    if transform:
        yield from batch.take(transform)
    if (count := recipe.given(MOST_VARIABLE)) and (step := most_variable(batch, count)):
        yield from batch.take(step)
    yield from batch.take(Impute.fit(batch.values) if has_gaps(batch) else Impute())
    yield from batch.take(_scaling(batch, recipe.given(SCALE), signed))
    return Preprocessor(columns, tuple(batch.steps)), batch


def _refuse_empty_columns(batch: Batch) -> None:
    if batch.had_gaps and (empty := np.isnan(batch.values).all(axis=0)).any():
        names = np.array(batch.columns)
        raise InputError(
            f"There are no values in {listed(names[empty].tolist())} for "
            "the rows that can be clustered. Cluster on the other columns.",
            setting="columns",
            remedy=Remedy("Use the other columns", {"columns": tuple(names[~empty].tolist())}),
        )


def _transform(batch: Batch, recipe: Recipe) -> Transform | None:
    dataset, channels = batch.dataset, set(batch.dataset.linear_channels)
    name = recipe.given(TRANSFORM)
    if name is None and channels.intersection(batch.columns):
        name = "arcsinh"
    elif name is None and dataset.source.from_file:
        name = "log2" if automatic.looks_like_counts(batch.values, dataset.transposed) else None
    if name is None or name == "none":
        return None
    linear = np.array([column in channels for column in batch.columns])
    some = name == "arcsinh" and linear.any()
    cofactor = recipe.given(COFACTOR) or automatic.cofactor_for(dataset)
    return Transform(name, cofactor, linear if some else np.ones_like(linear))


def _scaling(batch: Batch, how: str | None, signed: bool) -> Step:
    if how == "columns" or (how is None and signed):
        mean, spread = moments.mean_and_spread(batch.values)
        if how or automatic.needs_column_scaling(spread, batch.columns):
            return StandardiseColumns(mean, np.where(spread > 0, spread, 1.0))
    return StandardiseRows() if how == "rows" else Unscaled.fit(batch)
