"""The sample of rows on which valleys are sought, with any rare group that it would have missed."""

from dataclasses import dataclass, field

import numpy as np

from bioclust_gui.compute.centres.rows import Rows, sample
from bioclust_gui.compute.centres.subsample import AXES, FEW_VALUES, MOST_COLUMNS, make_subsample
from bioclust_gui.compute.neighbours.graph import neighbour_graph
from bioclust_gui.compute.pca import principal_axes, product, upright
from bioclust_gui.compute.valleys.density import DISTINCT, NEIGHBOURS, Density
from bioclust_gui.compute.valleys.groups import SEEKING, Verdict, judge, merged
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.space import Coordinates, Space
from bioclust_gui.core.work import Work, silently
from bioclust_gui.methods.problem import Problem
from bioclust_gui.metrics.measurements import space_of

SAMPLED = 5000
_REMOTE, _LANDMARKS = 2000, 16
_RARE = 60  # rows that a rare group adds to the sample
_PILE = 10  # so many equal rows are a group, and fewer are one row entered again


@dataclass(frozen=True, eq=False)
class ValleySample:
    rows: Ints
    points: Floats  # on the leading principal axes
    spreads: Floats  # the sum of squares along each axis, the dropped ones too
    density: Density | None  # None if too few rows differ
    rare: int = 0  # how many of the rows were added for rare groups
    _groups: dict[float, Ints] = field(default_factory=dict)

    def groups(self, evidence: float = DISTINCT) -> Work[Ints]:
        """The labels that the valleys give."""
        if self.density is None:
            return np.zeros(len(self.rows), np.int64)
        if evidence not in self._groups:
            self._groups[evidence] = yield from merged(self.density, self.points, evidence)
        return self._groups[evidence]

    def judge(self, labels: Ints) -> Work[Verdict]:
        if self.density is None:
            return Verdict(len(np.unique(labels)), 1, 0)
        return (yield from judge(self.density, self.points, labels))


def valley_sample(problem: Problem, seed: int) -> Work[ValleySample]:
    return silently(problem.cached(_draw, seed), SEEKING)


def _draw(problem: Problem, seed: int) -> Work[ValleySample]:
    rng, space = np.random.default_rng(seed), problem.space
    order, located = space.sound(problem.order()), space.coordinates
    rows, rare = sample(order, SAMPLED, rng), order[:0]
    if located and len(rows) < len(order):
        rare = yield from _rare_rows(located, order, rows, rng)
        rows = np.concatenate((rows[~np.isin(rows, rare)], rare))
    if located and located.points.shape[1] <= MOST_COLUMNS:
        return (yield from _of_points(located, rows, len(rare), rng))
    drawn = yield from make_subsample(space, order, 0, rng, rare[: 5 * _RARE])
    count, matrix = len(drawn.rows), drawn.distances.astype(np.float64)
    density = None
    if count > 2 and drawn.distinct > 1:
        known = Space(count, lambda first, second: matrix[np.ix_(first, second)])
        density = Density((yield from neighbour_graph(known, np.arange(count), NEIGHBOURS)), 0)
    return ValleySample(drawn.rows, drawn.coordinates, drawn.spreads, density, len(rare))


def _of_points(
    located: Coordinates, rows: Ints, rare: int, rng: np.random.Generator
) -> Work[ValleySample]:
    points = located.points[rows] - located.points[rows[0]]
    points /= np.abs(points).max() or 1
    kept, points = _without_ties(points, rng)
    points -= points.mean(axis=0)
    spreads, axes = principal_axes(product(points.T, points), AXES)
    density = None
    if len(points) > 2 and spreads[0] > 0:
        space = space_of(Coordinates(points, located.norm))
        graph = yield from neighbour_graph(space, np.arange(len(points)), NEIGHBOURS)
        density = Density(graph, len(spreads))
    return ValleySample(rows[kept], product(points, upright(axes.T).T), spreads, density, rare)


def _without_ties(points: Floats, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Neither rounding nor repeated rows may pass for structure.

    Rounded values are spread over their steps. Where values are not rounded, copies are dropped.
    """
    gaps = np.diff(np.sort(points, axis=0), axis=0)
    counts = np.count_nonzero(gaps, axis=0)
    steps = np.where(counts, gaps.min(axis=0, where=gaps > 0, initial=np.inf), 0)
    typical = [np.median(gap[gap > 0]) if gap.any() else 0 for gap in gaps.T]
    kept = np.arange(len(points))
    if (2 * steps < typical).any():
        _, firsts, kinds, copies = np.unique(
            points, axis=0, return_index=True, return_inverse=True, return_counts=True
        )
        kept = np.union1d(firsts, np.flatnonzero(copies[kinds.ravel()] >= _PILE))
    # Two or three values are categories, with true gaps, unless the table holds nothing else.
    if counts.max() >= 3 or Rows(points).distinct <= FEW_VALUES:
        steps = steps * (counts >= 3)
    return kept, points[kept] + (rng.random((len(kept), len(steps))) - 0.5) * steps


def _rare_rows(
    located: Coordinates, order: Ints, drawn: Ints, rng: np.random.Generator
) -> Work[Ints]:
    """Rows of the groups that lie wholly beyond the tails of the rest."""
    from bioclust_gui.compute.centres.pairs import nearest

    space = space_of(Coordinates(located.points, located.norm))
    landmarks = rng.choice(drawn, 2 * _LANDMARKS, replace=False)
    # A landmark inside a rare group would hide it, so the loneliest are not used.
    crowding = np.partition(space.between(landmarks, drawn), 25, axis=1)[:, 25]
    landmarks = landmarks[crowding <= 2 * np.median(crowding)][:_LANDMARKS]
    remoteness = (yield from nearest(space, landmarks))[1][order]
    edge = np.partition(remoteness, -_REMOTE)[-_REMOTE]
    remote = remoteness > edge
    if remote.sum() < _PILE or remoteness.max() < 1.5 * edge:
        return order[:0]
    far = yield from _of_points(located, order[remote], 0, rng)
    labels = yield from far.groups()
    close = order[remote & (remoteness < 1.5 * edge)]
    groups = [far.rows[labels == label] for label in range(labels.max() + 1)]
    apart = [rows[:_RARE] for rows in groups if not np.isin(rows, close).any()]
    # A group that the sample holds enough of is left at its true share.
    return np.concatenate([order[:0], *(r for r in apart if _missed(space, r, drawn, edge))])


def _missed(space: Space, rows: Ints, drawn: Ints, reach: float) -> bool:
    return bool(np.count_nonzero(space.between(rows[:1], drawn) < reach / 2) < _RARE // 2)
