"""Declare the settings that belong to no one method, and turn what was given into a Recipe."""

from collections.abc import Mapping
from typing import Any

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.method import Method
from bioclust_gui.core.parameters import AUTO, Choice, Parameter
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.result import Result
from bioclust_gui.core.wording import listed
from bioclust_gui.formats.options import IMPORT_PARAMETERS
from bioclust_gui.methods import METHODS
from bioclust_gui.metrics import METRICS, Metric, metric_for

OWN_FUNCTION = "function"  # stands for a caller's distance function in a saved analysis
METHOD = Parameter(
    "method",
    "Method",
    "How rows are grouped.",
    "choice",
    AUTO,
    tuple(Choice(method.name, method.label, method.help) for method in METHODS.values()),
)
METRIC = Parameter(
    "metric",
    "Distance",
    "How the difference between two rows is measured.",
    "choice",
    AUTO,
    tuple(Choice(metric.name, metric.label, metric.help) for metric in METRICS.values()),
)
COLUMNS = Parameter("columns", "Columns", "The measurements to cluster on.", "names", None)
PREPARATION = (
    COLUMNS,
    Parameter(
        "transform",
        "Transform",
        "Compress very large values, so that a few of them do not decide the clusters.",
        "choice",
        AUTO,
        (
            Choice("none", "None", "Use the values as they are."),
            Choice("log2", "log2(x + 1)", "For raw counts and intensities."),
            Choice("arcsinh", "arcsinh", "For cytometry, where values can be negative."),
        ),
    ),
    Parameter(
        "scale",
        "Scaling",
        "Put values on a common scale, so that large units do not outweigh small ones.",
        "choice",
        AUTO,
        (
            Choice("none", "None", "Columns with a larger spread count for more."),
            Choice("columns", "By column", "Z-scores: every column counts the same."),
            Choice("rows", "By row", "Z-scores: compare the shape of each row, not its level."),
        ),
    ),
    Parameter(
        "per_million",
        "Counts per million",
        "Scale each sample to a million counts, to even out sequencing depth.",
        "flag",
        False,
        advanced=True,
    ),
    Parameter(
        "most_variable",
        "Most variable genes",
        "Keep only this many genes: those that vary most after the transform.",
        "integer",
        None,
        minimum=1,
        advanced=True,
    ),
    Parameter(
        "cofactor",
        "arcsinh cofactor",
        "Values are divided by this first. Usually 150 for flow and 5 for mass cytometry.",
        "number",
        AUTO,
        minimum=1e-9,
        advanced=True,
    ),
    Parameter(
        "missing",
        "Missing values",
        "What happens to a row with empty cells.",
        "choice",
        AUTO,
        (
            Choice(AUTO, "Fill small gaps", "Leave out rows that lack over 20% of their values."),
            Choice("exclude", "Leave rows out", "Leave out every row that lacks a value."),
        ),
        advanced=True,
    ),
)
PARAMETERS = {
    parameter.name: parameter
    for group in (
        (METHOD,),
        *(method.parameters for method in METHODS.values()),
        (METRIC,),
        *(metric.parameters for metric in METRICS.values()),
        PREPARATION,
    )
    for parameter in group
}
IMPORTS = {parameter.name: parameter for parameter in IMPORT_PARAMETERS}
EXPRESSION_PATTERNS = {
    "per_million": True,
    "transform": "log2",
    "most_variable": 2000,
    "scale": "rows",
}


def separate(given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Check what a caller gave, and sort it into import overrides and other settings."""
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
            settings[name] = _checked(PARAMETERS[name], value)
    return overrides, settings


def _absent_function(*_: object) -> float:
    raise InputError(
        "This analysis was made with a distance function written in Python, which is not saved "
        "with it. Choose another distance to compute anything new.",
        setting="metric",
    )


def metric_of(setting: Any, dataset: Dataset) -> Metric:
    return metric_for(_absent_function if setting == OWN_FUNCTION else setting, dataset)


def _checked(parameter: Parameter, value: Any) -> Any:
    if parameter is METRIC and (callable(value) or value in ("given", OWN_FUNCTION)):
        return value
    return parameter.check(value)


def unsuitable(method: Method, dataset: Dataset) -> str:
    """Why a method cannot be used on the data, or "" if it can."""
    if method.metric and dataset.kind != "table":
        return f"{method.label} needs columns of measurements, and these data only have distances."
    return ""


def _method(dataset: Dataset, given: Mapping[str, Any]) -> Method:
    suitable = [method for method in METHODS.values() if not unsuitable(method, dataset)]
    if given.get("method", AUTO) == AUTO:
        named = given.keys() - {"seed"}
        return max(suitable, key=lambda method: len(named & method.setting_names))
    method = METHODS[given["method"]]
    if reason := unsuitable(method, dataset):
        raise InputError(
            f"{reason} Use {listed([other.label for other in suitable]).replace(' and ', ' or ')}.",
            setting="method",
            remedy=Remedy(f"Use {suitable[0].label}", {"method": suitable[0].name}),
        )
    return method


def recipe_for(dataset: Dataset, given: Mapping[str, Any]) -> Recipe:
    """Checked settings, completed with defaults and cut down to those that apply."""
    method = _method(dataset, given)
    asked = method.metric or given.get("metric", AUTO)
    metric = metric_of(asked, dataset)
    parameters = (*method.parameters, *metric.parameters)
    if dataset.kind == "table":
        parameters += PREPARATION
    return Recipe(
        {"method": method.name, "metric": asked if callable(asked) else metric.name}
        | {parameter.name: given.get(parameter.name, parameter.default) for parameter in parameters}
    )


def refuse_unused(recipe: Recipe, given: Mapping[str, Any]) -> None:
    """A setting that would be ignored is a misunderstanding, so a caller is told of it."""
    method = METHODS[recipe["method"]]
    if method.metric and given.get("metric", AUTO) not in (AUTO, method.metric):
        free = listed([other.label for other in METHODS.values() if not other.metric])
        raise InputError(
            f"{method.label} works only with {METRICS[method.metric].label} distance. "
            f"Other distances work with {free}.",
            setting="metric",
        )
    for name, value in given.items():
        parameter = PARAMETERS[name]
        if name not in recipe and name != "seed" and value != parameter.default:
            raise InputError(
                f"“{parameter.label}” does not apply to {method.label} on these data. "
                "Leave it out, or choose a method that uses it.",
                setting=name,
            )


def cut_off(recipe: Recipe) -> float | None:
    """The distance at which rows link, if the method has one and it is settled."""
    connectivity = METHODS[recipe["method"]].connectivity
    return (
        recipe[connectivity.setting]
        if connectivity and recipe[connectivity.setting] != AUTO
        else None
    )


def preparation_part(recipe: Recipe) -> Recipe:
    """The settings that decide what a method is given."""
    own = METHODS[recipe["method"]].setting_names | {"method"}
    part = {name: value for name, value in recipe.items() if name not in own}
    if cut_off(recipe) is not None:  # it is a distance in the data's own units
        part |= {name: "none" for name in ("transform", "scale") if part.get(name) == AUTO}
    return Recipe(part)


def answers(result: Result, recipe: Recipe) -> bool:
    """Whether a recipe asks for this result. Spelling out what was chosen asks for nothing new."""
    if recipe == result.recipe:
        return True
    asked, made = (each.replace(**preparation_part(each)) for each in (recipe, result.recipe))
    return asked.keys() == made.keys() and all(
        value in (made[name], result.settings[name]) for name, value in asked.items()
    )
