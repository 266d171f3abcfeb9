"""Leiden communities (Traag, Waltman and van Eck 2019), from graspologic-native."""

import numpy as np
from graspologic_native import leiden_csr
from scipy.sparse import block_array, csr_array, diags_array

from bioclust_gui.core.arrays import Ints


def communities(weights: csr_array, resolution: float, seed: int, iterations: int) -> Ints:
    """A label for each node, by modularity. The weights are symmetric and have no loops."""
    nodes = weights.shape[0]
    labels = np.arange(nodes, dtype=np.int32)
    if weights.nnz:
        starts, ends = weights.indptr.astype(np.int64), weights.indices.astype(np.int32, copy=False)
        # A seed for each resolution, lest two agree only because they started alike.
        own = np.random.default_rng([seed, *resolution.as_integer_ratio()]).integers(2**63)
        _, found = leiden_csr(
            starts, ends, weights.data, nodes, resolution, iterations=iterations, seed=int(own)
        )
        labels[np.fromiter(found, np.int32)] = np.fromiter(found.values(), np.int32)
    return labels


def aggregated(weights: csr_array, labels: Ints) -> csr_array:
    """The graph whose first nodes are the labels, with the same modularity for any grouping.

    The library ignores loops, so the weight inside a node goes on an edge to a twin of it.
    """
    members = csr_array((np.ones(len(labels)), labels, np.arange(len(labels) + 1)))
    between = members.T.tocsr() @ (weights @ members)
    inside = diags_array(between.diagonal())
    between = (between + between.T) / 2 - inside  # exactly symmetric, despite rounding
    whole = block_array([[between, inside / 2], [inside / 2, None]], format="csr")
    whole.eliminate_zeros()
    whole.sort_indices()
    return whole
