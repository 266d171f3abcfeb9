import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

from bioclust_gui import InputError, cluster

LINKAGES = ["ward", "average", "complete"]


def clumps(k=4, size=60, seed=0):
    truth = np.arange(k).repeat(size)
    return np.random.default_rng(seed).normal(12 * np.eye(k)[truth]), truth


def same(first, second):
    return adjusted_rand_score(first, second) == 1


def fasta(folder, sequences, name="in.fasta"):
    (folder / name).write_text("".join(f">{key}\n{text}\n" for key, text in sequences.items()))
    return folder / name


def mutated(*sites):
    return "".join("C" if site in sites else "A" for site in range(60))


OUTBREAKS = {
    "a": mutated(),
    "b": mutated(1),
    "c": mutated(2, 3),
    "d": mutated(*range(10, 30)),
    "e": mutated(*range(10, 31)),
}


@pytest.mark.parametrize(
    ("how", "ours", "theirs"),
    [
        ("ward", "euclidean", "euclidean"),
        ("average", "cosine", "cosine"),
        ("complete", "braycurtis", "braycurtis"),
    ],
)
def test_both_cuts_are_scipys(how, ours, theirs):
    points = np.random.default_rng(0).gamma(2, size=(200, 5))
    expected = hierarchy.linkage(pdist(points, theirs), how)
    settings = {"linkage": how, "metric": ours, "scale": "none", "transform": "none"}
    by_k = cluster(points, k=7, **settings)
    assert np.allclose(by_k.tree, expected)
    assert same(by_k.labels, hierarchy.fcluster(expected, 7, "maxclust"))
    height = expected[-20, 2]
    by_height = cluster(points, threshold=height, **settings)
    assert same(by_height.labels, hierarchy.fcluster(expected, height, "distance"))
    for result in (by_k, by_height):
        assert np.array_equal(cluster(points, **result.settings).labels, result.labels)


def test_which_options_choose_it():
    points, _ = clumps()
    assert cluster(points, linkage="complete").settings["method"] == "hierarchical"
    assert cluster(points, k=2).tree is None
    assert cluster(points, threshold=2).settings["method"] == "threshold"
    assert cluster(points, "hierarchical", k=2).settings["linkage"] == "ward"
    assert cluster(points, "hierarchical", k=2, metric="pearson").settings["linkage"] == "average"
    with pytest.raises(InputError, match="Leave one out"):
        cluster(points, linkage="ward", k=2, threshold=3)
    for metric in ("manhattan", "pearson"):
        with pytest.raises(InputError, match="Euclidean"):
            cluster(points, linkage="ward", k=2, metric=metric)


@pytest.mark.parametrize("how", LINKAGES)
def test_automatic_k_finds_clumps_and_doubts_noise(how):
    points, truth = clumps(5)
    found = cluster(points, linkage=how)
    assert same(found.labels, truth)
    assert not found.warning
    assert "cut into k = 5 clusters" in found.methods
    assert "no clear" in cluster(np.random.default_rng(0).random((400, 3)), linkage=how).warning


@pytest.mark.parametrize("how", LINKAGES)
def test_tied_rows_get_the_same_labels_in_any_order(how):
    rng = np.random.default_rng(1)
    points, shuffle = rng.integers(1, 6, size=(300, 3)).astype(float), rng.permutation(300)
    for settings in ({"k": 9}, {}, {"k": 9, "metric": "braycurtis"})[: 2 + (how != "ward")]:
        plain = cluster(points, linkage=how, **settings).labels
        assert same(plain[shuffle], cluster(points[shuffle], linkage=how, **settings).labels)


def test_equal_rows_are_never_parted():
    points = np.array([[0.0], [0], [0], [5], [5]])
    assert same(cluster(points, linkage="ward").labels, [0, 0, 0, 1, 1])
    assert cluster(points[:3], linkage="average").labels.tolist() == [1, 1, 1]
    with pytest.raises(InputError, match="2 distinct rows"):
        cluster(points, linkage="ward", k=3)


@pytest.mark.parametrize("factor", [1e-200, 1e200])
@pytest.mark.parametrize("how", LINKAGES)
def test_extreme_values(how, factor):
    points, _ = clumps()
    tree = cluster(points * factor, linkage=how, k=4, scale="none", transform="none").tree
    assert np.allclose(tree[:, 2] / factor, hierarchy.linkage(points, how)[:, 2])


def test_threshold_clustering_has_its_single_linkage_tree_over_the_clustered_rows():
    points, _ = clumps()
    points[5] = np.nan
    tree = cluster(points, threshold=3).tree
    assert np.allclose(tree, hierarchy.linkage(np.delete(points, 5, axis=0), "single"))


def test_a_sequence_that_cannot_be_compared_takes_no_cluster(tmp_path):
    path = fasta(tmp_path, OUTBREAKS | {"blank": "N" * 60})
    for settings in ({"k": 2}, {"threshold": 3}, {}):
        result = cluster(path, linkage="complete", **settings)
        assert result.labels.tolist() == [1, 1, 1, 2, 2, 0]
    assert result.tree[:, 2].tolist() == [1, 1, 3, 23, np.inf]


def test_k_cannot_be_below_the_groups_that_nothing_links():
    points = np.arange(12.0)[:, None] ** 1.1

    def distance(a, b):
        return abs(a[0] - b[0]) if a[0] // 5 == b[0] // 5 else np.inf

    settings = {"linkage": "average", "metric": distance, "scale": "none"}
    assert same(cluster(points, k=3, **settings).labels, points[:, 0] // 5)
    assert cluster(points, **settings).settings["k"] >= 3
    assert cluster(points, k_max=2, **settings).settings["k"] == 3
    with pytest.raises(InputError, match="3 groups") as refusal:
        cluster(points, k=2, **settings)
    assert refusal.value.remedy.changes == {"k": 3}


def test_a_distance_matrix(tmp_path):
    distances = pdist(clumps(3, 8)[0])
    lines = [",".join(["", *(f"s{at}" for at in range(24))])]
    lines += [",".join([f"s{at}", *map(str, row)]) for at, row in enumerate(squareform(distances))]
    (tmp_path / "d.csv").write_text("\n".join(lines))
    result = cluster(tmp_path / "d.csv", "hierarchical")
    assert np.allclose(result.tree, hierarchy.linkage(distances, "average"))
    assert result.sizes.tolist() == [8, 8, 8]


@pytest.mark.parametrize("how", LINKAGES)
def test_a_saved_tree_labels_new_rows_and_is_cut_again(how, tmp_path):
    (points, _), saved = clumps(), tmp_path / "a.bioclust"
    first = cluster(points, linkage=how, k=4, scale="none")
    first.save(saved)
    assert np.array_equal(cluster(clumps(seed=1)[0], apply=saved).labels, first.labels)
    assert len(cluster(saved, threshold=1e6).sizes) == 1
    assert first.scores.cluster_jaccard.min() > 0.99
    overlapping = np.random.default_rng(2).normal(size=(100, 4))
    second = cluster(overlapping, linkage=how, k=5)
    second.save(saved)
    assert np.array_equal(cluster(overlapping, apply=saved).labels, second.labels)


def test_a_new_sequence_above_the_cut_joins_nothing(tmp_path):
    cluster(fasta(tmp_path, OUTBREAKS), linkage="average", threshold=5).save(
        tmp_path / "a.bioclust"
    )
    new = {"near": mutated(*range(10, 32)), "far": mutated(*range(40, 60))}
    result = cluster(fasta(tmp_path, new, "new.fasta"), apply=tmp_path / "a.bioclust")
    assert result.labels.tolist() == [2, 0]
