"""What a method has learnt: enough to label rows that it has not seen."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.dataset import RowNote
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.shapes import Shapes
from bioclust_gui.core.work import Work
from bioclust_gui.methods.problem import Problem


@dataclass(frozen=True, eq=False)
class Training:
    """The rows that a model was fitted on."""

    rows: Ints  # where each stands in the problem at hand, or -1 if it is not there
    labels: Ints  # from 0, and -1 for noise
    clusters: int  # new clusters are numbered from here


@dataclass(frozen=True, eq=False)
class Prediction:
    labels: Ints  # for every row of the problem, as in Training
    notes: tuple[RowNote, ...] = ()


class Model(ABC):
    centres: Floats | None = None  # in the space of Problem.points; None stands for the means
    medoids: Ints | None = None  # among the training rows
    shapes: Shapes | None = None
    needs_training_rows = True  # whether they must be in the problem that it labels

    @abstractmethod
    def predict(self, problem: Problem, training: Training) -> Work[Prediction]: ...

    def reordered(self, order: Ints) -> "Model":
        """The same model, with cluster i standing for what was cluster order[i]."""
        return self


@dataclass(frozen=True, eq=False)
class Centroids(Model):
    centres: Floats
    metric: str = "euclidean"
    needs_training_rows = False

    def predict(self, problem: Problem, training: Training) -> Work[Prediction]:
        run = yield from problem.geometry(self.metric).start(self.centres)
        return Prediction(run.labels)

    def reordered(self, order: Ints) -> Model:
        return replace(self, centres=self.centres.take(order, axis=0))


@dataclass(frozen=True, eq=False)
class Components(Model):
    """The Gaussians of a mixture. A row goes to the most probable."""

    centres: Floats
    shapes: Shapes
    needs_training_rows = False

    def predict(self, problem: Problem, training: Training) -> Work[Prediction]:
        assert problem.points is not None
        labels, _ = yield from self.shapes.classify(problem.points)
        return Prediction(labels)

    def reordered(self, order: Ints) -> Model:
        return Components(self.centres[order], self.shapes.only(order))


@dataclass(frozen=True, eq=False)
class Medoids(Model):
    medoids: Ints
    centres: Floats | None

    def predict(self, problem: Problem, training: Training) -> Work[Prediction]:
        from bioclust_gui.compute.centres.pairs import nearest

        medoids = training.rows[self.medoids]
        if (medoids < 0).any():
            raise InputError(
                "The saved clusters are known by their medoids, and these distances do not reach "
                "all of them. Use a matrix that also holds the earlier samples."
            )
        labels, distances = yield from nearest(problem.space, medoids)
        labels[distances == float("inf")] = -1
        return Prediction(labels)

    def reordered(self, order: Ints) -> Model:
        return Medoids(self.medoids[order], None if self.centres is None else self.centres[order])
