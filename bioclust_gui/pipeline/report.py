"""A result in words: for the status bar, a paper and a script."""

import math
from collections.abc import Mapping
from typing import Any

from bioclust_gui.core import VERSION
from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.result import LEFT_OUT, NOISE, Result
from bioclust_gui.core.wording import counted
from bioclust_gui.metrics import METRICS
from bioclust_gui.pipeline.settings import method_of
from bioclust_gui.preparation.settings import WHERE


def largest_stray(sizes: Ints, linked: bool) -> int:
    """The size up to which a cluster is summed up as strays, or 0.

    Linking neighbours leaves single rows over, and twos and threes. A pair matters in an outbreak,
    so those are strays only if they hold at most 1% of the rows and 5% of the largest cluster's.
    """
    largest = int(sizes.max(initial=0))
    tiny = min(largest // 20, int(sizes.sum()) // 100, 3)
    return max(tiny, 1) if linked and largest > 1 else 0


def clusters_and_strays(sizes: Ints, linked: bool) -> str:
    """Such as "3 clusters and 9 strays", where the strays are counted in rows."""
    tiny = sizes[sizes <= largest_stray(sizes, linked)]
    strays = f" and {counted(int(tiny.sum()), 'stray')}" if len(tiny) else ""
    return counted(len(sizes) - len(tiny), "cluster") + strays


def outcome(result: Result) -> str:
    sentences = []
    if result.iterations is not None:
        verdict = "Converged" if result.converged else "Not converged"
        sentences.append(f"{verdict} after {counted(result.iterations, 'iteration')}")
    linked = method_of(result.settings).connectivity is not None
    sentences.append(clusters_and_strays(result.sizes, linked))
    for label, fate in ((NOISE, "in no cluster (noise)"), (LEFT_OUT, "left out")):
        if count := int((result.labels == label).sum()):
            sentences.append(f"{counted(count, 'row')} {fate}")
    return ". ".join(sentences) + "."


def methods_paragraph(result: Result) -> str:
    sentences = [
        f"Clustering was done with BioClust {VERSION}.",
        "The table was transposed, so that its columns were clustered as rows."
        * result.dataset.transposed,
        *result.dataset.account,
        how_it_was_clustered(result),
        *(result.scores.remarks if result.scores else ()),
    ]
    return " ".join(filter(None, sentences))


def how_it_was_clustered(result: Result) -> str:
    sentences = [
        result.preparation,
        _distance_sentence(result.settings),
        method_of(result.settings).describe(result.settings),
        result.reason,
        *result.remarks,
        result.warning,
        *result.afterwards,
        _outcome_sentence(result),
    ]
    return " ".join(filter(None, sentences))


def _distance_sentence(settings: Mapping[str, Any]) -> str:
    metric = METRICS.get(settings["metric"])
    if metric is None:
        return "Distances were supplied by the user."
    details = "".join(f"; {p.label.lower()} {settings[p.name]}" for p in metric.parameters)
    return f"The distance measure was {metric.label}{details}."


def _outcome_sentence(result: Result) -> str:
    subject = "In all, this" if result.afterwards else "This"
    sentence = f"{subject} gave {counted(result.clusters, 'cluster')}"
    if noise := int((result.labels == NOISE).sum()):
        sentence += f" and {counted(noise, 'row')} of noise"
    if result.iterations is not None:
        verdict = "converged" if result.converged else "had not converged when stopped"
        sentence += f"; the run {verdict} after {counted(result.iterations, 'iteration')}"
    return sentence + "."


def summary(result: Result) -> dict[str, Any]:
    """Everything that --report writes."""
    objective, filters = result.objective, result.settings.given(WHERE) or ()
    found = {
        "version": VERSION,
        "input": result.dataset.name,
        "rows": result.dataset.rows,
        "left_out": int((result.labels == LEFT_OUT).sum()),
        "noise": int((result.labels == NOISE).sum()),
        "clusters": result.clusters,
        "sizes": result.sizes.tolist(),
        "numbers": None if result.numbers is None else result.numbers.tolist(),
        "columns": result.columns or None,
        "settings": dict(result.settings.replace(where=[str(each) for each in filters] or None)),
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
