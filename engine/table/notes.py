"""Lines that stand outside the rules."""

import re

from ...journal import events as ev
from ...journal.errors import Refusal
from ..contract import Scene, Text, verb
from ..dice import parse_dice, purpose_of, warnings_about
from ..language.grammar import ANY_KIND
from ..language.words import unquoted

TEXT = Text("text", "The rest of the line, as typed.", required=True)
EXPRESSION = Text("expression", "The dice, such as `2d20kh1+7`.", required=True)
PURPOSE = Text("for", "What the roll is for. A `# comment` after the dice, or a `[label]` among them, does as well.")
FILE = Text("file", "The script.", required=True)

_MEANT_AS_SECRET = re.compile(r"^\W*secret\b|(?<!\S)--secret\b", re.IGNORECASE)


@verb(rest=TEXT, rolls=False, when="any time")
def note(scene: Scene) -> None:
    """A line of the story. Players see it, unless the line begins with `secret`."""
    if not scene.secret and _MEANT_AS_SECRET.search(scene[TEXT]):
        scene.refuse("That note says “secret”, but players would see it.", "Write `secret note ...` to hide it.")
    scene.emit(ev.Noted(scene[TEXT]))


@verb(by=ANY_KIND, needs_actor=False, rest=EXPRESSION, keys=(PURPOSE,), when="any time")
def roll(scene: Scene) -> None:
    """Any roll outside the rules."""
    expression = unquoted(scene[EXPRESSION])
    purpose = scene[PURPOSE] or purpose_of(expression)
    scene.roll(scene.actor if scene.command.actor else None, purpose, parse_dice(expression), hidden=False)
    for warning in warnings_about(expression):
        scene.remark(warning)


@verb(rest=FILE, rolls=False, when="any time")
def include(scene: Scene) -> None:
    """Plays a prepared script, as `run` does. Its path is taken from the script that names it."""
    raise Refusal(f"“{scene[FILE]}” cannot be included here.", "Write `include` in full, in `do`, `play` or a script.")
