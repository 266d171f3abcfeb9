from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from neighbours_support import SHAPES, components, problem_of, same_partition
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

from bioclust_gui.compute.neighbours import closest, dual_tree, quantised_filter, spatial
from bioclust_gui.compute.neighbours.clusters import forest, partition
from bioclust_gui.compute.neighbours.spatial import search_in
from bioclust_gui.core.work import drain

seeded = settings(max_examples=120, deadline=None, derandomize=True, database=None)


@pytest.fixture(autouse=True, scope="module")
def trees_of_any_size():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spatial, "FEW_ROWS", 0)
        yield


@st.composite
def cases(draw):
    """A space, its full matrix of distances, and a limit just above one of them."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    size = (
        draw(st.sampled_from([2, 7, 64, 65, 130, 400, 700])),
        draw(st.sampled_from([1, 2, 3, 5, 13, 45, 100])),
    )
    points = SHAPES[draw(st.sampled_from(sorted(SHAPES)))](rng, size)
    manhattan = draw(st.booleans())
    space = problem_of(points, "manhattan" if manhattan else "euclidean").space
    if draw(st.integers(0, 3)) == 0:
        space = replace(space, coordinates=None, seconds_per_pair=3e-7)
    distances = pdist(points, "cityblock" if manhattan else "euclidean")
    share = draw(st.sampled_from([0, 0.001, 0.005, 0.02, 0.1, 0.5]))
    limit = np.quantile(distances, share, method="lower") * (1 + 1e-11)
    return space, squareform(distances), limit


@seeded
@given(cases())
def test_linking_and_cutting_the_tree_both_give_the_components(case):
    space, matrix, limit = case
    expected = components(matrix <= limit)
    assert same_partition(drain(partition(space, limit)).labels, expected)
    tree = drain(forest(space))
    labels = tree.labels(limit, 1)
    assert same_partition(labels, expected)
    assert (np.diff(np.bincount(labels)[1:]) <= 0).all()
    assert tree.lengths == pytest.approx(linkage(squareform(matrix))[:, 2], rel=1e-12)
    assert tree.lengths == pytest.approx(matrix[tuple(tree.ends.T)], rel=1e-12)


@seeded
@given(cases(), st.sampled_from([2, 3, 5, 20, 90]))
def test_cores_link_and_others_join_their_nearest_core(case, min_samples):
    space, matrix, limit = case
    found = drain(partition(space, limit, min_samples))
    core = (matrix <= limit).sum(axis=1) >= min_samples
    assert np.array_equal(found.core, core)
    assert np.array_equal(found.labels >= 0, (matrix[:, core] <= limit).any(axis=1))
    assert same_partition(found.labels[core], components(matrix[np.ix_(core, core)] <= limit))
    for row in np.flatnonzero(~core & (found.labels >= 0)):
        own = matrix[row, core & (found.labels == found.labels[row])]
        assert own.min() == pytest.approx(matrix[row, core].min(), rel=1e-12)
    tree = drain(forest(space, limit, min_samples))
    kept = found.labels >= 0
    assert same_partition(tree.labels(limit, 1)[kept], found.labels[kept])


@settings(seeded, max_examples=40)
@given(cases())
def test_each_close_pair_is_listed_once(case):
    space, matrix, limit = case
    first, second, lengths = map(np.concatenate, zip(*search_in(space).pairs(limit), strict=True))
    listed = np.column_stack([first, second])[np.lexsort([second, first])]
    assert np.array_equal(listed, np.argwhere(np.triu(matrix <= limit, 1)))
    assert np.allclose(lengths, matrix[first, second], rtol=1e-12, atol=0)


@settings(seeded, max_examples=40)
@given(cases(), st.sampled_from([2, 5, 60]))
def test_distance_to_the_kth_nearest(case, k):
    space, matrix, _ = case
    rows, k = np.arange(space.rows, dtype=np.int32), min(k, space.rows)
    found = drain(search_in(space).distance_to_kth(rows[::3], rows, k))
    assert found == pytest.approx(np.sort(matrix[::3])[:, k - 1], rel=1e-12)


@settings(seeded, max_examples=40)
@given(cases())
def test_a_path_has_the_shortest_longest_step(case):
    space, matrix, _ = case
    rows, steps = drain(forest(space)).path(0, space.rows - 1)
    assert (rows[0], rows[-1]) == (0, space.rows - 1)
    assert steps == pytest.approx(matrix[rows[:-1], rows[1:]], rel=1e-12)
    below = components(matrix < steps.max() * (1 - 1e-11))
    assert below[0] != below[-1]


@pytest.mark.parametrize("shape", SHAPES)
def test_threads_and_interruptions_change_nothing(shape, monkeypatch):
    space = problem_of(SHAPES[shape](np.random.default_rng(0), (40_000, 3))).space
    tree = drain(forest(space))
    limit = tree.lengths[30_000] * (1 + 1e-11)
    monkeypatch.setenv("BIOCLUST_THREADS", "1")
    alone = drain(partition(space, limit, 4))
    monkeypatch.setenv("BIOCLUST_THREADS", "7")
    monkeypatch.setattr(dual_tree, "EFFORT", 1000)
    monkeypatch.setattr(closest, "EFFORT", 1000)
    assert np.array_equal(drain(partition(space, limit, 4)).labels, alone.labels)
    assert np.array_equal(drain(forest(space)).lengths, tree.lengths)
    assert same_partition(drain(partition(space, limit)).labels, tree.labels(limit, 1))


@pytest.mark.parametrize("columns", [9, 24])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_quantised_filter_loses_no_pair(shape, columns, monkeypatch):
    points = SHAPES[shape](np.random.default_rng(0), (4000, columns))
    points[:100] *= 50  # beyond the grid
    space = problem_of(points).space
    lengths = drain(forest(space)).lengths
    limits = lengths[[1000, 3000, 3950]] * (1 + 1e-11)
    filtered = [drain(partition(space, limit, 3)).labels for limit in limits]
    monkeypatch.setattr(quantised_filter, "FEWEST_COLUMNS", 99)
    assert np.array_equal(drain(forest(space)).lengths, lengths)
    for limit, labels in zip(limits, filtered, strict=True):
        assert same_partition(drain(partition(space, limit, 3)).labels, labels)


def test_quadratic_work_reports_progress_before_it_is_done():
    calls = []

    def between(first, second):
        calls.append(len(first) * len(second))
        return np.ones((len(first), len(second)))

    space = replace(problem_of(np.zeros((200_000, 1))).space, coordinates=None, between=between)
    work = partition(space, 0.5)
    assert next(work).fraction < 0.5
    work.close()
    assert 0 < sum(calls) < 200_000**2 / 4
