import anndata
import cells_support as files
import numpy as np
import pandas as pd
import pytest
from cells_support import h5ad, simulated

from bioclust_gui import cluster
from bioclust_gui.cli import main
from bioclust_gui.core.errors import InputError


@pytest.mark.filterwarnings("ignore::anndata.OldFormatWarning")
@pytest.mark.parametrize("write", [h5ad, files.h5ad_of_records, files.h5ad_of_references])
def test_the_copy_has_the_clusters_and_all_that_it_had(write, tmp_path):
    data = simulated()
    data.layers["other"], data.uns["made"] = data.X * 2, {"by": "simulation"}
    path = write(tmp_path, data)
    found = cluster(path, k=2, where="type != M")
    found.export(tmp_path / "out.h5ad")
    old, new = anndata.read_h5ad(path), anndata.read_h5ad(tmp_path / "out.h5ad")
    assert (new.X != old.X).nnz == 0
    assert (dict(new.uns), list(new.layers)) == (dict(old.uns), list(old.layers))
    pd.testing.assert_frame_equal(new.obs[old.obs.columns], old.obs)
    kept = (data.obs["type"] != "M").to_numpy()
    assert new.obs["cluster"].dtype == "category"
    assert np.array_equal(new.obs["cluster"][kept].astype(int), found.labels[kept])
    assert np.array_equal(new.obs["cluster"].notna(), kept)
    assert np.array_equal(new.obs["cluster_note"].isna(), kept)


def test_earlier_clusters_are_kept(tmp_path):
    data = simulated()
    data.obs["cluster"] = "old"
    cluster(h5ad(tmp_path, data), k=3).export(tmp_path / "out.h5ad")
    obs = anndata.read_h5ad(tmp_path / "out.h5ad").obs
    assert (set(obs["cluster"]), set(obs["cluster_2"])) == ({"old"}, {"1", "2", "3"})


def test_only_the_same_h5ad_is_copied(tmp_path):
    data = simulated()
    with pytest.raises(InputError, match="Only an h5ad"):
        cluster(files.tenx_hdf5(tmp_path, data), k=3).export(tmp_path / "out.h5ad")
    found = cluster(path := h5ad(tmp_path, data), k=3)
    with pytest.raises(InputError, match="input file"):
        found.export(path)
    h5ad(tmp_path, data[::-1].copy())
    with pytest.raises(InputError, match="has changed"):
        found.export(tmp_path / "out.h5ad")
    assert not (tmp_path / "out.h5ad").exists()


def test_the_table_has_no_genes_and_a_saved_analysis_gives_it_again(tmp_path):
    data = simulated()
    data.obsm["X_tsne"] = np.random.default_rng(0).random((150, 2), "f4")
    found = cluster(h5ad(tmp_path, data), k=3)
    found.export(tmp_path / "first.csv")
    found.export(tmp_path / "first.xlsx")
    table = pd.read_csv(tmp_path / "first.csv")
    assert " ".join(table) == (
        "cell type X_tsne_1 X_tsne_2 counts genes_detected mitochondrial_percent "
        "cluster cluster_note"
    )
    pd.testing.assert_frame_equal(pd.read_excel(tmp_path / "first.xlsx"), table)
    found.save(tmp_path / "work.bioclust")
    cluster(tmp_path / "work.bioclust").export(tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "first.csv").read_bytes()
    assert np.array_equal(cluster(tmp_path / "work.bioclust", k=3, seed=1).labels, found.labels)
    with pytest.raises(InputError, match="needs the file"):
        cluster(tmp_path / "work.bioclust").export(tmp_path / "out.h5ad")


@pytest.mark.filterwarnings("ignore::anndata.OldFormatWarning")
@pytest.mark.parametrize("write", [h5ad, files.h5ad_of_records, files.h5ad_of_references])
def test_the_umap_goes_into_the_copy_beside_any_earlier_one(write, tmp_path):
    first, second = str(tmp_path / "first.h5ad"), str(tmp_path / "second.h5ad")
    assert main(["run", str(write(tmp_path, simulated())), "-o", first, "-k", "3", "--umap"]) == 0
    assert main(["run", first, "-o", second, "-k", "3", "--umap", "--where", "type != M"]) == 0
    old, new = anndata.read_h5ad(first), anndata.read_h5ad(second)
    assert np.array_equal(old.obsm["X_umap"], cluster(first, k=3).umap)
    assert np.array_equal(new.obsm["X_umap"], old.obsm["X_umap"])
    assert np.array_equal(np.isnan(new.obsm["X_umap_2"][:, 0]), new.obs["type"] == "M")
