import subprocess
import sys

PROGRAM = """
import sys
import numpy as np
from findsight.core.kernels import kernel

@kernel()
def filled(count):
    values = np.empty(count, np.int64)
    values[0] = 7
    return values

print(filled(1)[0], len(filled.stats.cache_hits), "numba.np.linalg" in sys.modules)
"""


def test_a_second_process_loads_a_kernel_without_setting_up_the_compiler(tmp_path):
    (program := tmp_path / "program.py").write_text(PROGRAM)
    first, second = (subprocess.check_output([sys.executable, program], text=True) for _ in "12")
    assert (first, second) == ("7 0 True\n", "7 1 False\n")
