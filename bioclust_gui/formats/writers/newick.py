"""A tree as Newick text."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.formats.atomic import replacing

_PLAIN = re.compile(r"[A-Za-z0-9.|/+-]+")  # no underscore, which stands for a space unless quoted
_PIECES_PER_STEP = 10_000


def _label(name: str) -> str:
    if _PLAIN.fullmatch(name):
        return name
    return "'" + " ".join(name.splitlines()).replace("'", "''") + "'"


def write_newick(tree: Floats, names: Sequence[str], path: Path) -> Work[None]:
    """From scipy's linkage matrix.

    The path between two leaves is as long as the height at which they merge, so each branch is
    half a difference in height. A branch from an infinite height has no length.
    """
    leaves = len(names)
    # Text to write, or a node with its parent's height. A stack, as trees can be very deep.
    waiting: list[str | tuple[int, float]] = [";\n", (2 * leaves - 2, math.inf)]
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        while waiting:
            for _ in range(_PIECES_PER_STEP):
                if not waiting:
                    break
                if isinstance(piece := waiting.pop(), str):
                    file.write(piece)
                    continue
                node, above = piece
                if node < leaves:
                    file.write(_label(names[node]) + _length(above))
                    continue
                left, right, height, _ = tree[node - leaves].tolist()
                file.write("(")
                close = ")" + _length(above - height)
                waiting += close, (int(right), height), ",", (int(left), height)
            yield Progress("Writing the tree")


def _length(rise: float) -> str:
    return f":{rise / 2:.12g}" if math.isfinite(rise) else ""
