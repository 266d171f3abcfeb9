"""Everything that one picture of the scatter plot shows."""

from dataclasses import dataclass, field

import numpy as np

from bioclust_gui.core.arrays import Bools, Floats, Ints
from bioclust_gui.core.result import Result
from bioclust_gui.core.shapes import Shapes
from bioclust_gui.gui.canvas import colouring
from bioclust_gui.gui.canvas.colouring import Colouring, Shaping
from bioclust_gui.gui.canvas.options import Options
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.grouping import Grouping
from bioclust_gui.gui.state.playback import describe_moment
from bioclust_gui.gui.state.recording import Recording
from bioclust_gui.methods.method import Explanation
from bioclust_gui.pipeline.axes import Plane
from bioclust_gui.pipeline.run import clustered_centres, clustered_medoids

MOST_TRAIL_POINTS = 4000
TRAIL_AMONG_MEMBERS = 8  # iterations; each takes a pass over the labels
MOST_NUMBERED = 60


@dataclass(frozen=True, eq=False)
class Centres:
    places: Floats  # on the plot
    hues: Ints
    points: Floats | None = None  # in the clustered space
    trails: Floats | None = None  # moments by centres by 2, ending at `places`
    jumped: tuple[int, ...] = ()
    starting: bool = False  # placed by the user and not yet run
    covariances: Floats | None = None  # on the plot, centres by 2 by 2, where clusters have shapes
    numbers: tuple[str, ...] = ()  # of their clusters, once those are known


@dataclass(frozen=True, eq=False)
class Scene:
    plane: Plane
    colouring: Colouring
    centres: Centres | None = None
    switched: Ints | None = None
    flash: float = 1.0  # how strongly switched rows stand out
    selected: Bools | None = None
    edges: Ints | None = None
    chain: Explanation | None = None
    dimmed: bool = False
    caption: str = ""
    clusters: Ints | None = None  # each row's label, for the links of a network
    shaping: Shaping | None = None
    options: Options = field(default_factory=Options)


def _covariances(plane: Plane, shapes: Shapes | None) -> Floats | None:
    if shapes is None or plane.x.weights is None or plane.y.weights is None:
        return None
    return shapes.covariances(np.array([plane.x.weights, plane.y.weights]))


def _numbers(final: Grouping | Result | None, order: Ints | None) -> tuple[str, ...]:
    """What each centre's cluster is called, given which cluster each one is."""
    if final is None or order is None or len(order) > MOST_NUMBERED:
        return ()
    return tuple(final.path(at + 1) for at in order.tolist())


def result_centres(plane: Plane, result: Result) -> Centres | None:
    if result.origins is None:
        return None
    points = clustered_centres(plane.prepared, result)
    labels = plane.prepared.narrowed(result.labels) - 1 if plane.by_members else None
    places = plane.place(points, clustered_medoids(plane.prepared, result), labels)
    if places is None:
        return None
    covariances, numbers = (
        _covariances(plane, result.shapes),
        _numbers(result, np.arange(len(places))),
    )
    return Centres(places, result.hues, points, covariances=covariances, numbers=numbers)


class Replay:
    """Turns positions in a recording into scenes, reusing what has not changed."""

    def __init__(self, plane: Plane, recording: Recording) -> None:
        self.plane, self.recording = plane, recording
        self._places: dict[int, Floats | None] = {}
        self._covariances: list[Floats | None] = []
        self._shown = ChangeDetector()

    def _place(self, index: int) -> Floats | None:
        if index not in self._places:
            entry = self.recording.entries[index]
            labels = self.recording.labels(index) if self.plane.by_members else None
            self._places[index] = self.plane.place(entry.centres, entry.medoids, labels)
        return self._places[index]

    def centres(self, position: float, final: Grouping | None) -> Centres | None:
        entries = self.recording.entries
        index, moving = int(position // 2), max(position % 2 - 1, 0)
        reached = index + (moving > 0)
        for entry in entries[len(self._covariances) : reached + 1]:
            self._covariances.append(_covariances(self.plane, entry.shapes))
        start, end = self._place(index), self._place(reached)
        if start is None or end is None:
            return None
        eased = moving * moving * (3 - 2 * moving)
        places = start + (end - start) * eased
        before, after = self._covariances[index], self._covariances[reached]
        covariances = None if before is None or after is None else before + (after - before) * eased
        # A trail starts afresh where a refinement picked centres up.
        first = next((at for at in range(reached, 0, -1) if entries[at].jumped), 1) - 1
        if self.plane.by_members:
            first = max(first, index - TRAIL_AMONG_MEMBERS)
        stride = -(-(index + 1 - first) * len(places) // MOST_TRAIL_POINTS)
        trails = np.array([*map(self._place, range(first, index + 1, max(stride, 1))), places])
        jumped = entries[reached].jumped if position % 2 != 1 else ()
        hues, points = self.recording.hues, entries[index].centres
        order = None if final is None or final.origins is None else np.argsort(final.origins)
        return Centres(
            places, hues, points, trails, jumped, False, covariances, _numbers(final, order)
        )

    def scene(self, position: float, final: Grouping | None) -> Scene:
        index, noun = (int(position) - 1) // 2, self.plane.prepared.noun
        if self._shown.differs(index, final, self.recording.hues):
            self._colouring, self._switched = colouring.plain(self.plane.prepared), None
            if index >= 0:
                labels, sizes = self.recording.labels(index), self.recording.entries[index].sizes
                self._colouring = colouring.by_centre(
                    labels, sizes, self.recording.hues, final, noun
                )
                self._switched = self.recording.switched(index)
        flash = 1 - 0.65 * min((position - 1) % 2, 1)
        centres = self.centres(position, final)
        caption = describe_moment(self.recording, position, noun)
        return Scene(self.plane, self._colouring, centres, self._switched, flash, caption=caption)
