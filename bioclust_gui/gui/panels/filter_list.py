"""The filters in force, each with a button that removes it."""

from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QToolButton, QWidget

from bioclust_gui.core.filters import Filter
from bioclust_gui.gui.widgets.icons import icon_button
from bioclust_gui.gui.widgets.layouts import column, holding, row
from bioclust_gui.gui.widgets.plain import plain_label


class FilterList(QWidget):
    removed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: list[QToolButton] = []
        self._lines: list[QWidget] = []
        self._column = column(spacing=0)
        self.setLayout(self._column)
        self.hide()

    def offer(self, filters: tuple[Filter, ...]) -> None:
        for line in self._lines:
            line.hide()
            line.deleteLater()
        self.buttons, self._lines = [], []
        for at, each in enumerate(filters):
            remove = icon_button("stop", f"Remove the filter: {each.describe()}")
            remove.setIconSize(QSize(14, 14))
            remove.clicked.connect(partial(self._remove, each))
            label = plain_label(f"{'and' if at else 'Only'} {each.describe()}")
            self.buttons.append(remove)
            self._lines.append(holding(row((label, 1), remove)))
            self._column.addWidget(self._lines[-1])
        self.setVisible(bool(filters))

    def _remove(self, old: Filter, *_: object) -> None:
        self.removed.emit(old)
