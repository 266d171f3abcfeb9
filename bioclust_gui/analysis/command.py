"""The command that gives a run's labels again. What a line cannot say, a saved analysis does."""

import csv
import io
import os
import re
import shlex
from pathlib import Path
from typing import Any

from bioclust_gui.analysis.run import Run
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.filters import Comparison
from bioclust_gui.core.parameters import Parameter
from bioclust_gui.datatypes import DATA_TYPE, type_of
from bioclust_gui.datatypes.preview import preview_of
from bioclust_gui.pipeline.settings import IMPORTS, as_typed, parameters_of
from bioclust_gui.preparation.settings import WHERE

LONGEST = 2000  # characters; cmd.exe takes 8,191, and nobody reads that many
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f]")
# Within double quotes, these still mean something to cmd.exe or to PowerShell.
_UNQUOTABLE = re.compile(r'["%!$`“”„\t]|\\$')


def command_line(run: Run, windows: bool = os.name == "nt") -> str | None:
    """From the data's own files, or None if that takes a saved analysis."""
    dataset, settings = run.result.dataset, run.result.settings
    paths, sheets = dataset.source.paths, dataset.attached
    typed = all(isinstance(each, Comparison) for each in settings.given(WHERE) or ())
    found = paths and all(isinstance(file, Path) and file.exists() for file in dataset.inputs)
    if run.edits or run.applied or not typed or not found or len(sheets) > 1:
        return None
    words = _start(*paths) + [word for sheet in sheets for word in ("--attach", str(sheet))]
    parameters = IMPORTS | parameters_of(settings)
    overrides = dict(dataset.source.overrides)
    if dataset.kind == "table" and type_of(dataset, settings.given(DATA_TYPE)).transposes(
        preview_of(dataset)
    ):
        overrides["transpose"] = dataset.transposed
    for name, value in (*overrides.items(), *as_typed(settings).items()):
        if value != parameters[name].default and (name, value) != ("metric", "given"):
            words += _option(parameters[name], value)
    line = _joined(words, windows)
    return line if line and len(line) <= LONGEST else None


def saved_command_line(path: Path, number: int, windows: bool = os.name == "nt") -> str:
    """From run `number` of a saved analysis."""
    if line := _joined([*_start(path), "--from-run", str(number)], windows):
        return line
    raise InputError(f"A shell would misread the name {path}. Save under a plainer name.")


def _start(*paths: Path) -> list[str]:
    stem = paths[0].stem if len(paths) == 1 else paths[0].parent.name
    inputs = (str(path.absolute()) for path in paths)
    return ["bioclust", "run", *inputs, *_valued("-o", f"{stem}_clusters.csv")]


def _valued(option: str, text: str) -> list[str]:
    if option == "-o" and text.startswith("-"):
        option = "--output"
    return [f"{option}={text}"] if text.startswith("-") or not text else [option, text]


def _option(parameter: Parameter[Any], value: Any) -> list[str]:
    if parameter.type == "flag":
        return [parameter.option if value or parameter.default else f"--no-{parameter.name}"]
    if parameter.type in ("filters", "codes"):
        return [word for each in value for word in _valued(parameter.option, str(each))]
    if parameter.type == "names":
        line = io.StringIO()
        csv.writer(line).writerow(value)
        value = line.getvalue().removesuffix("\r\n")
    elif parameter.type == "numbers":
        value = ",".join(map(repr, value))
    elif parameter.type == "points":
        value = ";".join(",".join(map(repr, point)) for point in value) + ";"
    return _valued(parameter.option, str(value))


def _joined(words: list[str], windows: bool) -> str | None:
    if any(_CONTROL.search(word) or (windows and _UNQUOTABLE.search(word)) for word in words):
        return None
    if not windows:
        return shlex.join(words)
    return " ".join(word if re.fullmatch(r"[\w./:\\-]+", word) else f'"{word}"' for word in words)
