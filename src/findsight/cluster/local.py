"""`--cluster local`: a scheduler and workers on loopback, which end when their starter does.

Whoever can talk to Dask can run code, and loopback is open to all users of a computer. So even
these speak TLS, with a key that is made for the occasion.
"""

import logging
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import dask
import psutil
from distributed import LocalCluster, Security

from findsight.core.errors import ClusterError
from findsight.core.threads import WORKERS

_LOOPBACK = "127.0.0.1"
_THREADS = 2  # a task uses several cores itself; the second covers the first one's start and end
_SECONDS_TO_END = 10
_SETTINGS = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.daemon": False,  # decoders run in processes of their own
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",  # of a check that otherwise keeps idle processes busy
}


@contextmanager
def local_workers() -> Iterator[tuple[str, object]]:
    """Yields the scheduler's address and the key to it.

    They get a process of their own, since Dask's way of starting workers runs the caller's script
    again and changes its environment.
    """
    security = Security.temporary()
    command = [sys.executable, "-P", "-m", __name__]
    pipe = subprocess.PIPE
    # In a session of their own, Ctrl+C leaves them running until the caller has wound up.
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True) as host:
        assert host.stdin is not None
        assert host.stdout is not None
        try:
            pickle.dump((security, sys.path), host.stdin)
            host.stdin.flush()
            if not (address := host.stdout.readline().decode().strip()):
                raise ClusterError("the local workers did not start")
            yield address, security
        finally:
            _end(host)


def _end(host: subprocess.Popen[bytes]) -> None:
    assert host.stdin is not None
    family = []
    with suppress(psutil.NoSuchProcess):
        family = psutil.Process(host.pid).children(recursive=True)
    with suppress(OSError):
        host.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        host.wait(_SECONDS_TO_END)
    host.kill()
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _host() -> None:
    security, sys.path[:] = pickle.load(sys.stdin.buffer)
    to_starter = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # nobody would read what workers print
    with (
        tempfile.TemporaryDirectory(prefix="findsight-cluster-") as scratch,
        dask.config.set({**_SETTINGS, "temporary-directory": scratch}),
        # Every address is named: for one that is not, Dask listens on all interfaces, or looks for
        # a route to a public host.
        LocalCluster(
            n_workers=max(2, (os.cpu_count() or 1) // WORKERS),
            threads_per_worker=_THREADS,
            processes=True,
            host=_LOOPBACK,
            protocol="tls://",
            security=security,
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"},
            memory_limit=0,
            silence_logs=logging.CRITICAL,
        ) as cluster,
    ):
        with to_starter:
            print(cluster.scheduler_address, file=to_starter)
        sys.stdin.buffer.read()  # until the starter closes it, or is killed


if __name__ == "__main__":
    _host()
