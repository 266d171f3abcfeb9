"""The table of distances, and which of them suit what data."""

from collections.abc import Callable
from typing import Any

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError, Remedy
from bioclust_gui.core.parameters import AUTO
from bioclust_gui.metrics import alleles, measurements, sequences
from bioclust_gui.metrics.given import GIVEN, from_function
from bioclust_gui.metrics.metric import Metric

__all__ = ["KINDS", "METRICS", "Metric", "metric_for", "offered"]

METRICS: dict[str, Metric] = {
    metric.name: metric for metric in (*measurements.METRICS, alleles.METRIC, *sequences.METRICS)
}

KINDS = {
    "table": "a table of measurements",
    "sequences": "sequences",
    "distances": "ready-made distances",
}
_ALPHABETS = {"dna": "DNA or RNA", "protein": "protein"}


def offered(dataset: Dataset) -> tuple[Metric, ...]:
    return tuple(metric for metric in METRICS.values() if not _objection(metric, dataset))


def metric_for(setting: str | Callable[..., Any], dataset: Dataset) -> Metric:
    usual = _usual(dataset)
    if callable(setting):
        metric = from_function(setting)
    elif setting in (AUTO, usual.name):
        return usual
    elif setting == GIVEN.name:
        metric = GIVEN
    elif setting in METRICS:
        metric = METRICS[setting]
    else:
        names = ", ".join(metric.name for metric in offered(dataset) or (usual,))
        message = f"There is no distance called {setting}. Choose one of {names}."
        raise InputError(message, setting="metric")
    if objection := _objection(metric, dataset):
        raise InputError(
            f"The distance “{metric.label}” {objection} use “{usual.label}”.",
            setting="metric",
            remedy=Remedy(f"Use {usual.label}", {"metric": usual.name}),
        )
    return metric


def _usual(dataset: Dataset) -> Metric:
    if dataset.kind == "distances":
        return GIVEN
    if not dataset.sequences:
        return METRICS["euclidean"]
    if _odd_length(dataset) is not None:
        return METRICS["edit"]
    return METRICS["snp" if dataset.sequences.alphabet == "dna" else "p"]


def _objection(metric: Metric, dataset: Dataset) -> str:
    """Why the metric does not suit the data, worded to lead on to the one that does."""
    if metric.kind != dataset.kind:
        return f"is for {KINDS[metric.kind]}, and this file holds {KINDS[dataset.kind]}. Instead,"
    if not (sequences := dataset.sequences):
        return ""
    if metric.needs_alignment and (row := _odd_length(dataset)) is not None:
        first, other = dataset.row_names([0, row])
        return (
            f"needs aligned sequences, but {first} has {len(sequences.letters[0]):,} letters and "
            f"{other} has {len(sequences.letters[row]):,}. Align them first (with MAFFT, say), or"
        )
    if sequences.alphabet not in metric.alphabets:
        wanted, found = _ALPHABETS[metric.alphabets[0]], _ALPHABETS[sequences.alphabet]
        return f"is for {wanted}, and these sequences are {found}. Instead,"
    return ""


def _odd_length(dataset: Dataset) -> int | None:
    """The first sequence that is not as long as the first of all."""
    letters = dataset.sequences.letters if dataset.sequences else ()
    return next((row for row, own in enumerate(letters) if len(own) != len(letters[0])), None)
