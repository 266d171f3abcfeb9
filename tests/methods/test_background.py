import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

from bioclust_gui import cluster


def field(points):
    return cluster(pd.DataFrame(points, columns=["x", "y"]))


@pytest.mark.parametrize(("count", "size", "background"), [(12, 30, 500), (40, 25, 600)])
def test_specks_on_an_even_background_get_dbscan(count, size, background):
    rng = np.random.default_rng(count)
    specks = rng.uniform(0, 3000, (count, 2)).repeat(size, axis=0)
    result = field(np.vstack([rng.normal(specks, 15), rng.uniform(0, 3000, (background, 2))]))
    truth = np.r_[np.arange(1, count + 1).repeat(size), np.zeros(background)]
    assert result.settings["method"] == "dbscan"
    assert adjusted_rand_score(truth, result.labels) > 0.85


@pytest.mark.parametrize("rows", [150, 600, 3000])
def test_an_even_field_or_a_sparse_clump_is_no_background(rows):
    rng = np.random.default_rng(rows)
    assert "no clear clusters" in field(rng.random((rows, 2))).warning
    spreads = np.repeat([0.2, 0.2, 2], rows // 3)[:, None]
    clumps = rng.normal(np.repeat([[0, 0], [0, 9], [12, 4]], rows // 3, axis=0), spreads)
    assert field(clumps).settings["method"] != "dbscan"


def test_with_no_stable_range_distances_are_cut_where_most_clusters_form():
    steps = [1] * 5 + [3] + [1] * 5 + [3] + [1] * 5 + [3] + [1] * 2 + [2] * 2
    places = np.cumsum([0, *steps, *(4 + np.arange(60) // 3), 9000])[:, None]
    names = [f"s{at}" for at in range(len(places))]
    result = cluster(pd.DataFrame(squareform(pdist(places)), names, names), method="threshold")
    assert "the most clusters" in result.reason
    assert result.sizes[:4].tolist() == [6, 6, 6, 5]
