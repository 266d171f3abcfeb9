"""Which rows of new data are rows of a saved analysis again: the same name and the same values."""

from collections.abc import Sequence

import numpy as np

from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.work import Progress, Work

_STEP = 50_000


def same_rows(
    old: Dataset, new: Dataset, columns: Sequence[str], new_columns: Sequence[str]
) -> Work[Ints]:
    """Where each old row stands in the new data, or -1. Repeats are paired in their order."""
    by_name = bool(old.id_column and new.id_column)
    old_keys = yield from _keys(old, columns, by_name)
    new_keys = yield from _keys(new, new_columns, by_name)
    old_order, new_order = np.argsort(old_keys, kind="stable"), np.argsort(new_keys, kind="stable")
    ours, theirs = old_keys[old_order], new_keys[new_order]
    places = np.searchsorted(theirs, ours) + np.arange(len(ours)) - np.searchsorted(ours, ours)
    matched = places < np.searchsorted(theirs, ours, side="right")
    found = np.full(old.rows, -1)
    found[old_order[matched]] = new_order[places[matched]]
    return found


def _keys(dataset: Dataset, columns: Sequence[str], by_name: bool) -> Work[Ints]:
    from bioclust_gui.compute.row_hash import row_hashes

    keys = np.zeros(dataset.rows, np.int64)
    if columns:
        keys = row_hashes(dataset.numbers(columns)).view(np.int64)
    for start in range(0, dataset.rows, _STEP):
        rows = np.arange(start, min(start + _STEP, dataset.rows))
        if by_name:
            keys[rows] ^= np.array([hash(name.strip()) for name in dataset.row_names(rows)])
        if dataset.sequences:
            keys[rows] += np.array(
                [hash(each) for each in dataset.sequences.letters[start:][:_STEP]]
            )
        yield Progress("Looking for rows that were seen before", start / dataset.rows)
    return keys
