"""Data frames and dictionaries of columns, whose columns get their roles as a file's do."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.work import Work
from bioclust_gui.formats.arrays import ColumnGrid
from bioclust_gui.formats.chunks import positions, row_parts
from bioclust_gui.formats.tables.grid import TextGrid
from bioclust_gui.formats.tables.interpret import interpret, no_numbers, oriented
from bioclust_gui.formats.tables.numbers import Reading
from bioclust_gui.formats.tables.parsed_columns import ParsedColumns, parse_columns
from bioclust_gui.formats.tables.table import Table
from bioclust_gui.formats.tables.tabulate import no_rows


def from_frame(name: str, frame: Any, overrides: Mapping[str, Any]) -> Work[Dataset]:
    header, columns, indexed = _columns(frame)
    if not columns or not columns[0].size:
        raise no_rows(f"The {name}")
    if any(column.shape != (columns[0].size,) for column in columns):
        raise InputError("Each column must be a plain list of values, and all of the same length.")
    grid = ColumnGrid(columns)
    table = Table(header, TextGrid([], grid.width), id_column=0 if indexed else None)
    if overrides.get("kind") == "distances":
        parts = row_parts(grid.rows, grid.width)
        table.grid = TextGrid([grid.pick(positions(part)) for part in parts], grid.width)
        dataset = yield from interpret(name, table, overrides, whole=True)
    else:
        found = yield from _parse_columns(name, grid, columns)
        dataset = yield from oriented(name, table, grid, found, overrides)
    if dataset.kind == "table" and not dataset.numeric:
        raise no_numbers(f"The {name}")
    return dataset


def _columns(frame: Any) -> tuple[list[str], list[NDArray[Any]], bool]:
    """Names and values, and whether the first column is the frame's index."""
    named = list(frame.items() if hasattr(frame, "items") else frame.to_dict().items())
    index = getattr(frame, "index", None)
    indexed = index is not None and (index.name is not None or index.dtype.kind not in "iu")
    if index is not None and indexed:
        named.insert(0, ("id" if index.name is None else index.name, index))
    return [str(name) for name, _ in named], [_plain(column) for _, column in named], indexed


def _plain(column: Any) -> NDArray[Any]:
    """Numbers stay as they are, and anything else becomes text."""
    values = np.asarray(column)
    categories = str(getattr(column, "dtype", "")) == "category"
    if (
        values.ndim != 1
        or values.dtype.kind in "UT"
        or (values.dtype.kind in "iuf" and not categories)
    ):
        return values
    texts = [str(value) for value in values]
    return np.array(
        ["" if text in ("None", "nan", "<NA>", "NaT") else text for text in texts], object
    )


def _parse_columns(name: str, grid: ColumnGrid, columns: list[NDArray[Any]]) -> Work[ParsedColumns]:
    """Only the columns of text need reading."""
    typed = [at for at, column in enumerate(columns) if column.dtype.kind in "iuf"]
    read = yield from parse_columns(
        name, grid, None, among=np.setdiff1d(np.arange(grid.width), typed)
    )
    kept = np.union1d(read.columns, typed).astype(np.int64)
    values = np.empty((grid.rows, len(kept)))
    readings = np.zeros(values.shape, np.uint8)
    tally = np.zeros((len(Reading), len(kept)), np.int64)
    at = np.searchsorted(kept, read.columns)
    values[:, at], readings[:, at], tally[:, at] = read.values, read.readings, read.tally
    for at, column in zip(np.searchsorted(kept, typed), typed, strict=True):
        values[:, at] = columns[column]
        odd = np.flatnonzero(~np.isfinite(columns[column]))
        low = columns[column][odd] < 0
        values[odd[~low], at], readings[odd[low], at] = np.nan, Reading.UNDETECTED
        kinds = [Reading.NUMBER, Reading.UNDETECTED, Reading.EMPTY]
        tally[kinds, at] = grid.rows - len(odd), low.sum(), (~low).sum()
    return ParsedColumns(kept, values, readings, tally, read.decimal)
