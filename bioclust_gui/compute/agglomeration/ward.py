"""Ward's linkage (Ward 1963) from centres and sizes alone, in memory that is linear in rows.

Each round merges all pairs of reciprocal nearest neighbours. A merge brings no cluster closer to a
third, so an outdated cost remains a lower bound. As in Müllner's generic algorithm (2011), only
the clusters with the lowest bounds search again.
"""

import math
from functools import partial

import numpy as np

from bioclust_gui.compute.agglomeration.table import BUILDING
from bioclust_gui.compute.agglomeration.ward_search import Clusters, Index, index_of, move, search
from bioclust_gui.compute.jit import bare_kernel
from bioclust_gui.compute.threads import spans
from bioclust_gui.compute.time_slices import in_time_slices
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Progress, Work, silently

_HIGHEST_EXPONENT = 480  # leaves room for a sum of squares times a size
_FEWEST_SEARCHES, _SEARCHES_PER_MERGE = 16, 4
_SEARCHES_PER_JOB = 32
_SHRINKAGE = 0.8  # at which the index is built again


def merges(points: Floats) -> Work[tuple[Ints, Floats]]:
    """A row from either side of each merge, and its height. Equal rows must be side by side."""
    differs = np.append(True, (points[1:] != points[:-1]).any(axis=1))
    firsts, copies = np.flatnonzero(differs), np.flatnonzero(~differs)
    shift = _HIGHEST_EXPONENT - math.frexp(np.abs(points).max())[1]
    centres = np.ldexp(points[firsts], shift)
    # Means lose digits under a large offset.
    centres -= np.sort(centres[:: 1 + len(centres) // 64], axis=0)[min(len(centres), 32) // 2]
    ends, costs = yield from _agglomerate(centres, np.diff(firsts, append=len(points)))
    return (
        np.vstack([np.column_stack([copies - 1, copies]), firsts[ends]]),
        np.append(np.zeros(len(copies)), np.ldexp(np.sqrt(2 * costs), -shift)),
    )


def _agglomerate(centres: Floats, sizes: Ints) -> Work[tuple[Ints, Floats]]:
    count = len(centres)
    clusters = Clusters(
        centres, sizes.astype(np.float64), np.full(count, -1), np.zeros(count), np.zeros(count)
    )
    ends, costs = np.empty((count - 1, 2), np.int64), np.empty(count - 1)
    done, searches = 0, count
    while done < count - 1:
        index = yield from silently(index_of(clusters), Progress(BUILDING, done / count))
        while count - done > max(1, _SHRINKAGE * len(index.rows)):
            places = _outdated(clusters, index, searches)
            jobs = [places[slice(*span)] for span in spans(len(places), _SEARCHES_PER_JOB)]
            work = in_time_slices(partial(search, clusters, index), jobs, BUILDING)
            yield from silently(work, Progress(BUILDING, done / count if done else None))
            before, done = done, _merge_reciprocal(clusters, index, ends, costs, done)
            searches = max(_FEWEST_SEARCHES, _SEARCHES_PER_MERGE * (done - before), searches // 2)
    return ends, costs


def _outdated(clusters: Clusters, index: Index, most: int) -> Ints:
    """The places of the clusters with the lowest bounds, of those that know no neighbour."""
    places = np.flatnonzero((clusters.nearest[index.rows] < 0) & (index.weights > 0))
    if len(places) <= most:
        return places
    bounds = clusters.costs[index.rows[places]]
    highest = np.partition(bounds, most)[most]
    tied = bounds == highest
    return places[(bounds < highest) | (tied & (tied.cumsum() <= most))]


@bare_kernel
def _merge_reciprocal(
    clusters: Clusters, index: Index, ends: Ints, costs: Floats, done: int
) -> int:
    """Merge, forget the neighbours that this outdates, and count all merges so far."""
    centres, sizes, nearest = clusters.centres, clusters.sizes, clusters.nearest
    changed = index.changed
    changed[:] = False
    for own in range(len(index.rows)):
        first = index.rows[own]
        if nearest[first] < 0 or changed[own]:
            continue
        second, cost = nearest[first], clusters.costs[first]
        other = index.places[second]
        if changed[other] or clusters.costs[second] < cost:
            continue
        changed[own] = changed[other] = True
        kept, gone = (first, second) if sizes[first] >= sizes[second] else (second, first)
        # Rounding must not put a merge below one that it contains.
        cost = max(cost, clusters.formed[first], clusters.formed[second])
        ends[done, 0], ends[done, 1], costs[done] = kept, gone, cost
        done += 1
        clusters.costs[kept] = clusters.formed[kept] = cost
        sizes[kept] += sizes[gone]
        share = sizes[gone] / sizes[kept]
        for column in range(centres.shape[1]):
            centres[kept, column] += (centres[gone, column] - centres[kept, column]) * share
        sizes[gone] = 0
        move(clusters, index, kept, gone)
    for own in range(len(index.rows)):
        first = index.rows[own]
        if nearest[first] >= 0 and (changed[own] or changed[index.places[nearest[first]]]):
            nearest[first] = -1
    return done
