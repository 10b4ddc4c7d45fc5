"""Running a model over a stream of inputs, with every core busy."""

from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np

from findsight.encoders.runtime import CompiledModel, Inputs, Request


def infer_in_order(model: CompiledModel, inputs: Iterable[Inputs]) -> Iterator[list[np.ndarray]]:
    """Each input's outputs. The model works on while the caller makes inputs and takes results."""
    # A second request for each core waits its turn, so no core idles while the caller is busy.
    look_ahead = 2 * model.get_property("OPTIMAL_NUMBER_OF_INFER_REQUESTS")
    running: deque[Request] = deque()
    try:
        for array in inputs:
            if len(running) < look_ahead:
                request, outputs = model.create_infer_request(), None
            else:
                request = running.popleft()
                outputs = _collect(request)
            request.start_async(array)
            running.append(request)
            if outputs is not None:
                yield outputs
        while running:
            yield _collect(running.popleft())
    finally:
        for request in running:
            request.wait()


def _collect(request: Request) -> list[np.ndarray]:
    request.wait()
    return [tensor.data.copy() for tensor in request.output_tensors]
