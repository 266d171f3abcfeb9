"""Run a method on prepared data, and carry its answer back to the input's rows and units."""

from dataclasses import replace

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.dataset import RowNote
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.parameter_scan import ParameterScan
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.result import LEFT_OUT, Result
from bioclust_gui.core.wording import counted, listed
from bioclust_gui.core.work import Work
from bioclust_gui.methods import METHODS
from bioclust_gui.pipeline.prepared import Prepared


def for_method(prepared: Prepared, recipe: Recipe) -> Recipe:
    """The recipe with any starting centres moved into the clustered space."""
    if recipe.get("centres") is None or prepared.units is None:
        return recipe
    given = np.array(recipe["centres"])
    remedy = Remedy("Clear the centres", {"centres": None})
    if given.shape[1] != len(prepared.columns):
        raise InputError(
            f"Each starting centre has {counted(given.shape[1], 'value')}, but it needs one for "
            f"each clustered column: {listed(prepared.columns)}.",
            setting="centres",
            remedy=remedy,
        )
    centres = prepared.units.clustered(given)
    if not np.isfinite(centres).all():
        raise InputError(
            "A starting centre cannot be transformed and scaled as the data were. "
            "Give centres within the range of the data.",
            setting="centres",
            remedy=remedy,
        )
    return recipe.replace(centres=centres)


def solve(prepared: Prepared, recipe: Recipe, watched: bool = False) -> Work[Result]:
    from bioclust_gui.compute.numbering import number

    problem = replace(prepared.problem, watched=True) if watched else prepared.problem
    solution = yield from METHODS[recipe["method"]].run(problem, for_method(prepared, recipe))
    labels, sizes, origins, centres = number(solution, problem.points)
    notes = (*problem.space.notes, *solution.row_notes)
    medoids, border = solution.medoids, solution.border
    return Result(
        dataset=prepared.dataset,
        recipe=recipe,
        settings=recipe.replace(**prepared.settings, **solution.resolved),
        labels=prepared.widened(labels, LEFT_OUT),
        sizes=sizes,
        columns=prepared.columns,
        centres=None if centres is None or not prepared.units else prepared.units.restored(centres),
        origins=origins,
        medoids=None if medoids is None else prepared.input_rows(medoids[origins]),
        border=None if border is None else prepared.widened(border, False),
        objective=solution.objective,
        iterations=solution.iterations,
        converged=solution.converged,
        preparation=prepared.account,
        reason=solution.reason,
        remarks=solution.remarks,
        warning=solution.warning,
        row_notes=(
            *prepared.row_notes,
            *(RowNote(note.text, prepared.input_rows(note.rows)) for note in notes),
        ),
    )


def guide(prepared: Prepared, recipe: Recipe) -> Work[ParameterScan]:
    return METHODS[recipe["method"]].guide(prepared.problem, for_method(prepared, recipe))


def clustered_centres(prepared: Prepared, result: Result) -> Floats | None:
    if result.centres is None or prepared.units is None:
        return None
    return prepared.units.clustered(result.centres)


def clustered_medoids(prepared: Prepared, result: Result) -> Ints | None:
    if result.medoids is None or prepared.kept is None:
        return result.medoids
    return np.searchsorted(prepared.kept, result.medoids)


def with_scores(prepared: Prepared, result: Result) -> Work[Result]:
    """The result with its silhouettes and stability, which are too costly to compute unasked."""
    from bioclust_gui.methods.scores import score

    if result.scores is not None:
        return result
    scores = yield from score(
        prepared.problem,
        METHODS[result.settings["method"]],
        for_method(prepared, result.settings),
        prepared.narrowed(result.labels),
        clustered_centres(prepared, result),
        clustered_medoids(prepared, result),
    )
    scores = replace(
        scores,
        distance_to_centre=prepared.widened(scores.distance_to_centre, np.nan),
        silhouette=prepared.widened(scores.silhouette, np.nan),
        stability=prepared.widened(scores.stability, np.nan),
    )
    return replace(result, scores=scores)
