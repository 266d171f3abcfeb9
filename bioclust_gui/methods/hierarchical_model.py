"""A new row joins the saved cluster with which the linkage would merge it first."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.dataset import RowNote
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import Progress, Work, silently
from bioclust_gui.methods.linking.rule import Rule
from bioclust_gui.methods.models import Model, Prediction, Training
from bioclust_gui.methods.problem import Problem


@dataclass(frozen=True, eq=False)
class Branches(Model):
    """Saved rows keep their clusters. A row that would merge only above the cut is noise."""

    linkage: str
    cut_off: float | None  # None if the tree was cut into k clusters

    def predict(self, problem: Problem, training: Training) -> Work[Prediction]:
        from bioclust_gui.compute.centres.rows import over_rows

        space, present = problem.space, training.rows >= 0
        labels = np.full(space.rows, -1, np.int32)
        labels[training.rows[present]] = training.labels[present]
        new, saved = np.flatnonzero(labels < 0), problem.order()
        saved = saved[labels[saved] >= 0]
        if not len(new) or not len(saved):
            return Prediction(labels)
        saved = saved[np.argsort(labels[saved], kind="stable")]
        clusters, starts, sizes = np.unique(labels[saved], return_index=True, return_counts=True)
        heights = self._heights(space, saved, starts, sizes)
        limit = Rule(np.inf if self.cut_off is None else self.cut_off).limit

        def visit(start: int, stop: int) -> None:
            block = heights(new[start:stop])
            nearest = clusters[block.argmin(axis=1)]
            labels[new[start:stop]] = np.where(block.min(axis=1) <= limit, nearest, -1)

        compared = len(clusters if self.linkage == "ward" else saved)
        work = over_rows(len(new), int(compared * space.seconds_per_pair * 5e8) + 1, visit)
        yield from silently(work, Progress("Labelling the new rows"))
        far = np.flatnonzero(labels < 0)
        note = RowNote("noise: it is too far from every saved cluster", far)
        return Prediction(labels, (note,) * bool(len(far)))

    def _heights(
        self, space: Space, saved: Ints, starts: Ints, sizes: Ints
    ) -> Callable[[Ints], Floats]:
        """The heights at which rows would merge with each cluster, a run of the saved rows."""
        from bioclust_gui.compute.neighbours.blocks import distances

        if self.linkage == "complete":
            return lambda rows: np.maximum.reduceat(space.between(rows, saved), starts, axis=1)
        if self.linkage == "average":
            return lambda rows: np.add.reduceat(space.between(rows, saved), starts, axis=1) / sizes
        located = space.coordinates
        assert located is not None
        means = np.add.reduceat(located.points[saved], starts) / sizes[:, None]
        points, centres = np.vstack([located.points, means]), space.rows + np.arange(len(means))
        factors = np.sqrt(2 * sizes / (sizes + 1))
        return lambda rows: located.to_metric(distances(points, rows, centres, False) * factors)
