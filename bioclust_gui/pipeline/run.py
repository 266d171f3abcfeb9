"""Run a method on prepared data, and carry its answer back to the input's rows and units."""

from dataclasses import replace

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.parameter_scan import ParameterScan
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.result import LEFT_OUT, Result
from bioclust_gui.core.wording import counted, listed
from bioclust_gui.core.work import Progress, Work, silently
from bioclust_gui.methods import METHODS
from bioclust_gui.methods.centre_settings import CENTRES
from bioclust_gui.methods.method import ALSO_AT
from bioclust_gui.methods.models import Model
from bioclust_gui.pipeline.batch_effects import batch_warning
from bioclust_gui.pipeline.prepared import Prepared
from bioclust_gui.pipeline.settings import cut_off, method_of


def for_method(prepared: Prepared, recipe: Recipe) -> Recipe:
    """The recipe with any starting centres moved into the clustered space."""
    if (placed := recipe.given(CENTRES)) is None or prepared.units is None:
        return recipe
    given = np.array(placed)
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


def _refuse_fraction_of_a_count(prepared: Prepared, recipe: Recipe) -> None:
    distance, parameter = cut_off(recipe), method_of(recipe).cut_off
    if not (prepared.problem.space.counts and parameter and distance and distance < 1):
        return
    sequences, meant = prepared.dataset.sequences, None
    if recipe["metric"] == "snp":
        meant = "tn93" if sequences and sequences.alphabet == "dna" else "p"
    advice = f"choose the distance {meant}" if meant else "align the sequences and choose tn93 or p"
    per_site = (
        f"For {distance:g} substitutions per site, {advice}. Otherwise give"
        if sequences
        else "Give"
    )
    raise InputError(
        f"This distance counts differences, and {distance:g} is less than one. "
        f"{per_site} a whole number.",
        setting="metric" if meant else parameter.name,
        remedy=Remedy(f"Use {meant.upper()}", {"metric": meant}) if meant else None,
    )


def _refuse_similarity_as_cut_off(prepared: Prepared, recipe: Recipe) -> None:
    greatest, parameter = prepared.dataset.greatest_similarity, method_of(recipe).cut_off
    given = cut_off(recipe)
    if not (greatest and parameter and given and given > greatest / 2):
        return
    meant = max(0.0, round(greatest - given, 10))
    raise InputError(
        f"The cut-off is a distance, {greatest:g} minus the similarity, so {given:g} would link "
        f"nearly everything. For a similarity of {greatest - meant:g} or more, give {meant:g}.",
        setting=parameter.name,
        remedy=Remedy(f"Use {meant:g}", {parameter.name: meant}),
    )


def _at_further_cut_offs(
    prepared: Prepared, recipe: Recipe
) -> Work[tuple[tuple[float, Ints], ...]]:
    from bioclust_gui.compute.numbering import number

    method, found = method_of(recipe), []
    for distance in recipe.given(ALSO_AT) or ():
        assert method.cut_off is not None
        name = method.cut_off.name
        void = {each.name: each.default for each in method.parameters if name in each.depends_on}
        other = recipe.replace(**void, **{name: distance})
        _refuse_fraction_of_a_count(prepared, other)
        _refuse_similarity_as_cut_off(prepared, other)
        cut = yield from method.run(prepared.problem, other)
        labels = number(cut.labels, cut.clusters, None, prepared.problem.points)[0]
        found.append((distance, prepared.widened(labels, LEFT_OUT)))
    return tuple(found)


def solve(prepared: Prepared, recipe: Recipe, watched: bool = False) -> Work[tuple[Result, Model]]:
    """The result, and the model whose cluster i is the result's cluster i + 1."""
    from bioclust_gui.compute.numbering import number

    _refuse_fraction_of_a_count(prepared, recipe)
    _refuse_similarity_as_cut_off(prepared, recipe)
    method = method_of(recipe)
    problem = replace(prepared.problem, watched=True) if watched else prepared.problem
    solution = yield from method.run(problem, for_method(prepared, recipe))
    labels, sizes, origins, centres = number(
        solution.labels, solution.clusters, solution.model.centres, problem.points
    )
    own = method.setting_names
    method = METHODS[solution.resolved.get("method", method.name)]
    shared = Recipe({name: value for name, value in recipe.items() if name not in own})
    asked = recipe if method is method_of(recipe) else shared
    model, border = solution.model.reordered(origins), solution.border
    result = Result(
        dataset=prepared.dataset,
        recipe=recipe,
        settings=asked.replace(**prepared.settings).replace(**solution.resolved),
        labels=prepared.widened(labels, LEFT_OUT),
        sizes=sizes,
        columns=prepared.columns,
        centres=None if centres is None or not prepared.units else prepared.units.restored(centres),
        origins=origins if method.iteration else None,
        medoids=None if model.medoids is None else prepared.input_rows(model.medoids),
        border=None if border is None else prepared.widened(border, False),
        shapes=model.shapes,
        objective=solution.objective,
        iterations=solution.iterations,
        converged=solution.converged,
        preparation=prepared.account,
        nouns=(prepared.noun, prepared.column_noun),
        reason=solution.reason,
        remarks=solution.remarks,
        warning=None if method_of(recipe).iteration else solution.warning,
        row_notes=prepared.notes_with(solution.row_notes),
        also=(yield from _at_further_cut_offs(prepared, recipe.replace(**solution.resolved))),
        colours=origins if method.iteration else None,
    )
    if doubt := batch_warning(result):
        result = replace(result, warning=doubt[0], remedy=doubt[1])
    return result, model


def scan(prepared: Prepared, recipe: Recipe) -> Work[ParameterScan]:
    return method_of(recipe).scan(prepared.problem, for_method(prepared, recipe))


def _strongly_parted(advice: ParameterScan, k: int) -> bool:
    """Cutting across a group scores at most about 0.63, as the two halves of a line do."""
    curves = (curve for curve in advice.curves if curve.label == "Silhouette")
    return any((curve.y[curve.x == k] > 0.65).any() for curve in curves)


def with_warning(prepared: Prepared, result: Result) -> Work[Result]:
    """The result with any doubt about its clusters or its method, which the run did not ask."""
    if result.warning is not None:
        return result
    progress, labels = Progress("Examining the data"), prepared.narrowed(result.labels)
    try:
        advice = yield from silently(scan(prepared, result.recipe), progress)
        if not (own := advice.warning) and _strongly_parted(advice, result.clusters):
            return replace(result, warning="")
    except InputError:  # the range to try is at fault, and this run did not use it
        own = ""
    from bioclust_gui.methods.second_opinion import second_opinion

    opinion = second_opinion(prepared.problem, result.settings, labels, own)
    warning, remedy = yield from silently(opinion, progress)
    return replace(result, warning=warning, remedy=remedy)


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
    from bioclust_gui.methods.scores import probabilities, score

    if result.scores is not None:
        return result
    scores = yield from score(
        prepared.problem,
        None if result.afterwards else method_of(result.settings),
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
    if result.shapes:
        numbers = prepared.narrowed(result.row_numbers)
        found = yield from probabilities(prepared.problem, result.shapes, numbers)
        scores = replace(scores, probability=prepared.widened(found, np.nan))
    return replace(result, scores=scores)
