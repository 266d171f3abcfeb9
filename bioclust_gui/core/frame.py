"""One moment of a method that iterates."""

from dataclasses import dataclass

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.shapes import Shapes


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
    shapes: Shapes | None = None  # with these, a row goes to the most probable centre instead
    iteration: int | None = None  # how many have been made, if not every one has a frame
    after_move: float | None = None  # the objective of these centres, before any row switched
