"""From SKOS to concepts."""

import re
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from rdflib import RDF, RDFS, BNode, Literal

from findsight.catalogue.vocabulary.terms import MAX_NOTE_CHARACTERS, tidy
from findsight.core.errors import InputError
from findsight.core.terms import MAX_LABEL_CHARACTERS, Concept, Label
from findsight.core.text import fold
from findsight.interchange.skos.triples import Statements, read_statements
from findsight.interchange.skos.writing import LABELS, SKOS

_XL = "http://www.w3.org/2008/05/skos-xl#"  # in which a label is a resource with a literal form
_NOTES = (f"{SKOS}scopeNote", f"{SKOS}definition")
_NO_CONCEPTS = {f"{SKOS}{name}" for name in ("ConceptScheme", "Collection", "OrderedCollection")}
_IMPLIED = {  # by the hierarchy, which is kept
    f"{SKOS}{name}"
    for name in (
        "inScheme",
        "topConceptOf",
        "hasTopConcept",
        "broaderTransitive",
        "narrowerTransitive",
    )
}
_MOST_COUNTED = 50  # kinds of statement
_WANTED = {
    *(f"{space}{name}" for space in (SKOS, _XL) for name in LABELS.values()),
    *(f"{SKOS}broader", f"{SKOS}narrower", f"{_XL}literalForm", *_NOTES),
    *(str(RDF.type), str(RDFS.label)),
}


def read_skos(content: bytes, language: str) -> tuple[list[Concept], dict[str, int]]:
    """The concepts, each named in `language` if it can be, and a count of what they do not hold."""
    said, others = read_statements(content, _WANTED)
    labels, notes = _labels(said), defaultdict(list)
    for predicate in _NOTES:
        for node, note in said[predicate]:
            if isinstance(note, Literal):
                notes[node].append(Label(tidy(note), language=(note.language or "").lower()))

    def rank(label: Label) -> tuple[Any, ...]:
        base = label.language.partition("-")[0]
        is_other = label.language != language, base != language.partition("-")[0]
        return label.kind != "preferred", *is_other, base != "", base != "en", label.language

    concepts = {}
    for node, own in labels.items():
        name = min(sorted(own), key=rank)
        own = own - {name} | {name._replace(kind="preferred")}
        # A node without a URI gets the same one each time that it is read.
        uri = uuid.uuid5(uuid.NAMESPACE_URL, name.text).urn if isinstance(node, BNode) else node
        note = min(notes[node], key=rank).text[:MAX_NOTE_CHARACTERS] if node in notes else ""
        concepts[node] = Concept(tidy(uri), name.text, own, note)
    upwards = said[f"{SKOS}broader"] + [pair[::-1] for pair in said[f"{SKOS}narrower"]]
    for node, broader in upwards:
        if node in concepts:
            uri = concepts[broader].uri if broader in concepts else tidy(broader)
            concepts[node].broader.add(uri)
    if not concepts:
        raise InputError("this file has no SKOS concept with a label")
    not_kept = Counter[str]()
    for predicate in others.keys() - _IMPLIED:
        not_kept[re.split("[#/]", predicate)[-1][:80]] += others[predicate]
    not_kept["further notes"] = sum(len(set(own)) - 1 for own in notes.values())
    typed = {node for node, type in said[str(RDF.type)] if str(type) == f"{SKOS}Concept"}
    not_kept["concepts without a label"] = len(typed - concepts.keys())
    commonest = sorted((+not_kept).items(), key=lambda kind: (-kind[1], kind[0]))[:_MOST_COUNTED]
    return list({concept.uri: concept for concept in concepts.values()}.values()), dict(commonest)


def _labels(said: Statements) -> dict[Any, set[Label]]:
    forms = dict(said[f"{_XL}literalForm"])
    labels: defaultdict[Any, set[Label]] = defaultdict(set)
    for kind, name in LABELS.items():
        extended = [(node, forms.get(label)) for node, label in said[f"{_XL}{name}"]]
        for node, text, language in _texts(said[f"{SKOS}{name}"] + extended):
            labels[node].add(Label(text, kind, language))
    types = said[str(RDF.type)]
    unnamed = {node for node, type in types if str(type) == f"{SKOS}Concept"} - labels.keys()
    for node, text, language in _texts(said[str(RDFS.label)]):
        if node in unnamed:
            labels[node].add(Label(text, "preferred", language))
    for node, type in types:
        if str(type) in _NO_CONCEPTS:
            labels.pop(node, None)
    return labels


def _texts(statements: list[tuple[Any, Any]]) -> Iterator[tuple[Any, str, str]]:
    for node, literal in statements:
        if isinstance(literal, Literal) and fold(text := tidy(literal)[:MAX_LABEL_CHARACTERS]):
            yield node, text, (literal.language or "").lower()
