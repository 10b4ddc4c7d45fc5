"""Loading a query's models, and Numba, side by side. In a new process that is most of a search."""

from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

from findsight.catalogue.view import View
from findsight.core.errors import ModelError
from findsight.encoders.models import Encoders
from findsight.search.ranking import SMALL_LIBRARY
from findsight.search.using import Use


def load_ahead(view: View, encoders: Encoders, uses: Iterable[Use], kind: str) -> None:
    """Start on the models that these `uses` will ask to encode a query of this `kind`."""
    models = [d.model for d, column, *_ in uses if d.needs_encoder and len(column)]
    for model in dict.fromkeys(models):
        with suppress(ModelError):  # its first use reports that, or does without it
            if kind == "text":
                encoders.for_text(model).load_text_ahead()
            else:
                encoders.named(model).load_ahead()
    # A model loads without the interpreter, so this costs little now and 0.2 s afterwards.
    if models and (kind == "sketch" or len(view.table) > SMALL_LIBRARY):
        import_module("findsight.core.kernels")
