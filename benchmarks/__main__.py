"""Usage: uv run --group bench python -m benchmarks NAME [--data DIR] [--json]"""

import argparse
import importlib
import json
from pathlib import Path

from benchmarks.setting import Setting, machine

NAMES = sorted(
    path.stem.replace("_", "-")
    for path in Path(__file__).parent.glob("[a-z]*.py")
    if "\ndef run(" in path.read_text(encoding="utf-8")
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("name", choices=NAMES)
    parser.add_argument("--data", type=Path, help="holds the data sets of docs/benchmarks.md")
    parser.add_argument("--rows", type=int, help="the size of the input, in place of the usual")
    parser.add_argument("--torch-python", help="a Python with torch, transformers and onnxscript")
    parser.add_argument("--keep", type=Path, help="a folder that keeps large libraries for reuse")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    arguments = parser.parse_args()

    module = importlib.import_module(f"benchmarks.{arguments.name.replace('-', '_')}")
    rows = arguments.rows or module.ROWS
    with Setting(arguments.data, rows, arguments.torch_python, arguments.keep) as setting:
        result = {"name": arguments.name, **module.run(setting), "machine": machine()}
    if arguments.json:
        print(json.dumps(result))
    else:
        for name, value in result.items():
            for line in value if isinstance(value, list) else [value]:
                print(f"\n{line}\n" if "\n" in str(line) else f"{name:<24} {line}")


main()
