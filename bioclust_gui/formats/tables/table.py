"""A table as its format describes it, before any column has a role."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from bioclust_gui.core.dataset import LongTable, RowNote
from bioclust_gui.formats.tables.protocols import TableGrid

_TELLING = 5000  # columns


@dataclass
class Table:
    """Readers and conventions fill in what they know. Columns go by position."""

    header: list[str]  # as typed, with "" for a column that has no name
    grid: TableGrid
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    detected: dict[str, Any] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    account: list[str] = field(default_factory=list)  # what reading did to the values
    data_type: str = ""  # if the format says what the numbers are
    id_column: int | None = None
    bookkeeping: set[int] = field(default_factory=set)  # numbers that are not measurements
    measurements: set[int] = field(default_factory=set)  # whatever their names or values suggest
    linear_channels: set[int] = field(default_factory=set)
    left_out: list[RowNote] = field(default_factory=list)
    long: LongTable | None = None
    keeps_rows: bool = False  # as a frame does, which gets a label for each of its rows
    # Facts about each column, such as a sample's tissue. They are annotations once transposed.
    about_columns: list[tuple[str, list[str]]] = field(default_factory=list)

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
        self.drop_top(rows)

    def drop_top(self, rows: int) -> None:
        """The first rows are about the columns, and are no data."""
        if not rows:
            return
        if self.keeps_rows:
            self.left_out.append(RowNote("a description of the columns", np.arange(rows)))
            self.grid.summaries = np.union1d(self.grid.summaries, np.arange(rows))
            return
        self.grid = self.grid.below(rows)
        moved = (RowNote(note.text, note.rows[note.rows >= rows] - rows) for note in self.left_out)
        self.left_out = [note for note in moved if len(note.rows)]

    def offer(self, option: str, taken: str | None, choices: dict[str, str]) -> None:
        """Record a choice that the user may make otherwise. `choices` maps values to labels."""
        self.detected[option] = taken
        self.detected["choices"] = {**self.detected.get("choices", {}), option: [*choices.items()]}

    def measure_only(self, columns: set[int]) -> None:
        self.measurements = columns
        self.bookkeeping = set(range(self.grid.width)) - columns
