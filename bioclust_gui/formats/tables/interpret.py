"""From a Table to a Dataset."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bioclust_gui.core.dataset import Dataset, Provenance
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.wording import counted
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.formats import limits, matrix
from bioclust_gui.formats.chunks import in_steps, row_parts
from bioclust_gui.formats.grid_table import Grid, GridTable
from bioclust_gui.formats.tables import decimals, roles, strings
from bioclust_gui.formats.tables import names as naming
from bioclust_gui.formats.tables.grid import TextGrid
from bioclust_gui.formats.tables.parsed_columns import ParsedColumns, odd_cell_notes, parse_columns
from bioclust_gui.formats.tables.roles import Roles
from bioclust_gui.formats.tables.table import Table
from bioclust_gui.formats.tables.tabulate import no_rows
from bioclust_gui.formats.wording import some


def without_blank_columns(table: Table) -> Work[None]:
    """Drop the columns that have neither a name nor a cell."""
    blank = np.flatnonzero([not name.strip() for name in table.header])
    glance = slice(0, min(100, table.grid.rows))  # which mostly settles it
    for part in [glance, *row_parts(table.grid.rows, len(blank))]:
        if not len(blank):
            return
        cells = table.grid.pick(np.arange(part.start, part.stop), blank)
        blank = blank[strings.matches(cells, r"\s*").reshape(-1, len(blank)).all(axis=0)]
        yield Progress("Looking for blank columns")
    if 0 < len(blank) < table.grid.width:
        kept = np.setdiff1d(np.arange(table.grid.width), blank)
        table.header, table.grid = [table.header[at] for at in kept], table.grid.only(kept)
        table.notes.append(f"Skipped {counted(len(blank), 'blank column')}.")


def interpret(name: str, table: Table, overrides: Mapping[str, Any], whole: bool) -> Work[Dataset]:
    """`whole` is false when the table is only the top of its file."""
    if not table.grid.rows:
        raise no_rows(name)
    decimal = table.detected.get("decimal") or decimals.named(overrides.get("decimal"))
    found = yield from parse_columns(
        name, table.grid, decimal, table.detected.get("separator", ""), whole
    )
    if found.doubt:
        table.doubt(found.doubt)
    table.detected["decimal"] = found.decimal
    if overrides.get("kind") != "table" and not table.measurements:
        square = yield from matrix.from_table(name, table, found, overrides, whole)
        if square:
            return square
    if overrides.get("transpose"):
        table = yield from transposed(name, table, found, overrides)
        found = yield from parse_columns(name, table.grid, found.decimal)
        if overrides.get("id_column") not in table.header:
            overrides = {**overrides, "id_column": None}
    return (yield from described(name, table, table.grid, found, overrides))


def described(
    name: str, table: Table, grid: Grid, found: ParsedColumns, overrides: Mapping[str, Any]
) -> Work[Dataset]:
    """Give the columns their roles and say what was odd about their cells."""
    names = naming.made_distinct(table.header)
    if table.zero_is_missing:
        yield from _blank_zeros(found, table.zero_is_missing)
    yield Progress(f"Looking at the columns of {name}")
    chosen = _roles(name, names, table, grid, found, overrides)
    id_column = None if chosen.id_column is None else names[chosen.id_column]
    headers = naming.filled_in(table.header)
    cells = GridTable((grid,), names, headers)

    def place(row: int, column: int) -> str:
        label = cells.text(id_column, np.array([row]))[0].strip()[:40] if id_column else ""
        return f"row {row + 1:,}{label and ', ' + label}, column {names[column]}"

    odd = odd_cell_notes(grid, found, np.isin(found.columns, chosen.measurements), place)
    renamed = [new for old, new in zip(headers, names, strict=True) if old.strip() != new]
    if renamed:
        table.notes.append(f"Repeated column names are shown with a number: {some(renamed)}.")
    return Dataset(
        name,
        cells,
        found.values,
        _named(names, found.columns.tolist()),
        id_column,
        numeric=_named(names, found.columns[found.numeric].tolist()),
        measurements=_named(names, chosen.measurements),
        features=_named(names, chosen.features),
        notes=(*table.notes, *chosen.notes, *odd),
        doubts=(*table.doubts, *chosen.doubts),
        left_out=tuple(table.left_out),
        source=Provenance(detected=table.detected, sheets=table.sheets),
        transposed=bool(overrides.get("transpose")),
        linear_channels=_named(names, sorted(table.linear_channels)),
    )


def transposed(
    name: str, table: Table, found: ParsedColumns, overrides: Mapping[str, Any]
) -> Work[Table]:
    """The measurements become the rows, and the IDs the names of the columns."""
    names, grid = naming.made_distinct(table.header), table.grid
    limits.COLUMNS.check(f"Once transposed, {name}", grid.rows)
    if overrides.get("id_column") not in (*names, ""):
        overrides = {**overrides, "id_column": None}
    chosen = _roles(name, names, table, grid, found, overrides)
    columns, rows = np.array(chosen.measurements, np.int64), np.arange(grid.rows)
    if not len(columns):
        raise no_numbers(name)
    about = [("sample", list(naming.filled_in(table.header))), *table.about_columns]
    labels = [""] * grid.rows
    if chosen.id_column is not None:
        labels = grid.column(chosen.id_column).to_pylist()

    def turn(part: slice) -> strings.Strings:
        some_columns = columns[part]
        order = np.arange(grid.rows * len(some_columns)).reshape(grid.rows, -1).T
        facts = strings.from_texts(texts[at] for at in some_columns for _, texts in about)
        body = strings.take(grid.pick(rows, some_columns), order)
        return strings.side_by_side([facts, body], len(some_columns))

    blocks: list[strings.Strings] = []
    yield from in_steps("Transposing", turn, row_parts(len(columns), grid.rows), blocks.append)
    header = [label for label, _ in about] + [
        label if label.strip() else f"row_{row}" for row, label in enumerate(labels, 1)
    ]
    decoys = {len(about) + row for note in table.left_out for row in note.rows.tolist()}
    gone = set(range(len(names))) - {*chosen.measurements, chosen.id_column}
    if gone:
        listed = some(_named(names, sorted(gone)))
        table.notes.append(f"Only measurements are transposed, which leaves out {listed}.")
    return replace(
        table,
        header=header,
        grid=TextGrid(blocks, len(header)),
        id_column=0,
        bookkeeping={*range(len(about)), *decoys},
        measurements=set(range(len(about), len(header))) - decoys,
        zero_is_missing=set(range(len(about), len(header))) if table.zero_is_missing else set(),
        linear_channels=set(),
        left_out=[],
    )


def no_numbers(name: str) -> InputError:
    return InputError(
        f"{name} has no column of numbers to cluster. If it should have, choose its separator, "
        "decimal mark or header row."
    )


def _roles(
    name: str,
    names: Sequence[str],
    table: Table,
    grid: Grid,
    found: ParsedColumns,
    overrides: Mapping[str, Any],
) -> Roles:
    wanted = overrides.get("id_column")
    id_column = table.id_column if wanted is None else None
    if wanted:
        id_column = roles.find_column(names, wanted, name)
    bookkeeping = table.bookkeeping | ({table.id_column} if table.id_column is not None else set())
    return roles.assign(
        names, grid, found, id_column, wanted != "", bookkeeping, table.measurements
    )


def _named(names: Sequence[str], columns: Sequence[int]) -> tuple[str, ...]:
    return tuple(names[at] for at in columns)


def _blank_zeros(found: ParsedColumns, columns: set[int]) -> Work[None]:
    wanted = np.isin(found.columns, list(columns))
    for part in row_parts(len(found.values), len(wanted), 2_000_000):
        zero = (found.values[part] == 0) & wanted
        found.values[part][zero] = np.nan
        found.absent += zero.sum(axis=0)
        yield Progress("Marking zeros as missing")
