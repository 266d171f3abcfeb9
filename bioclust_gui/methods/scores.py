"""How sure each label is: distance to the centre, silhouette, and stability under resampling."""

import numpy as np

from bioclust_gui.compute.centres import pairs, silhouettes
from bioclust_gui.compute.centres.lloyd import own_costs
from bioclust_gui.compute.centres.rows import over_rows
from bioclust_gui.core.arrays import Floats, Ints, read_only
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.result import Scores
from bioclust_gui.core.shapes import Shapes
from bioclust_gui.core.work import Progress, Work, silently
from bioclust_gui.methods.centre_settings import SEED
from bioclust_gui.methods.method import Method
from bioclust_gui.methods.problem import Problem
from bioclust_gui.methods.stability import stability

EXACT = 50_000  # the most rows whose silhouettes are exact
REFERENCES = 4_000  # the sample beyond that
MEASURING = Progress("Measuring distances to the centres")


def score(
    problem: Problem,
    method: Method | None,
    settings: Recipe,
    labels: Ints,
    centres: Floats | None,
    medoids: Ints | None,
) -> Work[Scores]:
    """Labels run from 1, with 0 for noise. Centre and medoid i belong to cluster i + 1.

    With no method, the labels are not ones that running it again could give.
    """
    own = labels.astype(np.int32) - 1
    clusters = int(labels.max())
    rng = np.random.default_rng(settings[SEED])
    order = problem.order()
    distances, measured = yield from silently(
        _to_centres(problem, own, centres, medoids), MEASURING
    )
    widths, estimated = yield from _silhouettes(problem, order, own, clusters, rng)
    kept, jaccard = np.full(len(own), np.nan), np.full(clusters, np.nan)
    resampled = "Stability is not measured for clusters that were edited or taken from other data."
    if method:
        kept, jaccard, resampled = yield from stability(problem, method, settings, order, own, rng)
    sizes = np.bincount(labels)[1:]
    return Scores(
        distance_to_centre=distances,
        silhouette=widths,
        stability=kept,
        cluster_silhouette=np.bincount(labels, widths)[1:] / sizes,
        cluster_jaccard=jaccard,
        remarks=tuple(filter(None, (measured, estimated, resampled))),
    )


def probabilities(problem: Problem, shapes: Shapes, numbers: Ints) -> Work[Floats]:
    """How probable each row's cluster is. NaN where an edit has overruled the mixture."""
    assert problem.points is not None
    labels, found = yield from silently(shapes.classify(problem.points), MEASURING)
    return np.where(labels + 1 == numbers, found, np.nan)


def _to_centres(
    problem: Problem, own: Ints, centres: Floats | None, medoids: Ints | None
) -> Work[tuple[Floats, str]]:
    if medoids is not None:  # rows are labelled by their nearest medoid
        _, distances = yield from pairs.nearest(problem.space, medoids)
        return np.where(own < 0, np.nan, distances), ""
    if centres is None or problem.points is None or not len(centres):
        return np.full(len(own), np.nan), ""
    coordinates, points = problem.space.coordinates, read_only(problem.points)
    power = 1 if coordinates and coordinates.norm == "manhattan" else 2
    costs = np.empty(len(own))
    shared = points, np.array(centres, order="C"), own.clip(0), power, costs
    yield from over_rows(len(own), points.shape[1] + 2, lambda *span: own_costs(*shared, *span))
    straight = coordinates and coordinates.from_metric(2.0) == 2 * coordinates.from_metric(1.0)
    remark = (
        "" if straight else "The distance to a centre is the straight line to the cluster's mean."
    )
    return np.where(own < 0, np.nan, costs ** (1 / power) * problem.unit), remark


def _silhouettes(
    problem: Problem, order: Ints, own: Ints, clusters: int, rng: np.random.Generator
) -> Work[tuple[Floats, str]]:
    found = np.full(len(own), np.nan)
    if clusters < 2:
        return found, "Silhouettes need at least two clusters."
    rows = order[own[order] >= 0]
    if len(rows) > EXACT:
        rows = rng.permutation(rows)
    rows = rows[np.argsort(own[rows], kind="stable")]
    labels = own[rows]
    if len(rows) <= EXACT:
        found[rows] = yield from silhouettes.exact(problem.space, rows, labels)
        return found, ""
    # Each cluster's mean distance is estimated alone, so small ones need as many rows as large.
    each_cluster = max(REFERENCES // clusters, 20)
    found[rows] = yield from silhouettes.estimated(problem.space, rows, labels, each_cluster)
    sampled = np.minimum(np.bincount(labels), each_cluster).sum()
    return found, (
        f"Silhouettes are estimated against a random sample of {sampled:,} rows, "
        f"up to {each_cluster:,} from each cluster."
    )
