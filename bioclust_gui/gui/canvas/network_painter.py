"""Draws a network's links, and the outline of each node that holds several rows."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from bioclust_gui.gui.canvas.scene import Scene
from bioclust_gui.gui.charts.chart import FAR, Mapping
from bioclust_gui.gui.charts.marks import lines_path, pen
from bioclust_gui.gui.charts.theme import Theme
from bioclust_gui.pipeline.network import DOT

MOST_WIDE_LINES = 300  # wide lines are slow to draw


def draw_network(painter: QPainter, mapping: Mapping, scene: Scene, theme: Theme) -> None:
    """Links inside a cluster are dark, and those between clusters pale."""
    network = scene.plane.network
    assert network is not None
    places = mapping.pixels(network.places).clip(-FAR, FAR)
    lines = places[network.nodes[network.ends]]
    along = lines[:, 1:] - lines[:, :1]
    inset = min(0.6 * DOT * mapping.x_scale, 5) * scene.options.size  # dots are translucent
    lines += (
        along / np.linalg.norm(along, axis=2, keepdims=True).clip(3 * inset) * [[inset], [-inset]]
    )
    seen = (lines.max(axis=1) >= 0) & (lines.min(axis=1) <= (mapping.width, mapping.height))
    seen = seen.all(axis=1)
    joined = np.zeros(len(lines), dtype=bool)
    if scene.clusters is not None:
        first, second = scene.clusters[network.ends].T
        joined = (first == second) & (first > 0)
    wide = 1.4 if theme.on_paper or seen.sum() <= MOST_WIDE_LINES else 1.0
    painter.setOpacity(0.3 if scene.dimmed else 1)
    for inside, solid in ((False, pen(theme.soft, 0.9, opacity=0.6)), (True, pen(theme.ink, wide))):
        dashed = QPen(solid)
        dashed.setCapStyle(Qt.PenCapStyle.FlatCap)
        dashed.setDashPattern([3, 2.5])
        for long, stroke in ((False, solid), (True, dashed)):
            chosen = seen & (joined == inside) & (network.shortened == long)
            painter.strokePath(lines_path(lines[chosen]), stroke)
    painter.setPen(pen(theme.soft, 0.9))
    painter.setBrush(QColor(theme.ground))
    for node in np.flatnonzero(np.bincount(network.nodes) > 1).tolist():
        radius = min(network.radii[node] * mapping.x_scale, FAR)
        painter.drawEllipse(QPointF(*places[node]), radius, radius)
    painter.setOpacity(1)
