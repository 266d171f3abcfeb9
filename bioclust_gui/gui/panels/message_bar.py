"""Problems and hints, with their remedy as a button."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bioclust_gui.gui.charts.theme import translucent
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.widgets.icons import icon_button
from bioclust_gui.gui.widgets.layouts import row
from bioclust_gui.gui.widgets.plain import button, plain_label

TINTS = {"note": "#0072b2", "warning": "#e69f00", "error": "#d53c28"}
LONGEST = 600


class MessageBar(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown = ChangeDetector()
        self.text = plain_label()
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.remedy = button("", "")
        dismiss = icon_button("stop", "Dismiss this message.")
        self.setLayout(row((self.text, 1), self.remedy, dismiss, margins=(12, 3, 4, 3)))
        self.hide()
        self.remedy.clicked.connect(self._act)
        dismiss.clicked.connect(lambda: document.say(None))
        document.changed.connect(self._follow)

    def paintEvent(self, event: QPaintEvent) -> None:
        if message := self._document.message:
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), translucent(TINTS[message.level], 0.14))
                painter.fillRect(0, 0, 4, self.height(), QColor(TINTS[message.level]))

    def _act(self) -> None:
        message = self._document.message
        self._document.say(None)
        if message and message.action:
            message.action()

    def _follow(self) -> None:
        if not self._shown.differs(message := self._document.message):
            return
        if message:
            text = message.text
            self.update()
            self.text.setText(text if len(text) <= LONGEST else f"{text[:400]} … {text[-190:]}")
            self.remedy.setText(message.button.replace("&", "&&"))
            self.remedy.setVisible(bool(message.button))
        self.setVisible(message is not None)
