"""Find, filter and sort rows. A row is always given by its position in the input."""

from collections.abc import Sequence

import numpy as np

from bioclust_gui.core.arrays import Bools, Ints
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.work import Progress, Work

MOST_SEARCHED = 4
SEARCHING = Progress("Finding rows")


def naming_columns(dataset: Dataset) -> list[str]:
    """The ID, and the first columns of text, where names such as gene symbols usually stand."""
    numeric = set(dataset.numeric)
    texts = [name for name in dataset.annotations if name not in numeric]
    return [name for name in (dataset.id_column, *texts) if name][:MOST_SEARCHED]


def listed_rows(
    dataset: Dataset, among: Bools | None, text: str, by: str | np.ndarray | None, descending: bool
) -> Work[Ints]:
    """The rows that pass a filter and a search, sorted by a column or by given values."""
    yield SEARCHING
    passed = np.ones(dataset.rows, dtype=bool) if among is None else among
    if text:
        found = np.zeros(dataset.rows, dtype=bool)
        for column in naming_columns(dataset):
            found |= dataset.table.contains(column, text)
            yield SEARCHING
        passed = passed & found
    rows = np.flatnonzero(passed)
    if by is None:
        return rows[::-1] if descending else rows
    if isinstance(by, str) and by in dataset.numeric:
        by = dataset.numbers([by])[:, 0]
    elif isinstance(by, str):
        codes = dataset.table.groups(by)[0]
        by = np.where(codes < 0, np.nan, codes)
    yield SEARCHING
    return rows[np.argsort(-by[rows] if descending else by[rows], kind="stable")]


def named_rows(dataset: Dataset, names: Sequence[str]) -> Work[tuple[Bools, list[str]]]:
    """The rows that bear any of the names, and the names that no row bears."""
    found, seen = np.zeros(dataset.rows, dtype=bool), set()
    for column in naming_columns(dataset):
        yield SEARCHING
        hits = dataset.table.among(column, names)
        found |= hits
        seen |= {
            text.strip().casefold() for text in dataset.table.text(column, np.flatnonzero(hits))
        }
    return found, [name for name in names if name.casefold() not in seen]


def row_list(dataset: Dataset, chosen: Bools) -> Work[str]:
    """The chosen rows' IDs, one to a line."""
    rows, parts = np.flatnonzero(chosen), []
    for start in range(0, len(rows), 20_000):
        parts.append("\n".join(dataset.row_names(rows[start : start + 20_000])))
        yield SEARCHING
    return "\n".join(parts)
