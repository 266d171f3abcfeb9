"""What is asked of a rectangle of cells. Importing this does not import pyarrow."""

from typing import TYPE_CHECKING, Protocol

from bioclust_gui.core.arrays import Ints

if TYPE_CHECKING:
    from bioclust_gui.formats.tables.strings import Strings


class Grid(Protocol):
    rows: int
    width: int

    def pick(self, rows: Ints, columns: Ints | None = None) -> "Strings":
        """The cells where those rows and columns cross, row after row."""

    def is_ascii(self) -> bool: ...


class TableGrid(Grid, Protocol):
    """The grid of a table that is still being read."""

    summaries: Ints  # rows such as totals, which have no say in what a column holds

    def row(self, row: int) -> list[str]: ...

    def column(self, column: int) -> "Strings": ...

    def only(self, columns: Ints) -> "TableGrid": ...

    def below(self, rows: int) -> "TableGrid": ...
