"""Simulated counts of single blood cells. The markers' names are real, and no number is."""

from typing import Any

import numpy as np

CELLS, OTHER_GENES = 900, 500
# Each type's share of the cells, and its markers.
_TYPES = {
    "T cells": (0.38, "CD3D CD3E IL7R CD2 LTB TRAC"),
    "Monocytes": (0.24, "LYZ CD14 S100A8 S100A9 FCN1 CST3"),
    "B cells": (0.18, "MS4A1 CD79A CD79B CD19 BANK1 IGHM"),
    "NK cells": (0.14, "NKG7 GNLY GZMB PRF1 KLRD1 NCAM1"),
    "Platelets": (0.06, "PPBP PF4 GP9 TUBB1 ITGA2B CLU"),
}
_MITOCHONDRIAL = ("MT-CO1", "MT-CO2", "MT-ND1", "MT-CYB")


def simulated_cells(random: np.random.Generator) -> dict[str, Any]:
    kinds = random.choice(len(_TYPES), CELLS, p=[share for share, _ in _TYPES.values()])
    rates: dict[str, np.ndarray] = {}  # of each gene, in each type
    for at, (_, markers) in enumerate(_TYPES.values()):
        for gene in markers.split():
            rates[gene] = np.where(np.arange(len(_TYPES)) == at, random.uniform(2, 9), 0.06)
    rates |= {gene: np.full(len(_TYPES), 4.0) for gene in _MITOCHONDRIAL}
    for number in range(1, OTHER_GENES + 1):
        rates[f"gene{number:03}"] = random.gamma(0.5, 1.5) * random.lognormal(0, 0.3, len(_TYPES))
    depths = random.lognormal(0, 0.3, CELLS)
    return {
        "cell": np.array([f"cell{number:03}" for number in range(1, CELLS + 1)]),
        "simulated type": np.array(list(_TYPES))[kinds],
    } | {gene: random.poisson(rate[kinds] * depths) for gene, rate in rates.items()}
