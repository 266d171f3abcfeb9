"""What each cell is worth as a number, and why not."""

from enum import IntEnum
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from bioclust_gui.core.arrays import Bools, Floats
from bioclust_gui.formats.tables import strings
from bioclust_gui.formats.tables.strings import Strings

Readings = NDArray[np.uint8]


class Reading(IntEnum):
    """How a cell was read. Those before EMPTY have a value."""

    NUMBER = 0
    GROUPED = 1  # 1,200.5
    OTHER_MARK = 2  # 1,5 among decimal points, or the other way round
    LIMIT = 3  # <0.01
    EMPTY = 4
    MISSING = 5  # NA, #DIV/0!
    TEXT = 6
    UNDETECTED = 7  # <LOD, n.d.: no number, but known to be low


_EXPONENT = r"(?:[eE][+-]?\d+)?"
_PLAIN = rf"[+-]?(?:\d+\.?\d*|\.\d+){_EXPONENT}"
_GAP = "[ '’\u00a0\u2009\u202f]"
_GROUPED = (
    rf"[+-]?[1-9](?:\d{{0,2}}(?:(?:,|{_GAP})\d{{3}})+|\d?(?:,\d\d)+,\d{{3}})(?:\.\d*)?"  # or lakhs
)
_OTHER_MARK = rf"[+-]?\d*,\d+{_EXPONENT}"
_LIMIT = r"(?:[<>]=?|[≤≥])\s*"
_MISSING = (
    r"(?i)n[./, ]{0,2}[adrt][.,]?|[+-]?(?:nan|inf|infinity|∞)|<na>|null|none|nil|missing"
    r"|[-–—?.,*_/]+|#[a-zäö/0 ]+[!?]?|#+|[+-]?1[.,]#[a-z]+\d*|err:\d+"
    r"|undetermined|not (?:determined|available)"
    r"|(?-i:LNF|PLNF|PLOT[35]?|LOTSC|NIPH(?:EM)?|A[SL]M|PAMA)"  # a locus that was not called
)
_UNDETECTED = (
    r"(?i)n[./, ]{0,2}d[.,]?|-(?:inf|infinity|∞)|filtered|not detected|undetected"
    r"|(?:<\s*|below )?(?:b?dl|l?lo[dq]|bl[dq]|b[lq][oq]?[lq]|blod|mdl)|below detection(?: limit)?"
)
_PROVES_POINT = (
    rf"[+-]?(?:0?\.\d+|\d+\.(?:\d\d?|\d{{4,}})|\d{{4,}}\.\d+|\d+\.\d+[eE][+-]?\d+"
    rf"|\d{{1,3}}(?:(?:,|{_GAP})\d{{3}})+\.\d+|\d{{1,3}}(?:,\d{{3}}){{2,}}){_EXPONENT}"
)


def parse(cells: Strings, decimal: str = ".") -> tuple[Floats, Readings]:
    """Each cell's value, NaN if it has none, and how it was read."""
    cells = _with_points(cells, decimal)
    data, edges = strings.letters(cells)
    empty = edges[1:] == edges[:-1]
    plain = ~empty & strings.bytes_among(data, edges[1:] - 1, b"0123456789")
    plain &= strings.bytes_among(data, edges[:-1], b"0123456789-+.")
    try:
        values = _cast(cells, plain)
    except pa.ArrowInvalid:  # something such as a date only looked like a number
        plain = strings.matches(cells, _PLAIN)
        values = _cast(cells, plain)
    readings = empty * np.uint8(Reading.EMPTY)
    odd = np.flatnonzero(~(plain | empty))
    if len(odd):
        codes, texts = strings.distinct(strings.take(cells, odd))
        found = _parse_few(*texts.to_pylist()) if len(texts) <= 8 else _parse_odd(texts)
        values[odd], readings[odd] = found[0][codes], found[1][codes]
    infinite = np.isinf(values)
    values[infinite], readings[infinite] = np.nan, Reading.MISSING
    return values, readings


def is_value(readings: Readings) -> Bools:
    return readings < Reading.EMPTY


def proves_mark(cells: Strings, decimal: str) -> Bools:
    """Which cells are numbers only with that decimal mark: 1.5 is, but 1.500 is not."""
    return strings.matches(_with_points(cells, decimal), rf"\s*(?:{_LIMIT})?{_PROVES_POINT}\s*%?")


def _with_points(cells: Strings, decimal: str) -> Strings:
    return cells if decimal == "." else strings.translated(cells, b",.", b".,")


def _cast(cells: Strings, wanted: Bools) -> Floats:
    if wanted.all():
        return strings.to_numpy(cells.cast(pa.float64()), np.float64).copy()
    values = np.full(len(cells), np.nan)
    where = np.flatnonzero(wanted)
    values[where] = strings.to_numpy(strings.take(cells, where).cast(pa.float64()), np.float64)
    return values


@lru_cache(maxsize=64)
def _parse_few(*texts: str) -> tuple[Floats, Readings]:
    """Block after block holds the same NA, and Arrow compiles its patterns on each call."""
    return _parse_odd(strings.from_texts(texts))


def _parse_odd(cells: Strings) -> tuple[Floats, Readings]:
    cells = pc.replace_substring(pc.utf8_trim_whitespace(cells), "−", "-")
    if strings.matches(cells, ".*[０-９].*").any():  # as East Asian keyboards type them
        for wide, usual in zip("０１２３４５６７８９．－", "0123456789.-", strict=True):
            cells = pc.replace_substring(cells, wide, usual)
    readings = np.full(len(cells), Reading.TEXT, np.uint8)
    readings[strings.lengths(cells) == 0] = Reading.EMPTY
    readings[strings.matches(cells, _MISSING)] = Reading.MISSING
    readings[strings.matches(cells, _UNDETECTED)] = Reading.UNDETECTED
    cells = pc.replace_substring_regex(cells, r"^INF-(\d+)$", r"\1")  # a newly inferred allele
    values = np.full(len(cells), np.nan)
    where = np.flatnonzero(strings.matches(cells, rf"(?:{_LIMIT})?[-+.,]*\d.*"))
    if not len(where):
        return values, readings
    cells = strings.take(cells, where)
    limit = strings.matches(cells, _LIMIT + ".*")
    cells = pc.utf8_trim(cells, "<>=≤≥% \u00a0\u202f")
    for reading, pattern, old, new in (
        (Reading.OTHER_MARK, _OTHER_MARK, ",", "."),
        (Reading.GROUPED, _GROUPED, f",|{_GAP}", ""),  # later, so that it wins 1,200
        (Reading.NUMBER, _PLAIN, "", ""),
    ):
        found = np.flatnonzero(strings.matches(cells, pattern))
        if len(found):
            tidy = strings.take(cells, found)
            tidy = pc.replace_substring_regex(tidy, old, new) if old else tidy
            values[where[found]] = strings.to_numpy(tidy.cast(pa.float64()), np.float64)
            readings[where[found]] = np.where(limit[found], Reading.LIMIT, reading)
    return values, readings
