"""Facts about rows or columns, in the form that a coloured bar shows."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.dataset import Dataset, TextTable

MOST_NUMERIC_CATEGORIES = 8
MOST_CATEGORIES = 12  # in an annotation that is shown unasked
MOST_UNASKED = 4
MOST_OFFERED = 100


@dataclass(frozen=True, eq=False)
class Annotation:
    name: str
    codes: Ints  # each item's place among the texts, or -1
    texts: list[str]
    numbers: Floats | None = None  # what the texts stand for, if they are a quantity

    def of(self, items: Ints) -> "Annotation":
        return replace(self, codes=self.codes[items])

    def text(self, item: int) -> str:
        return self.texts[code] if (code := self.codes[item]) >= 0 else ""


def annotation(table: TextTable, name: str, rows: Ints) -> Annotation:
    """Of some rows, where -1 stands for an item that the table lacks. Numbers sort by value."""
    codes, texts = table.groups(name)
    codes = np.append(codes, -1)[rows]
    used = np.flatnonzero(np.bincount(codes + 1, minlength=1)[1:])
    numbers = None
    with suppress(ValueError):
        values = np.array([float(texts[at]) for at in used.tolist()])
        used = used[np.argsort(values)]
        if len(used) > MOST_NUMERIC_CATEGORIES and np.isfinite(values).all():
            numbers = np.sort(values)
    renumbered = np.full(len(texts) + 1, -1)
    renumbered[used] = np.arange(len(used))
    return Annotation(name, renumbered[codes], [texts[at] for at in used.tolist()], numbers)


def offered(dataset: Dataset) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The annotations of the rows and of the columns. A sample sheet's are the last."""
    of_columns = dataset.column_table.names if dataset.column_table else ()
    return dataset.annotations[-MOST_OFFERED:], of_columns[-MOST_OFFERED:]


def telling(table: TextTable, names: list[str], rows: Ints) -> tuple[str, ...]:
    """Those that put most of these rows into a few groups."""
    rows, found = rows[:: len(rows) // 2000 + 1], []
    for name in names:
        texts = list(filter(None, table.text(name, rows[rows >= 0])))
        distinct = len(set(texts))
        if 1 < distinct <= min(MOST_CATEGORIES, len(texts) - 1) and 2 * len(texts) >= len(rows):
            found.append(name)
    return tuple(found[-MOST_UNASKED:])
