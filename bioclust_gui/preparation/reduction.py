"""The step that replaces many columns by their leading principal components."""

from dataclasses import dataclass

import numpy as np

from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.preparation.batch import Batch, Step

MOST_CELLS = 30_000_000  # of the rows that the components are fitted to
PROJECTING = "Working out the principal components"


@dataclass(frozen=True, eq=False)
class Reduction(Step):
    directions: Floats  # columns by components
    offsets: Floats
    fitted_to: int = 0  # how many rows, if they were a sample

    @staticmethod
    def fit(batch: Batch, count: int) -> Work["Reduction"]:
        from bioclust_gui.compute.pca import principal_components
        from bioclust_gui.compute.sparse import as_csr, product

        matrix = batch.matrix = batch.matrix if batch.sparse else as_csr(batch.values)
        rows, columns = matrix.shape
        # Rows are picked and ordered by what they hold, so the file's order changes no digit.
        keys = product(matrix, np.random.default_rng(0).random((columns, 1)), 0, rows)[:, 0]
        order = np.argsort(np.modf(keys * 2**20)[0], kind="stable")[
            : max(MOST_CELLS // columns, 2000)
        ]
        found = yield from principal_components(
            matrix[order].toarray(), min(count, max(rows - 1, 1))
        )
        assert found.directions is not None and found.mean is not None
        directions = np.ascontiguousarray(found.directions.T)
        return Reduction(directions, found.mean @ directions, len(order) * (len(order) < rows))

    @property
    def words(self) -> tuple[str, str]:
        count = len(self.offsets)
        sample = f", fitted to a sample of {self.fitted_to:,}" if self.fitted_to else ""
        return (
            f"{count} principal components",
            f"They were reduced to {count} principal components{sample}.",
        )

    def run(self, batch: Batch) -> Work[None]:
        from bioclust_gui.compute.sparse import as_csr, product
        from bioclust_gui.compute.threads import each, spans

        matrix = batch.matrix if batch.sparse else as_csr(batch.values)
        parts, scores = spans(matrix.shape[0], 2000), []
        for start, stop in spans(len(parts), 8):
            yield Progress(PROJECTING, start / len(parts))
            scores += each(lambda part: product(matrix, self.directions, *part), parts[start:stop])
        batch.values = np.vstack(scores) - self.offsets
        batch.columns = tuple(f"PC{at}" for at in range(1, len(self.offsets) + 1))
