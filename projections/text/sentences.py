"""Each event as a sentence that a GM can read aloud. The events here have names in place of piece ids."""

from collections.abc import Mapping

from ...journal import events as ev
from ...journal.events import Event
from ...journal.pieces import ALLY, AWAY, DOWN, TABLE_SHEET, Labels, Timer
from ...journal.text import counted, listed
from ..board import NO_RULES
from ..board.ladder import Ladder
from ..board.stacks import stack_text
from ..formatting import amount, duration, gauge_text, modifiers_text, spelled, words
from .fog import fog_sentence
from .map import map_sentence

ENDED = "ended"
"""The outcome of an encounter that the GM ended without naming one."""

_TABLE_CONDITIONS = {
    AWAY: ("is away", "is back"),
    DOWN: ("goes down", "is up again"),
    ALLY: ("is on the party's side", "is no longer on the party's side"),
}
_ARRIVALS = {"pc": "joins the party", "npc": "enters the scene", "token": "is placed"}


def sentence(event: Event, labels: Labels) -> str:
    """Empty for an event with nothing to say."""
    text = (
        _action(event)
        or _value(event, labels)
        or _fight(event)
        or _cast(event)
        or _course(event)
        or map_sentence(event)
        or fog_sentence(event)
    )
    cause = getattr(event, "cause", "")
    return f"{text[:-1]} ({cause})." if text and cause else text


def condition_phrases(condition: str, labels: Labels) -> tuple[str, str]:
    """What is said when it begins and when it ends. An encounter's labels can be older than a condition."""
    plain = (f"is {words(condition)}", f"is no longer {words(condition)}")
    return labels.conditions.get(condition) or _TABLE_CONDITIONS.get(condition, plain)


def towards(state: str, labels: Labels) -> str:
    """What a PC is to an NPC, up to the NPC's name: "hidden from"."""
    return labels.towards.get(state) or f"{words(state)} to"


def known_phrases(known_by: Mapping[str, str], labels: Labels) -> list[str]:
    """As in "hidden from Cook and Guard": the most exposed state first, and never the best hidden."""
    groups = {state: [npc for npc in known_by if known_by[npc] == state] for state in Ladder.of(labels)[:0:-1]}
    return [f"{towards(state, labels)} {listed(npcs)}" for state, npcs in groups.items() if npcs]


def _action(event: Event) -> str:
    match event:
        case ev.Acted(piece, _, phrase, others, link):
            parts = (piece, phrase, link if others else "", listed(others))
            return f"{' '.join(filter(None, parts))}."
        case ev.Resolved(piece, phrase):
            return f"{piece} {phrase}." if piece else f"{phrase}."
        case ev.Rolled():
            return _roll(event)
        case ev.Compared():
            return _comparison(event)
        case ev.ChoiceChanged(piece, choice) if choice:
            return f"{piece}: {choice.prompt}"
        case ev.Noted(text) | ev.Remarked(text):
            return text
        case ev.Featured(line, featured):
            return f"The recap will {'feature' if featured else 'leave out'} “{line}”."
        case ev.Disclosed(sentences):
            return f"It comes out: {' '.join(sentences)}"
        case ev.Overruled(how, what, because):
            text = f"The GM sets {what}." if how == "set" else f"The GM overrules this: {what}"
            return f"{text} Because: {because}" if because else text
        case _:
            return ""


def _roll(roll: ev.Rolled) -> str:
    parts: list[str] = []
    if roll.called not in (None, roll.total):
        parts.append(f"called {roll.called}")
    if faces := ", ".join(map(str, roll.faces)):
        parts.append(faces if roll.unit else f"{roll.dice}: {faces}")
    if added := modifiers_text(modifier for modifier in roll.modifiers if not modifier.dice):
        parts.append(added)
    purpose = f" for {roll.purpose}" if roll.purpose else ""
    detail = f" ({'; '.join(parts)})" if parts else ""
    return f"{roll.piece or 'The GM'} rolls {amount(roll.total, roll.unit)}{purpose}{detail}."


def _comparison(event: ev.Compared) -> str:
    theirs = f"{event.other}'s {event.other_label}" if event.other else f"the {event.other_label}"
    verdict = "wins" if event.won else "loses"
    tie = f" {event.rule}" if event.total == event.other_total else ""
    return f"{event.piece}'s {event.label} of {event.total} {verdict} against {theirs} of {event.other_total}.{tie}"


def _value(event: Event, labels: Labels) -> str:
    match event:
        case ev.PoolChanged(piece, pool, before, after):
            count = counted(after, *labels.units.get(pool, (words(pool), words(pool))))
            return f"{piece} is {'up' if after > before else 'down'} to {count}."
        case ev.MeterMoved(meter, before, after, filled=filled):
            full = ", and is full" if filled else ""
            return f"{words(meter).capitalize()} {'rises' if after > before else 'falls'} to {after}{full}."
        case ev.Untracked(piece, name):
            whose = f"{piece}'s {words(name)}" if piece else words(name).capitalize()
            return f"{whose} is no longer tracked."
        case ev.Paid(piece, other, pool, paid):
            return f"{piece} gets {paid} {words(pool)} from {other}."
        case ev.Tracked(piece, name, gauge):
            if piece:
                return f"{piece} has {gauge_text(gauge)} {words(name)}."
            return f"{words(name).capitalize()} stands at {gauge_text(gauge)}."
        case ev.StateChanged(piece, _, ""):
            return f"{piece} is {labels.secret_as}."
        case ev.StateChanged(piece, _, after):
            phrases = (states[after] for states in labels.states.values() if after in states)
            return f"{piece} is {next(phrases, words(after))}."
        case ev.ConditionChanged(piece, condition, held):
            begins, ends = condition_phrases(condition, labels)
            return f"{piece} {begins if held else ends or f'is no longer {words(condition)}'}."
        case ev.NoticeChanged(piece, other, noticed):
            return f"{other} has noticed {piece}." if noticed else f"{other} loses track of {piece}."
        case ev.KnownChanged(piece, others, state) if state:
            return f"{piece} is {towards(state, labels)} {listed(others)}."
        case ev.StatSet(piece, sheet, stat, _, after):
            key = words(stat) if sheet in (labels.rules, TABLE_SHEET) else f"{sheet}.{stat}"
            return f"{piece}'s {key} is now {spelled(after)}."
        case ev.BearingSet(piece, other, bearing):
            distance = "" if bearing.distance is None else f", at distance {bearing.distance}"
            return f"{piece} is {'in' if bearing.sight else 'out of'} sight of {other or 'the party'}{distance}."
        case ev.ItemMoved():
            return _loot(event)
        case _:
            return ""


def _fight(event: Event) -> str:
    match event:
        case ev.Seated(piece, seat):
            return f"{piece} {'joins' if seat else 'leaves'} the turn order."
        case ev.TurnBegan(str(piece)):
            return f"It is {piece}'s turn."
        case ev.OrderCleared():
            return "The turn order ends."
        case ev.WoundsShown(piece, str(wounds)):
            return f"{piece} {'is' if wounds == DOWN else 'looks'} {wounds}."
        case ev.TimerSet(_, condition, Timer() as timer, minutes):
            length = f"for {duration(minutes)}" if minutes else f"until {_ending(timer)}"
            return f"“{words(condition)}” lasts {length}."
        case _:
            return ""


def _ending(timer: Timer) -> str:
    if timer.round is None:
        return f"the {'end' if timer.through_turn else 'start'} of {timer.other}'s next turn"
    return f"{timer.other}'s turn in round {timer.round}" if timer.other else f"round {timer.round} begins"


def _loot(event: ev.ItemMoved) -> str:
    item = event.after or event.before
    name = stack_text(f"“{item.name}”", item.count) if item else ""
    if event.piece == event.other:
        return f"{event.piece} turns out to have {name}."
    if event.piece and event.other:
        return f"{event.piece} gets {name} from {event.other}."
    if event.piece:
        return f"{event.piece} gets {name}."
    if event.left:
        return f"{event.other} parts with {name}, and has {event.left} left."
    return f"{event.other} no longer has {name}."


def _cast(event: Event) -> str:
    match event:
        case ev.Joined(piece, record):
            how = "disguised as" if record.secret else "known to players as"
            disguise = f", {how} {record.known_as}" if record.known_as else ""
            return f"{piece} {_ARRIVALS[record.kind]}{disguise}."
        case ev.Left(piece):
            return f"{piece} leaves the scene."
        case ev.Renamed(_, before, after):
            renamed = f"{before} is now known as {after}." if before != after else ""
            return f"{renamed} {_what_players_see(event)}".strip()
        case _:
            return ""


def _what_players_see(event: ev.Renamed) -> str:
    """Empty if they see nobody and no disguise waits, or if a rename in the open has said it all."""
    seen = event.seen_after
    if seen is None:
        return event.disguise and f"Players will see {event.after} as {event.disguise}."
    when = "still" if seen == event.seen_before else "now"
    if seen != event.after:
        return f"Players {when} see {event.after} as {seen}."
    if event.seen_before in (seen, event.before):
        return ""
    return f"Players now see {event.after}."


def _course(event: Event) -> str:
    match event:
        case ev.SessionBegan(session):
            title = f": “{session.title}”" if session.title else ""
            return f"Session {session.number} begins{title}."
        case ev.EncounterStarted(name, _, labels):
            rules = "" if labels.rules == NO_RULES else f", under the {labels.rules} rules"
            return f"“{name}” begins{rules}."
        case ev.EncounterEnded(None):
            return "The encounter goes on."
        case ev.EncounterEnded(outcome):
            return "The encounter ends." if outcome == ENDED else f"The encounter ends: {outcome}."
        case ev.RoundBegan(number):
            return f"Round {number} begins."
        case ev.PhaseChanged(_, after):
            return f"The {after} phase begins."
        case ev.TimePassed(before, after):
            return f"Time passes: {duration(after - before)}."
        case _:
            return ""
