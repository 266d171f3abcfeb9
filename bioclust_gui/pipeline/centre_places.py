"""Where centres stand on a picture that is no projection of the clustered space."""

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints

MOST_CENTRES = 200
_SAMPLED = 3000  # rows, so that a frame of an animation takes about a millisecond
_FEWEST = 10  # sampled members; a cluster with fewer is looked up in all rows


def standing_rows(
    x: Floats, y: Floats, points: Floats, centres: Floats, labels: Ints | None
) -> Ints:
    """For each centre, the member nearest to its members' median; without any, a row near it.

    The median itself could fall between two islands, or on that of another cluster. Label i is
    that of centre i.
    """
    sample: Ints = np.arange(0, len(x), 1 + len(x) // _SAMPLED)
    if np.isnan(x[sample]).any():
        sample = _thinned(np.flatnonzero(~np.isnan(x)))
    sampled, found = None if labels is None else labels[sample], np.empty(len(centres), np.int64)
    for label, centre in enumerate(centres):
        rows = sample[sampled == label] if labels is not None else sample[:0]
        if labels is not None and len(rows) < _FEWEST:
            rows = np.flatnonzero(labels == label)
        rows = _thinned(rows[~np.isnan(x[rows])])
        if len(rows):
            own, middle = np.array([x[rows], y[rows]]), len(rows) // 2
            gaps = (own - np.partition(own, middle, axis=1)[:, middle, None]).T
        else:
            rows, gaps = sample, points[sample] - centre
        found[label] = rows[np.einsum("ij,ij->i", gaps, gaps).argmin()]
    return found


def _thinned(rows: Ints) -> Ints:
    return rows[:: 1 + len(rows) // _SAMPLED]
