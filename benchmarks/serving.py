"""`findsight serve` as a process of its own, on loopback."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
import psutil

from benchmarks.setting import FINDSIGHT
from findsight.ingest import rehearsal


@contextmanager
def serving(
    library: Path, *folders: Path, env: dict[str, str] | None = None, wait: bool = True
) -> Iterator[tuple[httpx2.Client, psutil.Process]]:
    """With `wait`, once the server has looked at its folders."""
    command = [*FINDSIGHT, "serve", "--library", library, "--port", "0", "--no-browser", "--json"]
    with subprocess.Popen(
        [*command, *folders], stdout=subprocess.PIPE, env=os.environ | (env or {})
    ) as server:
        try:
            with client_of(json.loads(server.stdout.readline())["url"]) as http:
                if wait:
                    wait_until_idle(http)
                yield http, psutil.Process(server.pid)
        finally:
            server.terminate()


def wait_until_idle(http: httpx2.Client) -> None:
    while http.get("/api/status").json()["busy"]:
        time.sleep(0.1)


def wait_for_rehearsal(server: psutil.Process) -> None:
    """Soon after its start, a server compiles other kernels in a process that would take a core."""
    time.sleep(rehearsal.SECONDS_BETWEEN_LOOKS + 1)
    while any(rehearsal.__name__ in child.cmdline() for child in server.children()):
        time.sleep(0.5)


def client_of(url: object) -> httpx2.Client:
    return httpx2.Client(base_url=str(url), timeout=300, trust_env=False)
