import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from bioclust_gui.compute.tree_layout import lay_out
from bioclust_gui.core.work import drain

PARENTS = {
    "bushy": lambda rng, node: rng.integers(node),
    "chain": lambda rng, node: node - 1,
    "star": lambda rng, node: 0,
    "hubs": lambda rng, node: rng.integers(min(node, 4)) if node % 2 else rng.integers(node),
}


def forest(kind, count, cuts=0):
    rng = np.random.default_rng(count)
    ends = np.array([(node, PARENTS[kind](rng, node)) for node in range(1, count)], int)
    ends = rng.permutation(ends.reshape(-1, 2))[cuts:]
    return np.where(rng.random(count) < 0.1, 2.0, 0.5), ends, rng.uniform(0.9, 4.6, len(ends))


def crossings(places, ends):
    start, end = (places @ (1, 1j))[ends.T]
    along = np.conj(end - start)[:, None]
    sides = (along * (start - start[:, None])).imag * (along * (end - start[:, None])).imag
    apart = (ends[:, None, :, None] != ends[None, :, None, :]).all(axis=(2, 3))
    return np.count_nonzero((sides < 0) & (sides.T < 0) & apart)


@pytest.mark.parametrize("kind", PARENTS)
@pytest.mark.parametrize(("count", "cuts"), [(1, 0), (2, 0), (5, 4), (40, 0), (200, 0), (200, 30)])
def test_no_links_cross_and_no_discs_overlap(kind, count, cuts):
    radii, ends, gaps = forest(kind, count, cuts)
    places = drain(lay_out(radii, ends, gaps))
    assert crossings(places, ends) == 0
    assert (pdist(places) > squareform(radii + radii[:, None], checks=False)).all()


def test_the_check_sees_a_crossing():
    assert crossings(np.array([[0, 0], [1, 1], [0, 1], [1, 0]]), np.array([[0, 1], [2, 3]]))


def test_the_order_of_the_links_has_no_effect():
    radii, ends, gaps = forest("bushy", 60)
    backwards = drain(lay_out(radii, ends[::-1, ::-1], gaps[::-1]))
    assert np.array_equal(drain(lay_out(radii, ends, gaps)), backwards)


def test_links_keep_about_their_lengths():
    radii, ends, gaps = forest("bushy", 60)
    places = drain(lay_out(radii, ends, gaps))
    drawn = np.hypot(*(places[ends[:, 0]] - places[ends[:, 1]]).T) - radii[ends].sum(axis=1)
    assert np.corrcoef(drawn, gaps)[0, 1] > 0.8
