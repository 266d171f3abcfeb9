"""Distances between aligned sequences, over the sites at which both have a known letter.

The corrections are those of Jukes and Cantor (1969), Kimura (1980) and Tamura and Nei (1993).
"""

import math

import numpy as np
from numba import int64, uint64

from bioclust_gui.compute.jit import bare_kernel, inlined
from bioclust_gui.compute.sequences.packing import Packed
from bioclust_gui.compute.simd.scalars import count_bits
from bioclust_gui.compute.time_slices import in_time_slices
from bioclust_gui.core.arrays import Bools, Floats, Ints
from bioclust_gui.core.work import Work

MODELS = ("snp", "p", "poisson", "jc69", "k80", "tn93")
_SNP, _P, _POISSON, _JC69, _K80, _TN93 = range(len(MODELS))
_WORDS_PER_CHECK = 64


def distances(
    packed: Packed,
    model: str,
    needed: int,
    first: Ints,
    second: Ints,
    limit: float | Floats = math.inf,
) -> Floats:
    """Infinite for pairs that share fewer sites than needed, and for some that exceed the limit."""
    block = np.empty((len(first), len(second)))
    first, second = (np.require(rows, np.int64, ["C", "W"]) for rows in (first, second))
    _fill(
        packed,
        MODELS.index(model),
        needed,
        first,
        second,
        np.full(len(second), limit, np.float64),
        block,
    )
    return block


def poorly_overlapping(packed: Packed, needed: int) -> Work[Bools]:
    """Rows that have enough sites, yet share too few with another such row."""
    rows = np.flatnonzero(packed.covered >= needed)
    rows = rows[np.argsort(packed.covered[rows])]
    covered = packed.covered[rows]
    # Most pairs cover so much between them that they must overlap.
    doubtful = np.searchsorted(covered, needed + packed.sites - covered)
    found = np.zeros(len(packed.covered), np.bool_)

    def check(at: int) -> None:
        found[rows[at]] = _misses_any(packed, needed, rows[at], rows[: doubtful[at]])

    yield from in_time_slices(check, np.flatnonzero(doubtful).tolist(), "Checking the overlaps")
    return found


@bare_kernel
def _misses_any(packed: Packed, needed: int, row: int, others: Ints) -> bool:
    at = 0
    while at < len(others) and _shared(packed, row, others[at]) >= needed:
        at += 1
    return at < len(others)


@inlined
def _shared(packed: Packed, a: int, b: int) -> int:
    total = _both(packed.varying[a, 0], packed.varying[b, 0])
    for count in packed.constant:
        total += count
    return total + _both(packed.patchy[a], packed.patchy[b])


@bare_kernel
def _fill(
    packed: Packed,
    model: int,
    needed: int,
    first: Ints,
    second: Ints,
    limits: Floats,
    block: Floats,
) -> None:
    for down in range(len(first)):
        for across in range(len(second)):
            a, b, limit = first[down], second[across], limits[across]
            block[down, across] = 0 if a == b else _distance(packed, model, needed, a, b, limit)


@inlined
def _distance(packed: Packed, model: int, needed: int, a: int, b: int, limit: float) -> float:
    most_shared = min(packed.covered[a], packed.covered[b])
    # No model gives less than the plain share of differing sites.
    allowed = limit if model == _SNP else limit * most_shared + 1
    differing = _differing(packed.varying[a], packed.varying[b], allowed)
    if differing > allowed:
        return np.inf
    shared = packed.covered[a] + packed.covered[b] - packed.sites  # at the least
    if shared < most_shared and (model != _SNP or shared < needed):
        shared = _shared(packed, a, b)
    if shared < needed:
        return np.inf
    if model == _SNP or not differing:
        return differing
    if model == _P:
        return differing / shared
    if model == _POISSON:
        return _corrected(1.0, differing / shared)
    if model == _JC69:
        return _corrected(0.75, differing / (0.75 * shared))
    transversions, between_pyrimidines = _kinds_of_change(packed.varying[a], packed.varying[b])
    q, p_y = transversions / shared, between_pyrimidines / shared
    p_r = (differing - transversions - between_pyrimidines) / shared
    if model == _K80:
        return _corrected(0.5, 2 * (p_r + p_y) + q) + _corrected(0.25, 2 * q)
    return _tamura_nei(p_r, p_y, q, _frequencies(packed, a, b, shared))


@inlined
def _corrected(weight: float, saturation: float) -> float:
    """One term of a correction for repeated changes. It has no weight if its bases are absent."""
    if not weight > 0:
        return 0.0
    return -weight * math.log1p(-saturation) if saturation < 1 - 1e-12 else np.inf


@inlined
def _tamura_nei(p_r: float, p_y: float, q: float, bases: tuple[float, ...]) -> float:
    a, g, c, t = bases
    r, y = a + g, c + t
    purine, pyrimidine = 2 * a * g / r, 2 * c * t / y
    return (
        _corrected(purine, p_r / purine + q / (2 * r))
        + _corrected(pyrimidine, p_y / pyrimidine + q / (2 * y))
        + _corrected(2 * r * y - purine * y - pyrimidine * r, q / (2 * r * y))
    )


@inlined
def _differing(one: Ints, other: Ints, allowed: float) -> int:
    total = 0
    for start in range(0, one.shape[1], _WORDS_PER_CHECK):
        stop = min(start + _WORDS_PER_CHECK, one.shape[1])
        for at in range(uint64(start), uint64(stop)):
            unlike = (one[1, at] ^ other[1, at]) | (one[2, at] ^ other[2, at])
            if len(one) > 3:
                unlike |= (one[3, at] ^ other[3, at]) | (one[4, at] ^ other[4, at])
                unlike |= one[5, at] ^ other[5, at]
            total += count_bits(unlike & one[0, at] & other[0, at])
        if total > allowed:
            break
    return total


@inlined
def _both(one: Ints, other: Ints) -> int:
    total = 0
    for at in range(len(one)):
        total += count_bits(one[at] & other[at])
    return total


@inlined
def _kinds_of_change(one: Ints, other: Ints) -> tuple[int, int]:
    transversions = between_pyrimidines = 0
    for at in range(one.shape[1]):
        transversions += count_bits((one[2, at] ^ other[2, at]) & one[0, at] & other[0, at])
        between_pyrimidines += count_bits((one[1, at] ^ other[1, at]) & one[2, at] & other[2, at])
    return transversions, between_pyrimidines


@inlined
def _frequencies(packed: Packed, a: int, b: int, shared: int) -> tuple[float, ...]:
    """Of A, G, C and T in the two sequences together, over the sites that they share."""
    one, other = packed.varying[a], packed.varying[b]
    g_or_t = c_or_t = t = 0
    for at in range(one.shape[1]):
        low, high = one[1, at] & other[0, at], one[2, at] & other[0, at]
        other_low, other_high = other[1, at] & one[0, at], other[2, at] & one[0, at]
        g_or_t += count_bits(low) + count_bits(other_low)
        c_or_t += count_bits(high) + count_bits(other_high)
        t += count_bits(low & high) + count_bits(other_low & other_high)
    g = g_or_t - t + 2 * _alike(packed, a, b, int64(1))
    c = c_or_t - t + 2 * _alike(packed, a, b, int64(2))
    t += 2 * _alike(packed, a, b, int64(3))
    total = 2 * shared
    return (total - g - c - t) / total, g / total, c / total, t / total


@inlined
def _alike(packed: Packed, a: int, b: int, base: int) -> int:
    """How many of the sites that never vary hold this base in both rows."""
    start, stop = packed.runs[base], packed.runs[base + 1]
    return packed.constant[base] + _both(packed.patchy[a][start:stop], packed.patchy[b][start:stop])
