"""Tables of OTUs, as mothur writes them and as QIIME and BIOM export them to text."""

from bioclust_gui.formats.readers.format import Convention
from bioclust_gui.formats.tables.table import Table

_MOTHUR = ["label", "group", "numotus"], ["label", "group", "numasvs"]


def _is_mothur(table: Table) -> bool:
    return [name.lower() for name in table.names[:3]] in _MOTHUR


def _recognises(table: Table) -> bool:
    return _is_mothur(table) or table.names[0].upper().replace(" ", "") in ("#OTUID", "#ASVID")


def _apply(table: Table) -> None:
    table.data_type, table.id_column = "abundance", 0
    if _is_mothur(table):
        table.id_column = 1
        table.measure_only({at for at, name in enumerate(table.names) if at > 2 and name})


FORMAT = Convention(_recognises, _apply)
