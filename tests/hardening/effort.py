"""How long the generated tests run, and how they report all that they find in one go."""

import os
import traceback
from contextlib import contextmanager
from pathlib import Path

EFFORT = int(os.environ.get("FINDSIGHT_EFFORT", "1"))
"""Multiplies the number of cases. It is also their seed, so another value gives other cases."""


class Faults:
    """Unexpected exceptions, one for each place that raises them."""

    def __init__(self):
        self._found = {}

    @contextmanager
    def noting(self, case):
        try:
            yield
        except Exception as error:
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if "findsight" in Path(frame.filename).parts]
            place = " < ".join(f"{Path(f.filename).name}:{f.lineno}" for f in own[:-4:-1])
            key = type(error), place or str(error)[:40]
            if key not in self._found:
                self._found[key] = f"{error!a:.200} at {place}\n    {case!a:.300}"
                print(self._found[key], flush=True)  # so that a long run can be watched

    def assert_none(self):
        if self._found:
            raise AssertionError("\n".join(["", *self._found.values()]))
