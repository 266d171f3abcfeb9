"""Square tables of distances: recognising and checking them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bioclust_gui.core.arrays import Bools, Floats
from bioclust_gui.core.dataset import Dataset, Provenance
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.wording import counted
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.formats import limits
from bioclust_gui.formats.arrays import text_grid
from bioclust_gui.formats.chunks import row_parts
from bioclust_gui.formats.grid_table import GridTable
from bioclust_gui.formats.tables import strings
from bioclust_gui.formats.tables.numbers import Reading
from bioclust_gui.formats.tables.parsed_columns import ParsedColumns
from bioclust_gui.formats.tables.table import Table

_AS_TABLE = Remedy("Read it as a table", {"kind": "table"})
_ROUNDING = 1e-6


def of_ids(name: str, ids: Sequence[str]) -> Dataset:
    """A dataset whose only column names its rows."""
    grid = text_grid([ids])
    return Dataset(name, GridTable((grid,), ("id",)), np.empty((len(ids), 0)), (), "id")


def from_square(name: str, square: Floats, ids: Sequence[str] = ()) -> Work[Dataset]:
    """Check the matrix, which this takes over, and fill in a triangle that was left empty."""
    size = len(square)
    limits.MATRIX_ROWS.check(name, size)
    ids = ids or [str(row + 1) for row in range(size)]
    parts = row_parts(size, size, 1_000_000)
    halved = size > 2 and any(
        all(np.isnan(row[at + 1 :]).all() for at, row in enumerate(side))
        for side in (square, square.T)
    )
    if halved:
        np.fill_diagonal(square, np.nan_to_num(square.diagonal()))
    for part in parts:
        yield Progress(f"Checking the distances of {name}", part.start / size)
        ours, mirror = square[part], square[:, part].T.copy()
        if halved:
            np.fmax(ours, mirror, out=ours)
            mirror = ours
        _check(name, ids, part.start, ours, mirror)
        np.minimum(ours, mirror, out=ours)
        np.fill_diagonal(ours[:, part], 0)
    return replace(of_ids(name, ids), distances=square)


def _check(name: str, ids: Sequence[str], start: int, rows: Floats, mirror: Floats) -> None:
    def refuse(wrong: Bools, fault: str) -> None:
        if wrong.any():
            row, column = divmod(int(np.argmax(wrong)), len(ids))
            fault = fault.format(rows[row, column], mirror[row, column])
            raise InputError(
                f"In {name}, the distance in row {ids[start + row]}, column {ids[column]} "
                f"{fault}. Correct that cell or, if these are not distances, read the file as a "
                "table.",
                setting="kind",
                remedy=_AS_TABLE,
            )

    own = np.eye(len(rows), len(ids), start, dtype=np.bool_)
    refuse(np.isnan(rows), "is missing or not a number, so the matrix is incomplete")
    refuse(~own & (rows < 0), "is negative ({:g})")
    refuse(own & (np.abs(rows) > _ROUNDING), "is {:g}, but a row's distance to itself is 0")
    differs = ~np.isclose(rows, mirror, rtol=_ROUNDING, atol=0) & (mirror >= 0)
    refuse(differs, "is {:.8g} but {:.8g} the other way round, so the matrix is not symmetric")


def not_square(name: str, rows: int, columns: int) -> InputError:
    return InputError(
        f"{name} has {counted(rows, 'row')} and {counted(columns, 'column')} of distances, but a "
        "distance matrix is square. Complete it, or read the file as a table.",
        setting="kind",
        remedy=_AS_TABLE,
    )


def from_table(
    name: str, table: Table, found: ParsedColumns, overrides: Mapping[str, Any], whole: bool
) -> Work[Dataset | None]:
    """The table as a distance matrix, if it is one or is said to be."""
    asked, rows, width = overrides.get("kind") == "distances", table.grid.rows, table.grid.width
    if not asked and (rows > width or rows < 2):
        return None
    names, firsts = table.names, [text.strip() for text in table.grid.column(0).to_pylist()]
    matching = (
        any(firsts)
        and width > 2
        and (
            firsts[: width - 1] == names[1 : rows + 1]
            or (width == rows + 1 and sorted(firsts) == sorted(names[1:]))
        )
    )
    labelled = matching or 0 not in found.columns[found.numeric] or (whole and width == rows + 1)
    skipped = int(labelled and 0 in found.columns)
    values, columns = found.values[:, skipped:], found.columns[skipped:]
    if matching and firsts != names[1:] and values.shape[1] == rows == width - 1:
        order = np.argsort(names[1:])[np.argsort(np.argsort(firsts))]
        values, columns = values[:, order], columns[order]
    fits = values.shape[1] == width - labelled and (rows == values.shape[1] or not whole)
    if not asked and not ((fits or matching) and _looks_like_distances(values, matching)):
        return None
    if not fits:
        raise not_square(name, rows, values.shape[1])
    ids = firsts if labelled else names[:rows] if any(names) else []
    square = np.array(values[:, :rows], order="C")
    if found.tally[Reading.UNDETECTED].any():
        square[square == -np.inf] = np.nan
    for row in np.flatnonzero(np.isnan(square).any(axis=1)):  # a saturated distance is no gap
        cells = table.grid.pick(np.array([row]), columns[:rows])
        square[row, strings.matches(cells, r"(?i)\s*inf(?:inity)?\s*")] = np.inf
    dataset = yield from from_square(name, square, ids)
    doubts = () if asked or matching else ("This square table was taken to hold distances.",)
    notes = (*table.notes, *doubts)
    source = Provenance(detected=table.detected, sheets=table.sheets)
    return replace(dataset, notes=notes, doubts=doubts, source=source)


def _looks_like_distances(values: Floats, labels_match: bool) -> bool:
    size = min(*values.shape, 200)
    corner = values[:size, :size]
    zero = np.abs(corner.diagonal()) <= _ROUNDING
    if labels_match:
        return bool(2 * (zero | np.isnan(corner.diagonal())).sum() > size)
    mirrored = np.isclose(corner, corner.T, rtol=_ROUNDING, atol=0) & (corner > 0)
    return bool(size > 2 and zero.all() and 2 * mirrored.sum() > (corner > 0).sum())
