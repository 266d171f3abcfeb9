"""Asks for a condition on a column, and says how many rows pass it."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QWidget

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.filters import RELATIONS, Comparison
from bioclust_gui.gui.state.worker import Worker, call
from bioclust_gui.gui.widgets.chooser import Chooser
from bioclust_gui.gui.widgets.layouts import column, row
from bioclust_gui.gui.widgets.plain import describe, plain_label

WORDS = ("is", "is not", "is below", "is at most", "is above", "is at least")
MOST_SUGGESTED = 200
Standard = QDialogButtonBox.StandardButton


class FilterDialog(QDialog):
    def __init__(self, parent: QWidget, worker: Worker, dataset: Dataset) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Filter by a column")
        self._worker, self._dataset = worker, dataset
        self.column, self.relation = Chooser("The column to test."), Chooser("The test.")
        names = (*dataset.annotations, *dataset.features, *filter(None, [dataset.id_column]))
        self.column.offer([(name, name) for name in dict.fromkeys(names)])
        self.relation.setMinimumContentsLength(9)
        self.value = QComboBox(editable=True)
        self.value.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.value.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        describe(self.value, "The value to compare with.")
        self.count = plain_label(quiet=True)
        buttons = QDialogButtonBox(Standard.Ok | Standard.Cancel)
        self.ok = buttons.button(Standard.Ok)
        test = row((self.column, 3), self.relation, (self.value, 2))
        prompt = plain_label("Cluster only the rows in which:")
        self.setLayout(column(prompt, test, self.count, None, buttons, margins=(12, 12, 12, 12)))
        self.resize(520, 170)

        self.column.activated.connect(self._offer_values)
        self.relation.activated.connect(self._try)
        self.value.editTextChanged.connect(self._try)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.finished.connect(lambda: worker.cancel("values", "filter"))
        self._offer_values()

    @property
    def comparison(self) -> Comparison:
        value = self.value.currentText().strip()
        return Comparison(f"{self.column.value} {self.relation.value} {value}")

    def _offer_values(self) -> None:
        name, numeric = self.column.value, self.column.value in self._dataset.numeric
        relations = list(zip(WORDS, RELATIONS, strict=True))
        self.relation.offer(relations if numeric else relations[:2], RELATIONS.index(">") * numeric)
        self.value.clear()
        self._worker.cancel("values")
        if not numeric:
            work = call(lambda: self._dataset.table.groups(name)[1][:MOST_SUGGESTED])
            self._worker.submit("values", work, self.value.addItems)
        self._try()

    def _try(self) -> None:
        self.ok.setEnabled(False)
        self._worker.cancel("filter")
        if not self.value.currentText().strip():
            self.count.setText("Type a value.")
            return
        comparison, dataset = self.comparison, self._dataset
        work = call(lambda: int(np.count_nonzero(comparison.passing(dataset))))
        self._worker.submit("filter", work, self._show_count, failed=self._show_problem)

    def _show_count(self, count: int) -> None:
        self.count.setText(f"{count:,} of {self._dataset.rows:,} rows pass.")
        self.ok.setEnabled(count > 0)

    def _show_problem(self, error: Exception) -> None:
        self.count.setText(str(error))
