"""Numbers such as -999 that stand for a missing value, and cells such as (1.5)."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from bioclust_gui.compute.threads import each
from bioclust_gui.core.arrays import Bools, Floats
from bioclust_gui.core.errors import Remedy
from bioclust_gui.core.parameters import NO_CODE
from bioclust_gui.core.question import QuestionError
from bioclust_gui.core.wording import counted
from bioclust_gui.formats.chunks import row_parts
from bioclust_gui.formats.tables import numbers, strings
from bioclust_gui.formats.tables.numbers import Reading
from bioclust_gui.formats.tables.parsed_columns import ParsedColumns
from bioclust_gui.formats.tables.table import Table
from bioclust_gui.formats.wording import quoted, some

_NINES = [float("9" * digits + tail) for digits in range(3, 10) for tail in ("", ".9", ".99")]
_HIGH, _LOW = np.array(_NINES), -np.array([9, 99, 99.9, 99.99, *_NINES])
_FAR = 3  # times the range of a column's other values
_WIDE = 50  # columns, among which some count will be a lone 999 by chance
_BRACKETED = r"\s*(?:\(\d[\d.,]*\)|\d[\d.,]*-)\s*"


def blank(table: Table, found: ParsedColumns, codes: Sequence[float]) -> None:
    for code in codes:
        rows, at = np.nonzero(found.values == code)
        if len(rows):
            found.reread(rows, at, np.nan, Reading.MISSING)
            told = (
                f"The value {code:.15g} was taken to mean missing ({counted(len(rows), 'cell')})."
            )
            table.notes.append(told)
            table.account.append(told)


def recognised(name: str, names: Sequence[str], found: ParsedColumns, wanted: Bools) -> list[float]:
    """The codes in the wanted columns that can be nothing else. Asks about any that could."""
    lowest, highest = _extremes(found.values)
    for at in np.flatnonzero(wanted & (lowest == -np.inf)):
        column = found.values[:, at]
        lowest[at] = column.min(where=np.isfinite(column), initial=np.inf)
    sure, unsure = [], {}
    for extremes, codes in ((lowest, _LOW), (highest, _HIGH)):
        for code in np.intersect1d(extremes[wanted], codes).tolist():
            if code > 0 and wanted.sum() > _WIDE and (highest[wanted] > code).any():
                continue
            columns = np.flatnonzero(wanted & (extremes == code))[:_WIDE]
            verdicts = {int(at): _stands_apart(found.values[:, at], code) for at in columns}
            apart = [names[found.columns[at]] for at, verdict in verdicts.items() if verdict]
            if apart and code <= -999 and False not in verdicts.values():
                sure.append(code)
            elif apart:
                unsure[f"{code:.15g}"] = apart
    if unsure:
        codes_seen = " and ".join(unsure)
        where = some(list(dict.fromkeys(column for named in unsure.values() for column in named)))
        all_codes = (*(f"{code:.15g}" for code in sure), *unsure)
        raise QuestionError(
            f"In {name}, {codes_seen} lies far from the other values of {where}, as a code for a "
            f"missing value would. Give it as the missing code, or give none if it is real.",
            "missing_code",
            Remedy(f"{codes_seen} means missing", {"missing_code": all_codes}),
            Remedy(
                f"{codes_seen} is a real value",
                {"missing_code": all_codes[: len(sure)] or (NO_CODE,)},
            ),
        )
    return sure


def _extremes(values: Floats) -> tuple[Floats, Floats]:
    """Each column's. numpy reduces long rows fastest, so several are laid end to end."""
    width = values.shape[1]

    def of_part(rows: slice) -> list[Floats]:
        part = values[rows]
        fold = max(1, min(len(part), 1024 // width))
        whole = len(part) - len(part) % fold
        folded, rest = part[:whole].reshape(-1, fold * width), part[whole:]
        return [
            pick.reduce(np.vstack([pick.reduce(folded).reshape(fold, width), rest]))
            for pick in (np.fmin, np.fmax)
        ]

    lows, highs = zip(*each(of_part, row_parts(len(values), width, 250_000)), strict=True)
    return np.fmin.reduce(lows), np.fmax.reduce(highs)


def _stands_apart(column: Floats, code: float) -> bool | None:
    """None if there are too few other values to tell."""
    others = column[np.isfinite(column) & (column != code)]
    if len(others) < 3:
        return None
    repeats, gap, spread = (column == code).sum(), np.abs(others - code).min(), np.ptp(others)
    if code < 0 <= others.min():
        return bool(code < -9 or repeats > 1)
    return bool(code != -9 and gap > spread * (_FAR if repeats < 3 else 0.5))


def read_bracketed(name: str, table: Table, found: ParsedColumns, given: str | None) -> None:
    """Brackets mean a negative number to an accountant, but an error or a flag to a biologist."""
    if given == "missing":
        return
    for at in np.flatnonzero((found.numbered > 0) & (found.tally[Reading.TEXT] > 0))[:2000]:
        rows = np.flatnonzero(found.readings[:, at] == Reading.TEXT)
        cells = table.grid.pick(rows, found.columns[at : at + 1])
        where = np.flatnonzero(strings.matches(cells, _BRACKETED))
        if not len(where) or len(rows) - len(where) > found.numbered[at]:
            continue
        if given is None:
            example = cells[int(where[0])].as_py()
            raise QuestionError(
                f"{name} has cells such as {quoted(example)} in row {rows[where[0]] + 1:,}, column "
                f"{table.names[found.columns[at]] or found.columns[at] + 1}. Say whether they are "
                "negative or count as missing.",
                "bracketed",
                Remedy(f"It is -{re.sub(r'[() -]', '', example)}", {"bracketed": "negative"}),
                Remedy("It counts as missing", {"bracketed": "missing"}),
            )
        digits = pc.utf8_trim(strings.take(cells, where), "()- ")
        values = -numbers.parse(digits, found.decimal)[0]
        found.reread(rows[where], np.full(len(where), at), values, Reading.NUMBER)
