"""`library.vocabulary`: the terms, and their way in and out as SKOS."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from findsight.catalogue.vocabulary.merging import merge, stored_concepts
from findsight.core.errors import InputError, LimitError
from findsight.core.paths import PathLike, start_of
from findsight.core.terms import VocabularyReport
from findsight.core.text import readable
from findsight.interchange.skos.writing import SkosFormat, write_skos
from findsight.interchange.writing import destination, write_whole
from findsight.tasks.terms import Terms

MAX_SKOS_BYTES = 200_000_000

_FORMATS: dict[str, SkosFormat] = {".ttl": "turtle", ".rdf": "xml", ".xml": "xml"}


class Vocabulary(Terms):
    """A term is given as a term, an id, a URI, its name or a synonym."""

    def import_skos(self, source: PathLike | bytes, *, language: str = "en") -> VocabularyReport:
        """Add a thesaurus in RDF/XML, Turtle or N-Triples, or bring it up to date.

        A term's name is its preferred label in `language`. Its other labels act as synonyms.
        """
        from findsight.interchange.skos.reading import read_skos

        content = source if isinstance(source, bytes) else start_of(source, MAX_SKOS_BYTES + 1)
        if len(content) > MAX_SKOS_BYTES:
            raise LimitError(f"a thesaurus can have at most {MAX_SKOS_BYTES // 10**6} MB")
        concepts, not_kept = read_skos(content, language.strip().lower())
        name = "a thesaurus" if isinstance(source, bytes) else readable(Path(source).name)
        with self._changing(f"Imported {name}") as change:
            return replace(merge(change.db, concepts), not_kept=not_kept)

    def export_skos(self, to: PathLike, *, overwrite: bool = False) -> Path:
        """Write the vocabulary to a file, as SKOS.

        The name tells the format: .ttl for Turtle, and .rdf or .xml for RDF/XML.
        """
        if (format := _FORMATS.get(Path(to).suffix.lower())) is None:
            raise InputError(f"end the file's name in one of {', '.join(_FORMATS)}")
        path = destination(self._workspace.store, to, _FORMATS, overwrite=overwrite)
        write_whole(path, self.skos(format))
        return path

    def skos(self, format: SkosFormat = "turtle") -> Iterator[bytes]:
        """Like `export_skos`, but it returns the file's bytes as an iterable."""
        if format not in _FORMATS.values():
            raise InputError("SKOS is written as turtle or xml")
        with self._catalogue.view() as view:
            concepts = list(stored_concepts(view.db).values())
        return write_skos(concepts, format)
