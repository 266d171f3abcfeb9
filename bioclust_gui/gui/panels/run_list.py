"""The runs that are kept. A click brings one back."""

from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QWidget

from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.widgets.layouts import column
from bioclust_gui.gui.widgets.table import RIGHT, Role, Table

MOST_SHOWN = 5


class RunList(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._shown = document, ChangeDetector()
        self.table = Table("Runs")
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setLayout(column(self.table))
        self.hide()
        self.table.picked.connect(self._pick)
        document.changed.connect(self._follow)

    def _pick(self, index: QModelIndex) -> None:
        if analysis := self._document.analysis:
            self._document.show_run(analysis.runs[index.row()])

    def _follow(self) -> None:
        analysis, current = self._document.analysis, self._document.current_run
        if not self._shown.differs(analysis, current) or analysis is None:
            return
        runs = analysis.runs
        lines = [(analysis.title_of(run), f"{run.result.clusters:,}") for run in runs]
        shown = runs.index(current) if current else -1

        def cell(row: int, column: int, role: int) -> Any:
            if role == Role.BackgroundRole:
                return self.table.highlight() if row == shown else None
            if role == Role.TextAlignmentRole:
                return RIGHT if column else None
            return lines[row][column] if role == Role.DisplayRole else None

        self.table.fill(len(lines), ("Runs", "Clusters"), cell)
        self.table.fit_columns(stretch_first=True)
        self.table.fit_height(MOST_SHOWN)
        self.setVisible(len(runs) > 1 or bool(runs and not current and not self._document.running))
        self.table.scrollTo(self.table.model().index(shown, 0))
