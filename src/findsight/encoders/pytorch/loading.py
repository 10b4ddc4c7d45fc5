"""One tower of a checkpoint, from a folder: no network, no pickles and none of its own code."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers

from findsight.core.errors import FindsightError, ModelError, first_line

LOCAL = {"local_files_only": True, "trust_remote_code": False}

_loading = threading.RLock()  # transformers patches PyTorch's globals while it loads


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Quietly, since transformers would list every weight of the other tower as unexpected."""
    logging = transformers.logging
    with _loading:
        verbosity, hook = logging.get_verbosity(), logging.set_tqdm_hook(_without_bar)
        logging.set_verbosity_error()
        try:
            yield
        except FindsightError:
            raise
        except Exception as error:  # what a bad checkpoint raises has no common base
            raise ModelError(f"cannot load the model in {folder}: {first_line(error)}") from error
        finally:
            logging.set_verbosity(verbosity)
            logging.set_tqdm_hook(hook)


def load_tower(kind: str, settings: dict[str, Any], folder: Path, device: str) -> Any:
    """An instance of the class of transformers that is named `kind`, in float32."""
    with loading(folder):
        tower_class = getattr(transformers, kind)
        # Other keys of a config.json can name kernels to fetch, or other files to load.
        known = tower_class.config_class().to_dict()
        config = {k: v for k, v in settings.items() if k in known and not k.startswith("_")}
        tower, report = tower_class.from_pretrained(
            folder,
            config=tower_class.config_class(**config),
            dtype=torch.float32,
            attn_implementation="sdpa",
            use_safetensors=True,
            local_files_only=True,
            output_loading_info=True,
        )
        if missing := sorted(report["missing_keys"]):  # which would be left random
            raise ModelError(f"the model in {folder} lacks the weights {missing[0]}")
        return tower.to(device).eval()


def _without_bar(factory: Any, arguments: Any, options: dict[str, Any]) -> Any:
    return factory(*arguments, **options | {"disable": True})
