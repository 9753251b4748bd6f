"""A journal stored by a release opens whole in every later one."""

import json
import shutil
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import msgspec
import pytest
from msgspec import inspect

from footfall.engine import Campaign, Refusal
from footfall.engine.simulation import Trial
from footfall.journal.commands import Command
from footfall.journal.copies import journals_in
from footfall.journal.events import EncounterStarted, Event
from footfall.journal.operations import OperationKind
from footfall.journal.schema import CACHE_VERSIONS, FORMAT
from footfall.projections.board import Board
from footfall.projections.history.replay import replay
from support import FIXTURES

RELEASED = {
    1: "fcf93537d7d5cd08ede25f6c11828d22da4fc925fbd952e22db44f3e52451399",
    2: "e6b2d211b01f3bdaa52c2358ae39fb3f16ae116a7d4ae820ea6d41244a3fc99f",
}
"""The head hash of each frozen journal, as its own release printed it."""

UNFROZEN = {3: json.loads((FIXTURES / "format-3.jsonl").read_text(encoding="utf-8").partition("\n")[0])["head_hash"]}
"""The same for the format that can still change. `fixtures/format-3.py` makes its journal again."""

HEADS = RELEASED | UNFROZEN

NOTE = {1: 10, 2: 85, 3: 95}
"""An entry of each that is a note, and so can be amended whatever today's rules say."""

PICTURE = "4456fe5301c327ec5b57e26fa3c626098165f045f58b90217db3174559235781"
"""The SHA-256 of the picture in `maps/lodge.uvtt`."""

in_older_formats = pytest.mark.parametrize("number", [number for number in RELEASED if number < FORMAT])
in_format_1 = pytest.mark.parametrize("number", [1])
since_format_2 = pytest.mark.parametrize("number", [2, 3])


def shapes_of(number):
    return json.loads((FIXTURES / f"format-{number}.json").read_text(encoding="utf-8"))


def stored_shapes(journal):
    """The tables, and the JSON of events, commands and snapshots."""
    with closing(sqlite3.connect(journal)) as connection:
        tables = connection.execute("SELECT sql FROM sqlite_master WHERE sql != '' ORDER BY name").fetchall()
    structs = {}
    for kind in inspect.multi_type_info([*get_args(Event), Command, Board]):
        spelled(kind, structs)
    tables = [" ".join(sql.split()) for (sql,) in tables]
    return {"tables": tables, "caches": CACHE_VERSIONS, "types": dict(sorted(structs.items()))}


def spelled(kind, structs):
    """A type in words. Each struct that it holds is added to `structs`."""
    match kind:
        case inspect.StructType():
            name = kind.tag or kind.cls.__name__
            structs[name] = {
                field.encode_name: spelled(field.type, structs) + default_of(field) for field in kind.fields
            }
            return name
        case inspect.UnionType():
            return " | ".join(sorted(spelled(member, structs) for member in kind.types))
        case inspect.LiteralType():
            return " | ".join(sorted(map(repr, kind.values)))
        case inspect.VarTupleType():
            return f"[{spelled(kind.item_type, structs)}, ...]"
        case inspect.TupleType():
            return f"[{', '.join(spelled(item, structs) for item in kind.item_types)}]"
        case inspect.DictType():
            return f"{{{spelled(kind.key_type, structs)}: {spelled(kind.value_type, structs)}}}"
        case _:
            return type(kind).__name__.removesuffix("Type").lower()


def default_of(field):
    if field.required:
        return ""
    default = field.default_factory() if field.default is msgspec.NODEFAULT else field.default
    return f" = {msgspec.json.encode(default).decode()}"


def optional(kind):
    return f"{kind} | none = null"


def test_what_is_stored_changes_only_on_purpose(table):
    """If this fails, see "Changing the format" in `docs/dev/architecture.md`."""
    assert stored_shapes(table.campaign.path) == shapes_of(FORMAT)


@pytest.mark.parametrize("number", RELEASED)
def test_all_that_a_release_stored_still_reads(table, number):
    """A type can gain fields with defaults, and a field can become optional. Nothing can be lost."""
    now = stored_shapes(table.campaign.path)["types"]

    for name, fields in shapes_of(number)["types"].items():
        assert [field for field, kind in fields.items() if now[name][field] not in (kind, optional(kind))] == []
        assert [field for field, kind in now[name].items() if field not in fields and " = " not in kind] == []


@pytest.fixture(params=HEADS)
def number(request):
    return request.param


@pytest.fixture
def frozen(number, tmp_path):
    with Campaign.open(shutil.copy(FIXTURES / f"format-{number}.footfall", tmp_path / "old.footfall")) as campaign:
        campaign.on_notice = (notices := []).append
        campaign.notices = notices
        yield campaign


def test_a_frozen_journal_uses_every_type_of_event_of_its_format(frozen, number):
    used = {event.__struct_config__.tag for step in frozen.log() for event in step.events}

    assert used == {name for name in shapes_of(number)["types"] if name.islower()}


def test_every_type_of_event_is_in_a_frozen_journal():
    """If this fails, see "Changing the format" in `docs/dev/architecture.md`."""
    used = set()
    for number in HEADS:
        with closing(sqlite3.connect(f"{(FIXTURES / f'format-{number}.footfall').as_uri()}?mode=ro", uri=True)) as file:
            used |= {kind for (kind,) in file.execute("SELECT type FROM events")}

    assert used == {kind.__struct_config__.tag for kind in get_args(Event)}


@since_format_2
def test_the_frozen_journal_has_every_system_and_every_move_of_a_branch(frozen, number):
    events = [event for step in frozen.log() for event in step.events]
    _, operations, _ = rows_and_format(frozen.path)

    systems = [event.labels.rules for event in events if isinstance(event, EncounterStarted)]
    assert systems == ["tokens", "opposed", "alert", "states", "dnd", "none", "pf2e"]
    unused = set(get_args(OperationKind)) - {kind for _, kind, *_ in operations}
    assert unused == {2: {"discard", "recover"}, 3: set()}[number]


def opens_whole(campaign, number):
    """It asks nothing of `rules_agree`, since rules get corrected."""
    report = campaign.audit(HEADS[number])

    assert (report.intact.ok, report.replays.ok, report.expected.ok, len(report.amends)) == (True, True, True, 1)
    {1: shows_format_1, 2: shows_format_2, 3: shows_format_3}[number](campaign)


def shows_format_1(campaign):
    vex = campaign.status().pieces["Vex"]

    assert (vex.state, vex.pools["hp"].value, vex.items) == ("undetected", 12, ["Rope"])
    assert campaign.status(at=17).pieces["Vex"].noticed_by == ["Sentry"]
    assert list(campaign.branches()) == ["main", "long night"]
    assert "The guard was bribed." in campaign.recap()
    assert campaign.status(branch="long night").encounter.round == 121
    assert [step.entry for step in campaign.find("bribed")] == [10, 11]


def shows_format_2(campaign):
    vex, orn = (campaign.status().pieces[name] for name in ("Vex", "Orn"))
    assert (vex.state, vex.known_by) == ("observed", {"Ghoul": "hidden", "Wight": "observed"})
    assert (vex.pools["hp"].value, vex.pools["gold"].value, vex.counts) == (12, 56, {"Arrow": 20, "Rope": 1})
    assert (orn.pools["hp"].value, orn.pools["gold"].value, orn.items) == (14, 14, ["Lantern"])
    states = [campaign.status(at=entry).pieces["Vex"].state for entry in (29, 58, 64, 66, 69)]
    assert states == ["detected", "unnoticed", "undetected", "hidden", "hidden"]

    fight = campaign.status(at=36)
    sentry = fight.pieces["Sentry"]
    assert (fight.encounter.turn, fight.encounter.order) == ("Vex", ["Vex", "Sentry", "Orn"])
    assert (sentry.at, sentry.room, sentry.wounds, list(sentry.timers)) == ((5, 1), "Hall", "badly hurt", ["prone"])

    at_the_lock = campaign.status(at=24, players=True)
    assert (list(at_the_lock.pieces), at_the_lock.fog.rows) == (["Vex", "Orn"], ("oooo....",) * 4)
    lodge = campaign.board(at=24).map
    assert [(door.window, door.locked, door.tried) for door in lodge.doors] == [
        (False, True, True),
        (True, False, False),
    ]
    assert lodge.picture.hash == sha256(campaign.picture(PICTURE)).hexdigest() == PICTURE

    assert campaign.branches() == {"main": 85, "long night": 82, "old-main": 83}
    assert campaign.status(branch="long night").pieces["Vex"].pools["hp"].value == 7
    assert "The guard was bribed." in campaign.recap()
    assert [step.entry for step in campaign.find("bribed")] == [18, 19]


def shows_format_3(campaign):
    vex, orn = (campaign.status().pieces[name] for name in ("Vex", "Orn"))
    assert (vex.state, vex.known_by) == ("observed", {"Ghoul": "hidden", "Wight": "observed"})
    assert (vex.counts, orn.items) == ({"Arrow": 20, "Rope": 1}, ["Lantern"])

    market = campaign.board(at=next(step.entry for step in campaign.log() if step.line == "reveal map")).map
    assert ([door.name for door in market.doors], market.last_door) == (["D2", "D4"], 4)
    assert ([(room.id, room.name) for room in market.rooms], market.last_room) == ([(2, "Square")], 2)
    assert [market.wall_id(position) for position in range(len(market.walls))] == [1, 3, 4, 5]
    assert campaign.board(at=24).map.picture.hash == sha256(campaign.picture(PICTURE)).hexdigest() == PICTURE

    assert list(campaign.branches()) == ["main", "long night", "old-main"]
    assert campaign.status(branch="long night").pieces["Vex"].pools["hp"].value == 7
    assert [step.entry for step in campaign.find("bribed")] == [18, 19]


def test_a_frozen_journal_opens_whole(frozen, number):
    opens_whole(frozen, number)


def test_a_frozen_export_opens_whole(number, tmp_path):
    with Campaign.import_(FIXTURES / f"format-{number}.jsonl", tmp_path / "new.footfall") as campaign:
        opens_whole(campaign, number)
        assert campaign.audit().head_hash == HEADS[number]


def test_a_frozen_journal_is_recovered_with_its_head_hash(frozen, number, tmp_path):
    Campaign.recover(frozen.path, tmp_path / "new.footfall")

    with Campaign.open(tmp_path / "new.footfall") as campaign:
        opens_whole(campaign, number)


@in_format_1
def test_old_events_gain_what_they_lack(frozen):
    start = next(step for step in frozen.log() if step.entry == 2).events[0]
    journal = frozen._journal
    replayed = replay(journal, journal.entries.lineage(8), Board())

    assert (start.labels.per_turn, start.labels.out_of_action) == (("actions",), ("ko",))
    assert replayed.labels == frozen.board(at=8).labels == start.labels


def test_reading_trying_and_being_refused_change_no_byte(frozen, number, tmp_path_factory):
    before, elsewhere = frozen.path.read_bytes(), tmp_path_factory.mktemp("elsewhere")

    opens_whole(frozen, number)
    frozen.why("Vex"), frozen.odds("round"), frozen.sessions(), frozen.tree(), frozen.diff("main", "long night")
    frozen.export(elsewhere / "old.jsonl"), frozen.backup(elsewhere / "old.footfall")
    frozen.run("note rain", dry_run=True), frozen.amend(f"{NOTE[number]} note Bribed.", dry_run=True)
    with pytest.raises(Refusal, match="no verb"):
        frozen.do("Vex sneek")

    assert (frozen.path.read_bytes(), list(frozen.path.parent.iterdir()), frozen.notices) == (before, [frozen.path], [])
    assert (elsewhere / "old.jsonl").read_bytes() == (FIXTURES / f"format-{number}.jsonl").read_bytes()


def rows_and_format(path):
    with closing(sqlite3.connect(path)) as connection:
        rows = [connection.execute(f"SELECT * FROM {table}").fetchall() for table in ("entries", "operations")]
        return *rows, connection.execute("PRAGMA user_version").fetchone()[0]


def test_a_frozen_journal_takes_a_new_line_and_keeps_its_rows(frozen, number):
    entries, operations, _ = rows_and_format(frozen.path)

    frozen.do("give Vex Candle")

    after = rows_and_format(frozen.path)
    assert (after[0][:-1], after[1][:-1], after[2]) == (entries, operations, FORMAT)
    assert "Candle" in frozen.status().pieces["Vex"].items
    assert frozen.audit(HEADS[number]).damage is None
    assert bool(frozen.notices) == (number < FORMAT)


@since_format_2
def test_what_was_undone_in_a_frozen_journal_can_be_redone(frozen):
    frozen.redo()

    assert frozen.status().pieces["Vex"].conditions == ("down",)


@in_older_formats
@pytest.mark.parametrize(
    "write",
    [
        lambda campaign: campaign.do("note rain"),
        lambda campaign: campaign.amend(f"{NOTE[rows_and_format(campaign.path)[2]]} note The guard was paid."),
        lambda campaign: campaign.branch("greedy"),
        lambda campaign: campaign.save_run(Trial(["round"], 1), 1, 1, "luck"),
        Campaign.undo,
        Campaign.reindex,
    ],
)
def test_the_first_write_upgrades_keeps_a_copy_and_says_so_once(frozen, number, write):
    entries, operations, _ = before = rows_and_format(frozen.path)

    write(frozen)
    frozen.do("note later")

    after, copy = rows_and_format(frozen.path), frozen.path.with_name(f"old.format-{number}.footfall")
    assert (after[0][: len(entries)], after[1][: len(operations)], after[2]) == (entries, operations, FORMAT)
    assert rows_and_format(copy) == before
    assert len(frozen.notices) == 1 and "every computer" in frozen.notices[0] and copy.name in frozen.notices[0]
    assert frozen.audit(HEADS[number]).damage is None
    assert journals_in(copy.parent) == [frozen.path]


@in_older_formats
def test_an_upgrade_writes_over_no_earlier_copy(frozen, number):
    (earlier := frozen.path.with_name(f"old.format-{number}.footfall")).write_text("from the laptop")

    frozen.do("note rain")

    assert earlier.read_text() == "from the laptop"
    assert rows_and_format(earlier.with_name(f"old.format-{number}-2.footfall"))[2] == number


@in_format_1
def test_play_goes_on_in_a_frozen_journal(frozen):
    assert frozen.status().pieces["Butler"].pools["surprised"].value == 0

    frozen.undo()
    frozen.do("Vex stealth hiding roll=10")

    assert frozen.status().pieces["Butler"].pools["surprised"].value == 1
    assert frozen.status().pieces["Vex"].pools["hidden"].value == 2


def test_two_copies_never_make_a_piece_with_the_same_id(table, tmp_path):
    table.given("add pc Vex").campaign.backup(tmp_path / "laptop.footfall")

    with Campaign.open(tmp_path / "laptop.footfall", seed=0) as laptop:
        for campaign in (table.campaign, laptop):
            campaign.do("add pc Orn")

        assert len(laptop.board().pieces | table.campaign.board().pieces) == 3


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Campaign.create(Path(folder, "new.footfall")) as new:
        shapes = json.dumps(stored_shapes(new.path), indent=1)
    (FIXTURES / f"format-{FORMAT}.json").write_text(f"{shapes}\n", encoding="utf-8")
