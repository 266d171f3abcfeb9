"""Ranges of the cut-off over which the clusters stay the same, stray rows aside."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.methods.agreement import AGREEING, index_of_pairs

if TYPE_CHECKING:
    from bioclust_gui.compute.neighbours.hierarchy import Hierarchy

_STEPS = 240
_MOST_RANGES = 4
_MANY = 50  # among this many clusters or more, some nearly always merge
_DRIFT = 1.2
_CLEAR = 0.15  # the least score of a range that structureless data seldom reach


@dataclass(frozen=True)
class Stable:
    low: float
    high: float
    clusters: int  # those that are sizeable
    sizeable: int  # the fewest rows that make one so
    score: float  # the logarithmic width, discounted for the rows left as strays
    rough: bool = False  # whether the number of clusters drifts a little within the range

    def value(self, whole: bool) -> float:
        """A round cut-off near the middle of the range, or a little above it to take in strays."""
        low = self.low or self.high / 4
        ratio = min(self.high / low, 100)
        value = round_between(low * ratio**0.45, low * ratio**0.7)
        return float(math.floor(value)) if whole and math.floor(value) > self.low else value


def round_between(low: float, high: float) -> float:
    """The number with the fewest digits in a range, and of those the nearest to its middle."""
    for digits in range(17):
        value = float(f"{low / 2 + high / 2:.{digits}e}")
        if low <= value <= high:
            break
    return value


def axis(lengths: Floats, *marks: float) -> Floats:
    """Distances to plot at, which cover all but the very least of the sorted lengths."""
    positive = lengths[np.searchsorted(lengths, 0, side="right") :]
    ends = [*positive[[len(positive) // 100, -1]]] if len(positive) else []
    ends += [mark for mark in marks if mark > 0]
    low, high = float(min(ends, default=1)) / 2, float(max(ends, default=1)) * 1.25
    return np.geomspace(max(low, 1e-320), min(high, 1e308), _STEPS)


def usual_size(rows: int) -> int:
    """How many rows make a cluster sizeable. Chance clumps of strays grow with the data."""
    return max(2, round(math.sqrt(rows) / 2))


def census(tree: "Hierarchy", sizeable: int) -> tuple[Ints, Ints]:
    """The number of sizeable clusters and of rows in them, before any edge and after each."""
    large, small = tree.parts.T
    merged = large + small
    was_large, was_small, is_now = large >= sizeable, small >= sizeable, merged >= sizeable
    clusters, rows = np.zeros((2, len(merged) + 1), np.int32)
    np.cumsum(is_now.view(np.int8) - was_large - was_small, out=clusters[1:])
    np.cumsum(merged * is_now - large * was_large - small * was_small, out=rows[1:])
    return clusters, rows


def stable_ranges(tree: "Hierarchy") -> Work[list[Stable]]:
    """Clear ranges with two clusters or more that do not overlap, the best first."""
    return (yield from _clear_ranges(tree, False)) or (yield from _clear_ranges(tree, True))


def _clear_ranges(tree: "Hierarchy", rough: bool) -> Work[list[Stable]]:
    found = []
    usual = sizeable = usual_size(len(tree.position))
    while sizeable >= min(usual, 3):  # data may also consist of very many small clusters
        found += _ranges(tree, sizeable, rough)
        sizeable = 3 if 3 < sizeable < 12 else sizeable // 4
        yield Progress("Looking for a stable cut-off")
    chosen: list[Stable] = []
    for one in sorted(found, key=lambda one: -one.score):
        apart = all(one.high <= other.low or other.high <= one.low for other in chosen)
        if apart and one.score >= max(_CLEAR, chosen[0].score / 4 if chosen else 0):
            chosen.append(one)
    return chosen[:_MOST_RANGES]


def widest_gap(tree: "Hierarchy") -> Stable:
    """For data with no clear range: the widest gap between lengths once most rows are joined."""
    sizeable = usual_size(len(tree.position))
    clusters, rows = census(tree, sizeable)
    lengths, widths = tree.lengths, _widths(tree.lengths)
    weighed = widths * (rows[1:-1] / len(tree.position))
    if weighed.any():
        at = int(weighed.argmax())
        return Stable(lengths[at], lengths[at + 1], clusters[at + 1], sizeable, weighed[at])
    top = lengths[-1] if len(lengths) else 0
    return Stable(top, 2 * top or 2, clusters[-1], sizeable, 0)


def most_clusters(tree: "Hierarchy") -> Stable | None:
    """The widest range with the most sizeable clusters, if that is several (after AUTO-TUNE)."""
    sizeable = usual_size(len(tree.position))
    widths = _widths(tree.lengths) if len(tree.lengths) > 1 else np.zeros(0)
    lasting = np.flatnonzero(widths > 1e-6)
    clusters = census(tree, sizeable)[0][1:][lasting]
    if (most := int(clusters.max(initial=0))) < 2:
        return None
    ends = np.flatnonzero(np.diff(np.r_[0, clusters == most, 0])).reshape(-1, 2)
    first, stop = max(ends.tolist(), key=lambda run: widths[lasting[slice(*run)]].sum())
    low, high = tree.lengths[[lasting[first], lasting[stop - 1] + 1]].tolist()
    return Stable(low, high, most, sizeable, 0)


def _widths(lengths: Floats) -> Floats:
    """From each length to the next. Zero stands for a little less than the least other length."""
    zeros = np.searchsorted(lengths, 0, side="right")
    floor = lengths[zeros] * 0.8 if zeros < len(lengths) else 1
    return np.diff(np.log(np.maximum(lengths, floor)))


def _ranges(tree: "Hierarchy", sizeable: int, rough: bool) -> list[Stable]:
    if len(tree.lengths) < 1:
        return []
    clusters, rows = (counts[1:] for counts in census(tree, sizeable))
    lengths = tree.lengths
    if len(lengths) < len(tree.position) - 1:  # some rows never join, so the last state lasts
        lengths = np.append(lengths, 2 * lengths[-1] or 2)
    widths = _widths(lengths)
    lasting = np.flatnonzero(widths > 1e-6)  # states between tied lengths cannot be had
    if not len(lasting):
        return []
    clusters, rows, total = clusters[lasting], rows[lasting], len(tree.position)
    # One great cluster with a crumb beside it is what structureless data look like.
    beside = rows - np.maximum.accumulate(tree.parts[:, 0] + tree.parts[:, 1])[lasting]
    weights = (rows / total) ** 2 * np.clip(beside / min(3 * usual_size(total), total / 4), 0, 1)
    levels = [clusters]
    if rough:  # two sets of bands, as a plateau may straddle the edge of one
        weights *= (clusters >= _MANY) / 2  # a looser test is weaker evidence
        bands = np.log(np.maximum(clusters, 1)) / math.log(_DRIFT)
        levels = [np.floor(bands), np.rint(bands)]
    pairs = np.multiply(tree.parts[:, 0], tree.parts[:, 1], dtype=np.float64).cumsum()[lasting]
    worth = np.append(0, np.cumsum(widths[lasting] * weights))
    found = []
    for level in levels:
        firsts = np.flatnonzero(np.diff(level, prepend=-1))
        stops = np.append(firsts[1:], len(lasting))
        scores = worth[stops] - worth[firsts]
        for at in np.argsort(-scores)[:_MOST_RANGES]:
            first, stop = _agreeing(pairs, worth, firsts[at], stops[at], total)
            low, high = lengths[[lasting[first], lasting[stop - 1] + 1]].tolist()
            count, score = int(np.median(clusters[first:stop])), float(worth[stop] - worth[first])
            found.append(Stable(low, high, count, sizeable, score, rough))
    return found


def _agreeing(pairs: Floats, worth: Floats, first: int, stop: int, rows: int) -> tuple[int, int]:
    """The best part of a run of states whose ends have like labels.

    Clusters only merge, so the numbers of pairs that are together give the adjusted Rand index.
    """

    def stop_for(start: int) -> int:
        def differs(end: int) -> bool:
            return index_of_pairs(pairs[start], pairs[start], pairs[end], rows) < AGREEING

        return start + bisect_left(range(start, stop), True, key=differs)

    if stop_for(first) == stop:
        return first, stop
    starts = np.searchsorted(worth, np.linspace(worth[first], worth[stop], 32), side="right") - 1
    parts = [(start, stop_for(start)) for start in starts.clip(first, stop - 1).tolist()]
    return max(parts, key=lambda part: worth[part[1]] - worth[part[0]])
