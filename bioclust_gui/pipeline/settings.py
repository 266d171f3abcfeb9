"""Gather every declared setting, and turn what was given into a Recipe."""

from collections.abc import Mapping
from typing import Any

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.parameters import AUTO, Choice, Parameter
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.result import Result
from bioclust_gui.core.wording import listed
from bioclust_gui.datatypes import DATA_TYPE, type_of
from bioclust_gui.datatypes.data_type import Plan
from bioclust_gui.datatypes.preview import preview_of
from bioclust_gui.formats.options import IMPORT_PARAMETERS
from bioclust_gui.methods import METHODS
from bioclust_gui.methods.method import Method
from bioclust_gui.metrics import METRICS, Metric, metric_for
from bioclust_gui.preparation.settings import OTHERWISE, PREPARATION, WHERE

OWN_FUNCTION = "function"  # stands for a caller's distance function in a saved analysis
METHOD = Parameter[str](
    "method",
    "Method",
    "How rows are grouped.",
    "choice",
    AUTO,
    tuple(Choice(method.name, method.label, method.help) for method in METHODS.values()),
)
METRIC = Parameter[str](
    "metric",
    "Distance",
    "How the difference between two rows is measured.",
    "choice",
    AUTO,
    tuple(Choice(metric.name, metric.label, metric.help) for metric in METRICS.values()),
)
_DECLARED: tuple[Parameter[Any], ...] = (
    METHOD,
    *(parameter for method in METHODS.values() for parameter in method.parameters),
    METRIC,
    *(parameter for metric in METRICS.values() for parameter in metric.parameters),
    WHERE,
    DATA_TYPE,
    *PREPARATION,
)
# Methods may each have a parameter of the same name. This gives the first, for its option's
# spelling and type; `parameters_of` gives those that check a value and supply its default.
PARAMETERS = {
    name: next(each for each in _DECLARED if each.name == name)
    for name in dict.fromkeys(each.name for each in _DECLARED)
}
IMPORTS = {parameter.name: parameter for parameter in IMPORT_PARAMETERS}


def method_of(recipe: Recipe) -> Method:
    return METHODS[str(recipe["method"])]


def parameters_of(recipe: Recipe) -> dict[str, Parameter[Any]]:
    own = {parameter.name: parameter for parameter in method_of(recipe).parameters}
    return {name: own.get(name) or PARAMETERS[name] for name in recipe}


def separate(given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Sort what a caller gave into checked import overrides, and settings for `recipe_for`."""
    overrides, settings = {}, {}
    for name, value in given.items():
        if name not in IMPORTS and name not in PARAMETERS:
            known = ", ".join([*PARAMETERS, *IMPORTS])
            raise InputError(f"There is no setting called {name}. The settings are: {known}.")
        if value is None:
            continue
        if name in IMPORTS:
            overrides[name] = IMPORTS[name].check(value)
        else:
            settings[name] = value
    return overrides, settings


def _absent_function(*_: object) -> float:
    raise InputError(
        "This analysis was made with a distance function written in Python, which is not saved "
        "with it. Choose another distance to compute anything new.",
        setting="metric",
    )


def metric_of(setting: Any, dataset: Dataset) -> Metric:
    return metric_for(_absent_function if setting == OWN_FUNCTION else setting, dataset)


def _checked_metric(value: Any) -> Any:
    return value if callable(value) or value in ("given", OWN_FUNCTION) else METRIC.check(value)


def _type_name(dataset: Dataset, given: Mapping[str, Any]) -> str:
    name = DATA_TYPE.check(given.get("data_type"))
    return type_of(dataset, None if name == AUTO else name).name


def _usual_metric(dataset: Dataset, given: Mapping[str, Any], linking: bool) -> str:
    if dataset.kind != "table" or (dataset.is_bare_array and "data_type" not in given):
        return AUTO
    return type_of(dataset, _type_name(dataset, given)).metric(preview_of(dataset), linking)


def unsuitable(method: Method, dataset: Dataset, given: Mapping[str, Any]) -> str:
    """Why a method cannot be used on the data, or "" if it can."""
    if method.metric and dataset.kind != "table":
        return f"{method.label} needs columns of measurements, and these data only have distances."
    if method.metric and _usual_metric(dataset, given, False) == "alleles":
        return f"{method.label} takes means, and allele numbers are only names."
    return ""


def _method(dataset: Dataset, given: Mapping[str, Any]) -> Method:
    suitable = [method for method in METHODS.values() if not unsuitable(method, dataset, given)]
    if (name := METHOD.check(given.get("method"))) == AUTO:
        named = {name for name, value in given.items() if value is not None} - {"seed"}
        metric = _checked_metric(given.get("metric"))
        if metric not in (AUTO, "euclidean") or (
            metric == AUTO and _usual_metric(dataset, given, False) == "jaccard"
        ):
            suitable.sort(key=lambda method: bool(method.metric))  # the distance allows no means
        return max(suitable, key=lambda method: len(named & method.setting_names))
    method = METHODS[name]
    if reason := unsuitable(method, dataset, given):
        suitable = [other for other in suitable if other.name != AUTO]
        raise InputError(
            f"{reason} Use {listed([other.label for other in suitable]).replace(' and ', ' or ')}.",
            setting="method",
            remedy=Remedy(f"Use {suitable[0].label}", {"method": suitable[0].name}),
        )
    return method


def recipe_for(dataset: Dataset, given: Mapping[str, Any]) -> Recipe:
    """Checked settings, completed with defaults and cut down to those that apply."""
    method = _method(dataset, given)
    asked = method.metric or _checked_metric(given.get("metric"))
    if asked == AUTO:
        ward = "linkage" in method.setting_names and str(given.get("linkage")).lower() == "ward"
        asked = _usual_metric(dataset, given, method.cut_off is not None and not ward)
    metric = metric_of(asked, dataset)
    typed = {"data_type": _type_name(dataset, given)} if dataset.kind == "table" else {}
    parameters = (*method.parameters, *metric.parameters, WHERE)
    if dataset.kind == "table":
        parameters += PREPARATION
    return Recipe(
        {"method": method.name, "metric": asked if callable(asked) else metric.name}
        | typed
        | {parameter.name: parameter.check(given.get(parameter.name)) for parameter in parameters}
    )


def planned(dataset: Dataset, recipe: Recipe) -> tuple[Recipe, Plan]:
    """The recipe with the data type's defaults in place of whatever preparation is automatic."""
    plan = type_of(dataset, recipe[DATA_TYPE]).plan(preview_of(dataset), recipe)
    defaults = {**OTHERWISE, **plan.defaults}
    if recipe["per_million"]:
        defaults["normalise"] = "none"
    return recipe.replace(
        **{name: defaults[name] for name in defaults if recipe[name] in (AUTO, None)}
    ), plan


def as_typed(recipe: Recipe) -> dict[str, Any]:
    """The settings that a user would have to give for a recipe."""
    defaults = parameters_of(recipe)
    return {name: value for name, value in recipe.items() if value != defaults[name].default}


def changed_settings(
    settings: Mapping[str, Any], recipe: Recipe, changes: Mapping[str, Any]
) -> dict[str, Any]:
    """Typed settings after a change, without those that it makes void. The recipe is the last."""
    own = method_of(recipe).parameters
    void = {each.name for each in own if changes.keys() & set(each.depends_on)}
    if other := METHODS.get(changes.get("method", "")):  # its parameter may only share the name
        void |= {each.name for each in other.parameters if each not in own and each.name in recipe}
    if changes.get("method") == AUTO or "data_type" in changes:  # or these would choose a method
        void |= {name for method in METHODS.values() for name in method.setting_names} - {"seed"}
    if "data_type" in changes:  # which is a way to choose all of these afresh
        void |= {METRIC.name, METHOD.name, *(each.name for each in PREPARATION)}
    kept = {name: value for name, value in settings.items() if name not in void}
    return {name: value for name, value in {**kept, **changes}.items() if value is not None}


def refuse_unused(recipe: Recipe, given: Mapping[str, Any]) -> None:
    """A setting that would be ignored is a misunderstanding, so a caller is told of it."""
    method = method_of(recipe)
    if method.metric and _checked_metric(given.get("metric")) not in (AUTO, method.metric):
        free = listed([other.label for other in METHODS.values() if not other.metric][1:])
        raise InputError(
            f"{method.label} works only with {METRICS[method.metric].label} distance. "
            f"Other distances work with {free}.",
            setting="metric",
        )
    for name, value in given.items():
        parameter = PARAMETERS[name]
        if name not in recipe and parameter.check(value) != parameter.default and name != "seed":
            raise InputError(
                f"“{parameter.label}” does not apply to {method.label} on these data. "
                "Leave it out, or choose a method that uses it.",
                setting=name,
            )


def cut_off(recipe: Recipe) -> float | None:
    """The distance at which rows link, if the method has one and it is settled."""
    parameter = method_of(recipe).cut_off
    return recipe.given(parameter) if parameter else None


def shown_units(settings: Recipe) -> dict[str, Any]:
    """The resolved settings that keep a cut-off in the units that it was shown in."""
    names = ["transform", "scale", "components"] + ["normalise"] * (
        settings["metric"] != "braycurtis"
    )
    return {name: settings[name] for name in names if name in settings}


def preparation_part(recipe: Recipe) -> Recipe:
    """The settings that decide what a method is given."""
    own = method_of(recipe).setting_names | {"method"}
    part = {name: value for name, value in recipe.items() if name not in own}
    if cut_off(recipe) is not None or recipe.get(
        "also_at"
    ):  # it is a distance in the data's own units
        part |= {name: OTHERWISE[name] for name in shown_units(recipe) if part[name] == AUTO}
    return Recipe(part)


def answers(result: Result, recipe: Recipe) -> bool:
    """Whether a recipe asks for this result. Spelling out what was chosen asks for nothing new."""
    if recipe == result.recipe:
        return True
    asked, made = (each.replace(**preparation_part(each)) for each in (recipe, result.recipe))
    return asked.keys() == made.keys() and all(
        value in (made[name], result.settings.get(name, made[name]))
        for name, value in asked.items()
    )
