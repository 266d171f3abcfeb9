"""Getting data into the document. A failure leaves what is open untouched."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QWidget

from bioclust_gui.analysis.analysis import Analysis
from bioclust_gui.analysis.job import (
    Job,
    begun,
    is_analysis,
    opened,
    settled,
    with_labels_from,
    with_sheet,
)
from bioclust_gui.analysis.run import Run
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.question import QuestionError
from bioclust_gui.core.work import Work
from bioclust_gui.formats.opening import in_counting_order, paths_of
from bioclust_gui.gui.dialogs.files import (
    ask_for_folder,
    ask_to_open,
    ask_to_open_several,
    preferences,
)
from bioclust_gui.gui.dialogs.load_dialog import LoadDialog, ticked_columns
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.state.message import Message
from bioclust_gui.pipeline.examples import Example
from bioclust_gui.pipeline.prepared import Prepared

MOST_RECENT = 8
T = TypeVar("T")


@dataclass(frozen=True)
class Request(Job):
    run: bool = False
    reviewed: bool = False  # whether the user has seen how it is read
    ticks: Mapping[str, bool] = field(default_factory=dict)
    order: tuple[str, ...] = ()


def _request(names: list[str]) -> Request:
    """In a fixed order, whichever file was clicked first."""
    paths = tuple(in_counting_order(map(Path, names)))
    return Request(paths if len(paths) > 1 else paths[0])


def _load(request: Request) -> Work[tuple[Analysis, tuple[Run, ...]]]:
    """The analysis to show, and the runs that it had in its file."""
    if isinstance(request.source, Example):
        analysis = yield from begun((yield from request.source.open(request.overrides)), request)
    else:
        analysis = yield from opened(request)
    saved = analysis.runs
    if request.ticks or request.order:
        columns = ticked_columns(analysis.dataset, request.ticks, request.order)
        request = replace(request, settings={**request.settings, "columns": columns})
    if request.apply:
        analysis, _ = yield from with_labels_from(analysis, request)
    elif request.clusters_anew:
        analysis = replace(analysis, settings=(yield from settled(analysis, request)))
    return analysis, saved


def recent_files() -> list[Path]:
    stored = preferences().value("recent", [], type=list)
    return [Path(name) for name in stored] if isinstance(stored, list) else []


class Opening:
    def __init__(
        self, parent: QWidget, document: Document, guard: Callable[[Callable[[], None]], None]
    ) -> None:
        self._parent, self._document = parent, document
        self._guard = guard  # runs its argument once no work would be lost

    def choose_file(self) -> None:
        ask_to_open_several(self._parent, "Open", lambda names: self.review(_request(names)))

    def choose_folder(self) -> None:
        ask_for_folder(self._parent, "Open a folder", lambda path: self.review(Request(path)))

    def example(self, example: Example) -> None:
        self.open(Request(example, settings=example.settings))

    def take(self, data: QMimeData) -> None:
        """Open what was dropped or pasted."""
        files = [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
        if files:
            self.open(_request(files))
        elif data.text().strip():
            self.review(Request(data.text().encode()))
        else:
            self._document.say(
                Message("There is nothing to paste. Copy some cells first.", "warning")
            )

    def review(self, request: Request, question: QuestionError | None = None) -> None:
        source = request.source
        if is_analysis(source) or isinstance(source, Example):
            self.open(request)
            return
        dialog = LoadDialog(
            self._parent, self._document.worker, source, request.overrides, request.ticks, question
        )
        dialog.accepted.connect(
            lambda: self.open(
                replace(
                    request,
                    overrides=dialog.overrides,
                    ticks=dialog.ticks,
                    order=dialog.order,
                    reviewed=True,
                )
            )
        )
        dialog.open()

    def _again(self) -> Request:
        document = self._document
        assert document.source is not None and document.dataset is not None
        return Request(document.source, document.dataset.source.overrides, reviewed=True)

    def review_again(self) -> None:
        self.review(self._again())

    def transpose(self, transposed: bool) -> None:
        document, analysis = self._document, self._document.analysis
        if analysis and analysis.dataset.transposed != transposed:
            done = partial(document.commit, "switch of rows and columns")
            document.worker.submit("edit", analysis.transposed(), done)
        document.changed.emit()  # until that is done, the panel shows what is still so

    def open(self, request: Request) -> None:
        done, failed = partial(self._adopt, request), partial(self._fail, request)
        self._guard(
            lambda: self._document.worker.submit("open", _load(request), done, failed=failed)
        )

    def _adopt(self, request: Request, loaded: tuple[Analysis, tuple[Run, ...]]) -> None:
        document, source, (analysis, runs) = self._document, request.source, loaded
        saved, doubts = is_analysis(source), analysis.dataset.doubts
        unseen = doubts and not saved and not request.reviewed
        if unseen and not request.run and not isinstance(source, Example):
            self.review(request)
            return
        try:
            document.adopt(analysis, None if saved else source)
        except InputError as error:
            plain = (
                analysis.showing(analysis.run) if analysis.run else replace(analysis, settings={})
            )
            document.adopt(plain, None if saved else source)
            document.report(error)
            return
        document.saved = (source, runs) if saved else None
        if isinstance(source, Example) and not request.overrides:
            document.say(Message(source.introduction))
        elif unseen:
            document.say(Message(" ".join(doubts), "note", "Review…", self.review_again))
        if isinstance(source, Path):
            paths = dict.fromkeys([source.absolute(), *recent_files()])
            preferences().setValue("recent", [str(path) for path in paths][:MOST_RECENT])
        if read := paths_of(source):
            preferences().setValue("folder", str(read[0].absolute().parent))
        if request.run and not document.current:
            document.run()

    def _fail(self, request: Request, error: Exception) -> None:
        is_read = not isinstance(request.source, Example) and not is_analysis(request.source)
        if isinstance(error, QuestionError) and is_read:
            self.review(request, error)
        elif isinstance(error, InputError) and error.setting and is_read:
            review = partial(self.review, request)
            self._document.say(Message(str(error), "error", "Choose how to read it…", review))
        elif isinstance(error, InputError):
            self._document.say(Message(str(error), "error"))
        else:
            self._document.report(error)

    def choose_sample_sheet(self) -> None:
        ask_to_open(self._parent, "Attach a sample sheet", self.attach)

    def attach(self, path: Path) -> None:
        document, analysis = self._document, self._document.analysis
        assert analysis is not None

        def done(joined: Analysis) -> None:
            document.unsaved = True
            document.commit("sample sheet", joined)
            document.say(Message(" ".join(joined.dataset.notes[len(analysis.dataset.notes) :])))

        self._change(with_sheet(analysis, path), done)

    def choose_saved_labels(self) -> None:
        ask_to_open(self._parent, "Label these data with a saved analysis", self.label_with)

    def label_with(self, path: Path) -> None:
        document, analysis = self._document, self._document.analysis
        assert analysis is not None

        def done(found: tuple[Analysis, Prepared]) -> None:
            document.commit("labelling", found[0])
            document.runner.offer(found[1])
            if result := document.current:
                links = sum(
                    note.count for note in result.row_notes if note.text.startswith("links cl")
                )
                bridges = f" Rows that link two saved clusters, as the export notes: {links:,}."
                document.say(Message(result.afterwards[0] + bridges * bool(links)))

        self._change(with_labels_from(analysis, Job(None, apply=path)), done)

    def _change(self, work: Work[T], done: Callable[[T], None]) -> None:
        """A remedy would be for the other file, so only the error's words are shown."""
        document = self._document

        def failed(error: Exception) -> None:
            document.report(InputError(str(error)) if isinstance(error, InputError) else error)

        document.cancel_run()
        document.worker.submit("edit", work, done, failed=failed)
