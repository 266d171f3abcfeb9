"""Writing .xlsx. Text is always stored as text, so nothing can run as a formula."""

import math
import re
import tempfile
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from bioclust_gui.core.errors import InputError
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.formats.chunks import row_parts
from bioclust_gui.formats.tables import strings
from bioclust_gui.formats.writers.output_table import OutputTable

ROWS, COLUMNS, CHARACTERS = 1_048_576, 16_384, 32_767
# What a spreadsheet can show as it was typed: not 007, <0.01 or an ID of sixteen digits.
_PLAIN = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:[.,](\d+))?([eE][+-]?\d+)?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:\D\d{3})+(?:[.,]\d+)?")


def check_size(rows: int, columns: int) -> None:
    if rows >= ROWS or columns > COLUMNS:
        raise InputError(
            f"A table of {rows:,} rows and {columns:,} columns is too large for .xlsx, which holds "
            f"{ROWS - 1:,} rows and {COLUMNS:,} columns. Export it as CSV (.csv)."
        )


def write(path: Path, sheets: Iterable[OutputTable]) -> Work[int]:
    """Sheets with the same title are written one under the other."""
    import xlsxwriter

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        book = xlsxwriter.Workbook(path, options)
        places = cache(lambda count: book.add_format({"num_format": "0." + "0" * count}))
        written: dict[str, int] = {}
        try:
            for sheet in sheets:
                if sheet.title not in written:
                    _add_page(book, sheet)
                top = written.get(sheet.title, 1)
                check_size(top - 1 + sheet.rows, len(sheet.header))
                yield from _fill(book.get_worksheet_by_name(sheet.title), sheet, top, places)
                written[sheet.title] = top + sheet.rows
            yield Progress("Packing the workbook")
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError behind it
        finally:
            for page in book.worksheets():  # still open if the work was cancelled
                page.row_data_fh.close()
    return 0


def _add_page(book: Any, sheet: OutputTable) -> None:
    page, bold = book.add_worksheet(sheet.title), book.add_format({"bold": True})
    page.freeze_panes(1, 0)
    for column, name in enumerate(sheet.header[:COLUMNS]):
        page.set_column(column, column, min(30, max(10, len(name) + 2)))
        _write_text(page, 0, column, name, bold)


def _fill(page: Any, sheet: OutputTable, top: int, places: Callable[[int], Any]) -> Work[None]:
    width = len(sheet.header)
    for rows in row_parts(sheet.rows, width, 4_000):
        yield Progress("Exporting", rows.start / sheet.rows)
        part = sheet.part(rows)
        cells = strings.side_by_side(part.tables, part.rows)
        values = np.full((part.rows, width), np.nan)
        if part.values is not None:
            values[:, : part.values.shape[1]] = part.values
        for at, (text, value) in enumerate(
            zip(cells.tolist(), values.ravel().tolist(), strict=True)
        ):
            row, column = divmod(at + (top + rows.start) * width, width)
            number = _as_number(text, value) if sheet.numeric[column] else None
            if number:
                page.write_number(row, column, number[0], places(number[1]) if number[1] else None)
            elif text:
                _write_text(page, row, column, text)


def _as_number(text: str, read_as: float) -> tuple[float, int] | None:
    """The number that a cell shows, and how many decimals it needs to keep its last zeros."""
    plain = _PLAIN.fullmatch(text.strip())
    value = float(plain[0].replace(",", ".")) if plain else math.nan
    if value != read_as and math.isfinite(read_as) and _GROUPED.fullmatch(text):
        return read_as, 0
    if not plain or not math.isfinite(value):
        return None
    return value, len(plain[1]) if plain[1] and plain[1].endswith("0") and not plain[2] else 0


def _write_text(page: Any, row: int, column: int, text: str, style: Any = None) -> None:
    if len(text) > CHARACTERS:
        raise InputError(
            f"The cell in row {row:,}, column {column + 1:,} is too long for .xlsx, which holds "
            f"{CHARACTERS:,} characters in a cell. Export the table as CSV (.csv)."
        )
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter takes this for its markup
        page.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    else:
        page.write_string(row, column, text, style)
