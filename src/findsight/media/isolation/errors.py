"""How a decoder process can fail."""

from findsight.core.errors import FindsightError, UnreadableError


class DecoderError(UnreadableError):
    """The decoder hung on a file, or took too much memory, or crashed."""


class CrashError(DecoderError):
    """It ended by itself, which something other than the file may have caused."""


class NoDecoderError(FindsightError, OSError):
    """No fault of the file. Like a disk's fault, it may pass."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.strerror = reason
