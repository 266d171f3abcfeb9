"""A drop-down list in which, once it is long, an entry is found by typing any part of it."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QMouseEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit, QListView

from bioclust_gui.gui.widgets.chooser import MANY, Chooser


class _Field(QLineEdit):
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Typing then replaces the last choice."""
        super().mouseReleaseEvent(event)
        if not self.isModified():
            self.selectAll()


class SearchChooser(Chooser):
    def offer(self, choices: Sequence[tuple[str, Any]], index: int = 0) -> None:
        if len(choices) <= MANY:
            self.setEditable(False)
        elif not self.isEditable():
            self.setLineEdit(_Field(placeholderText="Search"))
            self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            completer = QCompleter(self.model(), self)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setPopup(QListView(uniformItemSizes=True))
            self.setCompleter(completer)
        super().offer(choices, index)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.setEditText(self.itemText(self.currentIndex()))  # of a search that found nothing
