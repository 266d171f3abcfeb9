"""Line icons that take the colour of the text around them."""

from importlib import resources

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QGuiApplication, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QToolButton

from bioclust_gui.gui.widgets.plain import describe

SOLID = 'fill="currentColor"'
DRAWINGS = {
    "open": '<path d="M3 18V6h6l2 2h8v3M3 18l3-7h16l-3 7z"/>',
    "examples": '<circle cx="7" cy="8" r="3"/><path d="M13 11l4-7 4 7zM9 15h6v6H9z"/>',
    "undo": '<path d="M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3"/>',
    "redo": '<path d="M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3"/>',
    "play": f'<path {SOLID} d="M8 5l11 7-11 7z"/>',
    "pause": f'<path {SOLID} d="M7 6h3v12H7zM14 6h3v12h-3z"/>',
    "stop": '<path d="M6 6l12 12M18 6L6 18"/>',
    "first": '<path d="M6 6v12M17 6l-6 6 6 6"/>',
    "back": '<path d="M15 6l-6 6 6 6"/>',
    "forward": '<path d="M9 6l6 6-6 6"/>',
    "last": '<path d="M18 6v12M7 6l6 6-6 6"/>',
    "export": '<path d="M12 4v11M7 10l5 5 5-5M5 20h14"/>',
    "figure": '<path d="M4 4v16h16M8 15l4-5 3 3 5-7"/>',
    "lasso": '<path stroke-dasharray="2 3" d="M7 15C0 10 6 4 13 4s11 7 3 11c-3 1-6 1-9 0"/>'
    '<path d="M7 15q2 4-2 6"/>',
    "centre": f'<circle {SOLID} cx="12" cy="12" r="3"/><circle cx="12" cy="12" r="8"/>',
    "grow": '<path d="M6 12l6-6 6 6M6 19l6-6 6 6"/>',
    "options": '<path d="M4 8h8M18 8h2M4 16h2M12 16h8"/><circle cx="15" cy="8" r="2.5"/>'
    '<circle cx="9" cy="16" r="2.5"/>',
    "fit": '<path d="M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5"/>',
}


class _Engine(QIconEngine):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name

    def clone(self) -> QIconEngine:
        return _Engine(self._name)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        colour = QGuiApplication.palette().color(QPalette.ColorRole.ButtonText).name()
        svg = (
            f'<svg viewBox="0 0 24 24"><g fill="none" stroke="{colour}" stroke-width="1.8" '
            f'stroke-linecap="round" stroke-linejoin="round">{DRAWINGS[self._name]}</g></svg>'
        )
        painter.setOpacity(0.3 if mode == QIcon.Mode.Disabled else 0.85)
        QSvgRenderer(svg.replace("currentColor", colour).encode()).render(painter, rect)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        painter = QPainter(pixmap)
        self.paint(painter, QRect(QPoint(), size), mode, state)
        painter.end()
        return pixmap


def icon(name: str) -> QIcon:
    return QIcon(_Engine(name))


def icon_button(name: str, help: str) -> QToolButton:
    made = QToolButton(autoRaise=True)
    describe(made, help)
    made.setIcon(icon(name))
    made.setIconSize(QSize(20, 20))
    return made


def program_icon() -> QIcon:
    return QIcon(str(resources.files("bioclust_gui.resources") / "icon.svg"))
