"""The scatter chart: it draws a Scene, on screen or on paper."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath

from bioclust_gui.core.arrays import Floats
from bioclust_gui.core.wording import counted
from bioclust_gui.gui.canvas.points import PointPainter
from bioclust_gui.gui.canvas.scene import Centres, Scene
from bioclust_gui.gui.charts.chart import FAR, Chart, Draw, Mapping
from bioclust_gui.gui.charts.marks import pen
from bioclust_gui.gui.charts.theme import Theme, hue_colour, translucent
from bioclust_gui.pipeline.axes import Plane

MOST_REGIONS = 150
MOST_CENTRES = 1000
ELLIPSE_SHARE = 0.95  # of a Gaussian that lies inside its ellipse
NO_PEN, NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush


def _lines(lines: Floats) -> QPainterPath:
    """One path for many lines, given as lines by points by 2."""
    joined = np.ones(lines.shape[:2], dtype=bool)
    joined[:, -1] = False
    return pg.arrayToQPath(*lines.reshape(-1, 2).T, connect=joined.ravel())


def ellipses(places: Floats, covariances: Floats) -> Floats:
    """The outline around each Gaussian, as centres by points by 2."""
    across, up = np.sqrt(covariances[:, 0, :1]), np.sqrt(covariances[:, 1, 1:])
    correlation = (covariances[:, 0, 1:] / across.clip(1e-150) / up.clip(1e-150)).clip(-1, 1)
    angles = np.linspace(0, 2 * np.pi, 97)
    outline = across * np.cos(angles), up * np.cos(angles - np.arccos(correlation))
    return places[:, None] + np.sqrt(-2 * np.log(1 - ELLIPSE_SHARE)) * np.stack(outline, axis=-1)


class Scatter(Chart):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, self._draw)
        self.shown: Scene | None = None
        self.overlay: Draw | None = None  # for the pointer's lasso or circle
        self._points = PointPainter(theme)
        self._fitted = True
        self.view.setMouseEnabled(not theme.on_paper, not theme.on_paper)
        self.view.sigRangeChangedManually.connect(self._leave_view_alone)
        self.view.sigResized.connect(self._refit)
        if theme.on_paper:
            self.view.sigRangeChanged.connect(self._write_caption)

    def _leave_view_alone(self) -> None:
        self._fitted = False

    def _refit(self) -> None:
        if self._fitted:
            self.reset_view()

    def show_scene(self, scene: Scene | None) -> None:
        earlier, self.shown = self.shown, scene
        if scene is None:
            self._points = PointPainter(self.theme)  # lets go of the old data
        elif earlier is None or earlier.plane.x is not scene.plane.x:
            self.x_axis.set_title(scene.plane.x.title)
            self.y_axis.set_title(scene.plane.y.title)
            self.reset_view()
        elif earlier.to_scale != scene.to_scale:
            self.reset_view()
        if scene and (earlier is None or earlier.colouring is not scene.colouring):
            self.legend.show_key(scene.colouring.key(self.theme))
        if self.theme.on_paper:
            self._write_caption()
        self.setOpacity(scene is not None)  # hiding it would collapse its layout
        self.redraw()

    def _write_caption(self) -> None:
        """On paper the caption stands under the plot, and also tells what cannot be seen."""
        if (scene := self.shown) is None:
            return
        notes = [scene.caption] * bool(scene.caption)
        (left, right), (bottom, top) = self.view.viewRange()
        x, y = scene.plane.x.values, scene.plane.y.values
        if outside := np.count_nonzero((x < left) | (x > right) | (y < bottom) | (y > top)):
            notes.append(f"Outside this view: {counted(int(outside), 'row')}.")
        if scene.centres and len(scene.centres.places) > MOST_CENTRES:
            notes.append("The centres are too many to draw.")
        elif (
            scene.centres and scene.centres.covariances is not None and scene.centres.trails is None
        ):
            notes.append(f"Each ellipse holds {ELLIPSE_SHARE:.0%} of its Gaussian.")
        self.caption.say("scene", " ".join(notes))

    def reset_view(self) -> None:
        self._fitted = True
        if self.shown:
            plane = self.shown.plane
            (left, right), (bottom, top) = plane.x.extent, plane.y.extent
            spatial = len(plane.prepared.columns) == 2 and plane.stretch == (1, 1)
            similar = (top - bottom) / 3 < right - left < (top - bottom) * 5
            wanted = self.shown.to_scale or self.theme.on_paper
            self.view.setAspectLocked(wanted and spatial and similar)
            self.frame((left, right), (bottom, top))

    def copy_view(self, other: "Scatter") -> None:
        if not other._fitted:
            self._fitted = False
            self.view.setRange(other.view.viewRect(), padding=0)

    def row_near(self, position: QPointF, reach: float = 8) -> int | None:
        """The clustered row nearest to a place on the plot, if one is within reach in pixels."""
        if self.shown is None:
            return None
        plane, mapping = self.shown.plane, self.mapping
        x, slack = position.x(), reach / mapping.x_scale
        rows = np.flatnonzero((plane.x.values > x - slack) & (plane.x.values < x + slack))
        nearest = self.index_near(plane.positions(rows), position, reach)
        return None if nearest is None else int(rows[nearest])

    def index_near(self, places: Floats, position: QPointF, reach: float) -> int | None:
        mapping = self.mapping
        offsets = (places - (position.x(), position.y())) * (mapping.x_scale, mapping.y_scale)
        distances = np.nan_to_num(np.hypot(*offsets.T), nan=np.inf)
        return int(distances.argmin()) if len(places) and distances.min() <= reach else None

    def _draw(self, painter: QPainter, mapping: Mapping) -> None:
        if (scene := self.shown) is None:
            return
        if scene.centres and scene.centres.covariances is None:
            self._draw_regions(painter, mapping, scene.plane, scene.centres)
        if scene.edges is not None:
            edges = mapping.pixels(scene.plane.positions(scene.edges)).clip(-FAR, FAR)
            painter.strokePath(_lines(edges), pen(self.theme.soft, 0.9, opacity=0.55))
        self._points.paint(painter, mapping, scene)
        if scene.chain:
            self._draw_chain(painter, mapping, scene)
        if scene.centres and len(scene.centres.places) <= MOST_CENTRES:
            self._draw_ellipses(painter, mapping, scene.centres)
            self._draw_trails(painter, mapping, scene.centres)
            self._draw_centres(painter, mapping, scene.centres)
        if scene.caption and not self.theme.on_paper:
            self._draw_caption(painter, mapping, scene.caption)
        if self.overlay:
            self.overlay(painter, mapping)

    def _draw_regions(
        self, painter: QPainter, mapping: Mapping, plane: Plane, centres: Centres
    ) -> None:
        from bioclust_gui.compute.regions import nearest_regions

        straight = plane.prepared.settings["metric"] == "euclidean"
        if plane.stretch is None or not straight or len(centres.places) > MOST_REGIONS:
            return
        stretch = np.array(plane.stretch)
        low, high = np.array(self.view.viewRange()).T
        slack = (high - low) / 100
        box = (low - slack) / stretch, (high + slack) / stretch
        regions = nearest_regions(centres.places / stretch, *box)
        polygons = [mapping.polygon(region * stretch) for region in regions]
        painter.setPen(NO_PEN)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for polygon, hue in zip(polygons, centres.hues.tolist(), strict=True):
            painter.setBrush(translucent(hue_colour(hue), 0.075))
            painter.drawPolygon(polygon)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(self.theme.faint, 1))
        painter.setBrush(NO_BRUSH)
        for polygon in polygons:
            painter.drawPolygon(polygon)

    def _draw_ellipses(self, painter: QPainter, mapping: Mapping, centres: Centres) -> None:
        if centres.covariances is None:
            return
        outlines = mapping.pixels(ellipses(centres.places, centres.covariances)).clip(-FAR, FAR)
        crowded = len(outlines) > 30  # wide lines are slow to draw
        if not crowded:  # a pale edge sets an ellipse off from dense rows of its own colour
            painter.strokePath(_lines(outlines), pen(self.theme.ground, 3.8, opacity=0.75))
        for outline, hue in zip(outlines, centres.hues.tolist(), strict=True):
            painter.strokePath(_lines(outline[None]), pen(hue_colour(hue), 0.9 if crowded else 1.8))

    def _draw_chain(self, painter: QPainter, mapping: Mapping, scene: Scene) -> None:
        assert scene.chain is not None
        places, longest = scene.plane.positions(scene.chain.chain), scene.chain.longest
        for colour, width, part in (
            (self.theme.ink, 1.0 if len(places) > 500 else 1.6, places),
            (self.theme.accent, 4, places[max(longest, 0) : longest + 2]),
        ):
            painter.setPen(pen(colour, width))
            painter.drawPolyline(mapping.polygon(part))

    def _draw_trails(self, painter: QPainter, mapping: Mapping, centres: Centres) -> None:
        if centres.trails is None:
            return
        trails = mapping.pixels(centres.trails).clip(-FAR, FAR).transpose(1, 0, 2)
        crowded = trails.size > 600  # wide lines are slow to draw
        leapt = np.isin(np.arange(len(trails)), centres.jumped)
        painter.setBrush(NO_BRUSH)
        if not crowded:
            painter.strokePath(_lines(trails), pen(self.theme.ground, 3.6, opacity=0.7))
        painter.strokePath(_lines(trails[~leapt]), pen(self.theme.ink, 0.9 if crowded else 1.5))
        painter.strokePath(_lines(trails[leapt]), pen(self.theme.accent, 1.5, dashed=True))
        painter.setPen(pen(self.theme.ink, 1.2))
        painter.setBrush(QColor(self.theme.ground))
        for x, y in () if crowded else trails[:, 0].tolist():
            painter.drawEllipse(QPointF(x, y), 2.4, 2.4)

    def _draw_centres(self, painter: QPainter, mapping: Mapping, centres: Centres) -> None:
        radius = float(np.interp(len(centres.places), (8, 100), (6.5, 3.5)))
        white, black = QColor("white"), QColor("black")
        for index, place in enumerate(mapping.pixels(centres.places).clip(-FAR, FAR).tolist()):
            at = QPointF(*place)
            if index in centres.jumped:
                painter.setPen(pen(self.theme.accent, 2))
                painter.setBrush(NO_BRUSH)
                painter.drawEllipse(at, 2 * radius, 2 * radius)
            painter.setPen(pen(hue_colour(int(centres.hues[index])), 1.6, centres.starting))
            if self.theme.on_paper:  # a ring, since no pointer can find the rows under a disc
                painter.setBrush(NO_BRUSH)
                painter.drawEllipse(at, radius + 2.6, radius + 2.6)
                painter.setPen(pen("black", 1.8))
                painter.drawEllipse(at, radius + 0.9, radius + 0.9)
                continue
            painter.setBrush(white)
            painter.drawEllipse(at, radius + 2.6, radius + 2.6)
            painter.setPen(NO_PEN)
            painter.setBrush(black)
            painter.drawEllipse(at, radius, radius)

    def _draw_caption(self, painter: QPainter, mapping: Mapping, text: str) -> None:
        flags = Qt.TextFlag.TextWordWrap
        room = QRectF(14, 9, mapping.width - 28, mapping.height)
        box = QFontMetricsF(painter.font()).boundingRect(room, flags, text)
        painter.setPen(pen(self.theme.soft, 1, opacity=0.35))
        painter.setBrush(translucent(self.theme.ground, 0.9))
        painter.drawRoundedRect(box.adjusted(-8, -4, 8, 4), 5, 5)
        painter.setPen(QColor(self.theme.ink))
        painter.drawText(room, flags, text)
