"""Data frames and dictionaries of columns, whose columns get their roles as a file's do."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.work import Work
from bioclust_gui.formats.interpret import interpret, no_numbers
from bioclust_gui.formats.readers import apply_conventions
from bioclust_gui.formats.tables.tabulate import no_rows
from bioclust_gui.formats.typed_columns import typed_table


def from_frame(name: str, frame: Any, overrides: Mapping[str, Any]) -> Work[Dataset]:
    header, columns, indexed = _columns(frame)
    if not columns or not columns[0].size:
        raise no_rows(f"The {name}")
    if any(column.shape != (columns[0].size,) for column in columns):
        raise InputError("Each column must be a plain list of values, and all of the same length.")
    table = yield from typed_table(header, columns, indexed)
    table.keeps_rows = True
    apply_conventions(table)
    dataset = yield from interpret(name, table, overrides, whole=True)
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
