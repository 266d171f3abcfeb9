"""Schedules the work behind the document: preparing the data, and running a method on them."""

import time
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from bioclust_gui.analysis.following import followed, followed_hues
from bioclust_gui.analysis.run import Run, new_run
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.parameter_scan import ParameterScan
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.core.work import Work
from bioclust_gui.gui.state.playback import Playback
from bioclust_gui.gui.state.recording import Recording, recorded
from bioclust_gui.gui.state.worker import Worker
from bioclust_gui.pipeline.prepare import prepare
from bioclust_gui.pipeline.prepared import Prepared
from bioclust_gui.pipeline.settings import preparation_part


@dataclass(frozen=True)
class Finished:
    run: Run
    lost_names: list[str]  # of the earlier run, which no new cluster took on
    seconds: float


@dataclass(frozen=True)
class _Wanted:
    dataset: Dataset
    recipe: Recipe
    run: Run | None  # that answers the recipe, and whose fitted steps are then used

    def met_by(self, prepared: Prepared | None) -> bool:
        if prepared is None or prepared.dataset.transposed != self.dataset.transposed:
            return False
        if self.run and self.run.applied and prepared.preprocessor is not self.run.preprocessor:
            return False
        return prepared.serves(self.recipe) and bool(
            (self.run and self.run.applied) or not prepared.borrowed
        )

    def work(self) -> Work[Prepared]:
        fitted = self.run.preprocessor if self.run else None
        prepared = yield from prepare(self.dataset, self.recipe, fitted)
        return replace(prepared, borrowed=bool(self.run and self.run.applied))

    @property
    def key(self) -> object:
        return self.dataset.transposed, preparation_part(self.recipe), self.run and self.run.applied


def _running(prepared: Prepared, recipe: Recipe, earlier: Run | None) -> Work[Finished]:
    started = time.monotonic()
    run, lost = (yield from recorded(new_run(prepared, recipe, watched=True))), list[str]()
    if earlier:
        result, lost = followed(run.result, earlier.result)
        run = replace(run, result=result)
    return Finished(run, lost, time.monotonic() - started)


class Runner(QObject):
    changed = Signal()
    scanned = Signal(object)  # a run has worked out some of its ParameterScan on the way
    finished = Signal(object)
    failed = Signal(object)

    def __init__(self, parent: QObject, worker: Worker, playback: Playback) -> None:
        super().__init__(parent)
        self.prepared: Prepared | None = None  # the latest, which may be out of date
        self._spare: Prepared | None = None  # the one before, so that going back is immediate
        self._worker, self._playback = worker, playback
        self._wanted: _Wanted | None = None
        self._preparing: object = None
        self._waiting: tuple[bool, Run | None] | None = None  # a run that awaits its data

    @property
    def running(self) -> bool:
        return self._waiting is not None or "run" in self._worker.jobs

    @property
    def ready(self) -> Prepared | None:
        return self.prepared if self._wanted and self._wanted.met_by(self.prepared) else None

    def reset(self) -> None:
        self.stop()
        self._worker.cancel("prepare")
        self.prepared = self._spare = self._wanted = None

    def want(self, dataset: Dataset, recipe: Recipe, run: Run | None) -> None:
        """Have the data prepared for a recipe, if they are not."""
        self._wanted = wanted = _Wanted(dataset, recipe, None if self.running else run)
        if not wanted.met_by(self.prepared) and wanted.met_by(self._spare):
            self.prepared, self._spare = self._spare, self.prepared
        if self.prepared and self.prepared.dataset.transposed != dataset.transposed:
            self.prepared, self._spare = None, self.prepared
        if self.prepared and self.prepared.dataset is not dataset:
            self.prepared = replace(self.prepared, dataset=dataset)
        # Having no columns is a step on the way to ticking some, so only Run complains of it.
        if self.ready or (recipe.get("columns") == () and not self.running):
            self._worker.cancel("prepare")
        elif "prepare" not in self._worker.jobs or self._preparing != wanted.key:
            self._preparing = wanted.key
            self._worker.submit("prepare", wanted.work(), self.offer, failed=self._give_up)

    def offer(self, prepared: Prepared) -> None:
        if self._wanted and self._wanted.dataset.transposed == prepared.dataset.transposed:
            prepared = replace(prepared, dataset=self._wanted.dataset)  # a sheet may have come
        self.prepared, self._spare = prepared, self.prepared or self._spare
        self._playback.load(None)  # its frames were for other points
        if self._waiting:
            self.start(*self._waiting)
        self.changed.emit()

    def start(self, animate: bool, earlier: Run | None) -> None:
        """Run the recipe that is wanted. Names and colours follow from the earlier run."""
        assert self._wanted is not None
        self.stop()
        self._waiting = animate, earlier
        self.want(self._wanted.dataset, self._wanted.recipe, None)
        if prepared := self.ready:
            self._waiting = None
            work = _running(prepared, self._wanted.recipe, earlier)
            watch, done = partial(self._watch, animate, earlier), partial(self._finish, animate)
            self._worker.submit("run", work, done, watch, self._give_up)

    def stop(self) -> None:
        self._waiting = None
        self._worker.cancel("run")
        if self._playback.growing or self._playback.recording:
            self._playback.load(None)

    def _watch(self, animate: bool, earlier: Run | None, event: object) -> None:
        if isinstance(event, ParameterScan):
            self.scanned.emit(event)
        elif isinstance(event, Recording) and event is not self._playback.recording:
            if earlier and self.prepared:  # a first guess, so that few colours change at the end
                before = self.prepared.narrowed(earlier.result.labels)
                labels = event.labels(len(event.entries) - 1).astype(np.int32) + 1
                labels[labels > len(event.hues)] = 0
                event.hues = followed_hues(labels, event.hues, before, earlier.result.hues)
            self._playback.load(event, growing=True)
            (self._playback.play if animate else self._playback.skip_to_end)()
            self.changed.emit()

    def _finish(self, animate: bool, finished: Finished) -> None:
        playback, result = self._playback, finished.run.result
        playback.growing = False
        if playback.recording and result.origins is not None:
            playback.recording.hues = result.hues[np.argsort(result.origins)]
        if not animate:
            playback.skip_to_end()
        self.finished.emit(finished)
        playback.moved.emit()

    def _give_up(self, error: Exception) -> None:
        self.stop()
        self.failed.emit(error)
