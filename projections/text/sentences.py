"""Each event as a clause, and so as a sentence that a GM can read aloud.

The events that are given to this module have names in place of piece ids. Those of the map and the fog are in `map.py`.
"""

from collections.abc import Mapping

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.events import Event
from ...journal.pieces import ALLY, AWAY, DOWN, TABLE_SHEET, Labels, Timer
from ...journal.text import counted, listed
from ..board import NO_RULES
from ..board.ladder import Ladder
from ..board.stacks import stack_text
from ..formatting import amount, duration, gauge_text, meter_name, modifiers_text, spelled, words
from .clause import Clause
from .map import fog_clause, map_clause

ENDED = "ended"
"""The outcome of an encounter that the GM ended without naming one."""
THE_GM = "The GM"
"""The subject of a roll that belongs to no piece."""
ARRIVALS = {"pc": "joins the party", "npc": "enters the scene", "token": "is placed"}

_TABLE_CONDITIONS = {
    AWAY: ("is away", "is back"),
    DOWN: ("goes down", "is up again"),
    ALLY: ("is on the party's side", "is no longer on the party's side"),
}


def clause_of(event: Event, labels: Labels) -> Clause | None:
    """What an event says, or None if it has nothing to say."""
    clause = (
        _action(event)
        or _value(event, labels)
        or _fight(event)
        or _cast(event)
        or _course(event)
        or map_clause(event)
        or fog_clause(event)
    )
    cause = getattr(event, "cause", "")
    return replace(clause, cause=cause) if clause and cause else clause


def sentence(event: Event, labels: Labels) -> str:
    """The log's sentence for an event. It is empty if the event has nothing to say."""
    clause = clause_of(event, labels)
    return clause.sentence() if clause else ""


# The rule system's words, which the board, the odds and the recap also use


def condition_phrases(condition: str, labels: Labels) -> tuple[str, str]:
    """What is said when a condition begins and when it ends. One that the labels do not have gets plain words."""
    plain = (f"is {words(condition)}", f"is no longer {words(condition)}")
    return labels.conditions.get(condition) or _TABLE_CONDITIONS.get(condition, plain)


def towards(state: str, labels: Labels) -> str:
    """The words that stand between a PC's name and an NPC's when the PC is in this state, such as "hidden from"."""
    return labels.towards.get(state) or f"{words(state)} to"


def known_phrases(known_by: Mapping[str, str], labels: Labels) -> list[str]:
    """Phrases such as "hidden from Cook and Guard", with the most exposed state first. The best hidden is left out."""
    groups = {state: [npc for npc in known_by if known_by[npc] == state] for state in Ladder.of(labels)[:0:-1]}
    return [f"{towards(state, labels)} {listed(npcs)}" for state, npcs in groups.items() if npcs]


def pool_units(pool: str, labels: Labels) -> tuple[str, str]:
    """The singular and plural of what a pool counts. Both are the pool's own name unless the rules give others."""
    return labels.units.get(pool) or (words(pool), words(pool))


# Clauses that the story also makes by itself


def deed_clause(act: ev.Acted) -> Clause:
    return Clause.about(act.piece, act.phrase, act.link, act.others)


def outcome_clause(outcome: ev.Resolved) -> Clause:
    return Clause((outcome.piece,) if outcome.piece else (), outcome.phrase, success=outcome.success)


def condition_clause(piece: str, condition: str, labels: Labels) -> Clause:
    """The clause for gaining a condition. A rule's phrase for this need not begin with "is": "will search"."""
    begins, _ = condition_phrases(condition, labels)
    verb, _, state = begins.partition(" ")
    return Clause.being(piece, state) if verb == "is" else Clause((piece,), begins)


def meter_clause(meter: str, level: object, *, rises: bool) -> Clause:
    return Clause((meter_name(meter),), f"{'rises' if rises else 'falls'} to {level}")


# Each kind of event


def _action(event: Event) -> Clause | None:
    match event:
        case ev.Acted():
            return deed_clause(event)
        case ev.Resolved():
            return outcome_clause(event)
        case ev.Rolled():
            return _roll(event)
        case ev.Compared():
            return _comparison(event)
        case ev.ChoiceChanged(piece, choice) if choice:
            return _quoting(f"{piece}: {choice.prompt}")
        case ev.Noted(text) | ev.Remarked(text) if text:
            return _quoting(text)
        case ev.Featured(line, featured):
            return Clause((), f"The recap will {'feature' if featured else 'leave out'} “{line}”")
        case ev.Disclosed(sentences):
            return _quoting(f"It comes out: {' '.join(sentences)}")
        case ev.Overruled(how, what, because):
            text = f"{THE_GM} sets {what}." if how == "set" else f"{THE_GM} overrules this: {what}"
            return _quoting(f"{text} Because: {because}" if because else text)
        case _:
            return None


def _quoting(text: str) -> Clause:
    return Clause((), text, punctuated=True)


def _roll(roll: ev.Rolled) -> Clause:
    parts: list[str] = []
    if roll.called not in (None, roll.total):
        parts.append(f"called {roll.called}")
    if faces := ", ".join(map(str, roll.faces)):
        parts.append(faces if roll.unit else f"{roll.dice}: {faces}")
    if added := modifiers_text(modifier for modifier in roll.modifiers if not modifier.dice):
        parts.append(added)
    purpose = f" for {roll.purpose}" if roll.purpose else ""
    detail = f" ({'; '.join(parts)})" if parts else ""
    return Clause((roll.piece or THE_GM,), f"rolls {amount(roll.total, roll.unit)}{purpose}{detail}")


def _comparison(event: ev.Compared) -> Clause:
    theirs = f"{event.other}'s {event.other_label}" if event.other else f"the {event.other_label}"
    verdict = "wins" if event.won else "loses"
    text = f"{event.piece}'s {event.label} of {event.total} {verdict} against {theirs} of {event.other_total}"
    return _quoting(f"{text}. {event.rule}") if event.total == event.other_total else Clause((), text)


def _value(event: Event, labels: Labels) -> Clause | None:
    match event:
        case ev.PoolChanged(piece, pool, before, after):
            count = counted(after, *pool_units(pool, labels))
            return Clause((piece,), f"is {'up' if after > before else 'down'} to {count}")
        case ev.MeterMoved(meter, before, after, filled=filled):
            moved = meter_clause(meter, after, rises=after > before)
            return replace(moved, result="is full") if filled else moved
        case ev.Untracked(piece, name):
            whose = f"{piece}'s {words(name)}" if piece else meter_name(name)
            return Clause((), f"{whose} is no longer tracked")
        case ev.Paid(piece, other, pool, paid):
            return Clause((piece,), f"gets {paid} {words(pool)}", "from", (other,))
        case ev.Tracked(piece, name, gauge):
            if piece:
                return Clause((piece,), f"has {gauge_text(gauge)} {words(name)}")
            return Clause((), f"{meter_name(name)} stands at {gauge_text(gauge)}")
        case ev.StateChanged(piece, _, ""):
            return Clause.being(piece, labels.secret_as)
        case ev.StateChanged(piece, _, after):
            phrases = (states[after] for states in labels.states.values() if after in states)
            return Clause.being(piece, next(phrases, words(after)))
        case ev.ConditionChanged(piece, condition, True):
            return condition_clause(piece, condition, labels)
        case ev.ConditionChanged(piece, condition):
            return Clause((piece,), condition_phrases(condition, labels)[1] or f"is no longer {words(condition)}")
        case ev.NoticeChanged(piece, other, noticed):
            return Clause((other,), "has noticed" if noticed else "loses track of", "", (piece,))
        case ev.KnownChanged(piece, others, state) if state:
            return Clause((piece,), "is", towards(state, labels), others)
        case ev.StatSet(piece, sheet, stat, _, after):
            key = words(stat) if sheet in (labels.rules, TABLE_SHEET) else f"{sheet}.{stat}"
            return Clause((), f"{piece}'s {key} is now {spelled(after)}")
        case ev.BearingSet(piece, other, bearing):
            distance = "" if bearing.distance is None else f", at distance {bearing.distance}"
            return Clause(
                (piece,), f"is {'in' if bearing.sight else 'out of'} sight of {other or 'the party'}{distance}"
            )
        case ev.ItemMoved():
            return _loot(event)
        case _:
            return None


def _loot(event: ev.ItemMoved) -> Clause:
    item = event.after or event.before
    name = stack_text(f"“{item.name}”", item.count) if item else ""
    taker, giver = event.piece, event.other
    if taker == giver:
        return Clause.about(taker, f"turns out to have {name}")
    if taker:
        return Clause((taker,), f"gets {name}", "from", (giver,) if giver else ())
    if giver and (left := event.left + event.left_unknown):
        return Clause((giver,), f"parts with {name}", result=f"has {left} left")
    return Clause.about(giver, f"no longer has {name}")


def _fight(event: Event) -> Clause | None:
    match event:
        case ev.Seated(piece, seat):
            return Clause((piece,), f"{'joins' if seat else 'leaves'} the turn order")
        case ev.TurnBegan(str(piece)):
            return Clause((), f"It is {piece}'s turn")
        case ev.OrderCleared():
            return Clause((), "The turn order ends")
        case ev.WoundsShown(piece, str(wounds)):
            return Clause.being(piece, wounds) if wounds == DOWN else Clause((piece,), f"looks {wounds}")
        case ev.TimerSet(_, condition, Timer() as timer, minutes):
            length = f"for {duration(minutes)}" if minutes else f"until {_timer_end(timer)}"
            return Clause((), f"“{words(condition)}” lasts {length}")
        case _:
            return None


def _timer_end(timer: Timer) -> str:
    if timer.round is None:
        return f"the {'end' if timer.through_turn else 'start'} of {timer.other}'s next turn"
    return f"{timer.other}'s turn in round {timer.round}" if timer.other else f"round {timer.round} begins"


def _cast(event: Event) -> Clause | None:
    match event:
        case ev.Joined(piece, record):
            how = "disguised as" if record.secret else "known to players as"
            disguise = f", {how} {record.known_as}" if record.known_as else ""
            return Clause((piece,), f"{ARRIVALS[record.kind]}{disguise}")
        case ev.Left(piece):
            return Clause((piece,), "leaves the scene")
        case ev.Renamed(_, before, after):
            renamed = f"{before} is now known as {after}" if before != after else ""
            text = ". ".join(filter(None, (renamed, _what_players_see(event))))
            return Clause((), text) if text else None
        case _:
            return None


def _what_players_see(event: ev.Renamed) -> str:
    """What players see a renamed piece as.

    It is empty for a secret piece that has no disguise, and where players simply learn the new name.
    """
    seen = event.seen_after
    if seen is None:
        return event.disguise and f"Players will see {event.after} as {event.disguise}"
    when = "still" if seen == event.seen_before else "now"
    if seen != event.after:
        return f"Players {when} see {event.after} as {seen}"
    if event.seen_before in (seen, event.before):
        return ""
    return f"Players now see {event.after}"


def _course(event: Event) -> Clause | None:
    match event:
        case ev.SessionBegan(session):
            title = f": “{session.title}”" if session.title else ""
            return Clause((), f"Session {session.number} begins{title}")
        case ev.EncounterStarted(name, _, labels):
            rules = "" if labels.rules == NO_RULES else f", under the {labels.rules} rules"
            return Clause((), f"“{name}” begins{rules}")
        case ev.EncounterEnded(None):
            return Clause((), "The encounter goes on")
        case ev.EncounterEnded(outcome):
            return Clause((), "The encounter ends" if outcome == ENDED else f"The encounter ends: {outcome}")
        case ev.RoundBegan(number):
            return Clause((), f"Round {number} begins")
        case ev.PhaseChanged(_, after):
            return Clause((), f"The {after} phase begins")
        case ev.TimePassed(before, after):
            return Clause((), f"Time passes: {duration(after - before)}")
        case _:
            return None
