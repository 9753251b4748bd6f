"""The verbs, stats and house rules, as each system declares them."""

from collections.abc import Iterable, Iterator
from textwrap import wrap

from rich.text import Text

from ....engine.queries import TABLE, Reference, Term, VerbHelp
from ...output import console, plain

WIDEST = 100
NAME_WIDTH = 20


def overview_lines(books: Iterable[Reference]) -> Iterator[Text]:
    for book in books:
        yield from _wrapped(f"{book.name}: {book.title}", style="bold")
        listings = {
            "Verbs": [verb.name for verb in book.verbs],
            "Stats": [stat.name for sheet in book.pieces.values() for stat in sheet.stats],
            "Options": [option.name for option in book.options],
            "House rules": [option.name for option in book.house_rules],
        }
        for label, names in listings.items():
            yield from _entry(label, ", ".join(dict.fromkeys(names))) if names else ()
        yield Text()
    yield from _wrapped("`footfall rules SYSTEM` explains a system, and `footfall rules VERB` a verb.")


def book_lines(book: Reference) -> Iterator[Text]:
    yield from _wrapped(f"{book.name}: {book.title}", style="bold")
    if book.name != TABLE:
        yield from _wrapped(f"Phases: {', '.join(book.phases)}. Distances are in {book.unit}.")
    yield from _heading("Verbs")
    for verb in book.verbs:
        yield from _verb(verb)
    for heading, terms in book.sections.items():
        yield from _heading(heading)
        yield from _terms(terms)
    if book.credit:
        yield from _heading("Credit")
        yield from (line for paragraph in book.credit for line in _wrapped(paragraph, "  ", "  "))
    if book.name != TABLE:
        yield Text()
        yield from _wrapped(f"`footfall rules {TABLE}` has the verbs that work under every system.")


def verbs_in_full(verbs: list[VerbHelp]) -> Iterator[Text]:
    for verb in verbs:
        if verb is not verbs[0]:
            yield Text()
        yield plain("At every table" if verb.rules == TABLE else f"Under rules={verb.rules}", "bold")
        yield from _verb(verb)
        yield from _terms(verb.keys)


def _verb(verb: VerbHelp) -> Iterator[Text]:
    yield from _wrapped(verb.usage, "  ", "    ", "cyan")
    yield from _wrapped(Term(verb.name, verb.help, aliases=verb.aliases).meaning, " " * 6, " " * 6)


def _terms(terms: Iterable[Term]) -> Iterator[Text]:
    for term in terms:
        values = "; ".join(filter(None, (term.form, term.unless_given and f"default {term.unless_given}")))
        yield from _entry(term.name, f"{term.meaning} ({values})" if values else term.meaning)


def _heading(title: str) -> tuple[Text, Text]:
    return Text(), plain(title, "bold")


def _entry(name: str, text: str) -> Iterator[Text]:
    first, *more = _wrapped(text, f"  {name} ".ljust(NAME_WIDTH), " " * NAME_WIDTH)
    first.stylize("cyan", 0, len(name) + 2)
    yield from (first, *more)


def _wrapped(text: str, first: str = "", later: str = "", style: str = "") -> list[Text]:
    """Wrap text, even for a pipe, since it is prose for reading. `first` and `later` are the indents."""
    width = min(console().width, WIDEST)
    lines = wrap(text, width, initial_indent=first, subsequent_indent=later, break_on_hyphens=False)
    return [plain(line, style) for line in lines or [first]]
