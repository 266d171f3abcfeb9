"""The data as a method gets them, with the record of how they came to be so."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.dataset import Dataset, RowNote
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.datatypes import DATA_TYPE, type_of
from bioclust_gui.datatypes.data_type import DataType
from bioclust_gui.methods.problem import Problem
from bioclust_gui.pipeline.settings import preparation_part
from bioclust_gui.preparation.preprocessor import Preprocessor
from bioclust_gui.preparation.units import Units


@dataclass(frozen=True, eq=False)
class Prepared:
    dataset: Dataset
    asked: Recipe  # the preparation part of a recipe
    settings: Recipe  # the same, resolved
    problem: Problem
    summary: str  # one line for the screen
    account: str  # sentences for a paper
    kept: Ints | None = None  # the input rows that are clustered; None for all
    columns: tuple[str, ...] = ()
    preprocessor: Preprocessor | None = None
    row_notes: tuple[RowNote, ...] = ()
    noun: str = "row"  # what is clustered
    column_noun: str = "column"
    borrowed: bool = False  # whether the steps were fitted to other data
    cache: dict[str, Any] = field(default_factory=dict, init=False)

    @property
    def units(self) -> Units | None:
        return (
            self.preprocessor.units
            if self.preprocessor and self.problem.points is not None
            else None
        )

    @property
    def data_type(self) -> DataType:
        return type_of(self.dataset, self.settings.given(DATA_TYPE))

    @property
    def foreseen(self) -> Recipe:
        """The automatic settings that are known before any run."""
        return self.settings.replace(link="le" if self.problem.space.inclusive else "lt")

    def serves(self, recipe: Recipe) -> bool:
        """Whether preparing the same data for this recipe would give the same again."""
        part = preparation_part(recipe)
        return part.keys() == self.asked.keys() and all(
            value in (self.asked[name], self.settings[name]) for name, value in part.items()
        )

    def notes_with(self, more: Iterable[RowNote]) -> tuple[RowNote, ...]:
        """All notes on input rows, given further ones on clustered rows."""
        notes = (*self.problem.space.notes, *more)
        return (*self.row_notes, *(RowNote(n.text, self.input_rows(n.rows)) for n in notes))

    def input_rows(self, rows: Ints) -> Ints:
        """Where some clustered rows stand in the input."""
        return rows if self.kept is None else self.kept[rows]

    def narrowed(self, values: np.ndarray) -> np.ndarray:
        """From one value for each input row to one for each clustered row."""
        return values if self.kept is None else values[self.kept]

    def widened(self, values: np.ndarray, absent: float) -> np.ndarray:
        """From one value for each clustered row to one for each input row."""
        if self.kept is None:
            return values
        whole = np.full((self.dataset.rows, *values.shape[1:]), absent, dtype=values.dtype)
        whole[self.kept] = values
        return whole
