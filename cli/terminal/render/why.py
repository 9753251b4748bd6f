"""The answer of `why`: an entry's dice, modifiers and rule, or the card of a person."""

from collections.abc import Iterator

from rich.text import Text

from ....engine.queries import Card, Explanation, Meeting
from ....journal.text import counted, listed
from ....projections.description import SECRET
from ....projections.formatting import spelled, words
from ...output import plain
from .secrets import secret_rows
from .sessions import session_name
from .story import GM_ONLY


def explanation_lines(explanation: Explanation) -> Iterator[Text]:
    yield from map(plain, explanation.summary)
    if explanation.card:
        yield from card_lines(explanation.card)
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


def card_lines(card: Card) -> Iterator[Text]:
    """A person's card. For somebody on the board it follows their present values, so it leaves those out."""
    if card.former_names:
        yield plain(f"Once called {listed(card.former_names)}.")
    if not card.here:
        for rules, stats in card.stats.items():
            yield plain(f"Stats ({rules}): {', '.join(f'{words(k)} {spelled(v)}' for k, v in stats.items())}.")
        if card.pools:
            yield plain(f"Pools: {', '.join(card.pools)}.")
    if card.items or not card.here:
        yield plain(f"Holds: {', '.join(card.items) or 'nothing'}.")
    if card.meetings:
        yield from (Text(), Text("Met", "bold"))
        yield from (_meeting(meeting, card.name) for meeting in card.meetings)
    if card.story:
        yield from (Text(), Text("Story", "bold"))
        for mention in card.story:
            line = Text.assemble("  ", (f"#{mention.entry} ", "bold blue"), plain(mention.text))
            yield line.append(f" {SECRET}", "dim magenta") if mention.secret else line
    if card.secrets:
        yield from (Text(), Text("Secrets", "bold"), *secret_rows(card.secrets))
    if ending := [*_namesakes(card), *([f"`{card.again}` brings them back."] if card.again else [])]:
        yield from (Text(), plain(" ".join(ending), "dim"))


def _meeting(meeting: Meeting, name: str) -> Text:
    where = f"“{meeting.encounter}”" if meeting.encounter else "Before the first encounter"
    when = f"{session_name(meeting.session, meeting.session_title)}, " if meeting.session else ""
    how = [f"called {meeting.name}"] * (meeting.name != name)
    how += [f"disguised as {meeting.known_as}"] * bool(meeting.known_as) + ["unseen"] * meeting.secret
    sentences = (
        f"{', '.join([f'{where} ({when}{meeting.date})', *how])}.",
        f"Last: {', '.join(meeting.fate)}." if meeting.fate else "",
        f"Outcome: {meeting.outcome}." if meeting.outcome else "",
    )
    return Text.assemble("  ", (f"#{meeting.entry} ", "bold blue"), plain(" ".join(filter(None, sentences))))


def _namesakes(card: Card) -> list[str]:
    if card.here or not card.namesakes:
        return []
    return [f"The name has also been that of {counted(card.namesakes, 'other')}: `find` shows them all."]
