"""The reference pages of the manual, made from the product itself."""

import inspect
from functools import cached_property

import click

import findsight
from findsight.cli.main import findsight as commands
from findsight.server.app import create_app

_CLASSES = "Text", "Example", "Sketch", "Paint", "Colour", "Hits"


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
    for name, member in vars(kind).items():
        if inspect.isfunction(member) and not name.startswith("_") and title not in _CLASSES[:-1]:
            words = " ".join((inspect.getdoc(member) or "").split())
            lines.append(f"- `{name}{_parameters(member)}` {words}".rstrip())
    if title[0].isupper() and title != "Hits":
        lines.insert(1, f"`{title}{_parameters(kind.__init__)}`\n")
    return "\n".join(lines).rstrip() + "\n"


def _parameters(function):
    _, *parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))


def route_reference(library):
    rows = [
        f"| `{method.upper()} {path}` | {_first_sentence(route)} |"
        for path, routes in create_app().openapi()["paths"].items()
        for method, route in routes.items()
    ]
    return "\n## Routes\n\n| Route | Does |\n|---|---|\n" + "\n".join(rows) + "\n"


def _first_sentence(route):
    text = " ".join(route.get("description", route["summary"]).split())
    return text.split(". ")[0].rstrip(".").replace("|", "\\|")
