"""Turn whatever a decoding library has to say into one error, or into silence."""

import errno
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from PIL import Image

from findsight.core.errors import FindsightError, LimitError, UnreadableError

_is_decoding = ContextVar("is_decoding", default=False)
_filters_lock = threading.Lock()


class _WhileDecoding(type):
    def __subclasscheck__(cls, subclass: type) -> bool:
        return _is_decoding.get()


class _DecoderWarning(Warning, metaclass=_WhileDecoding):
    """A filter category that matches every warning of a decoding thread, and no others.

    `warnings.catch_warnings` is not thread-safe, and a filter by module would also hide the
    warnings of the host program's own Pillow calls.
    """


@contextmanager
def decoding(what: str) -> Iterator[None]:
    """Silence warnings on this thread, and raise only our errors or real I/O faults."""
    with _filters_lock:
        if not warnings.filters or warnings.filters[0][2] is not _DecoderWarning:
            warnings.simplefilter("ignore", _DecoderWarning)
    token = _is_decoding.set(True)
    try:
        yield
    except FindsightError:
        raise
    except (MemoryError, Image.DecompressionBombError) as error:
        raise LimitError(f"the {what} is too large to decode") from error
    except Exception as error:  # on bad bytes, the libraries raise nearly every type there is
        if is_io_fault(error):
            raise
        raise UnreadableError(f"damaged or unsupported {what}: {_reason(error)}") from error
    finally:
        _is_decoding.reset(token)


def is_io_fault(error: Exception) -> bool:
    """Pillow's complaints are OSErrors with no number, and a wild offset gives EINVAL."""
    return isinstance(error, OSError) and error.errno not in (None, errno.EINVAL)


def _reason(error: Exception) -> str:
    first = error.args[0] if error.args else None
    text = first.decode(errors="replace") if isinstance(first, bytes) else str(error)
    printable = "".join(letter if letter.isprintable() else " " for letter in text[:400])
    return " ".join(printable.split())[:160] or type(error).__name__
