"""A table as its format describes it, before any column has a role."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from bioclust_gui.core.dataset import RowNote
from bioclust_gui.formats.tables.grid import TextGrid

_TELLING = 5000  # columns


@dataclass
class Table:
    """Readers and conventions fill in what they know. Columns go by position."""

    header: list[str]  # as typed, with "" for a column that has no name
    grid: TextGrid
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    detected: dict[str, Any] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    account: list[str] = field(default_factory=list)  # what reading did to the values
    data_type: str = ""  # if the format says what the numbers are
    id_column: int | None = None
    bookkeeping: set[int] = field(default_factory=set)  # numbers that are not measurements
    measurements: set[int] = field(default_factory=set)  # whatever their names or values suggest
    zero_is_missing: set[int] = field(default_factory=set)
    linear_channels: set[int] = field(default_factory=set)
    left_out: list[RowNote] = field(default_factory=list)
    # Facts about each column, such as a sample's tissue. They are annotations once transposed.
    about_columns: list[tuple[str, list[str]]] = field(default_factory=list)

    def __setattr__(self, name: str, value: Any) -> None:
        """Notes stay with their rows when a format takes its own rows off the top of the grid."""
        if name == "grid" and getattr(self, "left_out", None):
            cut = self.grid.rows - value.rows
            self.left_out = [RowNote(n.text, n.rows[n.rows >= cut] - cut) for n in self.left_out]
        super().__setattr__(name, value)

    @cached_property
    def names(self) -> list[str]:
        return [name.strip() for name in self.header]

    def matching(self, pattern: str) -> set[int]:
        """The columns whose whole name matches, in any letter case."""
        fits = re.compile(pattern, re.IGNORECASE).fullmatch
        return {at for at, name in enumerate(self.names) if fits(name)}

    def has(self, pattern: str) -> bool:
        """Whether any of the first columns matches, which is enough to tell a format."""
        return any(map(re.compile(pattern, re.IGNORECASE).fullmatch, self.names[:_TELLING]))

    def doubt(self, text: str) -> None:
        """Note a guess that the user should see before going on."""
        self.notes.append(text)
        self.doubts.append(text)

    def describe_columns_with(self, rows: int) -> None:
        """Take the first rows as facts about the columns, each named by its first cell."""
        rows = min(rows, self.grid.rows)
        self.about_columns += [(row[0], row) for row in map(self.grid.row, range(rows))]
        self.grid = self.grid.below(rows)

    def measure_only(self, columns: set[int]) -> None:
        self.measurements = columns
        self.bookkeeping = set(range(self.grid.width)) - columns
