"""Where a table ends, above its footnotes.

A line that could be either is a row: an extra row without values costs nothing, a lost one does.
"""

import re

import numpy as np

from bioclust_gui.formats.tables import summary_rows
from bioclust_gui.formats.tables.layout import Excerpt, Top
from bioclust_gui.formats.tables.records import Records

_TAIL = 100  # records
_SENTENCE = 4  # words more than any row's name has
_REMARK = re.compile(
    r":(?:\s|$)|^#(?!\d)|^[!*©†‡\x1a]|^[-=_`~]{3}|^//|^(?i:end)(?: of |$)|^\(?\d+ rows"
)


def end_of_table(records: Records, start: int, top: Top) -> int:
    """The position after the last row."""
    for stop in range(
        _before_placeholders(records, start), start, -_TAIL
    ):  # a sheet may end in many blank rows
        tail = Excerpt(records, np.arange(max(start, stop - _TAIL), stop))
        if tail.filled.any():
            break
    else:
        return start
    rows = np.flatnonzero(~tail.blank).tolist()
    solid = np.flatnonzero(2 * tail.valued.sum(axis=1) > top.usual)
    last_solid = solid[-1] if len(solid) else rows[max(0, len(rows) - 2)]
    airy = tail.blank[:last_solid].sum() > len(rows) / 2  # then a blank line means nothing
    while len(rows) > 1:
        apart = not airy and bool(tail.blank[last_solid : rows[-1]].any())
        if not _is_footnote(tail, rows[-1], top, apart):
            break
        rows.pop()
    return int(tail.positions[rows[-1]]) + 1


def _before_placeholders(records: Records, start: int) -> int:
    """An instrument that is stopped early writes 0:00:00 for each reading that was to come."""
    last = records.text(records.count - 1) if start < records.count else ""
    stop = records.count
    if re.fullmatch(r"0+(?::00)+", last):
        while stop > start + 1 and records.text(stop - 1) == last:
            stop -= 1
    return stop


def _is_footnote(tail: Excerpt, row: int, top: Top, apart: bool) -> bool:
    """`apart` says that a blank line lies under the last full one."""
    numeric = np.flatnonzero(top.numeric[: tail.filled.shape[1]])
    label, filled, labels = tail.label(row), int(tail.filled[row].sum()), top.labels
    even, words = tail.widths[row] == top.width, tail.text[row, numeric]
    values = int(tail.valued[row, numeric].sum())
    if even and values and re.fullmatch(summary_rows.NAME, label):
        return False
    if even and len(numeric) and top.is_like_a_name(label):
        return False
    remark = bool(_REMARK.search(label))
    remark &= 2 * sum(bool(_REMARK.search(other)) for other in labels) <= len(labels)
    if values:  # such as "Rows: 150"
        few = 2 * values <= top.usual and filled < top.used.sum() and tail.text[row].any()
        return bool(few and (remark or (not even and (apart or words.any()))))
    if not len(numeric) or top.used.sum() == 1:
        return remark and (apart or (filled == 1 and " " in label))
    if even and filled >= top.used.sum():
        return bool(words.all()) and (remark or apart)
    if tail.filled[row, numeric].any() and not words.any():  # such as NA
        return False
    if even and not remark and _has_known_annotation(tail, row, top):
        return False
    if apart or remark:
        return True
    more_words = len(label.split()) - max(len(other.split()) for other in labels)
    if not even:
        return bool(words.any()) or more_words > 0
    return filled == 1 and more_words >= (2 if label.endswith(".") else _SENTENCE)


def _has_known_annotation(tail: Excerpt, row: int, top: Top) -> bool:
    """Whether a line repeats a word, such as a site, that rows of data have in that column."""
    words = {(at, cell) for at, cell in enumerate(tail.cells(row)) if tail.text[row, at]}
    return any(words & set(enumerate(top.cells(at))) for at in np.flatnonzero(top.core)[-50:])
