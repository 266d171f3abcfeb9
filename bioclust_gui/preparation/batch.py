"""Values on their way to being clustered, and the steps that change them."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from bioclust_gui.core.arrays import Bools, Floats, Ints
from bioclust_gui.core.dataset import Dataset, RowNote
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.work import Work


class Batch:
    """Values are copied only when a step must write, and stay sparse for as long as they can."""

    def __init__(self, dataset: Dataset, columns: tuple[str, ...], rows: Ints | None) -> None:
        self.dataset = dataset
        self.columns = columns
        if isinstance(dataset.matrix, np.ndarray) or columns == dataset.matrix_columns:
            self._source = dataset.stored_numbers(columns)
            self.matrix: Any = self._source if rows is None else self._source[rows]
        else:  # one copy, which the steps may then write to
            from bioclust_gui.compute.sparse import selected

            place = {name: at for at, name in enumerate(dataset.matrix_columns)}
            self._source = dataset.matrix
            self.matrix = selected(self._source, rows, np.array([place[name] for name in columns]))
        self.kept = rows  # the input rows that are still here; None for all
        self.left_out: list[RowNote] = []
        self.filled: list[RowNote] = []
        self.steps: list[Step] = []  # those taken so far

    def take(self, step: "Step") -> Work[None]:
        yield from step.run(self)
        self.steps.append(step)

    @property
    def sparse(self) -> bool:
        return not isinstance(self.matrix, np.ndarray)

    @property
    def values(self) -> Floats:
        if self.sparse:
            self.matrix = self.matrix.toarray(order="C")
        return self.matrix

    @values.setter
    def values(self, values: Floats) -> None:
        self.matrix = values

    @property
    def stored(self) -> Floats:
        """The values or, of a sparse matrix, those that are not zero."""
        return self.matrix.data if self.sparse else self.matrix

    @property
    def untouched(self) -> bool:
        return self.matrix is self._source

    @cached_property
    def first_magnitude(self) -> float:
        """The largest absolute value before any step; not finite if any value is missing."""
        from bioclust_gui.compute.moments import largest_magnitude

        return (
            largest_magnitude(self.stored.reshape(len(self.stored), -1)) if self.stored.size else 0
        )

    @property
    def had_gaps(self) -> bool:
        return not math.isfinite(self.first_magnitude)

    def writable(self, dense: bool = True) -> Floats:
        """The values, or with `dense` off those that are stored, to change in place."""
        if dense and self.sparse:
            return self.values
        if self.untouched and self.sparse:
            matrix = self.matrix
            self.matrix = type(matrix)(
                (matrix.data.copy(), matrix.indices, matrix.indptr), matrix.shape
            )
        elif self.untouched:
            self.matrix = self.matrix.copy()
        return self.stored

    def by_sample(self, samples_in_rows: bool) -> Floats:
        """Genes down and samples across."""
        return np.ascontiguousarray(self.values.T) if samples_in_rows else self.values

    def input_rows(self, chosen: Bools) -> Ints:
        return np.flatnonzero(chosen) if self.kept is None else self.kept[chosen]

    def place(self, chosen: Bools) -> str:
        """The first of some cells, in words."""
        row, column = np.unravel_index(chosen.argmax(), chosen.shape)
        name = self.dataset.row_names(self.input_rows(np.arange(len(chosen)) == row))[0]
        return f"“{self.columns[column]}” holds {self.values[row, column]:g} for {name}"

    def leave_out(self, chosen: Bools, reason: str, setting: str = "") -> None:
        if chosen.all():
            raise InputError(
                f"No row of {self.dataset.name} can be clustered: {reason}. "
                "Choose other columns or another preparation.",
                setting=setting or "columns",
            )
        if chosen.any():
            self.left_out.append(RowNote(reason, self.input_rows(chosen)))
            self.kept = self.input_rows(~chosen)
            self.matrix = self.matrix[~chosen]


class Step:
    """A fitted step. It holds all that it learnt, and treats each row by that alone."""

    @property
    def words(self) -> tuple[str, str] | None:
        """What it does, in a few words and as a sentence for a paper."""
        return None

    def apply(self, batch: Batch) -> None:
        raise NotImplementedError

    def run(self, batch: Batch) -> Work[None]:
        """Slow steps override this, to yield as they go."""
        self.apply(batch)
        yield from ()

    @property
    def is_idle(self) -> bool:
        """Whether it was left unfitted, because its rows had no gaps."""
        return False

    def fitted(self, batch: Batch) -> "Step":
        """An idle step, fitted after all."""
        return self
