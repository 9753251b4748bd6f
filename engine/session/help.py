"""What `help` tells: short lines, verbs and commands, or one verb in full."""

from collections.abc import Mapping
from contextlib import suppress

from msgspec import Struct

from ...journal.errors import Refusal
from ...journal.pieces import Kind
from ..queries.reference import VerbHelp, verb_help
from .shorthand import Shorthand

_WHO: dict[Kind | None, str] = {"pc": "PCs", "npc": "NPCs", None: "With no name"}
_SHORT_LINES = {
    "v sn g2 3": "Vex sneak past Guard 2 roll=3. Any unique beginning will do.",
    "hi sh d=hhb": "A line with no name is about the piece shown before the input.",
    "hu g1 7": "hurt Guard 1 7. So is `g1 hu 7`. `np` is all the NPCs, and `p` the party.",
    "mar g1 prone 3r": "mark Guard 1 prone for=3r. `v.e` is until=Vex.end.",
    "par ini 17 4 9": "party init, with each PC's total in the order of the board.",
}


class Overview(Struct, frozen=True):
    sections: dict[str, dict[str, str]]
    """By heading: each term, and what there is to say of it."""


class Verbs(Struct, frozen=True):
    """The verbs of one name, under the rules in play and at every table."""

    verbs: list[VerbHelp]


def overview(shorthand: Shorthand, commands: Mapping[str, str]) -> Overview:
    verbs = shorthand.lexicon.verbs
    by_kind = {
        title: ", ".join(dict.fromkeys(verb.name for verb in verbs[kind].values())) for kind, title in _WHO.items()
    }
    return Overview({"Short lines": dict(_SHORT_LINES), "Verbs": by_kind, "Commands": dict(commands)})


def verb_at_hand(shorthand: Shorthand, line: str) -> Verbs:
    """For a line as far as it goes, or for a verb alone."""
    name = line.split()[-1]
    with suppress(Refusal):
        name = shorthand.opened(line)[1].verb.name
    return Verbs(verb_help(name, shorthand.lexicon.rules))
