"""The evidence for choosing k or the cut-off, kept in step with the document."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from bioclust_gui.core.errors import InputError
from bioclust_gui.core.parameter_scan import ParameterScan
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.state.message import Message
from bioclust_gui.pipeline.run import scan
from bioclust_gui.pipeline.settings import PARAMETERS


class Scanner(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.guide: ParameterScan | None = None
        self.trouble = ""
        self._document = document
        self._inputs = ChangeDetector()
        self._asked = False
        document.changed.connect(self._follow)
        document.runner.scanned.connect(self._take)

    @property
    def value(self) -> float | None:
        """Where the setting stands now."""
        document = self._document
        if not self.guide or not document.recipe:
            return None
        settings = document.current.settings if document.current else document.recipe
        value: float | None = settings.given(PARAMETERS[self.guide.setting])
        return self.guide.recommended if value is None else value

    def _follow(self) -> None:
        document = self._document
        others = None
        if document.recipe and document.method:
            names = ["method", *(parameter.name for parameter in document.method.others)]
            varied = document.method.varied(document.recipe).name
            others = [name == varied or [document.recipe[name]] for name in names]
        if self._inputs.differs(document.ready and document.ready.problem, others):
            document.worker.cancel("guide")
            self.guide, self.trouble, self._asked = None, "", False
            self.changed.emit()
        elif document.running and "guide" in document.worker.jobs:
            document.worker.cancel("guide")  # the run comes first, and may do the same work
            self._asked = False
        if document.current:  # for the slider, and to say so if there are no clusters at all
            self.request()

    def request(self, again: bool = False) -> None:
        """Start the work, once for each state of the document, so that Cancel is respected."""
        document = self._document
        busy = document.running or "guide" in document.worker.jobs
        if document.ready and document.recipe and not busy and (again or not self._asked):
            self._asked = True
            work = scan(document.ready, document.recipe)
            document.worker.submit("guide", work, self._finish, self._take, self._fail)

    def _take(self, event: object) -> None:
        if isinstance(event, ParameterScan):
            self.guide = event
            self.changed.emit()

    def _finish(self, guide: ParameterScan) -> None:
        message, result = self._document.message, self._document.current
        if result and result.warning is None:
            self._document.take_findings(replace(result, warning=guide.warning))
        if guide.warning and not (message and (message.action or message.level != "note")):
            self._document.say(Message(guide.warning, "warning"))
        self._take(guide)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self.trouble = str(error)
            self.changed.emit()
        else:
            self._document.report(error)

    def rounded(self, value: float) -> float:
        """The nearest value that a person would type."""
        assert self.guide is not None
        parameter, prepared = PARAMETERS[self.guide.setting], self._document.prepared
        whole = parameter.type == "integer" or (prepared and prepared.problem.space.counts)
        return max(round(value) if whole else float(f"{value:.3g}"), parameter.minimum)

    def slide(self, value: float, settled: bool) -> None:
        """Follow a drag or a click. When it has settled, the real run is made."""
        if self.guide is None:
            return
        setting, preview = self.guide.setting, self.guide.preview
        value = self.rounded(value)
        moved = value != self.value
        if preview and moved:
            self._document.preview(setting, value, preview(value))
        elif moved or settled:
            self._document.adjust(setting, value)
        idle = not self._document.current and not self._document.running
        if idle and (settled or not preview):
            self._document.run(animate=False)
