"""What stands around the input while a line is being typed: the odds, the hint and the prompt."""

from rich.text import Text

from ....engine import MAIN
from ....engine.odds import Summary
from ....engine.session import Reading, TableSession, WouldBeRefused
from ....projections.text.escaping import escape_controls
from ...output import plain
from ..render.fitting import shortened
from ..render.odds import summary_line

_KEYS = "F1 help · Tab completes · Ctrl+Z undo · Ctrl+Y redo · PgUp looks back"
_FIGHT_KEYS = "F1 help · Ctrl+N next turn · Tab completes · Ctrl+Z undo"
_PROMPT_WIDTH = 20


def odds_line(known: Summary | WouldBeRefused | None) -> Text:
    if isinstance(known, WouldBeRefused):
        return plain(f"Would be refused: {known.cause}", "red")
    return summary_line(known) if known else Text()


def hint_line(session: TableSession, reading: Reading, *, refused: bool) -> Text:
    """The hint under the input. If the line was `refused`, its error is on screen, so the hint does not repeat it."""
    if reading == Reading():
        status = session.view.status
        keys = _FIGHT_KEYS if status.encounter and status.encounter.order else _KEYS
        return Text(f"{keys} · F2 map" if status.map else keys, "dim")
    if session.asked:
        how = f"{reading.advice} · Esc abandons"
        so_far = plain(f"→ {reading.sum}", "bold cyan") if reading.sum else plain("" if refused else reading.problem)
        return Text("   ").join(filter(None, (so_far, Text(how, "dim"))))
    if reading.usage:
        return plain(reading.usage, "cyan").append(f"   {reading.advice}", "dim")
    if reading.whole:
        return Text.assemble(plain(f"→ {reading.whole}", "cyan"), "   ", plain(reading.advice, "dim"))
    return plain(reading.advice or ("" if refused else reading.problem), "dim")


def prompt(session: TableSession) -> Text:
    """The prompt: the piece that a line with no name is about, with a word for a what-if or for real dice."""
    actor = session.view.shorthand.actor
    whom = shortened(escape_controls(actor.name), _PROMPT_WIDTH) if actor else ""
    name = Text(session.asked.wants if session.asked else whom, "bold")
    parts = (
        Text("what-if", "bold magenta") if session.view.status.branch != MAIN else None,
        Text(f"[dice: {session.physical}]", "dim") if session.physical != "none" else None,
        name,
    )
    return Text(" ").join([*filter(None, parts), Text("› ", "bold")])
