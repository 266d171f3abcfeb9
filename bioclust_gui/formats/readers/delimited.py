"""Text with a separator between its cells: CSV, TSV and aligned columns."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from operator import call
from typing import Any

from bioclust_gui.compute.threads import each
from bioclust_gui.core.work import Work
from bioclust_gui.formats import chunks, limits
from bioclust_gui.formats.readers.format import Reader
from bioclust_gui.formats.source import Source
from bioclust_gui.formats.tables import separator as separators
from bioclust_gui.formats.tables import strings
from bioclust_gui.formats.tables.records import Records, split
from bioclust_gui.formats.tables.table import Table
from bioclust_gui.formats.tables.tabulate import tabulate


def read_records(source: Source, usual: str | None = None) -> Work[Records]:
    """Split at the separator that the user gave, the usual one, or else the one detected."""
    given = source.overrides.get("separator")
    separator = separators.named(given) if given else usual or separators.detect(source.top)
    splitter = partial(split, separator=separator)
    texts, blocks = source.blocks(), []
    closed, rows, cells = True, 0, 0

    def next_batch() -> list[bytes]:
        return list(islice(texts, chunks.parts_per_step()))

    batch = list(islice(texts, 1))
    while batch:
        # One thread reads ahead while the others split.
        jobs: list[Callable[[], Any]] = [next_batch, *(partial(splitter, text) for text in batch)]
        ahead, *done = each(call, jobs)
        for block in done:
            blocks.append(block)
            rows, cells = rows + len(block), cells + len(block.values)
            limits.ROWS.check(source.name, rows)
            limits.CELLS.check(source.name, cells)
            limits.COLUMNS.check(source.name, int(strings.lengths(block).max()))
        closed = batch[-1].endswith((b"\n", b"\r")) or source.path is None
        batch = ahead
        yield source.progress()
    return Records(blocks, separator, closed)


def to_table(source: Source, records: Records, header_row: int | None = None) -> Work[Table]:
    """The header row is the format's own, which the user's setting overrules."""
    given = {"header_row": header_row, **source.overrides}
    table = yield from tabulate(source.name, records, given, not source.partial)
    table.detected["separator"] = separators.name_of(records.separator)
    return table


def _read(source: Source) -> Work[Table]:
    records = yield from read_records(source)
    return (yield from to_table(source, records))


FORMAT = Reader(lambda source: True, _read)
