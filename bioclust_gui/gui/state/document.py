"""The data, the settings and the result. It changes on the GUI thread only."""

import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from bioclust_gui.core.arrays import Bools, Ints
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.method import Method
from bioclust_gui.core.parameter_scan import ParameterScan
from bioclust_gui.core.parameters import AUTO
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.result import LEFT_OUT, Result
from bioclust_gui.gui.state.grouping import Grouping, grouping_of, linked_grouping
from bioclust_gui.gui.state.message import Message
from bioclust_gui.gui.state.playback import Playback
from bioclust_gui.gui.state.recording import Recording, recorded
from bioclust_gui.gui.state.worker import Worker
from bioclust_gui.methods import METHODS
from bioclust_gui.pipeline.examples import Example
from bioclust_gui.pipeline.prepare import prepare
from bioclust_gui.pipeline.prepared import Prepared
from bioclust_gui.pipeline.run import solve, with_scores
from bioclust_gui.pipeline.settings import answers, preparation_part, recipe_for, separate

Source = Path | bytes | Example
COSTLY_RUN = 20.0  # seconds


class Document(QObject):
    changed = Signal()
    crashed = Signal(object)
    guided = Signal(object)  # a run has worked out some of its ParameterScan on the way

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self.worker.failure.connect(self.report)
        self.playback = Playback(self)
        self.source: Source | None = None  # None for a saved analysis, which is not read again
        self.dataset: Dataset | None = None
        self.settings: dict[str, Any] = {}  # as typed, for all methods
        self.recipe: Recipe | None = None  # the last one that was valid
        self.mistake: InputError | None = None  # why the settings as typed make no recipe
        self.prepared: Prepared | None = None
        self.result: Result | None = None  # may be out of date: see `current`
        self.grouping: Grouping | None = None  # of the result, or of a cut-off being dragged
        self.previewing = False
        self.first_use = False  # whether kernels are still being compiled after an install
        self.selection: Bools | None = None
        self.message: Message | None = None
        self.unsaved = False  # whether there is work that pressing Run would not bring back
        self.saved_as: Path | None = None
        self._run_wanted: bool | None = None  # whether to animate a run that waits for its data
        self._preparing: Recipe | None = None
        self._before_restart: dict[str, Any] = {}

    @property
    def method(self) -> Method | None:
        return METHODS[self.recipe["method"]] if self.recipe else None

    @property
    def running(self) -> bool:
        return self._run_wanted is not None or "run" in self.worker.jobs

    @property
    def current(self) -> Result | None:
        """The result, if it is the one that the settings on screen give."""
        if not self.result or not self.recipe or self.mistake or self.running or self.previewing:
            return None
        return self.result if answers(self.result, self.recipe) else None

    @property
    def ready(self) -> Prepared | None:
        """The prepared data, if they are the ones that the settings on screen give."""
        fits = self.prepared and self.recipe and self.prepared.serves(self.recipe)
        return self.prepared if fits else None

    def set_first_use(self, compiling: bool) -> None:
        self.first_use = compiling
        self.changed.emit()

    def adopt(
        self, opened: Dataset | Result, source: Source | None, settings: Mapping[str, Any]
    ) -> None:
        """Replace everything with newly opened data or a saved analysis."""
        saved = opened if isinstance(opened, Result) else None
        dataset = opened.dataset if isinstance(opened, Result) else opened
        given = {**(saved.recipe if saved else {}), **settings}
        recipe = recipe_for(dataset, given)
        self._stop_run()
        self.worker.cancel("prepare", "scores", "attach")
        self.source, self.dataset = None if saved else source, dataset
        self.settings = given | {"method": recipe["method"]}
        self.prepared = self.selection = self.message = self._preparing = None
        self.result, self.grouping = saved, grouping_of(saved) if saved else None
        self.unsaved, self._before_restart = False, {}
        self.saved_as = source if saved and isinstance(source, Path) else None
        self.change()

    def change(self, **changes: Any) -> None:
        """Take settings as the user typed them. Whatever no longer fits is stopped."""
        assert self.dataset is not None
        earlier = self.recipe
        if self.method and {self.method.parameters[0].name, "columns"} & changes.keys():
            self.settings["centres"] = None  # placed for another k or other columns
        if self._before_restart:  # a random start is for one look, and must not weaken later runs
            self.settings |= self._before_restart
            self._before_restart, self.message = {}, None
        self.settings |= changes
        try:
            self.recipe, self.mistake = recipe_for(self.dataset, separate(self.settings)[1]), None
        except InputError as error:
            self.mistake = error
        if self.mistake or self.recipe != earlier:
            self._stop_run()
            self._end_preview()
            if self.message and self.message.level != "note":
                self.message = None
        self._prepare()
        self.changed.emit()

    def adjust(self, setting: str, value: Any) -> None:
        """Change a value that is on show. A cut-off stays in the units it was shown in."""
        kept = {}
        if self.ready and self.method and self.method.connectivity:
            names = [name for name in ("transform", "scale") if self.ready.asked.get(name) == AUTO]
            kept = {name: self.ready.settings[name] for name in names}
        self.change(**kept, **{setting: value})

    def preview(self, setting: str, value: float, labels: Ints) -> None:
        """Show the clusters at a cut-off that is being dragged, without making a result."""
        earlier = self.grouping
        self.blockSignals(True)
        self.adjust(setting, value)
        self.blockSignals(False)
        assert self.prepared is not None
        labels = labels.astype(np.intp, copy=False)  # or numpy converts them for each lookup
        widened = self.prepared.widened(labels, LEFT_OUT)
        self.grouping = linked_grouping(widened, np.bincount(labels)[1:], earlier)
        self.previewing = True
        self.changed.emit()

    def _end_preview(self) -> None:
        if self.previewing:
            self.previewing = False
            self.grouping = grouping_of(self.result, self.grouping) if self.result else None

    def _prepare(self) -> None:
        assert self.dataset is not None
        # Having no columns is a step on the way to ticking some, so only Run complains of it.
        choosing = self.settings.get("columns") == () and self._run_wanted is None
        if self.recipe is None or self.ready or choosing:
            self.worker.cancel("prepare")
        elif "prepare" not in self.worker.jobs or self._preparing != preparation_part(self.recipe):
            self._preparing = preparation_part(self.recipe)
            work = prepare(self.dataset, self.recipe)
            self.worker.submit("prepare", work, self._take_prepared, failed=self._give_up)

    def _take_prepared(self, prepared: Prepared) -> None:
        self.prepared = prepared
        self.playback.load(None)  # its frames were for other points
        if self._run_wanted is not None:
            self.run(self._run_wanted)
        self.changed.emit()

    def run(self, animate: bool = True) -> None:
        if self.mistake:
            self.report(self.mistake)
            return
        assert self.recipe is not None
        self._stop_run()
        if self.message and self.message.level != "note":
            self.message = None
        if self.ready:
            self.playback.load(None)
            work = recorded(solve(self.ready, self.recipe, watched=True))
            done = partial(self._take_result, animate, time.monotonic())
            self.worker.submit("run", work, done, partial(self._watch, animate), self._give_up)
        else:
            self._run_wanted = animate
            self._prepare()
        self.changed.emit()

    def restart(self) -> None:
        """Run plainly from another random start, for the number of clusters on show."""
        assert self.method and self.method.restart is not None and self.recipe
        main = self.method.parameters[0].name
        count = (self.current.settings if self.current else self.recipe)[main]
        if placed := self.recipe.get("centres"):
            count = len(placed)
        changes = {**self.method.restart, main: count, "seed": self.recipe["seed"] + 1}
        usual = self._before_restart or {name: self.settings.get(name) for name in changes}
        self.change(**changes)
        self._before_restart = usual
        text = "This run starts from random rows and is not refined, so it may get stuck."
        self.message = Message(
            text, "note", "Back to the usual run", partial(self.apply_and_run, {})
        )
        self.run()

    def _watch(self, animate: bool, event: object) -> None:
        if isinstance(event, ParameterScan):
            self.guided.emit(event)
        elif isinstance(event, Recording) and event is not self.playback.recording:
            self.playback.load(event, growing=True)
            (self.playback.play if animate else self.playback.skip_to_end)()
            self.changed.emit()

    def _take_result(self, animate: bool, started: float, result: Result) -> None:
        self.worker.cancel("scores")
        earlier, self.playback.growing = self.result, False
        if not animate:
            self.playback.skip_to_end()
        # A sample sheet may have been attached while this ran.
        result = replace(result, dataset=self.dataset or result.dataset)
        if result.converged is False:
            text = "The run stopped at the iteration limit, before the labels had settled."
            more = partial(self.apply_and_run, {"max_iter": 10 * result.settings["max_iter"]})
            self.message = Message(text, "warning", "Allow more iterations", more)
        elif result.warning:
            self.message = Message(result.warning, "warning")
        if earlier and earlier.names and np.array_equal(earlier.labels, result.labels):
            result = replace(result, names=earlier.names)
        elif earlier and earlier.names:
            text = "These are other clusters, so they do not have the names that you gave."
            self.message = Message(text, "note", "Go back", partial(self._restore, earlier))
        self.unsaved |= time.monotonic() - started > COSTLY_RUN or isinstance(self.source, bytes)
        self.previewing = False
        self._show(result)
        self.playback.moved.emit()

    def _show(self, result: Result) -> None:
        self.result, self.grouping = result, grouping_of(result, self.grouping)
        self.changed.emit()

    def _restore(self, result: Result) -> None:
        self.change(**result.recipe)
        self._stop_run()
        self.playback.load(None)
        self._show(replace(result, dataset=self.dataset or result.dataset))

    def _stop_run(self) -> None:
        self._run_wanted = None
        self.worker.cancel("run")
        if self.playback.growing or self.playback.recording:
            self.playback.load(None)

    def _give_up(self, error: Exception) -> None:
        self._stop_run()
        self._end_preview()
        self.report(error)

    def cancel(self) -> None:
        """Stop all background work, and discard a run that is under way."""
        if self.running:
            self._stop_run()
            self._end_preview()
        self.worker.cancel(*(slot for slot in self.worker.jobs if slot != "plane"))
        self.changed.emit()

    def score(self) -> None:
        """Work out how sure the labels are."""
        if self.ready and self.current and "scores" not in self.worker.jobs:
            self.worker.submit("scores", with_scores(self.ready, self.current), self.take_scores)

    def take_scores(self, scored: Result) -> None:
        if self.result and self.result.labels is scored.labels:
            self.result = replace(self.result, scores=scored.scores)
            self.changed.emit()

    def rename(self, label: int, name: str) -> None:
        assert self.result is not None
        names = {key: text for key, text in {**self.result.names, label: name}.items() if text}
        if names != self.result.names:
            self.unsaved = True
            self._show(replace(self.result, names=names))

    def annotate(self, dataset: Dataset) -> None:
        """Take the same data with further columns."""
        self.dataset, self.unsaved = dataset, True
        self.result = self.result and replace(self.result, dataset=dataset)
        self.prepared = self.prepared and replace(self.prepared, dataset=dataset)
        self.changed.emit()

    def select(self, rows: Ints | Bools | None, add: bool = False) -> None:
        """Select input rows, given by position or by mask."""
        assert self.dataset is not None
        chosen = np.zeros(self.dataset.rows, dtype=bool)
        if rows is not None:
            chosen[rows] = True
        if add and self.selection is not None:
            chosen |= self.selection
        self.selection = chosen if chosen.any() else None
        self.changed.emit()

    def say(self, message: Message | None) -> None:
        self.message = message
        self.changed.emit()

    def report(self, error: Exception) -> None:
        if isinstance(error, InputError):
            remedy = error.remedy
            action = partial(self.apply_and_run, remedy.changes) if remedy else None
            self.say(Message(str(error), "error", remedy.label if remedy else "", action))
        elif isinstance(error, MemoryError):
            text = "There is not enough memory for this. Close other programs or use fewer columns."
            self.say(Message(text, "error"))
        else:
            self.crashed.emit(error)

    def apply_and_run(self, changes: Mapping[str, Any]) -> None:
        self.change(**changes)
        self.run()

    def close(self) -> None:
        self.playback.load(None)
        self.worker.stop()
