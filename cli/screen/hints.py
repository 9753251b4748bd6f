"""What stands around the input while a line is being typed: the odds, the hint and the prompt."""

from rich.text import Text

from ...engine import MAIN
from ...engine.odds import Summary
from ...engine.session import Reading, TableSession, WouldBeRefused
from ..output import plain
from ..render.odds import summary_line

_KEYS = "F1 help · Tab completes · Ctrl+Z undo · Ctrl+Y redo · PgUp looks back"
_PROMPT_WIDTH = 30


def odds_line(known: Summary | WouldBeRefused | None) -> Text:
    if isinstance(known, WouldBeRefused):
        return plain(f"Would be refused: {known.cause}", "red")
    return summary_line(known) if known else Text()


def hint_line(session: TableSession, reading: Reading, *, refused: bool) -> Text:
    """Once the line has been `refused`, its error is on the screen, and the hint does not say it again."""
    if reading == Reading():
        return Text(f"{_KEYS} · F2 map" if session.view.status.map else _KEYS, "dim")
    if session.asked:
        how = f"{reading.advice} · Esc abandons"
        return plain(f"→ {reading.whole}", "cyan").append(f"   {how}", "dim") if reading.whole else Text(how, "dim")
    if reading.usage:
        return plain(reading.usage, "cyan").append(f"   {reading.advice}", "dim")
    if reading.whole:
        return Text.assemble(plain(f"→ {reading.whole}", "cyan"), "   ", plain(reading.advice, "dim"))
    return plain(reading.advice or ("" if refused else reading.problem), "dim")


def prompt(session: TableSession) -> Text:
    """Whom a line with no name is about, and anything unusual about where the line would go."""
    actor = session.view.shorthand.actor
    name = plain("roll" if session.asked else actor.name if actor else "", "bold")
    name.truncate(_PROMPT_WIDTH, overflow="ellipsis")
    parts = (
        Text("what-if", "bold magenta") if session.view.status.branch != MAIN else None,
        Text(f"[dice: {session.physical}]", "dim") if session.physical != "none" else None,
        name,
    )
    return Text(" ").join([*filter(None, parts), Text("› ", "bold")])
