"""Writing .csv and .tsv."""

import codecs
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.formats.chunks import in_steps, row_parts
from bioclust_gui.formats.tables import numbers, strings
from bioclust_gui.formats.tables.strings import Strings
from bioclust_gui.formats.writers.output_table import OutputTable, Part

_SYNC_BYTES = 8_000_000  # past this, the disk works meanwhile instead of all at the end
# Spreadsheets may trim these before they look for a formula.
_BLANK = r"[\pZ\p{Cc}\p{Cf}]"
_SUSPECT = b"=@+-" + bytes([*range(33), *range(127, 256)])  # first bytes


def write(path: Path, sheets: Iterable[OutputTable], verbatim: bool) -> Work[int]:
    """Write sheets with the same header one under the other. Returns the guarded cells."""
    guarded = 0
    with path.open("wb") as file, ThreadPoolExecutor(1) as disk:
        syncing = disk.submit(lambda: None)

        def append(encoded: tuple[NDArray[np.uint8], int]) -> None:
            nonlocal guarded, syncing
            file.write(encoded[0].data)
            guarded += encoded[1]
            if file.tell() > _SYNC_BYTES and syncing.done():
                syncing.result()
                syncing = disk.submit(os.fsync, file.fileno())

        for sheet in sheets:
            separator = sheet.separator if path.suffix.lower() == ".csv" else "\t"
            if not file.tell():
                # Excel needs the mark to see UTF-8, but older R trips on it, so ASCII has none.
                if not (sheet.ascii and all(name.isascii() for name in sheet.header)):
                    file.write(codecs.BOM_UTF8)
                append(_lines(Part(1, [strings.from_texts(sheet.header)]), separator, verbatim))
            encode = partial(_sheet_lines, sheet, separator, verbatim)
            parts = row_parts(sheet.rows, len(sheet.header))
            yield Progress("Exporting")
            yield from in_steps("Exporting", encode, parts, append)
        syncing.result()
    return guarded


def _sheet_lines(
    sheet: OutputTable, separator: str, verbatim: bool, rows: slice
) -> tuple[NDArray[np.uint8], int]:
    return _lines(sheet.part(rows), separator, verbatim)


def _lines(part: Part, separator: str, verbatim: bool) -> tuple[NDArray[np.uint8], int]:
    mark, joined, guarded = strings.scalar(separator), [], 0
    for at, cells in enumerate(part.tables):
        if not verbatim:
            cells, found = _guard(cells, None if at else part.values)
            guarded += found
        cells, width = _quote(cells, separator), len(cells) // part.rows
        joined.append(cells if width == 1 else pc.binary_join(strings.in_rows(cells, width), mark))
    joined[-1] = _between("", joined[-1], "\n")
    return strings.letters(pc.binary_join_element_wise(*joined, mark))[0], guarded


def _guard(cells: Strings, values: Floats | None) -> tuple[Strings, int]:
    """Put an apostrophe before whatever a spreadsheet would run as a formula."""
    where = np.arange(len(cells)) if values is None else np.flatnonzero(np.isnan(values))
    data, edges = strings.letters(cells)
    where = where[strings.bytes_among(data, edges[where], _SUSPECT)]
    if len(where):
        texts = pc.replace_substring_regex(strings.take(cells, where), f"^{_BLANK}+", "")
        worded = strings.starts_with(texts, b"+-") & np.isnan(numbers.parse(texts)[0])
        found = np.flatnonzero(worded | strings.starts_with(texts, b"=@"))
        where, texts = where[found], strings.take(texts, found)
    if not len(where):
        return cells, 0
    harmless = strings.matches(texts, r"(?i)[+-](?:inf|infinity|nan|[^\pL\pN]*|[\d.]+e\+?\d+)")
    harmless |= ~np.isnan(numbers.parse(texts, ",")[0]) & strings.starts_with(texts, b"+-")
    where = where[~harmless]
    return strings.replaced(cells, where, _between("'", strings.take(cells, where), "")), len(where)


def _quote(cells: Strings, separator: str) -> Strings:
    data, edges = strings.letters(cells)
    special = data == ord(separator)
    if data.min(initial=255) <= ord('"'):  # never so in a block of plain numbers
        special |= (data == ord('"')) | (data == ord("\n")) | (data == ord("\r"))
    if not special.any():
        return cells
    owners = np.searchsorted(edges, np.flatnonzero(special), side="right") - 1
    where = owners[np.diff(owners, prepend=-1) > 0]
    doubled = pc.replace_substring(strings.take(cells, where), '"', '""')
    return strings.replaced(cells, where, _between('"', doubled, '"'))


def _between(before: str, cells: Strings, after: str) -> Strings:
    first, last, nothing = strings.from_texts([before, after, ""])
    return pc.binary_join_element_wise(first, cells, last, nothing)
