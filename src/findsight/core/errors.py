"""Every error that Findsight raises on purpose. A message is one line and names the cause."""

import re

_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029]")
_KEPT = 500  # characters at either end of a message


def one_line(message: str) -> str:
    """Messages quote input, which may be of any length and hold line breaks or terminal codes."""
    if len(message) > 2 * _KEPT:
        message = f"{message[:_KEPT]} … {message[-_KEPT:]}"
    return _CONTROL.sub(lambda control: repr(control[0])[1:-1], message)


class FindsightError(Exception):
    """The base of the tree."""

    def __str__(self) -> str:
        return one_line(super().__str__())


class InputError(FindsightError, ValueError):
    """A request that cannot be carried out as written."""


class LimitError(InputError):
    """Input past one of the stated limits."""


class FilterError(InputError):
    """A filter that cannot be understood. `position` counts characters from 0."""

    def __init__(self, problem: str, position: int) -> None:
        super().__init__(problem, position)
        self.problem = problem
        self.position = position

    def __str__(self) -> str:
        return one_line(f"filter, character {self.position + 1}: {self.problem}")


class UnreadableError(InputError):
    """Bytes that hold no picture Findsight can decode."""


class NotFoundError(FindsightError, LookupError):
    """An item or path that does not exist."""


class ForbiddenError(FindsightError):
    """The account, or a visitor without one, may not do this."""


class SignInError(ForbiddenError):
    """Nobody is signed in, or the password or token is wrong."""


class ThrottledError(ForbiddenError):
    """Too many attempts to sign in have failed."""

    def __init__(self, seconds: int) -> None:
        super().__init__(seconds)
        self.seconds = seconds  # until the next one

    def __str__(self) -> str:
        return f"too many wrong passwords; try again in {-(-self.seconds // 60)} min"


class ModelError(FindsightError):
    """The model is missing or unusable. The message says how to get it."""


class ClusterError(FindsightError):
    """A cluster cannot be reached, or its workers cannot do the job."""


class StorageError(FindsightError):
    """The library cannot be opened or written: a full disk, damage, a network share."""


def first_line(error: BaseException) -> str:
    """Another library's error, as the cause in one of ours."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
