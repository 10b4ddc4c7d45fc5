"""The vocabulary of tags."""

from fastapi import APIRouter, Response
from pydantic import Field

from findsight.core.terms import TagSuggestion, Term, TermList, VocabularyReport, VocabularyStatus
from findsight.interchange.skos.writing import SkosFormat
from findsight.search.parts import Body
from findsight.server.api.shared import AsArchivist, AsEditor, File, Here, Json, RoleFirst
from findsight.server.guards import MAX_UPLOAD_BYTES

router = APIRouter(route_class=RoleFirst)

_FILES = {"turtle": ("text/turtle", "ttl"), "xml": ("application/rdf+xml", "rdf")}


class VocabularyBody(Body):
    closed: bool


class TermBody(Body):
    name: str
    broader: list[int | str] = Field([], max_length=100, description="Ids or names")
    synonyms: list[str] = Field([])
    note: str = ""


class TermEditBody(Body):
    name: str | None = None
    broader: list[int | str] | None = Field(None, max_length=100)
    synonyms: list[str] | None = None
    note: str | None = None


@router.get("/vocabulary", response_model=VocabularyStatus)
def vocabulary(here: Here) -> Response:
    """How many terms there are, and whether the vocabulary is closed."""
    return Json(here.library.vocabulary.status())


@router.put("/vocabulary", response_model=VocabularyStatus)
def close_vocabulary(here: AsArchivist, body: VocabularyBody) -> Response:
    """Close the vocabulary, or open it. A closed vocabulary refuses new tags that are not in it."""
    return Json(here.library.vocabulary.set_closed(body.closed))


@router.delete("/vocabulary", status_code=204)
def clear_vocabulary(here: AsArchivist) -> None:
    """Remove every term. Items keep their tags."""
    here.library.vocabulary.clear()


@router.get("/vocabulary/terms", response_model=TermList)
def terms(
    here: Here,
    broader: int | None = None,
    where: str | None = None,
    used: bool = False,
    k: int = 200,
    offset: int = 0,
) -> Response:
    """The top terms, or those below `broader`, each counting its items that pass `where`."""
    vocabulary = here.library.vocabulary
    return Json(vocabulary.narrower(broader, where=where, used=used, k=k, offset=offset))


@router.get("/vocabulary/terms/{id}", response_model=Term)
def term(here: Here, id: int) -> Response:
    """A term with its labels, its broader terms and the count of its items."""
    return Json(here.library.vocabulary.get(id))


@router.post("/vocabulary/terms", response_model=Term)
def add_term(here: AsArchivist, body: TermBody) -> Response:
    """Add a term."""
    return Json(here.library.vocabulary.add(**vars(body)))


@router.patch("/vocabulary/terms/{id}", response_model=Term)
def edit_term(here: AsArchivist, id: int, body: TermEditBody) -> Response:
    """Rename, move or describe a term. What is not given stays."""
    return Json(here.library.vocabulary.edit(id, **vars(body)))


@router.delete("/vocabulary/terms/{id}", status_code=204)
def remove_term(here: AsArchivist, id: int) -> None:
    """Remove a term. Its narrower terms move up, and items keep their tags."""
    here.library.vocabulary.remove(id)


@router.get("/vocabulary/suggestions", response_model=list[TagSuggestion])
def suggest_tags(here: AsEditor, typed: str, k: int = 10) -> Response:
    """Terms and tags for what someone has begun to type."""
    return Json(here.library.vocabulary.suggest(typed, k=k))


@router.post("/vocabulary/skos", response_model=VocabularyReport, max_body_size=MAX_UPLOAD_BYTES)
def import_skos(here: AsArchivist, file: File, language: str = "en") -> Response:
    """Add a thesaurus, or bring it up to date.

    The body is a thesaurus in RDF/XML, Turtle or N-Triples.
    """
    return Json(here.library.vocabulary.import_skos(file, language=language))


@router.get("/vocabulary/skos", response_class=Response)
def export_skos(here: AsEditor, format: SkosFormat = "turtle") -> Response:
    """Download the vocabulary as SKOS."""
    media_type, suffix = _FILES[format]
    headers = {"Content-Disposition": f'attachment; filename="vocabulary.{suffix}"'}
    return Response(b"".join(here.library.vocabulary.skos(format)), 200, headers, media_type)
