"""Splitting text into records: lists of cells, of any length, one for each line."""

import re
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
# What lies between two ditto marks, or two stray quotes in a TSV, is rows and not one long cell.
_ROWS = r"(?=[{0}\r\n].*[{0}\n]\Z).*{0}-?\d|.*(?={0})\t-?\d[\d.]*[\t\r\n]"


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
    elif b"\n" in inside:
        rows = re.compile(_ROWS.format(f"\\x{special[-1]:02x}").encode(), re.DOTALL).match
        contents = [
            b'"' + raw + b'"' if b"\n" in raw and rows(raw) else content
            for raw, content in zip(pieces[1::2], contents, strict=True)
        ]
    pieces[1::2] = contents
    return b"".join(pieces), True


def padded(records: Lists, width: int) -> strings.Strings:
    """The records' cells row after row, each record cut or filled out to the width."""
    cells, lengths = records.flatten(), strings.lengths(records)
    if (lengths == width).all():
        return cells
    columns = np.arange(width)
    starts = np.cumsum(lengths) - lengths
    order = np.where(columns < lengths[:, None], starts[:, None] + columns, len(cells))
    return strings.take(pa.concat_arrays([cells, strings.from_texts([""])]), order)
