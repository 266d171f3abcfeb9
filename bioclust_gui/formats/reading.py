"""Opening a file: find its format, read it, and turn every failure into a plain message."""

import gzip
import zlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.parameters import NO_CODE
from bioclust_gui.core.work import Work
from bioclust_gui.formats.interpret import interpret, no_numbers, without_blank_columns
from bioclust_gui.formats.options import ALL, TABULAR
from bioclust_gui.formats.readers import FORMATS, apply_conventions
from bioclust_gui.formats.readers.format import Reader
from bioclust_gui.formats.source import Source
from bioclust_gui.formats.tables.table import Table

_AS_IT_STANDS = {
    "kind": "table",
    "values": ALL,
    "annotation_rows": 0,
    "missing_code": (NO_CODE,),
    "bracketed": "missing",
    "pad_rows": True,
    "sheet": "",
}


def read(
    source: Path | bytes,
    overrides: Mapping[str, Any],
    *,
    preview: bool = False,
    needs_numbers: bool = True,
) -> Work[Dataset]:
    """Read a file, or text pasted from a spreadsheet. A preview reads only the top."""
    # A table that goes with the data has no options of its own, so it is read as it stands.
    given = overrides if needs_numbers else {**_AS_IT_STANDS, **overrides}
    try:
        with Source(source, given, preview and "table" not in overrides) as opened:
            dataset = yield from _read(opened, needs_numbers)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(
            f"{Path(str(source)).name} is damaged or cut short. Copy or download it again."
        ) from error
    except OSError as error:
        raise unreadable(Path(str(source)), error) from error
    except MemoryError:
        raise InputError(
            "There is not enough memory to open this file. Close other programs, or split it."
        ) from None
    detected: dict[str, Any] = {"encoding": opened.encoding or "utf-8", "kind": dataset.kind}
    detected |= {**dataset.source.detected, "transpose": dataset.transposed}
    provenance = replace(
        dataset.source,
        path=opened.path and opened.path.absolute(),
        overrides=dict(overrides),
        detected=detected | {"id_column": dataset.id_column or ""},
        partial=opened.partial,
    )
    return replace(dataset, source=provenance)


def unreadable(path: Path, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError(f"There is no file {path}. Check its name and folder.")
    if path.is_dir():
        return InputError(f"{path} is a folder. Choose a file in it.")
    cause = error.strerror or error
    return InputError(f"Cannot read {path}: {cause}. Close it in other programs, or copy it first.")


def _read(source: Source, needs_numbers: bool) -> Work[Dataset]:
    readers = (entry for entry in FORMATS if isinstance(entry, Reader))
    found = yield from next(reader for reader in readers if reader.recognises(source)).read(source)
    if not isinstance(found, Table) and found.kind != "table":
        return found
    if source.overrides.get("kind") not in TABULAR:
        raise InputError(
            f"{source.name} holds no sequences: in a FASTA file, each begins with > and a name. "
            "Read it as a table, or choose another file.",
            setting="kind",
            remedy=Remedy("Read it as a table", {"kind": "table"}),
        )
    if not isinstance(found, Table):
        return found
    if "header_row" in found.detected and not found.bookkeeping:
        yield from without_blank_columns(found)
    apply_conventions(found)
    dataset = yield from interpret(source.name, found, source.overrides, not source.partial)
    if needs_numbers and dataset.kind == "table" and not dataset.numeric and not source.partial:
        raise no_numbers(source.name)
    return dataset
