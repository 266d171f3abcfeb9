"""The one error that users are meant to see."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Remedy:
    """Changed settings that would fix a problem. The window offers them as a button."""

    label: str
    changes: Mapping[str, Any]


class InputError(ValueError):
    """Bad input or settings. The message gives the cause, the place and what to do."""

    def __init__(self, message: str, *, setting: str = "", remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.setting = setting  # the parameter that settles it, so each front end can point there
        self.remedy = remedy


class Question(InputError):
    """A doubt that only the user can settle. The window asks it in a dialog."""

    def __init__(self, message: str, setting: str, answers: tuple[Remedy, ...]) -> None:
        super().__init__(message, setting=setting)
        self.answers = answers
