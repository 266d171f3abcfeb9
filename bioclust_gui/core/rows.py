"""Sets of rows, kept small since every run and filter holds some."""

import numpy as np

from bioclust_gui.core.arrays import Bools, Ints


class RowSet:
    """Positions, or one bit for each row where that is smaller."""

    def __init__(self, rows: Ints) -> None:
        rows = np.asarray(rows, np.int64)
        self.count = len(rows)
        self._packed = self.count > 1000 and self.count > rows.max() // 32
        self._data: np.ndarray = rows
        if self._packed:
            mask = np.zeros(rows.max() + 1, np.bool_)
            mask[rows] = True
            self._data = np.packbits(mask)

    @property
    def rows(self) -> Ints:
        return (
            np.flatnonzero(np.unpackbits(self._data).view(np.bool_)) if self._packed else self._data
        )

    def mask(self, length: int) -> Bools:
        if self._packed:
            return np.unpackbits(self._data, count=length).view(np.bool_)
        chosen = np.zeros(length, np.bool_)
        chosen[self._data] = True
        return chosen
