"""Telling dense rows from a background by their distances to the kth nearest row.

The idea is Byers and Raftery's (1998). Here the mixture is of two equally wide normal curves in
the logarithm of the distance, which needs no number of dimensions.
"""

import numpy as np

from bioclust_gui.core.arrays import Floats

_ROUNDS = 100
_APART = 2.5  # standard deviations between the two means; below 2, the mixture has one peak
_FEWEST = 20  # distances


def dense_share(distances: Floats) -> float | None:
    """The share of the rows in the denser of two populations, or None if there is only one."""
    logs = np.log(distances[distances > 0])
    if len(logs) < _FEWEST:
        return None
    dense = (logs < logs.mean()).astype(np.float64)
    for _ in range(_ROUNDS):
        share = float(dense.mean())
        if not 0 < share < 1:
            return None
        near, far = np.average(logs, weights=dense), np.average(logs, weights=1 - dense)
        variance = (dense * (logs - near) ** 2 + (1 - dense) * (logs - far) ** 2).mean() + 1e-12
        odds = np.log(share / (1 - share)) + (far - near) * ((near + far) / 2 - logs) / variance
        dense = (1 + np.tanh(odds / 2)) / 2
    if far - near < _APART * variance**0.5:
        return None
    return 1 - (1 - share) * len(logs) / len(distances)  # repeated rows are dense
