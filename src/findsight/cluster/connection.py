"""Reaching a cluster, and making sure that its workers can do the job."""

from __future__ import annotations

import logging
import pickle
import pkgutil
import re
import socket
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from importlib.util import find_spec
from typing import Any, TypeVar

from findsight.cluster import calls
from findsight.core.errors import ClusterError, FindsightError, InputError, first_line

T = TypeVar("T")

SECONDS_TO_CONNECT = 5
SECONDS_FOR_A_WORKER = 10  # to turn up, when all were started a moment ago

_SECONDS_TO_ANSWER = 60  # the first question makes a worker import Findsight
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[\da-fA-F:]+\]):\d{1,5}", re.ASCII)


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    """`address` is that of a scheduler, or "local" for workers that end with the context."""
    if not (address == "local" or (isinstance(address, str) and _ADDRESS.fullmatch(address))):
        raise InputError("a cluster is `local`, or a scheduler's address such as tls://head:8786")
    _import_dask()
    with ExitStack() as stack:
        security = None  # which leaves the certificates to Dask's configuration
        if address == "local":
            from findsight.cluster.local import local_workers

            address, security = stack.enter_context(local_workers())
        cluster = stack.enter_context(closing(Cluster(address, security)))
        cluster.check()
        yield cluster


class Cluster:
    """Any thread may use it. Whatever goes wrong out there is raised as a FindsightError."""

    def __init__(self, address: str, security: object = None) -> None:
        self.address = address
        self._security = security
        self._client = self._connect()

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=SECONDS_TO_CONNECT)

    def reconnect(self) -> None:
        """If Dask has given the scheduler up."""
        if self._client.status == "closed":
            self._client = self._connect()

    def workers(self) -> dict[str, int]:
        """By address, how many tasks each runs at once."""
        with self._asking():
            return dict(self._client.nthreads(callback_timeout=_SECONDS_TO_ANSWER))

    def check(self) -> None:
        due = time.monotonic() + SECONDS_FOR_A_WORKER
        while not self.workers():
            if time.monotonic() > due:
                raise ClusterError(f"the scheduler at {self.address} has no workers")
            time.sleep(0.1)
        # A function of Python's own, so that a worker can answer whatever it has installed.
        name = f"{calls.__name__}:BUILD"
        for worker, build in self._ask_each(pkgutil.resolve_name, name).items():
            if build != calls.BUILD:
                raise ClusterError(calls.mismatch(f"the worker {worker}", build, calls.BUILD))
        try:
            self._client.run_on_scheduler(pkgutil.resolve_name, name)
        except Exception as error:
            raise ClusterError(calls.mismatch("the scheduler", error, calls.BUILD)) from error

    def on_each(self, call: Callable[[], T]) -> dict[str, T]:
        """The answers to a quick question, by worker."""
        with self._asking():
            answers = self._ask_each(calls.answer, calls.BUILD, packed(call))
            for failure in (a for a in answers.values() if isinstance(a, BaseException)):
                raise failure
        return {worker: pickle.loads(answer) for worker, answer in answers.items()}

    def submit(self, call: Callable[..., Any], held: Sequence[Any] = (), **options: Any) -> Any:
        """A future for `result`. `call` gets what `hold` has sent. `options` are Dask's."""
        with self._asking():
            return self._client.submit(
                calls.answer, calls.BUILD, packed(call), *held, pure=False, **options
            )

    def result(self, future: Any, seconds: float) -> Any:
        """Raises TimeoutError if it takes longer, and WorkerDiedError if it was given up."""
        from distributed import KilledWorker

        try:
            return pickle.loads(future.result(timeout=seconds))
        except KilledWorker as error:
            raise WorkerDiedError(error.allowed_failures + 1) from error
        except Exception as error:
            if isinstance(error, TimeoutError) and future.status != "error":
                raise
            with self._asking():
                raise

    def hold(self, value: object, worker: str) -> Any:
        """Put it into the worker's memory, for as long as the returned future is kept."""
        with self._asking():
            [future] = self._client.scatter(
                [value], workers=[worker], hash=False, direct=False, timeout=SECONDS_TO_CONNECT
            )
        return future

    def _ask_each(self, *call: Any) -> dict[str, Any]:
        with self._asking():
            answers = self._client.run(
                *call, on_error="return", callback_timeout=_SECONDS_TO_ANSWER
            )
        # A worker that has just died does not count.
        return {worker: a for worker, a in answers.items() if not isinstance(a, OSError)}

    @contextmanager
    def _asking(self) -> Iterator[None]:
        try:
            yield
        except FindsightError:
            raise
        except Exception as error:
            if self._client.status != "running":
                raise ClusterError(f"the scheduler at {self.address} has gone away") from error
            raise ClusterError(f"the cluster failed: {first_line(error)}") from error

    def _connect(self) -> Any:
        from distributed import Client

        try:
            return Client(
                self.address,
                security=self._security,
                timeout=SECONDS_TO_CONNECT,
                set_as_default=False,
                direct_to_workers=False,  # so that only the scheduler has to be in reach
                name="findsight",
            )
        except Exception as error:
            cause = first_line(error.__cause__ or error).rpartition(">: ")[2]
            if isinstance(error, TypeError) and "ssl_context" in cause:
                cause = "Dask's configuration names no certificates (distributed.comm.tls)"
            # Dask tells only of its last attempt, which may have had no time left to be refused.
            elif isinstance(error.__cause__, TimeoutError) and _refuses(self.address):
                cause = "connection refused"
            raise ClusterError(f"cannot reach a scheduler at {self.address}: {cause}") from error


class WorkerDiedError(ClusterError):
    def __init__(self, deaths: int) -> None:
        super().__init__("workers die as soon as they are given work")
        self.deaths = deaths  # of workers, while they had the task


def packed(value: object) -> bytes:
    import cloudpickle  # which also carries a descriptor that a notebook has defined

    try:
        return bytes(cloudpickle.dumps(value))
    except (TypeError, pickle.PicklingError) as error:
        raise ClusterError(f"a descriptor cannot be sent to the workers: {error}") from error


def _refuses(address: str) -> bool:
    from distributed.comm import get_address_host_port

    try:
        socket.create_connection(get_address_host_port(address), timeout=1).close()
    except OSError as error:
        return isinstance(error, ConnectionRefusedError)
    return False


def _import_dask() -> None:
    if not (find_spec("distributed") and find_spec("cryptography")):
        raise InputError(
            "a cluster needs an extra; in Findsight's folder: pip install '.[cluster]'"
        )
    if "distributed" not in sys.modules:  # else the caller uses Dask too, and has its own wishes
        import distributed

        # It would print a traceback for each fault that is handled or reported here.
        for name in (distributed.__name__, "distributed.client", "tornado", "tornado.application"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
