"""The examples in the manual, and checks of those that the tests cannot run."""

import ast
import inspect
import re
import shlex
from contextlib import suppress
from itertools import groupby
from pathlib import Path

import click

import findsight
from findsight.cli.main import findsight as commands
from findsight.core.fetching import CrawlChoices, SourceChoices
from findsight.core.imports import ImportChoices
from findsight.search.options import GivenMarks
from findsight.tasks.labels.options import Choices

DOCS = Path(__file__).parents[1] / "docs"
PUBLIC_NAMES = {name: getattr(findsight, name) for name in findsight.__all__}

# The library names these only for type checkers, so its annotations cannot be evaluated.
_KEYWORDS = Choices, CrawlChoices, GivenMarks, ImportChoices, SourceChoices


def blocks(page, *languages):
    fenced = re.findall(r"^ *```(\w*)\n(.*?)^ *```", page.read_text("utf-8"), re.M | re.S)
    return [text for language, text in fenced if language in languages]


def command_lines(script):
    """The arguments of each `findsight` in a shell script, also within pipes and `$(…)`."""
    for line in script.replace("\\\n", " ").splitlines():
        if "findsight " not in line:
            continue
        words = shlex.shlex(line, posix=True, punctuation_chars=True)
        words.whitespace_split = True
        for _, command in groupby(words, lambda word: word in ("|", "&&", ";", "(", ")", ">")):
            match list(command):
                case ["findsight", *arguments] | [_, "run", "findsight", *arguments]:
                    yield arguments


def parse_command(arguments):
    """Raises what the command would for an unknown option or a bad value, and runs nothing."""
    command = commands
    while isinstance(command, click.Group) and arguments and not arguments[0].startswith("-"):
        name, *arguments = arguments
        if name not in command.commands:
            raise click.NoSuchOption(name, f"No such command: {name}")
        command = command.commands[name]
    command.make_context(command.name, list(arguments)).close()


def check_python(code, library):
    """Raises if an import, an attribute of the library or a call's arguments do not fit."""
    names = PUBLIC_NAMES | {"library": library}
    compile(code, "example", "exec")
    nodes = list(ast.walk(ast.parse(code)))
    for node in nodes:
        match node:
            case ast.Import() | ast.ImportFrom():
                exec(ast.unparse(node), names)
            case ast.Assign([ast.Name(alias)], ast.Attribute() as value):
                with suppress(KeyError):
                    names[alias] = _value_of(value, names)
    for node in nodes:
        with suppress(KeyError):  # it starts at a variable or a result, which only a run can tell
            match node:
                case ast.Attribute():
                    _value_of(node, names)
                case ast.Call(function, arguments, keywords):
                    given = [keyword.arg for keyword in keywords if keyword.arg]
                    _check_call(_value_of(function, names), arguments, given)


def _value_of(node, names):
    if isinstance(node, ast.Attribute):
        return getattr(_value_of(node.value, names), node.attr)
    return names[getattr(node, "id", None)]


def _check_call(function, arguments, keywords):
    if not str(function.__module__).startswith("findsight"):
        return
    signature = inspect.signature(function)
    is_unpacked = any(isinstance(argument, ast.Starred) for argument in arguments)
    bind = signature.bind_partial if is_unpacked else signature.bind
    bind(*arguments, **dict.fromkeys(keywords))
    for rest in signature.parameters.values():
        if rest.kind is rest.VAR_KEYWORD:
            known = {*signature.parameters, *_further_keywords(function, str(rest.annotation))}
            if unknown := set(keywords) - known:
                raise TypeError(f"{function.__qualname__} takes no {unknown}")


def _further_keywords(function, annotation):
    for kind in _KEYWORDS:
        if re.search(rf"\b{kind.__name__}\b", annotation):
            return kind.__annotations__
    named = re.findall(r"`(\w+)`", inspect.getdoc(function))
    return [*named, *inspect.signature(findsight.Library.search).parameters]
