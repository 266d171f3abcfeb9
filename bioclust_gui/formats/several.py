"""Several files, or a folder, read as one data set."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from bioclust_gui.core.dataset import SOURCE, Dataset
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.wording import file_stem, listed
from bioclust_gui.core.work import Progress, Work, silently
from bioclust_gui.formats.attach import attach, names_files
from bioclust_gui.formats.opening import in_counting_order
from bioclust_gui.formats.reading import read, unreadable
from bioclust_gui.formats.stacking import stacked
from bioclust_gui.formats.transpose import transposed

_EVENTS = re.compile(r".*\.(?:fcs|lmd)(?:\.gz)?", re.IGNORECASE)
_TABLE = re.compile(r".*\.(?:[ct]sv|txt|tab|xlsx?|parquet)(?:\.gz)?", re.IGNORECASE)


def read_several(
    given: Sequence[Path], overrides: Mapping[str, Any], preview: bool = False
) -> Work[Dataset]:
    """A sample sheet among the files is attached, and a folder's earlier exports are skipped."""
    found = [path for each in given for path in (_listing(each) if each.is_dir() else [each])]
    paths = list({os.path.realpath(path): path.absolute() for path in found}.values())
    chosen = {path.absolute() for path in given}
    sheets, skipped = yield from _not_data(paths, chosen)
    data = [path for path in paths if path not in (*sheets, *skipped)]
    if not data:
        raise InputError(f"The folder {given[0]} holds no FCS files or tables. Choose a file.")
    if len(data) == 1:
        dataset = yield from read(data[0], overrides, preview=preview)
    else:
        dataset = yield from _joined(data, overrides, preview)
    if skipped:
        note = f"Skipped as not being samples: {listed([path.name for path in skipped], 20)}."
        dataset = replace(dataset, notes=(*dataset.notes, note))
    for path in sheets:
        dataset = attach(dataset, (yield from read(path, {}, needs_numbers=False)))
    return dataset


def _listing(folder: Path) -> list[Path]:
    try:
        paths = [path for path in folder.iterdir() if path.is_file()]
    except OSError as error:
        raise unreadable(folder, error) from error
    return in_counting_order(
        path
        for path in paths
        if (_EVENTS.fullmatch(path.name) or _TABLE.fullmatch(path.name))
        and not path.name.startswith((".", "~$"))
    )


def _not_data(paths: list[Path], chosen: set[Path]) -> Work[tuple[list[Path], list[Path]]]:
    """The sample sheets; and what only lay in a folder beside the samples."""
    exports = {f"{file_stem(path.name)}_clusters" for path in paths}
    skipped = [p for p in paths if p not in chosen and file_stem(p.name) in exports]
    paths = [path for path in paths if path not in skipped]
    tables = [path for path in paths if not _EVENTS.fullmatch(path.name)]
    tops: dict[Path, Dataset] = {}
    for path in tables if len(paths) > 1 else ():
        try:
            work = read(path, {}, preview=True, needs_numbers=False)
            tops[path] = yield from silently(work, Progress(f"Looking at {path.name}"))
        except InputError:  # if it is a sample, reading it whole will say what is wrong
            continue
    layouts, names = Counter(top.names for top in tops.values()), [path.name for path in paths]
    sheets = []
    for path, top in tops.items():
        if {SOURCE, "cluster"} <= {*top.names} and top.table.among(SOURCE, names).all():
            skipped += [path] * (path not in chosen)
        elif layouts[top.names] == 1 and names_files(top, [n for n in names if n != path.name]):
            sheets.append(path)
    if len(tables) < len(paths):
        skipped += [path for path in tables if path not in (*chosen, *sheets, *skipped)]
    return sheets, skipped


def _joined(paths: list[Path], overrides: Mapping[str, Any], preview: bool) -> Work[Dataset]:
    unturned = {name: value for name, value in overrides.items() if name != "transpose"}
    parts: list[Dataset] = []
    for at, (path, name) in enumerate(zip(paths, _names(paths), strict=True)):
        progress = Progress(f"Reading {name}, file {at + 1} of {len(paths)}", at / len(paths))
        part = yield from silently(read(path, unturned, preview=preview), progress)
        if part.kind != "table" or not isinstance(part.matrix, np.ndarray):
            held = "a sparse matrix" if part.kind == "table" else part.kind
            raise InputError(
                f"{name} holds {held}, and only FCS files and tables can be joined. Open it alone."
            )
        parts.append(replace(part, name=name))
    whole = yield from stacked(f"{paths[0].parent.name} ({len(paths)} files)".strip(), parts)
    whole = replace(whole, source=replace(whole.source, overrides=dict(overrides)))
    return (yield from transposed(whole)) if overrides.get("transpose") else whole


def _names(paths: Sequence[Path]) -> list[str]:
    """The files' names, with as many of their folders as it takes to tell them apart."""
    depth = 1
    while len({path.parts[-depth:] for path in paths}) < len(paths):
        depth += 1
    return ["/".join(path.parts[-depth:]) for path in paths]
