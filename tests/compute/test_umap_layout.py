import numpy as np
import pytest
from scipy.optimize import curve_fit
from scipy.sparse import csr_array

from bioclust_gui.compute import umap_layout
from bioclust_gui.compute.umap_layout import A, B, descend, place


def random_graph(nodes, rng):
    weights = np.triu(rng.random((nodes, nodes)) * (rng.random((nodes, nodes)) < 8 / nodes), 1)
    return weights + weights.T


def test_the_curve_is_the_one_fitted_to_the_minimum_distance():
    distances = np.linspace(0, 3, 300)
    wanted = np.exp(-(distances - umap_layout.MIN_DIST).clip(0))
    fitted, _ = curve_fit(lambda d, a, b: 1 / (1 + a * d ** (2 * b)), distances, wanted)
    assert fitted == pytest.approx((A, B), abs=1e-3)


def plain_first_epoch(weights, start, rng):
    """One node at a time, with exact powers and the same random numbers."""
    nodes, degrees = len(start), weights.sum(axis=1)
    ranked = np.argsort(-degrees, kind="stable")
    firsts = np.r_[0, np.ceil(2 * degrees[ranked[::64]]).astype(int).cumsum()]
    pushers = rng.integers(nodes, size=(firsts[-1], 3), dtype=np.uint32)
    moved = start.copy()
    for column, node in enumerate(ranked):
        (block, lane), here = divmod(column, 64), moved[node]
        draws = np.arange(1 / 16, 2 * degrees[node])
        for step, other in enumerate(
            np.searchsorted(2 * weights[node].cumsum(), draws), firsts[block]
        ):
            gap = start[other] - here
            square = gap @ gap
            here += (2 * A * B * square ** (B - 1) / (1 + A * square**B) * gap).clip(-4, 4)
            for pusher in ranked[(pushers[step, : 2 + step % 2] + lane) % nodes]:
                gap = (here - start[pusher]) * (pusher != node)
                square = gap @ gap
                here += (2 * B / ((0.001 + square) * (1 + A * square**B)) * gap).clip(-4, 4)
    return moved


@pytest.mark.parametrize("nodes", [5, 64, 300])
def test_an_epoch_moves_the_nodes_as_the_plain_formulas_do(nodes):
    rng = np.random.default_rng(nodes)
    weights, start = random_graph(nodes, rng), rng.random((nodes, 2)) * 40
    expected = plain_first_epoch(weights, start, np.random.default_rng(1))
    lines, columns = next(descend(csr_array(weights), start, 10, np.random.default_rng(1)))
    errors = np.linalg.norm(lines.T[columns] - expected, axis=1)
    assert np.median(np.linalg.norm(expected - start, axis=1)) > 0.1
    assert np.quantile(errors, 0.9) < 0.01  # a close pass magnifies the error of the power


def test_a_row_between_two_islands_joins_the_nearer_and_a_copy_lies_on_its_original():
    layout = np.array([[0, 0], [0.2, 0], [20, 0]], np.float32)
    found = np.array([[0, 2, 1], [1, 0, 2], [-1, -1, -1]], np.int32)
    distances = np.array([[1, 1.1, 1.2], [0, 1, 2], [np.inf] * 3])
    placed = np.empty((3, 2), np.float32)
    place(layout, found, distances, np.isfinite(distances) * 1.0, placed)
    assert 0.05 < placed[0, 0] < 0.2
    assert placed[1].tolist() == layout[1].tolist()
    assert np.isnan(placed[2]).all()
