"""The facts of a piece's description as styled text for the terminal."""

from rich.text import Text

from ....projections.description import PieceFact, Tone
from ....projections.formatting import words
from ...output import plain

MOST_PIPS = 10

TONE_STYLES: dict[Tone, str] = {
    "plain": "",
    "faint": "dim",
    "good": "green",
    "caution": "yellow",
    "warning": "bold yellow",
    "threat": "red",
    "danger": "bold red",
    "secret": "magenta",
    "turn": "blue",
    "possession": "cyan",
}


def fact_text(fact: PieceFact) -> Text:
    return plain(fact.text, TONE_STYLES[fact.tone])


def short_text(fact: PieceFact) -> Text:
    return plain(fact.short_text, TONE_STYLES[fact.tone])


def one_cell(facts: list[PieceFact]) -> Text:
    """The facts of a topic as one piece of text, for a column. It is empty if there are none."""
    if len(facts) > 1:
        return Text(" ").join(map(fact_text, facts))
    return fact_text(facts[0]) if facts else Text()


def with_pips(fact: PieceFact) -> Text:
    """A pool with a dot for each point, as in `tokens ●●○ 2/3`, if it is small enough for that."""
    pool = fact.gauge
    if not (pool and pool.max and 0 <= pool.value <= pool.max <= MOST_PIPS):
        return fact_text(fact)
    text = plain(f"{words(fact.name)} ").append("●" * pool.value, "cyan").append("○" * (pool.max - pool.value), "dim")
    return text.append(f" {fact.short_text}")


def lone_counter(counters: list[PieceFact]) -> Text:
    """A piece's only counter without its name, as in `●5/6`. It is empty if the piece has several."""
    return Text.assemble(("●", "cyan"), counters[0].value) if len(counters) == 1 else Text()
