import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from findsight.encoders.checkpoint import locate
from findsight.encoders.siglip import Siglip
from findsight.encoders.siglip_files import CHECKPOINT


@pytest.fixture(scope="package")
def siglip():
    encoder = Siglip()
    yield encoder
    encoder.close()


@pytest.fixture(scope="package")
def model_folder():
    return locate(CHECKPOINT, None, print)


@pytest.fixture(scope="package")
def chequerboard():
    """Blue squares over a red and a green ramp, 300 × 200."""
    y, x = np.mgrid[:200, :300]
    channels = [x * 255 // 299, y * 255 // 199, (x // 20 + y // 20) % 2 * 200]
    return Image.fromarray(np.dstack(channels).astype(np.uint8))


@pytest.fixture
def run_python():
    """Run code in a new process and return what it prints. A variable set to None is removed."""

    def run(code, **variables):
        environment = {
            name: str(value)
            for name, value in (os.environ | variables).items()
            if value is not None
        }
        process = subprocess.run(
            [sys.executable, "-c", code], env=environment, capture_output=True, text=True
        )
        assert process.returncode == 0, process.stderr
        return process.stdout.strip()

    return run
