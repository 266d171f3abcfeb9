"""PCL and CDT, as Cluster 3.0 reads and writes them."""

from itertools import takewhile

from bioclust_gui.formats.readers.format import Convention
from bioclust_gui.formats.tables.table import Table

_LEADING = 6  # how many columns may stand before the measurements
_ROWS = ("AID", "EWEIGHT", "EORDER")


def _own_rows(table: Table) -> list[str]:
    labels = (
        table.grid.row(row)[0].strip().upper() for row in range(min(len(_ROWS), table.grid.rows))
    )
    return list(takewhile(_ROWS.__contains__, labels))


def _recognises(table: Table) -> bool:
    if table.has("GWEIGHT|GORDER"):
        return True
    own = _own_rows(table)
    return bool(own) and (own != ["AID"] or table.grid.row(0)[-1].startswith("ARRY"))  # or a gene


def _apply(table: Table) -> None:
    own, table.data_type = _own_rows(table), "expression"
    table.id_column = int(
        table.names[0].upper() == "GID" and table.grid.width > 1
    )  # GID is a tree's leaf
    named = table.matching("GWEIGHT|GORDER|NAME")
    last = max([table.id_column, *(at for at in named if at < _LEADING)])
    table.bookkeeping = set(range(last + 1)) | named
    if own:
        table.drop_top(len(own))
        table.notes.append(f"Skipped Cluster's own rows under the header: {', '.join(own)}.")


FORMAT = Convention(_recognises, _apply)
