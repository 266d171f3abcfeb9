"""What the message bar says."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from bioclust_gui.core.errors import InputError
from bioclust_gui.core.result import Result
from bioclust_gui.core.wording import listed
from bioclust_gui.methods.centre_settings import MAX_ITER


@dataclass(frozen=True, eq=False)
class Message:
    text: str
    level: Literal["note", "warning", "error"] = "note"
    button: str = ""
    action: Callable[[], None] | None = None


Rerun = Callable[[Mapping[str, Any]], None]  # with changed settings


def about_error(error: Exception, rerun: Rerun) -> Message | None:
    """None for an error that is the program's fault."""
    if isinstance(error, InputError) and error.remedy:
        return Message(
            str(error), "error", error.remedy.label, partial(rerun, error.remedy.changes)
        )
    if isinstance(error, InputError):
        return Message(str(error), "error")
    if isinstance(error, MemoryError):
        text = "There is not enough memory for this. Close other programs or use fewer columns."
        return Message(text, "error")
    return None


def about_run(
    result: Result, lost_names: list[str], rerun: Rerun, go_back: Callable[[], None] | None
) -> Message | None:
    if lost_names:
        names = listed([f"“{name}”" for name in lost_names])
        text = (
            f"No new cluster carries on from {names}. The earlier run keeps its names, under Runs."
        )
        return Message(f"{result.warning or ''} {text}".strip(), "note", "Go back", go_back)
    if result.converged is False:
        text = "The run stopped at the iteration limit, before the labels had settled."
        more = partial(rerun, {MAX_ITER.name: 10 * result.settings[MAX_ITER]})
        return Message(text, "warning", "Allow more iterations", more)
    return about_warning(result, rerun)


def about_warning(result: Result, rerun: Rerun) -> Message | None:
    if result.warning and (remedy := result.remedy):
        return Message(result.warning, "warning", remedy.label, partial(rerun, remedy.changes))
    return Message(result.warning, "warning") if result.warning else None
