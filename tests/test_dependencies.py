"""Each shortcut that reuses a result agrees with working that result out afresh.

A shortcut rests on a list of what the result depends on. These tests change one field of a board at a time. They find
the fields from the structs themselves, so a list that misses a field fails here, even if that field is added later.
"""

import shutil
from collections import defaultdict
from contextlib import suppress
from random import Random

import pytest
from evenings import SYSTEMS, play_evening
from msgspec.structs import asdict

from footfall.engine import Campaign, Refusal
from footfall.engine.fog import looks_alike, with_fog, without_fog
from footfall.engine.history.amend.older_rules import still_fit
from footfall.engine.language.scripts import Line
from footfall.engine.play.referee import resolve, system_of
from footfall.engine.simulation.runner import CommandCache
from footfall.journal import events as ev
from footfall.projections.board import Board
from footfall.projections.board.folds import FOLDS
from footfall.projections.players.view import PublicBoards, public_board
from support import FIXTURES

EXTRA_LINES = """
start Yard rules=tokens
map 9x2
wall 4,0 4,2
door 4,0 4,1
add pc Ash at=0,0 hp=5
add npc Archer at=8,1
add npc Owl at=2,1
Archer init roll=20
Ash init roll=10
next
force Archer attack Ash
next
mark Ash dazed for=2r
mark Ash dazed for=3r
secret mark Ash cursed
reveal cursed
force Archer attack Ash
next
rename Owl Hawk
set Ash noticed_by=Hawk
remove Hawk
force place Ash 3,0
force Ash open
force place Ash 1,0
hurt Ash 5
heal Ash 5
"""


class Play:
    """A journal's lines, each with the board before it, and every value that each field had along the way."""

    def __init__(self, campaign):
        entries = campaign._journal.entries
        self.lines, self._values, board = [], defaultdict(list), Board()
        for entry in entries.read(entries.lineage(campaign.status().entry)):
            self.lines.append((entry, board))
            board = folded(board, *entry.decode_events())
            for (part, _, field), value in fields_of(board).items():
                if value not in self._values[part, field]:
                    self._values[part, field].append(value)

    def alterations(self, board, random):
        """The board with one field changed to a value that it has elsewhere in the journal, for each of its fields."""
        for (part, key, field), value in fields_of(board).items():
            if field != "id" and (others := [other for other in self._values[part, field] if other != value]):
                yield f"{part}.{field}", with_field(board, (part, key, field), random.choice(others))


def folded(board, *events):
    board = board.copy()
    for event in events:
        FOLDS.get(type(event), lambda *_: None)(board, event)
    return board


def parts_of(board):
    pieces = {(part, key): piece for part in ("pieces", "gone") for key, piece in getattr(board, part).items()}
    return {("board", None): board, **({("encounter", None): board.encounter} if board.encounter else {}), **pieces}


def fields_of(board):
    fields = {
        (*where, field): value for where, part in parts_of(board).items() for field, value in asdict(part).items()
    }
    return {path: value for path, value in fields.items() if path[2] not in ("pieces", "gone", "encounter")}


def with_field(board, path, value):
    board = board.copy()
    board.gone = {key: piece.__copy__() for key, piece in board.gone.items()}
    setattr(parts_of(board)[path[:2]], path[2], value)
    return board


@pytest.fixture(scope="module", params=["format-2", "extra", *SYSTEMS])
def play(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("dependencies") / "played.footfall"
    if request.param == "format-2":  # it holds every type of event
        shutil.copy(FIXTURES / "format-2.footfall", path)
    with Campaign.open(path) if path.exists() else Campaign.create(path, seed=0) as campaign:
        if request.param == "extra":
            campaign.run(EXTRA_LINES, tell=0)
        elif request.param in SYSTEMS:
            play_evening(campaign, SYSTEMS.index(request.param), length=25)
        return Play(campaign)


def test_stored_events_do_not_fit_a_board_that_differs_in_what_they_overwrite(play):
    missed = set()
    for entry, board in play.lines:
        for event in entry.decode_events():
            before, board = board, folded(board, event)
            # An amend works the fog out again, and a new encounter is meant to clear the board.
            if isinstance(event, ev.FogEvent | ev.EncounterStarted):
                continue
            was = fields_of(before)
            for path, value in fields_of(board).items():
                is_the_players_view = path[2] == "fog" or (path[0] == "encounter" and path[2].startswith("known_"))
                if path in was and was[path] != value and not is_the_players_view:
                    other = with_field(before, path, value)
                    if still_fit([event], before, other) and not survives(other, event, board):
                        missed.add((type(event).__name__, path[2]))

    assert missed == set()


def survives(altered, event, expected):
    """Whether the event fits the altered board and leaves the alteration to be seen, as one that only adds does."""
    try:
        return folded(altered, event) != expected
    except LookupError:
        return False


@pytest.mark.slow
def test_the_party_sees_the_same_of_a_line_on_boards_that_look_alike(play):
    random, missed = Random(0), set()
    for entry, board in play.lines:
        command, events = entry.decode_command(), without_fog(entry.decode_events())
        seen = with_fog(board, command, events, system_of(board))
        for field, other in play.alterations(board, random) if board.fog and board.fog.begun else ():
            with suppress(LookupError):  # the line could not have been played on that board
                if looks_alike(board, other) and with_fog(other, command, events, system_of(other)) != seen:
                    missed.add(field)

    assert missed == set()


def test_the_players_board_is_not_reused_after_a_change_that_shows(play):
    random, missed = Random(0), set()
    for _, board in play.lines[::-6]:
        for field, other in play.alterations(board, random):
            quick = PublicBoards()
            quick(board)
            with suppress(LookupError):  # the new value names a piece that this board lacks
                if quick(other) != public_board(other):
                    missed.add(field)

    assert missed == set()


@pytest.mark.slow
def test_a_simulation_reads_a_line_again_after_a_change_that_alters_its_meaning(play):
    random, missed = Random(0), set()

    def meaning(read, line, board):
        try:
            return read(Line(line), board, 0)
        except (Refusal, LookupError):
            return None

    for entry, board in play.lines:
        board = with_field(board, ("board", None, "map"), None)
        if entry.decode_command().rules and meaning((cache := CommandCache()).resolve, entry.line, board):
            for field, other in play.alterations(board, random):
                if meaning(cache.resolve, entry.line, other) != meaning(resolve, entry.line, other):
                    missed.add(field)

    assert missed == set()
