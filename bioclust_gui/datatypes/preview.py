"""A sample of a table, the way up that its file has it, from which its type is told."""

import re
from collections.abc import Sequence
from functools import cached_property
from weakref import WeakKeyDictionary, proxy

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.dataset import Dataset

MOST_CELLS = 40_000
MOST_NAMES = 200
_PREVIEWS: "WeakKeyDictionary[Dataset, Preview]" = WeakKeyDictionary()


def _spread_over(count: int, most: int) -> Ints:
    return np.arange(count) if count <= most else np.arange(most) * count // most


class Preview:
    """It measures nothing until it is asked, and does not keep the data alive."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset: Dataset = proxy(dataset)
        self.transposed = flipped = dataset.transposed
        self._shape = (
            dataset.rows - sum(note.count for note in dataset.left_out),
            len(dataset.features),
        )
        self.rows, self.columns = self._shape[::-1] if flipped else self._shape
        self.heading = dataset.id_header  # the name of the file's column of IDs
        self.sparse = not isinstance(dataset.matrix, np.ndarray)
        self.said = dataset.data_type
        self.linear_channels = dataset.linear_channels
        self.from_fcs = "compensation" in dataset.source.detected

    @cached_property
    def _sample(self) -> tuple[Ints, list[str]]:
        (height, width), features = self._shape, self.dataset.features
        across = _spread_over(width, max(MOST_NAMES, MOST_CELLS // max(height, 1)))
        rows, data_rows = (
            _spread_over(height, MOST_CELLS // max(len(across), 1)),
            self.dataset.data_rows,
        )
        return rows if data_rows is None else data_rows[rows], [
            features[at] for at in across.tolist()
        ]

    @cached_property
    def values(self) -> Floats:
        values = self.dataset.some_numbers(*self._sample)
        return values.T if self.transposed else values

    @cached_property
    def _ids(self) -> list[str]:
        rows = self._sample[0]
        return (
            self.dataset.row_names(rows[_spread_over(len(rows), MOST_NAMES)])
            if self.dataset.id_column
            else []
        )

    @property
    def row_names(self) -> list[str]:
        return self._sample[1] if self.transposed else self._ids

    @property
    def column_names(self) -> list[str]:
        return self._ids if self.transposed else self._sample[1]

    @cached_property
    def other_names(self) -> tuple[str, ...]:
        """Those of the file's columns that are not measurements."""
        dataset = self.dataset
        if self.transposed:
            return dataset.column_table.names if dataset.column_table else ()
        return dataset.annotations[:MOST_NAMES]

    @cached_property
    def finite(self) -> Floats:
        return self.values[np.isfinite(self.values)]

    @cached_property
    def lowest(self) -> float:
        return float(self.finite.min(initial=np.inf))

    @cached_property
    def highest(self) -> float:
        return float(self.finite.max(initial=-np.inf))

    @cached_property
    def whole(self) -> bool:
        return bool((self.finite == np.rint(self.finite)).all())

    @cached_property
    def zeros(self) -> float:
        """The share of the cells that are zero."""
        return float(np.count_nonzero(self.finite == 0) / max(self.values.size, 1))

    @cached_property
    def counts(self) -> bool:
        return self.whole and self.lowest >= 0

    @cached_property
    def logged(self) -> bool:
        """Whether amounts are logarithms already. No log2 of a count or an intensity is near 50."""
        negative = int(np.count_nonzero(self.finite < 0)) > 0.001 * len(self.finite)
        return self.lowest <= -1 or negative or (self.highest < 50 and not self.whole)

    def alike(self, in_columns: bool = True) -> bool:
        """Whether the columns, or the rows, measure one thing on one scale."""
        values = self.values if in_columns else self.values.T
        if not self.logged:
            values = np.log2(np.where(values > 0, values, np.nan))
        values = np.where(np.isfinite(values), values, np.nan)
        values = values[:, np.count_nonzero(~np.isnan(values), axis=0) > 1]
        spreads, middles = np.nanstd(values, axis=0), np.nanmean(values, axis=0)
        spreads, middles = spreads[spreads > 0], middles[spreads > 0]
        if len(spreads) < 2:
            return True
        low, high = np.quantile(spreads, (0.1, 0.9))
        return bool(high < 8 * low and np.ptp(np.quantile(middles, (0.1, 0.9))) < 3 * high)


def share_matching(pattern: re.Pattern[str], names: Sequence[str]) -> float:
    names = names[:: len(names) // MOST_NAMES + 1]
    return sum(bool(pattern.search(name)) for name in names) / max(len(names), 1)


def preview_of(dataset: Dataset) -> Preview:
    if dataset not in _PREVIEWS:
        _PREVIEWS[dataset] = Preview(dataset)
    return _PREVIEWS[dataset]
