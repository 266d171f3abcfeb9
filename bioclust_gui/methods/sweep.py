"""The solutions of a subsample for a range of k, and the scores that compare them."""

import numpy as np

from bioclust_gui.compute.centres.silhouettes import mean_silhouette
from bioclust_gui.compute.centres.subsample import Solver, Subsample, squares_within
from bioclust_gui.core.parameter_scan import Curve, ParameterScan
from bioclust_gui.core.work import Progress, Work, silently

AHEAD = 3  # an elbow is judged against so many further values of k
CHOOSING = Progress("Choosing the number of clusters")
CURVES = {
    "Elbow": "The share of the spread that is left within clusters. "
    "Look for the k after which it falls much more slowly.",
    "Silhouette": "How much nearer rows are to their own cluster than to the next, from -1 to 1. "
    "Higher is better. It tends to favour few clusters.",
    "Calinski-Harabasz": "The spread between clusters against that within them. Higher is better.",
    "Jump": "How much tighter the clusters are than with one fewer. Look for the tallest peak.",
}


class Sweep:
    """The solver's cost is a sum of distances to the given power. The range starts at `first`."""

    def __init__(self, subsample: Subsample, solve: Solver, power: int, first: int) -> None:
        self.subsample, self.first, self.rows = subsample, first, len(subsample.rows)
        self.silhouettes: dict[int, float] = {}
        self._solve, self._power = solve, power
        self._costs: dict[int, float] = {}
        self._squares: dict[int, float] = {}
        # Recorded values are only as fine as their smallest step, so no cost is truly zero.
        step = float(subsample.distances.min(where=subsample.distances > 0, initial=1))
        self._grain = {2: self.rows * step**2 / 12, 1: self.rows * step / 4}

    def measure(self, k: int) -> Work[None]:
        labels, cost = yield from silently(self._solve(k), CHOOSING)
        squares = cost if self._power == 2 else squares_within(self.subsample, labels)
        self._costs[k], self._squares[k] = cost, squares + self._grain[2]
        distances = self.subsample.distances
        self.silhouettes[k] = mean_silhouette(distances, labels[: len(distances)]) if k > 1 else 0

    def extend(self, done: int, top: int) -> Work[None]:
        """Measure all that is needed to judge up to the top, showing the curves as they grow."""
        for k in range(done + 1, min(top + AHEAD, self.subsample.distinct) + 1):
            yield from self.measure(k)
            yield Progress(CHOOSING.text, min(1, k / top))
            if self.first <= k <= top:
                yield ParameterScan("k", self.curves(k))

    def _gain(self, k: int) -> float:
        """The fall in log cost from k - 1 to k, or what a split would bring past the last k."""
        if k > self.subsample.distinct:
            return self._power / 2 * np.log(k / (k - 1))
        before, after = (self._costs[at] + self._grain[self._power] for at in (k - 1, k))
        # Next to no gain, which would make any k an elbow, is only a poor solution.
        return max(np.log(before / after), 0.1 / (k * len(self.subsample.spreads)))

    def elbow(self, k: int) -> float:
        """How many times more the step to k gained than the best of the next few."""
        return self._gain(k) / max(self._gain(k + step) for step in range(1, AHEAD + 1))

    def _calinski_harabasz(self, k: int) -> float:
        within = self._squares[k]
        between = max(self._squares[1] - within, 1e-9 * within)
        return between / (k - 1) / (within / max(self.rows - k, 1))

    def merits(self, top: int) -> dict[int, float]:
        """For each k that leaves two rows to a cluster, best first."""

        def merit(k: int) -> float:
            by_chance = 10 * k / self.rows  # clusters of a few rows look tight anyway
            ratios = self.elbow(k) * self._calinski_harabasz(k)
            return np.log(ratios) + 4 * self.silhouettes[k] - by_chance

        ks = range(self.first, max(self.first, min(top, self.rows // 2)) + 1)
        return {k: merit(k) for k in sorted(ks, key=merit, reverse=True)}

    def curves(self, top: int) -> tuple[Curve, ...]:
        ks, spreads = range(self.first, top + 1), self.subsample.spreads
        dimensions = min(len(spreads), 2 * spreads.sum() ** 2 / np.square(spreads).sum(), 10)
        squares = np.array([self._squares[k] for k in (self.first - 1, *ks)])
        heights = (
            np.array([self._costs[k] for k in ks]) / self._costs[1],
            np.array([self.silhouettes[k] for k in ks]),
            np.array([self._calinski_harabasz(k) for k in ks]),
            np.diff((squares.min() / squares) ** (dimensions / 2)),
        )
        return tuple(
            Curve(label, words, np.array(ks, float), y, log_y=label == "Elbow" and bool(y.all()))
            for (label, words), y in zip(CURVES.items(), heights, strict=True)
        )
