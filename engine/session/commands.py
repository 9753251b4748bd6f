"""The commands that a session takes besides lines of the table language, such as `undo` and `odds`."""

import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple, Protocol, get_args

from ...journal.branches import DASHES
from ...journal.copies import copies_to_merge
from ...journal.errors import Refusal
from ...journal.operations import MAIN
from ...journal.shell import QUOTED_ARGUMENT, from_shell
from ...journal.text import near_misses, suggestion
from ...projections.board.status import Status
from ...projections.history.branch_diff import Diff
from ...projections.history.timeline import Step
from ...projections.history.tree import Tree
from ..campaign import Campaign
from ..history.amend import options as amend_options
from ..history.amend.apply import Amendment
from ..history.merge.apply import Merge
from ..history.what_ifs import Promoted
from ..language.fields import Number, OneOf
from ..language.words import QUOTES, clean, split, text_after, unquoted
from ..odds import Odds
from ..play.table_dice import Physical
from ..queries.find import Findings
from ..queries.why import Explanation
from .replies import Message, Overview, Quit, Secrets, Undid, Verbs, overview, verb_at_hand
from .rolls import AskedRoll
from .view import View
from .vocabulary import Shorthand

Report = Amendment | Diff | Explanation | Findings | Merge | Odds | Overview | Secrets | Status | Tree | Verbs
"""A reply that is too long for the status line, and is shown in a pane of its own."""
Reply = Step | AskedRoll | Message | Undid | Promoted | Quit | Report
"""Everything that a session can answer with. A played line gives its `Step`, or the roll that it waits for."""

DICE_MODES: tuple[Physical, ...] = get_args(Physical)
BRANCH_COMMANDS = ("switch", "promote", "discard", "diff")
"""The commands that take the name of an existing branch."""

_COUNT = Number("COUNT", 1, 1, 1_000_000, "")
_DICE = OneOf("dice", "", DICE_MODES, "")
_DICE_MESSAGES: dict[Physical, str] = {
    "none": "Footfall rolls whatever a line does not give.",
    "players": "The players roll real dice. Each roll is asked for when it is needed.",
    "all": "Every roll is made with real dice, and is asked for when it is needed.",
}
_MERGE_FORM = "[FILE] [--as NAME] [--dry-run]"
_MERGE_TAKES = {"--as": "a name", "--also": "an edit", "-j": "a file", "--dry-run": ""}
_AT = re.compile(r"(?:^|\s+)--at[ =]+#?(\d{1,12})(?!\S)")
_BARE_AT = re.compile(r"(?<!\S)--at\b")


class Context(Protocol):
    """The parts of a session that its commands work on."""

    campaign: Campaign
    view: View
    physical: Physical
    notices: tuple[str, ...]


class SessionCommand(NamedTuple):
    run: Callable[[Context, str], Reply]
    """Runs the command, given the rest of the line."""
    form: str
    help: str
    uses_journal: bool = True
    options: Collection[str] = ()
    takes_a_line: bool = False
    """Whether free text follows the command, in which a word can begin with one dash, as in `roll 1d20 -d4`."""


def command_in(shorthand: Shorthand, line: str) -> tuple[str, str] | None:
    """Return the name of the command that a line begins with, and the rest of the line.

    A command must be typed in full. A piece called Tree still acts when one of its verbs follows.
    """
    line = line.strip().removeprefix("footfall ")  # a pasted hint begins with this
    words = split(line)
    name = words[0].folded.replace("?", "help") if words else ""
    if name not in COMMANDS:
        return None
    piece = shorthand.names.exact.get(name)
    if piece and words[1:] and words[1].folded in shorthand.lexicon.verbs[piece.kind]:
        return None
    return name, text_after(line, 1)


def run_command(session: Context, name: str, rest: str) -> Reply:
    command = COMMANDS[name]
    if rest and not command.form:
        raise Refusal(f"{name} takes nothing after it.", f"Type `{name}` alone.", word=rest)
    known = (*command.options, *_names_like_options(session, name, rest))
    _refuse_unknown_options(rest, known, f"{name} {command.form}", in_a_line=command.takes_a_line)
    return command.run(session, clean(rest))


def _names_like_options(session: Context, command: str, rest: str) -> list[str]:
    """Return the words of a named branch that look like options.

    Older journals can have a branch called `--delete x`.
    """
    if command not in BRANCH_COMMANDS or set(DASHES).isdisjoint(rest):
        return []
    return [word for name in session.campaign.branches() if name in rest for word in name.split()]


def _name_in(typed: str) -> str:
    """Take the quotes off a name, whether they are a shell's, as in a command that was printed, or a line's."""
    return from_shell(typed) if QUOTED_ARGUMENT.fullmatch(typed) else unquoted(typed)


def _undo(session: Context, count: str) -> Reply:
    steps = session.campaign.undo(_COUNT.read(count or "1"))
    session.view.follow_own_write()
    return Undid(steps)


def _redo(session: Context, count: str) -> Reply:
    steps = session.campaign.redo(_COUNT.read(count or "1"))
    session.view.follow_own_write()
    return Undid(steps, restored=True)


def _branch(session: Context, rest: str) -> Reply:
    view = session.view
    at = int(given[1]) if (given := _AT.search(rest)) else view.entry if view.looking_back else None
    typed = _AT.sub("", rest, 1).strip()
    if _BARE_AT.search(typed):
        raise Refusal("--at takes one entry's number after it.", "For example: `branch greedy --at 12`.", word="--at")
    name = session.campaign.branch(_name_in(typed).strip() or None, at=at)
    view.follow_own_write()
    return Message(f"Forked “{name}” after #{at or view.entry}. `switch {MAIN}` goes back to the real game.")


def _switch(session: Context, name: str) -> Reply:
    name = session.campaign.switch(_name_in(name) or MAIN)
    session.view.follow_own_write()
    return Message(f"On {name}.")


def _promote(session: Context, name: str) -> Reply:
    promoted = session.campaign.make_main(_name_in(name) or session.view.status.branch)
    session.view.follow_own_write()
    return promoted


def _discard(session: Context, name: str) -> Reply:
    discarded = session.campaign.discard(_name_in(name) or session.view.status.branch)
    session.view.follow_own_write()
    return Message(discarded.text)


def _tree(session: Context, _: str) -> Reply:
    return session.campaign.tree()


def _diff(session: Context, rest: str) -> Reply:
    sides, current = [word.text for word in split(rest)], session.view.status.branch
    if len(sides) > 2 or not (sides or current != MAIN):
        raise Refusal("diff compares two branches.", "Name both, or one to compare with this. `tree` shows them.")
    left, right = [*(sides or [MAIN]), current][:2]
    return session.campaign.diff(left, right)


def _amend(session: Context, rest: str) -> Reply:
    edits, dry_run, journal = amend_options.read_amend(rest, session.view.entry)
    _refuse_another_journal(session.campaign, journal)
    return session.campaign.amend(edits, dry_run=dry_run)


def _merge(session: Context, rest: str) -> Reply:
    """Merge another copy. This accepts the command as a notice prints it, including its `-j`."""
    campaign = session.campaign
    file, options = amend_options.split_options(rest, _MERGE_TAKES, f"merge {_MERGE_FORM}")
    given, copies = dict(options), list(copies_to_merge(campaign.path))
    _refuse_another_journal(campaign, given.get("-j"))
    if not file and len(copies) != 1:
        raise Refusal("merge needs the other copy's file.", suggestion("", map(str, copies)) or "Give its path.")
    edits = [text for name, text in options if name == "--also"]
    other, dry_run = Path(file or copies[0]), "--dry-run" in given
    merged = campaign.merge(other, as_=given.get("--as"), edits=edits, dry_run=dry_run)
    if not dry_run:
        session.notices = tuple(notice for notice in session.notices if other.name not in notice)
    session.view.follow_own_write()
    return merged


def _refuse_another_journal(campaign: Campaign, named: str | None) -> None:
    if named and Path(named).resolve() != campaign.path.resolve():
        raise Refusal(f"This table has {campaign.path} open.", "Leave `-j` out to work on that.", word=named)


def _why(session: Context, subject: str) -> Reply:
    return session.campaign.explain(unquoted(subject) or str(session.view.entry))


def _find(session: Context, text: str) -> Reply:
    return session.campaign.search(unquoted(text))


def _secrets(session: Context, option: str) -> Reply:
    if option not in ("", "--all"):
        raise Refusal("secrets takes only --all.", "To keep one, begin the line with `secret`.", word=option)
    return Secrets(session.campaign.secrets(), everything=bool(option))


def _odds(session: Context, line: str) -> Reply:
    return session.campaign.odds(session.view.shorthand.whole(line), at=session.view.entry or None)


def _dice(session: Context, who: str) -> Reply:
    """Choose whose rolls are made with real dice. If no mode is named, go on to the next one."""
    index = DICE_MODES.index(_DICE.read(who)) if who else DICE_MODES.index(session.physical) + 1
    session.physical = DICE_MODES[index % len(DICE_MODES)]
    return Message(_DICE_MESSAGES[session.physical])


def _status(session: Context, _: str) -> Reply:
    return session.view.status


def _help(session: Context, line: str) -> Reply:
    shorthand = session.view.shorthand
    if line and not command_in(shorthand, line):
        return verb_at_hand(shorthand, line)
    return overview(shorthand, {f"{name} {command.form}".strip(): command.help for name, command in COMMANDS.items()})


def _quit(session: Context, _: str) -> Reply:
    return Quit()


COMMANDS = {
    "undo": SessionCommand(_undo, "[COUNT]", "Takes back the last line, or a whole amend, merge or promotion."),
    "redo": SessionCommand(_redo, "[COUNT]", "Restores what undo took back."),
    "amend": SessionCommand(
        _amend,
        amend_options.FORM,
        "Corrects an entry, by default the one in view. Keys alone patch it.",
        options=amend_options.TAKES,
        takes_a_line=True,
    ),
    "merge": SessionCommand(
        _merge, _MERGE_FORM, "Brings in another copy, by default the one beside the journal.", options=_MERGE_TAKES
    ),
    "why": SessionCommand(_why, "[N|NAME]", "Explains an entry, by default the one in view, or anybody."),
    "odds": SessionCommand(_odds, "LINE", "The chance of each result. Nothing is written.", takes_a_line=True),
    "find": SessionCommand(_find, "TEXT", "The entries about a piece, an item or a word.", takes_a_line=True),
    "secrets": SessionCommand(
        _secrets, "[--all]", "What players have not been told, and the lines that reveal it.", options=["--all"]
    ),
    "status": SessionCommand(_status, "", "Every piece, with nothing cut short.", uses_journal=False),
    "branch": SessionCommand(
        _branch, "[NAME] [--at N]", "Forks a what-if, by default from the entry in view.", options=["--at"]
    ),
    "switch": SessionCommand(_switch, "[NAME]", f"Goes to a branch, by default {MAIN}."),
    "promote": SessionCommand(_promote, "[NAME]", f"Makes a what-if, by default this one, the new {MAIN}."),
    "discard": SessionCommand(_discard, "[NAME]", "Throws a what-if away, by default this one."),
    "diff": SessionCommand(_diff, "[A] [B]", f"Compares two branches, by default {MAIN} and this one."),
    "tree": SessionCommand(_tree, "", "Draws every branch."),
    "dice": SessionCommand(_dice, "[none|players|all]", "Whose rolls are made with real dice.", uses_journal=False),
    "help": SessionCommand(_help, "[VERB]", "The keys and commands, or one verb.", uses_journal=False),
    "quit": SessionCommand(_quit, "", "Leaves. Every line is already saved.", uses_journal=False),
}


_QUOTED = re.compile(rf"(?<!\S){QUOTED_ARGUMENT.pattern}|[{QUOTES}][^{QUOTES}]*[{QUOTES}]")
_OPTION = re.compile(rf"(?<!\S)([{DASHES}]+)([^\W\d_][\w-]*)")
_NOTE = re.compile(r"(?<!\S)note\s", re.IGNORECASE)
_DELETING = ("d", "D", "delete", "remove", "rm", "discard")
_LIKE = 0.8
"""How similar a word must be to an option, from 0 to 1, to count as a slip for it."""
_LIKE_IN_PROSE = 0.92
"""The stricter limit after a dash that prose also uses: `—dryrun` is a slip, but `—they` is no slip for `--then`."""


def _refuse_unknown_options(text: str, known: Collection[str], form: str, *, in_a_line: bool) -> None:
    """Refuse any unknown option in `text`, which follows a command whose usage is `form`.

    A word in quotes is never an option. A line's own words can begin with a dash, and so can anything in a note. There,
    only a word that is close to one of the `known` options is taken for a slip.
    """
    text = _QUOTED.sub('""', text)
    for found in _OPTION.finditer(text):
        typed, dashes, word = found.group(0, 1, 2)
        if typed in known:
            continue
        likeness = _LIKE_IN_PROSE if in_a_line and dashes != "--" else _LIKE
        meant = near_misses(f"--{word}", [option for option in known if option.startswith("--")], likeness)[:1]
        may_be_text = in_a_line and (dashes != "--" or _NOTE.search(text, 0, found.start()))
        if meant or not may_be_text:
            command = form.split()[0]
            raise Refusal(f"{command} has no option {typed}.", _option_hint(command, word, meant, form), word=typed)


def _option_hint(command: str, word: str, meant: list[str], form: str) -> str:
    if meant:
        return f"Did you mean {meant[0]}? If it is part of a name or a line, put that in quotes."
    if command == "branch" and word in _DELETING:
        return "`discard NAME` throws a what-if away."
    return f"The form is `{form}`."
