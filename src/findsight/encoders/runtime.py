"""OpenVINO, imported without its telemetry. No other module imports the package itself."""

import functools
import os
import platform
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np

# Importing the model converter sends a usage event and writes an id under ~/intel. OpenVINO
# treats the converter as optional, and a None in `sys.modules` makes its import fail.
_CONVERTER = "openvino.tools.ovc"
_hide_converter = _CONVERTER not in sys.modules
if _hide_converter:
    sys.modules[_CONVERTER] = None  # type: ignore[assignment]
try:
    import openvino
finally:
    if _hide_converter:
        del sys.modules[_CONVERTER]

# OpenVINO's own stubs do not describe what its bindings accept.
ov: Any = openvino
ops: Any = ov.opset13
CompiledModel: TypeAlias = Any
Model: TypeAlias = Any
Node: TypeAlias = Any
Request: TypeAlias = Any
Inputs: TypeAlias = np.ndarray | tuple[np.ndarray, ...]

FloatType: TypeAlias = Literal["bfloat16", "float32"]


@dataclass(frozen=True)
class Settings:
    """How a graph runs. `parallel` gives each core an input of its own, instead of a share."""

    float_type: FloatType
    parallel: bool = False

    def properties(self) -> dict[str, object]:
        properties: dict[str, object] = {
            "INFERENCE_PRECISION_HINT": "bf16" if self.float_type == "bfloat16" else "f32",
            # The cores are shared with decoding, searches and other programs.
            "ENABLE_CPU_PINNING": False,
        }
        if self.parallel:
            _, cores = _core().get_property("CPU", "RANGE_FOR_STREAMS")
            properties |= {
                "PERFORMANCE_HINT": "THROUGHPUT",
                "NUM_STREAMS": str(cores),
                "INFERENCE_NUM_THREADS": cores,
            }
        return properties


def read_graph(path: Path) -> Model:
    """From an ONNX file."""
    return _core().read_model(path)


def compile_graph(graph: Model, settings: Settings) -> CompiledModel:
    return _core().compile_model(graph, "CPU", settings.properties())


def import_compiled(exported: np.ndarray, settings: Settings) -> CompiledModel:
    """The model that was exported as these bytes. It reads its weights from them, in place."""
    tensor = ov.Tensor(exported, shared_memory=True)
    model = _core().import_model(tensor, "CPU", settings.properties())
    model.exported = exported  # OpenVINO does not keep the bytes alive itself.
    return model


def fastest_float() -> FloatType:
    """bfloat16 where the processor has instructions for it."""
    native = _core().get_property("CPU", "INFERENCE_PRECISION_HINT") == ov.Type.bf16
    # OpenVINO reports the hardware, even when its kernels are limited to older instructions.
    limit = _instruction_limit()
    allowed = not limit or "BF16" in limit or "AMX" in limit
    return "bfloat16" if native and allowed else "float32"


def describe_runtime() -> list[str]:
    """Everything outside a graph that its compiled form depends on."""
    return [
        ov.get_version(),
        platform.machine(),
        _core().get_property("CPU", "FULL_DEVICE_NAME"),
        *_core().get_property("CPU", "OPTIMIZATION_CAPABILITIES"),
        _instruction_limit(),
    ]


def _instruction_limit() -> str:
    return os.environ.get("ONEDNN_MAX_CPU_ISA", os.environ.get("DNNL_MAX_CPU_ISA", "")).upper()


@functools.cache
def _core() -> Any:
    return ov.Core()
