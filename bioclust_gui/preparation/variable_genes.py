"""Steps that keep the genes with the largest variance. No tie is settled by the file's order."""

from dataclasses import dataclass

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.wording import counted
from bioclust_gui.preparation.batch import Batch, Step


def _words(count: int) -> tuple[str, str]:
    sentence = f"The {counted(count, 'gene')} with the largest variance were kept."
    return f"{count:,} most variable", sentence


@dataclass(frozen=True, eq=False)
class VariableRows(Step):
    count: int
    spread: float  # that of the last row to be kept
    tie: int  # and its hash, which orders the rows of the same spread

    @property
    def words(self) -> tuple[str, str]:
        return _words(self.count)

    def apply(self, batch: Batch) -> None:
        from bioclust_gui.compute.row_hash import row_hashes

        spread = _spreads(batch)
        keep, tied = spread > self.spread, spread == self.spread
        keep[tied] = row_hashes(batch.values[tied]) <= np.uint64(self.tie)
        batch.leave_out(~keep, f"not among the {self.count:,} most variable")


@dataclass(frozen=True, eq=False)
class VariableColumns(Step):
    kept: Ints

    @property
    def words(self) -> tuple[str, str]:
        return _words(len(self.kept))

    def apply(self, batch: Batch) -> None:
        batch.values = batch.values.take(self.kept, axis=1)
        batch.columns = tuple(batch.columns[at] for at in self.kept.tolist())


def most_variable(batch: Batch, count: int) -> Step | None:
    from bioclust_gui.compute.row_hash import row_hashes

    spread = _spreads(batch)
    if count >= len(spread):
        return None
    if batch.dataset.transposed:
        return VariableColumns(np.sort(np.lexsort((np.array(batch.columns), -spread))[:count]))
    hashes = row_hashes(batch.values)
    last = np.lexsort((hashes, -spread))[count - 1]
    return VariableRows(count, float(spread[last]), int(hashes[last]))


def _spreads(batch: Batch) -> Floats:
    from bioclust_gui.compute.moments import mean_and_spread

    genes_across = batch.values if batch.dataset.transposed else batch.values.T
    return mean_and_spread(np.ascontiguousarray(genes_across))[1]
