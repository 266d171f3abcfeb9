"""Datasets from arrays, lists, data frames and dictionaries of columns."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bioclust_gui.core.dataset import Dataset, Provenance
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.work import drain
from bioclust_gui.formats.arrays import MatrixGrid
from bioclust_gui.formats.grid_table import GridTable


def from_memory(data: Any, overrides: Mapping[str, Any], name: str = "array") -> Dataset:
    """The data is shared where that saves a copy, and never modified."""
    if overrides.get("kind") not in (None, "table", "distances"):
        raise InputError("Sequences are read from a FASTA file. Give its path.", setting="kind")
    if not isinstance(data, np.ndarray) and (isinstance(data, Mapping) or hasattr(data, "columns")):
        from bioclust_gui.formats.frames import from_frame

        dataset = drain(from_frame(name, data, overrides))
        return replace(
            dataset, source=replace(dataset.source, overrides=overrides, from_file=False)
        )
    array = _as_matrix(data)
    if overrides.get("kind") == "distances":
        from bioclust_gui.formats import matrix

        if array.shape[0] != array.shape[1]:
            raise matrix.not_square("The array", *array.shape)
        dataset = drain(matrix.from_square(name, np.array(array, np.float64, order="C")))
        return replace(
            dataset, source=replace(dataset.source, overrides=overrides, from_file=False)
        )
    transposed = bool(overrides.get("transpose"))
    array = array.T if transposed else array
    features = names = _numbered(array.shape[1])
    id_column = overrides.get("id_column") or None
    if id_column:
        from bioclust_gui.formats.tables.roles import find_column

        id_column = names[find_column(names, id_column, "The array")]
        features = tuple(other for other in names if other != id_column)
    return Dataset(
        name,
        GridTable((MatrixGrid(array),), names),
        np.ascontiguousarray(array, np.float64),
        names,
        id_column,
        numeric=names,
        measurements=features,
        features=features,
        source=Provenance(overrides=overrides, from_file=False),
        transposed=transposed,
    )


@lru_cache(maxsize=16)
def _numbered(width: int) -> tuple[str, ...]:
    return tuple(f"column_{number}" for number in range(1, width + 1))


def _as_matrix(data: Any) -> NDArray[Any]:
    try:
        if hasattr(data, "mask") and isinstance(data, np.ndarray):
            data = np.ma.filled(data.astype(np.float64), np.nan)
        array = np.asarray(data.toarray() if hasattr(data, "toarray") else data)
        if array.dtype.kind in "OUS":
            array = array.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        array = None
    if array is None or array.dtype.kind not in "biuf" or array.ndim not in (1, 2):
        raise InputError(
            "The data must be a table of real numbers with rows of equal length, a data frame, "
            "or the path of a file."
        )
    if not array.size:
        raise InputError("The array is empty. Give at least one row and one column.")
    return array if array.ndim == 2 else array[:, None]
