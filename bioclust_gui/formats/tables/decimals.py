"""Telling a decimal mark from a thousands separator."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from bioclust_gui.core.arrays import Bools, Ints
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.question import QuestionError
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.formats.tables import numbers, strings
from bioclust_gui.formats.tables.strings import Strings
from bioclust_gui.formats.wording import quoted

OTHER = {".": ",", ",": "."}
_WORDS = {".": "point", ",": "comma"}
_MANY = 20  # cells, whose common shape is then evidence in itself
_SHAPES = {
    "whole": r"\s*-?[1-9]\d{0,2}\s*",
    "hundreds": r"\s*-?[1-9]\d\d\s*",
    "long": r"\s*-?[1-9]\d{3,}\s*",
    "year": r"\s*(?:19|20)\d\d\s*",
}


def named(given: str | None) -> str | None:
    """The mark that a user's setting stands for."""
    marks = {".": ".", ",": ",", "dot": ".", **{word: mark for mark, word in _WORDS.items()}}
    if given is not None and given.lower() not in marks:
        raise InputError(
            f"Decimal mark must be a point or a comma, not {quoted(given)}.", setting="decimal"
        )
    return given and marks[given.lower()]


def proven(cells: Strings) -> str | None:
    votes = {mark: int(numbers.proves_mark(cells, mark).sum()) for mark in OTHER}
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def unclear(cells: Strings, mark: str) -> Bools:
    return strings.matches(cells, rf"\s*[-+<>]?[1-9]\d{{0,2}}[{mark}]\d{{3}}\s*%?")


class _Evidence:
    """How many cells of each telling shape each column has."""

    def __init__(self, width: int) -> None:
        self.width, self.rows = width, 0
        self.counts: dict[str, Ints] = defaultdict(lambda: np.zeros(width, np.int64))
        self.examples: dict[tuple[str, int], str] = {}

    def add(self, cells: Strings, known: str | None) -> None:
        shapes = {shape: strings.matches(cells, pattern) for shape, pattern in _SHAPES.items()}
        shapes |= {mark: unclear(cells, mark) for mark in OTHER}
        if known:
            shapes["proof"] = numbers.proves_mark(cells, ".") | numbers.proves_mark(cells, ",")
            shapes["grouped"] = numbers.proves_mark(cells, known)
            shapes["grouped"] &= strings.matches(cells, f".*[{OTHER[known]}].*")
        for shape, found in shapes.items():
            by_column = found.reshape(-1, self.width)
            first = by_column.any(axis=0) & (self.counts[shape] == 0) & (shape in OTHER)
            for column in np.flatnonzero(first).tolist():
                row = int(np.argmax(by_column[:, column]))
                text = quoted(cells[row * self.width + column].as_py())
                self.examples[shape, column] = f"{text} in row {self.rows + row + 1:,}"
            self.counts[shape] += by_column.sum(axis=0)
        self.rows += len(cells) // self.width


def settle(
    name: str,
    parts: Iterable[Strings],
    columns: Ints,
    separator: str,
    sure: bool,
    known: str | None,
) -> Work[tuple[str, str]]:
    """Weigh all rows of numbers for what 1,200 means. Gives the mark, and any doubt about it.

    `known` is a decimal mark that some cells prove. That does not yet show that the other one
    separates thousands, since the columns of a table may come from different programs.
    """
    evidence = _Evidence(len(columns))
    counts = evidence.counts
    for cells in parts:
        yield Progress(f"Looking for the decimal mark of {name}")
        if not known and (mark := proven(cells)):
            return mark, ""
        evidence.add(cells, known)
        if known and counts["grouped"].any():
            return known, ""
    open_ = {mark: (counts[mark] > 0) & (counts["proof"] == 0) for mark in OTHER}
    mark = OTHER[known] if known else "," if open_[","].any() else "."
    if not open_[mark].any() or (mark == "." and separator in ("", ",") and not known):
        return known or ".", ""
    cell, word = evidence.examples[mark, int(np.argmax(open_[mark]))], _WORDS[mark]
    total, whole, hundreds = (counts[s][open_[mark]].sum() for s in (mark, "whole", "hundreds"))
    alone = not open_[OTHER[mark]].any()
    # Years and IDs go without a thousands separator even where other numbers have one.
    ungrouped = ((counts["long"] > counts["year"]) & (columns > 0)).any()
    among_whole = (2 if ungrouped else 10) * whole >= total
    doubt = f"The {word} of {cell} was taken to be a decimal mark."
    if alone and total >= _MANY and 10 * hundreds >= total and not ungrouped:  # 950 beside 1,200
        return OTHER[mark], f"The {word} of {cell} was taken to separate thousands."
    if alone and not among_whole and not known:
        if mark == "." and (ungrouped or separator != ";"):
            return mark, ""
        if mark == "," and separator == ";" and (ungrouped or total >= _MANY):
            return mark, doubt
    if not sure:
        return mark, doubt
    raise QuestionError(
        f"In {name}, the {word} of {cell} could be a decimal mark or a thousands separator, and "
        f"no other cell settles it. Choose the decimal mark: a {word}, or a "
        f"{_WORDS[OTHER[mark]]} if the {word} separates thousands.",
        "decimal",
        Remedy(f"The {word} separates thousands", {"decimal": OTHER[mark]}),
        Remedy(f"The {word} is a decimal mark", {"decimal": mark}),
    )
