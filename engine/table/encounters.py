"""The course of play: sessions, encounters and time."""

import re
from collections.abc import Sequence

from ...journal import events as ev
from ...journal.commands import Change, Command
from ...journal.errors import Refusal
from ...journal.pieces import Session, Value
from ...journal.text import listed
from ...projections.text.sentences import ENDED
from ..contract import Duration, Flag, Scene, System, Text, verb
from ..contract.resolving import LineContext
from ..language.fields import Title, by_name, unknown_key
from ..language.names import Names
from ..language.words import Word, keyword, quoted, split
from ..rules.registry import system_named, system_names
from .assignments import check_outcome_is_open, read_change, with_quoting_hint
from .carry_over import OWN, carried, equipped, outlasting, words_of
from .map.fog import FOG, MAP_FOG, has_own_fog, record_fog_default, setting_of

_A_TURN = re.compile(r"(?:(?:of|the|this|my) |\S+'s )*(?:turn|round)(?: \d+)?")


def _flags_of_rules(words: Sequence[Word]) -> list[str]:
    systems = [system_named(keyword(word.text)) for word in words if keyword(word.key) == RULES.name and word.text]
    return [name for system in systems for name, option in by_name(system.options).items() if isinstance(option, Flag)]


TITLE = Title("title", "What the evening is called.")
NAME = Title("name", "What the encounter is called.", _flags_of_rules, required=True)
RULES = Text("rules", "The rule system, or `none`.")
OUTCOME = Title("outcome", "How it ended, for the recap.")
TIME = Duration("time", 0, "How much game time passes.", required=True)


@verb(places=(TITLE,), rolls=False, when="any time")
def session(scene: Scene) -> None:
    """Begins an evening's play. An open encounter, even a pending choice, carries on."""
    board = scene.board
    first = 2 if board.encounter else 1  # play before any `session` line was session 1
    number = board.session.number + 1 if board.session else first
    scene.emit(ev.SessionBegan(Session(number, scene[TITLE], scene.secret)))


@verb(
    places=(NAME,),
    keys=(RULES, FOG, MAP_FOG),
    open_keys="option",
    rolls=False,
    when="any time",
    resolve=record_fog_default,
)
def start(scene: Scene) -> None:
    """Begins an encounter in round 1, ending any open one. PCs, loot and campaign meters carry over."""
    if not scene[RULES]:
        raise Refusal("start needs a rule system.", f"Add rules={listed(system_names(), 'or')}.")
    board, system = scene.board, system_named(keyword(scene[RULES]))
    if scene[NAME] in by_name(system.options):
        raise Refusal(
            f"“{scene[NAME]}” is an option, and the name is missing.", "Give the name first.", word=scene[NAME]
        )
    options = _options(scene, system)
    wait_for_choices(scene)
    if board.encounter and not board.encounter.outcome:
        scene.finish(ENDED)
    pcs = [outlasting(pc, scene.system, board.minutes) for pc in board.pieces.values() if pc.kind == "pc"]
    party = [equipped(pc, system, options) for pc in pcs]
    meters = carried(board.meters, {m.name: m.gauge({}, options) for m in system.meters}, words_of(system, None))
    number = board.encounter.number + 1 if board.encounter else 1
    scene.system = system
    scene.emit(
        ev.EncounterStarted(
            name=scene[NAME],
            number=number,
            labels=system.labels,
            phase=system.phases[0],
            options=options,
            party=tuple(party),
            meters=meters,
            session=board.session,
            secret=scene.secret,
            fog=setting_of(scene.command, system),
        )
    )
    for pc in board.pieces.values():  # this includes PCs who are away, since they can come back at any time
        system.on_join(scene, pc)
    for name in dict.fromkeys(name for gauges in (meters, *(pc.pools for pc in party)) for name in gauges):
        if name.startswith(OWN):
            scene.remark(f"These rules use the word “{name.removeprefix(OWN)}”, so yours is {name} in this encounter.")
    on_defaults = [pc.name for pc in board.present("pc") if not pc.sheets.get(system.name)]
    if on_defaults and system.sheet("pc").stats:
        scene.remark(f"On default {system.name} stats: {listed(on_defaults)}. `set NAME stat=value` changes them.")


@verb(keys=(TIME,), rolls=False)
def wait(scene: Scene) -> None:
    """Passes game time."""
    now = scene.encounter.minutes
    scene.emit(ev.TimePassed(now, now + scene[TIME]))
    scene.system.on_wait(scene)


def _check_not_a_turn(command: Command, context: LineContext) -> None:
    """Refuse `end turn`, `end of round` and `end Vex` as slips. An outcome in quotes, or after its key, is meant."""
    outcome, board = OUTCOME.of(command.values), context.board
    if command.force or not all(word.folded for word in split(context.line.text)):
        return
    named = Names(board).begun(keyword(outcome).removesuffix(" turn"))
    if _A_TURN.fullmatch(keyword(outcome)) or any(piece.id in board.pieces for piece in named):
        hint = "`next` or `NAME done` ends a turn, and `round` ends the round. If it is the outcome, put it in quotes."
        raise Refusal(f"That would end the whole encounter, with the outcome “{outcome}”.", hint)


@verb(places=(OUTCOME,), keys=(OUTCOME,), in_full=True, rolls=False, when="any time", resolve=_check_not_a_turn)
def end(scene: Scene) -> None:
    """Ends the encounter. After an ending by the rules, it keeps their outcome unless given another."""
    if scene.encounter.outcome == ENDED and not scene[OUTCOME]:
        raise Refusal("The encounter has already ended.", 'Begin the next with `start "Name" rules=SYSTEM`.')
    if scene[OUTCOME]:
        check_outcome_is_open(scene)
    wait_for_choices(scene)
    scene.finish(scene[OUTCOME] or scene.encounter.outcome or ENDED)


def wait_for_choices(scene: Scene) -> None:
    for key, choice in scene.board.choices.items():
        name = scene.board.pieces[key].name
        answers = listed((f"`{quoted(name)} {answer}`" for answer in choice.answers), "or")
        scene.refuse(f"{name} has a choice to make first.", f"Answer with {answers}.")


def _options(scene: Scene, system: System) -> dict[str, Value]:
    """The encounter's options. Every house rule is stored, so that a later change of its default does not affect it."""
    fields = by_name(system.options)
    options = {f.name: f.default for f in system.options if f.house and isinstance(f.default, int | str)}
    own_fog = [Change(FOG.name, scene[FOG])] if scene[FOG] and has_own_fog(system) else []
    for change in (*own_fog, *scene.command.changes):
        if change.key not in fields:
            raise with_quoting_hint(unknown_key(change.key, f"rules={system.name}", fields), change)
        options[fields[change.key].name] = read_change(fields[change.key], change, None)
    return options
