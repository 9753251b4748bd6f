"""`why`: the dice, the modifiers and the rule behind an entry or a piece's present state, and a piece's card."""

from itertools import islice

from msgspec import Struct

from ...journal import events as ev
from ...journal.entries import Lineage
from ...journal.errors import Refusal
from ...journal.events import Event
from ...journal.journal import Journal
from ...journal.pieces import Piece
from ...journal.text import listed, near_misses
from ...projections.board import Board
from ...projections.board.ladder import Ladder
from ...projections.board.turn_order import time_left, up_next
from ...projections.formatting import gauge_text, modifiers_text, spelled, words
from ...projections.history.disclosures import Disclosures
from ...projections.history.indexing import search_index
from ...projections.history.namings import bearers_of
from ...projections.history.replay import board_at
from ...projections.history.timeline import Beat, tell
from ...projections.text.sentences import known_phrases, sentence
from ..language.grammar import KIND_NAMES
from ..language.names import Names
from ..language.words import ambiguous
from ..odds import Likelihood, likelihood, percent
from ..play.lookback import Lookback
from ..play.referee import looking_at, verb_of
from .card import Card, card_of

_FARTHEST_LOOK = 2_000


class Point(Struct):
    text: str
    details: list[str]
    secret: bool


class Reason(Struct):
    entry: int
    line: str
    explains: list[str]
    """When a piece is being explained, which of its present values this entry gave it."""
    rule: str
    points: list[Point]
    events: list[dict[str, object]]
    chance: str | None
    """How likely its result was, as a fraction, if it rolled any dice."""


class Explanation(Struct):
    subject: str
    summary: list[str]
    reasons: list[Reason]
    card: Card | None = None
    """The piece's card, if the subject is a piece."""


def explain_entry(journal: Journal, lineage: Lineage, number: int) -> Explanation:
    return Explanation(f"Entry {number}", [], [_reason(journal, lineage, journal.entries.named(number).number, [])])


def explain_piece(journal: Journal, lineage: Lineage, board: Board, typed: str) -> Explanation:
    piece = _meant(journal, lineage, board, typed)
    card = card_of(journal, lineage, board, piece)
    if not card.here:
        return Explanation(piece.name, [f"{piece.name}: {KIND_NAMES[piece.kind]}, not on the board."], [], card)
    pools = {pool: gauge for pool, gauge in piece.pools.items() if pool not in board.labels.per_turn}
    values = {
        "state": piece.state and f"state {words(piece.state)}",
        **{npc: state for npc, state in piece.known_by.items() if not Ladder.of(board.labels).is_best(state)},
        **{pool: f"{words(pool)} {gauge_text(gauge)}" for pool, gauge in pools.items()},
        **{condition: words(condition) for condition in piece.conditions},
        **{held: f"{words(held)} {time_left(timer, board)}" for held, timer in piece.timers.items()},
    }
    wanted, start = ({key: text for key, text in values.items() if text}, journal.entries.get(lineage.head).start)
    summary = [
        f"{piece.name}: {', '.join(_in_words(wanted, piece, board)) or 'no state'}.",
        *_place_in_order(board, piece),
    ]
    summary += _sheet(journal, lineage, board, piece)
    reasons: list[Reason] = []
    about = (entry for entry, _ in search_index(journal).newest_first("piece", piece.id) if entry in lineage)
    for number in islice(about, _FARTHEST_LOOK):
        if number < start:
            wanted = {key: text for key, text in wanted.items() if key in piece.pools and piece.pools[key].lasting}
        if not wanted:
            break
        events = [
            event for event in journal.entries.get(number).decode_events() if getattr(event, "piece", None) == piece.id
        ]
        if explains := {key: wanted.pop(key) for event in events for key in _changes(event, wanted) if key in wanted}:
            reasons.append(_reason(journal, lineage, number, _in_words(explains, piece, board)))
    if wanted:
        summary.append(f"Unchanged since the encounter began: {', '.join(_in_words(wanted, piece, board))}.")
    return Explanation(piece.name, summary, reasons[::-1], card)


def _in_words(values: dict[str, str], piece: Piece, board: Board) -> list[str]:
    """The values as phrases. Those keyed by an NPC's id are the piece's states towards NPCs, and are grouped."""
    known_by = {board.piece(key).name: state for key, state in values.items() if key in piece.known_by}
    return [
        *(text for key, text in values.items() if key not in piece.known_by),
        *known_phrases(known_by, board.labels),
    ]


def _meant(journal: Journal, lineage: Lineage, board: Board, typed: str) -> Piece:
    """The piece that a name means. A full name is tried on the board and then in the past, before a shortened one."""
    names, past = Names(board), Lookback(journal, lineage.head)
    if names.is_exact(typed) and names.is_here(typed):
        return names.find(typed)
    is_full_name = any(bearers_of(journal, lineage, typed))
    earlier = past.named(typed) if is_full_name or not names.is_here(typed) else []
    if len(earlier) > 1:
        raise ambiguous(typed, (piece.name for piece in earlier), "the name")
    if earlier:
        return board.pieces.get(earlier[0].id, earlier[0])
    if names.is_here(typed):
        return names.find(typed)
    known = {name for name, entry, _ in search_index(journal).containing("name", "") if entry in lineage}
    near = dict.fromkeys(piece.name for name in near_misses(typed, known) for piece in past.named(name))
    hint = f"Did you mean {listed(near, 'or')}?" if near else "`footfall find TEXT` searches the campaign."
    raise Refusal(f"Nobody here is called “{typed}”, and nobody was before.", hint, word=typed)


def _place_in_order(board: Board, piece: Piece) -> list[str]:
    now = board.encounter
    if now is None or piece.id not in now.order:
        return []
    place = f"{list(now.order).index(piece.id) + 1} of {len(now.order)}, at initiative {now.order[piece.id].initiative}"
    when = " It is their turn." if now.turn == piece.id else " They are next." if up_next(board) is piece else ""
    return [f"Turn order: {place}.{when}"]


def _sheet(journal: Journal, lineage: Lineage, board: Board, piece: Piece) -> list[str]:
    scene = looking_at(board, Lookback(journal, lineage.head))
    given = piece.sheets.get(scene.system.name, {})
    stats = ", ".join(f"{stat} {spelled(board.shown(value))}" for stat, value in given.items())
    readout = scene.system.readout(scene, piece)
    return list(filter(None, (stats and f"Stats: {stats}. The rest are defaults.", readout and f"Now: {readout}.")))


def _changes(event: Event, wanted: dict[str, str]) -> list[str]:
    """Which keys of `wanted` an event set."""
    match event:
        case ev.StateChanged():
            return ["state"]
        case ev.KnownChanged(others=others):
            return list(others)
        case ev.PoolChanged(pool=key) | ev.Tracked(name=key) | ev.ConditionChanged(condition=key):
            return [key]
        case ev.TimerSet(condition=key):
            return [key]
        case ev.Joined(record=record):
            return [key for key in wanted if key == "state" or key in record.pools]
        case _:
            return []


def _reason(journal: Journal, lineage: Lineage, number: int, explains: list[str]) -> Reason:
    entry = journal.entries.get(number)
    command, board = entry.decode_command(), board_at(journal, entry.parent)
    verb = verb_of(command, board)
    events = entry.decode_events()
    likely = likelihood(board, command, events, Lookback(journal, entry.parent))
    step = Disclosures(journal, lineage).marked(tell(entry, events, board))
    shown = (beat for beat in step.beats if beat.text or isinstance(beat.event, ev.Compared | ev.Overruled))
    points = [
        Point(beat.text or sentence(beat.event, board.labels), _details(beat), beat.is_still_secret) for beat in shown
    ]
    points += [Point(_how_likely(likely), [], secret=True)] if likely else []
    rule = f"{verb.name}: {verb.help}" if verb else ""
    chance = str(likely.chance) if likely else None
    return Reason(number, entry.line, explains, rule, points, [beat.json() for beat in step.beats], chance)


def _how_likely(likely: Likelihood) -> str:
    if likely.margin:
        return f"The chance of {likely.of} was about {float(likely.chance):.0%} (sampled, ±{likely.margin:.0%})."
    if not likely.chance:
        return f"With the stats that Footfall has, no dice could have given {likely.of}."
    return f"The chance of {likely.of} was {percent(likely.chance)}."


def _details(beat: Beat) -> list[str]:
    match beat.event:
        case ev.Rolled() as roll:
            pool, sums = ([m for m in roll.modifiers if m.dice is counts] for counts in (True, False))
            how = {"typed": "rolled at the table", "generated": "rolled by Footfall"}[roll.source]
            lines = [
                f"Dice: {roll.dice}{f' ({modifiers_text(pool)})' if pool else ''}, {how}.",
                f"Faces: {', '.join(map(str, roll.faces))}." if roll.faces else "",
                f"Called as {roll.called}, with the piece's own skill." if roll.called is not None else "",
                f"Modifiers: {modifiers_text(sums)}." if sums else "",
                f"Luck: better than {roll.luck}% of such rolls." if roll.luck is not None else "",
            ]
        case ev.Compared() as match:
            lines = [
                f"For {match.piece}: {modifiers_text(match.modifiers)}." if match.modifiers else "",
                f"{match.other_label}: {modifiers_text(match.other_modifiers)}." if match.other_modifiers else "",
                f"Rule: {match.rule}" if match.total != match.other_total else "",
                f"Before the dice fell, {match.piece} had a {match.chance:.0%} chance."
                if match.chance is not None
                else "",
            ]
        case ev.PoolChanged(before=before, after=after) | ev.MeterMoved(before=before, after=after):
            lines = [f"It was {before}: a change of {after - before:+}."]
        case _:
            lines = []
    return list(filter(None, lines))
