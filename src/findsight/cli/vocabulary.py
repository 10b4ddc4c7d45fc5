"""The vocabulary of tags."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from findsight.cli import options
from findsight.cli.output import lines, show, tell, tell_some
from findsight.core.terms import TagSuggestion, Term, TermList, VocabularyReport, VocabularyStatus
from findsight.library import Library

if TYPE_CHECKING:
    from findsight.interchange.skos.vocabulary import Vocabulary

_LINKS_SHOWN = 20

_BROADER = click.option("--broader", multiple=True, metavar="TERM", help="Put it below this term.")
_SYNONYM = click.option("--synonym", "synonyms", multiple=True, help="Another name for it.")


def _term(word: str) -> int | str:
    """A term such as 1914 is a name, so an id is written #12."""
    return int(word[1:]) if word.startswith("#") and word[1:].isdecimal() else word


@click.group()
def vocabulary() -> None:
    """Keep a vocabulary of tags, with broader terms and synonyms.

    A TERM is its name, a synonym, its URI, or its id as in '#12'.

    Example: findsight vocabulary import thesaurus.ttl
    """


def _verb(name: str) -> Callable[[Callable[..., Any]], click.Command]:
    """A subcommand from a function that takes the vocabulary and returns what to print."""

    def command(work: Callable[..., Any]) -> click.Command:
        def run(library: Path | None, as_json: bool, **arguments: Any) -> None:
            with Library(library) as opened:
                show(work(opened.vocabulary, **arguments), as_json)

        made = options.library(options.as_json(vocabulary.command(name)(work)))
        made.callback = run
        return made

    return command


@_verb("list")
@click.argument("term", required=False)
@click.option("--where", metavar="EXPR", help="Count only the items that pass this filter.")
@click.option("--used", is_flag=True, help="Leave out the terms that no item has.")
@click.option("-k", default=200, show_default=True, help="The most to list.")
@click.option("--offset", default=0, help="How many to skip.")
def _list(terms: "Vocabulary", term: str | None, **rest: Any) -> Any:
    """List the top terms, or those below TERM, with the number of items under each.

    Example: findsight vocabulary list Animals --used
    """
    return terms.narrower(term and _term(term), **rest)


@_verb("show")
@click.argument("term", required=False)
def _show(terms: "Vocabulary", term: str | None) -> Any:
    """Describe TERM, or else the vocabulary.

    Example: findsight vocabulary show hound
    """
    return terms.get(_term(term)) if term else terms.status()


@_verb("suggest")
@click.argument("typed")
@click.option("-k", default=10, show_default=True, help="The most to list.")
def _suggest(terms: "Vocabulary", typed: str, k: int) -> Any:
    """List the tags that TYPED may be the start of.

    Example: findsight vocabulary suggest retr
    """
    return terms.suggest(typed, k=k)


@_verb("add")
@click.argument("name")
@_BROADER
@_SYNONYM
@click.option("--note", default="", help="When to use it.")
def _add(terms: "Vocabulary", broader: tuple[str, ...], **rest: Any) -> Any:
    """Add a term.

    Example: findsight vocabulary add Dogs --broader Animals --synonym hounds
    """
    return terms.add(broader=map(_term, broader), **rest)


@_verb("edit")
@click.argument("term")
@_SYNONYM
@click.option("--note", help="When to use it.")
def _edit(terms: "Vocabulary", term: str, synonyms: tuple[str, ...], note: str | None) -> Any:
    """Replace the synonyms or the note of TERM. --synonym '' leaves it none.

    Example: findsight vocabulary edit Dogs --synonym hounds --synonym Hunde
    """
    return terms.edit(_term(term), synonyms=synonyms or None, note=note)


@_verb("rename")
@click.argument("term")
@click.argument("name")
def _rename(terms: "Vocabulary", term: str, name: str) -> Any:
    """Rename TERM. Its old name becomes a synonym, and the tags that people typed follow.

    Example: findsight vocabulary rename Autos Cars
    """
    return terms.rename(_term(term), name)


@_verb("move")
@click.argument("term")
@click.argument("broader", nargs=-1)
def _move(terms: "Vocabulary", term: str, broader: tuple[str, ...]) -> Any:
    """Put TERM below the BROADER terms, or with none, at the top.

    Example: findsight vocabulary move Dogs Mammals Pets
    """
    return terms.move(_term(term), map(_term, broader))


@_verb("remove")
@click.argument("term", required=False)
@click.option("--all", "every", is_flag=True, help="Remove every term.")
def _remove(terms: "Vocabulary", term: str | None, every: bool) -> Any:
    """Remove TERM. Its narrower terms move up, and items keep their tags.

    Example: findsight vocabulary remove Pets
    """
    if every == (term is not None):
        raise click.UsageError("name a term, or give --all")
    if term is None:
        terms.clear()
    else:
        terms.remove(_term(term))
    return terms.status()


@_verb("close")
def _close(terms: "Vocabulary") -> Any:
    """Refuse new tags that are not in the vocabulary.

    Example: findsight vocabulary close
    """
    return terms.set_closed(True)


@_verb("open")
def _open(terms: "Vocabulary") -> Any:
    """Allow any tag again.

    Example: findsight vocabulary open
    """
    return terms.set_closed(False)


@_verb("import")
@click.argument("source", type=options.PATH, metavar="FILE")
@click.option("--language", default="en", show_default=True, help="Of the names to store as tags.")
def _import(terms: "Vocabulary", source: Path, language: str) -> Any:
    """Add a SKOS thesaurus in RDF/XML, Turtle or N-Triples, or bring it up to date.

    Example: findsight vocabulary import thesaurus.rdf --language de
    """
    return terms.import_skos(source, language=language)


@_verb("export")
@click.argument("to", type=options.PATH, metavar="FILE")
@options.overwrite
def _export(terms: "Vocabulary", to: Path, overwrite: bool) -> Any:
    """Write the vocabulary as SKOS: Turtle to a .ttl file, or RDF/XML to an .rdf file.

    Example: findsight vocabulary export tags.ttl
    """
    return terms.export_skos(to, overwrite=overwrite)


@lines.register
def _list_lines(listed: TermList) -> Iterator[str]:
    for term in listed.terms:
        below = f" (+{term.narrower:,})" if term.narrower else ""
        yield f"{term.count:>8,}  {term.name}{below}"
    if len(listed.terms) < listed.total:
        tell(f"{len(listed.terms):,} of {listed.total:,}; --offset lists others.")
    elif not listed.total:
        tell("No terms.")


@lines.register
def _term_lines(term: Term) -> Iterator[str]:
    yield f"{term.name} (#{term.id}): {term.count:,} items, {term.narrower:,} narrower terms"
    facts = {"Broader": term.broader.values(), "Synonyms": term.synonyms, "Note": [term.note]}
    yield from (f"{label}: {text}" for label, parts in facts.items() if (text := ", ".join(parts)))


@lines.register
def _suggestion_lines(suggestion: TagSuggestion) -> Iterator[str]:
    yield suggestion.name + (f"\tfor {suggestion.synonym}" if suggestion.synonym else "")


@lines.register
def _status_lines(status: VocabularyStatus) -> Iterator[str]:
    yield f"{status.terms:,} terms; other tags are {'refused' if status.closed else 'allowed'}"


@lines.register
def _report_lines(report: VocabularyReport) -> Iterator[str]:
    links = (f"Left out {link}" for link in report.dropped_links)
    tell_some(links, _LINKS_SHOWN, "--json lists the other links that were left out.")
    if report.not_kept:
        counts = (f"{name} ({count:,})" for name, count in report.not_kept.items())
        tell(f"Not kept, since terms have no place for them: {', '.join(counts)}")
    yield (
        f"{report.added:,} added, {report.updated:,} updated, {report.unchanged:,} unchanged, "
        f"{report.kept:,} kept as edited here"
    )
