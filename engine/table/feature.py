"""The GM's say in the recap: `feature` puts an entry into its story, and `omit` leaves one out."""

from ...journal import events as ev
from ...journal.commands import Command
from ...journal.errors import Refusal
from ..contract import Scene, verb
from ..contract.resolving import LineContext
from ..language.fields import LARGEST_NUMBER
from .encounters import session, start
from .secrets.reveal import EntryNumber

ENTRY = EntryNumber("entry", 0, 1, LARGEST_NUMBER, "The number of an entry, typed bare. By default, the last.")
QUOTED_LINE, _VERB, _IS_SECRET = "line", "verb", "is_secret"
"""The keys under which a command stores facts about the entry that it means."""


def _resolve_entry(command: Command, context: LineContext) -> None:
    """Store which entry is meant, since an amend or a merge can put another line last, or drop that entry."""
    if context.past is None:
        return
    entry = context.past.entry(ENTRY.of(command.values))
    if entry is None:
        raise Refusal(f"There is no entry to {command.verb} yet.", "Play the line first.")
    meant = entry.decode_command()
    if chooses_an_entry(meant):  # `omit` straight after `feature` is a change of mind about the same entry
        command.values = {**meant.values}
    else:
        command.values = {
            ENTRY.name: entry.number,
            QUOTED_LINE: entry.line,
            _VERB: meant.verb,
            _IS_SECRET: meant.secret,
        }


@verb(keys=(ENTRY,), gives_way=True, rolls=False, when="any time", resolve=_resolve_entry)
def feature(scene: Scene) -> None:
    """Puts an entry into the recap's story. A secret one stays in the GM's copy."""
    _choose(scene, featured=True)
    if scene.command.values.get(_IS_SECRET):
        scene.remark("That entry is secret, so only your own copy tells it.")


@verb(keys=(ENTRY,), gives_way=True, rolls=False, when="any time", resolve=_resolve_entry)
def omit(scene: Scene) -> None:
    """Leaves an entry out of the recap's story. It is still in the log and among the rounds, so this hides nothing."""
    _choose(scene, featured=False)
    if scene.command.values.get(_VERB) in (session.name, start.name):
        scene.remark("Its title still heads the story, and the lines after it are still told.")


def _choose(scene: Scene, *, featured: bool) -> None:
    if scene.command.secret:
        raise Refusal(f"{scene.command.verb} changes the players' recap too.", "Write it without `secret`.")
    scene.emit(ev.Featured(str(scene.command.values.get(QUOTED_LINE, "")), featured))


def chooses_an_entry(command: Command) -> bool:
    return not command.rules and command.verb in (feature.name, omit.name)
