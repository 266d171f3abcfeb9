"""Clusters that have a shape as well as a centre."""

from typing import Protocol

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.work import Work


class Shapes(Protocol):
    """A distribution for each cluster, in the space of Problem.points."""

    def covariances(self, axes: Floats) -> Floats:
        """Each cluster's covariance matrix along some axes, which are given one to a line."""
        ...

    def only(self, components: Ints) -> "Shapes":
        """Some of the clusters, in a new order."""
        ...

    def classify(self, points: Floats) -> Work[tuple[Ints, Floats]]:
        """Each row's most probable cluster, from 0, and that probability."""
        ...
