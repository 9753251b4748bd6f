"""The words that the input line takes besides the table language."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, get_args

from ...engine import Refusal
from ...engine.history.amend.edits import Edit
from ...engine.history.undo import Undone
from ...engine.language.fields import Number, OneOf
from ...engine.language.words import clean, split, text_after, unquoted
from ...engine.play.table_dice import Physical
from ...journal.operations import MAIN
from ..amending import amendment_lines
from ..asking import explain, explanation_lines, found_lines
from ..branches import diff_parts, promoted_line, tree_lines
from ..output import plain
from ..playing import undone_line
from .desk import Desk
from .help import overview, verb_at_hand

_COUNT = Number("COUNT", 1, 1, 1_000_000, "")
_DICE = OneOf("dice", "", get_args(Physical), "")
_DICE_NOTICES = {
    "none": "Footfall rolls whatever a line does not give.",
    "players": "The players roll real dice. Each roll is asked for when it is needed.",
    "all": "Every roll is made with real dice, and is asked for when it is needed.",
}
_ENTRY = re.compile(r"#?(\d{1,12})(?:\s+|$)")
_AT = re.compile(r"(?:^|\s+)--at[ =]+#?(\d{1,12})")
_AMEND_OPTION = re.compile(r"(?:^|\s)--(drop|before|then|also|dry-run)(?!\S)")


class ScreenCommand(NamedTuple):
    run: Callable[[Desk, str], None]
    """It is given the rest of the line."""
    form: str
    help: str


def enter(desk: Desk, line: str) -> None:
    """Do what the input line says: give a roll, run a command, or play."""
    if desk.asked:
        desk.give_roll(desk.asked, line)
    elif found := command_in(desk, line):
        name, rest = found
        if rest and not COMMANDS[name].form:
            raise Refusal(f"{name} takes nothing after it.", f"Type `{name}` alone.", word=rest)
        COMMANDS[name].run(desk, clean(rest))
        desk.refresh()
    elif line.strip():
        desk.play(line)


def command_in(desk: Desk, line: str) -> tuple[str, str] | None:
    """A command's name must be typed in full. A piece called Tree still acts when one of its verbs follows."""
    line = line.strip().removeprefix("footfall ")  # as hints spell them
    words = split(line)
    name = words[0].folded.replace("?", "help") if words else ""
    if name not in COMMANDS:
        return None
    piece = desk.shorthand.names.exact.get(name)
    if piece and words[1:] and words[1].folded in desk.shorthand.lexicon.verbs[piece.kind]:
        return None
    return name, text_after(line, 1)


def _undo(desk: Desk, count: str) -> None:
    _say_undone(desk, desk.campaign.undo(_COUNT.read(count or "1")), "Took back")


def _redo(desk: Desk, count: str) -> None:
    _say_undone(desk, desk.campaign.redo(_COUNT.read(count or "1")), "Restored")


def _say_undone(desk: Desk, steps: list[Undone], verb: str) -> None:
    lines = [plain(undone_line(step, verb), "bold") for step in steps]
    desk.notice, desk.reply = (lines, ()) if len(lines) <= 3 else ([], lines)
    desk.to_the_present()


def _branch(desk: Desk, rest: str) -> None:
    at = int(given[1]) if (given := _AT.search(rest)) else desk.entry if desk.looking_back else None
    name = desk.campaign.branch(unquoted(_AT.sub("", rest, 1)).strip() or None, at=at)
    desk.to_the_present()
    desk.notice = [plain(f"Forked “{name}” after #{desk.entry}. `switch {MAIN}` goes back to the real game.")]


def _switch(desk: Desk, name: str) -> None:
    desk.notice = [plain(f"On {desk.campaign.switch(unquoted(name) or MAIN)}.")]
    desk.to_the_present()


def _promote(desk: Desk, name: str) -> None:
    name = unquoted(name) or desk.status.branch
    desk.notice = [plain(promoted_line(name, desk.campaign.promote(name)))]
    desk.to_the_present()


def _tree(desk: Desk, _: str) -> None:
    desk.reply = list(tree_lines(desk.campaign.tree()))


def _diff(desk: Desk, rest: str) -> None:
    sides = [word.text for word in split(rest)]
    if len(sides) > 2 or not (sides or desk.status.branch != MAIN):
        raise Refusal("diff compares two branches.", "Name both, or one to compare with this. `tree` shows them.")
    left, right = [*(sides or [MAIN]), desk.status.branch][:2]
    desk.reply = diff_parts(desk.campaign.diff(left, right))


def _amend(desk: Desk, rest: str) -> None:
    number = _ENTRY.match(rest)
    line, *options = _AMEND_OPTION.split(rest[number.end() :] if number else rest)
    given = list(zip(options[::2], map(_without_outer_quotes, options[1::2]), strict=True))
    edits = list(_edits(int(number[1]) if number else desk.entry, _without_outer_quotes(line), given))
    if not edits:
        raise Refusal("amend needs a correction.", "For example: `amend 41 roll=3`, or `amend 41 --drop`.")
    desk.reply = list(amendment_lines(desk.campaign.amend(edits, dry_run="dry-run" in options[::2])))


def _edits(entry: int, line: str, options: list[tuple[str, str]]) -> Iterator[Edit]:
    if line:
        yield Edit(entry, "replace", line)
    for option, text in options:
        if bool(text) == (option in ("drop", "dry-run")):
            takes = "nothing" if text else "a line"
            raise Refusal(f"--{option} takes {takes} after it.", f"The form is `amend {COMMANDS['amend'].form}`.")
        if option == "also":
            yield Edit.read(text)
        elif option != "dry-run":
            yield Edit(entry, "drop" if option == "drop" else "before" if option == "before" else "after", text)


def _without_outer_quotes(text: str) -> str:
    """A hint quotes a line as a shell needs it, and may be copied here."""
    text = text.strip()
    return text[1:-1] if text[:1] in ("'", '"') and text[1:].find(text[0]) == len(text) - 2 else text


def _why(desk: Desk, subject: str) -> None:
    desk.reply = list(explanation_lines(explain(desk.campaign, unquoted(subject) or str(desk.entry))))


def _find(desk: Desk, text: str) -> None:
    desk.reply = list(found_lines(desk.campaign, unquoted(text)))


def _odds(desk: Desk, line: str) -> None:
    from ..chances import odds_lines

    whole = desk.shorthand.whole(line)
    desk.reply = list(odds_lines(desk.campaign.odds(whole, at=desk.entry or None)))


def _dice(desk: Desk, who: str) -> None:
    modes: tuple[Physical, ...] = get_args(Physical)
    desk.physical = modes[modes.index(_DICE.read(who)) if who else (modes.index(desk.physical) + 1) % len(modes)]
    desk.notice = [plain(_DICE_NOTICES[desk.physical])]


def _status(desk: Desk, _: str) -> None:
    from ..board import pieces

    desk.reply = [pieces(desk.status)]


def _help(desk: Desk, line: str) -> None:
    forms = {f"{name} {command.form}".strip(): command.help for name, command in COMMANDS.items()}
    desk.reply = list(verb_at_hand(desk, line) if line and not command_in(desk, line) else overview(desk, forms))


def _quit(desk: Desk, _: str) -> None:
    desk.leaving = True


COMMANDS = {
    "undo": ScreenCommand(_undo, "[COUNT]", "Takes back the last line, or a whole amend."),
    "redo": ScreenCommand(_redo, "[COUNT]", "Restores what undo took back."),
    "amend": ScreenCommand(
        _amend,
        "[N] [LINE] [--drop] [--before LINE] [--then LINE] [--dry-run]",
        "Corrects an entry, by default the one in view. Keys alone patch it.",
    ),
    "why": ScreenCommand(_why, "[N|NAME]", "Explains an entry, by default the one in view, or a piece."),
    "odds": ScreenCommand(_odds, "LINE", "The chance of each result. Nothing is written."),
    "find": ScreenCommand(_find, "TEXT", "The entries about a piece, an item or a word."),
    "status": ScreenCommand(_status, "", "Every piece, with nothing cut short."),
    "branch": ScreenCommand(_branch, "[NAME] [--at N]", "Forks a what-if, by default from the entry in view."),
    "switch": ScreenCommand(_switch, "[NAME]", f"Goes to a branch, by default {MAIN}."),
    "promote": ScreenCommand(_promote, "[NAME]", f"Makes a what-if, by default this one, the new {MAIN}."),
    "diff": ScreenCommand(_diff, "[A] [B]", f"Compares two branches, by default {MAIN} and this one."),
    "tree": ScreenCommand(_tree, "", "Draws every branch."),
    "dice": ScreenCommand(_dice, "[none|players|all]", "Whose rolls are made with real dice."),
    "help": ScreenCommand(_help, "[VERB]", "The keys and commands, or one verb."),
    "quit": ScreenCommand(_quit, "", "Leaves. Every line is already saved."),
}
