"""`footfall rules`."""

from typing import Annotated

import typer

from ...engine.queries import reference_named, references, verb_help
from ..options import JournalOption, Json
from ..output import show_json, show_lines
from ..terminal.render.reference import book_lines, overview_lines, verbs_in_full


def rules(
    system: Annotated[
        str | None,
        typer.Argument(metavar="[SYSTEM]", description="A rule system, or `table` for the verbs of every table."),
    ] = None,
    verb: Annotated[str | None, typer.Argument(metavar="[VERB]", description="One verb. It can stand alone.")] = None,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Show the verbs, stats and house rules of a system, or the help for one verb. It needs no journal."""
    if system is None:
        books = references()
        if json:
            show_json(books)
        else:
            show_lines(overview_lines(books))
    elif verb is None and (book := reference_named(system)):
        if json:
            show_json(book)
        else:
            show_lines(book_lines(book))
    else:
        verbs = verb_help(verb, system) if verb else verb_help(system)
        if json:
            show_json(verbs)
        else:
            show_lines(verbs_in_full(verbs))
