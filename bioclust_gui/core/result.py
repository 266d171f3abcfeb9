"""The outcome of a run. Rows here are the input's rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from bioclust_gui.core.arrays import Bools, Floats, Ints
from bioclust_gui.core.dataset import Dataset, RowNote
from bioclust_gui.core.errors import Remedy
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.shapes import Shapes
from bioclust_gui.core.umap import Umap

NOISE = 0
LEFT_OUT = -1


@dataclass(frozen=True, eq=False)
class Scores:
    """How sure the labels are. NaN where a score has no meaning, as for noise."""

    distance_to_centre: Floats
    silhouette: Floats
    stability: Floats
    cluster_silhouette: Floats  # entry i is for label i + 1
    cluster_jaccard: Floats
    remarks: tuple[str, ...] = ()
    probability: Floats | None = None  # that the row is of its cluster, under a mixture


@dataclass(frozen=True, eq=False)
class Result:
    """A cluster has a label, which indexes the arrays here, and a number, which the user sees.

    A method numbers its clusters by size, and then the two are the same. Edits and new data never
    change a number, so some numbers fall out of use; labels always run from 1 with no gaps.
    """

    dataset: Dataset = field(repr=False)
    recipe: Recipe  # as asked for
    settings: Recipe  # as resolved: running these gives the same labels, before any edits
    labels: Ints  # 1 upward, NOISE or LEFT_OUT
    sizes: Ints  # entry i is for label i + 1, here and below
    columns: tuple[str, ...]  # that were clustered
    centres: Floats | None  # in the data's units
    origins: Ints | None = None  # each cluster's index in the run's frames, if they lead to it
    medoids: Ints | None = None
    border: Bools | None = None
    objective: float | None = None
    iterations: int | None = None
    converged: bool | None = None
    preparation: str = ""  # what was done to the data, as sentences for a paper
    nouns: tuple[str, str] = ("row", "column")  # what is clustered, and on what
    reason: str = ""
    remarks: tuple[str, ...] = ()
    warning: str | None = ""  # None until the data have been examined for clusters at all
    remedy: Remedy | None = None  # for the warning; it is not saved
    afterwards: tuple[str, ...] = ()  # what was then done to the clusters, as sentences
    row_notes: tuple[RowNote, ...] = ()
    numbers: Ints | None = None  # None if they are the labels
    paths: Mapping[int, str] = field(default_factory=dict)  # such as "2.1", by number
    names: Mapping[int, str] = field(default_factory=dict)  # the user's, by number
    colours: Ints | None = None  # places in the palette; None leaves them to the order
    # Further cut-offs, each with the rows' numbers there. Edits leave them alone.
    also: tuple[tuple[float, Ints], ...] = ()
    scores: Scores | None = None
    umap: Umap | None = None  # once it has been asked for
    shapes: Shapes | None = None  # as fitted: entry i is for the number i + 1, whatever the edits

    @property
    def clusters(self) -> int:
        return len(self.sizes)

    @property
    def cluster_numbers(self) -> Ints:
        return np.arange(1, self.clusters + 1) if self.numbers is None else self.numbers

    @property
    def row_numbers(self) -> Ints:
        """Each row's cluster number, NOISE or LEFT_OUT."""
        if self.numbers is None:
            return self.labels
        return np.concatenate(([NOISE], self.numbers, [LEFT_OUT])).astype(np.int32)[self.labels]

    @property
    def hues(self) -> Ints:
        return np.arange(self.clusters) if self.colours is None else self.colours

    def number(self, label: int) -> int:
        return label if self.numbers is None or label <= NOISE else int(self.numbers[label - 1])

    def path(self, label: int) -> str:
        """What a cluster is called on screen if it has no name: "3", or "2.1" for a part of 2."""
        return self.paths.get(number := self.number(label)) or str(number)

    def name(self, label: int) -> str:
        return self.names.get(self.number(label), "")

    def members(self, label: int) -> Ints:
        """The positions of one cluster's rows."""
        return np.flatnonzero(self.labels == label)
