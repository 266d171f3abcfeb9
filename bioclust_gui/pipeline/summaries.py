"""What is in the clusters: profiles, a heat map, telling columns and a cross-table."""

from dataclasses import dataclass

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.result import Result
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.methods.agreement import adjusted_rand_index
from bioclust_gui.pipeline.axes import principal_axis
from bioclust_gui.pipeline.prepared import Prepared

SUMMARISING = Progress("Summarising the clusters")
MOST_BANDS = 600
MOST_TABULATED = 100


def _moments(prepared: Prepared, groups: Ints, count: int) -> tuple[Floats, Floats]:
    from bioclust_gui.compute.moments import group_moments

    assert prepared.problem.points is not None
    return group_moments(prepared.problem.points, groups, count)


def _display_scale(prepared: Prepared) -> tuple[Floats | float, Floats | float, str]:
    """The shift and divisor that put all columns on one axis around zero, and its title."""
    if prepared.settings["scale"] != "none":
        return 0.0, 1.0, "z-score"
    (mean,), (spread,) = _moments(prepared, np.zeros(prepared.problem.space.rows, np.int8), 1)
    if prepared.problem.unit == 1 and np.abs(mean).mean() < spread.mean() / 2:
        return 0.0, 1.0, "value"  # such as log ratios, where zero has a meaning
    return mean, np.where(spread > 0, spread, 1), "z-score"


@dataclass(frozen=True, eq=False)
class HeatMap:
    values: Floats  # bands of rows by bands of columns; a band is one, or the mean of several
    title: str
    limit: float
    order: Ints  # the input rows, from top to bottom
    bands: Ints  # the band of each place in that order
    band_labels: Ints


def heat_map(prepared: Prepared, result: Result) -> Work[HeatMap]:
    axis, _, _ = yield from principal_axis(prepared, 0)
    labels = prepared.narrowed(result.labels)
    low, high = axis.extent
    within = (axis.values - low) / (2 * (high - low) or 1)
    order = np.argsort(np.where(labels == 0, result.clusters + 1, labels) + within)
    yield SUMMARISING
    count = min(len(order), MOST_BANDS)
    bands = np.arange(len(order)) * count // len(order)
    groups = np.empty_like(bands)
    groups[order] = bands
    shift, divisor, title = _display_scale(prepared)
    values = (_moments(prepared, groups, count)[0] - shift) / divisor
    if (width := values.shape[1]) > MOST_BANDS:
        starts = np.arange(MOST_BANDS) * width // MOST_BANDS
        values = np.add.reduceat(values, starts, axis=1) / np.diff(starts, append=width)
    limit = float(f"{np.quantile(np.abs(values), 0.98):.2g}") or 1.0
    band_labels = labels[order[np.searchsorted(bands, np.arange(count))]]
    return HeatMap(values, title, limit, prepared.input_rows(order), bands, band_labels)


@dataclass(frozen=True, eq=False)
class CrossTable:
    labels: Ints  # of the table's rows
    names: list[str]  # of its columns
    counts: Ints
    groups: Ints  # each input row's column of the table, or -1
    agreement: float  # the adjusted Rand index
    compared: int
    complete: bool


def categorical(dataset: Dataset) -> list[str]:
    """The annotations whose values repeat as those of groups do, text first."""
    rows = np.unique(np.linspace(0, dataset.rows - 1, 500).astype(np.int64))
    numeric, found = set(dataset.numeric), list[tuple[bool, bool, int, str]]()
    for name in dataset.annotations[:MOST_TABULATED]:
        texts = list(filter(None, dataset.table.text(name, rows)))
        distinct = len(set(texts))
        if distinct <= (min(30, len(texts) / 2) if name in numeric else 0.8 * len(texts)) and texts:
            found.append((distinct < 2, name in numeric, len(found), name))
    return [name for *_, name in sorted(found)]


def cross_table(result: Result, other: str | Result) -> Work[CrossTable]:
    """Clusters against an annotation or another result. Rows that lack either are not compared."""
    yield SUMMARISING
    if isinstance(other, str):
        codes, names = result.dataset.table.groups(other)
    else:
        codes = other.labels.clip(0) - 1
        names = [other.name(at) or other.path(at) for at in range(1, other.clusters + 1)]
    known = (codes >= 0) & (result.labels >= 0)
    frequent = np.argsort(-np.bincount(codes[known], minlength=len(names)), kind="stable")
    shown = np.sort(frequent[:MOST_TABULATED])
    places = np.full(len(names) + 1, -1)
    places[shown] = np.arange(len(shown))
    groups = places[codes]
    height = min(result.clusters, MOST_TABULATED) + 1
    counted = known & (groups >= 0) & (result.labels < height)
    cells = result.labels[counted].astype(np.int64) * len(shown) + groups[counted]
    counts = np.bincount(cells, minlength=height * len(shown)).reshape(height, len(shown))
    labels = np.roll(np.arange(height), -1)[: height if counts[0].any() else -1]  # noise goes last
    yield SUMMARISING
    compared = known & (result.labels > 0)
    return CrossTable(
        labels,
        [names[index] for index in shown],
        counts[labels],
        groups,
        adjusted_rand_index(result.labels[compared], codes[compared]),
        int(compared.sum()),
        bool(counted.sum() == known.sum()),
    )
