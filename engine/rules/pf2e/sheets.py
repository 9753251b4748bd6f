"""The stats, states and options of `pf2e`."""

from msgspec import Struct

from ...contract import Flag, Number, OneOf, PieceId, Sheet, Square

FEET_A_SQUARE = 5
TOWARDS = {
    "unnoticed": "unnoticed by",
    "undetected": "undetected by",
    "hidden": "hidden from",
    "observed": "observed by",
}
"""The four states, from best hidden to found, each with the words that join it to an NPC's name."""
LOCATED = ("hidden", "observed")
"""The states in which an NPC knows where the PC is."""

HEARING = Number("hearing", None, 0, 5000, "On a map, an NPC with no sight hears only within these feet.", house=True)

STEALTH = Number("stealth", 0, -100, 100, "Added to Stealth checks, and to 10 for the Stealth DC.")
PERCEPTION = Number("perception", 0, -100, 100, "Added to a Seek, and to 10 for the Perception DC.")
SPEED = Number("speed", 25, 0, 5000, "Feet in a Stride.")
COVER = OneOf(
    "cover",
    "none",
    ("none", "lesser", "standard", "greater"),
    "Standard adds 2 to Stealth and its DC, and greater adds 4.",
    until_moved=True,
    shown="",
)
CONCEALED = Flag("concealed", "Concealed from every NPC, as by fog or a spell.", fleeting=True, shown="")
DARKVISION = Flag("darkvision", "Shadow on the map conceals nobody from it.")
SURROUNDINGS = (COVER, CONCEALED)

PC = Sheet(
    stats=(STEALTH, SPEED, *SURROUNDINGS),
    states={state: state for state in TOWARDS},
    first_state="unnoticed",
    towards=TOWARDS,
    secret_as="unobserved",
)
NPC = Sheet(stats=(PERCEPTION, SPEED, DARKVISION))
MEANINGS = {
    "unnoticed": "its presence is unknown",
    "undetected": "its square must be guessed",
    "hidden": "targeted on a DC 11 flat check",
}


class SightMemo(Struct, frozen=True, omit_defaults=True):
    """What the rules remember about a PC, to decide what an NPC learns on getting sight of them."""

    evaded: tuple[PieceId, ...] = ()
    """The NPCs from whom the PC has actively stayed unnoticed. Any other unaware NPC observes the PC on sight."""
    just_placed: tuple[PieceId, ...] = ()
    """The NPCs who observe the PC only because of where the GM put the pieces, with no line played since."""
    concealed_at: Square | None = None
    """The square on which a line last said that the PC was `concealed`."""
