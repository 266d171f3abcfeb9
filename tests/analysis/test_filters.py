import numpy as np
import pandas as pd
import pytest
from analysis_support import dataset_of, nested, run_on
from neighbours_support import fasta
from scipy.spatial import ConvexHull, Delaunay

from bioclust_gui import InputError, cluster
from bioclust_gui.analysis.selections import lassoed
from bioclust_gui.compute.polygon import inside
from bioclust_gui.core.rows import RowSet
from bioclust_gui.core.work import drain
from bioclust_gui.pipeline.axes import plane_for

FRAME = nested()


@pytest.mark.parametrize(
    ("where", "query"),
    [
        ("kind=B1", "kind == 'b1'"),
        (["Kind != a", "w<=2,5"], "kind != 'a' and w <= 2.5"),
        ("u > 15", "u > 15"),
    ],
)
def test_a_filter_equals_a_table_of_those_rows(where, query):
    chosen = FRAME.eval(query).to_numpy()
    labels = cluster(FRAME, k=2, scale="columns", where=where).labels
    assert np.array_equal(labels[chosen], cluster(FRAME[chosen], k=2, scale="columns").labels)
    assert set(labels[~chosen]) == {-1}


def test_a_column_name_may_hold_a_sign():
    frame = pd.DataFrame({"len>5": list("yynn"), "dose": [1, 1.0, 2, 1], "m": [1.5, 2.5, 3.5, 4.5]})
    assert cluster(frame, k=1, where=["len>5=y", "dose=1.00"]).labels.tolist() == [1, 1, -1, -1]


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("kinds=a", "Did you mean “kind”"),
        ("kind=b3", "No row has “b3”"),
        ("kind>3", "does not hold numbers"),
        ("u>1,200", "needs a number"),
        ("u", "Write a column"),
        ("u>1000", "remove a filter"),
    ],
)
def test_refusals(where, words):
    with pytest.raises(InputError, match=words):
        cluster(FRAME, k=1, where=where)


def test_sequences_are_filtered_too(tmp_path):
    path = fasta(tmp_path, ["AAAA", "AAAT", "AATT", "CCCC"])
    assert cluster(path, threshold=1).labels.tolist() == [1, 1, 1, 2]
    assert cluster(path, threshold=1, where="id!=s1").labels.tolist() == [1, -1, 2, 3]


def test_depth_is_measured_on_all_genes_when_some_are_filtered_out():
    frame = pd.DataFrame({"set": list("xxy"), "a": [10, 30, 60], "b": [10, 30, 160]})
    found = cluster(frame, k=1, per_million=True, transform="none", scale="none", where="set=x")
    assert np.allclose(found.centres, [[2e5, 1e5]])


@pytest.mark.parametrize("seed", range(3))
def test_points_in_a_polygon(seed):
    rng = np.random.default_rng(seed)
    cloud, points = rng.normal(size=(40, 2)), rng.normal(0, 2, (5000, 2))
    corners = cloud[ConvexHull(cloud).vertices]
    assert np.array_equal(inside(*points.T, corners), Delaunay(cloud).find_simplex(points) >= 0)


def test_a_notch_is_outside_and_a_gap_is_nowhere():
    corners = np.array([[0, 0], [4, 0], [4, 4], [2, 1], [0, 4.0]])
    assert inside(np.array([2, 2, np.nan]), np.array([0.5, 3, 1]), corners).tolist() == [
        True,
        False,
        False,
    ]


def test_a_gate_made_on_other_rows_is_refused():
    plane = drain(plane_for(drain(run_on(dataset_of(FRAME), k=1).prepared()), ("u", "v")))
    gate = lassoed(plane, np.array([[-5, -5], [5, -5], [5, 5], [-5, 5.0]]))
    assert (cluster(FRAME, k=1, where=gate).labels == 1).sum() == 60
    with pytest.raises(InputError, match="made on other data"):
        cluster(FRAME[1:], k=1, where=gate)


@pytest.mark.parametrize("share", [0, 0.001, 0.5, 1])
def test_a_set_of_rows_comes_back_however_it_is_stored(share):
    mask = np.random.default_rng(0).random(100_003) < share
    rows = RowSet(np.flatnonzero(mask))
    assert np.array_equal(rows.mask(len(mask)), mask)
    assert np.array_equal(rows.rows, np.flatnonzero(mask))
