import json
import os
import subprocess
import sys
from contextlib import suppress
from typing import NamedTuple

import dask
import psutil
import pytest
from distributed import Client, Security

from findsight.cluster import shards
from tests.support import eventually

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Running(NamedTuple):
    address: str
    client: Client
    scheduler: psutil.Popen
    workers: psutil.Popen

    def worker_addresses(self):
        return set(self.client.nthreads())

    def kill_workers(self):
        _kill(self.workers)

    def kill_scheduler(self):
        _kill(self.scheduler)


def _kill(process):
    with suppress(psutil.NoSuchProcess):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


@pytest.fixture(scope="module")
def _running(tmp_path_factory):
    """A scheduler and two workers that insist on TLS, started by Dask's commands."""
    folder, made = tmp_path_factory.mktemp("cluster"), Security.temporary()
    cert, key, found = folder / "cert.pem", folder / "key.pem", folder / "scheduler.json"
    cert.write_text(made.tls_client_cert)
    key.write_text(made.tls_client_key)
    roles = {r: {"cert": str(cert), "key": str(key)} for r in ("scheduler", "worker", "client")}
    settings = {
        "comm": {"require-encryption": True, "tls": {"ca-file": str(cert), **roles}},
        "scheduler": {"allowed-failures": 0},  # each costs the restart of a worker
        "admin": {"tick": {"interval": "1s"}},
        "worker": {"profile": {"enabled": False}},
    }
    (folder / "dask.json").write_text(json.dumps({"distributed": settings}))

    def start(command, *options):
        with (folder / f"{command}.log").open("w") as log:
            return psutil.Popen(
                [
                    *(sys.executable, "-m", f"distributed.cli.dask_{command}", *_LOOPBACK),
                    *("--protocol", "tls", "--scheduler-file", found, *options),
                ],
                env=os.environ | {"DASK_CONFIG": str(folder / "dask.json")},
                cwd=folder,
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    scheduler = start("scheduler", "--port", "0")
    workers = start("worker", "--nworkers", "2", "--nthreads", "2", "--local-directory", folder)
    try:
        eventually(lambda: found.exists() and found.read_text().endswith("}"))
        address = json.loads(found.read_text())["address"]
        comm = dask.config.merge(dask.config.get("distributed.comm"), settings["comm"])
        certificates = {"distributed.comm": comm}
        with dask.config.set(certificates), Client(address, set_as_default=False) as client:
            yield Running(address, client, scheduler, workers)
    finally:
        _kill(workers)
        _kill(scheduler)


@pytest.fixture
def cluster(_running, monkeypatch):
    monkeypatch.setattr(shards, "SECONDS_TO_SCAN", 120)  # a starved worker is not a dead one
    eventually(lambda: len(_running.worker_addresses()) == 2)
    return _running
