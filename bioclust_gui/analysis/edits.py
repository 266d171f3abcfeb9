"""Merging, moving and splitting. Each gives a new Run, and no cluster's number ever changes."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from bioclust_gui.analysis.following import free_hues
from bioclust_gui.analysis.run import Edit, Merge, Move, Run, Split
from bioclust_gui.core.arrays import Ints
from bioclust_gui.core.dataset import RowNote
from bioclust_gui.core.result import LEFT_OUT, NOISE, Result
from bioclust_gui.core.wording import counted, listed, on_paper
from bioclust_gui.core.work import Progress, Work
from bioclust_gui.pipeline.prepared import Prepared
from bioclust_gui.pipeline.report import how_it_was_clustered
from bioclust_gui.pipeline.run import with_warning

EDITING = Progress("Changing the clusters")


def renamed(run: Run, label: int, name: str) -> Run:
    names = {**run.result.names, run.result.number(label): name}
    return run.changed(names={number: text for number, text in names.items() if text})


def edited(prepared: Prepared, run: Run, edit: Edit) -> Work[Run]:
    yield EDITING
    numbers, result = run.result.row_numbers.copy(), run.result
    match edit:
        case Merge():
            result = _merge(result, numbers, edit)
        case Move():
            result = _move(result, numbers, edit, run)
        case Split():
            result = _split(result, numbers, edit, run.highest)
    yield EDITING
    highest = max(run.highest, int(numbers.max()))
    result = renumbered(prepared, result, numbers)
    return replace(run, result=result, edits=(*run.edits, edit), highest=highest)


def outer(run: Run, prepared: Prepared | None = None) -> Work[Run]:
    """The parent of a run inside a cluster, with that cluster divided as this run has it."""
    assert run.inside is not None
    if run.result.warning is None:
        run = replace(
            run, result=(yield from with_warning((yield from run.prepared()), run.result))
        )
    assert run.inside is not None
    parent = run.inside.run.changed(dataset=run.result.dataset)
    split = Split(run.inside.numbers[0], run, parent.highest + 1, run.highest)
    parent = replace(parent, highest=parent.highest + run.highest)
    return (yield from edited(prepared or (yield from parent.prepared()), parent, split))


def whole(run: Run) -> Work[Run]:
    """A run with all the clusters around it, which is what gets exported."""
    while run.inside:
        run = yield from outer(run)
    return run


def renumbered(prepared: Prepared, result: Result, numbers: Ints) -> Result:
    """The result with each input row in the cluster of that number, and the means as centres."""
    from bioclust_gui.compute.moments import group_moments

    sizes = np.bincount(numbers - LEFT_OUT)[2:]
    present = np.flatnonzero(sizes) + 1
    if result.paths:
        steps = [tuple(map(int, _path(result, number).split("."))) for number in present.tolist()]
        present = present[sorted(range(len(steps)), key=steps.__getitem__)]
    label_of = np.zeros(len(sizes) + 2, np.int32)
    label_of[present], label_of[-1] = np.arange(1, len(present) + 1), LEFT_OUT
    labels, centres = label_of[numbers], None
    if prepared.units and prepared.problem.points is not None:
        means, _ = group_moments(
            prepared.problem.points, prepared.narrowed(labels) - 1, len(present)
        )
        centres = prepared.units.restored(means)
    hue_of = np.full(max(len(sizes), result.cluster_numbers.max(initial=0)) + 1, -1)
    hue_of[result.cluster_numbers] = result.hues
    hues = hue_of[present]
    hues[hues < 0] = free_hues(hue_of[present], int(np.count_nonzero(hues < 0)))
    return replace(
        result,
        labels=labels,
        sizes=sizes[present - 1],
        numbers=present,
        colours=hues,
        centres=centres,
        origins=None,
        medoids=None,
        objective=None,
        scores=None,
    )


def _path(result: Result, number: int) -> str:
    return result.paths.get(number) or str(number)


def _told(result: Result, sentence: str, notes: list[RowNote]) -> Result:
    return replace(
        result, afterwards=(*result.afterwards, sentence), row_notes=(*result.row_notes, *notes)
    )


def _without(names: Mapping[int, str], numbers: tuple[int, ...]) -> dict[int, str]:
    return {number: name for number, name in names.items() if number not in numbers}


def _merge(result: Result, numbers: Ints, edit: Merge) -> Result:
    kept, notes = edit.numbers[0], []
    for number in edit.numbers[1:]:
        rows = np.flatnonzero(numbers == number)
        numbers[rows] = kept
        notes.append(RowNote(f"merged by hand from cluster {_path(result, number)}", rows))
    name = " + ".join(dict.fromkeys(filter(None, map(result.names.get, edit.numbers))))
    names = _without(result.names, edit.numbers) | ({kept: name} if name else {})
    paths = listed([_path(result, number) for number in edit.numbers], 20)
    sentence = f"Clusters {paths} were merged by hand into cluster {_path(result, kept)}."
    return _told(replace(result, names=names), sentence, notes)


def _move(result: Result, numbers: Ints, edit: Move, run: Run) -> Result:
    rows = edit.rows.rows
    rows = rows[(numbers[rows] != LEFT_OUT) & (numbers[rows] != edit.number)]
    rows = rows[np.argsort(numbers[rows], kind="stable")]
    origins, starts = np.unique(numbers[rows], return_index=True)
    notes = [
        RowNote(f"moved by hand from {f'cluster {_path(result, n)}' if n else 'the noise'}", part)
        for n, part in zip(origins.tolist(), np.split(rows, starts[1:]), strict=False)
    ]
    numbers[rows] = edit.number
    if run.inside and edit.number not in result.paths:
        paths = {**result.paths, edit.number: f"{run.inside.paths}.{edit.number}"}
        result = replace(result, paths=paths)
    verb = "was" if len(rows) == 1 else "were"
    target = _path(result, edit.number)
    sentence = (
        f"{counted(len(rows), on_paper(result.nouns)[0])} {verb} moved by hand to cluster {target}."
    )
    return _told(result, sentence, notes) if len(rows) else result


def _split(result: Result, numbers: Ints, edit: Split, highest: int) -> Result:
    """Rows that the inner run left out or called noise stay in the cluster itself."""
    inner, path = edit.inner.result, _path(result, edit.number)
    own = inner.cluster_numbers
    parts = np.where(own <= edit.parts, edit.first - 1 + own, highest + own - edit.parts)
    members = numbers == edit.number
    divided = members & (inner.labels > NOISE)
    numbers[divided] = parts[inner.labels[divided] - 1]
    paths, names = dict(result.paths), dict(result.names)
    for label, number in enumerate(parts.tolist(), 1):
        paths[number] = inner.path(label)
        if name := inner.name(label) or result.names.get(edit.number):
            names[number] = name
    notes = [RowNote(f"in no part of cluster {path}", np.flatnonzero(members & ~divided))]
    notes += [
        RowNote(note.text, np.flatnonzero(note.mask(len(numbers)) & divided))
        for note in inner.row_notes
        if "by hand" in note.text
    ]
    sentence = (
        f"Cluster {path} was then prepared afresh and clustered on its own, into parts called "
        f"{path}.1 and so on. {how_it_was_clustered(inner)}"
    )
    result = replace(result, paths=paths, names=names)
    return _told(result, sentence, [note for note in notes if note.count])
