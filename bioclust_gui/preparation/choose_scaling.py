"""Whether measurements need scaling, and by how much each, so that no structure is lost."""

import re
from collections.abc import Sequence

import numpy as np

from bioclust_gui.compute.row_hash import row_hashes
from bioclust_gui.core.arrays import Floats

SPREAD_RATIO = 10
SAMPLE_CELLS, MOST_ROWS, FEWEST_ROWS = 400_000, 2000, 30
GAP = 0.15  # of a column's middle 90%, if it is to part clear groups
FEW_VALUES = 12  # scores and counts have gaps between their values, and no groups
_UNIT = re.compile(r"(?:[\[(]([^\[\]()]+)[\])]|[_ .]([nuµμmck]m|px|[nuµμmk]?g|ms|ml))\s*$")


def units_differ(spread: Floats, columns: Sequence[str]) -> bool:
    """By the names if all give a unit, and otherwise by how much more one varies than another."""
    varying = np.flatnonzero(spread > 0).tolist()
    if len(varying) < 2:
        return False
    if _UNIT.search(columns[varying[0]]):
        units = [(found := _UNIT.search(columns[at])) and (found[1] or found[2]) for at in varying]
        kinds = set(units)
        if None not in kinds and (len(kinds) == 1 or len(kinds) < len(units) or len(units) == 2):
            return len(kinds) > 1
    return bool(spread.max() / SPREAD_RATIO > spread[varying].min())


def pooled_spread(values: Floats, spread: Floats) -> Floats:
    """The standard deviation, except where z-scores would mislead.

    A column that falls into clear groups gets the spread within them (after Raymaekers and Zamar
    2020), or columns of noise would drown the groups. One that is nearly all the same value gets a
    third of its range, or its few other values would become outliers.
    """
    if len(values) < FEWEST_ROWS:
        return spread
    most = int(np.clip(SAMPLE_CELLS // values.shape[1], 200, MOST_ROWS))
    if len(values) > most:
        values = values[np.argpartition(row_hashes(values), most)[:most]]
    with np.errstate(all="ignore"):
        ordered = np.sort(values / np.where(spread > 0, spread, 1), axis=0)
    count, edge = len(ordered), len(ordered) // 20
    middle, strays = ordered[edge : count - edge], max(1, count // 200)
    span = middle[-1] - middle[0]
    wide = middle[strays:] - middle[:-strays] > max(GAP, 8 / count) * span
    varied = np.count_nonzero(np.diff(ordered, axis=0), axis=0) >= FEW_VALUES
    found = np.where(span == 0, np.maximum(np.ptp(ordered, axis=0) / 3, 1), 1.0)
    for column in np.flatnonzero(wide.any(axis=0) & varied & (span > 0)).tolist():
        # The rows within a gap belong to neither side.
        cuts = edge + np.flatnonzero(wide[:, column]) + (strays + 1) // 2
        groups = [part for part in np.split(ordered[:, column], cuts) if len(part) > strays]
        within = sum(part.var() * len(part) for part in groups) / sum(map(len, groups))
        found[column] = np.clip(np.sqrt(within), 0.05, 1)
    return found * spread
