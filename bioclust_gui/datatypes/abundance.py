"""Species or OTUs by sites. Shared absences must not make two sites alike."""

import numpy as np

from bioclust_gui.core.recipe import Recipe
from bioclust_gui.datatypes import names
from bioclust_gui.datatypes.data_type import DataType, Plan
from bioclust_gui.datatypes.preview import Preview
from bioclust_gui.preparation.settings import Traits

FEWEST_UNNAMED = 8  # columns
SEQUENCED = 1000  # a sample with more counts than this holds reads, whose total is only depth


def _is_presence(preview: Preview) -> bool:
    return preview.counts and preview.highest == 1


def _recognises(preview: Preview) -> bool:
    if preview.lowest < 0 or preview.columns < 3:
        return False
    absent = preview.zeros + float(np.isnan(preview.values).mean())
    if names.taxa_in_columns(preview) or (names.taxa_in_rows(preview) and absent > 0.2):
        return True
    if preview.columns < FEWEST_UNNAMED or preview.zeros < 0.4:
        return False
    if _is_presence(preview):
        return True
    if names.genes_in_rows(preview) or names.genes_in_columns(preview) or preview.highest == 2:
        return False  # the last are genotypes
    totals = np.nansum(preview.values, axis=1)
    shares = len(preview.column_names) == preview.columns and np.ptp(totals) < 0.02 * totals.max()
    patchy = np.mean((preview.values == 0).mean(axis=0) > 0.2) > 0.6
    return bool((preview.whole or shares) and patchy and preview.rows < 50 * preview.columns)


def _metric(preview: Preview, linking: bool) -> str:
    return "jaccard" if _is_presence(preview) else "braycurtis" if linking else "euclidean"


def _plan(preview: Preview, recipe: Recipe) -> Plan:
    defaults: dict[str, object] = {"missing": "zero"}
    taxa = preview.rows if names.taxa_in_rows(preview) else preview.columns
    if recipe["metric"] == "euclidean":
        defaults["transform"] = "hellinger"
    elif (
        recipe["metric"] == "braycurtis"
        and preview.counts
        and preview.finite.mean() * taxa > SEQUENCED
    ):
        defaults["normalise"] = "total"
    return Plan(defaults, Traits(samples_in_rows=True, noun="taxon"))


DATA_TYPE = DataType(
    "abundance",
    "Abundances",
    "Species or OTUs in samples, as amounts or presence. Shared absences do not count.",
    _recognises,
    _plan,
    ("normalise", "transform", "missing"),
    lambda preview: "Presence and absence" if _is_presence(preview) else "Abundances",
    nouns=lambda preview: (
        ("taxon", "sample") if names.taxa_in_rows(preview) else ("sample", "taxon")
    ),
    transposes=names.taxa_in_rows,
    metric=_metric,
)
