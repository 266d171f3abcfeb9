"""Work on the clusters: choose rows, look inside a cluster, merge, move and start again."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from bioclust_gui.analysis.edits import edited, outer
from bioclust_gui.analysis.run import Edit, Inside, Merge, Move, Run, Split, inside_of
from bioclust_gui.analysis.selections import Picked
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.filters import Comparison, Filter
from bioclust_gui.core.result import NOISE
from bioclust_gui.core.rows import RowSet
from bioclust_gui.gui.dialogs.filter_dialog import FilterDialog
from bioclust_gui.gui.dialogs.texts import ask_for_choice
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.state.message import Message
from bioclust_gui.pipeline.settings import method_of
from bioclust_gui.preparation.settings import WHERE

MOST_OFFERED = 200  # clusters


class Editing:
    def __init__(self, parent: QWidget, document: Document) -> None:
        self._parent, self._document = parent, document

    @property
    def filters(self) -> tuple[Filter, ...]:
        return (self._document.recipe and self._document.recipe.given(WHERE)) or ()

    @property
    def editable(self) -> Run | None:
        return self._document.current_run if self._document.ready else None

    @property
    def clusters(self) -> tuple[int, ...]:
        """The numbers of the selected clusters, noise aside."""
        return tuple(number for number in self._document.selected_clusters if number != NOISE)

    def _set_filters(self, filters: tuple[Filter, ...]) -> None:
        document, again = self._document, bool(self._document.current)
        document.select(None)
        document.change(where=filters or None)
        if again and not document.current:
            document.run()

    def add_filter(self, new: Filter) -> None:
        self._document.unsaved |= not isinstance(new, Comparison)
        self._set_filters((*self.filters, new))

    def remove_filter(self, old: Filter) -> None:
        if isinstance(old, Inside):
            self.go_outside()
        else:
            self._set_filters(tuple(each for each in self.filters if each is not old))

    def ask_for_filter(self) -> None:
        document = self._document
        if document.dataset:
            dialog = FilterDialog(self._parent, document.worker, document.dataset)
            dialog.accepted.connect(lambda: self.add_filter(dialog.comparison))
            dialog.open()

    def filter_selection(self, keep: bool) -> None:
        selection, by = self._document.selection, self._document.selected_as
        if selection is not None:
            picked = Picked(RowSet(np.flatnonzero(selection)), len(selection), True)
            self.add_filter(replace(by or picked, keep=keep))  # type: ignore[type-var]

    def look_inside(self) -> None:
        document, run = self._document, self.editable
        if run and len(self.clusters) == 1:
            main, inside = method_of(run.result.settings).main, Inside(run, self.clusters)
            document.select(None)
            document.apply_and_run({"where": (inside,), main.name: None})

    def go_outside(self) -> None:
        """Show all the clusters again, with the one that was looked into in its parts."""
        document, run = self._document, self._document.current_run
        inside = document.recipe and inside_of(document.recipe)
        if not document.analysis or not inside:
            return
        runs = document.analysis.runs
        if run and (known := next((each for each in runs if _divides_by(each, run)), None)):
            document.show_run(known)
        elif run:
            document.worker.submit("edit", outer(run), partial(self._take, "split", None))
        else:
            same = (each for each in runs if each.result.labels is inside.run.result.labels)
            parent = next(same, inside.run)
            self._take("leaving the cluster", parent, parent)

    def merge(self) -> None:
        if len(chosen := self.clusters) > 1:
            self._edit("merge", Merge(chosen))
        elif chosen:
            self._ask(
                "Merge",
                "Merge the cluster with:",
                lambda other: Merge(tuple(sorted((*chosen, other)))),
            )

    def move(self) -> None:
        selection, run = self._document.selection, self.editable
        if selection is not None and run:
            rows, new = RowSet(np.flatnonzero(selection)), [("A new cluster", run.highest + 1)]
            self._ask("Move", "Move the selected rows to:", partial(Move, rows), new)

    def _ask(
        self,
        verb: str,
        prompt: str,
        edit: Callable[[int], Edit],
        more: list[tuple[str, int]] | None = None,
    ) -> None:
        document, run = self._document, self.editable
        if not run or not (grouping := document.grouping):
            return
        result = run.result
        choices = [
            (grouping.title(label), result.number(label))
            for label in range(1, min(result.clusters, MOST_OFFERED) + 1)
            if result.number(label) not in self.clusters
        ]

        def chosen(number: int) -> None:
            if document.current and document.current.labels is result.labels:
                self._edit(verb.lower(), edit(number))

        if choices := choices + (more or []):
            ask_for_choice(self._parent, verb, prompt, choices, chosen)
        else:
            document.report(InputError("There is no other cluster."))

    def _edit(self, text: str, edit: Edit) -> None:
        document, run = self._document, self.editable
        if run and document.ready:
            work = edited(document.ready, run, edit)
            document.worker.submit("edit", work, partial(self._take, text, run))

    def _take(self, text: str, instead_of: Run | None, run: Run) -> None:
        document, analysis = self._document, self._document.analysis
        assert analysis is not None
        if instead_of and analysis.run and analysis.run.result.labels is instead_of.result.labels:
            instead_of = analysis.run  # its scores may have come in meanwhile
        document.unsaved |= run.handmade
        document.runner.stop()
        document.selection = document.selected_as = document.message = None
        analysis = analysis.with_run(run, instead_of)
        document.commit(text, analysis.showing(analysis.run or run))

    def remove_run(self, run: Run) -> None:
        if analysis := self._document.analysis:
            self._document.runner.stop()
            self._document.commit("removal of a run", analysis.without_run(run))

    def restart(self) -> None:
        """Run plainly from another random start."""
        document = self._document
        if document.method and document.method.iteration and (recipe := document.in_force):
            recipe = document.current.settings if document.current else recipe
            text = "This run starts from random rows and is not refined, so it may get stuck."
            usual = partial(document.apply_and_run, {})
            message = Message(text, "note", "Back to the usual run", usual)
            document.run_once(document.method.iteration.restart(recipe), message)


def _divides_by(run: Run, inner: Run) -> bool:
    def same(edit: Edit) -> bool:
        own = edit.inner.result if isinstance(edit, Split) else None
        return bool(own and own.labels is inner.result.labels and own.names == inner.result.names)

    return any(map(same, run.edits))
