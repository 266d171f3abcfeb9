"""Export a table that is given as named columns."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.work import Work
from bioclust_gui.formats.export import _style, _write
from bioclust_gui.formats.tables import strings
from bioclust_gui.formats.tables.names import made_distinct
from bioclust_gui.formats.writers.output_table import OutputTable, Part, number_texts


def export_columns(
    dataset: Dataset, title: str, columns: Sequence[tuple[str, np.ndarray]], path: Path
) -> Work[int]:
    """Each column holds numbers or str objects."""
    style, arrays = _style(dataset), [values for _, values in columns]
    numeric = [values.dtype != object for values in arrays]

    def part(which: slice) -> Part:
        tables = [
            number_texts(own[which], style["decimal"]) if number else strings.from_texts(own[which])
            for own, number in zip(arrays, numeric, strict=True)
        ]
        return Part(len(tables[0]), tables)

    header = made_distinct(name for name, _ in columns)
    plain = all(word.isascii() for own in arrays if own.dtype == object for word in own)
    table = OutputTable(title, header, len(arrays[0]), part, numeric, plain, **style)
    return (yield from _write(dataset, path, [table]))
