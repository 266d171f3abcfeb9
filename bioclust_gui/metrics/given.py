"""Distances that the user supplies: as a matrix, or as a function of two rows."""

import math
from collections.abc import Callable
from threading import Lock
from typing import Any

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import Work
from bioclust_gui.metrics.measurements import sorted_rows
from bioclust_gui.metrics.metric import Metric


def _matrix(dataset: Dataset, points: Floats | None, unit: float, recipe: Recipe) -> Work[Space]:
    yield from ()
    matrix = dataset.distances
    assert matrix is not None
    return Space(
        len(matrix),
        lambda first, second: matrix[np.ix_(first, second)],
        inclusive=True,
        sorted_rows=lambda: np.argsort(dataset.row_names(range(len(matrix))), kind="stable"),
    )


GIVEN = Metric(
    "given", "Distances as given", "The distances in the file.", _matrix, kind="distances"
)


def from_function(function: Callable[[Floats, Floats], Any]) -> Metric:
    def distance(first: Floats, second: Floats) -> float:
        answer = function(first, second)
        try:
            value = float(answer)
        except (TypeError, ValueError):
            value = math.nan
        if not value >= 0:
            raise InputError(
                f"The distance function gave {answer!r} for the rows {first} and {second}. "
                "It must give one number of 0 or more, or infinity for rows that never link.",
                setting="metric",
            )
        return value

    def build(dataset: Dataset, points: Floats | None, unit: float, recipe: Recipe) -> Work[Space]:
        yield from ()
        assert points is not None
        values = points * unit
        values.flags.writeable = False
        one_at_a_time = Lock()  # the function need not be safe on several threads

        def between(first: Ints, second: Ints) -> Floats:
            block = np.zeros((len(first), len(second)))
            others = [(other, values[other]) for other in second.tolist()]
            with one_at_a_time:
                for at, row in enumerate(first.tolist()):
                    own = values[row]
                    block[at] = [0 if other == row else distance(own, its) for other, its in others]
            return block

        return Space(
            len(values), between, seconds_per_pair=5e-6, sorted_rows=lambda: sorted_rows(values)
        )

    label = getattr(function, "__name__", "function")
    return Metric("function", f"Own function {label}", "A function of two rows.", build)
