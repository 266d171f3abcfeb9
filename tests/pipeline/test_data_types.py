"""Each type is recognised from generated data of its kind, and prepared as its field does it."""

import flowio
import numpy as np
import pandas as pd
import pytest
from analysis_support import dataset_of
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score as agreement

from bioclust_gui import InputError, cluster
from bioclust_gui.core.errors import Question
from bioclust_gui.core.work import drain
from bioclust_gui.pipeline.axes import plane_for
from bioclust_gui.pipeline.prepare import prepare
from bioclust_gui.pipeline.settings import recipe_for


def prepared(data, **settings):
    dataset = dataset_of(data)
    return drain(prepare(dataset, recipe_for(dataset, settings)))


def table(values, columns, rows="s", heading="id"):
    frame = pd.DataFrame(values, columns=list(columns))
    frame.insert(0, heading, [f"{rows}{at}" for at in range(len(frame))])
    return frame


def written(frame, folder):
    frame.to_csv(folder / "table.csv", index=False)
    return folder / "table.csv"


DEPTHS = np.array([1, 4, 0.5, 3, 1, 0.6])


def counts():
    """Genes 0 to 99 rise in the last three samples, 100 to 199 fall, and 900 on are silent."""
    rng = np.random.default_rng(0)
    rates = rng.lognormal(6, 1.5, (1000, 1)) * np.ones(6)
    rates[:100, 3:] *= 6
    rates[100:200, 3:] /= 6
    rates[900:] = 0.3
    return table(rng.poisson(rates * DEPTHS), "abcdef", "ENSG0000", "")


def intensities(control=1.0):
    rng = np.random.default_rng(0)
    logs = rng.normal(25, 2, (400, 1)) + rng.normal(0, 0.15, (400, 6))
    logs[40:80, 3:] += 3
    values = 2**logs * [1, 2, 1, control, control, control]
    values[:40, 3:] = 0
    return table(values.round(), [f"Intensity {name}" for name in "ABCDEF"], "P", "Protein IDs")


def cells(count=240, genes=2500):
    rng = np.random.default_rng(0)
    truth = np.arange(count) % 3
    rates = rng.gamma(0.3, 1, genes) * np.where(rng.random((3, genes)) < 0.06, 7, 1)
    return rng.poisson(rates[truth] * rng.uniform(0.3, 2, (count, 1))), truth


def community():
    rng = np.random.default_rng(0)
    truth = np.arange(24) % 2
    rates = np.where(np.arange(30) % 2 == truth[:, None], rng.gamma(1, 9, 30), 0.05)
    return rng.poisson(rates * rng.uniform(0.2, 9, (24, 1))), truth


def profiles():
    rng = np.random.default_rng(0)
    values = rng.integers(1, 400, (3, 200))[np.arange(30) % 3]
    changed = rng.random(values.shape) < 0.01
    return np.where(changed, rng.integers(400, 900, values.shape), values)


LOCI = [f"locus{at}" for at in range(200)]
NOISE = np.random.default_rng(0).normal(5, 1, (80, 4))


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (counts, "expression"),
        (lambda: counts().iloc[:, 1:], "expression"),
        (lambda: table(NOISE, "abcd", heading="gene"), "expression"),
        (lambda: table(NOISE * [1, 1000, 0.01, 1], "abcd", heading="gene"), "measurements"),
        (intensities, "proteomics"),
        (lambda: table(NOISE, [f"Intensity_Mean_{name}" for name in "abcd"]), "measurements"),
        (lambda: table(cells()[0].T, range(240), "gene"), "single-cell"),
        (lambda: pd.DataFrame(cells()[0]).add_prefix("g"), "single-cell"),
        (lambda: table(community()[0], [f"t{at}" for at in range(30)]), "abundance"),
        (lambda: table(profiles(), LOCI), "alleles"),
        (lambda: table(np.random.default_rng(0).integers(3, size=(30, 200)), LOCI), "measurements"),
        (lambda: table(NOISE[:, :3], ["X (µm)", "Y (µm)", "Z (µm)"]), "coordinates"),
        (lambda: table(NOISE, ["PC1", "PC2", "PC3", "PC4"]), "coordinates"),
        (lambda: table(NOISE, ["x", "y", "sigma", "photons"]), "coordinates"),
        (lambda: table(NOISE, ["x", "y", "pH", "clay"]), "measurements"),
        (lambda: table(NOISE, ["FSC-A", "SSC-A", "FITC-A", "PE-A"]), "cytometry"),
    ],
)
def test_a_frame_and_its_file_are_recognised_alike(make, name, tmp_path):
    frame = make()
    assert dataset_of(frame).data_type == dataset_of(written(frame, tmp_path)).data_type == name


@pytest.mark.parametrize(
    "make",
    [
        counts,
        intensities,
        lambda: table(profiles(), LOCI),
        lambda: table(community()[0], range(100, 130)),
    ],
)
def test_resolved_settings_saved_steps_and_any_row_order_give_the_same_labels(make, tmp_path):
    frame = make()
    first = cluster(frame, "kmedoids", k=2)
    assert np.array_equal(cluster(frame, **first.settings).labels, first.labels)
    assert agreement(cluster(frame[::-1], "kmedoids", k=2).labels[::-1], first.labels) == 1
    first.save(tmp_path / "a.bioclust")
    assert np.array_equal(cluster(frame, apply=tmp_path / "a.bioclust").labels, first.labels)


def test_an_array_is_plain_measurements():
    values = counts().iloc[:, 1:].to_numpy()
    assert np.array_equal(prepared(values, scale="none").problem.points, values)
    assert prepared(values, data_type="expression").settings["transform"] == "log2"


def test_genes_go_by_pattern_and_samples_not_by_depth(tmp_path):
    path = written(counts(), tmp_path)
    genes = cluster(path, k=2)
    assert agreement(np.arange(200) // 100, genes.labels[:200]) == 1
    assert set(genes.labels[900:]) == {-1}
    assert (genes.labels[200:900] == -1).mean() > 0.85
    assert "RNA-seq counts" in genes.methods
    assert cluster(path, k=2, transpose=True).labels.tolist() in (
        [1, 1, 1, 2, 2, 2],
        [2, 2, 2, 1, 1, 1],
    )
    assert (cluster(path, k=2, all_genes=True).labels[200:900] > 0).all()


def test_size_factors_are_the_median_of_ratios():
    frame = counts()
    raw = frame.iloc[:, 1:].to_numpy(float)
    logs = np.log(raw[(raw > 0).all(axis=1)])
    factors = np.exp(np.median(logs - logs.mean(axis=1, keepdims=True), axis=0))
    found = prepared(frame, transform="none", scale="none", all_genes=True)
    assert np.allclose(found.problem.points, raw / factors)
    assert np.allclose(factors / factors[0], DEPTHS, rtol=0.03)


def test_logarithms_are_not_logged_again_and_two_samples_go_by_level():
    assert prepared(table(NOISE, "abcd", heading="gene")).settings["transform"] == "none"
    assert prepared(counts().iloc[:, :3]).settings["scale"] == "none"


def test_a_given_cut_off_is_in_the_datas_own_units():
    found = prepared(frame := counts(), threshold=5.0, all_genes=True)
    assert np.array_equal(found.problem.points, frame.iloc[:, 1:])


def test_a_protein_that_one_group_lacks_is_low_there():
    frame = intensities()
    frame["Intensity G"] = np.where(np.arange(400) < 9, 1e5, 0)
    found = cluster(frame, k=2)
    assert agreement(np.arange(80) // 40, found.labels[:80]) == 1
    assert found.labels[:80].min() > 0
    assert "mostly empty and left out: Intensity G" in found.methods


def test_a_pull_down_is_asked_about():
    frame = intensities(control=1 / 8)
    frame.iloc[180:, 4:] = frame.iloc[80:110, 4:] = 0
    with pytest.raises(Question, match="pull-down") as caught:
        cluster(frame)
    for answer in caught.value.answers:
        assert len(cluster(frame, k=2, **answer.changes).columns) == 6


def test_ratios_are_logged_and_not_centred():
    values = 2 ** np.random.default_rng(0).normal(1, 0.3, (50, 6))
    values[0, 0] = 0
    names = [f"Ratio H/L normalized {name}" for name in "ABCDEF"]
    points = prepared(table(values, names, "P", "Protein IDs")).problem.points
    assert np.allclose(points[1:], np.log2(values[1:]))
    assert points[0, 0] == pytest.approx(1, abs=0.5)


def test_cells_are_clustered_whichever_way_up_and_however_they_are_stored(tmp_path):
    values, truth = cells()
    frame = table(values.T, [f"c{at}" for at in range(240)], "gene")
    found = cluster(path := written(frame, tmp_path), k=3)
    assert (agreement(truth, found.labels), found.columns[0]) == (1, "PC1")
    assert (
        len(cluster(path, k=3, transpose=False).labels) == len(cluster(frame, k=3).labels) == 2500
    )
    assert np.array_equal(
        cluster(sparse.csr_array(values), k=3, data_type="single-cell").labels, found.labels
    )
    logged = np.log1p(values / values.sum(axis=1, keepdims=True) * 1e4)
    again = cluster(pd.DataFrame(logged).add_prefix("gene"), k=3)
    assert (again.settings["normalise"], again.settings["transform"]) == ("none", "none")
    assert agreement(truth, again.labels) == 1


def test_components_are_scikit_learns_in_any_row_order():
    values = np.random.default_rng(0).normal(size=(300, 12)) * np.arange(1, 13)
    points = prepared(values, components=3, scale="none").problem.points
    assert np.allclose(np.abs(points), np.abs(PCA(3).fit_transform(values)))
    assert np.array_equal(
        prepared(values[::-1], components=3, scale="none").problem.points[::-1], points
    )


def test_events_are_compensated_once_and_only_markers_are_clustered(tmp_path):
    true = np.random.default_rng(0).uniform(0, 9000, (50, 6))
    spill = np.array([[1, 0.3], [0.1, 1]])
    stored = true.copy()
    stored[:, 1:3] = true[:, 1:3] @ spill
    channels = ["FSC-A", "FL1-A", "FL2-A", "FL3-A", "FL4-A", "Time"]
    with (path := tmp_path / "a.fcs").open("wb") as file:
        markers, spillover = ["", "CD3", "CD19", "Live/Dead", "", ""], "2,FL1-A,FL2-A,1,0.3,0.1,1"
        flowio.create_fcs(
            file, stored.ravel().tolist(), channels, markers, {"spillover": spillover}
        )
    found = prepared(path)
    assert found.columns == ("CD3 (FL1-A)", "CD19 (FL2-A)")
    assert np.allclose(found.problem.points, np.arcsinh(true[:, 1:3] / 150), atol=1e-4)
    plane = drain(plane_for(found, ("FSC-A", "Live/Dead (FL3-A)")))
    assert np.allclose(
        plane.positions(np.arange(50)), np.c_[true[:, 0], np.arcsinh(true[:, 3] / 150)]
    )
    raw = cluster(path, k=1, compensation=False, transform="none")
    assert np.allclose(raw.centres, stored[:, 1:3].mean(axis=0))
    assert ("compensated" in cluster(path, k=1).methods, "compensated" in raw.methods) == (
        True,
        False,
    )


@pytest.mark.parametrize(
    ("names", "top", "cofactor", "clustered"),
    [
        (["Event_length", "145Nd_CD4", "170Er_CD3", "191Ir_DNA1", "140Ce"], 900, 5, slice(1, 3)),
        (["FSC-A", "FITC-A", "FITC-H", "PE-A", "PE-H"], 2e5, 150, slice(1, None, 2)),
        (["FSC-A", "BV421-A", "PE-A", "Comp-BV421-A", "Comp-PE-A"], 4e6, 3000, slice(3, None)),
    ],
)
def test_the_cofactor_suits_the_instrument(names, top, cofactor, clustered):
    found = prepared(pd.DataFrame(np.random.default_rng(0).uniform(0, top, (50, 5)), columns=names))
    assert (found.settings["cofactor"], list(found.columns)) == (cofactor, names[clustered])


def test_communities_go_by_composition(tmp_path):
    values, truth = community()
    frame = table(values, [f"Otu{at}" for at in range(30)])
    shares = values / values.sum(axis=1, keepdims=True)
    assert np.allclose(prepared(frame).problem.points, np.sqrt(shares))
    by_taxa = written(table(values.T, [f"site {at}" for at in range(24)], "Otu"), tmp_path)
    assert agreement(truth, cluster(by_taxa, k=2).labels) == 1
    assert cluster(frame, threshold=0.5).settings["metric"] == "braycurtis"
    present = prepared(table((values > 0).astype(int), frame.columns[1:]), k=2)
    rows = np.arange(24)
    assert np.allclose(
        present.problem.space.between(rows, rows), cdist(values > 0, values > 0, "jaccard")
    )
    assert drain(plane_for(present)).x.title.startswith("PCo1")


def test_alleles_differ_or_not_and_a_poor_profile_links_nothing():
    values = profiles()
    values[0, :20], values[1, 3:] = 0, -1
    found = prepared(table(values, LOCI))
    called, rows = values > 0, np.arange(2, 30)
    expected = ((values[:, None] != values) & called[:, None] & called).sum(axis=2)
    assert np.array_equal(found.problem.space.between(np.array([0]), rows), expected[:1, 2:])
    labels = cluster(table(values, LOCI), threshold=12).labels
    assert (agreement(rows % 3, labels[2:]), (labels == labels[1]).sum()) == (1, 1)
    with pytest.raises(InputError, match="only names"):
        cluster(table(values, LOCI), "kmeans")


def test_places_are_annotations_beside_measurements_and_first_among_localisations():
    assert prepared(table(NOISE, ["x", "y", "pH", "clay"])).columns == ("pH", "clay")
    found = prepared(table(NOISE * [1e4, 1e4, 9, 1], ["x [nm]", "y [nm]", "z [nm]", "sigma [nm]"]))
    assert np.array_equal(found.problem.points, (NOISE * [1e4, 1e4, 9, 1])[:, :3])
    assert drain(plane_for(found)).x.title == "x [nm]"


@pytest.mark.parametrize("quiet", [0.005, 1e-16, "almost"])
def test_scaling_keeps_clear_groups(quiet):
    rng, truth = np.random.default_rng(0), np.arange(300) % 3
    third = 1 + (0.001 * (np.arange(300) < 4) if quiet == "almost" else rng.normal(0, quiet, 300))
    values = np.c_[60 * np.eye(3)[truth, :2] + rng.normal(size=(300, 2)), third]
    assert agreement(truth, cluster(values, "kmeans").labels) == 1


def test_a_quiet_column_that_holds_the_groups_is_not_drowned():
    rng, truth = np.random.default_rng(0), np.arange(300) % 2
    values = np.c_[rng.normal(0, 900, (300, 3)), truth / 100 + rng.normal(0, 0.0005, 300)]
    assert agreement(truth, cluster(values, k=2).labels) == 1


def test_a_value_below_detection_is_low_and_no_neighbours_value():
    values = np.array([[4, 1.5], [6, 1.6], [-np.inf, 1.5]])
    assert prepared(values, scale="none").problem.points[2].tolist() == [2, 1.5]


def test_a_logged_list_of_rising_genes_keeps_its_rise():
    rng = np.random.default_rng(0)
    values = rng.normal(rng.normal(8, 2, (800, 1)) + np.arange(4), 0.2)
    frame = pd.DataFrame(values, columns=list("abcd")).assign(
        gene=[f"gene{at}" for at in range(800)]
    )
    result = cluster(frame, k=1)
    assert result.settings["data_type"] == "expression"
    assert (np.diff(result.centres[0]) > 0.5).all()
