import numpy as np
import pandas as pd
import pytest
from neighbours_support import SHAPES, clumps, fasta, problem_of, same_partition
from scipy.spatial.distance import cdist
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score

from bioclust_gui import cluster
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import drain
from bioclust_gui.methods import METHODS, leiden
from bioclust_gui.methods.agreement import adjusted_rand_index
from bioclust_gui.methods.scores import score

both = pytest.mark.parametrize("method", ["hdbscan", "leiden"])
CENTRES = np.eye(4, 8) * 9 + 20


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "braycurtis"])
@pytest.mark.parametrize("min_samples", [1, 8])
def test_hdbscan_agrees_with_scikit_learn(metric, min_samples):
    points = np.vstack([clumps(CENTRES[:2], 0.3, 200), clumps(CENTRES[2:], 1.5, 200)])
    given = {"metric": metric, "min_samples": min_samples}
    ours = cluster(points, "hdbscan", min_size=25, scale="none", transform="none", **given)
    theirs = HDBSCAN(25, copy=True, **given).fit_predict(points)
    assert ours.labels.max() == theirs.max() + 1 > 2
    assert adjusted_rand_score(theirs, ours.labels) > 0.99


def test_hdbscan_finds_many_small_clusters_unasked():
    result = cluster(clumps(np.indices((25, 25)).reshape(2, -1).T, 0.04, 25), "hdbscan")
    assert result.sizes.tolist() == [25] * 625
    assert not result.warning


def test_one_dense_group_is_all_noise_and_says_so():
    result = cluster(np.random.default_rng(0).normal(size=(500, 2)), "hdbscan", min_size=100)
    assert not result.labels.any()
    assert "no clear clusters" in result.warning


def test_shared_options_alone_keep_their_methods():
    points = clumps(CENTRES, 1, 20)
    assert cluster(points, min_size=3).settings["method"] == "threshold"
    assert cluster(points, min_samples=3).settings["method"] == "dbscan"


@both
@pytest.mark.parametrize("size", [12, 150, 3000])
def test_the_defaults_find_plain_groups_and_can_be_repeated(method, size):
    points = clumps(CENTRES, 1, size)
    result = cluster(points, method)
    assert adjusted_rand_score(np.arange(4).repeat(size), result.labels) > 0.99
    assert not result.warning
    assert np.array_equal(cluster(points, **result.settings).labels, result.labels)
    assert {"hdbscan": "Campello", "leiden": "Traag"}[method] in result.methods


def test_leiden_splits_more_at_a_higher_resolution_and_doubts_even_data():
    points = np.random.default_rng(0).normal(size=(1500, 6))
    low, high = (cluster(points, resolution=each).labels.max() for each in (0.5, 2))
    assert 1 < low < high
    assert "arbitrary" in cluster(points, "leiden").warning


def test_the_sweep_on_groups_of_rows_follows_the_full_one(monkeypatch):
    points = clumps(np.indices((6, 6)).reshape(2, -1).T, 0.25, 100)
    (full, _) = drain(leiden.scan(problem_of(points), Recipe({}))).curves
    monkeypatch.setattr(leiden, "_LARGE", 100)
    (estimated, _) = drain(leiden.scan(problem_of(points), Recipe({}))).curves
    assert np.allclose(estimated.y, full.y, rtol=0.2, atol=1)


@both
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("rows", "columns"), [(150, 2), (1400, 2), (1400, 24)])
def test_row_order_and_threads_change_nothing(method, shape, rows, columns, monkeypatch):
    rng = np.random.default_rng(0)
    points, order = SHAPES[shape](rng, (rows, columns)), rng.permutation(rows)
    given = {"hdbscan": {}, "leiden": {"resolution": 1}}[method]
    labels = cluster(points, method, **given).labels
    monkeypatch.setenv("BIOCLUST_THREADS", "3")
    assert np.array_equal(cluster(points[order], method, **given).labels, labels[order])


@both
@pytest.mark.parametrize("points", [np.eye(1, 2), np.eye(2), np.eye(3), np.ones((900, 2))])
def test_too_few_distinct_rows_give_one_group_and_a_warning(method, points):
    result = cluster(points, method)
    assert len(set(result.labels)) == 1
    assert result.warning


@both
def test_sequences_and_a_poorly_covered_one(method, tmp_path):
    rng = np.random.default_rng(0)
    letters = rng.choice(list("ACGT"), (3, 300)).repeat(20, axis=0)
    letters[rng.random(letters.shape) < 0.01] = "A"
    letters[0, 220:] = "N"
    sequences = np.array(["".join(row) for row in letters])
    result = cluster(fasta(tmp_path, sequences), method)
    assert same_partition(result.labels, np.arange(60) // 20)
    assert same_partition(
        cluster(fasta(tmp_path, sequences[::-1]), method).labels[::-1], result.labels
    )


@both
def test_a_distance_matrix_gives_the_clusters_of_its_points(method, tmp_path):
    points, names = clumps(CENTRES, 1, 30), [f"s{at}" for at in range(120)]
    pd.DataFrame(cdist(points, points), names, names).to_csv(tmp_path / "distances.csv")
    assert same_partition(cluster(tmp_path / "distances.csv", method).labels, np.arange(120) // 30)


@both
@pytest.mark.parametrize("size", [40, 300])
def test_new_rows_get_the_saved_numbers(method, size, tmp_path):
    old, path = clumps(CENTRES, 1, size)[7:], tmp_path / "a.bioclust"
    first = cluster(old, method)
    first.save(path)
    assert np.array_equal(cluster(old, apply=path).labels, first.labels)
    later = cluster(np.vstack([clumps(CENTRES[[3, 0]], 1, 9, seed=1), old[:1] + 99]), apply=path)
    assert later.labels[:-1].tolist() == [first.labels[-1]] * 9 + [first.labels[0]] * 9
    assert (later.labels[-1] == 0) == (method == "hdbscan")


@pytest.mark.parametrize("given", [{"min_size": 10, "min_samples": 4}, {"resolution": 0.5}])
def test_real_groups_are_more_stable_than_chance_ones(given):
    method, found = METHODS["leiden" if "resolution" in given else "hdbscan"], []
    for points in (clumps(CENTRES, 1, 80), np.random.default_rng(0).random((400, 2))):
        problem, recipe = problem_of(points), Recipe(given)
        labels = drain(method.run(problem, recipe)).labels + 1
        found.append(drain(score(problem, method, recipe, labels, None, None)))
    assert found[0].cluster_jaccard.min() > 0.98 > 0.85 > found[1].cluster_jaccard.mean()
    assert "without replacement" in found[0].remarks[-1]


def test_the_adjusted_rand_index_with_noise_and_repeats():
    first, second, repeats = np.random.default_rng(0).integers(-1, 4, (3, 50))
    repeats += 2
    expected = adjusted_rand_score(first.repeat(repeats), second.repeat(repeats))
    assert adjusted_rand_index(first, second, repeats) == pytest.approx(expected)
