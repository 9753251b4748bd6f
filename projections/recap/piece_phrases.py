"""The facts of a piece's description in a recap's words. A board says `hp 21/28`, and a recap `21 of 28 hp`."""

from ...journal.pieces import Gauge, Kind, Labels
from ..board.stacks import stack_text
from ..board.status import GaugeStatus
from ..description import PieceFact
from ..formatting import gauge_text, words
from ..text.sentences import known_phrases, pool_units
from .sentences import names


def marked(text: str, secret: bool) -> str:
    return f"{text} (secret)" if secret else text


def level_phrase(gauge: GaugeStatus) -> str:
    return gauge_text(Gauge(gauge.value, gauge.max))


def state_phrase(state: PieceFact, kind: Kind, labels: Labels) -> str:
    """What the rule system says that a piece "is" in this state, such as "patrolling slowly"."""
    return labels.states.get(kind, {}).get(state.name, words(state.name))


def fact_phrases(fact: PieceFact, labels: Labels) -> list[str]:
    """The phrases that tell one fact. A kind with no wording of its own here keeps the words that it has on a board."""
    match fact:
        case PieceFact(kind="pool", gauge=GaugeStatus() as gauge):
            one, many = pool_units(fact.name, labels)
            unit = one if (gauge.value, gauge.max) == (1, None) else many
            return [marked(f"{level_phrase(gauge)} {unit}", fact.secret)]
        case PieceFact(kind="item"):
            return [marked(stack_text(f"“{fact.name}”", fact.count), fact.secret)]
        case PieceFact(kind="noticed_by"):
            return [f"noticed by {names([*fact.others])}"]
        case PieceFact(kind="known_by"):
            return [marked(phrase, fact.secret) for phrase in known_phrases(fact.states, labels)]
        case PieceFact(kind="disguise"):
            return [f"players know it as {fact.value}"]
        case _:
            return [marked(fact.words, fact.secret)]
