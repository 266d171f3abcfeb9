"""Distances between rows of numbers."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import numpy as np

from bioclust_gui.core.arrays import Bools, Floats, Ints
from bioclust_gui.core.dataset import Dataset, RowNote
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.space import Coordinates, Space
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.metrics.metric import Metric

# Rows of the same direction end up this far apart through rounding alone, and count as identical.
_ROUNDING = 1e-26
_HIGHEST_EXPONENT = 500
_CELLS_PER_STEP = 500_000


def sorted_rows(points: Floats) -> Ints:
    return np.lexsort(points.T[::-1])


def _space(
    points: Floats, between: Callable[[Ints, Ints], Floats], coordinates: Coordinates | None = None
) -> Space:
    cost = 5e-9 + 2e-10 * points.shape[1]
    order = partial(sorted_rows, points)
    return Space(len(points), between, coordinates, seconds_per_pair=cost, sorted_rows=order)


def space_of(coordinates: Coordinates) -> Space:
    def between(first: Ints, second: Ints) -> Floats:
        from bioclust_gui.compute.neighbours.blocks import distances

        manhattan = coordinates.norm == "manhattan"
        return coordinates.to_metric(distances(coordinates.points, first, second, manhattan))

    return _space(coordinates.points, between, coordinates)


def _straight(
    norm: Literal["euclidean", "manhattan"],
    dataset: Dataset,
    points: Floats | None,
    unit: float,
    recipe: Recipe,
) -> Work[Space]:
    yield from ()
    assert points is not None
    if unit == 1:
        return space_of(Coordinates(points, norm))
    # Lifted as high as squares allow, so that beside a huge value the ordinary gaps do not vanish.
    shift = _HIGHEST_EXPONENT - math.frexp(np.abs(points).max())[1]
    to_true = math.frexp(unit)[1] - 1 - shift
    scalings = partial(_times_two_to, -to_true), partial(_times_two_to, to_true)
    return space_of(Coordinates(np.ldexp(points, shift), norm, *scalings))


def _times_two_to(power: int, distance: Any) -> Any:
    with np.errstate(over="ignore"):
        return np.ldexp(distance, power)


def _angular(
    shape: Callable[[Floats], Floats],
    dataset: Dataset,
    points: Floats | None,
    unit: float,
    recipe: Recipe,
) -> Work[Space]:
    """One minus the cosine of an angle is half the squared chord between two unit vectors."""
    assert points is not None
    directions = np.empty_like(points)
    step = max(1, _CELLS_PER_STEP // points.shape[1])
    for start in range(0, len(points), step):
        part = shape(points[start : start + step])
        part = part / np.abs(part).max(axis=1, keepdims=True)  # keeps the squares in range
        directions[start : start + step] = part / np.linalg.norm(part, axis=1, keepdims=True)
        yield Progress("Preparing the distances", start / len(points))
    return space_of(Coordinates(directions, "euclidean", _chord, _one_minus_cosine))


def _chord(distance: Any) -> Any:
    return np.sqrt(2 * (distance + _ROUNDING))


def _one_minus_cosine(chord: Any) -> Any:
    return np.maximum(chord * chord / 2 - _ROUNDING, 0)


def _centred(points: Floats) -> Floats:
    shifted = points - points[:, :1]  # exact under a large offset, which a mean is not
    return shifted - shifted.mean(axis=1, keepdims=True)


def _centred_ranks(points: Floats) -> Floats:
    """Equal values share the mean of their ranks."""
    order = np.argsort(points, axis=1)
    ordered = np.take_along_axis(points, order, axis=1)
    firsts = np.flatnonzero(np.diff(ordered, axis=1, prepend=-np.inf))
    ties = np.diff(firsts, append=points.size)
    shared = np.repeat(firsts + (ties - 1) / 2, ties).reshape(points.shape)
    ranks = np.empty_like(points)
    np.put_along_axis(ranks, order, shared, axis=1)
    return _centred(ranks)


def _bray_curtis(
    dataset: Dataset, points: Floats | None, unit: float, recipe: Recipe
) -> Work[Space]:
    from bioclust_gui.compute.neighbours.blocks import distances

    yield from ()
    assert points is not None
    if points.min() < 0:
        raise InputError(
            "Bray-Curtis compares amounts, so it cannot take negative values, and the values to be "
            f"clustered go down to {points.min() * unit:g}. If z-scores made them negative, turn "
            "scaling off. Otherwise choose another distance, such as Manhattan.",
            setting="metric",
            remedy=Remedy("Use Manhattan", {"metric": "manhattan"}),
        )
    totals = points.sum(axis=1)

    def between(first: Ints, second: Ints) -> Floats:
        block = distances(points, first, second, manhattan=True)
        block /= totals[first, None] + totals[second]
        return block

    return _space(points, between)


def _jaccard(dataset: Dataset, points: Floats | None, unit: float, recipe: Recipe) -> Work[Space]:
    assert points is not None
    sorensen = (yield from _bray_curtis(dataset, (points > 0).astype(float), 1, recipe)).between

    def between(first: Ints, second: Ints) -> Floats:
        block = sorensen(first, second)
        return 2 * block / (1 + block)

    return _space(points, between)


def _note(rows: Bools, text: str) -> RowNote | None:
    return RowNote(text, np.flatnonzero(rows)) if rows.any() else None


def _all_zero(points: Floats) -> RowNote | None:
    return _note(
        np.count_nonzero(points, axis=1) == 0, "all its values are zero, so it has no distance"
    )


def _flat(points: Floats) -> RowNote | None:
    flat = np.count_nonzero(points != points[:, :1], axis=1) == 0
    return _note(flat, "all its values are equal, so it has no correlation")


METRICS = (
    Metric(
        "euclidean",
        "Euclidean",
        "The straight line between two rows. For positions, and measurements on one scale.",
        partial(_straight, "euclidean"),
    ),
    Metric(
        "manhattan",
        "Manhattan",
        "The sum of the differences. One wild value sways it less than it does Euclidean.",
        partial(_straight, "manhattan"),
    ),
    Metric(
        "cosine",
        "Cosine",
        "Compares proportions and ignores overall amount. For spectra and compositions.",
        partial(_angular, np.asarray),
        undefined=_all_zero,
    ),
    Metric(
        "pearson",
        "Pearson",
        "One minus the correlation. For genes that rise and fall together, at any level.",
        partial(_angular, _centred),
        undefined=_flat,
    ),
    Metric(
        "spearman",
        "Spearman",
        "One minus the rank correlation. Like Pearson, for skewed values or outliers.",
        partial(_angular, _centred_ranks),
        undefined=_flat,
    ),
    Metric(
        "braycurtis",
        "Bray-Curtis",
        "The share of the counts that two samples do not have in common. For species abundances.",
        _bray_curtis,
        source="Bray and Curtis 1957",
        allows_negative=False,
        undefined=_all_zero,
    ),
    Metric(
        "jaccard",
        "Jaccard",
        "Of the species in either sample, the share that only one has. For presence and absence.",
        _jaccard,
        source="Jaccard 1901",
        allows_negative=False,
        undefined=lambda points: _all_zero(points.clip(0)),
    ),
)
