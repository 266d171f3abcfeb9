"""Rows under the header that describe the columns: a row of classes, or further header rows."""

import re

import numpy as np

from bioclust_gui.core.errors import InputError
from bioclust_gui.core.wording import counted
from bioclust_gui.formats.tables import names as naming
from bioclust_gui.formats.tables import numbers
from bioclust_gui.formats.tables.numbers import Reading
from bioclust_gui.formats.tables.parsed_columns import column_kinds
from bioclust_gui.formats.tables.protocols import Grid
from bioclust_gui.formats.tables.table import Table
from bioclust_gui.formats.wording import quoted, some

_NUMBER = re.compile(r"-?\d[\d.,]*")
_MOST = 40  # rows
_BELOW = 20  # further rows, which show what data look like


def take(name: str, table: Table, given: int | None) -> None:
    """Make facts of as many rows as the user says, or as are found."""
    if "annotation_rows" in table.detected or not table.grid.rows:
        return
    if given and given >= table.grid.rows:
        raise InputError(
            f"{name} has only {counted(table.grid.rows, 'row')}, so {given:,} cannot describe the "
            "columns. Give fewer.",
            setting="annotation_rows",
        )
    rows = given if given is not None else _count(table.grid) if any(table.names) else 0
    table.detected["annotation_rows"] = rows
    if rows:
        table.describe_columns_with(rows)
        labels = [quoted(label) for label, _ in table.about_columns[-rows:] if label.strip()]
        listed = f": {some(labels, most=8)}" if labels else ""
        table.notes.append(f"Took {counted(rows, 'row')} to describe the columns{listed}.")


def _count(grid: Grid) -> int:
    label, *first = grid.pick(np.array([0]), np.arange(min(grid.width, 200))).to_pylist()
    plain = sum(bool(_NUMBER.fullmatch(cell)) for cell in first)
    if all(first) and 2 * plain >= len(first) and not naming.says_trait(label):
        return 0
    numeric, used = column_kinds(grid)
    if numeric[1:].sum() < 2:  # then only a second header shows
        heads = numeric.any() and all(first) and not plain and grid.rows > 2
        return int(heads and bool(first) and naming.says_heading(label) and label.isalpha())
    rows = np.arange(min(grid.rows, _MOST + _BELOW))
    cells = grid.pick(rows, np.arange(len(numeric)))
    values, readings = (each.reshape(len(rows), -1) for each in numbers.parse(cells))
    labels = [text.strip() for text in cells[:: len(numeric)].to_pylist()]
    shapes = [naming.without_digits(label) for label in labels]
    numeric[0], used[0] = False, False
    width, filled = numeric.sum(), readings != Reading.EMPTY
    worded = (readings == Reading.TEXT) & numeric
    found = 0
    for row in range(min(_MOST, len(rows) - 2)):
        label, own = labels[row], values[row, numeric]
        own = own[~np.isnan(own)]
        if shapes[row] in shapes[max(row + 1, len(rows) // 2) :] and not naming.says_class(label):
            break  # named like the rows of data
        words = {cells[row * len(numeric) + at].as_py() for at in np.flatnonzero(worded[row])}
        classes = bool(len(own)) and not (own % 1).any() and 2 * len(set(own)) <= len(own)
        # Rows of data have cells, such as a gene's symbol, that these rows have no use for.
        notes = used & ~numeric & filled[len(rows) // 2 :].all(axis=0)
        bare = notes.any() and not filled[row, used & ~numeric].any()
        if words and 2 * len(own) < worded[row].sum():
            full = len(words) > 1 and 4 * worded[row].sum() > 3 * width
            full &= width > 3 or naming.says_heading(label)
            if full or bare or naming.says_class(label) or (found and not label):
                found = row + 1
        elif (classes and naming.says_class(label)) or (
            classes and bare and (values[len(rows) // 2 :, numeric] % 1 > 0).any(axis=1).all()
        ):
            found = row + 1
        elif not (bare or classes or naming.says_trait(label) or not label):
            break
    return found
