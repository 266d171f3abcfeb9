"""From a dataset and a recipe to the Problem that a method solves."""

from collections.abc import Sequence

import numpy as np

from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.dataset import Dataset, RowNote
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.wording import counted, listed
from bioclust_gui.core.work import Work
from bioclust_gui.methods.problem import Problem
from bioclust_gui.pipeline.columns import chosen_columns
from bioclust_gui.pipeline.prepared import Prepared
from bioclust_gui.pipeline.settings import metric_of, preparation_part
from bioclust_gui.preparation.preprocessor import PREPARING, Preprocessor
from bioclust_gui.preparation.scaling import StandardiseColumns
from bioclust_gui.preparation.settings import COLUMNS, WHERE


def prepare(dataset: Dataset, recipe: Recipe, fitted: Preprocessor | None = None) -> Work[Prepared]:
    """Fit the preparation to the rows that pass the filters, or else replay a fitted one."""
    asked = preparation_part(recipe)
    yield PREPARING
    rows, refused = yield from _chosen_rows(dataset, asked)
    if dataset.kind == "table":
        return (yield from _prepare_table(dataset, asked, rows, refused, fitted))
    metric = metric_of(asked["metric"], dataset)
    space = yield from metric.build(
        dataset if rows is None else dataset.subset(rows), None, 1, asked
    )
    noun = "sequence" if dataset.kind == "sequences" else "sample"
    flagged = [f"{counted(note.count, 'row')}: {note.text}" for note in space.notes[:3]]
    summary = [counted(space.rows, noun)]
    account = [f"The data held {counted(dataset.rows, noun)}."]
    _tell_left_out(refused, "Some", summary, account)
    if metric.needs_alignment:
        account.append("Sites with a gap or an ambiguity code were skipped pair by pair.")
    if flagged:
        account.append(
            f"Poor sequences were kept from joining clusters together ({'; '.join(flagged)})."
        )
    return Prepared(
        dataset,
        asked,
        asked,
        Problem(space, None),
        "; ".join(summary + flagged),
        " ".join(account),
        rows,
        row_notes=_as_left_out(refused),
    )


def _chosen_rows(dataset: Dataset, asked: Recipe) -> Work[tuple[Ints | None, list[RowNote]]]:
    """The rows that are data and pass every filter, and why each other row does not."""
    filters = asked.given(WHERE) or ()
    if not filters and not dataset.left_out:
        return None, []
    passed, notes = np.ones(dataset.rows, dtype=bool), []
    tests = [(note.text, ~note.mask(dataset.rows)) for note in dataset.left_out]
    for each in filters:
        tests.append((f"fails the filter {each.describe()}", each.passing(dataset)))
        yield PREPARING
    for reason, passing in tests:
        if (failing := passed & ~passing).any():
            notes.append(RowNote(reason, np.flatnonzero(failing)))
        passed &= passing
    if not passed.any():
        raise InputError(
            f"No row of {dataset.name} can be clustered: the last ones are left out as "
            f"“{notes[-1].text}”." + " Change or remove a filter." * bool(filters),
            setting="where" if filters else "",
            remedy=Remedy("Remove the last filter", {"where": filters[:-1]}) if filters else None,
        )
    return np.flatnonzero(passed) if notes else None, notes


def _prepare_table(
    dataset: Dataset,
    asked: Recipe,
    rows: Ints | None,
    refused: list[RowNote],
    fitted: Preprocessor | None,
) -> Work[Prepared]:
    from bioclust_gui.preparation.fitting import fit  # loads numba, which the window must not await

    metric = metric_of(asked["metric"], dataset)
    if fitted:
        preprocessor, batch = fitted, (yield from fitted.transform(dataset, rows))
    else:
        columns = chosen_columns(dataset, asked.given(COLUMNS))
        preprocessor, batch = yield from fit(dataset, columns, rows, asked, metric.allows_negative)
    if undefined := metric.undefined(batch.values):
        batch.leave_out(undefined.mask(len(batch.values)), undefined.text)
    yield PREPARING
    units = preprocessor.units
    space = yield from metric.build(dataset, batch.values, units.unit, asked)

    by_column = any(isinstance(step, StandardiseColumns) for step in batch.steps)
    settings = asked.replace(
        columns=asked["columns"] and preprocessor.columns,
        transform=units.transform.name,
        scale="rows" if units.by_row else "columns" if by_column else "none",
    )
    if units.transform.name == "arcsinh":
        settings = settings.replace(cofactor=units.transform.cofactor)
    width, left_out = counted(len(batch.columns), "column"), refused + batch.left_out
    summary = [f"{counted(len(batch.values), 'row')} × {width}"]
    account = [
        f"Of {counted(dataset.rows, 'row')}, {len(batch.values):,} were clustered on {width} "
        f"({listed(batch.columns, 12)})."
    ]
    _tell_left_out(left_out, "The others", summary, account)
    if filled := sum(note.count for note in batch.filled):
        summary.append(f"gaps filled in {filled:,}")
        account.append(
            f"In {counted(filled, 'row')}, missing values were filled with the mean of up to "
            "five nearest rows."
        )
    done = list(filter(None, (step.words for step in batch.steps)))
    return Prepared(
        dataset,
        asked,
        settings,
        Problem(space, batch.values, units.unit),
        "; ".join(summary + [short for short, _ in done]),
        " ".join(account + [sentence for _, sentence in done]),
        batch.kept,
        batch.columns,
        preprocessor,
        (*_as_left_out(left_out), *batch.filled),
    )


def _tell_left_out(
    notes: Sequence[RowNote], subject: str, summary: list[str], account: list[str]
) -> None:
    if notes:
        summary.append(f"{sum(note.count for note in notes):,} left out")
        reasons = "; ".join(f"{note.count:,}: {note.text}" for note in notes)
        account.append(f"{subject} were left out ({reasons}).")


def _as_left_out(notes: Sequence[RowNote]) -> tuple[RowNote, ...]:
    return tuple(RowNote(f"left out: {note.text}", note.rows) for note in notes)
