"""Rows and the distances between them. Rows here are the clustered rows only, counted from 0."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from bioclust_gui.core.arrays import Bools, Floats, Ints
from bioclust_gui.core.dataset import RowNote


def _same(distance: Any) -> Any:
    return distance


@dataclass(frozen=True, eq=False)
class Coordinates:
    """Coordinates whose plain distances are in the same order as the metric's."""

    points: Floats
    norm: Literal["euclidean", "manhattan"]
    from_metric: Callable[[Any], Any] = _same  # a metric distance as a distance between points
    to_metric: Callable[[Any], Any] = _same


@dataclass(frozen=True, eq=False)
class Space:
    """Rows and the distances between them. A pair that must never link is infinitely far."""

    rows: int
    between: Callable[[Ints, Ints], Floats]  # a block of distances; safe on any thread
    coordinates: Coordinates | None = None
    weak: Bools | None = None  # rows that may join a cluster but never link two
    failed: Bools | None = None  # rows that are infinitely far from every other
    inclusive: bool = False  # whether the field's custom is to link at the cut-off itself
    counts: bool = False  # whether distances count differences, and so are whole numbers
    notes: tuple[RowNote, ...] = ()
    # A quicker `between`, given a limit for all or for each of the second rows. In place of a
    # distance above its limit, it may give any other that is.
    within: Callable[[Ints, Ints, float | Floats], Floats] | None = None
    seconds_per_pair: float = 1e-8  # a rough guess, by which blocks are sized
    # The rows sorted by what they hold, so that ties are settled alike in any row order.
    sorted_rows: Callable[[], Ints] | None = None

    @property
    def euclidean(self) -> bool:
        """Whether the distance is the straight line between the coordinates, in some unit."""
        located = self.coordinates
        return bool(
            located
            and located.norm == "euclidean"
            and located.to_metric(2.0) == 2 * located.to_metric(1.0)
        )

    def sound(self, rows: Ints) -> Ints:
        """Those of some rows that may stand for a cluster, or all of them if none may."""
        for poor in (self.failed, self.weak):
            if poor is not None and not poor[rows].all():
                rows = rows[~poor[rows]]
        return rows
