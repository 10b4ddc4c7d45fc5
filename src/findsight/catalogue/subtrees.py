"""The filter `in:`."""

from collections.abc import Callable

from findsight.catalogue.filter_syntax import Operand
from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View

TERMS: dict[str, Callable[[View, Operand], Ids]] = {}
