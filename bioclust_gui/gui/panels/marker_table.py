"""The features that set one cluster apart, the most telling first."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from bioclust_gui.core.result import Result
from bioclust_gui.core.wording import distinctive
from bioclust_gui.gui.widgets.plain import tip
from bioclust_gui.gui.widgets.table import RIGHT, Role, Table
from bioclust_gui.pipeline.markers import NO_P_VALUES, Markers
from bioclust_gui.pipeline.prepared import Prepared

AUC = "AUC is the chance that a member is higher than a non-member: 1 always, 0.5 no difference."


def figure(value: float, scale: float = 0) -> str:
    """A value that is negligible beside the scale of its column is only rounding."""
    value = 0 if abs(value) < 1e-12 * scale else value
    return "" if value != value else f"{value:,.0f}" if 1e4 <= abs(value) < 1e7 else f"{value:.4g}"


def _centre(prepared: Prepared, result: Result, label: int, found: Markers) -> dict[str, str]:
    """In the data's units. A column that was not clustered has the members' mean."""
    assert result.centres is not None and prepared.preprocessor and prepared.units
    centre = result.centres[label - 1]
    if result.settings["scale"] == "rows":
        return dict(zip(result.columns, map("{:+.2f}".format, centre), strict=True))
    assert prepared.problem.points is not None
    scales = np.abs(prepared.units.restored(prepared.problem.points[:100])).max(axis=0)
    texts = dict(zip(result.columns, map(figure, centre, scales), strict=True))
    first, cofactors = (
        len(prepared.preprocessor.columns),
        prepared.data_type.compressed(result.dataset),
    )
    for name, mean in zip(found.features[first:], found.mean[label - 1, first:], strict=True):
        texts[name] = figure(cofactors[name] * np.sinh(mean) if name in cofactors else mean)
    return texts


def _auc(value: float, pointed: bool) -> str:
    arrow = " ↑" if value >= 0.6 else " ↓" if value <= 0.4 else " –"
    return "" if np.isnan(value) else f"{value:.2f}" + arrow * pointed


class MarkerTable(Table):
    def __init__(self) -> None:
        super().__init__("Markers of the cluster")

    def list(self, prepared: Prepared, result: Result, label: int, found: Markers) -> None:
        if label > len(found.auc):
            self.hide()
            return
        at = label - 1
        auc, difference = found.auc[at], found.difference[at]
        folds = None if found.fold_change is None else found.fold_change[at]
        # A gene marks the cells that have it, but a low measurement is as telling as a high one.
        telling = np.nan_to_num(np.abs(auc - 0.5) if folds is None else auc)
        order = np.lexsort((-difference, -telling))
        centre = _centre(prepared, result, label, found) if folds is None else {}
        short = distinctive(found.features)
        title = (
            "log2 FC"
            if folds is not None
            else "z"
            if result.settings["scale"] == "rows"
            else "Centre"
        )

        def cell(row: int, column: int, role: int) -> Any:
            feature = order[row]
            name = found.features[feature]
            if role == Role.DisplayRole:
                value = centre.get(name, "") if folds is None else f"{folds[feature]:+.1f}"
                return (short[feature], value, _auc(auc[feature], folds is None))[column]
            if role == Role.ToolTipRole:
                return tip(
                    f"{name}: {difference[feature]:+.3g} from the mean of the rest. Detected in "
                    f"{found.detected[at, feature]:.0%} here and "
                    f"{found.detected_elsewhere[at, feature]:.0%} elsewhere. {AUC} "
                    + f"Estimated from a sample of {found.sampled:,}. " * bool(found.sampled)
                    + NO_P_VALUES
                )
            return RIGHT if role == Role.TextAlignmentRole and column else None

        alike = len({name[:4] for name in found.features[:50]}) == 1  # IDs differ at their ends
        self.setTextElideMode(Qt.TextElideMode.ElideLeft if alike else Qt.TextElideMode.ElideRight)
        self.fill(len(order), ("Marker", title, "AUC"), cell)
        widest = max([*centre.values()][:50], key=len, default="+0.0")
        self.fit_columns(("", widest, _auc(0, folds is None)), True)
