from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from analysis_support import dataset_of, edit, nested, run_on, saved_runs, split
from neighbours_support import fasta

from bioclust_gui import InputError, cluster
from bioclust_gui.analysis.edits import renamed
from bioclust_gui.analysis.run import InClusters, Merge, Move
from bioclust_gui.analysis.selections import Picked, lassoed
from bioclust_gui.core.rows import RowSet
from bioclust_gui.core.work import drain
from bioclust_gui.pipeline.axes import plane_for

OLD, NEW = nested(), nested(1)
SETTINGS = {
    "kmeans": {"k": 4},
    "kmedians": {"k": 4},
    "kmedoids": {"k": 4, "metric": "manhattan"},
    "threshold": {"threshold": 1.5},
    "dbscan": {"eps": 1.5},
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.bioclust"


def notes_of(found, folder):
    found.export(folder / "out.csv")
    return pd.read_csv(folder / "out.csv", keep_default_na=False)["cluster_note"].tolist()


@pytest.mark.parametrize("method", SETTINGS)
def test_new_rows_get_the_saved_numbers(method, path):
    first = cluster(OLD, method, **SETTINGS[method])
    first.save(path)
    assert np.array_equal(cluster(OLD, apply=path).labels, first.labels)
    some = NEW.iloc[60:, ::-1].rename(columns=str.upper)
    later = cluster(some, apply=path)
    assert np.array_equal(later.labels, first.labels[60:])
    assert later.sizes.tolist() == [0, 30, 20, 20]
    assert "a.bioclust" in later.methods


def test_the_preparation_is_replayed_and_not_fitted_again(path):
    cluster(
        np.array([[0, 0], [1, 1000], [9, 0], [10, 1000.0]]),
        centres=[[0, 500], [10, 500]],
        scale="columns",
    ).save(path)
    assert cluster(np.array([[1, 0], [2, 900], [3, 0.0]]), apply=path).labels.tolist() == [1, 1, 1]


def test_gaps_in_new_rows_are_filled_from_the_saved_ones(path):
    old = np.repeat([[0.0], [10.0]], (30, 20), axis=0) + np.random.default_rng(0).normal(
        0, 0.1, (50, 6)
    )
    cluster(old, k=2).save(path)
    found = cluster(np.array([[np.nan, 10, 10, 10, 10, 10]]), apply=path)
    assert found.labels.tolist() == [2]
    assert found.centres[1, 0] == pytest.approx(10, abs=0.2)


def test_new_clusters_come_after_the_saved_ones_and_a_link_is_noted(path, tmp_path):
    cluster(np.array([0, 0.5, 1, 3, 3.5, 7, 11]), threshold=1.2).save(path)
    found = cluster(np.array([1.9, 50, 60, 60.5, -1, -2, 8, 9, 10]), apply=path)
    assert found.labels.tolist() == [1, 6, 5, 5, 1, 1, 3, found.labels[7], 4]
    through = "links clusters 3 and 4 through other new rows"
    assert notes_of(found, tmp_path) == ["links clusters 1 and 2", *[""] * 5, through, "", through]


def test_rows_seen_before_do_not_count_twice_for_density(path):
    points = np.array([0, 0.1, 0.2, 0.3, 9, 9.1])
    cluster(points, eps=0.5, min_samples=4).save(path)
    assert cluster(points, apply=path).labels.tolist() == [1, 1, 1, 1, 0, 0]
    assert cluster(np.array([9.2, 9.3]), apply=path).labels.tolist() == [2, 2]


def test_isolates_join_an_outbreak_week_after_week(path, tmp_path):
    a, c, g = "A" * 30, "C" * 30, "G" * 30
    saved_runs(
        path, renamed(run_on(dataset_of(fasta(tmp_path, [a, a, c])), threshold=2), 2, "ward C")
    )
    second = cluster(fasta(tmp_path, [g, "T" + c[1:]]), apply=path)
    assert (second.labels.tolist(), second.names) == ([3, 2], {2: "ward C"})
    second.save(path.with_name("b.bioclust"))
    third = cluster(fasta(tmp_path, ["T" * 30, "T" + g[1:]]), apply=path.with_name("b.bioclust"))
    assert third.labels.tolist() == [4, 3]


def test_a_larger_matrix_extends_a_saved_one(path, tmp_path):
    def matrix(**places):
        at = np.array(list(places.values()))
        pd.DataFrame(np.abs(at[:, None] - at), list(places), list(places)).to_csv(
            tmp_path / "m.csv"
        )
        return tmp_path / "m.csv"

    cluster(matrix(a=0, b=1, c=9), threshold=2).save(path)
    assert cluster(matrix(x=10, y=11, c=9, a=0), apply=path).labels.tolist() == [2, 2, 2, 1]
    with pytest.raises(InputError, match="no sample in common"):
        cluster(matrix(x=1, y=2, z=3), apply=path)


def test_splits_merges_and_moves_are_replayed(path):
    run = split(run_on(dataset_of(OLD), k=3, scale="none"), 2, k=2)
    run = edit(edit(run, Merge((1, 3))), Move(RowSet([0]), 5))
    saved_runs(path, run)
    assert np.array_equal(cluster(OLD, apply=path).labels, run.result.row_numbers)
    assert cluster(NEW, apply=path).labels.tolist() == [1] * 60 + [4] * 30 + [5] * 20 + [1] * 20


@pytest.mark.parametrize("axes", [("u", "v"), (0, 1)])
def test_a_gate_is_drawn_on_the_new_data(axes, path):
    dataset = dataset_of(OLD)
    plane = drain(plane_for(drain(run_on(dataset, k=1, scale="columns").prepared()), axes))
    middle, side = plane.positions(np.arange(60)).mean(axis=0), np.ptp(plane.x.values) / 8
    gate = lassoed(plane, middle + side * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]))
    saved_runs(path, run_on(dataset, k=1, where=replace(gate, keep=False)))
    assert cluster(NEW[::-1], apply=path).labels.tolist() == [1] * 70 + [-1] * 60


def test_a_cluster_or_rows_that_were_left_out_stay_out(path):
    dataset = dataset_of(OLD)
    debris = InClusters(run_on(dataset, k=3, scale="none"), (3,), keep=False)
    saved_runs(path, run_on(dataset, k=1, where=[debris, Picked(RowSet([1]), 130, False)]))
    both = cluster(pd.concat([OLD[:3], NEW[109:112]], ignore_index=True), apply=path)
    assert both.labels.tolist() == [1, -1, 1, 1, -1, -1]


def test_refusals(path, tmp_path):
    cluster(OLD, k=2).save(path)
    with pytest.raises(InputError, match="numbers in w"):
        cluster(NEW.drop(columns="w"), apply=path)
    with pytest.raises(InputError, match="cannot be given as well"):
        cluster(NEW, apply=path, k=3)
    with pytest.raises(InputError, match="holds sequences"):
        cluster(fasta(tmp_path, ["AC", "AG"]), apply=path)
