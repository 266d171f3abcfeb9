"""Declares a method that assigns rows and moves centres in turn, without loading its kernels."""

from typing import Any

from bioclust_gui.core.parameter_scan import ParameterScan
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import Work
from bioclust_gui.methods.centre_settings import centre_method
from bioclust_gui.methods.method import Method, Solution
from bioclust_gui.methods.problem import Problem


def lloyd_method(metric: str, **declared: Any) -> Method:
    def solve(problem: Problem, recipe: Recipe) -> Work[Solution]:
        from bioclust_gui.methods import lloyd_run

        return lloyd_run.solve(metric, problem, recipe)

    def scan(problem: Problem, recipe: Recipe) -> Work[ParameterScan]:
        from bioclust_gui.methods import lloyd_run

        return lloyd_run.scan(metric, problem, recipe)

    return centre_method(solve, scan, metric=metric, resample=10_000, **declared)
