"""The UMAP on the canvas: shown while it is computed, and on hold while a run is under way."""

import time
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from bioclust_gui.core.result import Result
from bioclust_gui.core.umap import Umap
from bioclust_gui.core.work import Work
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.state.worker import call
from bioclust_gui.pipeline.axes import Plane, umap_plane
from bioclust_gui.pipeline.prepared import Prepared
from bioclust_gui.pipeline.umap import Epoch, for_input_rows, umap_of
from bioclust_gui.pipeline.warm_up import ready_to_draw

FRAME = 0.06  # seconds between pictures, at least
UNFINISHED = "The UMAP is not finished yet."
STOPPED = "The UMAP was stopped before it was finished. Choose it again to go on."


class _Task:
    """Work that outlives its jobs, so that a later job carries on where a cancelled one stopped."""

    def __init__(self, prepared: Prepared, saved: Umap | None) -> None:
        self.problem = prepared.problem
        self.plane: Plane | None = None  # the latest; these two are set on the worker
        self.umap: Umap | None = None  # of the input rows, once it is finished
        self._steps = self._work(prepared, saved)

    def resumed(self) -> Work[None]:
        for event in self._steps:  # noqa: UP028, as `yield from` would close the steps too
            yield event

    def _work(self, prepared: Prepared, umap: Umap | None) -> Work[None]:
        ready_to_draw()
        if umap is None:
            due = 0.0
            for event in umap_of(prepared):
                if isinstance(event, Epoch) and (now := time.monotonic()) > due:
                    plane = self._show(umap_plane(prepared, event.positions()))
                    due = now + max(FRAME, 5 * (time.monotonic() - now))
                    yield plane
                yield event
            umap = for_input_rows(prepared, (yield from umap_of(prepared)))
        self._show(umap_plane(prepared, prepared.narrowed(umap.positions), umap.sample))
        self.umap = umap

    def _show(self, plane: Plane) -> Plane:
        _ = plane.x.extent, plane.y.extent
        self.plane = plane
        return plane


class Unfolding(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._task: _Task | None = None
        self._shown: Plane | None = None
        self._inputs = {name: ChangeDetector() for name in ("job", "shown", "kept")}

    def resume(self) -> None:
        """After Cancel."""
        self._inputs["job"].forget()

    def plane(self, wanted: bool, meanwhile: Plane | None) -> Plane | None:
        """What to draw, given whether the UMAP is chosen and what other axes are at hand."""
        document, prepared = self._document, self._document.prepared
        if self._task and not (prepared and prepared.problem is self._task.problem):
            self._task = self._shown = None
        result = document.current if document.ready else None
        if wanted and prepared and not self._task:
            self._task = _Task(prepared, result.umap if result else None)
        task, held = self._task, document.running or document.first_use
        if self._inputs["job"].differs(task, wanted, held):
            document.worker.cancel("umap")
            if task and wanted and not held and not task.umap:
                document.worker.submit("umap", task.resumed(), self._tell, self._tell)
        if not (task and wanted and prepared):
            return meanwhile
        if task.umap and result:
            self._keep(result, task.umap)
        note = (
            "" if task.umap else UNFINISHED if held or "umap" in document.worker.jobs else STOPPED
        )
        plane = task.plane or meanwhile
        if plane is None or plane.prepared.problem is not prepared.problem:
            return None
        if self._inputs["shown"].differs(plane, prepared, note) or not self._shown:
            self._shown = replace(plane, prepared=prepared, note=note or plane.note)
        return self._shown

    def _tell(self, _: object) -> None:
        self.changed.emit()

    def _keep(self, result: Result, umap: Umap) -> None:
        """By way of a job, since the document must not change while it tells of a change."""
        if self._inputs["kept"].differs(result) and not result.umap:
            work = call(lambda: replace(result, umap=umap))
            self._document.worker.submit("umap kept", work, self._document.take_findings)
