"""MaxQuant's tables of proteins, peptides and sites. R may have turned spaces into dots."""

import numpy as np

from bioclust_gui.core.dataset import RowNote
from bioclust_gui.core.wording import counted
from bioclust_gui.formats.readers.format import Convention
from bioclust_gui.formats.tables import strings
from bioclust_gui.formats.tables.table import Table

_SAMPLE = r".(?!.*___\d$).+"  # ___1 and the like split a site's intensity by multiplicity
# A table has several measures of the same samples. The first of these that it has is clustered.
_QUANTITIES = (
    ("LFQ intensities", rf"LFQ.intensity{_SAMPLE}"),
    ("corrected reporter intensities", rf"Reporter.intensity.corrected.\d+\b{_SAMPLE}"),
    ("corrected reporter intensities", r"Reporter.intensity.corrected.\d+"),
    ("reporter intensities", rf"Reporter.intensity.\d+\b{_SAMPLE}"),
    ("reporter intensities", r"Reporter.intensity.\d+"),
    ("normalised ratios", rf"Ratio.[HM].[ML].normalized(?!.by.protein){_SAMPLE}"),
    ("normalised ratios", r"Ratio.[HM].[ML].normalized"),
    ("intensities", rf"Intensity(?!.[LMH]$){_SAMPLE}"),
    ("iBAQ values", rf"iBAQ(?!.peptides){_SAMPLE}"),
    ("intensities", r"Intensity.[LMH]"),
    ("intensities", r"Intensity"),
)
_NOT_PROTEINS = (
    ("decoy", "Reverse|Decoy", "REV__"),
    ("contaminant", "(?:Potential.)?contaminant", "CON__"),
    ("site-only identification", "Only.identified.by.site", ""),
)
_IDS = "(?:Majority.)?Protein.IDs"


def _recognises(table: Table) -> bool:
    signs = table.has(f"{_IDS}|Potential.contaminant|LFQ.intensity.+|Reporter.intensity.+")
    return signs and any(table.has(pattern) for _, pattern in _QUANTITIES)


def _apply(table: Table) -> None:
    found = [(what, table.matching(pattern)) for what, pattern in _QUANTITIES]
    what, columns = next(quantity for quantity in found if quantity[1])
    table.measure_only(columns)
    table.data_type = "proteomics"
    table.notes.append(f"MaxQuant's {what} are the measurements.")
    ids = table.matching(_IDS)
    table.id_column = min(ids, default=None)
    for noun, flag, prefix in _NOT_PROTEINS:
        tests = [(at, r"\s*\+\s*") for at in table.matching(flag)]
        marked = np.zeros(table.grid.rows, np.bool_)
        for at, pattern in tests or [(at, f"{prefix}.*") for at in ids if prefix]:
            marked |= strings.matches(table.grid.column(at), pattern)
        if marked.any():
            table.left_out.append(RowNote(noun, np.flatnonzero(marked)))
            table.notes.append(f"Left out {counted(int(marked.sum()), noun)}.")


FORMAT = Convention(_recognises, _apply)
