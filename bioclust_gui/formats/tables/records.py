"""Splitting text into records: lists of cells, of any length, one for each line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bioclust_gui.formats.options import ALIGNED
from bioclust_gui.formats.tables import strings
from bioclust_gui.formats.tables.strings import Lists

SPACED = (" ", ALIGNED)
# While a line is split, bytes that UTF-8 never uses stand in for what is inside quotes.
_STAND_INS = b"\xf8\xf9\xfa\xfb"
_BREAK, _NOTHING = b"\xfe", b"\xff"


class Records:
    """All records of a file in blocks, blank lines and comments included."""

    def __init__(self, blocks: Sequence[Lists], separator: str = "", closed: bool = True) -> None:
        self.blocks = blocks
        self.separator = separator
        self.closed = closed  # whether the last line has its line end
        self.count = sum(map(len, blocks))

    def parts(self, start: int, stop: int) -> Iterator[tuple[int, Lists]]:
        """The blocks of that range, each with the position of its first record."""
        at = 0
        for block in self.blocks:
            part = block[max(0, start - at) : max(0, stop - at)]
            if len(part):
                yield max(at, start), part
            at += len(block)

    def until(self, stop: int) -> "Records":
        blocks = [part for _, part in self.parts(0, stop)]
        return Records(blocks, self.separator, self.closed or stop < self.count)

    def cells(self, record: int) -> list[str]:
        return next(self.parts(record, record + 1))[1].flatten().to_pylist()

    def text(self, record: int) -> str:
        mark = self.separator if len(self.separator) == 1 else " "
        return mark.join(self.cells(record)).strip(mark + " ")


def split(text: bytes, separator: str) -> Lists:
    """Split whole lines. A quote counts only if it encloses a whole cell: 5" pot is plain text."""
    special = b"\r\n" + (b" \t" if separator in SPACED else separator.encode())
    stand_ins = _STAND_INS[: len(special)]
    hidden = False
    if b'"' in text:
        text, hidden = _unquote(text, special, stand_ins)
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    whole = strings.from_buffer(text, [0, len(text) - text.endswith(b"\n")])
    lines = pc.split_pattern(whole, "\n").flatten()
    if separator == " ":
        records = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
    elif separator == ALIGNED:
        records = pc.split_pattern_regex(pc.ascii_trim_whitespace(lines), r"\s{2,}|\t")
    else:
        records = pc.split_pattern(lines, separator)
    if not hidden:
        return records
    cells = strings.translated(records.flatten(), stand_ins, special)
    cells = strings.blanked(cells, strings.starts_with(cells, _NOTHING))
    return pa.ListArray.from_arrays(strings.from_numpy(strings.bounds(records)), cells)


def _unquote(text: bytes, special: bytes, stand_ins: bytes) -> tuple[bytes, bool]:
    """Take the quotes off cells, and say whether their contents now hold stand-ins."""
    ends = "".join(f"\\x{byte:02x}" for byte in special)
    spaced = b" " in special
    simple = f'(?:"[^"{ends}]{"+" if spaced else "*"}"|[^"{ends}]*)'
    whole = strings.from_buffer(text, [0, len(text)])
    if strings.matches(whole, f"(?:{simple}[{ends}])*{simple}")[0]:
        return text.replace(b'"', b""), False
    opening = f'"(?:(?<![^{ends}]")|(?<=[{ends}] "))'
    closing = f'"(?=[{ends}]|\\Z)' if spaced else f'"(?= *(?:[{ends}]|\\Z))'
    pieces = re.split(f'{opening}([^"]*(?:""[^"]*)*){closing}'.encode(), text)
    if len(pieces) == 1:
        return text, False
    inside = _BREAK.join(pieces[1::2]).replace(b'""', b'"')
    contents = inside.translate(bytes.maketrans(special, stand_ins)).split(_BREAK)
    if spaced:
        contents = [content or _NOTHING for content in contents]
    elif b"\n" in inside or b"\r" in inside:
        for at in _stray_pairs(pieces, special[-1:]):
            contents[at] = b'"' + pieces[2 * at + 1] + b'"'
    pieces[1::2] = contents
    return b"".join(pieces), True


def _stray_pairs(pieces: list[bytes], separator: bytes) -> Iterator[int]:
    """The quoted stretches that are no cell, but whole rows between two ditto marks.

    Every line that they touch must be a full row as it stands, and the first like the last.
    Tab-separated text has no standard for quotes, so there they need not be alone in their cells.
    `pieces` are the stretches outside and inside quotes in turn.
    """
    outside, end, usual = b"".join(pieces[::2]).replace(b"\r", b"\n"), 0, 0
    for at, inside in enumerate(pieces[1::2]):
        end += len(pieces[2 * at])
        lines = re.split(rb"\r\n|[\r\n]", inside)
        if len(lines) == 1 or not re.search(re.escape(separator) + rb"\s*-?\d", inside):
            continue
        alone = lines[0][:1] in (b"", separator) and lines[-1][-1:] in (b"", separator)
        if alone or separator == b"\t":
            if not usual:
                widths = Counter(line.count(separator) for line in outside.split(b"\n") if line)
                usual = max(widths, key=lambda width: width * widths[width], default=0)
            stop = outside.find(b"\n", end)
            lines[0] = outside[outside.rfind(b"\n", 0, end) + 1 : end] + lines[0]
            lines[-1] += outside[end : stop if stop >= 0 else None]
            full = all(line.count(separator) == usual for line in lines)
            if full and _kinds(lines[0], separator) == _kinds(lines[-1], separator):
                yield at


def _kinds(line: bytes, separator: bytes) -> list[tuple[bool, bool]]:
    """Whether each cell is filled, and whether it looks like a number."""
    cells = line.split(separator)
    return [(bool(cell), bool(re.fullmatch(rb"[-+\d., ]+|NA", cell))) for cell in cells]


def padded(records: Lists, width: int) -> strings.Strings:
    """The records' cells row after row, each record cut or filled out to the width."""
    cells, lengths = records.flatten(), strings.lengths(records)
    if (lengths == width).all():
        return cells
    columns = np.arange(width)
    starts = np.cumsum(lengths) - lengths
    order = np.where(columns < lengths[:, None], starts[:, None] + columns, len(cells))
    return strings.take(pa.concat_arrays([cells, strings.from_texts([""])]), order)
