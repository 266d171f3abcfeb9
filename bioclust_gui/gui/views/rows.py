"""Every row as it was typed, to sort, filter, search and select."""

from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit

from bioclust_gui.core.arrays import Bools, Ints
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.result import LEFT_OUT, NOISE, Result
from bioclust_gui.core.wording import counted
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.views.view import View
from bioclust_gui.gui.widgets.chooser import Chooser
from bioclust_gui.gui.widgets.layouts import row
from bioclust_gui.gui.widgets.plain import plain_label
from bioclust_gui.gui.widgets.table import RIGHT, Role, Table
from bioclust_gui.pipeline.listing import listed_rows

BLOCK = 16  # rows whose text is fetched together
MOST_FILTERS = 50
ALL, SELECTED = "all", "selected"
FIRST_DATA_COLUMN = 2
Modifier = Qt.KeyboardModifier


class Rows(View):
    title = "Rows"
    help = "The table itself. Click a header to sort, and rows to select them."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.order: Ints = np.empty(0, dtype=np.int64)  # the input row on each line
        self._filters, self._dataset = ChangeDetector(), ChangeDetector()
        self._anchor = 0
        self.search = QLineEdit(placeholderText="Search by ID", clearButtonEnabled=True)
        self.filter = Chooser("Which rows are listed.")
        self.filter.setMinimumContentsLength(14)
        self.count = plain_label(quiet=True, wrap=False)
        self.table = Table("Rows")
        header = self.table.horizontalHeader()
        header.setSortIndicatorShown(True)
        self.rows.addLayout(
            row((self.search, 1), self.filter, (self.count, 1), margins=(8, 4, 8, 4))
        )
        self.rows.addWidget(self.table)
        self.say("")
        self.search.textChanged.connect(self.follow)
        self.filter.activated.connect(self.follow)
        header.sortIndicatorChanged.connect(self.follow)
        self.table.picked.connect(self._pick)

    def follow(self) -> None:
        if self._dataset.differs(self.document.dataset):  # even while hidden, to let go of the old
            self.table.empty()
            self.order = self.order[:0].copy()
            self.search.clear()
            self.table.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        super().follow()

    def refresh(self) -> None:
        document, header = self.document, self.table.horizontalHeader()
        dataset, result = document.dataset, document.current
        if dataset is None:
            return
        labels = result.labels if result else None
        if self._filters.differs(dataset, labels, result and result.names):
            self._offer_filters(result)
        shown, text, column = (
            self.filter.value,
            self.search.text().strip(),
            header.sortIndicatorSection(),
        )
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        selection = document.selection if shown == SELECTED else None
        if self.inputs.differs(dataset, labels, shown, selection, text, column, descending):
            among: Bools | None = None
            if shown == SELECTED:
                among = np.zeros(dataset.rows, dtype=bool) if selection is None else selection
            elif shown != ALL and labels is not None:
                among = labels == shown
            by = (None, labels, *dataset.names)[min(column, len(dataset.names) + 1)]
            work = listed_rows(dataset, among, text, by, descending)
            self.fetch(work, lambda order: self._take(dataset, order))
        self.table.viewport().update()

    def _offer_filters(self, result: Result | None) -> None:
        choices: list[tuple[str, Any]] = [("All rows", ALL), ("Selected rows", SELECTED)]
        if result and (grouping := self.document.grouping):
            labels = [*range(1, min(result.clusters, MOST_FILTERS) + 1)]
            labels += [label for label in (NOISE, LEFT_OUT) if (result.labels == label).any()]
            choices += [(grouping.title(label), label) for label in labels]
        self.filter.offer(choices, int(self.filter.value == SELECTED))

    def _take(self, dataset: Dataset, order: Ints) -> None:
        document, numeric = self.document, set(dataset.numeric)

        @lru_cache(256)
        def block(column: int, index: int) -> list[str]:
            return dataset.table.text(dataset.names[column], order[index * BLOCK :][:BLOCK])

        def cell(line: int, column: int, role: int) -> Any:
            if role == Role.BackgroundRole:
                chosen = document.selection is not None and document.selection[order[line]]
                return self.table.highlight() if chosen else None
            if role == Role.TextAlignmentRole:
                number = column == 0 or (column > 1 and dataset.names[column - 2] in numeric)
                return RIGHT if number else None
            if role != Role.DisplayRole:
                return None
            if column >= FIRST_DATA_COLUMN:
                return block(column - FIRST_DATA_COLUMN, line // BLOCK)[line % BLOCK]
            if column == 0:
                return f"{order[line] + 1:,}"
            grouping = document.current and document.grouping
            return grouping.title(int(grouping.labels[order[line]])) if grouping else ""

        self.order, self._anchor = order, 0
        self.table.fill(len(order), ("Row", "Cluster", *dataset.names), cell)
        samples = [
            block(column, 0)[0] for column in range(min(len(dataset.names), 40)) if len(order)
        ]
        self.table.fit_columns((f"{dataset.rows:,}000", "Cluster 000", *samples))
        self.count.setText(counted(len(order), "row"))

    def _pick(self, index: QModelIndex) -> None:
        held, line = QGuiApplication.keyboardModifiers(), index.row()
        if not held & Modifier.ShiftModifier:
            self._anchor = line
        first, last = sorted((self._anchor, line))
        self.document.select(
            self.order[first : last + 1], add=bool(held & Modifier.ControlModifier)
        )
