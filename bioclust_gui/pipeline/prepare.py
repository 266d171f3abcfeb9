"""From a dataset and a recipe to the Problem that a method solves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bioclust_gui.core.dataset import Dataset, RowNote
from bioclust_gui.core.problem import Problem
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.wording import counted, listed
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.pipeline.columns import chosen_columns
from bioclust_gui.pipeline.prepared import Prepared
from bioclust_gui.pipeline.settings import metric_of, preparation_part

PREPARING = Progress("Preparing the data")


def prepare(dataset: Dataset, recipe: Recipe) -> Work[Prepared]:
    asked = preparation_part(recipe)
    yield PREPARING
    if dataset.kind == "table":
        return (yield from _prepare_table(dataset, asked))
    metric = metric_of(asked["metric"], dataset)
    space = yield from metric.build(dataset, None, 1.0, asked)
    rows = counted(dataset.rows, "sequence" if dataset.kind == "sequences" else "sample")
    flagged = [f"{counted(len(note.rows), 'row')}: {note.text}" for note in space.notes[:3]]
    summary = "; ".join([rows, *flagged])
    account = f"The data held {rows}."
    if metric.needs_alignment:
        account += " Sites with a gap or an ambiguity code were skipped pair by pair."
    if flagged:
        account += (
            f" Poor sequences were kept from joining clusters together ({'; '.join(flagged)})."
        )
    return Prepared(dataset, asked, asked, Problem(space, None), summary, account)


def _prepare_table(dataset: Dataset, asked: Recipe) -> Work[Prepared]:
    # These load numba, which the window must not wait for.
    from bioclust_gui.pipeline.automatic import looks_like_counts
    from bioclust_gui.pipeline.table_steps import TableSteps

    metric = metric_of(asked["metric"], dataset)
    columns = chosen_columns(dataset, asked["columns"])
    steps = TableSteps(dataset, columns)
    yield PREPARING
    steps.drop_marked()
    steps.drop_incomplete(asked["missing"])
    counts = dataset.source.from_file and looks_like_counts(steps.values, dataset.transposed)
    if asked["per_million"]:
        steps.per_million()
    yield PREPARING
    steps.apply_transform(asked["transform"], asked["cofactor"], counts)
    if asked["most_variable"]:
        steps.keep_most_variable(asked["most_variable"])
    yield from steps.fill()
    scale, units, unit = steps.scale(asked["scale"], metric.allows_negative)
    if undefined := metric.undefined(steps.values):
        steps.leave_out(np.isin(np.arange(len(steps.values)), undefined.rows), undefined.text)
    yield PREPARING
    space = yield from metric.build(dataset, steps.values, unit, asked)

    settings = asked.replace(
        columns=asked["columns"] and columns, transform=steps.transform.name, scale=scale
    )
    if steps.transform.name == "arcsinh":
        settings = settings.replace(cofactor=steps.transform.cofactor)
    rows, width = counted(len(steps.values), "row"), counted(len(steps.columns), "column")
    summary = [f"{rows} × {width}"]
    account = [f"Of {counted(dataset.rows, 'row')}, {len(steps.values):,} were clustered on "]
    account[0] += f"{width} ({listed(steps.columns, 12)})."
    if left_out := _total(steps.left_out):
        summary.append(f"{left_out:,} left out")
        reasons = "; ".join(f"{len(note.rows):,}: {note.text}" for note in steps.left_out)
        account.append(f"The others were left out ({reasons}).")
    if filled := _total(steps.filled):
        summary.append(f"gaps filled in {filled:,}")
        account.append(
            f"In {counted(filled, 'row')}, missing values were filled with the mean of up to "
            "five nearest rows."
        )
    return Prepared(
        dataset,
        asked,
        settings,
        Problem(space, steps.values, unit=unit),
        "; ".join(summary + [short for short, _ in steps.done]),
        " ".join(account + [sentence for _, sentence in steps.done]),
        steps.kept,
        steps.columns,
        units,
        (*(replace(note, text=f"left out: {note.text}") for note in steps.left_out), *steps.filled),
        counts and not dataset.linear_channels,
    )


def _total(notes: Sequence[RowNote]) -> int:
    return sum(len(note.rows) for note in notes)
