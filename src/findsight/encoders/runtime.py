"""OpenVINO, imported without its telemetry. No other module imports the package itself."""

import sys
from typing import Any, TypeAlias

# Importing the model converter sends a usage event and writes an id under ~/intel. OpenVINO
# treats the converter as optional, and a None in `sys.modules` makes its import fail.
_CONVERTER = "openvino.tools.ovc"
_hide_converter = _CONVERTER not in sys.modules
if _hide_converter:
    sys.modules[_CONVERTER] = None  # type: ignore[assignment]
try:
    import openvino as ov
    from openvino import opset13 as ops
finally:
    if _hide_converter:
        del sys.modules[_CONVERTER]

__all__ = ["CompiledModel", "Model", "Node", "ops", "ov"]

# OpenVINO's own stubs do not describe what its bindings accept.
CompiledModel: TypeAlias = Any
Model: TypeAlias = Any
Node: TypeAlias = Any
