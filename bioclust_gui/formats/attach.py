"""Further annotations from a second table, such as a sample sheet, matched by ID."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.wording import counted
from bioclust_gui.formats.chunks import positions, row_parts
from bioclust_gui.formats.grid_table import GridTable, table_of
from bioclust_gui.formats.tables import lookup, strings
from bioclust_gui.formats.tables.grid import TextGrid
from bioclust_gui.formats.tables.names import made_distinct
from bioclust_gui.formats.tables.strings import Strings
from bioclust_gui.formats.wording import EXAMPLES, quoted, some

_KEY_SEARCH = 30


def attach(dataset: Dataset, sheet: Dataset) -> Dataset:
    """Add the sheet's other columns. What did not match is told at the end of the notes."""
    if not dataset.id_column:
        raise InputError(
            f"{dataset.name} has no ID column to match {sheet.name} by. Choose one first.",
            setting="id_column",
        )
    ours, theirs = table_of(dataset), table_of(sheet)
    ids = ours.column(dataset.id_column)
    key = _key_column(ids, sheet)
    keys = theirs.column(key)
    row_of = _find(ids, keys)
    added = [name for name in sheet.names if name != key]
    if row_of.max() < 0:
        raise InputError(
            f"No column of {sheet.name} holds any ID of {dataset.name}, such as "
            f"{quoted(ids[0].as_py())}. Check the sheet and the ID column."
        )
    if not added:
        raise InputError(f"{sheet.name} has no column besides its IDs, so it adds nothing.")
    columns = np.array([theirs.position[name] for name in added])

    def block(rows: Ints) -> Strings:
        order = np.arange(len(rows))[:, None] * len(sheet.names) + columns
        cells = strings.take(theirs.pick(np.maximum(rows, 0)), order)
        return strings.blanked(cells, np.repeat(rows < 0, len(added)))

    parts = row_parts(dataset.rows, len(sheet.names))
    grid = TextGrid([block(row_of[positions(part)]) for part in parts], len(added))
    names = made_distinct([*dataset.names, *added])
    return replace(
        dataset,
        table=GridTable((*ours.grids, grid), names, ours.headers),
        attached=(*dataset.attached, *sheet.inputs),
        notes=(*dataset.notes, *_report(sheet.name, key, len(added), ids, keys, row_of)),
    )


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


def _report(
    name: str, key: str, added: int, ids: Strings, keys: Strings, row_of: Ints
) -> list[str]:
    first = _find(keys, keys)
    repeated = np.unique(first[(first >= 0) & (first != np.arange(len(keys)))])
    used = np.zeros(len(keys), np.bool_)
    used[row_of[row_of >= 0]] = True
    shared = np.flatnonzero(np.bincount(row_of[row_of >= 0], minlength=len(keys)) > 1)
    notes = [f"Attached {counted(added, 'column')} from {name}, matched by its column {key}."]
    for sentence, noun, texts, rows in (
        ("No match in the sheet for {}: {}.", "row", ids, np.flatnonzero(row_of < 0)),
        (
            "No match in the data for {}: {}.",
            "ID",
            keys,
            np.flatnonzero((first >= 0) & ~used[first]),
        ),
        ("The sheet repeats {}, and only the first is used: {}.", "ID", keys, repeated),
        (
            "The data repeats {}, and all those rows get the same annotations: {}.",
            "ID",
            keys,
            shared,
        ),
    ):
        if len(rows):
            examples = [quoted(text) for text in strings.take(texts, rows[:EXAMPLES]).to_pylist()]
            notes.append(sentence.format(counted(len(rows), noun), some(examples, len(rows))))
    return notes
