"""The stats, states and options of `states`."""

from msgspec import Struct

from ...contract import Number, OneOf, Sheet, Square

LADDER = ("hidden", "sensed", "detected", "revealed")
SUSPECTED = ("sensed", "detected")
"""The states in which opponents know that somebody is there, but cannot see them."""
FEET_A_SQUARE = 5

SENSED_BONUS = Number("sensed_bonus", 2, 0, 20, "Added to Perception against a sensed or detected PC.", house=True)
CAP = OneOf(
    "cap",
    "written",
    ("written", "plain"),
    "Which result of an opposed check is no better than detected: by 10 to 19 as written, or plainly by 0 to 9.",
    house=True,
)
HEARING = Number("hearing", 60, 0, 5000, "Beyond this many feet, a PC out of sight hides unopposed.", house=True)

STEALTH = Number("stealth", 0, -100, 100, "Added to Stealth checks.")
COVER = OneOf("cover", "none", ("none", "partial", "total"), "Total includes darkness.", until_moved=True, shown="")
DC = Number(
    "dc", None, -200, 200, "The standing DC: the PC's last Stealth check. `set` it when things change.", fleeting=True
)
SPEED = Number("speed", 30, 0, 5000, "Feet in a move at full speed.")
PERCEPTION = Number("perception", 0, -100, 100, "Added to Perception checks.")

PC = Sheet(stats=(STEALTH, COVER, DC, SPEED), states={state: state for state in LADDER}, first_state="revealed")
NPC = Sheet(stats=(PERCEPTION, SPEED))
MEANINGS = {
    "hidden": "unseen; cannot be attacked",
    "sensed": "unseen; direction known; cannot be attacked",
    "detected": "square known; attacked as if totally concealed",
    "revealed": "attacked normally",
}


class HidingMemo(Struct, frozen=True, omit_defaults=True):
    """What the rules remember about a PC between lines."""

    moved: bool = False
    """Whether the PC has moved since their state last changed. On a map, `last_known` is used instead."""
    revealed_to: tuple[str, ...] = ()
    """The ids of the opponents to whom the PC has been revealed at some time."""
    victims: tuple[str, ...] = ()
    """The ids of the opponents whom the PC has attacked this round."""
    last_known: Square | None = None
    """The square where the PC's state last changed."""
    done_in: int = 0
    """The round in which `done` ended the PC's turn."""
