"""Further annotations from a second table, such as a sample sheet, matched by ID or column name."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.wording import counted
from bioclust_gui.formats.arrays import joined
from bioclust_gui.formats.chunks import positions, row_parts
from bioclust_gui.formats.grid_table import GridTable, column_table_of, table_of
from bioclust_gui.formats.tables import lookup, strings
from bioclust_gui.formats.tables.grid import TextGrid
from bioclust_gui.formats.tables.names import made_distinct
from bioclust_gui.formats.tables.strings import Strings
from bioclust_gui.formats.wording import EXAMPLES, quoted, some

_KEY_SEARCH = 30


@dataclass(frozen=True)
class _Match:
    """How a sheet fits one axis."""

    axis: Literal["row", "column"]
    ids: Strings
    key: str  # the sheet's column
    keys: Strings
    row_of: Ints  # each ID's row in the sheet, or -1

    @property
    def overlap(self) -> float:
        """Jaccard's index, so that a counter in the sheet that hits a few IDs counts for little."""
        shared = len(np.unique(self.row_of[self.row_of >= 0]))
        return shared / (len(self.ids) + len(self.keys) - shared)


def attach(dataset: Dataset, sheet: Dataset) -> Dataset:
    """Add the sheet's other columns to the rows or to the columns, whichever it names.

    What did not match is told at the end of the notes.
    """
    match = _best_match(dataset, sheet)
    added = [name for name in sheet.names if name != match.key]
    if not added:
        raise InputError(f"{sheet.name} has no column besides its IDs, so it adds nothing.")
    grid = _matched_cells(sheet, added, match.row_of)
    dataset = replace(
        dataset,
        attached=(*dataset.attached, *sheet.inputs),
        notes=(*dataset.notes, *_report(sheet.name, len(added), match)),
    )
    if match.axis == "column":
        return replace(dataset, column_table=_extended(column_table_of(dataset), grid, added))
    table = _extended(table_of(dataset), grid, added)
    renamed = dict(zip(added, table.names[-len(added) :], strict=True))
    numeric = [name for name in sheet.numeric if name in renamed]
    values = sheet.numbers(numeric)[match.row_of]
    values[match.row_of < 0] = np.nan
    new = tuple(renamed[name] for name in numeric)
    return replace(
        dataset,
        table=table,
        matrix=joined(dataset.matrix, values),
        matrix_columns=dataset.matrix_columns + new,
        numeric=dataset.numeric + new,
    )


def _best_match(dataset: Dataset, sheet: Dataset) -> _Match:
    ours, matches = table_of(dataset), []
    if dataset.id_column:
        matches.append(_match("row", ours.column(dataset.id_column), sheet))
    if dataset.measurements:
        headers = strings.from_texts(ours.headers_of(dataset.measurements))
        matches.append(_match("column", headers, sheet))
    best = max(matches, key=lambda match: match.overlap, default=None)
    if best and best.overlap:
        return best
    if not dataset.id_column:
        raise InputError(
            f"{sheet.name} names no column of {dataset.name}, which has no ID column to match its "
            "rows by. Choose one first.",
            setting="id_column",
        )
    examples = " or ".join(quoted(match.ids[0].as_py()) for match in matches)
    raise InputError(
        f"No column of {sheet.name} holds any ID or column name of {dataset.name}, such as "
        f"{examples}. Check the sheet and the ID column."
    )


def _match(axis: Literal["row", "column"], ids: Strings, sheet: Dataset) -> _Match:
    key = _key_column(ids, sheet)
    keys = table_of(sheet).column(key)
    return _Match(axis, ids, key, keys, _find(ids, keys))


def _extended(table: GridTable | None, grid: TextGrid, added: list[str]) -> GridTable:
    if table is None:
        return GridTable((grid,), tuple(added))
    return GridTable((*table.grids, grid), made_distinct([*table.names, *added]), table.headers)


def _matched_cells(sheet: Dataset, added: list[str], row_of: Ints) -> TextGrid:
    theirs = table_of(sheet)
    columns = np.array([theirs.position[name] for name in added])

    def block(rows: Ints) -> Strings:
        cells = theirs.pick(np.maximum(rows, 0), columns)
        return strings.blanked(cells, np.repeat(rows < 0, len(added)))

    parts = row_parts(len(row_of), len(added))
    return TextGrid([block(row_of[positions(part)]) for part in parts], len(added))


def _key_column(ids: Strings, sheet: Dataset) -> str:
    """The column that holds the most of these IDs, unless the user chose one."""
    if sheet.id_column and sheet.source.overrides.get("id_column"):
        return sheet.id_column
    some_ids = ids[:10_000]
    candidates = [*filter(None, [sheet.id_column]), *sheet.names[:_KEY_SEARCH]]
    return max(candidates, key=lambda n: (_find(some_ids, table_of(sheet).column(n)) >= 0).sum())


def _find(ids: Strings, keys: Strings) -> Ints:
    """The first key that equals each ID, or -1. Letter case counts only to choose between keys."""
    found = np.full(len(ids), -1)
    for tidy in (lookup.folded, pc.utf8_trim_whitespace):
        wanted = tidy(ids)
        at = pc.index_in(wanted, tidy(keys))
        hit = strings.to_mask(at.is_valid()) & (strings.lengths(wanted) > 0)
        found[hit] = strings.to_numpy(at, np.int32)[hit]
    return found


def _report(name: str, added: int, match: _Match) -> list[str]:
    axis, ids, keys, row_of = match.axis, match.ids, match.keys, match.row_of
    first = _find(keys, keys)
    repeated = np.unique(first[(first >= 0) & (first != np.arange(len(keys)))])
    used = np.zeros(len(keys), np.bool_)
    used[row_of[row_of >= 0]] = True
    shared = np.flatnonzero(np.bincount(row_of[row_of >= 0], minlength=len(keys)) > 1)
    notes = [
        f"Attached {counted(added, 'column')} from {name} to the {axis}s, "
        f"matched by its column {match.key}."
    ]
    for sentence, noun, texts, rows in (
        ("No match in the sheet for {}: {}.", axis, ids, np.flatnonzero(row_of < 0)),
        (
            "No match in the data for {}: {}.",
            "ID",
            keys,
            np.flatnonzero((first >= 0) & ~used[first]),
        ),
        ("The sheet repeats {}, and only the first is used: {}.", "ID", keys, repeated),
        (
            f"The data repeats {{}}, and all those {axis}s get the same annotations: {{}}.",
            "ID",
            keys,
            shared,
        ),
    ):
        if len(rows):
            examples = [quoted(text) for text in strings.take(texts, rows[:EXAMPLES]).to_pylist()]
            notes.append(sentence.format(counted(len(rows), noun), some(examples, len(rows))))
    return notes
