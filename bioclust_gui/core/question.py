"""A doubt that only the user can settle."""

from bioclust_gui.core.errors import InputError, Remedy


class QuestionError(InputError):
    """The window offers each answer as a button. The command line names the option."""

    def __init__(self, message: str, setting: str, *answers: Remedy) -> None:
        super().__init__(message, setting=setting, remedy=answers[0] if answers else None)
        self.answers = answers
