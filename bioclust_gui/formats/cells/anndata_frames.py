"""The tables of an h5ad file, such as obs and var, in each layout that anndata has written."""

from typing import Any

import numpy as np

from bioclust_gui.core.work import Work
from bioclust_gui.formats.cells import hdf5
from bioclust_gui.formats.cells.assembly import Column
from bioclust_gui.formats.tables import strings
from bioclust_gui.formats.tables.strings import Strings


def is_group(member: Any) -> bool:
    return hasattr(member, "keys")


def members(table: Any) -> dict[str, Any]:
    """Those of a group, or the fields of the one array that stood for it before anndata 0.7."""
    if table is None:
        return {}
    if is_group(table):
        return dict(table.items())
    return {name: table.fields(name) for name in table.dtype.names}


def column_names(frame: Any) -> list[str]:
    if is_group(frame):
        return [hdf5.text(name) for name in np.ravel(frame.attrs.get("column-order", ()))]
    return list(frame.dtype.names[1:])


def index_of(frame: Any) -> Work[Strings]:
    if is_group(frame):
        found = yield from column_of(frame, hdf5.text(frame.attrs["_index"]))
    else:
        found = yield from column_of(frame, frame.dtype.names[0])
    return strings.from_numbers(found) if isinstance(found, np.ndarray) else found


def column_of(frame: Any, name: str) -> Work[Column]:
    """Numbers stay numbers. Categories are text, even if they are called 0, 1 and 2."""
    if not is_group(frame):
        stored, categories = frame.fields(name), frame.file.get(f"uns/{name}_categories")
    elif not is_group(stored := frame[name]):
        categories = (
            frame.file[stored.attrs["categories"]] if "categories" in stored.attrs else None
        )
    elif "codes" in stored:
        stored, categories = stored["codes"], stored["categories"]
    else:
        values, absent = (yield from _plain(stored["values"])), stored["mask"][:].astype(bool)
        if isinstance(values, np.ndarray):
            return np.where(absent, np.nan, values)
        return strings.blanked(values, absent)
    if categories is None or stored.dtype.kind not in "iu":
        return (yield from _plain(stored))
    codes = stored[:].astype(np.int64)
    words = yield from hdf5.texts(categories["values"] if is_group(categories) else categories)
    words = strings.from_texts(["", *words.to_pylist()])
    return strings.take(words, codes.clip(-1) + 1)


def _plain(stored: Any) -> Work[Column]:
    if stored.dtype.kind in "iuf":
        return stored[:].astype(np.float32 if stored.dtype.char == "e" else stored.dtype)
    return (yield from hdf5.texts(stored))
