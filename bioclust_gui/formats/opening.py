"""One way in for every kind of data. Each reader is imported only when it is needed."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.work import Work
from bioclust_gui.formats.cells.folder import matrix_in


def open_data(source: Any, overrides: Mapping[str, Any]) -> Work[Dataset]:
    """Read a path, pasted bytes, an array or a frame."""
    if isinstance(source, str | os.PathLike):
        source = matrix_in(Path(source).expanduser())
    if isinstance(source, Path | bytes):
        from bioclust_gui.formats.reading import read

        return (yield from read(source, overrides))
    from bioclust_gui.formats.memory import from_memory

    return from_memory(source, overrides)
