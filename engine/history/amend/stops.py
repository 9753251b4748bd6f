"""A line that no longer holds in an amend or a merge, and the further edit that gets past it."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from ....journal.entries import Entry
from ....journal.errors import Refusal
from ....journal.text import fold_text, listed
from ....projections.board import Board
from ...contract.scene import AgainstTheRules
from ...language.words import quoted, split
from ...play.referee import verb_of
from ...play.table_dice import WrongFaces
from ...table.piece_names import NameInUse
from .edits import Edit

_MOST_REMEDIES = 20


class Stop(NamedTuple):
    """The line at which an amend or a merge had to stop."""

    entry: Entry
    refusal: Refusal
    board: Board
    """The amended board, just before the line."""
    edit: Edit | None
    """The edit that the line was played with, if any."""
    choice_arose_at: int
    """The entry that left a choice pending, or 0."""
    by_newer_rules: bool
    """Whether today's rules would refuse the line even without the edit."""


class Stuck(Exception):
    """An exception that holds a `Stop`. Raising it rolls back the transaction."""

    def __init__(self, stop: Stop) -> None:
        self.stop = stop


class Stopped(Refusal):
    """The refusal for a later line that no longer holds. `edits` get past it, and the hint gives their command."""

    def __init__(self, cause: str, advice: list[str], edits: list[Edit], command: str) -> None:
        super().__init__(cause, "\n".join([*advice, "To get past it:", f"  {command}"]))
        self.edits = edits


class Remedy(NamedTuple):
    edit: Edit
    advice: str


def stopped(
    first: Stop,
    asked: Sequence[Edit],
    dry_run: Callable[[Sequence[Edit]], object],
    command_for: Callable[[Sequence[Edit]], str],
) -> Refusal:
    """Return the refusal for a stop. Each remedy is tried, so that the suggested command gets past later stops too."""
    edits, advice, stop = list(asked), list[str](), first
    while len(advice) < _MOST_REMEDIES and (remedy := _remedy_for(stop, edit_is_the_gms=stop.edit in asked)):
        edits = _with_remedy(edits, remedy.edit)
        advice.append(remedy.advice if stop is first else f"Then: {_cause(stop)} {remedy.advice}")
        result = _tried(edits, dry_run)
        if isinstance(result, AgainstTheRules) and remedy.edit.inserts:  # the answer itself needs overruling
            edits[-1] = replace(remedy.edit, line=f"force {remedy.edit.line}")
            result = _tried(edits, dry_run)
        if not isinstance(result, Stop):  # it works, or an inserted line is at fault and is refused when it is run
            break
        stop = result
    if not advice:
        return first.refusal
    return Stopped(f"{_cause(first)} Nothing was changed.", advice, edits, command_for(edits))


def _tried(edits: Sequence[Edit], dry_run: Callable[[Sequence[Edit]], object]) -> Stop | Refusal | None:
    try:
        dry_run(edits)
    except Stuck as stuck:
        return stuck.stop
    except Refusal as refusal:
        return refusal
    return None


def _cause(stop: Stop) -> str:
    reason = " under today's rules, whatever the edit" if stop.by_newer_rules else ""
    return f"Entry {stop.entry.number} ({stop.entry.line}) no longer holds{reason}: {stop.refusal.cause}"


def _remedy_for(stop: Stop, *, edit_is_the_gms: bool) -> Remedy | None:
    """Choose an edit that gets past a stop. Return None if the fault is in what the GM has just typed."""
    number, refusal = stop.entry.number, stop.refusal
    typed = stop.edit.line if stop.edit else ""
    if isinstance(refusal, WrongFaces) and refusal.as_called and "dice" not in typed.lower():
        advice = "Those were real dice: the command keeps their result, or have them rolled again."
        return Remedy(Edit(number, "replace", f"{typed} {refusal.as_called}".strip()), advice)
    if isinstance(refusal, AgainstTheRules) and (answer := _answer(stop, edit_is_the_gms)):
        return answer
    if edit_is_the_gms:
        return None
    if isinstance(refusal, NameInUse) and (line := _with_a_free_name(stop.entry.line, refusal.word, stop.board)):
        return Remedy(
            Edit(number, "replace", line), "The command gives it another name, and its later lines follow it."
        )
    if isinstance(refusal, AgainstTheRules):
        advice = f'The command overrules the rules; "drop {number}" takes the line out instead.'
        return Remedy(Edit(number, "replace", f"force {typed}".strip()), advice)
    return Remedy(Edit(number, "drop"), f'The command drops the line; "{number} LINE" replaces it instead.')


def _with_a_free_name(line: str, name: str, board: Board) -> str | None:
    """Replace a name that is in use with a free one. Return None if the line does not have the name as one word."""
    taken = {fold_text(each) for piece in board.pieces.values() for each in (piece.name, piece.known_as)}
    free = quoted(next(new for number in count(2) if fold_text(new := f"{name} {number}") not in taken))
    words = split(line)
    for place, word in reversed(list(enumerate(words))):
        if fold_text(word.text) == fold_text(name):
            spelled = [each.raw for each in words]
            spelled[place] = f"{word.key}={free}" if word.key else free
            return " ".join(spelled)
    return None


def _with_remedy(edits: Sequence[Edit], remedy: Edit) -> list[Edit]:
    """Add a remedy to the edits. An entry can have only one change, so the remedy replaces any that it has."""
    revised = [edit if edit.inserts or remedy.inserts or edit.entry != remedy.entry else remedy for edit in edits]
    return revised if revised != list(edits) else [*edits, remedy]


def _answer(stop: Stop, edit_is_the_gms: bool) -> Remedy | None:
    """Make an edit that answers the pending choice: in place of an answer that is now impossible, or as a new line."""
    choices, command = stop.board.choices, stop.entry.decode_command()
    if not choices:
        return None
    key = command.actor if command.actor in choices else next(iter(choices))
    name, choice = stop.board.pieces[key].name, choices[key]
    line = f"{quoted(name)} {choice.answers[0]}"
    verb = verb_of(command, stop.board)
    if not (verb and verb.answers):
        at = stop.choice_arose_at
        edit = Edit(at, "after", line) if at else Edit(stop.entry.number, "before", line)
    elif not edit_is_the_gms and command.verb not in choice.answers:
        edit = Edit(stop.entry.number, "replace", line)
    else:
        return None
    others = f"; for {listed(choice.answers[1:], 'or')}, change that word" if choice.answers[1:] else ""
    return Remedy(edit, f"Ask {name}'s player: {choice.prompt} The command says {choice.answers[0]}{others}.")
