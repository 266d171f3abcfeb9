"""A result in words: for the status bar, a paper, a script and a shell."""

import csv
import io
import math
import os
import shlex
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bioclust_gui.core import VERSION
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.parameters import Parameter
from bioclust_gui.core.result import LEFT_OUT, NOISE, Result
from bioclust_gui.core.wording import counted
from bioclust_gui.methods import METHODS
from bioclust_gui.metrics import METRICS
from bioclust_gui.pipeline.settings import IMPORTS, PARAMETERS


def outcome(result: Result) -> str:
    sentences = []
    if result.iterations is not None:
        verdict = "Converged" if result.converged else "Not converged"
        sentences.append(f"{verdict} after {counted(result.iterations, 'iteration')}")
    sentences.append(counted(result.clusters, "cluster"))
    for label, fate in ((NOISE, "in no cluster (noise)"), (LEFT_OUT, "left out")):
        if count := int((result.labels == label).sum()):
            sentences.append(f"{counted(count, 'row')} {fate}")
    return ". ".join(sentences) + "."


def methods_paragraph(result: Result) -> str:
    method = METHODS[result.settings["method"]]
    sentences = [
        f"Clustering was done with BioClust {VERSION}.",
        "The table was transposed, so that its columns were clustered as rows."
        * result.dataset.transposed,
        result.preparation,
        _distance_sentence(result.settings),
        method.describe(result.settings),
        result.reason,
        *result.remarks,
        result.warning,
        _outcome_sentence(result),
        *(result.scores.remarks if result.scores else ()),
    ]
    return " ".join(filter(None, sentences))


def _distance_sentence(settings: Mapping[str, Any]) -> str:
    metric = METRICS.get(settings["metric"])
    if metric is None:
        return "Distances were supplied by the user."
    details = "".join(f"; {p.label.lower()} {settings[p.name]}" for p in metric.parameters)
    return f"The distance measure was {metric.label}{details}."


def _outcome_sentence(result: Result) -> str:
    sentence = f"This gave {counted(result.clusters, 'cluster')}"
    if noise := int((result.labels == NOISE).sum()):
        sentence += f" and {counted(noise, 'row')} of noise"
    if result.iterations is not None:
        verdict = "converged" if result.converged else "had not converged when stopped"
        sentence += f"; the run {verdict} after {counted(result.iterations, 'iteration')}"
    return sentence + "."


def _option(parameter: Parameter, value: Any) -> list[str]:
    if parameter.type == "flag":
        return [parameter.option]
    if parameter.type == "names":
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(value)
        value = line.getvalue()
    elif parameter.type == "points":
        value = ";".join(",".join(map(repr, point)) for point in value) + ";"
    text = str(value)
    return [f"{parameter.option}={text}"] if text.startswith("-") else [parameter.option, text]


def command_arguments(result: Result, analysis: Path | None = None) -> list[str]:
    """What to pass to `bioclust` for the same labels, from the data's file or a saved analysis."""
    dataset = result.dataset
    path = dataset.source.path if dataset.source.path and dataset.source.path.exists() else analysis
    if path is None:
        raise InputError(
            f"{dataset.name} is not a file that a command could read. Save the analysis first."
        )
    words = ["run", str(path.absolute()), "-o", f"{path.stem}_clusters.csv"]
    overrides = {} if path is analysis else dataset.source.overrides
    for name, value in (*overrides.items(), *result.settings.items()):
        parameter = IMPORTS.get(name) or PARAMETERS[name]
        if value != parameter.default and (name, value) != ("metric", "given"):
            words += _option(parameter, value)
    return words


def command_line(result: Result, analysis: Path | None = None) -> str:
    words = ["bioclust", *command_arguments(result, analysis)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def summary(result: Result) -> dict[str, Any]:
    """Everything that --report writes."""
    objective = result.objective
    found = {
        "version": VERSION,
        "input": result.dataset.name,
        "rows": result.dataset.rows,
        "left_out": int((result.labels == LEFT_OUT).sum()),
        "noise": int((result.labels == NOISE).sum()),
        "clusters": result.clusters,
        "sizes": result.sizes.tolist(),
        "columns": result.columns or None,
        "settings": dict(result.settings),
        "objective": objective if objective is not None and math.isfinite(objective) else None,
        "iterations": result.iterations,
        "converged": result.converged,
        "medoids": None if result.medoids is None else result.dataset.row_names(result.medoids),
        "reason": result.reason or None,
        "warning": result.warning or None,
        "notes": [*result.dataset.notes, *result.remarks],
        "methods": methods_paragraph(result),
    }
    return {name: value for name, value in found.items() if value is not None}
