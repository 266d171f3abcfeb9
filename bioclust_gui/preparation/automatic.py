"""The rules behind the automatic transform and scaling."""

import re
from collections.abc import Sequence

import numpy as np

from bioclust_gui.compute.moments import extremes, positive_median_below
from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.dataset import Dataset

COUNT_SKEW = 30
SPREAD_RATIO = 10
DECLARED_UNIT = re.compile(r"(?:[\[(]([^\[\]()]+)[\])]|[_ .]([nuµμmc]m|px|[mk]g|ms))\s*$")
MASS_CHANNEL = re.compile(r"[A-Z][a-z]?\d{2,3}\)?D[id]|\b\d{3}[A-Z][a-z]")


def looks_like_counts(values: Floats, transposed: bool) -> bool:
    samples = np.ascontiguousarray(values.T) if transposed else values
    low, high = extremes(samples)
    if (low < 0).any():
        return False
    return 2 * len(positive_median_below(samples, high / COUNT_SKEW)) > samples.shape[1]


def cofactor_for(dataset: Dataset) -> float:
    channels = dataset.linear_channels
    flow = channels and 2 * sum(bool(MASS_CHANNEL.search(name)) for name in channels) < len(
        channels
    )
    return 150.0 if flow else 5.0


def needs_column_scaling(spread: Floats, columns: Sequence[str]) -> bool:
    varying = spread[spread > 0]
    if not len(varying) or varying.max() / SPREAD_RATIO <= varying.min():
        return False
    units = {(found := DECLARED_UNIT.search(name)) and (found[1] or found[2]) for name in columns}
    return len(units) > 1 or None in units
