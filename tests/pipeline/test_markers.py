import numpy as np
import pandas as pd
import pytest
from analysis_support import dataset_of, run_on
from scipy import sparse
from scipy.spatial import ConvexHull
from sklearn.metrics import roc_auc_score

from bioclust_gui.cli import main
from bioclust_gui.core.work import drain
from bioclust_gui.pipeline.features import feature_values
from bioclust_gui.pipeline.markers import markers


def found_for(data, most_values=10**9, **settings):
    run = run_on(dataset_of(data), **settings)
    prepared = drain(run.prepared())
    return drain(markers(prepared, run.result, most_values)), run.result.labels, prepared


def test_every_measurement_is_tried_with_ties_and_gaps():
    rng, truth = np.random.default_rng(0), np.arange(120) % 3
    frame = pd.DataFrame({"a": truth * 9 + rng.normal(size=120), "b": rng.poisson(1 + truth) + 0.5})
    frame.loc[::7, "b"] = np.nan
    found, labels, _ = found_for(frame, k=3, columns=["a"])
    assert found.features == ("a", "b")
    for label in (1, 2, 3):
        for at, name in enumerate(found.features):
            known = frame[name].notna()
            inside, values = labels[known] == label, frame[name][known]
            assert found.auc[label - 1, at] == pytest.approx(roc_auc_score(inside, values))
            assert found.difference[label - 1, at] == pytest.approx(
                values[inside].mean() - values[~inside].mean()
            )


@pytest.mark.parametrize("make", [np.asarray, sparse.csr_array])
def test_cells_get_genes_as_markers_from_their_normalised_counts(make):
    rng, truth = np.random.default_rng(0), np.arange(300) % 2
    rates = np.full((2, 400), 0.6)
    rates[0, :5] = rates[1, 5:10] = 6
    counts = rng.poisson(rates[truth] * rng.uniform(0.5, 3, (300, 1)))
    found, labels, prepared = found_for(
        make(counts), k=2, data_type="single-cell", most_variable=20, components=5
    )
    totals = counts.sum(axis=1, keepdims=True)
    logs, inside = np.log2(1 + counts / totals * np.median(totals)), labels == labels[0]
    own = labels[0] - 1
    assert sorted(found.top(5)[own]) == [0, 1, 2, 3, 4]
    assert np.allclose(found.auc[own], [roc_auc_score(inside, gene) for gene in logs.T], atol=2e-3)
    assert np.allclose(found.detected[own], (counts[inside] > 0).mean(axis=0))
    assert found.fold_change[own, :5] == pytest.approx(np.log2(10), abs=0.5)
    assert np.allclose(
        drain(feature_values(prepared, ("column_400", "column_1"))), logs[:, [399, 0]]
    )


def test_a_sample_keeps_small_clusters_whole_and_weighs_the_large():
    rng = np.random.default_rng(0)
    values = np.c_[
        np.repeat([0, 50, 100], (30_000, 10_000, 40)), np.repeat([0, 1, 0.5], (30_000, 10_000, 40))
    ]
    values = values + rng.normal(size=values.shape)
    exact, sampled = (found_for(values, most, k=3, scale="none")[0] for most in (10**9, 20_000))
    assert (exact.sampled, 0 < sampled.sampled < 12_000) == (0, True)
    assert np.allclose(exact.auc, sampled.auc, atol=0.015)
    assert np.allclose(exact.mean[2], sampled.mean[2])


def test_the_summary_measures_clusters_in_space(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    points = np.random.default_rng(0).normal(size=(90, 2)) + np.repeat(
        [[1e6, 0], [0, 1e6]], (50, 40), axis=0
    )
    pd.DataFrame(np.vstack([points, [5e6, 5e6]]), columns=["x [nm]", "y [nm]"]).to_csv(
        "a.csv", index=False
    )
    assert (
        main(
            [
                "run",
                "a.csv",
                "-o",
                "b.csv",
                "--threshold",
                "9",
                "--summary",
                "s.csv",
                "--markers",
                "m.csv",
            ]
        )
        == 0
    )
    summary = pd.read_csv("s.csv")
    areas = [ConvexHull(part - part[0]).volume for part in (points[:50], points[50:])]
    assert summary["area"].tolist() == pytest.approx([*areas, 0])
    assert summary["density"][1] == pytest.approx(40 / areas[1])
    assert summary["radius_of_gyration"][0] == pytest.approx(points[:50].var(axis=0).sum() ** 0.5)
    assert pd.read_csv("m.csv").iloc[0, :2].tolist() == [1, "x [nm]"]
