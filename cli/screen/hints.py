"""What the screen says about a line while it is being typed."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from rich.text import Text

from ...engine import Refusal
from ...engine.language.words import quoted
from ...engine.session import Candidates, candidates, hint
from ..output import plain
from .commands import COMMANDS, command_in
from .desk import Desk
from .preview import Question

_KEYS = "F1 help · Tab completes · Ctrl+Z undo · Ctrl+Y redo · PgUp looks back"


class Reading(NamedTuple):
    hint: Text
    question: Question | None = None
    """What to ask the odds of."""


def read(desk: Desk, line: str) -> Reading:
    if desk.asked:
        with suppress(Refusal):
            return Reading(plain(f"→ {desk.asked.key_for(line)}", "cyan").append(f"   {desk.asked.how}", "dim"))
        return Reading(Text(desk.asked.how, "dim"))
    if not line.strip():
        return Reading(Text(f"{_KEYS} · F2 map" if desk.status.map else _KEYS, "dim"))
    name, rest = command_in(desk, line) or ("", line)
    if name and not (name == "odds" and rest):
        return Reading(plain(f"{name} {COMMANDS[name].form}", "cyan").append(f"   {COMMANDS[name].help}", "dim"))
    advice = plain(hint(desk.shorthand, rest + " " * (name != "" and line.endswith(" ")), COMMANDS), "dim")
    try:
        whole = desk.shorthand.whole(desk.answers.get(rest.strip(), rest))
    except Refusal as refusal:
        return Reading(advice or plain("" if desk.fault else refusal.cause, "dim"))
    verb = desk.shorthand.opened(whole)[1].verb
    question = Question(whole, desk.entry) if verb.when == "in play" else None
    return Reading(Text.assemble(plain(f"→ {whole}", "cyan"), "   ", advice), question)


def completions(desk: Desk, line: str) -> Candidates:
    name, rest = command_in(desk, line) or ("", "")
    if desk.asked:
        return Candidates(len(line), [])
    if not name or not (rest or line.endswith(" ")):
        return candidates(desk.shorthand, line, COMMANDS)
    start = line.rindex(rest) if rest else len(line)
    if name in ("odds", "help"):
        found = candidates(desk.shorthand, line[start:])
        return Candidates(start + found.start, found.words)
    partial = line.rpartition(" ")[2]
    words = [word for word in map(quoted, _operands(desk, name)) if word.strip('"').lower().startswith(partial.lower())]
    return Candidates(len(line) - len(partial), words)


def _operands(desk: Desk, command: str) -> Iterable[str]:
    if command in ("switch", "promote", "diff"):
        return desk.campaign.branches()
    if command == "dice":
        return COMMANDS[command].form.strip("[]").split("|")
    return desk.status.pieces if command in ("why", "find", "amend") else ()
