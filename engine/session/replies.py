"""The replies to a session's commands, including `help`, with the wording that every front end shares."""

from collections.abc import Mapping
from contextlib import suppress

from msgspec import Struct

from ...journal.errors import Refusal
from ...journal.pieces import Kind
from ...projections.history.undo import Undone
from ..queries.reference import VerbHelp, verb_help
from ..queries.secrets import Secret
from .vocabulary import Shorthand


class Message(Struct, frozen=True):
    """A sentence or two on what was done."""

    text: str


class Undid(Struct, frozen=True):
    """What `undo` took back, or `redo` restored."""

    steps: list[Undone]
    restored: bool = False

    @property
    def lines(self) -> list[str]:
        verb = "Restored" if self.restored else "Took back"
        return [f"{verb} {_what(step)}: {step.line}" for step in self.steps]


def _what(step: Undone) -> str:
    if step.promotion:
        return "the promotion"
    return "the amend" if step.amend else "the merge" if step.merge else f"#{step.entry}"


class Secrets(Struct, frozen=True):
    """What players have not been told yet."""

    untold: list[Secret]
    everything: bool


class Quit(Struct, frozen=True):
    """The GM asks to leave."""


_WHO: dict[Kind | None, str] = {"pc": "PCs", "npc": "NPCs", None: "With no name"}
_SHORT_LINES = {
    "v sn g2 3": "Vex sneak past Guard 2 roll=3. Any unique beginning will do.",
    "hi sh d=hhb": "A line with no name is about the piece shown before the input.",
    "hu g1 7": "hurt Guard 1 7. So is `g1 hu 7`. `np` is all the NPCs, and `p` the party.",
    "mar g1 prone 3r": "mark Guard 1 prone for=3r. `v.e` is until=Vex.end.",
    "par ini 17 4 9": "party init, with each PC's total in the order of the board.",
}


class Overview(Struct, frozen=True):
    """The reply to `help` alone."""

    sections: dict[str, dict[str, str]]
    """The terms under each heading, each with its explanation."""


class Verbs(Struct, frozen=True):
    """The help for the verbs of one name, under the rules in play and at every table."""

    verbs: list[VerbHelp]


def overview(shorthand: Shorthand, commands: Mapping[str, str]) -> Overview:
    verbs = shorthand.lexicon.verbs
    by_kind = {
        title: ", ".join(dict.fromkeys(verb.name for verb in verbs[kind].values())) for kind, title in _WHO.items()
    }
    return Overview({"Short lines": dict(_SHORT_LINES), "Verbs": by_kind, "Commands": dict(commands)})


def verb_at_hand(shorthand: Shorthand, line: str) -> Verbs:
    """Return the help for the verb of an unfinished line, or for a verb typed alone."""
    name = line.split()[-1]
    with suppress(Refusal):
        name = shorthand.opened(line)[1].verb.name
    return Verbs(verb_help(name, shorthand.lexicon.rules))
