"""A TextTable made of grids. pyarrow is imported only once text is asked for."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np

from bioclust_gui.core.arrays import Bools, Ints
from bioclust_gui.core.dataset import Dataset

if TYPE_CHECKING:
    from bioclust_gui.formats.tables.strings import Strings


class Grid(Protocol):
    rows: int
    width: int

    def pick(self, rows: Ints, columns: Ints | None = None) -> "Strings":
        """The cells where those rows and columns cross, row after row."""

    def is_ascii(self) -> bool: ...


class GridTable:
    """Grids side by side."""

    def __init__(
        self, grids: tuple[Grid, ...], names: tuple[str, ...], headers: tuple[str, ...] = ()
    ) -> None:
        self.grids = grids
        self.rows = grids[0].rows
        self.names = names
        self.headers = headers + names[len(headers) :]

    @cached_property
    def position(self) -> Mapping[str, int]:
        return {name: index for index, name in enumerate(self.names)}

    def column(self, name: str, rows: Ints | None = None) -> "Strings":
        index = self.position[name]
        for grid in self.grids:
            if index < grid.width:
                break
            index -= grid.width
        return grid.pick(np.arange(grid.rows) if rows is None else rows, np.array([index]))

    def pick(self, rows: Ints) -> "Strings":
        """Whole rows, one after the other."""
        from bioclust_gui.formats.tables import strings

        return strings.side_by_side([grid.pick(rows) for grid in self.grids], len(rows))

    def text(self, column: str, rows: Ints) -> list[str]:
        return self.column(column, np.asarray(rows, np.int64)).to_pylist()

    def groups(self, column: str) -> tuple[Ints, list[str]]:
        from bioclust_gui.formats.tables import lookup

        return lookup.groups(self.column(column))

    def contains(self, column: str, text: str) -> Bools:
        from bioclust_gui.formats.tables import lookup

        return lookup.contains(self.column(column), text)

    def among(self, column: str, words: Sequence[str]) -> Bools:
        from bioclust_gui.formats.tables import lookup

        return lookup.among(self.column(column), words)


def table_of(dataset: Dataset) -> GridTable:
    assert isinstance(dataset.table, GridTable)
    return dataset.table
