"""Who is asking, and the rules for what they may see."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from findsight.core.errors import ForbiddenError, SignInError

Role: TypeAlias = Literal["guest", "editor", "archivist"]
ROLES: tuple[Role, ...] = get_args(Role)  # each may do all that those before it may


@dataclass(frozen=True)
class Account:
    id: int
    name: str
    role: Role

    def is_at_least(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def require(self, role: Role) -> None:
        if self.is_at_least(role):
            return
        if self == VISITOR:
            raise SignInError(f"sign in as an {role} to do this")
        raise ForbiddenError(f"this takes an {role}, and {self.name} has the role {self.role}")


VISITOR = Account(0, "", "guest")
"""Whoever has not signed in to a library that has accounts."""


@dataclass(frozen=True)
class Token:
    id: int
    account: str
    label: str
    created: str  # in ISO 8601
    secret: str | None = field(default=None, repr=False)  # only when it has just been made


@dataclass(frozen=True)
class Collection:
    id: int
    kind: str  # "folder", "unit", "album", an item's kind, or "deleted"
    name: str
    path: str | None  # of a folder


@dataclass(frozen=True)
class Restriction(Collection):
    accounts: list[str]  # that see it, besides the archivists
    moved_out: int  # items that have left the collection, and are still restricted


@dataclass(frozen=True)
class Rules:
    restricted: list[Restriction]
    published: list[Collection]
    fields: list[str]  # that guests see
    unpublished_fields: list[str]
    watermark: str | None
