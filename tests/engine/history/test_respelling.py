"""After an amend or a merge, the words in the log name the pieces, doors, rooms and entries that the lines mean."""

import shutil
from random import Random

import pytest
from benchmarks.faults import lines_in

from footfall.engine import Campaign
from footfall.engine.demos import demo_script
from support import Table

HOUSE = (
    *("start House rules=tokens", "map 9x3", "wall 2,0 2,3", "wall 5,0 5,3", "door 5,1 5,2", "room Cellar 8,0"),
    *("add pc Vex hp=9 at=4,1", "add npc Cook hp=9 at=3,0", "add npc Guard x2 hp=9 at=Cellar"),
)
ANOTHER_DOOR, ANOTHER_GUARD = "before 5 door 2,1 2,2", "before 9 add npc Guard x1 hp=9"


def played_afresh(table, tmp_path):
    """The status that the log's lines give when they are typed into a new journal."""
    with Campaign.create(tmp_path / "afresh.footfall", seed=0) as campaign:
        campaign.run("\n".join(lines_in(table.campaign)), tell=0)
        return campaign.status()


@pytest.mark.parametrize(
    ("line", "edit", "now"),
    [
        ("hurt g1 3", ANOTHER_GUARD, 'hurt "Guard 2" 3'),
        ("secret mark v prone until=g1.end", ANOTHER_GUARD, 'secret mark Vex prone until="Guard 2.end"'),
        ("give g1 Key x2", ANOTHER_GUARD, 'give "Guard 2" Key x2'),
        ("rename g1 Bob", ANOTHER_GUARD, 'rename "Guard 2" Bob'),
        ("add npc Twin like=g1", ANOTHER_GUARD, 'add npc Twin like="Guard 2"'),
        ("set Vex noticed_by=Cook,g1", ANOTHER_GUARD, 'set Vex noticed_by="Cook,Guard 2"'),
        ("set Cook partner=g1", ANOTHER_GUARD, 'set Cook partner="Guard 2"'),
        ("place Cook g1", ANOTHER_GUARD, 'place Cook "Guard 2"'),
        ("g1 g2 init g1.roll=3 g2.r=4", ANOTHER_GUARD, '"Guard 2" "Guard 3" init "Guard 2".roll=3 "Guard 3".roll=4'),
        ("v roll 1d6 + 2 d=3", "7 add pc Orn", "Orn roll 1d6 + 2 dice=3"),
        ("hurt all guard 1", "9 add npc Watch x2 hp=9", "hurt all Watch 1"),
        ("hurt c 1", "after 8 add npc Cat", "hurt Cook 1"),
        ("lock D1", ANOTHER_DOOR, "lock D2"),
        ("v open 1", ANOTHER_DOOR, "Vex open D2"),
        ("erase d1", ANOTHER_DOOR, "erase D2"),
        ("route Cook d1 3,0", ANOTHER_DOOR, "route Cook D2 3,0"),
        ("Cook patrol fast cellar", "6 room Wine Store 8,0", 'Cook patrol fast to="Wine Store"'),
        ("set Cook at=cel", "6 room Pantry 8,0", "set Cook at=Pantry"),
    ],
)
def test_a_line_whose_words_would_mislead_is_spelled_again(table, tmp_path, line, edit, now):
    table.given(*HOUSE, line).campaign.amend(edit)

    afresh, amended = played_afresh(table, tmp_path), table.campaign.status()
    assert lines_in(table.campaign)[-1] == now
    assert (afresh.pieces, afresh.map) == (amended.pieces, amended.map)
    assert not table.campaign.audit().disagreements


@pytest.mark.parametrize(
    ("name", "typed"),
    [("Éloïse", "eloise"), ("Sister Ila", "ILA"), ("Town Guard 7", "t7"), ("料理人", "料"), ("??", "?")],
)
def test_every_short_form_of_a_name_is_followed(table, name, typed):
    table.given("start Inn rules=none", f'add npc "{name}" hp=9', f"hurt {typed} 1").campaign.amend("2 add npc Bo hp=9")

    assert lines_in(table.campaign)[-1] == "hurt Bo 1"


def test_every_other_line_keeps_the_gms_own_words(table):
    lines = ["hurt  c 1", "hurt all g 1", "note g1 locks D1", "v open 4,1", "place c cel", "mark v prone until=c.end"]

    table.given(*HOUSE, *lines).campaign.amend([ANOTHER_DOOR, ANOTHER_GUARD])

    assert lines_in(table.campaign)[-len(lines) :] == lines


def test_the_gms_own_words_come_back_when_they_are_right_again(table):
    table.given(*HOUSE, "hurt g1 3").campaign.amend(ANOTHER_GUARD)

    table.campaign.amend(f"drop {table.entry('x1')}")

    assert lines_in(table.campaign)[-1] == "hurt g1 3"


@pytest.mark.parametrize("together", [False, True])
def test_a_patch_goes_to_the_door_that_the_line_meant(table, together):
    table.given(*HOUSE, "lock D1")

    if together:
        table.campaign.amend([ANOTHER_DOOR, "10 secret"])
    else:
        table.campaign.amend(ANOTHER_DOOR)
        table.campaign.amend(f"{table.entry('lock')} secret")

    assert lines_in(table.campaign)[-1] == "secret lock D2"
    assert [door.locked for door in table.campaign.board().map.doors] == [False, True]


def test_a_new_disguise_is_still_given_to_the_disguise(table):
    table.given(*HOUSE, "add npc Mira known_as=Stranger", "rename stran Pedlar").campaign.amend("10 known_as=Monk")

    assert lines_in(table.campaign)[-1] == "rename Monk Pedlar"
    assert table.campaign.status().pieces["Mira"].known_as == "Pedlar"


def test_somebody_from_an_earlier_encounter_gets_their_new_name(table):
    table.given("start Inn rules=none", "secret add npc Spy", "start Road rules=none", "reveal who=Spy")
    table.given("add npc Spy again")

    table.campaign.amend("2 secret add npc Agent")

    assert lines_in(table.campaign)[-2:] == ["reveal who=Agent", "add npc Agent again"]


def test_an_entry_is_named_by_the_number_that_it_has_now(table):
    table.given("note a", "secret note b", "note c", "feature", "reveal 2", "omit #3", "feature 1")

    table.campaign.amend("before 2 note new")

    secret, last = table.entry("note b"), table.entry("note c")
    assert lines_in(table.campaign)[-4:] == ["feature", f"reveal {secret}", f"omit {last}", "feature 1"]
    assert "It comes out: b" in table.told_to_players()
    table.refuses(f"reveal {secret}", "already been told")


def test_a_feature_of_the_last_line_gets_a_number_when_another_comes_between(table):
    table.given(*HOUSE, "hurt g1 3", "feature")

    table.campaign.amend([ANOTHER_GUARD, "after 10 note a"])

    *_, feature = table.campaign.log()
    assert feature.line == f"feature {table.entry('hurt')}"
    assert 'hurt "Guard 2" 3' in feature.text


def test_a_line_that_is_only_spelled_again_is_not_set_aside_by_a_promotion(table):
    table.given(*HOUSE, "hurt g1 3").campaign.branch("more guards")
    table.campaign.amend(ANOTHER_GUARD)

    assert table.campaign.make_main("more guards").set_aside == 0


@pytest.fixture
def copies(table, tmp_path):
    table.given(*HOUSE[:-1])
    other = Table.__new__(Table)
    with Campaign.open(shutil.copy(table.campaign.path, tmp_path / "other.footfall")) as other.campaign:
        yield table, other


def test_a_merge_spells_their_lines_for_our_board_and_later_merges_see_no_conflict(copies):
    ours, theirs = copies
    ours.given("door 2,0 2,1", "add npc Guard x1 hp=9")
    theirs.given("door 2,2 2,3", "lock D2", "add npc Guard x1 hp=9", "hurt g1 3", "secret note a", "reveal 13")

    ours.campaign.merge(theirs.campaign.path)
    theirs.given("heal g1 1")
    again = ours.campaign.merge(theirs.campaign.path)
    back = theirs.campaign.merge(ours.campaign.path)

    assert (again.how, back.how) == ("played after ours", "taken as played")
    for copy in copies:
        assert lines_in(copy.campaign)[-6:] == [
            *("lock D3", "add npc Guard x1 hp=9", 'hurt "Guard 2" 3', "secret note a"),
            *(f"reveal {copy.entry('note a')}", 'heal "Guard 2" 1'),
        ]


def test_a_merges_report_names_their_doors_and_pieces_as_our_board_does(copies):
    ours, theirs = copies
    ours.given("door 2,0 2,1", "add npc Guard x1 hp=9")
    theirs.given("door 2,2 2,3", "lock D2", "add npc Guard x1 hp=9", "hurt g1 3")

    report = ours.campaign.merge(theirs.campaign.path)

    assert report.lines == ["door 2,2 2,3", "lock D3", "add npc Guard x1 hp=9", 'hurt "Guard 2" 3']
    assert ("the other copy's door numbers", "D2", "D3") in [(row.what, row.left, row.right) for row in report.board]


@pytest.mark.parametrize("demo", ["tokens", "alert", "states", "opposed", "dnd", "pf2e", "map"])
def test_after_any_piece_is_renamed_each_line_of_a_demo_can_be_entered_again_as_it_stands(table, demo):
    campaign = table.campaign
    campaign.run(demo_script(demo), tell=0)
    adding = [step for step in campaign.log() if step.line.startswith(("add pc", "add npc"))]

    for step in Random(1).sample(adding, 2):
        _, kind, name, *_ = step.line.split()
        campaign.amend(f"{step.entry} {step.line.replace(f'{kind} {name}', f'{kind} {name[0]}z{name[1:]}')}")
        later = [each for each in campaign.log() if each.entry > step.entry]

        assert campaign.amend([f"{each.entry} {each.line}" for each in later], dry_run=True).board == []
        campaign.undo()
