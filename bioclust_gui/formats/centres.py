"""Starting centres from a file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.wording import counted, listed
from bioclust_gui.core.work import drain
from bioclust_gui.formats.reading import read
from bioclust_gui.formats.tables.names import is_unnamed


def read_centres(path: Path | str, columns: Sequence[str]) -> Floats:
    """One row for each centre, with the given columns in their order."""
    table = drain(read(Path(path), {}, needs_numbers=False))
    if not set(columns) <= set(_unguarded(table.names)) and table.rows > 1:  # such as 0, 10 and 20
        headed = drain(read(Path(path), {"header_row": 1}, needs_numbers=False))
        table = headed if set(columns) <= set(_unguarded(headed.numeric)) else table
    known = {name.lower(): own for name, own in _unguarded(table.numeric).items()}
    known |= _unguarded(table.numeric)
    chosen = [known.get(name) or known.get(name.lower(), "") for name in columns]
    if not all(chosen) or all(map(is_unnamed, table.names)):
        named = not all(map(is_unnamed, table.numeric)) and not all(map(is_unnamed, columns))
        if named and any(chosen):
            lacking = [name for name, found in zip(columns, chosen, strict=True) if not found]
            raise _refusal(f"{table.name} has no numbers for {listed(lacking)}", columns)
        chosen = list(table.numeric if len(table.numeric) == len(columns) else table.features)
    if len(chosen) != len(columns):
        raise _refusal(f"{table.name} has {counted(len(chosen), 'column')} of numbers", columns)
    centres = table.numbers(chosen)
    for row, column in np.argwhere(~np.isfinite(centres))[:1]:
        raise _refusal(
            f"Row {row + 1} of {table.name} has no number for {columns[column]}", columns
        )
    return centres


def _unguarded(names: Sequence[str]) -> dict[str, str]:
    """Each name as it stands and, if an export put an apostrophe before it, as it was."""
    return {name.removeprefix("'"): name for name in names} | {name: name for name in names}


def _refusal(cause: str, columns: Sequence[str]) -> InputError:
    return InputError(
        f"{cause}. Give one row for each centre, with a number for each clustered column: "
        f"{listed(columns)}.",
        setting="centres",
    )
