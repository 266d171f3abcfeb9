"""A 10x folder is opened by its matrix."""

from pathlib import Path


def matrix_in(path: Path) -> Path:
    """The only matrix in a folder, or in its genome's subfolder. Any other path stays as it is."""
    for pattern in ("*.mtx", "*.mtx.gz", "*/matrix.mtx", "*/matrix.mtx.gz"):
        if found := [each for each in path.glob(pattern) if not each.name.startswith(".")]:
            return found[0] if len(found) == 1 else path
    return path
