"""The filter language, from text to a tree."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

from findsight.core.errors import FilterError, LimitError
from findsight.core.fields import canonical
from findsight.core.text import readable

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

MAX_CHARACTERS = 20_000
MAX_DEPTH = 32

# Typographic quotes are what phones and word processors make of a typed one.
_QUOTES = '"\u201c\u201d\u201e'
_QUOTED = rf"[{_QUOTES}](?:\\.|[^{_QUOTES}\\])*[{_QUOTES}]"
_VALUE = rf"(?:{_QUOTED}\*?|(?:(?!\.\.)[^\s(){_QUOTES}])+)"
NEVER_CLOSED = rf"[{_QUOTES}](?s:.*)\\[{_QUOTES}]"
"""Where no term starts: a quotation mark, up to the last escaped one, none of which can close."""
_COMPARISON = r"[<>]=?|="
TERM = re.compile(
    rf"(?:(?P<field>[^\W\d]\w*)(?::\s*+|\s*(?=[<>=]))(?P<comparison>{_COMPARISON})?\s*)?"
    rf"(?:(?P<low>{_VALUE})?(?P<dots>\.\.)(?P<high>{_VALUE})?|(?P<value>{_VALUE}))"
)

_GRAMMAR = rf"""
    ?any: all (_OR all)*
    ?all: factor (_AND? factor)*
    ?factor: _NOT factor -> not | "(" any ")" | TERM

    _OR.2: /OR(?=[\s(]|$)/i
    _AND.2: /AND(?=[\s(]|$)/i
    _NOT.2: /NOT(?=[\s(]|$)|-(?=\S)/i
    TERM: /{re.sub(r"[?]P<[a-z]+>", "?:", TERM.pattern)}/
    %ignore /\s+/
"""


@dataclass(frozen=True)
class Operand:
    text: str
    position: int
    is_prefix: bool  # it ended in *


@dataclass(frozen=True)
class Term:
    """`field:value`, a comparison, or a range, of which either end may be open."""

    field: str | None  # None for words that may be in any field
    position: int
    comparison: str  # ":", "=", "<", "<=", ">", ">=" or ".."
    value: Operand | None
    upper: Operand | None = None


@dataclass(frozen=True)
class Group:
    operator: Literal["any", "all", "not"]
    parts: tuple[Term | Group, ...]


Filter = Term | Group


def parse_filter(text: str) -> Filter:
    from lark import UnexpectedCharacters, UnexpectedToken

    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"a filter can have at most {MAX_CHARACTERS:,} characters")
    try:
        return _convert(_parser().parse(text), depth=0)
    except UnexpectedCharacters as error:
        raise FilterError("this quotation mark is never closed", error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        raise _explain(text, error.token) from None


def narrowed(*filters: str | None) -> str | None:
    """The filter for what passes all of `filters`. Blank ones pass everything."""
    given = [text for text in filters if text and text.strip()]
    return " ".join(f"({text})" for text in given) if len(given) > 1 else next(iter(given), None)


def quote(value: str) -> str:
    """`value` as an operand that stands for exactly this text."""
    return value if value.isalnum() else '"' + re.sub(rf"[{_QUOTES}\\]", r"\\\g<0>", value) + '"'


def asks_for(tree: Filter, field: str) -> bool:
    """Whether a condition on `field` stands outside every NOT."""
    if isinstance(tree, Term):
        return tree.field == field
    return tree.operator != "not" and any(asks_for(part, field) for part in tree.parts)


@cache
def _parser() -> Lark:
    from lark import Lark

    return Lark(_GRAMMAR, start="any", parser="lalr", lexer="basic")


def _explain(text: str, token: Token) -> FilterError:
    if token.type == "$END":
        unclosed = text.count("(") > text.count(")")
        problem = "a bracket is never closed" if unclosed else "a condition is missing at the end"
        return FilterError(problem, len(text.rstrip()))
    unopened = text.count(")", 0, token.end_pos) > text.count("(", 0, token.end_pos)
    problem = (
        "this bracket closes nothing" if unopened else f"a condition is missing before {token}"
    )
    return FilterError(problem, token.start_pos or 0)


def _convert(tree: Tree[Token] | Token, depth: int) -> Filter:
    if isinstance(tree, str):
        return _term(tree)
    if depth >= MAX_DEPTH:
        raise LimitError(f"a filter can be nested at most {MAX_DEPTH} deep")
    parts = tuple(_convert(child, depth + 1) for child in tree.children)
    return Group("not" if tree.data == "not" else "any" if tree.data == "any" else "all", parts)


def _term(token: Token) -> Term:
    match, start = TERM.match(token), token.start_pos or 0
    assert match is not None

    def operand(group: str) -> Operand | None:
        if (text := match[group]) is None:
            return None
        bare = text.removesuffix("*")
        if text[0] in _QUOTES:
            # Only a quote or a backslash is escaped, so a Windows path can be typed as it is.
            bare = re.sub(rf"\\([{_QUOTES}\\])", r"\1", bare[1:-1])
        return Operand(readable(bare), start + match.start(group), text.endswith("*"))

    field = match["field"] and canonical(match["field"])
    if field is None and re.fullmatch(r"\w+[:<>=]+", token):
        raise FilterError(f"{token} needs a value", start + len(token))
    if not match["dots"]:
        if re.fullmatch(_COMPARISON, match["value"]) and not match["comparison"]:
            raise FilterError(f"{token} needs a value", start + len(token))
        return Term(field, start, match["comparison"] or ":", operand("value"))
    if field is None or match["comparison"] or not (match["low"] or match["high"]):
        raise FilterError("write a range like date:1890..1895, date:1890.. or date:..1895", start)
    return Term(field, start, "..", operand("low"), operand("high"))
