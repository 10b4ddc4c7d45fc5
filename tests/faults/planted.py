"""Decoders that really fail. Tests put this file on the path of decoders, as `sitecustomize`.

A file fails in the way that it names after the word "fault:", anywhere in its bytes, at the moment
when the library for its format is given it.
"""

import ctypes
import os
import re
import sys
import time
from importlib.machinery import PathFinder
from pathlib import Path

_ENTRANCES = {
    "findsight.media.decoders.jpeg": ("Jpeg", "picture", lambda self: self.source.origin),
    "findsight.media.decoders.pdf": ("Pdf", "picture", lambda self: self.source.origin),
    "findsight.media.video.recording": ("Recording", "picture", lambda self: self.path),
}
_LOG = Path(__file__).with_name("faults.log")
_calls = 0


def _fail_if_asked(source):
    global _calls
    data = source if isinstance(source, bytes) else source.read_bytes()
    if not (asked := re.search(rb"fault:([a-z]+)", data)):
        return
    fault, _calls = asked[1].decode(), _calls + 1
    if fault in ("midway", "once") and (_calls < 3 or (fault == "once" and _LOG.exists())):
        return
    with _LOG.open("a") as log:
        print(fault, os.getpid(), file=log)
    if fault == "abort":
        os.abort()
    elif fault == "sleep":
        time.sleep(3600)
    elif fault == "spin":  # in C, with the interpreter's lock
        re.match(r"(a+)+b", "a" * 100)
    elif fault == "hoard":
        _ = b"x" * (400 << 20)
        time.sleep(3600)
    ctypes.string_at(0)
    os.abort()  # Windows makes an exception of that


class _Planter:
    @staticmethod
    def find_spec(name, path, target=None):
        if name not in _ENTRANCES:
            return None
        spec = PathFinder.find_spec(name, path)
        load, (kind, method, source_of) = spec.loader.exec_module, _ENTRANCES[name]

        def load_and_plant(module):
            load(module)
            sound = getattr(getattr(module, kind), method)

            def faulty(self, *arguments):
                _fail_if_asked(source_of(self))
                return sound(self, *arguments)

            setattr(getattr(module, kind), method, faulty)

        spec.loader.exec_module = load_and_plant
        return spec


if __name__ == "sitecustomize":
    sys.meta_path.insert(0, _Planter)
