"""The tree behind a result."""

from pathlib import Path

import numpy as np

from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.result import Result
from bioclust_gui.core.work import Work
from bioclust_gui.pipeline.prepared import Prepared
from bioclust_gui.pipeline.settings import method_of


def tree_of(prepared: Prepared, result: Result) -> Work[Floats | None]:
    """scipy's linkage matrix over the clustered rows, if the method builds a tree."""
    build = method_of(result.settings).tree
    return (yield from build(prepared.problem, result.settings)) if build else None


def export_tree(prepared: Prepared, result: Result, path: Path) -> Work[None]:
    from bioclust_gui.formats.atomic import check_target
    from bioclust_gui.formats.writers.newick import write_newick

    check_target(path, result.dataset.inputs)
    tree = yield from tree_of(prepared, result)
    assert tree is not None
    names = result.dataset.row_names(prepared.input_rows(np.arange(len(tree) + 1)))
    yield from write_newick(tree, names, path)
