"""Suggesting labels, checking them and accepting them."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import ConfigDict, Field

from findsight.core.errors import InputError
from findsight.search.parts import Body
from findsight.search.terse import Terse
from findsight.server.api.shared import AsEditor, Json, Png, RoleFirst, WhileAwaited
from findsight.tasks.labels.options import Method
from findsight.tasks.labels.results import Acceptance, Classification, FieldInUse, Validation

router = APIRouter(route_class=RoleFirst)

_MOST_SUGGESTED = 1_000
_MOST_TESTED = 10_000
_MOST_ACCEPTED = 100_000


@dataclass(frozen=True, kw_only=True)
class _MethodBody(Terse, Method):
    __pydantic_config__ = ConfigDict(extra="forbid")


@dataclass(frozen=True, kw_only=True)
class ClassifyBody(_MethodBody):
    item: int | None = None
    upload: str | None = None


@dataclass(frozen=True, kw_only=True)
class SuggestLabelsBody(_MethodBody):
    where: str | None = None
    relabel: bool = False
    after: int = 0
    limit: Annotated[int, Field(ge=0, le=_MOST_SUGGESTED)] = 100


@dataclass(frozen=True, kw_only=True)
class CrossValidateBody(_MethodBody):
    where: str | None = None
    folds: int | None = None
    sample: Annotated[int, Field(le=_MOST_TESTED)] = 1_000
    tree: Annotated[str | None, Field(description="The text of an IRMA code tree")] = None

    def arguments(self) -> dict[str, Any]:
        # As bytes, since a text would be taken for a path on the server.
        return vars(self) | {"tree": self.tree.encode(errors="replace") if self.tree else None}


class WithdrawLabelsBody(Body):
    field: str
    labels: dict[int, str] = Field(max_length=_MOST_ACCEPTED, description="By the item's id")


class AcceptLabelsBody(WithdrawLabelsBody):
    replace: bool = False


@dataclass(frozen=True)
class SuggestedLabels:
    suggestions: list[Classification]
    total: int
    labelled: int


@router.post("/classify", response_model=Classification)
def classify(here: AsEditor, body: ClassifyBody) -> Response:
    """Suggest a label for an item, or for a picture sent to /api/uploads."""
    choices = dict(vars(body))
    item, upload = choices.pop("item"), choices.pop("upload")
    if (item is None) == (upload is None):
        raise InputError("give either item or upload")
    source = item if upload is None else here.uploads.get(upload)
    return Json(here.library.classify(source, **choices))


@router.get("/labels/fields", response_model=list[FieldInUse])
def label_fields(here: AsEditor) -> Response:
    """The fields whose values could serve as labels."""
    return Json(here.library.labels.fields())


@router.post("/labels/suggest", response_model=SuggestedLabels)
def suggest_labels(here: AsEditor, body: SuggestLabelsBody, progress: WhileAwaited) -> Response:
    """Suggest labels for the items that pass a filter. For more, set `after` to the last id."""
    found = here.library.labels.suggest(**vars(body), progress=progress)
    return Json(SuggestedLabels(list(found), found.total, found.labelled))


@router.post("/labels/accept", response_model=Acceptance)
def accept_labels(here: AsEditor, body: AcceptLabelsBody) -> Response:
    """Save labels as a person's values. Without `replace`, an item keeps a value that it has."""
    return Json(here.library.labels.accept(body.labels, field=body.field, replace=body.replace))


@router.post("/labels/withdraw", response_model=Acceptance)
def withdraw_labels(here: AsEditor, body: WithdrawLabelsBody) -> Response:
    """Take back labels that were accepted."""
    return Json(here.library.labels.withdraw(body.labels, field=body.field))


@router.post("/labels/cross-validate", response_model=Validation)
def cross_validate(here: AsEditor, body: CrossValidateBody, progress: WhileAwaited) -> Response:
    """Hide the labels of a sample of pictures, and see whether the others give them back."""
    return Json(here.library.labels.cross_validate(**body.arguments(), progress=progress))


@router.post("/labels/plot", response_class=Png)
def plot_confusions(here: AsEditor, body: CrossValidateBody, progress: WhileAwaited) -> Response:
    """The confusion matrix of a cross-validation, as a PNG."""
    from findsight.tasks.labels.plotting import plot

    return Png(plot(here.library.labels.cross_validate(**body.arguments(), progress=progress)))
