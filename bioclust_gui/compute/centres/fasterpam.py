"""k-medoids on a matrix of distances: swap a medoid for another row while that lowers the cost.

As in FasterPAM (Schubert and Rousseeuw 2021), one look at a candidate prices its swap with every
medoid, and a gain is taken at once. Here a whole block of candidates is priced together, which
suits vector instructions.
"""

from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np

from bioclust_gui.compute.centres.rows import WORKING
from bioclust_gui.compute.jit import bare_kernel, inlined
from bioclust_gui.compute.simd.scalars import prefetch
from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Work

BLOCK = 128  # candidates; changing it changes which swap is taken first
EFFORT = 60_000_000  # distances read between two yields
NO_LIMIT = 2**62
ROUNDING = 2e-7  # the share of the cost that float32 could gain or lose


class _Ranking(NamedTuple):
    """For each row, its nearest medoid and the next."""

    medoids: Ints
    labels: Ints  # 2 by rows
    distances: Any  # 2 by rows, float32


@inlined
def _offer(ranking: _Ranking, row: int, label: int, distance: float) -> None:
    labels, distances = ranking.labels, ranking.distances
    if distance < distances[0, row]:
        labels[1, row], distances[1, row] = labels[0, row], distances[0, row]
        labels[0, row], distances[0, row] = label, distance
    elif distance < distances[1, row]:
        labels[1, row], distances[1, row] = label, distance


@bare_kernel
def _rank(matrix: Any, ranking: _Ranking, changed: int) -> float:
    """Catch up with one changed medoid. Returns the cost."""
    cost = 0.0
    for row in range(len(matrix)):
        if ranking.labels[0, row] == changed or ranking.labels[1, row] == changed:
            ranking.distances[0, row] = ranking.distances[1, row] = np.inf
            for label in range(len(ranking.medoids)):
                _offer(ranking, row, label, matrix[ranking.medoids[label], row])
        else:
            _offer(ranking, row, changed, matrix[ranking.medoids[changed], row])
        cost += ranking.distances[0, row]
    return cost


@bare_kernel
def _best_swap(
    matrix: Any, ranking: _Ranking, first: int, prices: Floats
) -> tuple[float, int, int]:
    """The change in cost, the medoid's index and the row, for the best of a block of candidates."""
    rows, k = len(matrix), len(ranking.medoids)
    count = min(BLOCK, rows - first)
    prices[:] = 0.0
    gains = prices[k]
    for row in range(rows):
        for line in range(BLOCK // 16 + 1):
            prefetch(matrix, (row + 8) * rows + first + 16 * line)
        own, spare = ranking.distances[0, row], ranking.distances[1, row]
        offers, losses = matrix[row, first : first + count], prices[ranking.labels[0, row]]
        for candidate in range(count):
            offer = offers[candidate]
            gains[candidate] += min(offer, own) - own
            losses[candidate] += min(max(offer, own), spare) - own
    lowest, label, row = 0.0, 0, 0
    for medoid in range(k):
        for candidate in range(count):
            if prices[medoid, candidate] + gains[candidate] < lowest:
                lowest = prices[medoid, candidate] + gains[candidate]
                label, row = medoid, first + candidate
    return lowest, label, row


class Swapping:
    """Medoids, as positions in the matrix, on their way to a solution that no swap improves."""

    def __init__(self, matrix: Any, medoids: Ints) -> None:
        self.matrix = matrix
        self.medoids: Ints = np.array(medoids, np.int64)
        shape = 2, len(matrix)
        self._ranking = _Ranking(
            self.medoids, np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        )
        self.labels, self.distances = self._ranking.labels[0], self._ranking.distances[0]
        self.cost = _rank(matrix, self._ranking, 0)
        self._prices = np.empty((len(medoids) + 1, BLOCK))
        self._blocks = -(-len(matrix) // BLOCK)
        self._block = self._fruitless = 0

    @property
    def converged(self) -> bool:
        return self._fruitless == self._blocks

    def swap(self, most: int = NO_LIMIT) -> Work[int]:
        """Make up to so many swaps, stopping short of the next. Returns how many were made."""
        made = effort = 0
        while not self.converged:
            first = self._block * BLOCK
            change, label, row = _best_swap(self.matrix, self._ranking, first, self._prices)
            if change < -ROUNDING * self.cost:
                if made == most:
                    break
                self.medoids[label] = row
                self.cost = _rank(self.matrix, self._ranking, label)
                made, self._fruitless = made + 1, 0
            else:
                self._fruitless += 1
            self._block = (self._block + 1) % self._blocks
            effort += BLOCK * len(self.matrix)
            if effort > EFFORT:
                effort = 0
                yield WORKING
        return made


def draw(costs: Any, rng: np.random.Generator) -> int:
    """A row, with a chance in proportion to its cost. Some cost must be above zero."""
    running = np.cumsum(costs, dtype=np.float64)
    return int(np.searchsorted(running, rng.random() * running[-1], side="right"))


def topped_up(matrix: Any, medoids: Ints, k: int, rng: np.random.Generator) -> Ints:
    """The medoids, and more drawn far from them, up to k or until every row lies on one."""
    found = medoids.tolist() or [int(rng.integers(len(matrix)))]
    costs = matrix[found].min(axis=0)
    while len(found) < k and costs.any():
        found.append(draw(costs, rng))
        np.minimum(costs, matrix[found[-1]], out=costs)
    return np.array(found)


def refine(best: Swapping, patience: int, rng: np.random.Generator) -> Work[list[Swapping]]:
    """Throw some medoids elsewhere and swap again, until that keeps failing. Returns each gain."""
    k, found, failures = len(best.medoids), [], 0
    for thrown in islice(cycle((k // 2 + 1, k, k // 5 + 1)), 3 * patience if k > 1 else 0):
        medoids = topped_up(best.matrix, rng.permutation(best.medoids)[thrown:], k, rng)
        trial = Swapping(best.matrix, medoids)
        yield from trial.swap()
        yield WORKING
        failures += 1
        if len(medoids) == k and trial.cost < best.cost * (1 - ROUNDING):
            failures *= trial.cost > best.cost * 0.999
            best = trial
            found.append(trial)
        if failures >= patience:
            break
    return found
