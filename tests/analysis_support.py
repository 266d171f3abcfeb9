"""Small tables, and short ways to make and edit runs on them."""

import numpy as np
import pandas as pd

from bioclust_gui.analysis.analysis import Analysis
from bioclust_gui.analysis.edits import edited, outer
from bioclust_gui.analysis.run import Inside, new_run
from bioclust_gui.analysis.saved.file import save
from bioclust_gui.core.work import drain
from bioclust_gui.datatypes import recognised
from bioclust_gui.formats.opening import open_data
from bioclust_gui.pipeline.prepare import prepare
from bioclust_gui.pipeline.settings import recipe_for


def nested(seed=0):
    """Far groups a, b and c of 60, 50 and 20 rows. b is two close ones, of 30 and 20."""
    rng = np.random.default_rng(seed)
    places = {"a": (0, 0, 0), "b1": (30, 0, 0), "b2": (30, 0, 4), "c": (0, 30, 0)}
    kinds = np.repeat(list(places), (60, 30, 20, 20))
    values = np.array([places[kind] for kind in kinds]) + rng.normal(0, 0.3, (130, 3))
    frame = pd.DataFrame(values.round(3), columns=["u", "v", "w"])
    frame.insert(0, "kind", kinds)
    frame.insert(0, "id", [f"s{seed}_{row}" for row in range(130)])
    return frame


def dataset_of(data):
    return recognised(drain(open_data(data, {})))


def run_on(dataset, **settings):
    recipe = recipe_for(dataset, settings)
    return drain(new_run(drain(prepare(dataset, recipe)), recipe))


def edit(run, change):
    return drain(edited(drain(run.prepared()), run, change))


def inside(run, number, **settings):
    return run_on(run.result.dataset, where=[Inside(run, (number,))], **settings)


def split(run, number, **settings):
    return drain(outer(inside(run, number, **settings)))


def saved_runs(path, *runs):
    drain(save(Analysis(runs[-1].result.dataset, runs=runs).showing(runs[-1]), path))
    return path
