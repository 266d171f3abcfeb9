"""Columns that come with types, as in a data frame or Parquet. Their numbers are never text."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bioclust_gui.core.work import Work
from bioclust_gui.formats.arrays import ColumnGrid
from bioclust_gui.formats.tables import summary_rows
from bioclust_gui.formats.tables.numbers import Reading
from bioclust_gui.formats.tables.parsed_columns import (
    ParsedColumns,
    column_kinds,
    discount_summaries,
    parse_columns,
)
from bioclust_gui.formats.tables.table import Table


def typed_table(header: list[str], columns: list[NDArray[Any]], indexed: bool) -> Work[Table]:
    """`indexed` says that the first column names the rows."""
    table = Table(header, ColumnGrid(columns), id_column=0 if indexed else None)
    yield from summary_rows.leave_out(table, *column_kinds(table.grid), named_by_numbers=False)
    return table


def parse_typed(name: str, grid: ColumnGrid, decimal: str | None) -> Work[ParsedColumns]:
    """Only the columns of text need reading."""
    typed = [at for at, column in enumerate(grid.columns) if column.dtype.kind in "iuf"]
    texts = np.setdiff1d(np.arange(grid.width), typed)
    read = yield from parse_columns(name, grid, decimal, among=texts)
    kept = np.union1d(read.columns, typed).astype(np.int64)
    values = np.empty((grid.rows, len(kept)))
    readings = np.zeros(values.shape, np.uint8)
    tally = np.zeros((len(Reading), len(kept)), np.int64)
    for at, column in zip(np.searchsorted(kept, typed), typed, strict=True):
        values[:, at] = cells = grid.columns[column]
        odd = np.flatnonzero(~np.isfinite(cells))
        low = cells[odd] < 0
        values[odd[~low], at] = np.nan
        readings[odd, at] = np.where(low, Reading.UNDETECTED, Reading.EMPTY)
        kinds = [Reading.NUMBER, Reading.UNDETECTED, Reading.EMPTY]
        tally[kinds, at] = grid.rows - len(odd), low.sum(), (~low).sum()
    discount_summaries(grid, readings, tally)
    at = np.searchsorted(kept, read.columns)
    values[:, at], readings[:, at], tally[:, at] = read.values, read.readings, read.tally
    return ParsedColumns(kept, values, readings, tally, read.decimal, read.doubt)
