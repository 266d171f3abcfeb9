import numpy as np
import pytest
from analysis_support import dataset_of, edit, inside, nested, run_on, split
from files_support import exported

from bioclust_gui.analysis.analysis import MOST_RUNS, Analysis
from bioclust_gui.analysis.edits import outer, renamed, whole
from bioclust_gui.analysis.following import followed
from bioclust_gui.analysis.run import Merge, Move
from bioclust_gui.core.rows import RowSet
from bioclust_gui.core.work import drain
from bioclust_gui.pipeline.report import methods_paragraph
from bioclust_gui.pipeline.run import with_scores

FRAME = nested()


@pytest.fixture(scope="module")
def run():
    return run_on(dataset_of(FRAME), k=3, scale="none")


def column(result, path, name):
    header, *rows = exported(result, path / "out.csv")
    return np.array([row[header.index(name)] for row in rows])


def by_kind(values):
    return {kind: set(values[FRAME["kind"] == kind].tolist()) for kind in ("a", "b1", "b2", "c")}


def test_a_split_gives_paths_and_leaves_other_numbers_alone(run, tmp_path):
    result = split(renamed(run, 2, "B"), 2, k=2).result
    assert by_kind(column(result, tmp_path, "cluster")) == {
        "a": {"1"},
        "b1": {"4"},
        "b2": {"5"},
        "c": {"3"},
    }
    assert [result.path(label) for label in (1, 2, 3, 4)] == ["1", "2.1", "2.2", "3"]
    assert by_kind(column(result, tmp_path, "cluster_path"))["b2"] == {"2.2"}
    assert by_kind(column(result, tmp_path, "cluster_name"))["b2"] == {"B"}
    assert np.allclose(result.centres[2], FRAME[FRAME["kind"] == "b2"][["u", "v", "w"]].mean())
    assert len(set(result.hues)) == 4
    assert "Cluster 2 was then prepared afresh" in methods_paragraph(result)


def test_a_cluster_is_prepared_on_its_own_rows(run):
    points = drain(inside(run, 2, k=2, scale="columns").prepared()).problem.points
    assert len(points) == 50
    assert np.allclose(points.std(axis=0), 1)


def test_splits_nest(run):
    result = drain(whole(inside(inside(run, 2, k=2), 1, k=2))).result
    paths = [result.path(label) for label in range(1, result.clusters + 1)]
    assert paths == ["1", "2.1.1", "2.1.2", "2.2", "3"]
    assert len(set(result.numbers)) == 5


def test_noise_inside_a_cluster_stays_in_that_cluster(run, tmp_path):
    result = split(run, 2, threshold=1.0, min_size=25).result
    assert by_kind(column(result, tmp_path, "cluster_path"))["b2"] == {"2"}
    assert by_kind(column(result, tmp_path, "cluster_note"))["b2"] == {"in no part of cluster 2"}


def test_a_merge_keeps_both_names_and_marks_the_rows(run, tmp_path):
    result = edit(renamed(renamed(run, 1, "A"), 2, "B"), Merge((1, 2))).result
    assert by_kind(column(result, tmp_path, "cluster")) == {
        "a": {"1"},
        "b1": {"1"},
        "b2": {"1"},
        "c": {"3"},
    }
    assert (result.names, result.sizes.tolist()) == ({1: "A + B"}, [110, 20])
    notes = by_kind(column(result, tmp_path, "cluster_note"))
    assert (notes["a"], notes["b1"]) == ({""}, {"merged by hand from cluster 2"})
    assert "Clusters 1 and 2 were merged by hand" in methods_paragraph(result)


def test_moved_rows_are_marked_also_from_inside_a_cluster(run, tmp_path):
    moved = edit(run, Move(RowSet([0, 60, 129]), 3))
    assert column(moved.result, tmp_path, "cluster_note")[[0, 60, 129]].tolist() == [
        "moved by hand from cluster 1",
        "moved by hand from cluster 2",
        "",
    ]
    assert "2 observations were moved by hand to cluster 3" in methods_paragraph(moved.result)
    result = drain(outer(edit(inside(run, 2, k=2), Move(RowSet([60, 0]), 3)))).result
    assert column(result, tmp_path, "cluster_path")[[0, 60]].tolist() == ["1", "2.3"]
    assert column(result, tmp_path, "cluster_note")[60] == "moved by hand from cluster 2.1"


def test_edited_clusters_have_silhouettes_but_no_stability(run):
    merged = edit(run, Merge((1, 3)))
    scores = drain(with_scores(drain(merged.prepared()), merged.result)).scores
    assert np.isfinite(scores.silhouette).all()
    assert np.isnan(scores.stability).all()


def test_names_and_colours_follow_most_of_their_rows(run):
    named = renamed(renamed(renamed(run, 1, "A"), 2, "B"), 3, "C").result
    result, lost = followed(run_on(named.dataset, k=4, scale="none").result, named)
    rows = [0, 60, 90, 129]
    assert [result.name(label) for label in result.labels[rows]] == ["A", "B", "", "C"]
    assert result.hues[result.labels[[0, 60, 129]] - 1].tolist() == named.hues.tolist()
    assert (lost, len(set(result.hues))) == ([], 4)
    result, lost = followed(run_on(named.dataset, k=1).result, named)
    assert (result.names, lost) == ({1: "A"}, ["B", "C"])


def test_the_list_of_runs_stays_short_but_never_drops_a_name(run):
    named = renamed(run, 1, "A")
    analysis = Analysis(run.result.dataset).with_run(named)
    for _ in range(2 * MOST_RUNS):
        analysis = analysis.with_run(run.changed())
    assert (len(analysis.runs), analysis.runs[0]) == (MOST_RUNS, named)
