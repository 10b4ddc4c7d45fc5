"""Loops that Numba compiles once, and that a new process loads quickly."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit(nogil=True, cache=True)`, with further `options`.

    A kernel that searches wait for avoids array methods such as `max` and `any`. Loading those
    imports SciPy, which takes 0.2 s.
    """

    def decorate(function: Function) -> Function:
        dispatcher: Any = numba.njit(nogil=True, **options)(function)
        dispatcher._cache = _QuickCache(function)  # type: ignore[no-untyped-call]
        return dispatcher  # type: ignore[no-any-return]

    return decorate


class _QuickCache(FunctionCache):
    """Numba's own sets up the whole compiler before it loads anything, which takes 0.3 s.

    Compiled code needs only the runtime, and the compiler sets itself up when it has work.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        except (AttributeError, TypeError, OSError):  # another release of Numba, or a busy file
            return super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
