"""What each command does. Only `window` and --figure load Qt."""

import json
import os
import sys
from argparse import Namespace
from typing import TypeVar

from bioclust_gui.cli.outputs import check_outputs, write_outputs
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.result import Result
from bioclust_gui.core.wording import listed
from bioclust_gui.core.work import Progress, Work, drain
from bioclust_gui.pipeline import report
from bioclust_gui.pipeline.columns import chosen_columns
from bioclust_gui.pipeline.job import complete, open_source, settle

T = TypeVar("T")


def _with_progress(work: Work[T]) -> T:
    if not sys.stderr.isatty():
        return drain(work)
    from tqdm import tqdm

    from bioclust_gui.compute.jit import while_compiling

    layout = "{desc} {bar} {elapsed}"
    with tqdm(total=1.0, delay=0.5, miniters=0, leave=False, bar_format=layout) as bar:

        def show(event: object) -> None:
            if isinstance(event, Progress):
                bar.set_description_str(event.text, refresh=False)
                bar.n = bar.last_print_n = event.fraction or 0
                bar.update(0)

        with while_compiling(lambda: show(Progress("Compiling, which is needed only once"))):
            return drain(work, show)


def _say(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))


def run(request: Namespace) -> int:
    opened = _with_progress(open_source(request.input, request.overrides))
    check_outputs(request, *settle(opened, request.settings, request.centres_file))
    result, prepared = _with_progress(complete(opened, request.settings, request.centres_file))
    written = _with_progress(write_outputs(request, result, prepared))
    sizes = listed([f"{size:,}" for size in result.sizes[:11].tolist()][:10], 10)
    lines = [
        *result.dataset.notes,
        f"{result.dataset.name}: {prepared.summary if prepared else 'a saved analysis'}.",
        result.reason,
        result.warning,
        report.outcome(result),
        sizes and f"{'Largest sizes' if result.clusters > 10 else 'Sizes'}: {sizes}.",
        *written,
    ]
    _say("\n".join(filter(None, lines)))
    return 0


def inspect(request: Namespace) -> int:
    opened = _with_progress(open_source(request.input, request.overrides))
    dataset = opened.dataset if isinstance(opened, Result) else opened
    asked = request.settings.get("columns")
    features = chosen_columns(dataset, asked) if asked else dataset.features
    taken = {*features, dataset.id_column}
    found = {
        "kind": dataset.kind,
        "rows": dataset.rows,
        "id_column": dataset.id_column,
        "features": features,
        "annotations": [name for name in dataset.names if name not in taken],
        "notes": list(dict.fromkeys(dataset.notes + dataset.doubts)),
        "read_as": dict(dataset.source.detected),
        "sheets": dataset.source.sheets,
    }
    unicode = (sys.stdout.encoding or "").lower() == "utf-8"
    print(json.dumps(found, indent=2, ensure_ascii=not unicode))
    return 0


def window(request: Namespace) -> int:
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    headless = sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, screens))
    if headless and "PySide6.QtWidgets" not in sys.modules:
        raise InputError(
            "There is no display to open a window on. "
            "To cluster without one, use: bioclust run INPUT -o OUT.csv"
        )
    from bioclust_gui.gui.application import show_window

    return show_window(
        request.input, request.overrides, request.settings, request.centres_file, request.run
    )
