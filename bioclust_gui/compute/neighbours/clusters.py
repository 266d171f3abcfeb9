"""What threshold clustering and DBSCAN (Ester, Kriegel, Sander and Xu 1996) share.

Core rows hold a cluster together. Any other row joins its nearest core row if that is close.
In threshold clustering every row is a core row, except for poorly covered sequences.
"""

from dataclasses import dataclass

import numpy as np

from bioclust_gui.compute.neighbours.copies import originals
from bioclust_gui.compute.neighbours.exhaustive import Exhaustive
from bioclust_gui.compute.neighbours.hierarchy import Hierarchy, arrange
from bioclust_gui.compute.neighbours.spatial import search_in
from bioclust_gui.compute.neighbours.union_find import singletons
from bioclust_gui.core.arrays import Bools, Ints
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import Work

_WIDE = 8  # columns
_EVERYTHING = float(np.finfo(np.float64).max)  # a limit that only infinite distances exceed


@dataclass(frozen=True, eq=False)
class Partition:
    labels: Ints  # from 0, and -1 for rows that join nothing
    clusters: int
    core: Bools


@dataclass(frozen=True, eq=False)
class _Roles:
    core: Bools
    cores: Ints  # the core rows that need a search
    copies: Ints  # the other core rows, each beside one of those that it equals
    others: Ints  # rows that are not core but may have a core row close by


def strong_rows(space: Space) -> Ints:
    return singletons(space.rows) if space.weak is None else _rows(~space.weak)


def partition(
    space: Space, limit: float, min_samples: int = 1, among: Bools | None = None
) -> Work[Partition]:
    search = search_in(space)
    roles = yield from _roles(search, limit, min_samples, among)
    labels, clusters = np.full(space.rows, -1, np.int32), 0
    if len(roles.cores):
        clusters = yield from search.components(roles.cores, limit, labels)
        labels[roles.copies[:, 0]] = labels[roles.copies[:, 1]]
        if len(roles.others):
            found, _ = yield from search.nearest(roles.others, roles.cores, limit)
            labels[roles.others] = np.where(found < 0, -1, labels[found])
    return Partition(labels, clusters, roles.core)


def forest(space: Space, limit: float = _EVERYTHING, min_samples: int = 1) -> Work[Hierarchy]:
    """The core rows' spanning tree, with the rows that join them as leaves."""
    search = search_in(space)
    roles = yield from _roles(search, limit, min_samples, None)
    edges = [(roles.copies, np.zeros(len(roles.copies)))]
    if len(roles.cores):
        edges.append((yield from search.span(roles.cores)))
        if len(roles.others):
            found, gaps = yield from search.nearest(roles.others, roles.cores, limit)
            edges.append((np.column_stack([roles.others, found]), gaps))
    ends, lengths = map(np.concatenate, zip(*edges, strict=True))
    return (yield from arrange(space.rows, ends, lengths))


def _roles(search: Exhaustive, limit: float, min_samples: int, among: Bools | None) -> Work[_Roles]:
    space = search.space
    hopeful = np.ones(space.rows, np.bool_) if among is None else among.copy()
    core = hopeful.copy() if space.weak is None else hopeful & ~space.weak
    cores = _rows(core)
    copies: Ints = np.empty((0, 2), np.int32)
    if min_samples > len(cores):
        return _Roles(np.zeros_like(core), cores[:0], copies, cores[:0])
    if space.coordinates and space.coordinates.points.shape[1] >= _WIDE and limit >= 0:
        # As many copies as make a core row are all that any row needs to see.
        firsts = yield from originals(space.coordinates.points, cores, min_samples)
        spare = firsts != cores
        copies, cores = np.column_stack([cores[spare], firsts[spare]]), cores[~spare]
    if min_samples > 1:
        counts = yield from search.count(cores, limit, min_samples)
        if counts.min() < min_samples:
            hopeful[cores[counts == 1]] = core[cores[counts < min_samples]] = False
            cores = cores[counts >= min_samples]
    return _Roles(core, cores, copies, _rows(hopeful & ~core))


def _rows(chosen: Bools) -> Ints:
    return singletons(len(chosen)) if chosen.all() else np.flatnonzero(chosen).astype(np.int32)
