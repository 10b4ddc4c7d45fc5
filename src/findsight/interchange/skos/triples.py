"""From the bytes of an RDF file to its statements. Nothing outside the file is ever loaded."""

import codecs
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress
from io import BytesIO
from typing import Any, Self
from xml.parsers import expat
from xml.sax import SAXParseException

from rdflib import Graph
from rdflib.parser import InputSource
from rdflib.plugins.parsers.notation3 import BadSyntax

from findsight.core.errors import InputError

Statements = dict[str, list[tuple[Any, Any]]]
"""Subjects and objects, by predicate."""

_BASE = "file:///vocabulary"  # so that relative URIs do not depend on where the file lies
_XML = re.compile(r"<(\?xml|!|[\w.:-]+\s)")
_JSON = re.compile(r"\{|\[\s*\{")
_NESTED_ENTITY = re.compile(r"&(?!#|amp;|lt;|gt;|quot;|apos;)")
_LONGEST_ENTITY = 500


class _Collector(Graph):
    """Keeps the wanted statements in lists, since a graph's indexes cost more than parsing."""

    def __init__(self, wanted: Collection[str]) -> None:
        super().__init__()
        self._wanted = wanted
        self.statements: Statements = defaultdict(list)
        self.others: Counter[str] = Counter()

    def add(self, triple: Any) -> Self:
        if (predicate := str(triple[1])) in self._wanted:
            self.statements[predicate].append((triple[0], triple[2]))
        else:
            self.others[predicate] += 1
        return self


class _EndOfProlog(Exception):  # noqa: N818
    pass


def read_statements(content: bytes, wanted: Collection[str]) -> tuple[Statements, Counter[str]]:
    """Those that are `wanted`, and a count of the others by predicate.

    The format is told from the content. N-Triples is a part of Turtle.
    """
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = "utf-16" if is_wide else "utf-8-sig"
    head = content[:4096].decode(encoding, "ignore").lstrip()
    if _JSON.match(head):
        raise InputError("JSON-LD is not read; save the thesaurus as Turtle or RDF/XML")
    if content.startswith((b"PK\3\4", b"\x1f\x8b")):
        raise InputError("this is a packed file; unpack it first")
    graph = _Collector(wanted)
    try:
        if _XML.match(head):
            content = content if is_wide else content.lstrip()
            _refuse_entities(content)
            source = InputSource()  # as `data`, it would be read as UTF-8 whatever it declares
            source.setByteStream(BytesIO(content))
            graph.parse(source, format="xml", publicID=_BASE)
        else:
            graph.parse(data=content.decode(encoding), format="turtle", publicID=_BASE)
    except InputError:
        raise
    except UnicodeDecodeError as error:
        raise InputError("this is not UTF-8 text, as Turtle has to be") from error
    except SAXParseException as error:
        problem = f"line {error.getLineNumber()}: {error.getMessage()}"
        raise InputError(f"this is not well-formed XML ({problem})") from error
    except BadSyntax as error:
        raise InputError(f"this is not valid Turtle (line {error.lines + 1})") from error
    except Exception as error:  # rdflib's parsers also fail with assertions and index errors
        problem = " ".join(str(error).split())[:200]
        raise InputError(f"this is not valid RDF/XML or Turtle ({problem})") from error
    return graph.statements, graph.others


def _refuse_entities(content: bytes) -> None:
    """Ontology editors abbreviate namespaces with entities, so short and plain ones are allowed."""

    def declare(name: str, _is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None:
            raise InputError(f"the entity {name[:80]!r} lies outside the file, and is not loaded")
        if len(value) > _LONGEST_ENTITY or _NESTED_ENTITY.search(value):
            raise InputError(f"the entity {name[:80]!r} is long or nested, and is not expanded")

    def stop(*_: object) -> None:
        raise _EndOfProlog

    parser = expat.ParserCreate()
    parser.EntityDeclHandler, parser.StartElementHandler = declare, stop
    with suppress(_EndOfProlog, expat.ExpatError):  # the real parser names the fault
        parser.Parse(content, True)
