"""Telling words from filters in what someone has typed into one box."""

import difflib
import re

from findsight.catalogue.filter_syntax import MAX_CHARACTERS, NEVER_CLOSED, TERM, narrowed
from findsight.catalogue.filters import field_names
from findsight.catalogue.view import View
from findsight.core.errors import LimitError
from findsight.core.fields import ALIASES, BUILT_IN
from findsight.core.items import Line

# Inside a line of words, "and", "or" and "not" are operators only when written in capitals.
_JOINT = r"\b(?:AND|OR|NOT)\b|[()]|-(?=[^\s\d])"
_PIECE = re.compile(rf"(?P<joint>{_JOINT})|{TERM.pattern}|{NEVER_CLOSED}|\S")


def split_line(view: View, line: str, where: str | None = None) -> Line:
    """`dog on a beach NOT tag:work` has the words `dog on a beach` and the filter `NOT tag:work`.

    A misspelt field counts as a filter, so that it gets a correction and is not searched for.
    """
    if len(line) > MAX_CHARACTERS:
        raise LimitError(f"a search can have at most {MAX_CHARACTERS:,} characters")
    names = [*field_names(view), *BUILT_IN, *ALIASES]
    runs: list[list[re.Match[str]]] = [[]]  # of conditions and what joins them
    for piece in _PIECE.finditer(line):
        if piece["joint"] or _is_condition(piece, names):
            runs[-1].append(piece)
        elif runs[-1]:
            runs.append([])
    words, filters, position = [], [], 0
    for run in filter(None, map(_trimmed, runs)):
        words.append(re.sub(r"\b(AND|OR)\s*$", "", line[position : run[0].start()]))
        filters.append(line[run[0].start() : (position := run[-1].end())])
    words.append(re.sub(r"^\s*(AND|OR)\b", "", line[position:]) if filters else line)
    typed = " ".join(
        f"({part})" if len(filters) > 1 and " OR " in part else part for part in filters
    )
    return Line(" ".join(" ".join(words).split()), narrowed(where, typed) or "")


def _trimmed(run: list[re.Match[str]]) -> list[re.Match[str]]:
    """`run` without the joints at its ends that belong to the words around it."""
    conditions = [index for index, piece in enumerate(run) if piece["field"]]
    if not conditions:
        return []
    start, end = conditions[0], conditions[-1] + 1
    while start and run[start - 1][0] in ("(", "NOT", "-"):
        start -= 1
    depth = sum((piece[0] == "(") - (piece[0] == ")") for piece in run[start:end])
    while depth > 0 and end < len(run) and run[end][0] == ")":
        depth, end = depth - 1, end + 1
    return run[start:end]


def _is_condition(piece: re.Match[str], names: list[str]) -> bool:
    name = (piece["field"] or "").lower()
    # "Portrait: Anna" is a title; "title: Anna" and "titel:Anna" are filters.
    is_close_up = not piece[0][len(name) + 1 :].startswith(" ")
    return name in names or (is_close_up and bool(difflib.get_close_matches(name, names, 1, 0.75)))
