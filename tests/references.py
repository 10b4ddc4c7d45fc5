"""The reference pages of the manual, made from the product itself."""

import inspect
from functools import cached_property

import click

import findsight
from findsight.cli.main import findsight as commands
from findsight.server import api
from findsight.server.api.shared import AtLeast
from findsight.server.app import create_app

_CLASSES = "Text", "Example", "Sketch", "Paint", "Colour", "Hits"

# Other modules call these, so their names cannot be private.
_INTERNAL = {"Hits.shown_by", "Snapshots.amend", "Snapshots.scratch", "Snapshots.take_daily"}


def command_reference(library):
    top = click.Context(commands, info_name="findsight", terminal_width=96)
    return "".join(_help_of(name, command, top) for name, command in commands.commands.items())


def _help_of(name, command, parent):
    context = click.Context(command, parent, name)
    text = f"```\n{command.get_help(context)}\n```\n"
    for inner, subcommand in getattr(command, "commands", {}).items():
        text += f"\n```\n{subcommand.get_help(click.Context(subcommand, context, inner))}\n```\n"
    return f"\n## {name}\n\n{text}"


def python_reference(library):
    kinds = {"Library": type(library)} | {name: getattr(findsight, name) for name in _CLASSES}
    for name, member in vars(type(library)).items():
        if isinstance(member, property | cached_property) and not name.startswith("_"):
            kind = type(getattr(library, name))
            if kind.__module__.startswith("findsight"):
                kinds[f"library.{name}"] = kind
    return "".join(_section(title, kind) for title, kind in kinds.items())


def _section(title, kind):
    lines = [f"\n## {title}\n\n{inspect.getdoc(kind)}\n"]
    for name, method in {} if title in _CLASSES[:-1] else _methods(kind).items():
        words = " ".join((inspect.getdoc(method) or "").split())
        lines.append(f"- `{name}{_parameters(method)}` {words}".rstrip())
    if title[0].isupper() and title != "Hits":
        lines.insert(1, f"`{title}{_parameters(kind.__init__)}`\n")
    return "\n".join(lines).rstrip() + "\n"


def _methods(kind):
    """The public ones, those that it inherits first."""
    return {
        name: method
        for base in reversed(kind.__mro__)
        for name in vars(base)
        if not name.startswith("_")
        and inspect.isfunction(method := getattr(kind, name))
        and method.__qualname__ not in _INTERNAL
    }


def _parameters(function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))


def route_reference(library):
    topics = inspect.getmembers(api, lambda member: hasattr(member, "router"))
    routes = {route.name: route for _, topic in topics for route in topic.router.routes}
    rows = [
        f"| `{method.upper()} {path}` | {_role(route.dependant)} | {_purpose(route)} |"
        for path, operations in create_app().openapi()["paths"].items()
        for method, operation in operations.items()
        for route in [routes[operation["operationId"]]]
    ]
    return "\n## Routes\n\n| Route | Role | Does |\n|---|---|---|\n" + "\n".join(rows) + "\n"


def _role(dependant):
    if isinstance(dependant.call, AtLeast):
        return dependant.call.role.title()
    return next(filter(None, map(_role, dependant.dependencies)), None)


def _purpose(route):
    text = " ".join(route.description.split())
    return text.split(". ")[0].rstrip(".").replace("|", "\\|")
