"""Where the centres start: random rows, or greedy k-means++ (Arthur and Vassilvitskii 2007).

The 2 + log k trials for each seed are scikit-learn's choice. Seeds come from a sample of the rows.
"""

import numpy as np

from bioclust_gui.compute.centres.lloyd import Geometry
from bioclust_gui.compute.centres.rows import WORKING, Rows
from bioclust_gui.compute.jit import bare_kernel
from bioclust_gui.compute.row_distance import cost
from bioclust_gui.compute.threads import spans
from bioclust_gui.core.arrays import Floats, Ints, read_only
from bioclust_gui.core.work import Work


def random_rows(rows: Rows, k: int, rng: np.random.Generator) -> Floats:
    """k rows, no two alike."""
    found: dict[bytes, Floats] = {}
    draws = rows.order[rng.integers(len(rows), size=4 * k + 64)]
    for row in draws:
        found.setdefault((rows.points[row] + 0.0).tobytes(), rows.points[row])
        if len(found) == k:
            return np.array(list(found.values()))
    return rows.points[rng.choice(rows.unique, k, replace=False)]


@bare_kernel
def _add_seeds(
    points: Floats, power: int, draws: Floats, seeds: Ints, costs: Floats, first: int, last: int
) -> None:
    """costs[0] is each row's cost so far; the others are room for one trial and the best trial."""
    for seed in range(first, last):
        total = 0.0
        for row in range(len(points)):
            total += costs[0, row] if seed else 1.0
        lowest, trial, best = np.inf, 1, 2
        for attempt in range(draws.shape[1] if seed else 1):
            left, candidate = draws[seed, attempt] * total, -1
            while left >= 0 and candidate < len(points) - 1:
                candidate += 1
                left -= costs[0, candidate] if seed else 1.0
            after = 0.0
            for row in range(len(points)):
                costs[trial, row] = min(costs[0, row], cost(points, row, points, candidate, power))
                after += costs[trial, row]
            if after < lowest:
                lowest, trial, best, seeds[seed] = after, best, trial, candidate
        for row in range(len(points)):
            costs[0, row] = costs[best, row]


def spread_out(rows: Geometry, k: int, rng: np.random.Generator) -> Work[Floats]:
    """Greedy k-means++: of a few rows drawn in proportion to their cost, take the most useful."""
    points = read_only(rows.points.take(rows.sample(max(4096, 40 * k), rng), axis=0))
    draws = rng.random((k, 2 + int(np.log(k))))
    seeds, costs = np.zeros(k, np.int64), np.full((3, len(points)), np.inf)
    for span in spans(k, max(1, 50_000_000 // (draws.shape[1] * (points.size + 8 * len(points))))):
        _add_seeds(points, rows.power, draws, seeds, costs, *span)
        yield WORKING
    return points[seeds]
