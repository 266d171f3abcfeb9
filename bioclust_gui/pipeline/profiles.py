"""Each cluster's mean and some of its members, across the columns or along time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bioclust_gui.core.arrays import Bools, Floats, Ints
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.pipeline.prepared import Prepared
from bioclust_gui.pipeline.times import Course, time_courses

MOST_PROFILES = 12
MOST_DRAWN = 300  # columns
MOST_TRACES, MOST_SEGMENTS = 150, 20_000
BETWEEN_COURSES = 0.04  # of the axis


@dataclass(frozen=True, eq=False)
class Stretch:
    """Points that one line goes through."""

    x: Floats
    part: slice  # of a mean or a trace
    course: Course | None = None

    @property
    def joined(self) -> bool:
        return len(self.x) > 1 and not (self.course and np.isnan(self.course.times[0]))


@dataclass(frozen=True, eq=False)
class Profiles:
    sizes: Ints
    means: Floats
    traces: list[Floats]
    stretches: tuple[Stretch, ...]
    names: tuple[str, ...]  # of the whole numbers on the axis, unless it is one of time
    title: str
    x_title: str
    noun: str
    note: str

    @property
    def extent(self) -> tuple[float, float]:
        """All of the means, and all but the wildest of the traces."""
        low, high = np.quantile(np.concatenate(self.traces), (0.005, 0.995))
        low, high = min(low, np.nanmin(self.means)), max(high, np.nanmax(self.means))
        margin = (high - low) / 25 or abs(low) / 10 or 1
        return low - margin, high + margin


def _along_time(courses: tuple[Course, ...]) -> tuple[Stretch, ...]:
    """Several courses stand side by side, each as wide as it has times."""
    gap = BETWEEN_COURSES * sum(len(course.times) for course in courses)
    stretches, start = [], 0
    for at, course in enumerate(courses):
        x, count = course.times, len(course.times)
        if len(courses) > 1:
            shares = np.linspace(0, 1, count) if np.isnan(x[0]) else (x - x[0]) / np.ptp(x)
            x = start + at * gap + shares * (count - 1)
        stretches.append(Stretch(x, slice(start, start + count), course))
        start += count
    return tuple(stretches)


def _axis(
    columns: tuple[str, ...],
) -> tuple[tuple[Stretch, ...], Callable[[Floats], Floats], str]:
    """Where the points stand, the way from columns to points, and a note on that."""
    if courses := time_courses(columns) if len(columns) <= 5 * MOST_DRAWN else ():
        repeated = any(len(each.times) < len(each.columns) for each in courses)
        return (
            _along_time(courses),
            lambda values: np.hstack([each.means(values) for each in courses]),
            "Replicates are averaged." * repeated,
        )
    starts = np.arange(0, len(columns), -(-len(columns) // MOST_DRAWN))
    counts = np.diff(starts, append=len(columns))
    return (
        (Stretch(starts + (counts - 1) / 2, slice(None)),),
        lambda values: np.add.reduceat(values, starts, axis=1) / counts,
        "Neighbouring columns are averaged." * (len(starts) < len(columns)),
    )


def _title(prepared: Prepared) -> str:
    if prepared.settings["scale"] != "none":
        return "z-score"
    transform, unit = prepared.settings["transform"], prepared.problem.unit
    if unit != 1:
        return f"Value (× {unit:.3g})"
    return (
        "Value"
        if transform == "none" or prepared.settings.get("components")
        else f"{transform} value"
    )


def profiles(
    prepared: Prepared, labels: Ints, count: int, among: Bools | None = None
) -> Work[Profiles]:
    """For the labels 1 to count, of all the input rows or of some."""
    from bioclust_gui.compute.moments import group_moments

    points = prepared.problem.points
    assert points is not None
    yield Progress("Summarising the clusters")
    counted = labels <= count if among is None else among & (labels <= count)
    groups = prepared.narrowed(np.where(counted, labels - 1, -1).clip(-1))
    stretches, placed, note = _axis(prepared.columns)
    means = placed(group_moments(points, groups, count)[0])
    most = int(np.clip(MOST_SEGMENTS // means.size, 5, MOST_TRACES))
    sizes, traces = np.zeros(count, np.int64), []
    for at in range(count):
        yield Progress("Summarising the clusters")
        rows = np.flatnonzero(groups == at)
        sizes[at] = len(rows)
        drawn = np.random.default_rng(0).choice(rows, min(most, len(rows)), replace=False)
        traces.append(placed(points[drawn]))
    course = stretches[0].course
    x_title = f"Time ({course.unit})" if course and course.unit and len(stretches) == 1 else "Time"
    names = () if course else prepared.columns
    return Profiles(
        sizes,
        means,
        traces,
        stretches,
        names,
        _title(prepared),
        x_title * bool(course),
        prepared.noun,
        note,
    )
