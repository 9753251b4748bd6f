"""The stats, pools and options of `alert`."""

from msgspec import Struct

from ...contract import Condition, DiceField, Flag, Gauge, Number, Pool, Sheet, Square

MOST_ALERT = 2
STATE_BY_ALERT = ("clueless", "bothered", "alarmed")
POOL_OF = {"sneaking": "sneaky", "subtlety": "subtle", "hiding": "hidden"}
"""For each Covert Skill, the pool that holds the stacks of its Covert Condition."""

TEST_DICE = DiceField("test", "1d10", "The dice of a test.", house=True, aliases=("die",))
CRITICALS = Flag("criticals", "The dice's highest result is always High, and their lowest always Low.", house=True)
THREAT = Number("threat", 2, 1, 2, "The Alert that a trigger threatens.", house=True)
FADE = Number("fade", 10, 1, 1440, "The minutes in which a stack of Alert fades.", house=True)

SKILLS = {skill: Number(skill, 0, -50, 50, f"Added to {skill.capitalize()} tests.") for skill in POOL_OF}
COVERED = Flag(
    "covered",
    "Fully obscured, or in a dark, foggy or loud place: one advantage.",
    aliases=("dark", "fog"),
    fleeting=True,
)
EXPOSED = Flag("exposed", "Fully exposed, or in a silent place: one disadvantage.", fleeting=True)
PC_SPEED = Number("speed", None, 0, 1000, "Units in a move on a map. There is no limit until it is given.")
NPC_SPEED = Number("speed", 6, 0, 1000, "Units that it walks in a turn on a map.")


def _stacks(name: str, help: str, most: int | None = None) -> Pool:
    unit = f"{name.capitalize()} stack"
    return Pool(name, help, Gauge(0, most), (unit, f"{unit}s"))


PC = Sheet(
    stats=(*SKILLS.values(), PC_SPEED, COVERED, EXPOSED),
    pools=tuple(_stacks(pool, f"Stacks banked from {skill.capitalize()}.") for skill, pool in POOL_OF.items()),
    states={"undetected": "undetected", "discovered": "discovered"},
    first_state="undetected",
    conditions=(Condition("escaping", "Has declared an escape from the fight.", "means to escape"),),
)
NPC = Sheet(
    stats=(NPC_SPEED,),
    pools=(
        Pool("alert", "Gives its state.", Gauge(0, MOST_ALERT), ("Alert", "Alert")),
        _stacks("surprised", "Gained when a fight begins. The GM takes it off, and so does a pause."),
    ),
    states={"clueless": "clueless", "bothered": "bothered", "alarmed": "alarmed", "aware": "fully aware"},
    first_state="clueless",
)
MEANINGS = {
    "clueless": "keeps to its routine; disadvantage against traps",
    "bothered": "keeps to its routine, warily",
    "alarmed": "leaves its routine to search",
    "aware": "knows where the intruder is",
}


class Lead(Struct, frozen=True, omit_defaults=True):
    """Where an alarmed NPC will search: the last test in its range that did not score High."""

    pc: str
    skill: str
    round: int
    place: str = ""
    at: Square | None = None


class NpcMemo(Struct, frozen=True, omit_defaults=True):
    """What the rules remember about an NPC. Times are in minutes since the encounter began."""

    since: int = 0
    """The time from which the next stack of Alert fades."""
    shift_ends: int = 0
    lead: Lead | None = None
