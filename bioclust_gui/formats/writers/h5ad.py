"""A copy of an h5ad file, byte for byte, to which columns and an embedding are added."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.formats.cells import SLOT, hdf5
from bioclust_gui.formats.cells import anndata_frames as frames
from bioclust_gui.formats.grid_table import table_of
from bioclust_gui.formats.tables.names import free_suffix

Categorical = tuple[Ints, list[str]]  # codes, with -1 for none, and categories
_STEP = 1 << 24  # bytes


def original_of(dataset: Dataset) -> Path:
    if SLOT not in dataset.source.detected:
        raise InputError(
            f"Only an h5ad file can be copied with its clusters, and {dataset.name} is none. "
            "End the name in .csv, .tsv or .xlsx."
        )
    if dataset.transposed:
        raise InputError("Only clusters of cells go into an h5ad file. Export a table instead.")
    if dataset.source.path is None or not dataset.source.path.is_file():
        raise InputError(
            f"The copy needs the file {dataset.name} itself. Open that, and label it with the "
            "saved analysis, or else export a table."
        )
    return dataset.source.path


def write(
    draft: Path,
    dataset: Dataset,
    columns: Mapping[str, Categorical | Floats],
    embeddings: Mapping[str, Floats],
) -> Work[None]:
    """Nothing is replaced: a name that is taken gets a number."""
    original = original_of(dataset)
    size = original.stat().st_size
    with original.open("rb") as reader, draft.open("wb") as writer:
        while block := reader.read(_STEP):
            writer.write(block)
            yield Progress("Exporting", reader.tell() / size)
    with hdf5.opened(draft, dataset.name, "r+") as file:
        if (yield from frames.index_of(file["obs"])) != table_of(dataset).column(dataset.names[0]):
            raise InputError(f"{dataset.name} has changed since it was opened. Open it again.")
        suffix = free_suffix(list(frames.members(file["obs"])), list(columns))
        for name, column in columns.items():
            _add_column(file, name + suffix, column)
            yield Progress("Exporting")
        for name, values in embeddings.items():
            taken = list(frames.members(file.get("obsm")))
            _add_embedding(file, name + free_suffix(taken, [name.lower()]), values)


def _add_column(file: Any, name: str, column: Categorical | Floats) -> None:
    obs = file["obs"]
    if not frames.is_group(obs):
        if isinstance(column, tuple):
            _array(file.require_group("uns"), f"{name}_categories", column[1])
        _add_field(file, "obs", name, column[0] if isinstance(column, tuple) else column)
        return
    if isinstance(column, tuple):
        group = obs.create_group(name)
        group.attrs.update(_encoding("categorical") | {"ordered": False})
        _array(group, "codes", column[0])
        _array(group, "categories", column[1])
    else:
        _array(obs, name, column)
    obs.attrs["column-order"] = _texts([*frames.column_names(obs), name])


def _add_embedding(file: Any, name: str, values: Floats) -> None:
    if "obsm" not in file:
        file.create_group("obsm").attrs.update(_encoding("dict", "0.1.0"))
    if frames.is_group(file["obsm"]):
        _array(file["obsm"], name, values)
    else:
        _add_field(file, "obsm", name, values)


def _add_field(file: Any, member: str, name: str, values: np.ndarray) -> None:
    """Before anndata 0.7, a table was one array of records."""
    old, attrs = file[member][:], dict(file[member].attrs)
    kinds = [(field, old.dtype[field]) for field in old.dtype.names]
    new = np.empty(len(old), [*kinds, (name, values.dtype, values.shape[1:])])
    for field in old.dtype.names:
        new[field] = old[field]
    new[name] = values
    del file[member]
    file.create_dataset(member, data=new).attrs.update(attrs)


def _array(group: Any, name: str, values: np.ndarray | list[str]) -> None:
    kind = "string-array" if isinstance(values, list) else "array"
    data = _texts(values) if isinstance(values, list) else values
    group.create_dataset(name, data=data).attrs.update(_encoding(kind))


def _texts(values: list[str]) -> np.ndarray:
    import h5py

    return np.array(values, h5py.string_dtype())


def _encoding(kind: str, version: str = "0.2.0") -> dict[str, Any]:
    return {"encoding-type": kind, "encoding-version": version}
