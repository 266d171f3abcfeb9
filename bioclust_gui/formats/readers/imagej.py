"""ImageJ's Results table."""

from bioclust_gui.formats.readers.format import Convention
from bioclust_gui.formats.tables.table import Table

# Where an object lies in its image or stack, and the threshold that found it. Centroids stay
# measurements, since clustering by position is a common aim.
_BOOKKEEPING = r"(?:B[XY]|Feret[XY]|[XY]Start|M(?:in|ax)Thr|Ch|Slice|Frame|Counter)(?:\d*|\(.*\))"


def _recognises(table: Table) -> bool:
    return table.names[0].lower() in ("", "column_1", "label") and table.has(
        r"(?:Area|Mean|IntDen|Perim\.|Feret|XM)(?:\d*|\(.*\))"
    )


def _apply(table: Table) -> None:
    table.data_type = "measurements"
    table.bookkeeping |= table.matching(_BOOKKEEPING)


FORMAT = Convention(_recognises, _apply)
