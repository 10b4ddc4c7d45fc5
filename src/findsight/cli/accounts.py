"""Accounts, their tokens, and what each may see."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from findsight.cli import options
from findsight.cli.output import lines, show, tell
from findsight.core.accounts import ROLES, Account, Role, Rules, Token
from findsight.core.errors import InputError
from findsight.library import Library


@click.command()
@click.argument(
    "action",
    type=click.Choice(["list", "add", "role", "password", "remove"]),
    default="list",
    metavar="[ACTION]",
)
@click.argument("name", required=False)
@click.option(
    "--role", type=click.Choice(ROLES), help="Default: archivist for the first, then editor."
)
@click.option("--no-password", is_flag=True, help="For an account that only uses tokens.")
@options.library
@options.as_json
def accounts(
    action: str,
    name: str | None,
    role: Role | None,
    no_password: bool,
    library: Path | None,
    as_json: bool,
) -> None:
    """Say who may sign in to the server. With the first account, it asks everybody.

    A password is asked for, or else is the first line of standard input.

    \b
    findsight accounts
    findsight accounts add|role NAME --role guest|editor|archivist
    findsight accounts password|remove NAME

    Example: findsight accounts add Ada --role archivist
    """
    with Library(library) as opened:
        known = opened.accounts
        if action == "list":
            if not known.list():
                tell("There are no accounts, so the server has no login.")
            return show(known.list(), as_json)
        if name is None:
            raise InputError(f"{action} needs the name of an account")
        if action == "add":
            role = role or ("editor" if known.list() else "archivist")
            return show(known.add(name, None if no_password else _password(), role=role), as_json)
        account = known.get(name)
        if action == "remove":
            known.remove(account)
        elif action == "password":
            known.change(account, password=_password())
        elif role:
            account = known.change(account, role=role)
        else:
            raise InputError("give the new role with --role")
        return show(account, as_json)


def _password() -> str:
    """Never an argument, which other users and the shell's history would see."""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")


@click.command()
@click.argument(
    "action", type=click.Choice(["list", "create", "revoke"]), default="list", metavar="[ACTION]"
)
@click.argument("words", nargs=-1, metavar="[ACCOUNT [LABEL] | ID]")
@options.library
@options.as_json
def tokens(action: str, words: tuple[str, ...], library: Path | None, as_json: bool) -> None:
    """Let a program use the server as an account. A token is shown only once.

    \b
    findsight tokens [list ACCOUNT]
    findsight tokens create ACCOUNT LABEL
    findsight tokens revoke ID

    Example: findsight tokens create Ada "nightly export"
    """
    with Library(library) as opened:
        match action, words:
            case "list", () | (_,):
                show(opened.accounts.tokens(*words), as_json)
            case "create", (account, *label) if label:
                token = opened.accounts.create_token(account, " ".join(label))
                show(token if as_json else token.secret, as_json)
                tell("Keep it now, since it cannot be shown again.")
            case "revoke", (id,) if id.isdecimal():
                opened.accounts.revoke_token(int(id[:19]))
                show(opened.accounts.tokens(), as_json)
            case _:
                raise InputError("write tokens list ACCOUNT, create ACCOUNT LABEL or revoke ID")


@click.command()
@click.argument(
    "action",
    type=click.Choice(
        ["show", "restrict", "unrestrict", "release", "publish", "unpublish", "fields", "watermark"]
    ),
    default="show",
    metavar="[ACTION]",
)
@click.argument("words", nargs=-1, metavar="[COLLECTION | FIELD | TEXT]...")
@click.option("--to", multiple=True, metavar="ACCOUNT", help="Who still sees it. Repeatable.")
@options.library
@options.as_json
def access(
    action: str, words: tuple[str, ...], to: tuple[str, ...], library: Path | None, as_json: bool
) -> None:
    """Restrict collections to some accounts, and publish others to guests.

    A collection is a folder, a unit or an album, by its path, identifier, name or #id. Whatever
    moves out of a restricted one stays restricted until it is released. `fields` and `watermark`
    replace what was set before.

    \b
    findsight access
    findsight access restrict COLLECTION... [--to ACCOUNT]...
    findsight access unrestrict|release|publish|unpublish COLLECTION...
    findsight access fields [FIELD]...
    findsight access watermark [TEXT]

    Example: findsight access restrict ~/Scans/Donors --to Ben
    """
    if to and action != "restrict":
        raise InputError("--to goes with restrict")
    with Library(library) as opened:
        if action == "fields":
            opened.access.publish_fields(" ".join(words).replace(",", " ").split())
        elif action == "watermark":
            opened.access.watermark(" ".join(words))
        elif action != "show":
            if not words:
                raise InputError(f"{action} needs a folder, a unit or an album")
            for collection in words:
                getattr(opened.access, action)(collection, *[to] * bool(to))
        show(opened.access.rules(), as_json)
        if not opened.accounts.list():
            tell("These rules apply once there is an account: findsight accounts add NAME")


@lines.register
def _account_lines(account: Account) -> Iterator[str]:
    yield f"{account.role:<10} {account.name}"


@lines.register
def _token_lines(token: Token) -> Iterator[str]:
    yield f"{token.id:>4}  {token.created[:10]}  {token.account}: {token.label}"


@lines.register
def _rule_lines(rules: Rules) -> Iterator[str]:
    for one in rules.restricted:
        moved = f"; {one.moved_out:,} moved out and still restricted" if one.moved_out else ""
        names = ", ".join(["archivists", *one.accounts])
        yield f"Restricted: #{one.id} {one.kind} {one.path or one.name}, to {names}{moved}"
    for other in rules.published:
        yield f"Published: #{other.id} {other.kind} {other.path or other.name}"
    yield f"Guests see the fields: {', '.join(rules.fields) or 'none'}"
    if rules.watermark:
        yield f"Watermark: {rules.watermark}"
