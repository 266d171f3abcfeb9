"""Plain references and awkward data for the tests of threshold clustering and DBSCAN."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from bioclust_gui.core.parameters import AUTO
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import drain
from bioclust_gui.methods.problem import Problem
from bioclust_gui.metrics import METRICS

SHAPES = {
    "clumps": lambda rng, size: rng.normal(0, 0.15, size) + rng.integers(0, 3, (size[0], 1)),
    "uniform": lambda rng, size: rng.random(size),
    "grid": lambda rng, size: rng.integers(0, 30 if size[1] < 3 else 4, size) * 0.1,
    "duplicates": lambda rng, size: rng.random((6, size[1]))[rng.integers(0, 6, size[0])],
    "line": lambda rng, size: rng.random((size[0], 1)) * np.arange(1, size[1] + 1),
    "heavy tails": lambda rng, size: rng.standard_cauchy(size) ** 3,
    "mostly zero": lambda rng, size: rng.random(size) * (rng.random(size) < 0.1),
    "far from the origin": lambda rng, size: rng.random(size) + 1e9,
}


def same_partition(one, other):
    one, other = np.asarray(one).tolist(), np.asarray(other).tolist()
    return len(set(one)) == len(set(other)) == len(set(zip(one, other, strict=True)))


def components(linked):
    return connected_components(linked, directed=False)[1]


def problem_of(points, metric="euclidean"):
    points = np.asarray(points, float)
    return Problem(drain(METRICS[metric].build(None, points, 1.0, Recipe({}))), points)


def threshold_recipe(cut_off=AUTO, link=AUTO, min_size=1):
    return Recipe({"threshold": cut_off, "link": link, "min_size": min_size})


def clumps(centres, spread, size, seed=0):
    rng = np.random.default_rng(seed)
    return np.vstack([rng.normal(centre, spread, (size, len(centre))) for centre in centres])


def bridged(seed=0):
    """Two clumps of 150 rows, then 19 rows in a line between them."""
    line = np.column_stack([np.linspace(0.1, 1.9, 19), np.zeros(19)])
    return np.vstack([clumps([(0, 0), (2, 0)], 0.1, 150, seed), line])


def fasta(folder, sequences):
    path = folder / "sequences.fasta"
    path.write_text("".join(f">s{row}\n{letters}\n" for row, letters in enumerate(sequences)))
    return path
