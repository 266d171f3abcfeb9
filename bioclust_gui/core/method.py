"""What a clustering method declares, yields and returns. Rows are those of its Problem."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from bioclust_gui.core.arrays import Bools, Floats, Ints
from bioclust_gui.core.dataset import RowNote
from bioclust_gui.core.errors import Remedy
from bioclust_gui.core.parameter_scan import ParameterScan
from bioclust_gui.core.parameters import Parameter
from bioclust_gui.core.problem import Problem
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import Work


@dataclass(frozen=True, eq=False)
class Frame:
    """One set of centres, and every row assigned to the nearest of them.

    A run's first frame has its starting centres and its last is its Solution. All have the same
    number of centres, and an index stays with its centre. The labels are lent: they may change
    once the work resumes.
    """

    labels: Ints
    objective: float
    centres: Floats | None = None  # in the space of Problem.points
    medoids: Ints | None = None  # where centres are rows
    caption: str = ""  # for a refinement step, in place of "Iteration n"
    jumped: tuple[int, ...] = ()  # centres that the step put somewhere else


@dataclass(frozen=True, eq=False)
class Solution:
    labels: Ints  # 0 to clusters - 1, all in use, in any order; -1 for noise
    clusters: int
    centres: Floats | None = None  # in the space of Problem.points; None stands for the means
    medoids: Ints | None = None
    border: Bools | None = None  # rows that belong to a cluster without holding it together
    objective: float | None = None
    iterations: int | None = None
    converged: bool | None = None
    resolved: Mapping[str, Any] = field(default_factory=dict)  # what became of each AUTO
    reason: str = ""  # why those were chosen, as whole sentences
    remarks: tuple[str, ...] = ()  # sampling, refinement and the like
    warning: str = ""  # such as that the data show no clear clusters
    row_notes: tuple[RowNote, ...] = ()


@dataclass(frozen=True, eq=False)
class Explanation:
    text: str
    chain: Ints  # rows to draw, each joined to the next
    longest: int  # the step to stress, from chain[longest] to chain[longest + 1]
    remedy: Remedy | None = None


@dataclass(frozen=True)
class Connectivity:
    """What a method that joins neighbours can say about its result. Recipes are resolved."""

    setting: str  # the parameter that is a distance
    chain: Callable[[Problem, Recipe, int, int], Work[Explanation]]  # why two rows are together
    bridge: Callable[[Problem, Recipe, Ints], Work[Explanation | None]]  # among these members
    skeleton: Callable[[Problem, Recipe], Work[Ints]]  # pairs of rows that span each cluster
    pairs: Callable[[Problem, Recipe], Iterator[tuple[Ints, Ints, Floats]]]  # all links, in parts


@dataclass(frozen=True)
class Method:
    name: str
    label: str
    help: str
    parameters: tuple[Parameter, ...]
    run: Callable[[Problem, Recipe], Work[Solution]]
    guide: Callable[[Problem, Recipe], Work[ParameterScan]]
    describe: Callable[[Recipe], str]  # a resolved recipe as sentences for a paper
    metric: str | None = None  # the only distance it works with; such a method needs coordinates
    objective: str = ""  # what it minimises, in words
    restart: Mapping[str, Any] | None = None  # the settings of a plain run from a random start
    connectivity: Connectivity | None = None

    @cached_property
    def setting_names(self) -> frozenset[str]:
        return frozenset(parameter.name for parameter in self.parameters)
