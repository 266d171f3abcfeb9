"""Values on their way to being clustered, and the steps that change them."""

import math
from functools import cached_property

import numpy as np

from bioclust_gui.core.arrays import Bools, Floats, Ints
from bioclust_gui.core.dataset import Dataset, RowNote
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.work import Work


class Batch:
    """The values are copied only when a step must write to them."""

    def __init__(self, dataset: Dataset, columns: tuple[str, ...], rows: Ints | None) -> None:
        self.dataset = dataset
        self.columns = columns
        self._source = dataset.numbers(columns)
        self.values = self._source if rows is None else self._source[rows]
        self.kept = rows  # the input rows that are still here; None for all
        self.left_out: list[RowNote] = []
        self.filled: list[RowNote] = []
        self.steps: list[Step] = []  # those taken so far

    def take(self, step: "Step") -> Work[None]:
        yield from step.run(self)
        self.steps.append(step)

    @property
    def untouched(self) -> bool:
        return self.values is self._source

    @cached_property
    def first_magnitude(self) -> float:
        """The largest absolute value before any step; not finite if any value is missing."""
        from bioclust_gui.compute.moments import largest_magnitude

        return largest_magnitude(self.values)

    @property
    def had_gaps(self) -> bool:
        return not math.isfinite(self.first_magnitude)

    def writable(self) -> Floats:
        if self.untouched:
            self.values = self.values.copy()
        return self.values

    def by_sample(self) -> Floats:
        """Genes down and samples across, as the file had them."""
        return np.ascontiguousarray(self.values.T) if self.dataset.transposed else self.values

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
            self.values = self.values[~chosen]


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
