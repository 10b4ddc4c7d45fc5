"""Whether PyTorch is installed, and has the device that was asked for."""

import re
import warnings
from importlib.util import find_spec

from findsight.core.errors import InputError, ModelError

_DEVICE = re.compile(r"cpu|mps|cuda(:(0|[1-9]\d{0,2}))?")


def require_extra(purpose: str) -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise ModelError(f"{purpose} needs an extra; in Findsight's folder: pip install '.[torch]'")


def checked_device(device: str | None) -> str | None:
    if device is None:
        return None
    if not _DEVICE.fullmatch(device := str(device)):  # it may be a `torch.device`
        raise InputError(f"the device must be cuda, cuda:N, mps or cpu, not {device[:40]!r}")
    require_extra(f"the device {device}")
    if device != "cpu" and (reason := _absence(device)):
        raise ModelError(f"cannot use the device {device}: {reason}")
    return device


def _absence(device: str) -> str | None:
    import torch

    if device == "mps":
        return None if torch.backends.mps.is_available() else "PyTorch finds no Apple GPU"
    if not torch.backends.cuda.is_built():
        return f"PyTorch {torch.__version__} was built without CUDA"
    with warnings.catch_warnings(action="ignore"):  # about drivers, over several lines
        count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if not count:
        return "PyTorch finds no GPU, or no driver for it"
    return f"the last GPU is cuda:{count - 1}" if int(device[5:] or 0) >= count else None
