"""The stats, states and options of `opposed`."""

from ...contract import DiceField, Flag, Number, OneOf, Sheet

TIES = OneOf("ties", "observer", ("observer", "sneaker"), "Who wins on equal totals.", house=True)
UNSEEN = OneOf(
    "unseen",
    "once",
    ("once", "each"),
    "Whether invisibility, low light and a blinded observer count once, as the largest, or each.",
    house=True,
)

STEALTH = DiceField("stealth", "2d6", "Stealth dice.")
AGILITY = Number("agility", 0, -100, 100, "Added to Stealth.")
SPEED = Number("speed", 0, -100, 100, "Added to Stealth in place of Agility, for `fast_hands`.")
PC_PACE = Number("pace", None, 0, 1000, "Squares in a move on a map. There is no limit until it is given.")
PERCEPTION = DiceField("perception", "2d6", "Perception dice.")
WISDOM = Number("wisdom", 0, -100, 100, "Added to Perception.")
INTELLIGENCE = Number("intelligence", 0, -100, 100, "Added to Perception in place of Wisdom, for `interpret`.")
NIGHT_VISION = Flag("night_vision", "Low light does not count against it.")
NPC_PACE = Number("pace", 6, 0, 1000, "Squares that it walks in a turn on a map.")

COLD = Flag("cold", "-2, in very cold or wet conditions.", aliases=("wet",), fleeting=True)
BLINDED = Flag("blinded", "-5.", fleeting=True)
TOOLS = Flag("tools", "+2, for expertly made tools.", fleeting=True)
INVISIBLE = Flag("invisible", "+5.", fleeting=True)
LASTING = (COLD, BLINDED, TOOLS, INVISIBLE)
"""These flags can be given on a line, or `set` to last for the encounter."""

_SNEAKING = (STEALTH, AGILITY, SPEED)
_OBSERVING = (PERCEPTION, WISDOM, INTELLIGENCE, NIGHT_VISION)

PC = Sheet(
    stats=(*_SNEAKING, PC_PACE, *_OBSERVING, *LASTING),
    states={"unnoticed": "unnoticed", "caught": "caught"},
    first_state="unnoticed",
)
NPC = Sheet(stats=(*_OBSERVING, NPC_PACE, *_SNEAKING, *LASTING), sneaks=True)
