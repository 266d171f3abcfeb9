"""Make the pictures in the manual from the real window. Needs a display and the project."""

from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from bioclust_gui.gui.charts.figure import Paper
from bioclust_gui.gui.main_window import MainWindow
from bioclust_gui.gui.responsiveness import responsive

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"


def settle(window: MainWindow) -> None:
    loop, timer = QEventLoop(), QTimer(interval=200)
    timer.timeout.connect(lambda: window.document.worker.jobs or loop.quit())
    timer.start()
    loop.exec()


def run(window: MainWindow, example: str) -> None:
    window.menus.actions[example].trigger()
    settle(window)
    window.document.run(animate=False)
    settle(window)


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    application = QApplication([])
    with responsive():
        window = MainWindow()
        window.resize(1366, 768)
        window.show()
        run(window, "A million rows")
        window.picturing.animation(IMAGES / "converging.gif")
        settle(window)
        run(window, "Penguins")
        window.document.say(None)
        settle(window)
        window.grab().save(str(IMAGES / "window.png"))
        run(window, "Simulated time course")
        heat_map = window.views.heat_map
        window.views.setCurrentWidget(heat_map)
        settle(window)
        assert heat_map.map and heat_map.map.rows is not None
        window.document.select(heat_map.map.rows[[40, 44, 210, 330, 335, 450, 570]])
        window.picturing.figure(heat_map, IMAGES / "heat-map.png", Paper(170, 140, 170))
        settle(window)
        window.close()
