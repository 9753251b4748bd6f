"""A person's card: who they are, what they hold, where they were met, what became of them, and their secrets."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from ...journal import events as ev
from ...journal.entries import Lineage
from ...journal.journal import Journal
from ...journal.pieces import Kind, Piece, Value
from ...projections.board import Board
from ...projections.board.stacks import counts_of, stack_text
from ...projections.formatting import gauge_text, words
from ...projections.history.disclosures import Disclosures
from ...projections.history.indexing import plain_term, search_index
from ...projections.history.namings import Naming, bearers_of, namings_of
from ...projections.history.replay import board_at
from ...projections.history.sessions import entries_with
from ...projections.history.timeline import steps
from ...projections.text.sentences import ENDED
from ..language.words import quoted
from .secrets import Secret, UntoldSecrets

STORY_SHOWN = 12
_FARTHEST_LOOK = 500
"""How many of a piece's latest entries are read."""
_DEALINGS = (ev.ItemMoved, ev.Paid, ev.Renamed)
_TITLE_WORD = re.compile(r"\b(?!The\b)[^\W\d_]{3,}\b")


class Meeting(Struct):
    """One stay of a person on the board."""

    entry: int
    date: str
    session: int | None
    session_title: str
    encounter: str | None
    """The encounter's name, or None if no encounter had begun."""
    name: str
    known_as: str | None
    secret: bool
    """Whether players had still not seen the person when the stay ended."""
    fate: list[str]
    """The state that the person was left in, such as "ko" or "left the scene"."""
    outcome: str | None
    """The encounter's outcome, if it was given one."""


class Mention(Struct):
    entry: int
    text: str
    secret: bool


class Card(Struct):
    """What `why NAME` says of a person.

    A PC on the board has no meetings or story, which would be the whole journal.
    """

    name: str
    kind: Kind
    here: bool
    former_names: list[str]
    namesakes: int
    """How many others have had the name."""
    stats: dict[str, dict[str, Value]]
    """The person's stats under each rule system."""
    pools: list[str]
    items: list[str]
    meetings: list[Meeting]
    story: list[Mention]
    """The latest notes that name the person, and the lines in which they gave, got or were renamed."""
    secrets: list[Secret]
    again: str | None
    """The line that brings them back."""


def card_of(journal: Journal, lineage: Lineage, board: Board, piece: Piece) -> Card:
    namings, here = namings_of(journal, lineage, piece), piece.id in board.pieces
    rows = search_index(journal).newest_first("piece", piece.id)
    own = list(islice((number for number, _ in rows if number in lineage), _FARTHEST_LOOK))
    stays = [] if here and piece.kind == "pc" else list(_stays(journal, lineage, piece, namings, own))
    notes = _notes_naming(journal, lineage, piece, namings, stays)
    secrets = UntoldSecrets(journal, lineage, board).about(piece, [*own, *notes])
    told = [number for number in notes if number not in {secret.entry for secret in secrets}]
    namesakes = {*bearers_of(journal, lineage, piece.name)} - {piece.id}
    can_return = not here and next(bearers_of(journal, lineage, piece.name)) == piece.id
    return Card(
        name=piece.name,
        kind=piece.kind,
        here=here,
        former_names=list(dict.fromkeys(naming.name for naming in namings if naming.name != piece.name)),
        namesakes=len(namesakes),
        stats={rules: _stats(stats, journal, own) for rules, stats in piece.sheets.items() if stats},
        pools=[f"{words(pool)} {gauge_text(gauge)}" for pool, gauge in piece.pools.items() if gauge.lasting],
        items=[stack_text(name, count) for name, count in counts_of(piece.items).items()],
        meetings=[_meeting(journal, piece, stay) for stay in stays],
        story=_story(journal, lineage, piece, own, told) if stays else [],
        secrets=secrets,
        again=f"add {piece.kind} {quoted(piece.name)} again" if can_return else None,
    )


def _stats(stats: dict[str, Value], journal: Journal, own: list[int]) -> dict[str, Value]:
    """The stats with names in place of pieces' ids. The names come from the board at the piece's latest entry."""
    board = board_at(journal, own[0]) if any(isinstance(value, str) for value in stats.values()) else Board()
    return {stat: board.shown(value) for stat, value in stats.items()}


def _stays(
    journal: Journal, lineage: Lineage, piece: Piece, namings: list[Naming], own: list[int]
) -> Iterator[Lineage]:
    """Yield the entries of each stay: from an arrival to the end of that encounter, or to the next arrival.

    A PC stays on through later encounters until they are removed.
    """
    arrivals = [naming.entry for naming in namings if isinstance(naming.event, ev.Joined) and naming.event.told]
    starts = entries_with(journal, lineage, "start")
    for arrival, following in zip(arrivals, [*arrivals[1:], lineage.head + 1], strict=False):
        latest = max((number for number in own if arrival <= number < following), default=arrival)
        was_pc = board_at(journal, arrival).pieces[piece.id].kind == "pc"
        later = starts[bisect_right(starts, latest if was_pc else arrival) :]
        yield lineage.between(arrival, min([following, *later[:1]]) - 1)


def _meeting(journal: Journal, piece: Piece, stay: Lineage) -> Meeting:
    opening, closing = board_at(journal, stay.first), board_at(journal, stay.head)
    then = closing.pieces.get(piece.id) or closing.gone.get(piece.id)
    first, session, encounter = opening.pieces[piece.id], opening.session, opening.encounter
    last = closing.encounter
    is_same = (encounter and encounter.number) == (last and last.number)
    fate = _how_left(then, closing) if then else []
    if piece.id not in closing.pieces:
        fate.append("left the scene" if is_same or last is None else f"left in “{last.name}”")
    return Meeting(
        entry=stay.first,
        date=journal.entries.get(stay.first).at[:10],
        session=session and session.number,
        session_title=session.title if session else "",
        encounter=encounter and encounter.name,
        name=first.name,
        known_as=first.known_as or (then and then.known_as) or None,
        secret=(then or first).secret,
        fate=fate,
        outcome=last.outcome if is_same and last and last.outcome != ENDED else None,
    )


def _how_left(piece: Piece, board: Board) -> list[str]:
    state = board.labels.states.get(piece.kind, {}).get(piece.state, words(piece.state))
    return [*filter(None, [state]), *map(words, piece.conditions)]


def _story(journal: Journal, lineage: Lineage, piece: Piece, own: list[int], notes: list[int]) -> list[Mention]:
    def is_dealing(event: ev.Event) -> bool:
        return isinstance(event, _DEALINGS) and event.told and piece.id in ev.pieces_in(event)

    dealings = [e.number for e in journal.entries.read(Lineage.of(own)) if any(map(is_dealing, e.decode_events()))]
    mentions: list[Mention] = []
    latest = steps(journal, Lineage.of(sorted({*dealings, *notes})[-STORY_SHOWN:]))
    for step in map(Disclosures(journal, lineage).marked, latest):
        beats = [beat for beat in step.beats if beat.text and isinstance(beat.event, (ev.Noted, *_DEALINGS))]
        text = " ".join(beat.text for beat in beats)
        mentions += [Mention(step.entry or 0, text, any(beat.is_still_secret for beat in beats))] if text else []
    return mentions


def _notes_naming(
    journal: Journal, lineage: Lineage, piece: Piece, namings: list[Naming], stays: list[Lineage]
) -> list[int]:
    """The entries of the notes that name a piece.

    Its name, or a word of its name, counts anywhere if nobody else has had it. Any other name counts only during the
    piece's stays.
    """
    index, found = search_index(journal), set[int]()

    def is_theirs_alone(text: str) -> bool:
        term = plain_term(text)
        rows = index.containing("name", term) + index.containing("unaccented", term)
        return all(key == piece.id or number not in lineage or not _whole(term).search(t) for t, number, key in rows)

    def look_for(text: str, *, anywhere: bool, as_spelled: bool = False) -> None:
        term = plain_term(text)
        for note, number, _ in index.containing("note", term):
            is_in_reach = number in lineage if anywhere else any(number in stay for stay in stays)
            if is_in_reach and number not in found and _whole(term).search(note):
                events = journal.entries.get(number).decode_events()
                if any(isinstance(e, ev.Noted) and (not as_spelled or text in e.text) for e in events):
                    found.add(number)

    look_for(piece.name, anywhere=not stays or is_theirs_alone(piece.name))
    for word in _TITLE_WORD.findall(piece.name):
        if word != piece.name and word[0].isupper() and is_theirs_alone(word):
            look_for(word, anywhere=True, as_spelled=True)
    for name in {name for naming in namings for name in (naming.name, naming.disguise)} - {piece.name, ""}:
        look_for(name, anywhere=False)
    return sorted(found)


def _whole(term: str) -> re.Pattern[str]:
    """A pattern for the term as a whole word.

    Scripts without letter case often have no spaces, so they match anywhere.
    """
    edge = r"(?<!\w){}(?!\w)" if term != term.upper() else "{}"
    return re.compile(edge.format(re.escape(term)))
