"""Labelled events as FCS 3.1, a file for each input. flowio writes them."""

import re
from array import array
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.dataset import SOURCE, Dataset
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.result import Result
from bioclust_gui.core.wording import file_stem
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.formats.atomic import check_target, replacing
from bioclust_gui.formats.chunks import row_parts
from bioclust_gui.formats.tables.names import made_distinct

_USUAL_RANGE = 262_144


def holds_events(dataset: Dataset) -> bool:
    return dataset.data_type == "cytometry" and not dataset.transposed


def checked_targets(dataset: Dataset, folder: Path) -> list[Path]:
    """The file for each input, in a folder that is made if need be."""
    if not holds_events(dataset):
        raise InputError(f"FCS files hold a cytometer's events, and {dataset.name} has none.")
    sources = dataset.table.groups(SOURCE)[1] if dataset.has_sources else [dataset.name]
    stems = [re.sub(r'[\x00-\x1f\\/:*?"<>|]', "_", file_stem(name)) for name in sources]
    # Some disks do not tell A from a.
    folded = made_distinct(stem.lower() for stem in stems)
    targets = [
        folder / f"{stem}{unique.removeprefix(stem.lower().strip())}_clusters.fcs"
        for stem, unique in zip(stems, folded, strict=True)
    ]
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    for target in targets:
        check_target(target, dataset.inputs)
    return targets


def export_events(result: Result, folder: Path) -> Work[list[Path]]:
    dataset, numbers = result.dataset, result.row_numbers
    targets = checked_targets(dataset, folder)
    files = dataset.table.groups(SOURCE)[0] if dataset.has_sources else np.zeros(dataset.rows)
    for at, target in enumerate(targets):
        progress = Progress(f"Writing {target.name}", at / len(targets))
        yield from _write(result, np.flatnonzero(files == at), numbers, target, progress)
    return targets


def _write(result: Result, rows: Ints, numbers: Ints, path: Path, progress: Progress) -> Work[None]:
    import flowio

    dataset = result.dataset
    values = np.empty((len(rows), len(dataset.numeric) + 1), np.float32)
    values[:, -1] = numbers[rows]
    parts = row_parts(len(rows), values.shape[1], 1_000_000)
    for part in parts:
        yield progress
        values[part, :-1] = dataset.some_numbers(rows[part], dataset.numeric)
    highest = np.fmax.reduce(values)
    held = np.flatnonzero(~np.isnan(highest))  # not the channels that only other files have
    events = array("f")
    for part in parts:
        yield progress
        events.frombytes(values[part].take(held, axis=1).tobytes())
    detectors, markers = _channels([dataset.numeric[at] for at in held[:-1].tolist()])
    ranges = [*highest[held[:-1]].clip(_USUAL_RANGE - 1, 2**31), max(numbers.max(), 1)]
    keywords = {f"p{at}r": str(int(value) + 1) for at, value in enumerate(ranges, 1)}
    keywords |= {f"cluster{number}name": name for number, name in result.names.items() if name}
    with replacing(path, dataset.inputs) as draft, draft.open("wb") as file:
        flowio.create_fcs(file, events, detectors, markers, keywords)


def _channels(columns: Sequence[str]) -> tuple[list[str], list[str]]:
    """The detector and the marker in each name such as "CD4 (FL1-A)", and then the clusters."""
    found = [re.fullmatch(r"(.+?) \(((?:[^()]|\([^()]*\))+)\)", name) for name in columns]
    detectors = [pair[2] if pair else name for pair, name in zip(found, columns, strict=True)]
    markers = [pair[1] if pair else "" for pair in found]
    return list(made_distinct([*detectors, "cluster"])), [*markers, ""]
