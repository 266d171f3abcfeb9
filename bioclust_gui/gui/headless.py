"""Figures as files, with no window and no display."""

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from bioclust_gui.core.result import Result
from bioclust_gui.core.work import Work, drain
from bioclust_gui.gui.canvas.colouring import by_cluster
from bioclust_gui.gui.canvas.scatter import Scatter
from bioclust_gui.gui.canvas.scene import Scene, result_centres
from bioclust_gui.gui.charts.figure import Figure, Paper, fitted
from bioclust_gui.gui.charts.heat_map_chart import HeatMapChart
from bioclust_gui.gui.charts.heat_map_style import Style
from bioclust_gui.gui.charts.theme import PAPER, Theme
from bioclust_gui.gui.state.grouping import grouping_of
from bioclust_gui.pipeline.axes import plane_for, umap_plane
from bioclust_gui.pipeline.heat_map import heat_map
from bioclust_gui.pipeline.links import drawn_links
from bioclust_gui.pipeline.prepared import Prepared


def _start_qt() -> None:
    if QApplication.instance() is None:
        # Windows always has a desktop, and its off-screen platform finds no fonts.
        QApplication(["bioclust"] + ["-platform", "offscreen"] * (sys.platform != "win32"))


def write_heat_map(prepared: Prepared, result: Result, path: Path) -> Work[None]:
    found, grouping = (yield from heat_map(prepared, result)), grouping_of(result)
    _start_qt()

    def build(theme: Theme) -> list[HeatMapChart]:
        return [HeatMapChart(theme, found, grouping, Style())]

    with Figure(build, fitted(build, Paper())) as figure:
        yield from figure.writing(path, result.dataset.inputs)


def write_scatter(prepared: Prepared, result: Result, path: Path) -> None:
    _start_qt()
    if umap := result.umap:
        plane = umap_plane(prepared, prepared.narrowed(umap.positions), umap.sample)
    else:
        plane = drain(plane_for(prepared))
    scatter = Scatter(PAPER)
    scatter.show_scene(
        Scene(
            plane,
            by_cluster(prepared, grouping_of(result)),
            result_centres(plane, result),
            edges=None if plane.network else drain(drawn_links(prepared, result)),
            clusters=prepared.narrowed(result.labels),
            caption=plane.note,
        )
    )
    with Figure(lambda _: [scatter], Paper()) as figure:
        drain(figure.writing(path, result.dataset.inputs))
