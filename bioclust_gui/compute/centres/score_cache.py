"""Every row's quantised scores, kept so that only those of centres that moved are worked out again.

With many columns and small clusters, nearly all of Hamerly's bounds fail even when few centres
move. Skipping the centres that stood still then saves more than skipping rows.
"""

from typing import NamedTuple

import numpy as np

from bioclust_gui.compute.centres.quantised_assign import TILE, CodedCentres, Tile
from bioclust_gui.compute.jit import inlined
from bioclust_gui.compute.simd.vectors import aligned_zeros
from bioclust_gui.core.arrays import Ints

UNUSED = -1  # in place of a count of stale centres
# Timed costs of a row, as shares of scoring it afresh: renewing all its scores, and ranking them.
_RENEWING, _RANKING = 0.9, 0.05


class ScoreCache(NamedTuple):
    scores: Ints  # tile by tile; empty if there is no cache
    moved_at: Ints  # for each centre's code: the iteration in which it last changed
    renewed: Ints  # at each batch's first tile: the first iteration that its scores have not seen


def no_cache(centres: CodedCentres) -> ScoreCache:
    moved_at = np.zeros(len(centres.codes), np.int64)
    return ScoreCache(np.zeros(0, np.int32), moved_at, np.zeros(0, np.int64))


def enabled_if_worthwhile(cache: ScoreCache, rows: int, k: int, columns: int) -> ScoreCache:
    """It pays where centres are often still, and takes half the data's size at most."""
    if len(cache.scores) or not (16 <= k <= columns and rows < 1000 * k):
        return cache
    tiles = -(-rows // TILE)
    scores = aligned_zeros((tiles * len(cache.moved_at) * TILE,), np.int32)
    return ScoreCache(scores, cache.moved_at, np.zeros(tiles, np.int64))


@inlined
def list_stale(cache: ScoreCache, tile: Tile, first: int, failed: float, iteration: int) -> int:
    """List in the tile the centres that moved since a batch was cached, and count them.

    Returns UNUSED if it is less work to score the share of rows whose bounds have failed.
    """
    if not len(cache.scores):
        return UNUSED
    stale = 0
    for centre in range(len(cache.moved_at)):
        if cache.moved_at[centre] >= cache.renewed[first // TILE]:
            tile.stale[stale] = centre
            stale += 1
    if _RENEWING * stale / len(cache.moved_at) + _RANKING > failed:
        return UNUSED
    cache.renewed[first // TILE] = iteration + 1
    return stale
