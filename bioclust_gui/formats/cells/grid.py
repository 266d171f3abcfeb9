"""Some columns of a sparse matrix as a grid, with no copy of them."""

from typing import Any

from bioclust_gui.core.arrays import Ints
from bioclust_gui.formats.tables import strings
from bioclust_gui.formats.tables.strings import Strings


class SparseGrid:
    def __init__(self, matrix: Any, columns: Ints) -> None:
        self._matrix, self._columns = matrix, columns
        self.rows, self.width = matrix.shape[0], len(columns)

    def pick(self, rows: Ints, columns: Ints | None = None) -> Strings:
        matrix, wanted = self._matrix, self._columns if columns is None else self._columns[columns]
        # Taking a column reads the whole matrix, and taking most rows copies it.
        few = 4 * len(rows) < self.rows
        part = matrix[rows][:, wanted] if few else matrix[:, wanted][rows]
        return strings.from_numbers(part.toarray())

    def is_ascii(self) -> bool:
        return True
