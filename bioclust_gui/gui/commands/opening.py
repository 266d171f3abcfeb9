"""Getting data into the document. A failure leaves what is open untouched."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QWidget

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.result import Result
from bioclust_gui.core.work import Work
from bioclust_gui.gui.dialogs.files import ask_to_open, preferences
from bioclust_gui.gui.dialogs.load_dialog import LoadDialog, ticked_columns
from bioclust_gui.gui.state.document import Document, Source
from bioclust_gui.gui.state.message import Message
from bioclust_gui.pipeline.examples import Example
from bioclust_gui.pipeline.job import ANALYSIS_SUFFIX, open_source, settle

MOST_RECENT = 8


@dataclass(frozen=True)
class Request:
    source: Source
    overrides: Mapping[str, Any] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    centres_file: Path | None = None
    run: bool = False
    reviewed: bool = False  # whether the user has seen how it is read
    ticks: Mapping[str, bool] = field(default_factory=dict)


def _load(request: Request) -> Work[tuple[Dataset | Result, dict[str, Any]]]:
    source, settings = request.source, dict(request.settings)
    opened: Dataset | Result
    if isinstance(source, Example):
        opened = yield from source.open(request.overrides)
    else:
        opened = yield from open_source(source, request.overrides)
    if request.ticks and isinstance(opened, Dataset):
        settings["columns"] = ticked_columns(opened, request.ticks)
    if request.centres_file:
        settings["centres"] = settle(opened, settings, request.centres_file)[1]["centres"]
    return opened, settings


def _attached(dataset: Dataset, path: Path) -> Work[Dataset]:
    from bioclust_gui.formats.attach import attach
    from bioclust_gui.formats.reading import read

    return attach(dataset, (yield from read(path, {}, needs_numbers=False)))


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
        ask_to_open(self._parent, "Open", lambda path: self.review(Request(path)))

    def example(self, example: Example) -> None:
        self.open(Request(example, settings=example.settings))

    def take(self, data: QMimeData) -> None:
        """Open what was dropped or pasted."""
        files = [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
        if files:
            self.open(Request(Path(files[0])))
        elif data.text().strip():
            self.review(Request(data.text().encode()))
        else:
            self._document.say(
                Message("There is nothing to paste. Copy some cells first.", "warning")
            )

    def review(self, request: Request) -> None:
        source = request.source
        saved = isinstance(source, Path) and source.suffix.lower() == ANALYSIS_SUFFIX
        if saved or isinstance(source, Example):
            self.open(request)
            return
        dialog = LoadDialog(
            self._parent, self._document.worker, source, request.overrides, request.ticks
        )
        dialog.accepted.connect(
            lambda: self.open(
                replace(request, overrides=dialog.overrides, ticks=dialog.ticks, reviewed=True)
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
        request = self._again()
        kept = {name: value for name, value in request.overrides.items() if name != "id_column"}
        settings = {"method": self._document.settings["method"]}
        self.open(replace(request, overrides=kept | {"transpose": transposed}, settings=settings))
        self._document.changed.emit()  # until it has opened, the panel shows what is still so

    def open(self, request: Request) -> None:
        done, failed = partial(self._adopt, request), partial(self._fail, request)
        self._guard(
            lambda: self._document.worker.submit("open", _load(request), done, failed=failed)
        )

    def _adopt(self, request: Request, loaded: tuple[Dataset | Result, dict[str, Any]]) -> None:
        document, source, (opened, settings) = self._document, request.source, loaded
        unseen = isinstance(opened, Dataset) and opened.doubts and not request.reviewed
        if unseen and not request.run and not isinstance(source, Example):
            self.review(request)
            return
        try:
            document.adopt(opened, source, settings)
        except InputError as error:
            document.adopt(opened, source, {})
            document.report(error)
            return
        if isinstance(source, Example) and not request.overrides:
            document.say(Message(source.introduction))
        elif unseen and isinstance(opened, Dataset):
            document.say(Message(" ".join(opened.doubts), "note", "Review…", self.review_again))
        if isinstance(source, Path):
            paths = dict.fromkeys([source.absolute(), *recent_files()])
            preferences().setValue("recent", [str(path) for path in paths][:MOST_RECENT])
            preferences().setValue("folder", str(source.absolute().parent))
        if request.run and not document.current:
            document.run()

    def _fail(self, request: Request, error: Exception) -> None:
        if (
            isinstance(error, InputError)
            and error.setting
            and not isinstance(request.source, Example)
        ):
            review = partial(self.review, request)
            self._document.say(Message(str(error), "error", "Choose how to read it…", review))
        elif isinstance(error, InputError):
            self._document.say(Message(str(error), "error"))
        else:
            self._document.report(error)

    def choose_sample_sheet(self) -> None:
        ask_to_open(self._parent, "Attach a sample sheet", self.attach)

    def attach(self, path: Path) -> None:
        document, dataset = self._document, self._document.dataset
        assert dataset is not None

        def done(joined: Dataset) -> None:
            document.annotate(joined)
            document.say(Message(" ".join(joined.notes[len(dataset.notes) :])))

        def failed(error: Exception) -> None:
            document.report(InputError(str(error)) if isinstance(error, InputError) else error)

        document.worker.submit("attach", _attached(dataset, path), done, failed=failed)
