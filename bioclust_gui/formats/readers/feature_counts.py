"""featureCounts: each gene's place and length, then a column of counts for each sample."""

from bioclust_gui.formats.readers.format import Convention
from bioclust_gui.formats.tables.table import Table

_OWN = ("Chr", "Start", "End", "Strand", "Length")


def _recognises(table: Table) -> bool:
    return table.names[0].lower() == "geneid" or all(map(table.has, _OWN))


def _apply(table: Table) -> None:
    table.id_column = min(table.matching("Gene.?id"), default=None)
    if all(map(table.has, _OWN)):
        table.data_type = "expression"
    table.bookkeeping |= table.matching("|".join(_OWN))


FORMAT = Convention(_recognises, _apply)
