"""FCS 2.0 to 3.1, from flow and mass cytometers. Values are as stored, without compensation."""

import re
from collections.abc import Mapping
from typing import IO, Any

import numpy as np

from bioclust_gui.core.errors import InputError
from bioclust_gui.core.work import Work
from bioclust_gui.formats import limits
from bioclust_gui.formats.chunks import in_steps, row_parts
from bioclust_gui.formats.readers.format import Convention, Reader
from bioclust_gui.formats.source import Source
from bioclust_gui.formats.tables import strings
from bioclust_gui.formats.tables.grid import TextGrid
from bioclust_gui.formats.tables.table import Table

_BOOKKEEPING = (
    r"(?:hdr-\w+|t(?:ime|lsw|msw)|file ?n\w*|sample ?id)\b.*"
    r"|(?:event|cell)[ _-]?(?:length|count|n\w*|#)"
    r"|event|center|offset|width|residual|beaddist|bc_\w+|sort.*|.*\btime"
)
_SCATTER = r"(?:[a-z]?[fs]sc|[fs]s\b|forward|side|light ?loss).*"
_PREVIEW_EVENTS = 500


def _read(source: Source) -> Work[Table]:
    stream = source.rewound()
    try:
        keywords, start, announced = _keywords(stream)
        numbers = range(1, min(int(keywords["par"]), len(keywords)) + 1)
        layout = _event_layout(keywords, numbers)
        masks = [_mask(keywords, number) for number in numbers]
        events = int(keywords.get("tot") or announced // layout.itemsize)
        header = [_name(keywords[f"p{n}n"], keywords.get(f"p{n}s", "")) for n in numbers]
        logged = {n - 1 for n in numbers if float(keywords.get(f"p{n}e", "0").split(",")[0])}
        if start < 58 or events < 0:
            raise ValueError(start)
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise InputError(
            f"{source.name} is damaged, cut short, or not a list of events. Export it again from "
            "the cytometer's software, as FCS 3.0 or as CSV."
        ) from error
    limits.ROWS.check(source.name, events)
    limits.CELLS.check(source.name, events * len(header))
    if source.preview and events > _PREVIEW_EVENTS:
        events, source.partial = _PREVIEW_EVENTS, True
    stream.seek(start)
    data = stream.read(events * layout.itemsize)
    if len(data) < events * layout.itemsize:
        raise EOFError
    stored = np.frombuffer(data, layout)

    def as_text(part: slice) -> strings.Strings:
        channels = [stored[name][part] for name in layout.names or ()]
        if channels[0].ndim == 2:
            channels = [_whole(c, keywords) & mask for c, mask in zip(channels, masks, strict=True)]
        return strings.from_numbers(np.column_stack(channels))

    blocks: list[strings.Strings] = []
    parts = row_parts(events, len(header), 40_000)
    yield from in_steps(f"Reading {source.name}", as_text, parts, blocks.append)
    table = Table(header, TextGrid(blocks, len(header)), detected={"decimal": "."})
    table.measure_only(set(range(len(header))) - table.matching(_BOOKKEEPING))
    table.linear_channels = table.measurements - table.matching(_SCATTER) - logged
    if logged:
        table.notes.append("Channels recorded on a logarithmic scale are kept on that scale.")
    if {"spill", "spillover", "comp"} & keywords.keys():
        table.notes.append("The file's compensation matrix is not applied.")
    if keywords.get("nextdata", "").strip("0"):
        table.notes.append("The file holds several data sets, of which this is the first.")
    return table


def _keywords(stream: IO[bytes]) -> tuple[dict[str, str], int, int]:
    """The TEXT segment in lower case and without $, and the DATA segment's start and length."""
    header = stream.read(58)
    first, last, start, end = (int(header[at : at + 8].strip() or 0) for at in (10, 18, 26, 34))
    stream.seek(max(first, 58))
    text = stream.read(max(0, last + 1 - first)).decode(errors="replace")
    mark = text[0]
    # A doubled delimiter stands for itself, but some instruments also write empty values so.
    for fields in (text[1:].replace(2 * mark, "\0").split(mark), text[1:].split(mark)):
        pairs = zip(fields[::2], fields[1::2], strict=False)
        keywords = {k.strip("$ ").lower(): v.replace("\0", mark).strip() for k, v in pairs}
        if not any(f"{mark}$" in value or value.startswith("$") for value in keywords.values()):
            break
    if not start or not end:  # too large for the header
        start, end = int(keywords["begindata"]), int(keywords["enddata"])
    return keywords, start, end + 1 - start


def _is_little_endian(keywords: Mapping[str, str]) -> bool:
    order = re.sub(r"\D", "", keywords["byteord"])
    if order not in "12345678" and order not in "87654321":
        raise ValueError(order)
    return order.startswith("1")


def _event_layout(keywords: Mapping[str, str], numbers: range) -> np.dtype[Any]:
    kind, order = keywords["datatype"].upper(), "<" if _is_little_endian(keywords) else ">"
    if keywords.get("mode", "L").upper() != "L" or not numbers:
        raise ValueError("histograms")
    if kind != "I":
        return np.dtype([(f"p{n}", order + {"F": "f4", "D": "f8"}[kind]) for n in numbers])
    bits = [int(keywords[f"p{n}b"]) for n in numbers]
    if not set(bits) <= set(range(8, 65, 8)):
        raise ValueError(bits)
    return np.dtype([(f"p{n}", "u1", (bits[n - 1] // 8,)) for n in numbers])


def _whole(octets: np.ndarray, keywords: Mapping[str, str]) -> np.ndarray:
    """Unsigned integers of any number of bytes."""
    weights = np.uint64(256) ** np.arange(octets.shape[1], dtype=np.uint64)
    return octets @ (weights if _is_little_endian(keywords) else weights[::-1])


def _mask(keywords: Mapping[str, str], number: int) -> np.uint64:
    """Bits above a channel's range are flags, not part of its value."""
    span = int(float(keywords.get(f"p{number}r") or 0)) if keywords["datatype"] in "Ii" else 0
    return np.uint64((1 << min(64, (span - 1).bit_length() if span > 1 else 64)) - 1)


def _name(detector: str, marker: str) -> str:
    telling = marker and marker != detector
    plain = re.fullmatch(f"{_SCATTER}|{_BOOKKEEPING}", detector, re.IGNORECASE)
    return f"{marker} ({detector})" if telling and not plain else detector


def _is_exported(table: Table) -> bool:
    return not table.measurements and table.has(r"FSC[-. _][AHW].*|Event_length")


def _apply_exported(table: Table) -> None:
    table.bookkeeping |= table.matching(_BOOKKEEPING)


FORMAT = Reader(lambda source: re.match(rb"FCS\d\.\d  ", source.magic) is not None, _read)
EXPORTED = Convention(_is_exported, _apply_exported)  # the same events, saved as a table
