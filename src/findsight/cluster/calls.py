"""The envelope of every task.

Dask sees only bytes. So the scheduler imports no decoder, nobody searches the arguments for tasks,
and a worker finds out that it is of another release before it unpacks anything.
"""

import pickle
from typing import Any

from findsight.core.encoding import DINOV2
from findsight.core.errors import ClusterError
from findsight.core.version import VERSION
from findsight.encoders.siglip import MODEL_ID

BUILD = f"Findsight {VERSION} with {MODEL_ID} and {DINOV2}"


def answer(build: str, call: bytes, *held: Any) -> bytes:
    """Runs on a worker. `held` are further arguments, which it has in memory."""
    if build != BUILD:  # it has joined since the cluster was checked
        raise ClusterError(mismatch("a worker", BUILD, build))
    return pickle.dumps(pickle.loads(call)(*held), pickle.HIGHEST_PROTOCOL)


def mismatch(who: str, theirs: object, ours: str) -> str:
    if not isinstance(theirs, str):
        return f"{who} cannot import Findsight: install {VERSION} there, with the extra `cluster`"
    return f"{who} runs {theirs}, and this is {ours}"
