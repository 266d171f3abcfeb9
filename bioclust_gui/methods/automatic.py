"""Automatic: settles on another method and its settings, and runs that."""

from dataclasses import replace

from bioclust_gui.core.parameter_scan import ParameterScan
from bioclust_gui.core.parameters import AUTO
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import Work
from bioclust_gui.methods.centre_settings import SEED
from bioclust_gui.methods.method import Method, Solution
from bioclust_gui.methods.problem import Problem


def _run(problem: Problem, recipe: Recipe) -> Work[Solution]:
    from bioclust_gui.methods.choose_method import choose

    choice = yield from choose(problem, recipe)
    settings = choice.settings
    yield ParameterScan(choice.method.main.name, (), chosen=settings, options=choice.options)
    solution = yield from choice.method.run(problem, settings)
    return replace(
        solution,
        resolved={**settings, **solution.resolved},
        reason=f"{choice.reason} {solution.reason}".strip(),
        warning=(solution.warning or "") if choice.warning is None else choice.warning,
    )


def _scan(problem: Problem, recipe: Recipe) -> Work[ParameterScan]:
    """The chosen method's own evidence, with what else was in the running."""
    from bioclust_gui.methods.choose_method import choose

    choice = yield from choose(problem, recipe)
    found = yield from choice.method.scan(problem, choice.settings)
    found = replace(found, chosen=choice.settings, options=choice.options)
    if choice.warning is None:
        return found
    value = choice.settings.given(choice.method.main)
    others = tuple(
        each for each in (found.recommended, *found.runners_up) if each and each != value
    )
    return replace(
        found, recommended=value, runners_up=others, reason=choice.reason, warning=choice.warning
    )


METHOD = Method(
    AUTO,
    "Automatic",
    "Looks for distinct groups of any shape, and takes the simplest method that finds them.",
    SEED,
    (),
    _run,
    _scan,
    lambda recipe: "",  # a result is described by the method that was chosen
)
