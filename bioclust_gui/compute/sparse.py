"""Kernels on CSR matrices. Each row is worked alone, so its place changes none of its digits."""

from typing import Any

import numpy as np

from bioclust_gui.compute.jit import kernel
from bioclust_gui.compute.threads import each, spans
from bioclust_gui.core.arrays import Floats, Ints, read_only

_VALUES_PER_JOB = 1 << 23


def as_csr(values: Floats) -> Any:
    from scipy.sparse import csr_array

    starts = np.concatenate(([0], np.count_nonzero(values, axis=1).cumsum()))
    data, columns = np.empty(starts[-1]), np.empty(starts[-1], np.int32)
    _gather(read_only(values), data, columns)
    return csr_array(
        (data, columns, starts.astype(np.int32) if starts[-1] < 2**31 else starts), values.shape
    )


@kernel
def _gather(values: Floats, data: Floats, columns: Ints) -> None:
    at = 0
    for row in range(len(values)):
        for column in range(values.shape[1]):
            if values[row, column] != 0:
                data[at], columns[at] = values[row, column], column
                at += 1


def selected(matrix: Any, rows: Ints | None, columns: Ints) -> Any:
    """A copy of some rows and distinct columns, with no larger copy on the way."""
    rows = np.arange(matrix.shape[0]) if rows is None else rows.astype(np.int64)
    places = np.full(matrix.shape[1], -1, np.int32)
    places[columns] = np.arange(len(columns))
    room = int(np.diff(matrix.indptr)[rows].sum())
    data, indices = np.empty(room), np.empty(room, matrix.indices.dtype)
    starts = np.zeros(len(rows) + 1, matrix.indptr.dtype)
    _select(
        read_only(matrix.data), matrix.indices, matrix.indptr, rows, places, data, indices, starts
    )
    size = starts[-1]
    return type(matrix)((data[:size], indices[:size], starts), (len(rows), len(columns)))


@kernel
def _select(
    data: Floats,
    columns: Ints,
    starts: Ints,
    rows: Ints,
    places: Ints,
    new_data: Floats,
    new_columns: Ints,
    new_starts: Ints,
) -> None:
    size = 0
    for new_row in range(len(rows)):
        for at in range(starts[rows[new_row]], starts[rows[new_row] + 1]):
            if places[columns[at]] >= 0:
                new_data[size], new_columns[size] = data[at], places[columns[at]]
                size += 1
        new_starts[new_row + 1] = size


@kernel
def scale_rows(data: Floats, starts: Ints, factors: Floats) -> None:
    for row in range(len(factors)):
        for at in range(starts[row], starts[row + 1]):
            data[at] *= factors[row]


def column_moments(matrix: Any, base: float) -> tuple[Floats, Floats, Floats]:
    """Each column's mean, variance and count of non-zeros, after undoing any log(x + 1)."""
    rows, columns = matrix.shape

    def part(span: tuple[int, int]) -> Floats:
        values, sums = matrix.data[slice(*span)], np.zeros((columns, 3))
        values = np.expm1(values * np.log(base)) if base else values
        _add_up(read_only(values), matrix.indices[slice(*span)], sums)
        return sums

    sums = sum(each(part, spans(matrix.nnz, _VALUES_PER_JOB)), np.zeros((columns, 3)))
    mean = sums[:, 0] / rows
    return mean, (sums[:, 1] - rows * mean**2) / max(rows - 1, 1), sums[:, 2]


@kernel
def _add_up(values: Floats, columns: Ints, sums: Floats) -> None:
    for at in range(len(values)):
        own = sums[columns[at]]
        own[0] += values[at]
        own[1] += values[at] ** 2
        own[2] += values[at] != 0


def product(matrix: Any, dense: Floats, start: int, stop: int) -> Floats:
    """Some rows of the matrix times a dense one."""
    found = np.zeros((stop - start, dense.shape[1]))
    _multiply(
        read_only(matrix.data),
        matrix.indices,
        matrix.indptr[start : stop + 1],
        read_only(dense),
        found,
    )
    return found


@kernel
def _multiply(data: Floats, columns: Ints, starts: Ints, dense: Floats, found: Floats) -> None:
    for row in range(len(found)):
        own = found[row]
        for at in range(starts[row], starts[row + 1]):
            value, other = data[at], dense[columns[at]]
            for column in range(len(own)):
                own[column] += value * other[column]
