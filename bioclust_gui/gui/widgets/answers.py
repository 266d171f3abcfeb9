"""The answers to a question, as a column of buttons."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton, QScrollArea

from bioclust_gui.core.errors import Remedy
from bioclust_gui.gui.widgets.layouts import column, holding
from bioclust_gui.gui.widgets.plain import button


class Answers(QScrollArea):
    chosen = Signal(object)  # the changes that an answer makes

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.buttons: list[QPushButton] = []

    def offer(self, answers: Sequence[Remedy]) -> None:
        self.buttons = [button(answer.label.replace("&", "&&"), "") for answer in answers]
        for each, answer in zip(self.buttons, answers, strict=True):
            each.setMinimumHeight(32)
            each.setMaximumWidth(520)
            each.clicked.connect(partial(self._choose, answer))
        stack = column(*self.buttons)
        stack.addStretch()
        if old := self.takeWidget():
            old.deleteLater()
        self.setWidget(holding(stack))
        self.setVisible(bool(answers))

    def _choose(self, answer: Remedy) -> None:
        self.chosen.emit(answer.changes)
