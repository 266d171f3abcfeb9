import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

from bioclust_gui.compute.pca import principal_components, principal_coordinates
from bioclust_gui.core.space import Space
from bioclust_gui.core.work import drain


@pytest.mark.parametrize(("rows", "columns"), [(9000, 5), (40, 300), (60, 900)])
@pytest.mark.parametrize("offset", [3, 1e8])
def test_components_agree_with_scikit_learn(rows, columns, offset):
    rng = np.random.default_rng(0)
    points = (rng.normal(size=(rows, 3)) * (9, 5, 3)) @ rng.normal(size=(3, columns)) + offset
    points += rng.normal(size=points.shape)
    ours, theirs = drain(principal_components(points)), PCA(3, svd_solver="full").fit(points)
    assert np.allclose(ours.shares, theirs.explained_variance_ratio_)
    assert np.allclose(np.abs(ours.scores.T), np.abs(theirs.transform(points)), atol=1e-5)


@pytest.mark.parametrize("rows", [3, 50, 700])
def test_coordinates_recover_flat_data(rows):
    points = np.random.default_rng(0).random((rows, 2))
    found = drain(principal_coordinates(Space(rows, lambda a, b: cdist(points[a], points[b]))))
    assert np.allclose(pdist(found.scores[:2].T), pdist(points))
    assert found.shares[:2].sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("rows", "columns", "count"), [(3000, 80, 50), (900, 700, 30), (150, 3000, 30), (50, 4, 30)]
)
def test_many_components_agree_with_scikit_learn(rows, columns, count):
    rng = np.random.default_rng(0)
    points = (rng.normal(size=(rows, 60)) * 0.9 ** np.arange(60)) @ rng.normal(size=(60, columns))
    points += 2 + rng.normal(size=points.shape) / 100
    ours = drain(principal_components(points, count))
    theirs = PCA(min(count, columns), svd_solver="full").fit(points)
    assert np.allclose(ours.shares, theirs.explained_variance_ratio_)
    assert np.allclose(ours.directions, theirs.components_, atol=1e-5)
    assert np.allclose(ours.scores.T, (points - ours.mean) @ ours.directions.T)


@pytest.mark.parametrize("shape", [(30_000, 40), (1500, 700)])
def test_the_number_of_threads_changes_no_bit(shape, monkeypatch):
    points = np.random.default_rng(0).normal(size=shape)
    found = []
    for threads in 1, 3:
        monkeypatch.setenv("BIOCLUST_THREADS", str(threads))
        with threadpool_limits(threads):
            found.append(drain(principal_components(points)).scores)
    assert np.array_equal(*found)
