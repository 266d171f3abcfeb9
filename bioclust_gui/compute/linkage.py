"""Hierarchical clustering of any Space, by Ward's, average or complete linkage."""

import sys

import numpy as np

from bioclust_gui.compute.agglomeration import chain, ward
from bioclust_gui.compute.centres.rows import Rows
from bioclust_gui.compute.dendrogram import from_merges
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import Work

_MOST_ROWS = 30_000  # for a tree that needs all distances


def most_rows(space: Space, how: str) -> int:
    """The most rows that `linkage` accepts under this distance: none, if it is not valid."""
    if how == "ward":
        return sys.maxsize if space.euclidean else 0
    return _MOST_ROWS


def linkage(space: Space, how: str) -> Work[Floats]:
    """The tree as scipy's `linkage` gives it. Ties are settled by what the rows hold."""
    _refuse_impossible(space, how)
    if space.rows < 2:
        return np.empty((0, 4))
    order = _order(space)
    if how == "ward":
        assert space.coordinates
        ends, heights = yield from ward.merges(space.coordinates.points[order])
        heights = space.coordinates.to_metric(heights)
    else:
        ends, heights = yield from chain.merges(space, order, complete=how == "complete")
    return from_merges(order, order[ends], heights)


def _order(space: Space) -> Ints:
    if space.coordinates:
        return Rows(space.coordinates.points).order
    return space.sorted_rows() if space.sorted_rows else np.arange(space.rows)


def _refuse_impossible(space: Space, how: str) -> None:
    if space.rows <= most_rows(space, how):
        return
    if how == "ward":
        raise InputError(
            "Ward's linkage measures the spread around means, so it works only with Euclidean "
            "distance between columns of measurements. Use average or complete linkage.",
            setting="linkage",
            remedy=Remedy("Use average linkage", {"linkage": "average"}),
        )
    cause = (
        f"{how.capitalize()} linkage needs the distances between all rows, so it takes at most "
        f"{_MOST_ROWS:,} rows, and there are {space.rows:,}. Cluster fewer rows, or use"
    )
    if space.euclidean:
        raise InputError(
            f"{cause} Ward's linkage, which has no limit.",
            setting="linkage",
            remedy=Remedy("Use Ward's linkage", {"linkage": "ward"}),
        )
    raise InputError(
        f"{cause} k-medoids or threshold clustering, which have no limit.",
        setting="method",
        remedy=Remedy("Use k-medoids", {"method": "kmedoids", "linkage": None, "threshold": None}),
    )
