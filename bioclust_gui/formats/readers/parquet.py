"""Parquet. Numbers stay numbers, and every other type becomes text."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bioclust_gui.core.errors import InputError
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.formats import limits
from bioclust_gui.formats.readers.format import Reader
from bioclust_gui.formats.source import Source
from bioclust_gui.formats.tables.table import Table
from bioclust_gui.formats.tables.tabulate import no_rows
from bioclust_gui.formats.typed_columns import typed_table

_MAGIC = b"PAR1\x15"  # with the first byte of what follows, since PAR1 is a gene too
_PREVIEW_ROWS = 500
_BATCH_CELLS = 2_000_000
_UNNAMED_INDEX = "__index_level_0__"  # as pandas stores row names, after the other columns


def _read(source: Source) -> Work[Table]:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(source.rewound())
        header, rows = file.schema_arrow.names, file.metadata.num_rows
        if not rows or not header:
            raise no_rows(source.name)
        limits.ROWS.check(source.name, rows)
        limits.COLUMNS.check(source.name, len(header))
        limits.CELLS.check(source.name, rows * len(header))
        step = _PREVIEW_ROWS if source.preview else max(_PREVIEW_ROWS, _BATCH_CELLS // len(header))
        parts: list[list[NDArray[Any]]] = []
        for batch in file.iter_batches(step, use_threads=False):
            parts.append([_plain(column) for column in batch.columns])
            yield Progress(f"Reading {source.name}", min(1, len(parts) * step / rows))
            if source.preview:
                source.partial = len(batch) < rows
                break
        columns = [np.concatenate(pieces) for pieces in zip(*parts, strict=True)]
        if len(columns) != len(header) or len({*map(len, columns)}) > 1:
            raise ValueError("the columns do not fit the schema")
        stored = (file.schema_arrow.pandas_metadata or {}).get("index_columns", ())
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(
            f"{source.name} is a Parquet file that is damaged or cut short. Copy it again."
        ) from error
    index = [at for at, name in enumerate(header) if name in stored]
    order = index + [at for at in range(len(header)) if at not in index]
    header = ["id" if header[at] == _UNNAMED_INDEX else header[at] for at in order]
    return (yield from typed_table(header, [columns[at] for at in order], bool(index)))


def _plain(column: pa.Array) -> NDArray[Any]:
    kind = column.type
    if pa.types.is_decimal(kind):
        column = column.cast(pa.float64())
    elif not pa.types.is_integer(kind) and not pa.types.is_floating(kind):
        try:
            column = column.cast(pa.large_string()).fill_null("")
        except pa.ArrowException:  # lists, or bytes that are no text
            return np.array(["" if cell is None else str(cell) for cell in column.tolist()], object)
    return column.to_numpy(zero_copy_only=False)


FORMAT = Reader(lambda source: source.magic.startswith(_MAGIC), _read)
