"""Time courses, told from the names of the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints

FEWEST_TIMES = 3
MOST_COURSES = 8
_SECONDS = {"s": 1, "min": 60, "h": 3600, "days": 86_400, "weeks": 604_800, "months": 2_629_800}
_SPELLINGS = {
    "s": r"s|secs?|seconds?",
    "min": r"mins?|minutes?",
    "h": r"h|hrs?|hours?|hp[fit]|zt|ct",
    "days": r"d|days?|dp[fit]",
    "weeks": r"wks?|weeks?",
    "months": r"months?",
    "": r"t|tp|time(?:[ _]?point)?",
}
_NUMBER = r"(?P<number>\d+(?:[.,]\d+)?)"
_WORD = "(?P<unit>" + "|".join(_SPELLINGS.values()) + ")"
_AFTER = re.compile(rf"(?:(?<![a-z\d])(?:time|t|x)[ _=]?|(?<!\d)){_NUMBER}[ _.-]?{_WORD}(?![a-z])")
_BEFORE = re.compile(rf"(?<![a-z]){_WORD}[ _.=-]?{_NUMBER}|^x?(?P<bare>\d+(?:\.\d+)?)$")
_REPLICATE = re.compile(
    r"(?<![a-z])(?:rep(?:l|licate|eat)?[ _.-]?\d*|r\d+)(?![a-z])|[ _.-](?:\d|[a-d])$"
)
_LAST_NUMBER = re.compile(r"(\d+)\s*$")


@dataclass(frozen=True, eq=False)
class Course:
    """Columns of one condition. Those that share a time are replicates."""

    name: str
    unit: str | None  # "" if it is not said, and None if the columns are only in order
    times: Floats  # distinct, ascending
    columns: Ints
    places: Ints  # of each column among the times

    def means(self, values: Floats) -> Floats:
        """From rows by all columns to rows by times."""
        weights = self.places[:, None] == np.arange(len(self.times))
        return values[:, self.columns] @ (weights / weights.sum(axis=0))


@dataclass(frozen=True)
class _Reading:
    rest: str
    time: float | None = None
    unit: str | None = None
    doubtful: bool = False  # such as T1 or D2, which may be a tumour or a donor


def _read(name: str) -> _Reading:
    lower = name.lower() if len(name.lower()) == len(name) else name
    if not (found := _AFTER.search(lower) or _BEFORE.search(lower)):
        return _Reading(name)
    word, number = found["unit"] or "t", found["number"] or found["bare"]
    unit = next(unit for unit, spelt in _SPELLINGS.items() if re.fullmatch(spelt, word))
    rest = f"{name[: found.start()]} {name[found.end() :]}"
    return _Reading(
        rest, float(number.replace(",", ".")), unit, found.re is _BEFORE and len(word) < 3
    )


def _conditions(rests: Sequence[str]) -> list[str]:
    """Without replicate marks, and without the codes that single columns carry."""
    kept = [_without_replicate(rest) for rest in rests]
    words = [re.findall(r"[^\W_]+", rest) for rest in kept]
    seen = Counter(word for each in words for word in set(each))
    return [
        " ".join(word for word in each if seen[word] > 1 or word.isalpha() or word.isdigit())
        for each in words
    ]


def _without_replicate(rest: str) -> str:
    found = _REPLICATE.search(rest.lower())
    return rest[: found.start()] + rest[found.end() :] if found else rest


def _course(name: str, readings: Sequence[_Reading], columns: Sequence[int]) -> Course:
    own = [readings[at] for at in columns]
    units = Counter(each.unit for each in own if each.unit)
    unit = units.most_common(1)[0][0] if units else own[0].unit
    times = [
        (each.time or 0) * (_SECONDS[each.unit] / _SECONDS[unit] if each.unit and unit else 1)
        for each in own
    ]
    distinct, places = np.unique(times, return_inverse=True)
    return Course(name, unit, distinct, np.array(columns), places)


def time_courses(names: Sequence[str]) -> tuple[Course, ...]:
    """All the columns as courses, or none unless most of them are in one of several times."""
    readings = [_read(name) for name in names]
    if not any(each.time == 0 for each in readings):
        readings = [
            _Reading(name) if each.doubtful else each
            for name, each in zip(names, readings, strict=True)
        ]
    for at, each in enumerate(readings):  # a numbered series beside the timed ones keeps its order
        if each.time is None and (number := _LAST_NUMBER.search(each.rest)):
            readings[at] = _Reading(each.rest[: number.start()], float(number[1]))
    conditions = _conditions([each.rest for each in readings])
    members: dict[tuple[str, bool], list[int]] = {}
    for at, (condition, each) in enumerate(zip(conditions, readings, strict=True)):
        members.setdefault((condition.replace(" ", "").lower(), each.unit is None), []).append(at)
    courses = [_course(conditions[own[0]], readings, own) for own in members.values()]
    long = [course for course in courses if len(course.times) >= FEWEST_TIMES]
    timed = sum(len(course.columns) for course in long if course.unit is not None)
    if timed <= len(names) / 2 or len(long) > MOST_COURSES:
        return ()
    others = np.setdiff1d(np.arange(len(names)), np.concatenate([each.columns for each in long]))
    if len(others):
        order = np.arange(len(others))
        long.append(
            Course(
                names[others[0]] if len(others) == 1 else "Other",
                None,
                np.full(len(order), np.nan),
                others,
                order,
            )
        )
    return tuple(long)
