"""Allele profiles, as from MLST and cgMLST. The numbers are names, so only equality counts."""

import re

import numpy as np

from bioclust_gui.datatypes.data_type import DataType, Plan
from bioclust_gui.datatypes.preview import Preview, share_matching

_TYPE = re.compile(r"#?(?:[cwr]g?)?ST|clonal.complex|HC\d+")
_LOCUS_FILE = re.compile(r"\.fa(?:sta)?$")
MANY_LOCI = 100


def _recognises(preview: Preview) -> bool:
    if not preview.whole or preview.lowest < -1 or preview.columns < 5 or preview.highest < 2:
        return False
    typed = any(
        map(_TYPE.fullmatch, (preview.heading, *preview.other_names, *preview.column_names[:2]))
    )
    if typed or share_matching(_LOCUS_FILE, preview.column_names) > 0.5:
        return preview.zeros < 0.5
    # Relatives have the very same number at most loci, out of the many numbers that there are.
    if preview.columns < MANY_LOCI or preview.zeros > 0.2 or len(np.unique(preview.finite)) <= 12:
        return False
    values = preview.values[:, :200]
    agreeing = np.sort((values[:20, None] == values).mean(axis=2), axis=1)
    return bool(len(values) > 2 and np.median(agreeing[:, -2]) > 0.6)


DATA_TYPE = DataType(
    "alleles",
    "Alleles",
    "MLST or cgMLST profiles. The distance is the number of called loci that differ.",
    _recognises,
    lambda preview, recipe: Plan({"missing": "zero"} if recipe["metric"] == "alleles" else {}),
    (),
    lambda preview: "Allele profiles",
    lambda dataset: tuple(name for name in dataset.features if not _TYPE.fullmatch(name)),
    lambda preview: ("isolate", "locus"),
    metric=lambda preview, linking: "alleles",
    methods=lambda preview: ("threshold",),
    either_way=False,
)
