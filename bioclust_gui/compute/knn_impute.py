"""Fill gaps from the nearest rows, in near-linear time and whatever the row order."""

import numpy as np

from bioclust_gui.compute.moments import mean_and_spread
from bioclust_gui.compute.neighbours.nearest import nearest_rows
from bioclust_gui.compute.row_hash import row_hashes
from bioclust_gui.compute.threads import spans
from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.work import Progress, Work, silently

DONORS = 5
CANDIDATES = 15  # looked at when the nearest rows have gaps of their own
MOST_REFERENCE_ROWS = 4000
BATCH_CELLS = 1 << 20


def choose_donors(values: Floats) -> tuple[Floats, Floats, Floats]:
    """The rows to search, and the mean and spread by which distances to them are measured."""
    gappy = np.isnan(values).any(axis=1)
    mean, spread = mean_and_spread(values)
    spread[spread == 0] = 1
    pool = values[~gappy] if 2 * gappy.sum() <= len(values) else values
    # Ordering by content makes both the sample and its ties independent of the row order.
    return pool[np.argsort(row_hashes(pool))[:MOST_REFERENCE_ROWS]], mean, spread


def fill_gaps(values: Floats, reference: Floats, mean: Floats, spread: Floats) -> Work[None]:
    """Replace each NaN, in place, by the mean of the nearest reference rows that have the value."""
    standardised = np.nan_to_num((reference - mean) / spread)
    count = min(CANDIDATES if np.isnan(reference).any() else DONORS, len(reference))
    targets = np.flatnonzero(np.isnan(values).any(axis=1))
    for start, stop in spans(len(targets), max(1, BATCH_CELLS // values.shape[1])):
        rows = targets[start:stop]
        progress = Progress("Filling gaps", start / len(targets))
        queries = (values[rows] - mean) / spread
        nearest = yield from silently(nearest_rows(standardised, queries, count), progress)
        query, column = np.nonzero(np.isnan(queries))
        offered = reference[nearest[query], column[:, None]]
        present = ~np.isnan(offered)
        taken = present & (present.cumsum(axis=1) <= DONORS)
        donors = taken.sum(axis=1)
        average = (np.where(taken, offered, 0) / np.maximum(donors, 1)[:, None]).sum(axis=1)
        values[rows[query], column] = np.where(donors > 0, average, mean[column])
        yield progress
