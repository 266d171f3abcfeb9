"""The saved analysis: a zip of JSON, NumPy and Arrow files. docs/files.md describes it."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from bioclust_gui.core import VERSION
from bioclust_gui.core.dataset import Dataset, Provenance, RowNote, Sequences
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.result import LEFT_OUT, Result, Scores
from bioclust_gui.core.work import Work
from bioclust_gui.formats import limits
from bioclust_gui.formats.archive import Packer, Unpacker
from bioclust_gui.formats.atomic import replacing
from bioclust_gui.formats.chunks import positions, row_parts
from bioclust_gui.formats.grid_table import GridTable, table_of
from bioclust_gui.formats.reading import unreadable
from bioclust_gui.formats.tables import strings
from bioclust_gui.formats.tables.grid import TextGrid

FORMAT, FORMAT_VERSION = "bioclust-analysis", 1
_INDEX = "analysis.json"
_PLAIN = (
    "name",
    "id_column",
    "numeric",
    "features",
    "notes",
    "doubts",
    "transposed",
    "linear_channels",
    "distances",
)
_TEXT_PART = 400_000  # cells


def save(result: Result, path: Path | str) -> Work[None]:
    dataset, cells = result.dataset, table_of(result.dataset)
    with replacing(path, dataset.source.path) as draft, zipfile.ZipFile(draft, "w") as archive:
        packer = Packer(archive)
        parts = row_parts(dataset.rows, len(dataset.names), _TEXT_PART)
        yield from packer.texts(
            "cells", (cells.pick(positions(part)) for part in parts), len(parts)
        )
        sequences = dataset.sequences or Sequences(())
        letters = sequences.letters
        parts = row_parts(len(letters), max(map(len, letters), default=1), 1 << 22)
        blocks = (strings.from_bytes(letters[part]) for part in parts)
        yield from packer.texts("sequences", blocks, len(parts))
        index = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "written_by": VERSION,
            "dataset": {
                name: getattr(dataset, name)
                for name in (*_PLAIN, "rows", "names", "kind", "left_out")
            }
            | _fields(dataset.source)
            | _fields(sequences, but=("letters",))
            | {"headers": cells.headers},
            "numbers": {"columns": dataset.matrix_columns, "values": dataset.matrix},
            "result": _fields(result, but=("dataset",)),
        }
        archive.writestr(_INDEX, json.dumps(_plain(index, "", packer), indent=1))
        yield from packer.flush()


def load(path: Path | str) -> Work[Result]:
    path = Path(path)
    try:
        file = path.open("rb")
    except OSError as error:
        raise unreadable(path, error) from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            limits.ANALYSIS_BYTES.check(
                path.name, sum(part.file_size for part in archive.infolist())
            )
            return (yield from _load(path.name, archive))
    except InputError:
        raise
    except MemoryError:
        raise InputError(
            f"There is not enough memory for {path.name}. Close other programs."
        ) from None
    except Exception as error:  # zip, JSON, NumPy and Arrow each fail in many ways of their own
        raise InputError(
            f"{path.name} is damaged, or is not a saved BioClust analysis. "
            "Open another copy, or the original data."
        ) from error


def _load(name: str, archive: zipfile.ZipFile) -> Work[Result]:
    index = json.loads(archive.read(_INDEX))
    if index["format"] != FORMAT:
        raise ValueError(index["format"])
    if index["version"] > FORMAT_VERSION:
        raise InputError(f"{name} was saved by a newer version of BioClust. Update to open it.")
    unpacker = Unpacker(archive)
    index = _revived(index, (yield from unpacker.arrays()))
    about, outcome, numbers = index["dataset"], index["result"], index["numbers"]
    grid = TextGrid((yield from unpacker.texts("cells")), len(about["names"]))
    sequences: list[bytes] = []
    for block in (yield from unpacker.texts("sequences")):
        sequences += block.cast("binary").to_pylist()
    about["path"] = about["path"] and Path(about["path"])
    about["left_out"] = tuple(RowNote(**note) for note in about["left_out"])
    outcome["row_notes"] = tuple(RowNote(**note) for note in outcome["row_notes"])
    outcome["names"] = {int(cluster): given for cluster, given in outcome["names"].items()}
    outcome["scores"] = outcome["scores"] and Scores(**outcome["scores"])
    cells = GridTable((grid,), about["names"], about["headers"])
    dataset = Dataset(
        table=cells,
        matrix=numbers["values"],
        matrix_columns=numbers["columns"],
        measurements=about["features"],
        sequences=Sequences(tuple(sequences), about["alphabet"], about["titles"])
        if sequences
        else None,
        source=Provenance(**{field.name: about[field.name] for field in fields(Provenance)}),
        **{name: about[name] for name in (*_PLAIN, "left_out")},
    )
    if (dataset.rows, dataset.kind) != (about["rows"], about["kind"]):
        raise ValueError("the parts do not fit together")
    result = Result(dataset, **outcome)
    _check(result, cells)
    return replace(result, recipe=Recipe(result.recipe), settings=Recipe(result.settings))


def _check(result: Result, cells: GridTable) -> None:
    """Kernels trust these shapes and positions, so a file that breaks them must not open."""
    dataset, labels, rows = result.dataset, result.labels, result.dataset.rows
    marked = [note.rows for note in (*dataset.left_out, *result.row_notes)]
    marked += [] if result.medoids is None else [result.medoids]
    scores = result.scores
    per_row = [labels] if scores is None else [labels, scores.silhouette, scores.stability]
    sound = (
        cells.grids[0].rows == rows
        and dataset.matrix.shape == (rows, len(dataset.matrix_columns))
        and dataset.matrix.dtype == np.float64
        and all(array.shape == (rows,) for array in per_row)
        and labels.min() >= LEFT_OUT
        and np.array_equal(np.bincount(labels + 1, minlength=2)[2:], result.sizes)
        and all(at.dtype.kind in "iu" and ((at >= 0) & (at < rows)).all() for at in marked)
        and {*result.columns, *dataset.features} <= {*dataset.numeric} <= {*dataset.matrix_columns}
        and {*dataset.matrix_columns, dataset.id_column} <= {*dataset.names, None}
        and (not dataset.sequences or len(dataset.sequences.letters) == rows)
        and getattr(dataset.distances, "shape", ())
        == ((rows, rows) if dataset.kind == "distances" else ())
        and (result.centres is None or len(result.centres) == result.clusters)
    )
    if not sound:
        raise ValueError("the parts do not fit together")


def _fields(value: Any, but: tuple[str, ...] = ()) -> dict[str, Any]:
    return {f.name: getattr(value, f.name) for f in fields(value) if f.name not in but}


def _plain(value: Any, place: str, packer: Packer) -> Any:
    """The value as JSON, with each array replaced by the name of its own member."""
    match value:
        case str() | int() | None:
            return value
        case float() | np.generic():
            number = np.asarray(value).item()
            return number if np.isfinite(number) else {"$number": str(number)}
        case np.ndarray():
            return {"$array": packer.array(place.strip("/"), value)}
        case RowNote() | Scores():
            return _plain(_fields(value), place, packer)
        case Mapping():
            return {str(key): _plain(item, f"{place}/{key}", packer) for key, item in value.items()}
        case tuple() | list():
            return [_plain(item, f"{place}/{at}", packer) for at, item in enumerate(value)]
    return getattr(value, "__name__", type(value).__name__) if callable(value) else str(value)


def _revived(value: Any, arrays: Mapping[str, np.ndarray]) -> Any:
    match value:
        case {"$array": name}:
            return arrays[name]
        case {"$number": text}:
            return float(text)
        case dict():
            return {key: _revived(item, arrays) for key, item in value.items()}
        case list():
            return tuple(_revived(item, arrays) for item in value)
    return value
