"""Final cluster numbers: by size, then by centre, then by first row."""

import numpy as np
from numba import uint32

from bioclust_gui.compute.jit import kernel
from bioclust_gui.core.arrays import Floats, Ints, read_only

# The last bits of a mean depend on the order of the rows, so they must not decide a number.
_NOISY_BITS = 8
_FEW = 1000


def number(
    labels: Ints, clusters: int, centres: Floats | None, points: Floats | None
) -> tuple[Ints, Ints, Ints, Floats | None]:
    """Labels from 1 with 0 for noise; each cluster's size, earlier index and centre.

    Given are labels from 0 with -1 for noise. With no centres, the points' means are used.
    """
    labels = np.require(labels, np.int32, ["C", "W"])
    summed = points if centres is None and points is not None else np.empty((0, 0))
    sizes = np.zeros(clusters + 1, np.int64)  # noise comes first, here and below
    means = np.zeros((len(sizes), summed.shape[1]))
    _tally(labels, read_only(summed), sizes, means)
    sizes = sizes[1:]
    if summed is points:
        centres = means[1:]
    origins: Ints
    if centres is None:
        origins = np.lexsort((_first_rows(labels, len(sizes)), -sizes))
    else:
        origins = _by_size_and_centre(sizes, centres, labels)
        centres = centres.take(origins, axis=0)
    numbered = np.empty(len(labels), np.int32)
    _renumber(labels, origins, np.zeros(len(sizes) + 1, np.int32), numbered)
    return numbered, sizes.take(origins), origins, centres


def _by_size_and_centre(sizes: Ints, centres: Floats, labels: Ints) -> Ints:
    if len(sizes) <= _FEW and len(set(sizes.tolist())) == len(sizes):
        return (-sizes).argsort()
    # Sorting integers that carry their own index is several times quicker than an argsort.
    # They hold only the start of the first column, and what that leaves tied is sorted in full.
    index_bits = len(sizes).bit_length()
    first = _rounded(centres[:, 0])
    keys = (first - first.min()).view(np.int64) >> index_bits << index_bits
    keys |= np.arange(len(sizes))
    keys.sort()
    keys = keys[np.argsort(_size_ranks(sizes)[keys & ((1 << index_bits) - 1)], kind="stable")]
    order = keys & ((1 << index_bits) - 1)
    keys >>= index_bits
    ordered_sizes = sizes[order]
    repeats = np.flatnonzero((keys[1:] == keys[:-1]) & (ordered_sizes[1:] == ordered_sizes[:-1]))
    if len(repeats):
        is_tied = np.zeros(len(sizes), np.bool_)
        is_tied[repeats] = is_tied[repeats + 1] = True
        tied = order[is_tied]
        firsts = _first_rows(labels, len(sizes))[tied]
        columns = _rounded(centres[tied]).T[::-1]
        order[is_tied] = tied[np.lexsort((firsts, *columns, -sizes[tied]))]
    return order


def _size_ranks(sizes: Ints) -> Ints:
    """Largest first, in 16 bits where they fit, as numpy then sorts in linear time."""
    ranks = sizes.max() - sizes
    if ranks.max() < 1 << 16:
        return ranks.astype(np.uint16)
    present = np.zeros(ranks.max() + 1, np.bool_)
    present[ranks] = True
    return present.cumsum(dtype=np.uint16)[ranks]  # 65,536 distinct sizes need two billion rows


def _rounded(values: Floats) -> Floats:
    bits = (values + 0.0).view(np.int64) + (1 << _NOISY_BITS - 1)
    return (bits >> _NOISY_BITS << _NOISY_BITS).view(np.float64)


def _first_rows(labels: Ints, clusters: int) -> Ints:
    firsts = np.full(clusters + 1, len(labels))
    np.minimum.at(firsts, labels, np.arange(len(labels)))
    return firsts[:-1]


@kernel
def _tally(labels: Ints, points: Floats, sizes: Ints, means: Floats) -> None:
    for label in labels:
        sizes[uint32(label + 1)] += 1
    for row in range(len(points)):
        at = uint32(labels[row] + 1)
        for column in range(points.shape[1]):
            means[at, column] += points[row, column]
    for at in range(len(sizes)):
        for column in range(points.shape[1]):
            means[at, column] /= sizes[at]


@kernel
def _renumber(labels: Ints, origins: Ints, numbers: Ints, numbered: Ints) -> None:
    for position in range(len(origins)):
        numbers[origins[position] + 1] = position + 1
    for row in range(len(labels)):
        numbered[row] = numbers[uint32(labels[row] + 1)]
