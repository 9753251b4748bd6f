"""why, find, sessions and sight."""

from collections.abc import Iterator
from itertools import groupby
from typing import Annotated

import typer
from rich.text import Text

from ..engine import Campaign, Step
from ..engine.language.words import entry_number
from ..engine.queries.why import Explanation
from ..journal.pieces import Session
from ..journal.text import counted, fold_text, listed
from .completing import piece_names
from .options import Branch, JournalOption, Json, Players, opened
from .output import plain, show, show_branch, show_json, show_json_list, show_lines
from .telling import GM_ONLY, SECRET, story_lines

FOUND_SHOWN = 50


def why(
    subject: Annotated[
        list[str], typer.Argument(metavar="N|NAME", help="An entry's number, or a piece.", autocompletion=piece_names)
    ],
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Explain an entry, or a piece's present state: the dice, each modifier and the rule."""
    with opened(journal) as campaign:
        explanation = explain(campaign, " ".join(subject))
        show_branch(campaign.current_branch, errors=json)
    if json:
        show_json(explanation)
    else:
        show_lines(explanation_lines(explanation))


def explain(campaign: Campaign, subject: str) -> Explanation:
    number = entry_number(subject)
    return campaign.why(subject if number is None else number)


def explanation_lines(explanation: Explanation) -> Iterator[Text]:
    yield from map(plain, explanation.summary)
    for reason in explanation.reasons:
        if reason.explains:
            yield from (Text(), plain(f"Why {listed(reason.explains)}:", "bold"))
        yield Text.assemble((f"#{reason.entry} ", "bold blue"), plain(reason.line))
        for point in reason.points:
            line = plain(f"  {point.text}")
            yield line.append(f" {GM_ONLY}", "dim magenta") if point.secret else line
            yield from (plain(f"      {detail}", "cyan") for detail in point.details)
        if reason.rule:
            yield plain(f"  The rule for {reason.rule}", "dim")


def find(
    text: Annotated[
        list[str],
        typer.Argument(metavar="TEXT", help="A name, an item, or words from a note.", autocompletion=piece_names),
    ],
    everything: Annotated[bool, typer.Option("--all", help=f"Show more than the latest {FOUND_SHOWN}.")] = False,
    players: Players = False,
    branch: Branch = None,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Find every entry about a piece under any name that it had, an item, or a word in a note."""
    query = " ".join(text)
    with opened(journal) as campaign:
        if not players:
            show_branch(branch or campaign.current_branch, errors=json)
        if json:
            found = campaign.find(query, players=players, branch=branch)
            show_json_list(map(_dated_json, found))
        else:
            show_lines(found_lines(campaign, query, everything=everything, players=players, branch=branch))


def found_lines(
    campaign: Campaign, query: str, *, everything: bool = False, players: bool = False, branch: str | None = None
) -> Iterator[Text]:
    found = campaign.find(query, players=players, branch=branch, last=None if everything else FOUND_SHOWN + 1)
    if not found:
        yield plain(f"Nothing mentions “{query}”.")
        return
    if len(found) > FOUND_SHOWN and not everything:
        yield Text(f"The latest {FOUND_SHOWN}. `--all` shows the earlier ones too.")
        del found[0]
    for heading, steps in groupby(found, _whereabouts):
        yield plain(heading, "bold")
        yield from story_lines(steps)
    for name, piece in campaign.status(players=players, branch=branch).pieces.items():
        for item in piece.items:
            if fold_text(query) in fold_text(item):
                mark = f" {SECRET}" if item in piece.secret_items else ""
                yield plain(f"{name} has “{item}” now.{mark}", "bold cyan")


def _dated_json(step: Step) -> dict[str, object]:
    return {**step.json(), "date": step.at[:10]} if step.at else step.json()


def _whereabouts(step: Step) -> str:
    session = step.session or Session(1)
    parts = (_session_name(session.number, session.title), step.at and step.at[:10], step.encounter)
    return " · ".join(filter(None, parts))


def _session_name(number: int, title: str) -> str:
    return f"Session {number} “{title}”" if title else f"Session {number}"


def sessions(branch: Branch = None, journal: JournalOption = None, json: Json = False) -> None:
    """List the evenings played, with their dates and encounters."""
    with opened(journal) as campaign:
        evenings = campaign.sessions(branch=branch)
        show_branch(branch or campaign.current_branch, errors=json)
    if json:
        show_json(evenings)
        return
    for evening in evenings:
        title = _session_name(evening.number, evening.title)
        show(plain(title, "bold").append(f" · {evening.date} · entries {evening.first} to {evening.last}", "not bold"))
        show_lines(
            plain(f"  {number}. {name}")
            for number, name in zip(evening.encounter_numbers, evening.encounters, strict=True)
        )
    if not evenings:
        show('Nothing has been played. `footfall do session "Title"` begins an evening.')


def sight(
    a: Annotated[str, typer.Argument(help="A piece, or a square as x,y.", autocompletion=piece_names)],
    b: Annotated[str, typer.Argument(help="Another.", autocompletion=piece_names)],
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Say whether A sees B, and why."""
    with opened(journal) as campaign:
        answer = campaign.sight(a, b)
        show_branch(campaign.current_branch, errors=json)
    if json:
        show_json(answer)
        return
    verdict = f"{a} sees {b}" if answer.sees else f"{a} does not see {b}"
    if answer.distance is not None:
        distance = (
            counted(answer.distance, "square") if answer.unit == "squares" else f"{answer.distance} {answer.unit}"
        )
        verdict += f", {distance} away"
    show(plain(f"{verdict}.", "bold"), answer.why)
