"""What every benchmark works with: data, a scratch folder, and timed processes."""

import csv
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import platformdirs
import psutil

from findsight.encoders import dinov2
from findsight.encoders.checkpoint import locate
from findsight.encoders.siglip_files import CHECKPOINT

FINDSIGHT = [sys.executable, "-m", "findsight"]
PEERS = Path(__file__).with_name("peers")

Result = dict[str, Any]

os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


class Run(NamedTuple):
    seconds: float
    peak_mb: int
    output: str


@dataclass
class Setting:
    data: Path | None
    rows: int
    torch_python: str | None = None
    keep: Path | None = None  # where large libraries stay between runs

    def __enter__(self) -> Self:
        self._scratch = tempfile.TemporaryDirectory(prefix="findsight-benchmark-")
        self.scratch = Path(self._scratch.name).resolve()
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.cleanup()

    def data_set(self, name: str) -> Path:
        if self.data is None or not (self.data / name).is_dir():
            sys.exit(f"This benchmark needs --data DIR with {name}/ (see docs/benchmarks.md).")
        return (self.data / name).resolve()

    def captions(self, count: int | None = None) -> dict[Path, list[str]]:
        """Up to `count` photos, or else `rows`, each with its captions."""
        folder = self.data_set("captions")
        captions: dict[Path, list[str]] = {}
        with (folder / "captions.csv").open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                captions.setdefault(folder / row["photo"], []).append(row["caption"])
        return dict(list(captions.items())[: count or self.rows])

    def torch_script(self, name: str) -> list[str]:
        """The command for a peer that needs PyTorch, which gets an environment of its own."""
        script = str(PEERS / name)
        if not self.torch_python:
            uv = os.environ.get("UV", "uv")
            subprocess.run([uv, "sync", "-q", "--compile-bytecode", "--script", script], check=True)
            found = subprocess.check_output([uv, "python", "find", "--script", script], text=True)
            return [found.strip(), script]
        return [self.torch_python, script]

    def onnx_folder(self) -> Path:
        """Both towers in float32, exported once by PyTorch from the same checkpoint."""
        folder = platformdirs.user_cache_path("findsight-benchmarks") / CHECKPOINT.revision
        if not (folder / "complete").exists():
            note("Exporting the model to ONNX, once")
            folder.mkdir(parents=True, exist_ok=True)
            timed([*self.torch_script("export_onnx.py"), model_folder(), folder])
            (folder / "complete").touch()
        return folder

    def dinov2_onnx(self) -> Path:
        from huggingface_hub import snapshot_download

        repository, revision = dinov2.CHECKPOINT.repository, dinov2.CHECKPOINT.revision
        folder = platformdirs.user_cache_path("findsight-benchmarks") / revision
        if not (folder / "complete").exists():
            note("Exporting DINOv2 to ONNX, once")
            folder.mkdir(parents=True, exist_ok=True)
            files = ["config.json", dinov2.WEIGHTS.name]
            source = snapshot_download(repository, revision=revision, allow_patterns=files)
            timed([*self.torch_script("export_dinov2.py"), source, folder / "pictures.onnx"])
            (folder / "complete").touch()
        return folder / "pictures.onnx"


def model_folder() -> Path:
    """The checkpoint with the files that transformers reads beside the weights."""
    from huggingface_hub import snapshot_download

    folder = locate(CHECKPOINT, None, note)
    if not (folder / "tokenizer.json").exists():
        return Path(snapshot_download(CHECKPOINT.repository, revision=CHECKPOINT.revision))
    return folder


def timed(command: Sequence[object], env: dict[str, str] | None = None) -> Run:
    """Run a whole process, and sample the resident memory of it and its children."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = psutil.Popen(
            list(map(str, command)), stdout=output, stderr=errors, env=os.environ | (env or {})
        )
        peak, family, listed = 0, [process], start
        while process.poll() is None:
            with suppress(psutil.Error):
                # Listing reads the whole table of processes, so it is done ever less often.
                if time.perf_counter() > listed + min(1, 0.1 + (listed - start) / 4):
                    family, listed = [process, *process.children(True)], time.perf_counter()
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(min(0.05, 0.001 + (time.perf_counter() - start) / 200))
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{errors.read()}")
        return Run(round(seconds, 3), peak // 10**6, output.read())


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def median_runs(*commands: Sequence[object], repeats: int) -> list[Run]:
    """Each command's median run. They take turns, after one run each that warms the file cache."""
    rounds = [[timed(command) for command in commands] for _ in range(repeats + 1)][1:]
    return [sorted(runs)[repeats // 2] for runs in zip(*rounds, strict=True)]


def note(message: str) -> None:
    print(message, file=sys.stderr)


def machine() -> str:
    memory = round(psutil.virtual_memory().total / 2**30)
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {memory} GiB"
