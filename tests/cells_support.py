"""Small single-cell data, and the files that programs write of them."""

import gzip

import anndata
import h5py
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.io import mmwrite


def simulated(cells=150, genes=400, seed=0):
    """Three types, each with ten marker genes. The last two genes are mitochondrial."""
    rng = np.random.default_rng(seed)
    kind = np.arange(cells) % 3
    rates = np.tile(rng.gamma(0.5, 1, genes), (3, 1))
    for at in range(3):
        rates[at, 10 * at : 10 * at + 10] += 8
    rates[:, -2:] = 5
    counts = rng.poisson(rates[kind] * rng.uniform(0.5, 2, (cells, 1))).astype("f4")
    obs = pd.DataFrame({"type": pd.Categorical(np.array(list("TBM"))[kind])})
    obs.index = [f"AAAC{at:04}-1" for at in range(cells)]
    names = [f"G{at}" for at in range(genes - 2)] + ["MT-CO1", "MT-ND1"]
    return anndata.AnnData(sparse.csr_matrix(counts), obs, pd.DataFrame(index=names))


def logged(matrix):
    return sparse.csr_matrix(matrix.multiply(1e4 / matrix.sum(axis=1))).log1p()


def h5ad(folder, data, name="cells.h5ad", **options):
    data.write_h5ad(folder / name, **options)
    return folder / name


def _sparse(group, matrix):
    for name in ("data", "indices", "indptr"):
        group[name] = getattr(matrix, name)
    return group


def _words(names):
    return np.array(list(names), "S")


def h5ad_of_records(folder, data):
    """As anndata 0.6 wrote it, with the counts in raw."""
    with h5py.File(folder / "records.h5ad", "w") as file:
        for name, matrix in (("X", logged(data.X)), ("raw.X", data.X)):
            group = _sparse(file.create_group(name), matrix)
            group.attrs.update(h5sparse_format="csr", h5sparse_shape=data.shape)
        kinds = data.obs["type"].cat
        file["obs"] = np.rec.fromarrays([_words(data.obs_names), kinds.codes], names="index,type")
        file["uns/type_categories"] = _words(kinds.categories)
        file["var"] = file["raw.var"] = np.rec.fromarrays([_words(data.var_names)], names="index")
        file["obsm"] = np.ones(data.n_obs, [("X_tsne", "f4", (2,))])
    return folder / "records.h5ad"


def h5ad_of_references(folder, data):
    """As anndata 0.7 wrote it."""
    words = h5py.string_dtype()
    with h5py.File(folder / "references.h5ad", "w") as file:
        group = _sparse(file.create_group("X"), data.X)
        group.attrs.update({"encoding-type": "csr_matrix", "encoding-version": "0.1.0"})
        group.attrs["shape"] = data.shape
        for name, index, order in (("obs", data.obs_names, ["type"]), ("var", data.var_names, [])):
            file[f"{name}/_index"] = np.array(index, words)
            file[name].attrs.update({"encoding-type": "dataframe", "encoding-version": "0.1.0"})
            file[name].attrs.update({"_index": "_index", "column-order": np.array(order, words)})
        file["obs/__categories/type"] = np.array(data.obs["type"].cat.categories, words)
        file["obs/type"] = data.obs["type"].cat.codes.to_numpy()
        file["obs/type"].attrs["categories"] = file["obs/__categories/type"].ref
    return folder / "references.h5ad"


def tenx_hdf5(folder, data, version=3, genomes=1, kinds=None):
    with h5py.File(folder / "tenx.h5", "w") as file:
        for at, genes in enumerate(np.array_split(np.arange(data.n_vars), genomes)):
            group = file.create_group("matrix" if version == 3 else f"genome{at}")
            _sparse(group, data.X[:, genes].astype("i4"))
            group["shape"], group["barcodes"] = (len(genes), data.n_obs), _words(data.obs_names)
            names, ids = _words(data.var_names[genes]), _words(f"ID{gene}" for gene in genes)
            if version == 3:
                group["features/name"], group["features/id"] = names, ids
                group["features/feature_type"] = _words(kinds or ["Gene Expression"] * len(ids))
            else:
                group["gene_names"], group["genes"] = names, ids
    return folder / "tenx.h5"


def tenx_folder(folder, data, version=3, prefix=""):
    (folder := folder / "sample").mkdir()
    mmwrite(folder / f"{prefix}matrix.mtx", data.X.T.astype("i4").tocsr())
    (folder / f"{prefix}barcodes.tsv").write_text("\n".join(data.obs_names) + "\n")
    name, kind = ("features", "\tGene Expression") if version == 3 else ("genes", "")
    lines = (f"ID{at}\t{gene}{kind}\n" for at, gene in enumerate(data.var_names))
    (folder / f"{prefix}{name}.tsv").write_text("".join(lines))
    for path in list(folder.iterdir()) if version == 3 else ():
        path.with_name(path.name + ".gz").write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()
    return folder
