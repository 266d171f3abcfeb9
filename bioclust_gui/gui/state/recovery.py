"""Keeps a copy of unsaved work, which is offered at the next launch if this one never ends."""

import os
import shutil
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from bioclust_gui.analysis.analysis import Analysis
from bioclust_gui.core.work import Work
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.state.message import Message

QUIET_MS = 1000
_DATA, _RUNS, _NAME = "data.zip", "runs.zip", "name.txt"


def _written(analysis: Analysis, folder: Path, with_data: bool, afresh: bool) -> Work[None]:
    from bioclust_gui.analysis.saved.file import save

    if afresh:
        (folder / _RUNS).unlink(missing_ok=True)  # they belong to other rows
    if with_data:
        (folder / _NAME).write_text(analysis.dataset.name, encoding="utf-8")
        yield from save(analysis, folder / _DATA, runs=False)
    yield from save(analysis, folder / _RUNS, data=False)


def _read(folder: Path) -> Work[Analysis]:
    from bioclust_gui.analysis.saved.file import load

    return (yield from load(folder / _DATA, folder / _RUNS))


def _locked(folder: Path) -> QLockFile | None:
    """A lock that a crashed program left behind counts as free."""
    lock = QLockFile(f"{folder}.lock")
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


class Copy:
    """A folder that this window has to itself."""

    def __init__(self, folder: Path, lock: QLockFile) -> None:
        self.folder, self._lock = folder, lock

    @property
    def name(self) -> str:
        return (self.folder / _NAME).read_text(encoding="utf-8")

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()


class Recovery(QObject):
    def __init__(self, document: Document, home: Path) -> None:
        super().__init__(document)
        self._document, self._home = document, home
        self._copy: Copy | None = None
        self._state, self._data = ChangeDetector(), ChangeDetector()
        self._opened = -1  # which of the document's data the copy holds
        self._timer = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._timer.timeout.connect(self.write)
        document.changed.connect(self._follow)

    def abandoned(self) -> Copy | None:
        """The latest work of a window that never closed."""
        folders = [each for each in self._home.glob("*") if each.is_dir()]
        for folder in sorted(folders, key=lambda each: -each.stat().st_mtime):
            if lock := _locked(folder):
                if (folder / _RUNS).exists():
                    return Copy(folder, lock)
                Copy(folder, lock).discard()
        return None

    def restore(self, copy: Copy) -> None:
        document = self._document

        def done(analysis: Analysis) -> None:
            document.adopt(analysis, None)
            self._copy, self._opened, document.unsaved = copy, document.opened, True
            document.say(Message("Your work is back. It is still not saved."))

        document.worker.submit("open", _read(copy.folder), done)

    def _follow(self) -> None:
        document = self._document
        if self._state.differs(document.analysis, document.unsaved):
            if document.unsaved:
                self._timer.start()
            else:
                self.clear()

    def write(self) -> None:
        document, analysis = self._document, self._document.analysis
        self._timer.stop()
        if "recovery" in document.worker.jobs:
            self._timer.start()
        elif analysis and document.unsaved and (copy := self._own_copy()):
            afresh, self._opened = self._opened != document.opened, document.opened
            by_orientation = sorted(analysis.datasets, key=lambda dataset: dataset.transposed)
            with_data = self._data.differs(by_orientation[0], by_orientation[-1]) or afresh
            work = _written(analysis, copy.folder, with_data, afresh)
            document.worker.submit("recovery", work, lambda _: None, failed=self._fail)

    def _own_copy(self) -> Copy | None:
        if self._copy is None:
            folder = self._home / os.urandom(6).hex()
            try:
                self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
                lock = _locked(folder)
                folder.mkdir()
            except OSError as error:
                self._fail(error)
                return None
            self._copy = Copy(folder, lock) if lock else None
        return self._copy

    def _fail(self, error: Exception) -> None:
        self._opened = -1
        text = f"No copy is being kept against a crash, so save your work. {error}"
        self._document.say(Message(text, "warning"))

    def clear(self) -> None:
        """There is nothing to lose any more."""
        self._timer.stop()
        self._document.worker.cancel("recovery")
        if self._copy:
            self._copy.discard()
        self._copy, self._opened = None, -1
