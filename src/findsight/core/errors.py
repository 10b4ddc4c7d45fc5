"""Every error that Findsight raises on purpose. A message is one line and names the cause."""


class FindsightError(Exception):
    """The base of the tree."""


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
        return f"filter, character {self.position + 1}: {self.problem}"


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
