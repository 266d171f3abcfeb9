"""The list of clusters, and what sets the chosen one apart."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QGuiApplication, QPixmap
from PySide6.QtWidgets import QWidget

from bioclust_gui.analysis.run import inside_of
from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.result import NOISE
from bioclust_gui.core.wording import shared_unit
from bioclust_gui.gui.canvas.colouring import cluster_code, marks_for
from bioclust_gui.gui.charts.marks import sprite
from bioclust_gui.gui.charts.theme import Theme, screen_theme
from bioclust_gui.gui.panels.marker_table import MarkerTable, figure
from bioclust_gui.gui.panels.run_list import RunList
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.state.link_explainer import LinkExplainer
from bioclust_gui.gui.widgets.layouts import column
from bioclust_gui.gui.widgets.plain import button, heading, plain_label, tip
from bioclust_gui.gui.widgets.table import RIGHT, Role, Table
from bioclust_gui.pipeline.cluster_tables import shapes
from bioclust_gui.pipeline.markers import markers
from bioclust_gui.pipeline.report import clusters_and_strays


@cache
def swatch(code: int, theme: Theme) -> QPixmap:
    pixmap = QPixmap.fromImage(sprite(marks_for(theme)[code], 4.6, 2, theme))
    pixmap.setDevicePixelRatio(2)
    return pixmap


def _extent(found: Mapping[str, Floats], label: int, unit: str) -> str:
    area, radius, density = (values[label - 1] for values in found.values())
    length, square = (f" {unit}", f" {unit}²") if unit else ("", "")
    text = f"Area {figure(area)}{square}, radius of gyration {figure(radius)}{length}."
    return text + f" Density {figure(density)} per{square or ' unit of area'}." * bool(area)


class ClusterPanel(QWidget):
    menu_wanted = Signal()

    def __init__(self, document: Document, explainer: LinkExplainer) -> None:
        super().__init__()
        self._document = document
        self.label = 1  # the cluster whose details are on show
        self._inputs = {name: ChangeDetector() for name in ("labels", "list", "details")}
        self.title = heading("Clusters")
        self.clusters = Table("Clusters")
        self.clusters.setToolTip(
            tip("Click a cluster to select it, double-click to name it, right-click for more.")
        )
        self.subject = heading("")
        self.about = plain_label(quiet=True)
        self.markers = MarkerTable()
        self.score = button(
            "How sure are the labels?",
            "Work out each row's silhouette and how often it stays in its cluster on resampling.",
        )
        self.bridge = button(
            "Find a thin bridge", "Look for a few rows that hold two large parts of it together."
        )
        self.outside = button(
            "‹ All clusters", "Show these parts among the other clusters.", role="link"
        )
        self.runs = RunList(document)
        details = self.subject, self.about, (self.markers, 100), None, self.bridge, self.score
        self.setLayout(
            column(
                self.outside, self.title, self.clusters, *details, self.runs, margins=(8, 8, 10, 8)
            )
        )
        self.setMinimumWidth(240)

        self.clusters.picked.connect(self._pick)
        self.clusters.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.clusters.customContextMenuRequested.connect(self._point_at)
        self.score.clicked.connect(document.score)
        self.bridge.clicked.connect(lambda: explainer.find_bridge(self.label))
        document.changed.connect(self._follow)

    def _label_at(self, row: int) -> int:
        grouping = self._document.grouping
        return row + 1 if grouping and row < len(grouping.sizes) else NOISE

    def _pick(self, index: QModelIndex) -> None:
        label = self._label_at(index.row())
        self.label = label or self.label
        add = bool(QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier)
        self._document.select_cluster(label, add)

    def _point_at(self, place: QPoint) -> None:
        index, result = self.clusters.indexAt(place), self._document.current
        if index.isValid() and result:
            if result.number(self._label_at(index.row())) not in self._document.selected_clusters:
                self._pick(index)
            self.menu_wanted.emit()

    def rename(self) -> None:
        self.clusters.edit(self.clusters.model().index(self.label - 1, 0))

    def _follow(self) -> None:
        document = self._document
        result, grouping = document.current, document.grouping
        if self._inputs["labels"].differs(grouping and grouping.labels):
            self.label = 1
        if self._inputs["list"].differs(grouping):
            self._list_clusters()
        fresh = bool(result or document.previewing)
        self.clusters.setEnabled(fresh)
        self.clusters.viewport().update()
        count = clusters_and_strays(grouping.sizes, grouping.linked) if grouping else "Clusters"
        inside = document.recipe and inside_of(document.recipe)
        self.outside.setVisible(bool(inside))
        count += f" inside {inside.paths}" if inside and fresh else ""
        self.title.setText(count if fresh or not grouping else f"{count}, out of date")
        connectivity = bool(document.method and document.method.connectivity)
        self.bridge.setVisible(bool(result and result.clusters) and connectivity)
        self.score.setVisible(bool(result and result.clusters and not result.scores))
        state = result, document.ready, self.label, grouping is None, document.running
        if self._inputs["details"].differs(*state):
            self._describe()

    def _list_clusters(self) -> None:
        document, grouping = self._document, self._document.grouping
        self.clusters.setVisible(grouping is not None)
        if grouping is None:
            self.clusters.empty()
            return
        noise = int(np.count_nonzero(grouping.labels == NOISE))
        total = int(grouping.sizes.sum()) + noise

        def cell(row: int, column: int, role: int) -> Any:
            label = row + 1 if row < len(grouping.sizes) else NOISE
            size = int(grouping.sizes[row]) if label else noise
            if role == Role.DisplayRole:
                name = f"{grouping.path(label)}  {grouping.name(label)}" if label else "Noise"
                share = f"{size / total:.0%}" if size >= total / 100 else "<1%"
                return (name, f"{size:,}", share)[column]
            if role == Role.EditRole:
                return grouping.name(label)
            if role == Role.DecorationRole and column == 0:
                return swatch(cluster_code(grouping, label), screen_theme())
            if role == Role.BackgroundRole:
                selected, result = document.selected_clusters, document.current
                chosen = (
                    result.number(label) in selected if result and selected else label == self.label
                )
                return self.clusters.highlight() if chosen else None
            return RIGHT if role == Role.TextAlignmentRole and column else None

        def rename(row: int, name: str) -> None:
            if row < len(grouping.sizes) and document.current:
                document.rename(row + 1, name)

        rows = len(grouping.sizes) + bool(noise)
        self.clusters.fill(rows, ("Cluster", "Size", "Share"), cell, rename)
        self.clusters.fit_columns(("", f"{total:,}"), stretch_first=True)
        self.clusters.fit_height(8 if document.dataset and document.dataset.kind == "table" else 18)

    def _tell(self, lines: list[str]) -> None:
        self.about.setText("\n".join(lines))
        self.about.setVisible(bool(lines))

    def _describe(self) -> None:
        document, label = self._document, self.label
        result, prepared = document.current, document.ready
        for job in ("markers", "shapes"):
            document.worker.cancel(job)
        self.markers.empty()
        self.subject.clear()
        self.subject.setVisible(result is not None)
        shown = bool(result and result.clusters and document.grouping)
        self.markers.setVisible(shown and bool(result and result.centres is not None))
        if not shown or not result or not document.grouping:
            idle = not document.grouping and not document.running
            self._tell(["Press Run to find them."] * idle)
            return
        lines = []
        if result.medoids is not None:
            lines.append(
                f"Its centre is {result.dataset.row_names(result.medoids[[label - 1]])[0]}."
            )
        if scores := result.scores:
            silhouette, jaccard = scores.cluster_silhouette, scores.cluster_jaccard
            lines.append(
                f"Mean silhouette {silhouette[label - 1]:.2f} (1 is well apart, 0 overlapping). "
                + f"Stability {jaccard[label - 1]:.2f} (1 is found again in every resample)."
                * (not np.isnan(jaccard[label - 1]))
            )
            self.about.setToolTip(tip(" ".join(scores.remarks)))
        self.subject.setText(document.grouping.title(label) if lines or result.columns else "")
        self._tell(lines)
        if result.centres is None or not prepared:
            return

        def measured(found: Mapping[str, Floats]) -> None:
            if found:
                extent = _extent(found, label, shared_unit(prepared.columns))
                self._tell([extent, *lines])

        document.worker.submit("shapes", shapes(prepared, result), measured)
        show = partial(self.markers.list, prepared, result, label)
        document.worker.submit("markers", markers(prepared, result), show)
