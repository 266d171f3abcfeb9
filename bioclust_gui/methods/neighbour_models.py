"""Models that label a new row by the saved rows around it. They never found a new cluster."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.methods.models import Model, Prediction, Training
from bioclust_gui.methods.problem import Problem

if TYPE_CHECKING:
    from bioclust_gui.compute.neighbours.exhaustive import Exhaustive

_FAR = float(np.finfo(np.float64).max)
_ROWS_PER_STEP = 20_000


class _ByNeighbours(Model):
    def predict(self, problem: Problem, training: Training) -> Work[Prediction]:
        from bioclust_gui.compute.neighbours.spatial import search_in

        space, present = problem.space, training.rows >= 0
        labels, known = np.full(space.rows, -1, np.int32), np.zeros(space.rows, np.bool_)
        labels[training.rows[present]] = training.labels[present]
        known[training.rows[present]] = True
        order = problem.order().astype(np.int32)
        new, saved = order[~known[order]], order[known[order]]
        if space.weak is not None:
            saved = saved[~space.weak[saved]]
        if len(new) and (labels[saved] >= 0).any():
            labels[new] = yield from self._label(search_in(space), new, saved, labels)
        return Prediction(labels)

    def completed(self, problem: Problem, labels: Ints) -> Work[Ints]:
        """The labels, with those of poorly covered rows predicted from the rest."""
        if problem.space.weak is None:
            return labels
        rows = np.flatnonzero(~problem.space.weak)
        training = Training(rows, labels[rows], int(labels.max()) + 1)
        return (yield from self.predict(problem, training)).labels

    @abstractmethod
    def _label(self, search: "Exhaustive", new: Ints, saved: Ints, labels: Ints) -> Work[Ints]: ...


@dataclass(frozen=True, eq=False)
class DenseRegions(_ByNeighbours):
    """A row joins its nearest cluster if it reaches it before that cluster merges with another."""

    min_samples: int
    limits: Floats  # for each cluster, the mutual reachability at which it merges

    def _label(self, search: "Exhaustive", new: Ints, saved: Ints, labels: Ints) -> Work[Ints]:
        nearest, reach = yield from search.nearest(new, saved[labels[saved] >= 0], _FAR)
        if others := min(self.min_samples - 1, len(saved)):
            reach = np.maximum(reach, (yield from search.distance_to_kth(new, saved, others)))
        clusters = labels[nearest]
        return np.where((nearest >= 0) & (reach < self.limits[clusters]), clusters, -1)

    def reordered(self, order: Ints) -> Model:
        return replace(self, limits=self.limits[order])


@dataclass(frozen=True, eq=False)
class NeighbourVote(_ByNeighbours):
    """A row joins the cluster to which its edges would weigh most; if tied, the nearer."""

    voters: int

    def _label(self, search: "Exhaustive", new: Ints, saved: Ints, labels: Ints) -> Work[Ints]:
        from bioclust_gui.compute.neighbours.fuzzy_graph import memberships
        from bioclust_gui.compute.threads import spans

        saved = saved[labels[saved] >= 0]
        found, distances = yield from search.neighbours(new, saved, min(self.voters, len(saved)))
        weights = yield from memberships(distances)
        chosen, labels = np.empty(len(new), np.int32), np.append(labels, -1)
        for start, stop in spans(len(new), _ROWS_PER_STEP):
            votes, own = labels[found[start:stop]], weights[start:stop]
            totals = [(own * (votes == vote[:, None])).sum(axis=1) for vote in votes.T]
            chosen[start:stop] = votes[np.arange(len(votes)), np.argmax(totals, axis=0)]
            yield Progress("Labelling the new rows", stop / len(new))
        return chosen
