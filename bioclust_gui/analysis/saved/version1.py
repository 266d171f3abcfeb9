"""Version 1 held one result, and its index mirrored the classes of that release."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from bioclust_gui.analysis.analysis import Analysis
from bioclust_gui.analysis.run import Run
from bioclust_gui.analysis.saved import datasets
from bioclust_gui.analysis.saved.archive import Unpacker
from bioclust_gui.core.dataset import Dataset, RowNote
from bioclust_gui.core.parameters import AUTO
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.result import LEFT_OUT, Result, Scores
from bioclust_gui.core.work import Work
from bioclust_gui.formats.atomic import identity
from bioclust_gui.methods.linking.model import Links
from bioclust_gui.methods.linking.rule import Rule
from bioclust_gui.methods.models import Centroids, Medoids, Model
from bioclust_gui.pipeline.columns import chosen_columns, usual_columns
from bioclust_gui.pipeline.settings import planned
from bioclust_gui.preparation.preprocessor import Preprocessor
from bioclust_gui.preparation.settings import Traits


def dataset_of(index: Mapping[str, Any], unpacker: Unpacker) -> Work[Dataset]:
    about, numbers = index["dataset"], index["numbers"]
    names, lettered = about["names"], about["kind"] == "sequences"
    sequences = {"member": "sequences", "alphabet": about["alphabet"], "titles": about["titles"]}
    entry = {
        **about,
        "table": {
            "member": "cells",
            "names": names,
            "headers": about["headers"],
            "typed": np.arange(len(names)),
        },
        "column_table": None,
        "data_type": "",
        "account": (),
        "compensated": False,
        "matrix": numbers["values"],
        "matrix_columns": numbers["columns"],
        "measurements": about["features"],
        "sequences": sequences if lettered else None,
        "left_out": tuple(RowNote(**note) for note in about["left_out"]),
        "inputs": (identity(Path(about["path"])),) if about["path"] else (),
    }
    dataset = yield from datasets.unpacked(entry, unpacker)
    if (dataset.rows, dataset.kind) != (about["rows"], about["kind"]):
        raise ValueError("the parts do not fit together")
    return dataset


def result_of(index: Mapping[str, Any], dataset: Dataset) -> Result:
    old = index["result"]
    if (
        dataset.kind == "table"
        and not old["settings"]["columns"]
        and usual_columns(dataset) != dataset.features
    ):
        old = old | {
            key: old[key] | {"columns": dataset.features} for key in ("recipe", "settings")
        }
    iterated, examined = old["iterations"] is not None, old["recipe"].get("k", AUTO) == AUTO
    return Result(
        dataset=dataset,
        recipe=_recipe(old["recipe"], old["settings"]),
        settings=_recipe(old["settings"], old["settings"]),
        labels=old["labels"],
        sizes=old["sizes"],
        columns=old["columns"],
        centres=old["centres"],
        origins=old["origins"] if iterated else None,
        medoids=old["medoids"],
        border=old["border"],
        objective=old["objective"],
        iterations=old["iterations"],
        converged=old["converged"],
        preparation=old["preparation"],
        reason=old["reason"],
        remarks=old["remarks"],
        warning=old["warning"] if examined else None,
        row_notes=tuple(RowNote(**note) for note in old["row_notes"]),
        names={int(number): name for number, name in old["names"].items()},
        colours=old["origins"] if iterated else None,
        scores=old["scores"] and Scores(**old["scores"]),
    )


def analysis_of(result: Result) -> Work[Analysis]:
    """Version 1 kept no fitted steps and no model, but its settings and centres give both."""
    steps = yield from _preprocessor(result)
    run = Run(result, result.labels, result.clusters, steps, _model(result, steps))
    return replace(Analysis(result.dataset), runs=(run,)).showing(run)


def _recipe(old: Mapping[str, Any], resolved: Mapping[str, Any]) -> Recipe:
    """Every table was plain measurements, and the preparation is pinned to what it came to."""
    if "columns" not in old:
        return Recipe({**old, "where": None})
    pinned = {name: resolved[name] for name in ("transform", "scale", "cofactor")}
    added = {"data_type": "measurements", "normalise": "none", "all_genes": False, "components": 0}
    pinned["most_variable"] = old["most_variable"] or (None if old is resolved else AUTO)
    return Recipe({**old, **pinned, **added, "where": None})


def _preprocessor(result: Result) -> Work[Preprocessor | None]:
    from bioclust_gui.preparation.fitting import fit

    dataset, settings = result.dataset, result.settings
    if dataset.kind != "table":
        return None
    settings, _ = planned(dataset, settings)
    traits = Traits(dataset.transposed, channels=dataset.linear_channels)
    return (
        yield from fit(
            dataset, chosen_columns(dataset, settings), dataset.data_rows, settings, traits
        )
    )[0]


def _model(result: Result, steps: Preprocessor | None) -> Model:
    settings: Mapping[str, Any] = result.settings
    if settings["method"] == "threshold":
        inclusive = settings["link"] == "le"
        return Links(Rule(settings["threshold"], inclusive, 1, settings["min_size"], True))
    if settings["method"] == "dbscan":
        return Links(Rule(settings["eps"], min_samples=settings["min_samples"]))
    centres = (
        steps.units.clustered(result.centres) if steps and result.centres is not None else None
    )
    if result.medoids is not None:
        clustered = np.flatnonzero(result.labels != LEFT_OUT)
        return Medoids(np.searchsorted(clustered, result.medoids), centres)
    assert centres is not None
    return Centroids(centres, settings["metric"])
