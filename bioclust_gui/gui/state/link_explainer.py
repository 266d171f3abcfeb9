"""Why rows are together: the chain between two selected rows, or a cluster's thin bridge."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.state.message import Message
from bioclust_gui.methods.method import Explanation


class LinkExplainer(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.explanation: Explanation | None = None
        self._document = document
        self._message: Message | None = None
        self._inputs = ChangeDetector()
        document.changed.connect(self._follow)

    def _follow(self) -> None:
        document = self._document
        prepared, result, selection = document.ready, document.current, document.selection
        if not self._inputs.differs(prepared, result and result.labels, selection):
            return
        document.worker.cancel("explain")
        if self.explanation:
            self.explanation = None
            self.changed.emit()
        if self._message and document.message is self._message:
            document.say(None)
        connectivity = document.method and document.method.connectivity
        if connectivity and prepared and result and selection is not None:
            rows = prepared.narrowed(selection)
            if np.count_nonzero(rows) == 2:
                first, second = np.flatnonzero(rows).tolist()
                work = connectivity.chain(prepared.problem, result.settings, first, second)
                document.worker.submit("explain", work, partial(self._take, ""))

    def find_bridge(self, label: int) -> None:
        document = self._document
        prepared, result = document.ready, document.current
        if prepared and result and document.method and document.method.connectivity:
            members = np.flatnonzero(prepared.narrowed(result.labels) == label)
            work = document.method.connectivity.bridge(prepared.problem, result.settings, members)
            otherwise = (
                f"No thin bridge holds two large parts of cluster {result.path(label)} together."
            )
            document.worker.submit("explain", work, partial(self._take, otherwise))

    def _take(self, otherwise: str, explanation: Explanation | None) -> None:
        document = self._document
        self.explanation = explanation
        self._message = Message(otherwise)
        if explanation and document.ready:
            chain = document.ready.input_rows(explanation.chain)
            names = document.ready.dataset.row_names(chain if len(chain) <= 8 else chain[[0, -1]])
            route = (" → " if len(chain) <= 8 else " → … → ").join(names)
            text = f"{explanation.text} ({route})" if route else explanation.text
            self._message = Message(text)
            if remedy := explanation.remedy:
                action = partial(document.apply_and_run, remedy.changes)
                self._message = Message(text, "note", remedy.label, action)
        document.say(self._message)
        self.changed.emit()
