"""Genes by cells, or cells by genes. The recipe is that of Luecken and Theis (2019)."""

import numpy as np

from bioclust_gui.core.recipe import Recipe
from bioclust_gui.datatypes import expression, names
from bioclust_gui.datatypes.data_type import DataType, Plan
from bioclust_gui.datatypes.preview import Preview
from bioclust_gui.preparation.settings import Traits

FEWEST_CELLS, FEWEST_GENES = 50, 200
DEEPEST_CELL = 2e6  # reads; a bulk sample has more
GENES, COMPONENTS = 2000, 30


def _cells_in_rows(preview: Preview) -> bool:
    if names.are_cells(preview.row_names) or names.genes_in_columns(preview):
        return True
    if names.are_cells(preview.column_names) or names.genes_in_rows(preview):
        return False
    return preview.sparse or preview.dataset.is_bare_array or preview.rows < preview.columns


def _recognises(preview: Preview) -> bool:
    in_rows = _cells_in_rows(preview)
    cells, genes = (preview.rows, preview.columns) if in_rows else (preview.columns, preview.rows)
    if (
        cells < FEWEST_CELLS
        or genes < FEWEST_GENES
        or names.taxa_in_rows(preview)
        or names.taxa_in_columns(preview)
    ):
        return False
    if names.are_cells(preview.row_names if in_rows else preview.column_names):
        return True
    values = np.nan_to_num(preview.values if in_rows else preview.values.T, neginf=0, posinf=0)
    detected = (values > 0).mean(axis=0)
    if preview.lowest < 0 or not detected.any() or detected[detected > 0].mean() > 0.6:
        return False
    named = (
        preview.said == "expression"
        or names.genes_in_rows(preview)
        or names.genes_in_columns(preview)
    )
    if not preview.counts:
        return named and preview.zeros > 0.55
    # A gene that is seldom seen in cells is then seen once. A rare species comes in numbers.
    rare = values[:, detected < 0.2]
    singly = np.count_nonzero(rare == 1) > 0.6 * np.count_nonzero(rare) and preview.highest > 2
    return bool(named or singly) and bool(np.median(values.mean(axis=1)) * genes < DEEPEST_CELL)


def _plan(preview: Preview, recipe: Recipe) -> Plan:
    if _cells_in_rows(preview) == preview.transposed:  # its genes are being clustered
        return expression.DATA_TYPE.plan(preview, recipe)
    logged = preview.logged
    defaults = {
        "missing": "zero",
        "normalise": "none" if logged else "total",
        "transform": "none" if logged else "log2",
        "most_variable": GENES,
        "components": COMPONENTS,
    }
    traits = Traits(samples_in_rows=True, logged=logged, by_dispersion=preview.lowest >= 0)
    return Plan(defaults, traits, "Luecken and Theis 2019")


DATA_TYPE = DataType(
    "single-cell",
    "Single cells",
    "Genes in single cells. Cells are normalised and clustered on principal components.",
    _recognises,
    _plan,
    ("normalise", "transform", "most_variable", "components", "scale"),
    lambda preview: "Normalised single-cell data" if preview.logged else "Single-cell counts",
    nouns=lambda preview: ("cell", "gene") if _cells_in_rows(preview) else ("gene", "cell"),
    transposes=lambda preview: not _cells_in_rows(preview),
    methods=lambda preview: ("kmeans", "leiden"),
    amounts=True,
)
