"""Genes by samples: RNA-seq counts, TPM or arrays."""

import numpy as np

from bioclust_gui.core.recipe import Recipe
from bioclust_gui.datatypes import names
from bioclust_gui.datatypes.data_type import DataType, Plan
from bioclust_gui.datatypes.preview import Preview
from bioclust_gui.preparation.settings import Traits

# A shorter list was chosen by its owner: all of it is wanted, and it cannot show a sample's depth.
GENOME_WIDE = 300
# Logarithms of fewer genes are a normalised selection, whose medians differ for real.
WHOLE_ARRAY = 5000
# Among the few hundred most variable, genes that are simply off in one donor outweigh the rest.
MOST_VARIABLE = 2000


def _recognises(preview: Preview) -> bool:
    if names.genes_in_rows(preview):
        return preview.alike()
    if names.genes_in_columns(preview):
        return preview.columns >= 50 and preview.alike(in_columns=False)
    return _are_amounts(preview)


def _are_amounts(preview: Preview) -> bool:
    """Rows that span orders of magnitude, and do so alike in every column."""
    if preview.rows < 100 or preview.columns < 3 or preview.lowest < 0 or preview.logged:
        return False
    logs = np.log2(np.nan_to_num(preview.values, neginf=0, posinf=0) + 1)
    between, within = logs.mean(axis=1).var(), (logs - logs.mean(axis=0)).var(axis=1).mean()
    return bool(between > max(3, within) and preview.alike())


def _genes(preview: Preview) -> int:
    return preview.columns if names.genes_in_columns(preview) else preview.rows


def abundance_plan(preview: Preview, features: int, of_samples: bool) -> dict[str, object]:
    """What expression and proteomics share. Rows are the samples, or else the genes."""
    samples, wide = preview.rows * preview.columns // max(features, 1), features >= GENOME_WIDE
    by_pattern = not of_samples and samples >= 3
    return {
        "normalise": "ratios" if wide and samples > 1 and preview.lowest >= 0 else "none",
        "most_variable": MOST_VARIABLE * (of_samples or by_pattern),
        "scale": "rows" if by_pattern else "none",
    }


def _plan(preview: Preview, recipe: Recipe) -> Plan:
    genes, of_samples = _genes(preview), names.genes_in_columns(preview) != preview.transposed
    defaults = abundance_plan(preview, genes, of_samples)
    wide, logged = genes >= GENOME_WIDE, preview.logged
    if logged and genes < WHOLE_ARRAY:
        defaults["normalise"] = "none"
    traits = Traits(
        samples_in_rows=of_samples,
        logged=logged,
        counts=preview.counts,
        expressed=0 if logged or not wide else 10 if preview.counts else 1,
        drop_flat=wide and defaults["scale"] == "rows",
    )
    return Plan(defaults | {"transform": "none" if logged else "log2"}, traits)


def _describe(preview: Preview) -> str:
    if preview.counts:
        return "RNA-seq counts" if preview.said == "expression" or _named(preview) else "Counts"
    return "Log expression" if preview.logged else "Expression levels"


def _named(preview: Preview) -> bool:
    return names.genes_in_rows(preview) or names.genes_in_columns(preview)


def _nouns(preview: Preview) -> tuple[str, str]:
    return ("sample", "gene") if names.genes_in_columns(preview) else ("gene", "sample")


DATA_TYPE = DataType(
    "expression",
    "Expression",
    "Genes by samples: counts, TPM or arrays. Genes are compared by their patterns.",
    _recognises,
    _plan,
    ("normalise", "transform", "all_genes", "most_variable", "scale", "missing"),
    _describe,
    nouns=_nouns,
    methods=lambda preview: ("kmeans",),
    refinements=("single-cell",),
    amounts=True,
)
