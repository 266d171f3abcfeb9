"""Several tables in one file, one under the other with blank lines between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bioclust_gui.compute.threads import each
from bioclust_gui.core.arrays import Bools
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.question import QuestionError
from bioclust_gui.formats.options import ALL
from bioclust_gui.formats.tables import strings
from bioclust_gui.formats.tables.layout import Top
from bioclust_gui.formats.tables.records import Records
from bioclust_gui.formats.tables.table import Table
from bioclust_gui.formats.wording import quoted, some

_MOST = 300  # stretches between blank lines; with more, blank lines only space the rows
MAIN = 5  # a table with this many times the numbers of all others is what the file is for


@dataclass
class Section:
    """Positions are among the records."""

    start: int
    stop: int
    header: list[str]
    title: str
    rows: int
    numeric: int  # columns

    def label(self, number: int) -> str:
        named = quoted(self.title or ", ".join(filter(None, self.header)), 40)
        return f"{number}: {named}, line {self.start + 1:,}"


def find(records: Records) -> list[Section]:
    """The tables of numbers, if there is more than one."""
    stretches = _stretches(records)
    if not 1 < len(stretches) <= _MOST:
        return []
    tables: list[Section] = []
    joinable, caption = False, ""
    for start, stop in stretches:
        top = Top(records.until(stop), start)
        layout, numeric = top.layout(), int(top.numeric.sum())
        rows = (
            int(top.core[top.positions >= layout.start].sum()) + stop - int(top.positions[-1]) - 1
        )
        header = [] if layout.header is None else records.cells(layout.header)
        titled = layout.header is not None and layout.header > start
        opening = " ".join(filter(None, records.cells(start)))
        title = opening if titled else caption
        caption = opening if stop == start + 1 and not top.valued[0, 1:].any() else ""
        if joinable and numeric and _continues(tables[-1], header, title, numeric):
            tables[-1].stop, tables[-1].rows = stop, tables[-1].rows + rows
        elif len(set(header[1:])) > min(1, numeric - 1) and rows > 1 and rows * numeric > 3:
            tables.append(Section(start, stop, header, title.strip(), rows, numeric))
            joinable = True
        elif not caption:
            joinable = False
    return tables if len(tables) > 1 else []


def _continues(table: Section, header: list[str], title: str, numeric: int) -> bool:
    return header == table.header and not title if header else 2 * numeric > table.numeric


def _stretches(records: Records) -> list[tuple[int, int]]:
    """The runs of lines that hold anything."""

    def filled(block: strings.Lists) -> Bools:
        ends = strings.bounds(block.values).take(strings.bounds(block))
        return ends[1:] > ends[:-1]

    outside = np.zeros(1, np.bool_)
    edges = np.flatnonzero(
        np.diff(np.concatenate([outside, *each(filled, records.blocks), outside]))
    )
    return [(start, stop) for start, stop in edges[: 2 * _MOST + 2].reshape(-1, 2).tolist()]


def choose(name: str, tables: Sequence[Section], given: Mapping[str, Any]) -> Section | None:
    """The table to read, or None for the whole file."""
    wanted, line = str(given.get("table") or "").strip().lower(), given.get("header_row")
    if wanted == ALL or (not tables and wanted in ("", "1")):
        return None
    labels = [table.label(number) for number, table in enumerate(tables, 1)]
    if wanted:
        known = {table.title.lower(): table for table in reversed(tables)}
        known |= {str(number): table for number, table in enumerate(tables, 1)}
        if wanted not in known:
            advice = f"Choose from {some(labels, most=12)}." if tables else "It holds only one."
            raise InputError(f"{name} has no table {quoted(wanted)}. {advice}", setting="table")
        return known[wanted]
    if line:
        return next((table for table in tables if table.start < line < table.stop), None)
    sizes = [table.rows * table.numeric for table in tables]
    if max(sizes) >= MAIN * (sum(sizes) - max(sizes)):
        return tables[sizes.index(max(sizes))]
    raise QuestionError(
        f"{name} holds {len(tables)} tables. Choose one by its number: "
        f"{some([f'({label})' for label in labels], most=4)}.",
        "table",
        *(Remedy(label, {"table": str(number)}) for number, label in enumerate(labels, 1)),
    )


def offer(table: Table, tables: Sequence[Section], taken: Section | None) -> None:
    if not tables:
        return
    choices = {str(number): one.label(number) for number, one in enumerate(tables, 1)}
    number = str(tables.index(taken) + 1) if taken else ALL
    table.offer("table", number, choices | {ALL: "All as one"})
    if taken:
        table.notes.append(f"Of {len(tables)} tables in the file, read table {choices[number]}.")
