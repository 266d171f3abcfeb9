"""Straight valleys, seen on the line that best parts two groups (Fisher's discriminant).

Counting along one line pools the whole border, so it finds shallow valleys and works in many
columns. ISO-SPLIT (Magland and Barnett 2015) rests on the same idea.
"""

import numpy as np

from bioclust_gui.compute.pca import principal_axes, product
from bioclust_gui.core.arrays import Floats

DEEPEST = 0.9  # a valley must fall below this share of both peaks, however many rows there are
_SLOPES = np.array([1, 1.4, 1.9, 2.5, 3.5])  # where it may begin, in deviations from a peak
_MOST_AXES = 10
_CROSSING = 4.0  # the evidence that two groups which cross are given


def straight_valley(one: Floats, other: Floats) -> float:
    """The evidence, in standard errors, that the rows thin out between the two groups."""
    both = np.concatenate((one, other))
    both -= both.mean(axis=0)
    # Given many axes for few rows, some line would part any two halves.
    most = max(1, min(len(both) // 15, int(len(both) ** 0.5 / 2), _MOST_AXES))
    spreads, axes = principal_axes(product(both.T, both), most)
    if not spreads[0] > 0:
        return 0
    both = product(both, axes / spreads[0] ** 0.5)
    groups = both[: len(one)], both[len(one) :]
    first, second = (_covariance(group) for group in groups)
    if _cross(groups, first, second):
        return _CROSSING
    within, fewer = first + second, min(len(one), len(other))
    within += np.eye(len(within)) * np.trace(within) / (2 * fewer)
    line = np.linalg.solve(within, groups[1].mean(axis=0) - groups[0].mean(axis=0))
    return _dip(both, (both * line).sum(axis=1), len(one))


def _covariance(points: Floats) -> Floats:
    centred = points - points.mean(axis=0)
    return product(centred.T, centred) / len(points) + 1e-12 * np.eye(points.shape[1])


def _cross(groups: tuple[Floats, Floats], first: Floats, second: Floats) -> bool:
    """Whether each group sticks out on both sides of the other, so that no line can part them."""
    if len(first) < 2 or min(map(len, groups)) < 20:
        return False
    whitening = np.linalg.inv(np.linalg.cholesky(second))
    axes = whitening.T @ np.linalg.eigh(whitening @ first @ whitening.T)[1]

    def sticks_out(group: Floats, body: Floats, axis: Floats) -> bool:
        own, narrow = (group * axis).sum(axis=1), (body * axis).sum(axis=1)
        deviations = (own - narrow.mean()) / (narrow.std() + 1e-12)
        return bool(min((deviations > 3).mean(), (deviations < -3).mean()) > 0.06)

    return sticks_out(groups[1], groups[0], axes[:, 0]) and sticks_out(*groups, axes[:, -1])


def _dip(points: Floats, along: Floats, split: int) -> float:
    halves, ordered = (along[:split], along[split:]), np.sort(along)
    peaks = [float(np.median(half)) for half in halves]
    if peaks[1] <= peaks[0]:
        return 0
    spreads = [half.std() + (peaks[1] - peaks[0]) / 1000 for half in halves]
    low, high = np.meshgrid(peaks[0] + spreads[0] * _SLOPES, peaks[1] - spreads[1] * _SLOPES)
    wide = high - low > min(spreads) / 2
    if not wide.any():
        return 0
    low, high = low[wide], high[wide]
    counts = np.diff(np.searchsorted(ordered, np.array([low, high])), axis=0)[0]
    tops = [np.abs(along - peak) <= spread for peak, spread in zip(peaks, spreads, strict=True)]

    def evidence(widening: list[float]) -> Floats:
        sides = zip(tops, spreads, widening, strict=True)
        return np.minimum(
            *(_shortfall(counts, high - low, top.sum(), 2 * s * w) for top, s, w in sides)
        )

    best = (found := evidence([1, 1])).argmax()
    if found[best] < 1.5 or counts[best] < 6 or points.shape[1] < 2:
        return float(found[best])
    floor = (along >= low[best]) & (along < high[best])
    return float(evidence(_widening(points, along, floor, tops))[best])


def _shortfall(count: Floats, width: Floats, peak: int, peak_width: float) -> Floats:
    """The root of the binomial deviance, where a valley holds less than its share of the rows."""
    total = count + peak
    expected = (total * DEEPEST * width / (DEEPEST * width + peak_width)).clip(1e-9)
    deviance = count * np.log(count.clip(1e-9) / expected)
    deviance += peak * np.log(max(peak, 1e-9) / (total - expected).clip(1e-9))
    return np.sqrt(2 * deviance.clip(0)) * (count < expected)


def _widening(
    points: Floats, along: Floats, floor: np.ndarray, tops: list[np.ndarray]
) -> list[float]:
    """How much more room the rows of each peak have beside the line than those of the valley.

    Seen edge on, a ring has two peaks although it is equally dense all round.
    """
    beside = points - np.outer(along, product(along, points) / np.square(along).sum())
    beside = product(beside, principal_axes(product(beside.T, beside), 2)[1])

    def squared_distances(chosen: np.ndarray) -> Floats:
        own = beside[chosen][:: 1 + chosen.sum() // 120]
        first, second = np.triu_indices(len(own), 1)
        return np.square(own[first] - own[second]).sum(axis=1)

    among = np.sort(squared_distances(floor))
    close = max(10, len(among) // 12)
    shares = [
        (np.count_nonzero(own <= among[close - 1]) + 1) / (len(own) + 1)
        for own in map(squared_distances, tops)
    ]
    return [max(1, close / len(among) / share / 1.15) for share in shares]
