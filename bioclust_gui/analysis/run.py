"""One clustering, with all that is needed to show it, edit it and label new data by it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bioclust_gui.core.arrays import Bools, Ints
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.filters import Filter
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.result import NOISE, Result
from bioclust_gui.core.rows import RowSet
from bioclust_gui.core.wording import counted, listed
from bioclust_gui.core.work import Work
from bioclust_gui.methods.models import Model
from bioclust_gui.pipeline.prepare import prepare
from bioclust_gui.pipeline.prepared import Prepared
from bioclust_gui.pipeline.run import solve
from bioclust_gui.pipeline.settings import method_of
from bioclust_gui.preparation.preprocessor import Preprocessor
from bioclust_gui.preparation.settings import WHERE


@dataclass(frozen=True, eq=False)
class Merge:
    numbers: tuple[int, ...]  # the first takes in the others


@dataclass(frozen=True, eq=False)
class Move:
    rows: RowSet
    number: int


@dataclass(frozen=True, eq=False)
class Split:
    number: int
    inner: "Run"
    first: int  # the inner clusters 1 to `parts` are numbered from here
    parts: int


Edit = Merge | Move | Split


@dataclass(frozen=True, eq=False)
class Run:
    result: Result  # as it stands, edits included
    fitted: Ints  # each input row's cluster number before any edit
    highest: int  # no number up to this is given to another cluster
    preprocessor: Preprocessor | None = None
    model: Model | None = None
    edits: tuple[Edit, ...] = ()
    applied: str = ""  # the name of the analysis whose model gave the labels, if not its own

    @property
    def inside(self) -> "Inside | None":
        """The cluster of its parent that this run divides."""
        return inside_of(self.result.recipe)

    @property
    def handmade(self) -> bool:
        """Whether it holds work that running again would not bring back."""
        return bool(self.edits or self.result.names)

    @property
    def title(self) -> str:
        settings, method = self.result.settings, method_of(self.result.settings)
        varied = method.varied(settings)
        title = f"{method.label}, {varied.symbol} {settings[varied]:g}"
        if self.applied:
            title = f"As in {self.applied}"
        if filters := len(self.result.recipe.given(WHERE) or ()) - bool(self.inside):
            title += f", {counted(filters, 'filter')}"
        if self.edits:
            title += ", split" if all(isinstance(e, Split) for e in self.edits) else ", edited"
        return f"Inside {self.inside.paths}: {title}" if self.inside else title

    def changed(self, **fields: Any) -> "Run":
        """The same run with some of its result's fields replaced."""
        return replace(self, result=replace(self.result, **fields))

    def prepared(self) -> Work[Prepared]:
        """The points behind the result, for its plots and scores."""
        return prepare(self.result.dataset, self.result.settings, self.preprocessor)


@dataclass(frozen=True, eq=False)
class InClusters(Filter):
    """The rows in some clusters of an earlier run, or the rows outside them."""

    run: Run
    numbers: tuple[int, ...]
    keep: bool = True

    @property
    def paths(self) -> str:
        paths = self.run.result.paths
        return listed([paths.get(n, str(n)) if n != NOISE else "noise" for n in self.numbers])

    def passing(self, dataset: Dataset) -> Bools:
        self.check_rows(dataset, len(self.run.fitted))
        return np.isin(self.run.result.row_numbers, self.numbers) == self.keep

    def describe(self) -> str:
        noun = "cluster " * (self.numbers != (NOISE,))
        return f"{'in' if self.keep else 'not in'} {noun}{self.paths} of {self.run.title}"


@dataclass(frozen=True, eq=False)
class Inside(InClusters):
    """Makes a run the child of another: its clusters are the parts of one of the parent's."""

    def describe(self) -> str:
        return f"inside cluster {self.paths}"


def inside_of(recipe: Recipe) -> Inside | None:
    return next((each for each in recipe.given(WHERE) or () if isinstance(each, Inside)), None)


def new_run(prepared: Prepared, recipe: Recipe, watched: bool = False) -> Work[Run]:
    result, model = yield from solve(prepared, recipe, watched)
    if inside := inside_of(recipe):
        paths = {number: f"{inside.paths}.{number}" for number in range(1, result.clusters + 1)}
        result = replace(result, paths=paths)
    return Run(result, result.labels, result.clusters, prepared.preprocessor, model)
