"""The terms of a controlled vocabulary."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

MAX_TERMS = 500_000
MAX_LABEL_CHARACTERS = 500

LabelKind = Literal["preferred", "synonym", "hidden"]


class Label(NamedTuple):
    """A hidden label, such as a common misspelling, is found but never shown."""

    text: str
    kind: LabelKind = "synonym"
    language: str = ""


@dataclass
class Concept:
    """A term as a thesaurus has it. Its `name` is one of its preferred labels."""

    uri: str
    name: str
    labels: set[Label]
    note: str = ""
    broader: set[str] = field(default_factory=set)  # URIs


@dataclass(frozen=True)
class Term:
    id: int
    name: str  # what is stored as the tag
    uri: str
    note: str
    synonyms: list[str]  # its other visible labels, in every language
    broader: dict[int, str]  # names by id
    narrower: int  # how many terms lie directly below it
    count: int  # of the items that have it, a synonym or a narrower term as a tag
    where: str  # the filter that lists them


@dataclass(frozen=True)
class TermList:
    terms: list[Term]
    total: int  # how far `offset` can go


@dataclass(frozen=True)
class TagSuggestion:
    name: str
    term: int | None  # None for a tag that is in use but not in the vocabulary
    synonym: str | None  # the label that matched, if that is not the name
    broader: list[str]


@dataclass(frozen=True)
class VocabularyStatus:
    terms: int
    closed: bool  # tags that are not in it are refused


@dataclass(frozen=True)
class VocabularyReport:
    added: int
    updated: int
    unchanged: int
    kept: int  # terms that differ from the file's, because someone has changed them here
    dropped_links: list[str]  # to a broader term, each with the reason
    not_kept: dict[str, int] = field(default_factory=dict)  # statements, by their property
