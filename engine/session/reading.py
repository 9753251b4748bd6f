"""What a session makes of a line that is still being typed, and how its last word could be finished."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from ...journal.errors import Refusal
from ..contract import space
from ..language.words import quoted, unquoted
from .commands import BRANCH_COMMANDS, COMMANDS, DICE_MODES, Context, command_in
from .completion import Candidates, candidates, hint
from .rolls import LET_FOOTFALL, AskedRoll
from .view import View


class Question(NamedTuple):
    """A line whose odds are wanted, and the entry after which it would be played."""

    line: str
    entry: int


class Reading(Struct, frozen=True, kw_only=True):
    """What a front end shows beside the line being typed. A field that does not apply is empty."""

    whole: str = ""
    """The line that would be played, or what an answer to a roll would add to it."""
    sum: str = ""
    """What an answer to a roll comes to."""
    usage: str = ""
    """The form of the command that the line names."""
    advice: str = ""
    """What could come next, or what the command does."""
    problem: str = ""
    """Why the line cannot be read yet."""
    question: Question | None = None
    """What to ask the preview, if the line has odds."""
    moves: bool = False
    """Whether the line's verb can move a piece across the map."""


def read_roll(asked: AskedRoll, answer: str) -> Reading:
    try:
        return Reading(whole=asked.key_for(answer), sum=asked.sum_of(answer), advice=asked.other_ways)
    except Refusal as refusal:
        is_begun = answer.strip(" =") and not LET_FOOTFALL.startswith(answer.strip().lower())
        return Reading(advice=asked.other_ways, problem=refusal.cause if is_begun else "")


def read_line(view: View, line: str) -> Reading:
    if not line.strip():
        return Reading()
    name, rest = command_in(view.shorthand, line) or ("", line)
    if name and not (name == "odds" and rest):
        return Reading(usage=f"{name} {COMMANDS[name].form}", advice=COMMANDS[name].help)
    advice = hint(view.shorthand, rest + " " * (name != "" and line.endswith(" ")), COMMANDS)
    try:
        whole = view.whole(rest)
    except Refusal as refusal:
        return Reading(advice=advice, problem=refusal.cause)
    verb = view.shorthand.opened(whole)[1].verb
    question = Question(whole, view.entry) if verb.when == "in play" else None
    return Reading(whole=whole, advice=advice, question=question, moves=space.GOAL in verb.keys)


def completions(session: Context, line: str) -> Candidates:
    shorthand = session.view.shorthand
    name, rest = command_in(shorthand, line) or ("", "")
    if not name or not (rest or line.endswith(" ")):
        return candidates(shorthand, line, COMMANDS)
    start = line.rindex(rest) if rest else len(line)
    if name in ("odds", "help"):
        found = candidates(shorthand, line[start:])
        return Candidates(start + found.start, found.words)
    partial, operands = line.rpartition(" ")[2], map(quoted, _operands(session, name))
    words = [word for word in operands if unquoted(word).lower().startswith(partial.lower())]
    return Candidates(len(line) - len(partial), words)


def _operands(session: Context, command: str) -> Iterable[str]:
    if command in BRANCH_COMMANDS:
        return session.campaign.branches()
    if command == "dice":
        return DICE_MODES
    return session.view.status.pieces if command in ("why", "find", "amend") else ()
