"""The stats, states and options of `dnd`."""

from ...contract import Condition, Flag, Number, OneOf, Scene, Sheet

FEET_A_SQUARE = 5

EDITION = OneOf("edition", "2024", ("2024", "2014"), "Which printing of the rules is played.", house=True)
TIES = OneOf("ties", "observer", ("observer", "sneaker"), "Who wins when a passive score equals the total.", house=True)
PASSIVE_SCORES = OneOf("passive", "yes", ("yes", "no"), "Whether passive scores find a PC who hides.", house=True)
HEARING = Number("hearing", None, 0, 5000, "On a map, an NPC with no sight notices only within these feet.", house=True)

STEALTH = Number("stealth", 0, -100, 100, "Added to Stealth checks.")
SPEED = Number("speed", 30, 0, 5000, "Feet in a move.")
COVER = OneOf(
    "cover",
    "none",
    ("none", "half", "three_quarters", "total"),
    "Three quarters or more keeps the PC from being seen clearly.",
    until_moved=True,
    shown="",
)
LIGHT = OneOf("light", "bright", ("bright", "dim", "dark"), "The light where the PC is.", until_moved=True, shown="")
TOTAL = Number("total", None, -200, 200, "The Stealth total that stands.", aliases=("dc",), fleeting=True)
PERCEPTION = Number("perception", 0, -100, 100, "Added to Perception checks.")
PASSIVE = Number("passive", None, -100, 200, "Passive Perception. It is 10 + `perception` until it is given.")
DARKVISION = Flag("darkvision", "To it, dark is dim and dim is bright.")
ADVANTAGE = Flag("advantage", "The higher of two dice for Stealth or Perception, or +5 to a passive score.")
DISADVANTAGE = Flag("disadvantage", "The lower of two dice for Stealth or Perception, or -5 to a passive score.")
EDGES = (ADVANTAGE, DISADVANTAGE)
"""Advantage and disadvantage can be given on a line, or `set` to last, as for heavy armour or a keen nose."""
SURROUNDINGS = (COVER, LIGHT)

SURPRISED = Condition("surprised", "Caught off guard by a fight, until its first turn ends.", "is surprised")

PC = Sheet(
    stats=(STEALTH, SPEED, *SURROUNDINGS, TOTAL, *EDGES),
    states={"hidden": "hidden", "seen": "seen"},
    first_state="seen",
    conditions=(SURPRISED,),
)
NPC = Sheet(stats=(PERCEPTION, PASSIVE, SPEED, DARKVISION, *EDGES), conditions=(SURPRISED,))
MEANINGS = {"hidden": "attacks with advantage; attacked with disadvantage"}


def is_2014(scene: Scene) -> bool:
    return scene.option(EDITION) == "2014"
