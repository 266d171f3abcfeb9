"""Every action as data: its menu, its shortcut, what it does and when it can."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from bioclust_gui.gui.commands.opening import Request, recent_files
from bioclust_gui.gui.dialogs import texts
from bioclust_gui.gui.widgets.plain import tip
from bioclust_gui.pipeline.examples import EXAMPLES, Example

if TYPE_CHECKING:
    from bioclust_gui.gui.main_window import MainWindow


@dataclass(frozen=True)
class Entry:
    text: str
    do: Callable[[], object]
    enabled: Callable[[], object] = lambda: True
    shortcut: str = ""


def _entries(window: "MainWindow") -> dict[str, list[Entry | None]]:
    """None draws a line."""
    document, playback, canvas = window.document, window.document.playback, window.canvas
    opening, exporting = window.opening, window.exporting
    picturing, selecting = window.picturing, window.selecting

    def opened() -> object:
        return document.dataset

    def result() -> object:
        return document.current

    def linked() -> object:
        return (
            document.current and document.ready and document.method and document.method.connectivity
        )

    def recording() -> object:
        return playback.recording

    def selection() -> bool:
        return document.selection is not None

    def readable() -> object:
        return document.source and not isinstance(document.source, Example)

    def with_centres() -> object:
        return document.current and document.ready and document.current.centres is not None

    def with_sequences() -> object:
        return document.current and document.ready and document.current.dataset.sequences

    def paste() -> None:
        opening.take(QGuiApplication.clipboard().mimeData())

    return {
        "&File": [
            Entry("&Open…", opening.choose_file, shortcut="Ctrl+O"),
            Entry("&Paste a table", paste, shortcut="Ctrl+V"),
            None,
            Entry("Change how the file is read…", opening.review_again, readable),
            Entry("&Attach sample sheet…", opening.choose_sample_sheet, opened),
            Entry("&Save analysis…", exporting.choose_analysis, lambda: document.result, "Ctrl+S"),
            None,
            Entry("&Quit", window.close, shortcut="Ctrl+Q"),
        ],
        "&Run": [
            Entry("&Run", document.run, opened, "Ctrl+R"),
            Entry("&Cancel", document.cancel, lambda: document.worker.jobs, "Esc"),
            Entry(
                "&New random start",
                document.restart,
                lambda: document.method and document.method.restart,
                "Ctrl+Shift+R",
            ),
            None,
            Entry("&Play or pause", playback.toggle, recording, "Ctrl+P"),
            Entry("Step &back", playback.step_back, recording, "Ctrl+,"),
            Entry("Step &forward", playback.step_forward, recording, "Ctrl+."),
            Entry("Go to the &start", partial(playback.seek, 0), recording),
            Entry("Skip to the &end", playback.skip_to_end, recording, "Ctrl+L"),
            None,
            Entry("&How sure are the labels?", document.score, result),
            Entry("Find a &thin bridge", window.clusters.bridge.click, linked),
        ],
        "&Select": [
            Entry("By &name…", selecting.ask_for_names, opened, "Ctrl+F"),
            Entry("With the &lasso", canvas.tools["lasso"].toggle, opened),
            Entry("N&othing", partial(document.select, None), selection, "Ctrl+Shift+A"),
            None,
            Entry("&Copy selected IDs", selecting.copy_ids, selection, "Ctrl+Shift+C"),
        ],
        "&View": [
            Entry("Show &all rows", canvas.reset_view, opened, "Ctrl+0"),
            Entry("Zoom &in", partial(canvas.zoom, 1.5), opened, "Ctrl++"),
            Entry("Zoom &out", partial(canvas.zoom, 1 / 1.5), opened, "Ctrl+-"),
            Entry(
                "&Place starting centres",
                canvas.tools["centres"].toggle,
                canvas.tools["centres"].isEnabled,
            ),
            None,
            *(
                Entry(
                    view.title,
                    partial(window.tabs.setCurrentWidget, view),
                    view.applies,
                    f"Ctrl+{at}",
                )
                for at, view in enumerate(window.tabs.views, 1)
            ),
            Entry("&Larger or smaller tabs", window.tabs.enlarge.toggle, opened, "Ctrl+T"),
            None,
            Entry("&Notes on the data and the run", window.show_notes, opened),
        ],
        "&Export": [
            Entry("Labelled &table…", exporting.choose_table, result, "Ctrl+E"),
            Entry(
                "&Selected rows…",
                partial(exporting.choose_table, True),
                lambda: result() and selection(),
            ),
            Entry("&Centres…", exporting.choose_centres, with_centres),
            Entry("&Linked pairs…", exporting.choose_pairs, linked),
            Entry("&Representative sequences…", exporting.choose_representatives, with_sequences),
            None,
            Entry("&Figure…", picturing.choose_figure, lambda: canvas.has_figure, "Ctrl+Shift+E"),
            Entry("&Animation…", picturing.choose_animation, lambda: result() and recording()),
            None,
            Entry("Copy scatter &plot", partial(picturing.copy, canvas), lambda: canvas.has_figure),
            Entry(
                "Copy the tab's plot", lambda: picturing.copy(picturing.tab), lambda: picturing.tab
            ),
            Entry("Copy &methods", exporting.copy_methods, result),
            Entry("Copy comman&d", exporting.copy_command, result),
        ],
        "&Help": [
            Entry("BioClust &help", partial(texts.show_help, window), shortcut="F1"),
            Entry("&About BioClust", partial(texts.show_about, window)),
        ],
    }


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self.actions: dict[str, QAction] = {}  # by their text, without marks
        self._rules: list[tuple[QAction, Callable[[], object]]] = []
        self._window = window
        self.examples = QMenu("&Examples", window, toolTipsVisible=True)
        for example in EXAMPLES:
            action = self._add(
                self.examples, Entry(example.title, partial(window.opening.example, example))
            )
            action.setToolTip(tip(example.introduction))
        self.recent = QMenu("Open &recent", window)
        self.recent.aboutToShow.connect(self._list_recent)
        for title, entries in _entries(window).items():
            menu = window.menuBar().addMenu(title)
            menu.aboutToShow.connect(self.update)
            for entry in entries:
                if entry is None:
                    menu.addSeparator()
                elif self._add(menu, entry) is self.actions.get("Open"):
                    menu.addMenu(self.recent)
                    menu.addMenu(self.examples)

    def _add(self, menu: QMenu, entry: Entry) -> QAction:
        action = menu.addAction(entry.text)
        action.setShortcut(QKeySequence(entry.shortcut))
        action.triggered.connect(lambda: entry.enabled() and entry.do())
        self.actions[entry.text.replace("&", "").rstrip("…")] = action
        self._rules.append((action, entry.enabled))
        return action

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in recent_files():
            action = self.recent.addAction(str(path).replace("&", "&&"))
            action.triggered.connect(
                lambda _=False, path=path: self._window.opening.open(Request(path))
            )
        if self.recent.isEmpty():
            self.recent.addAction("No files yet").setEnabled(False)

    def update(self) -> None:
        for action, enabled in self._rules:
            action.setEnabled(bool(enabled()))
