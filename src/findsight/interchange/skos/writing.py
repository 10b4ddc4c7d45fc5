"""From concepts to SKOS, one concept at a time."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

from findsight.core.terms import Concept, LabelKind

SkosFormat = Literal["turtle", "xml"]

SKOS = "http://www.w3.org/2004/02/skos/core#"
LABELS: dict[LabelKind, str] = {
    "preferred": "prefLabel",
    "synonym": "altLabel",
    "hidden": "hiddenLabel",
}

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_SCHEME = "urn:findsight:vocabulary"
_NOT_IN_URIS = re.compile(r'[\x00-\x20<>"{}|^`\\]')


class _Property(NamedTuple):
    name: str
    value: str
    language: str | None = None  # None where the value is a URI


_Resource = tuple[str, str, list[_Property]]  # its type, its URI, and what is said of it


def write_skos(concepts: Sequence[Concept], format: SkosFormat) -> Iterator[bytes]:
    return map(str.encode, (_turtle if format == "turtle" else _xml)(_resources(concepts)))


def _resources(concepts: Sequence[Concept]) -> Iterator[_Resource]:
    narrower = defaultdict(list)
    for concept in concepts:
        for uri in concept.broader:
            narrower[uri].append(concept.uri)
    tops = [_Property("hasTopConcept", c.uri) for c in concepts if not c.broader]
    yield "ConceptScheme", _SCHEME, tops
    for concept in concepts:
        said = [_Property(LABELS[kind], text, lang) for text, kind, lang in sorted(concept.labels)]
        said += [_Property("scopeNote", concept.note, "")] if concept.note else []
        said += [_Property("broader", uri) for uri in sorted(concept.broader)]
        said += [_Property("narrower", uri) for uri in narrower[concept.uri]]
        yield "Concept", concept.uri, [*said, _Property("inScheme", _SCHEME)]


def _turtle(resources: Iterable[_Resource]) -> Iterator[str]:
    yield f"@prefix skos: <{SKOS}> .\n"
    for type, uri, properties in resources:
        lines = [f"\n<{_uri(uri)}> a skos:{type}"]
        for name, value, language in properties:
            text = json.dumps(value, ensure_ascii=False) + (f"@{language}" if language else "")
            lines.append(f"    skos:{name} {f'<{_uri(value)}>' if language is None else text}")
        yield " ;\n".join(lines) + " .\n"


def _xml(resources: Iterable[_Resource]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield f'<rdf:RDF xmlns:rdf="{_RDF}" xmlns:skos="{SKOS}">\n'
    for type, uri, properties in resources:
        lines = [f"  <skos:{type} rdf:about={quoteattr(_uri(uri))}>"]
        for name, value, language in properties:
            if language is None:
                lines.append(f"    <skos:{name} rdf:resource={quoteattr(_uri(value))}/>")
            else:
                attribute = f" xml:lang={quoteattr(language)}" if language else ""
                lines.append(f"    <skos:{name}{attribute}>{escape(value)}</skos:{name}>")
        yield "\n".join([*lines, f"  </skos:{type}>\n"])
    yield "</rdf:RDF>\n"


def _uri(uri: str) -> str:
    return _NOT_IN_URIS.sub(lambda match: quote(match[0]), uri)
