"""Who is asking."""

from dataclasses import dataclass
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
