"""New rows join the clusters that they link to. Saved clusters never merge or change number."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bioclust_gui.core.arrays import Bools, Ints
from bioclust_gui.core.dataset import RowNote
from bioclust_gui.core.work import Work
from bioclust_gui.methods.linking.rule import Rule
from bioclust_gui.methods.models import Model, Prediction, Training
from bioclust_gui.methods.problem import Problem

if TYPE_CHECKING:
    from bioclust_gui.compute.neighbours.exhaustive import Exhaustive

_FAR = float(np.finfo(np.float64).max)


@dataclass(frozen=True, eq=False)
class Links(Model):
    rule: Rule

    def predict(self, problem: Problem, training: Training) -> Work[Prediction]:
        from bioclust_gui.compute.neighbours.spatial import search_in

        labels = np.full(problem.space.rows, -1, np.int32)
        present = training.rows >= 0
        labels[training.rows[present]] = training.labels[present]
        joint, core = yield from self.rule.components(problem.space)
        anchors = (labels >= 0) & core
        # The least and greatest saved cluster in each component; the last entry is for noise.
        low, high = _label_range(joint[anchors], labels[anchors], int(joint.max()) + 2)
        free = (labels < 0) & (joint >= 0)
        disputed = free & (low < high)[joint]
        founding = free & (high < 0)[joint]
        labels[free] = high[joint[free]]
        labels[founding] = _new_clusters(joint[founding], training.clusters)
        if not disputed.any():
            return Prediction(labels)
        search, rows = search_in(problem.space), _rows(disputed)
        targets = _rows(anchors & (low < high)[joint])
        nearest, _ = yield from search.nearest(rows, targets, _FAR)
        notes = yield from self._bridges(search, _rows(disputed & core), targets, labels)
        labels[rows] = np.where(nearest < 0, labels[rows], labels[nearest])
        return Prediction(labels, notes)

    def _bridges(
        self, search: "Exhaustive", rows: Ints, targets: Ints, labels: Ints
    ) -> Work[tuple[RowNote, ...]]:
        """Notes on the new rows that link saved clusters, alone or through other new rows."""
        if not len(rows):
            return ()
        limit, count = self.rule.limit, len(labels)
        low, high = np.full(count, np.iinfo(np.int32).max), np.full(count, -1)
        # Two clusters differ in some bit, so one search for each side of each bit finds a second.
        codes = np.unique(labels[targets], return_inverse=True)[1]
        for bit in range(int(codes.max()).bit_length()):
            for side in (0, 1):
                found, _ = yield from search.nearest(rows, targets[codes >> bit & 1 == side], limit)
                touching, touched = rows[found >= 0], labels[found[found >= 0]]
                low[touching] = np.minimum(low[touching], touched)
                high[touching] = np.maximum(high[touching], touched)
        chains = np.full(count, -1, np.int32)
        size = yield from search.components(rows, limit, chains)
        ends = np.flatnonzero(high >= 0)
        least = _label_range(chains[ends], low[ends], size)[0][chains[ends]]
        most = _label_range(chains[ends], high[ends], size)[1][chains[ends]]
        alone = low[ends] < high[ends]
        together = (least < most) & ~np.isin(chains[ends], chains[ends[alone]])
        return (
            *_notes("links clusters {} and {}", ends[alone], low[ends[alone]], high[ends[alone]]),
            *_notes(
                "links clusters {} and {} through other new rows",
                ends[together],
                least[together],
                most[together],
            ),
        )


def _rows(chosen: Bools) -> Ints:
    return np.flatnonzero(chosen).astype(np.int32)


def _label_range(groups: Ints, labels: Ints, count: int) -> tuple[Ints, Ints]:
    low, high = np.full(count, np.iinfo(np.int32).max), np.full(count, -1)
    np.minimum.at(low, groups, labels)
    np.maximum.at(high, groups, labels)
    return low, high


def _new_clusters(components: Ints, first: int) -> Ints:
    """Numbered by size, and then by their first rows."""
    _, starts, codes, sizes = np.unique(
        components, return_index=True, return_inverse=True, return_counts=True
    )
    return first + np.lexsort((starts, -sizes)).argsort()[codes]


def _notes(text: str, rows: Ints, low: Ints, high: Ints) -> list[RowNote]:
    pairs = np.unique(np.column_stack([low, high]), axis=0).tolist()
    return [RowNote(text.format(a + 1, b + 1), rows[(low == a) & (high == b)]) for a, b in pairs]
