import shutil
from random import Random

import pytest
from benchmarks.faults import lines_in

from footfall.engine import Campaign, Refusal
from footfall.engine.contract import Scene
from footfall.engine.demos import demo_script
from footfall.engine.history.amend.edits import Edit, edits_between
from footfall.engine.history.amend.stops import Stopped
from footfall.engine.rules.tokens import rounds
from footfall.journal.events import Rolled
from support import FIXTURES

VAULT = ("start Vault rules=tokens", "add pc Vex stealth=4", "add npc G1 perception=2 alertness=3")
"""G1's Passive Alertness is 2, so a sneak needs 3 Hits."""
YARD = ("start Yard rules=opposed", "add pc Vex", "add npc G1", "add npc G2")


def amend(table, text, line, **options):
    return table.campaign.amend(f"{table.entry(text)} {line}", **options)


def stopped(table, edits):
    before = table.campaign.status(), table.campaign.version, table.campaign.tree()
    with pytest.raises(Stopped) as caught:
        table.campaign.amend(edits)
    assert (table.campaign.status(), table.campaign.version, table.campaign.tree()) == before
    return caught.value


def gets_past(table, edits):
    """The further edits that the stop names, once they have been made."""
    further = stopped(table, edits).edits
    table.campaign.amend(further)
    return list(map(str, further))


def rolls(table):
    events = (event for step in table.campaign.log() for event in step.events)
    return {event.piece: (event.faces, event.source) for event in events if isinstance(event, Rolled)}


def reasons(amendment):
    return [(outcome.old_entry, outcome.why) for outcome in amendment.outcomes]


# Edits


def test_replace_drop_and_insert_are_one_step(table):
    table.given("note a", "note b", "note c")

    table.campaign.amend(["drop 2", "before 1 note 0", "3 note C", "after 3 note d", "after 3 note e"])

    assert lines_in(table.campaign) == ["note 0", "note a", "note C", "note d", "note e"]
    table.campaign.undo()
    assert lines_in(table.campaign) == ["note a", "note b", "note c"]


@pytest.mark.parametrize(
    ("line", "patch", "result"),
    [
        ("Vex sneak past G1 roll=3", "roll=4", "Vex sneak past G1 roll=4"),
        ("Vex sneak past G1 dice=h,h,h,b", "ROLL=4", "Vex sneak past G1 ROLL=4"),
        ("Vex sneak past G1 r=3 g1.roll=1", "G1.roll=2", "Vex sneak past G1 r=3 G1.roll=2"),
        ("Vex sneak past G1 Vex.roll=3", "roll=4", "Vex sneak past G1 roll=4"),
        ("Vex sneak past G1 roll=3", "concentrate", "Vex sneak past G1 roll=3 concentrate"),
        ("secret Vex sneak roll=3", "force roll=4", "force secret Vex sneak roll=4"),
        ("Vex noise level=2 noise.roll=1", "roll=2", "Vex noise level=2 roll=2"),
        ("G1 patrol fast", "slow", "G1 patrol slow"),
        ("add npc Guard x2", "x3", "add npc Guard x3"),
        ('set Vex tokens-=1 because="a slip"', "tokens=2 because=", "set Vex tokens=2"),
        ("roll 2d6 + 1 dice=1,2", "dice=3,4", "roll 2d6 + 1 dice=3,4"),
        ("note two  spaces, a=b", "secret", "secret note two  spaces, a=b"),
        ("note a", "round", "round"),
        ("Vex sneak roll=3", "set suspicion=2", "set suspicion=2"),
    ],
)
def test_keys_flags_and_prefixes_alone_patch_the_old_line(table, line, patch, result):
    table.given(*VAULT, line).campaign.amend(f"4 {patch}")

    assert lines_in(table.campaign)[-1] == result


def test_a_patch_means_the_same_pieces_after_an_amend_has_renumbered_them(table):
    table.given("start Manor rules=alert", "add pc Vex", "add npc Guard x2", "Vex sneak past g1 roll=12")
    table.campaign.amend(["2 add pc Vix", "before 3 add npc Guard x1"])

    amend(table, "sneak", "roll=7")

    assert lines_in(table.campaign)[-1] == 'Vix sneak past "Guard 2" roll=7'
    table.then('"Guard 1.alert=0" "Guard 2.alert=1"')


NAMES_IN_KEYS = [
    ("pf2e", "set Vex known_by.g1=hidden", "Vex.known_by.{}=hidden"),
    ("pf2e", "set Vex known_by.cook,guard_1=hidden", "Vex.known_by.{}=hidden"),
    ("tokens", "set Vex noticed_by=g1", "Vex.noticed_by={}"),
    ("tokens", "set Vex noticed_by=Cook,g1", "Vex.noticed_by=Cook,{}"),
    ("tokens", "set Cook partner=g1", "Cook.stats.partner={}"),
    ("tokens", "add npc Maid partner=g1", "Maid.stats.partner={}"),
]


@pytest.mark.parametrize(("rules", "line", "result"), NAMES_IN_KEYS)
@pytest.mark.parametrize(
    ("edit", "name"), [("4 add npc Watch x2", "Watch 1"), ("before 4 add npc Guard x1", "Guard 2")]
)
def test_a_name_in_a_key_means_the_same_piece_after_an_amend(table, rules, line, result, edit, name):
    table.given(f"start Manor rules={rules}", "add pc Vex", "add npc Cook", "add npc Guard x2", line)

    table.campaign.amend(edit)

    table.then(f'"{result.format(name.lower() if "partner" in line else name)}"')
    assert not table.campaign.audit().disagreements


@pytest.mark.parametrize(("rules", "line"), [case[:2] for case in NAMES_IN_KEYS])
def test_a_name_in_a_key_never_passes_to_another_piece(table, rules, line):
    table.given(f"start Manor rules={rules}", "add pc Vex", "add npc Cook", *["add npc Guard x1"] * 2, line)

    assert "Guard 1 is not on the board" in stopped(table, "drop 4").cause
    with pytest.raises(Refusal, match="no longer mean"):
        table.campaign.amend(["before 4 add npc Guard x1", "6 speed=5"])


def test_a_new_name_is_the_only_change_to_the_board(table):
    table.given("start Manor rules=pf2e", "add pc Vex", "add npc Cook", "set Vex known_by.Cook=hidden")
    table.given("Cook init roll=9", "Vex init roll=2", "next")

    rows = table.campaign.amend("3 add npc Chef").board

    assert [(row.what, row.left, row.right) for row in rows] == [("name", "Cook", "Chef")]


def test_a_line_that_is_moved_keeps_its_piece(table):
    table.given(*VAULT[:2], "round", VAULT[2], "G1 observe")

    table.campaign.amend(["drop 4", f"before 3 {VAULT[2]}"])

    table.then("G1.state=observing")


def test_a_script_can_take_the_place_of_a_line(table, tmp_path):
    (script := tmp_path / "two.txt").write_text("note x\nnote y\n")

    table.given("note a", "note b").campaign.amend(f"1 include {script}")

    assert lines_in(table.campaign) == ["note x", "note y", "note b"]


@pytest.mark.parametrize(
    ("edits", "saying"),
    [
        ([], "nothing to amend"),
        (["99 note x"], "no entry 99"),
        (["4 roll=1", "drop 4"], "Two edits change entry 4"),
        (["4 rol=1"], "Did you mean roll"),
        (["4 dice=h"], "takes 4 faces"),
        (["5 roll=1"], "has no keys"),
        (["after 4 Vax hide"], "Did you mean Vex"),
        ([Edit(4, "replace", "")], "no verb"),
    ],
)
def test_a_slip_in_the_edit_itself_is_refused_as_that(table, edits, saying):
    table.given(*VAULT, "Vex sneak past G1 roll=3", "note a")

    with pytest.raises(Refusal, match=saying) as caught:
        table.campaign.amend(edits)

    assert not isinstance(caught.value, Stopped)
    assert table.campaign.status().entry == 5


def test_an_old_number_is_answered_with_the_new_one_and_the_other_way_round(table):
    table.given("note a", "note b").campaign.amend("1 note A")

    with pytest.raises(Refusal, match="that line is entry 4"):
        table.campaign.amend("drop 2")
    table.campaign.undo()
    with pytest.raises(Refusal, match="that line is entry 2"):
        table.campaign.amend("drop 4")


def test_lines_from_an_editor_are_paired_with_the_ones_that_they_resemble():
    old = [(7, "add npc Ada"), (8, "round"), (9, "note rain")]
    new = ["add npc Bob x2", "add npc Ada perception=3", "round", "end"]

    assert list(map(str, edits_between(old, new))) == ["before 7 add npc Bob x2", "7 add npc Ada perception=3", "9 end"]


# Choices


def test_the_answer_to_a_choice_that_vanishes_is_dropped_and_reported(table):
    table.given(*VAULT, "Vex sneak past G1 roll=2", "Vex spend", "round")

    amendment = table.campaign.amend("4 roll=3")

    assert reasons(amendment) == [(4, "edited"), (5, "choice gone"), (6, "follows from the edit")]
    assert [(row.subject, row.what, row.left, row.right) for row in amendment.board] == [
        ("", "suspicion", "2/8", "1/8"),
        ("Vex", "tokens", "4/5", "5/5"),
        ("G1", "state", "searching", "slow"),
    ]


def test_a_choice_that_appears_on_the_last_line_is_left_to_the_player(table):
    amendment = table.given(*VAULT, "Vex sneak past G1 roll=3", "note quiet").campaign.amend("4 roll=2")

    assert amendment.pending == "Vex: Spend 1 token, escape or accept?"


def test_a_choice_that_appears_is_answered_where_it_arose(table):
    table.given(*VAULT, "Vex sneak past G1 roll=3", "note quiet", "round")

    assert gets_past(table, "4 roll=2") == ["4 roll=2", "after 4 Vex spend"]


def test_so_is_each_that_appears_later(table):
    table.given(*VAULT, *("Vex sneak past G1 roll=3 G1.roll=3", "round") * 2)

    assert gets_past(table, "3 alertness=4") == ["3 alertness=4", "after 4 Vex spend", "after 6 Vex spend"]


def test_so_is_one_from_an_inserted_line(table):
    table.given(*VAULT, "round")

    assert gets_past(table, "before 4 Vex sneak past G1 roll=2")[1:] == ["before 4 Vex spend"]


def test_an_answer_that_can_no_longer_be_paid_for_is_replaced(table):
    table.given(*VAULT, "set Vex tokens=1", "Vex sneak past G1 roll=2", "Vex spend")

    assert gets_past(table, "5 roll=0") == ["5 roll=0", "6 Vex escape"]


# Stops


def test_a_line_that_the_rules_now_refuse_is_named(table):
    table.given(*VAULT, "Vex other", "Vex other")

    assert "Entry 5 (Vex other) no longer holds" in stopped(table, "2 size=huge").cause
    assert gets_past(table, "2 size=huge") == ["2 size=huge", "5 force"]


def test_lines_about_a_dropped_piece_are_all_named(table):
    table.given(*VAULT, "G1 observe", "round", "Vex sneak past G1 roll=9")

    assert gets_past(table, "drop 3") == ["drop 3", "drop 4", "drop 6"]


def test_a_line_can_need_two_remedies(table):
    table.given(*VAULT, "Vex other", "Vex search dice=h,h,b")

    assert gets_past(table, "2 size=huge searching=4")[1:] == ["5 force roll=2"]


def test_lines_are_read_again_under_other_rules(table):
    table.given(*YARD, "Vex sneak past G1 roll=7").campaign.amend("1 rules=alert")

    table.then("G1.alert=1")


# Dice


def test_generated_dice_stay_with_their_rollers_whatever_the_order(table):
    before = rolls(table.given(*YARD, "Vex sneak past G1 G2"))

    amendment = table.campaign.amend(["before 3 add npc G0", "5 Vex sneak past G0 G2"])

    after = rolls(table)
    assert (after["Vex"], after["G2"]) == (before["Vex"], before["G2"])
    assert [text[:2] for text in amendment.outcomes[-1].rolls_needed] == ["G0"]
    assert [text[:2] for text in amendment.outcomes[-1].rolls_unused] == ["G1"]


def test_dice_that_one_amend_left_unused_come_back_with_the_next(table):
    before = rolls(table.given(*YARD, "set G2 perception=20d6", "Vex sneak"))
    table.campaign.amend("before 6 remove G2")
    assert "G2" not in rolls(table)

    table.campaign.amend(f"drop {table.entry('remove')}")

    assert rolls(table) == before


def test_a_pool_that_grows_keeps_its_old_dice_and_says_so(table):
    faces, _ = rolls(table.given(*VAULT, "Vex hide concealment=cover"))["Vex"]

    amendment = table.campaign.amend("2 stealth=6")

    assert rolls(table)["Vex"][0][:4] == faces
    assert len(amendment.outcomes[-1].rolls_needed) == 1


def test_real_dice_are_never_added_to(table):
    table.given(*VAULT, "Vex sneak past G1 dice=h,c,h,b")

    assert gets_past(table, "2 stealth=5") == ["2 stealth=5", "4 roll=4"]
    assert rolls(table)["Vex"] == ((), "typed")


def test_nor_when_the_edited_line_itself_needs_more(table):
    table.given("start Manor rules=alert", "add pc Vex sneaking=2", "add npc G1", "Vex sneak past G1 dice=5")

    assert gets_past(table, "4 quiet") == ["4 quiet roll=7"]


def test_a_retyped_line_keeps_its_real_dice_until_they_are_taken_out(table):
    table.given(*YARD, "Vex sneak past G1 dice=6,5").campaign.amend("5 Vex sneak past G2")
    assert rolls(table)["Vex"] == ((6, 5), "typed")

    amend(table, "sneak", "dice=")

    assert rolls(table)["Vex"][1] == "generated"


def test_a_line_that_is_inserted_several_times_rolls_anew_each_time(table):
    table.given("note a")

    table.campaign.amend(["after 1 roll 30d20"] * 3)

    assert len({step.text for step in table.campaign.log(last=3)}) == 3


def test_a_dry_run_shows_the_dice_that_the_amend_gets(table):
    table.given("note a")
    with Campaign.open(table.campaign.path) as unseeded:
        trial = unseeded.amend("after 1 roll 30d20", dry_run=True)
        assert lines_in(unseeded) == ["note a"]

        assert unseeded.amend("after 1 roll 30d20").outcomes == trial.outcomes


# Earlier encounters


def test_what_a_campaign_carries_forward_follows_the_edit(table):
    table.given(*VAULT, "track Vex hp=9", "give Vex Ring", *YARD[:1], "set Vex hp-=2", "start Roof rules=none")

    table.campaign.amend(["4 hp=12", "5 give Vex Crown"])

    table.then("Vex.hp=10 Vex.items=Crown")


def test_a_new_order_of_the_party_is_carried_forward(table):
    table.given("add pc Vex", "add pc Orn", "start Roof rules=none")

    table.campaign.amend(["drop 1", "after 2 add pc Vex"])

    assert list(table.campaign.status().pieces) == ["Orn", "Vex"]


def test_like_and_again_reach_the_amended_piece(table):
    table.given(*VAULT, "start Roof rules=tokens", "add npc G1 again", "add npc Twin like=G1", "G1 observe")

    table.campaign.amend("3 perception=5")

    assert [table.campaign.status().pieces[name].stats["perception"] for name in ("G1", "Twin")] == [5, 5]
    assert table.campaign.audit().rules_agree.ok


@pytest.fixture
def rounds_now_cost_2(monkeypatch):
    """Call it to change the rules, as an upgrade would."""
    rule = rounds.raise_suspicion
    return lambda: monkeypatch.setattr(rounds, "raise_suspicion", lambda scene, _, *rest: rule(scene, 2, *rest))


def test_a_line_that_the_edit_does_not_touch_stands_as_older_rules_played_it(table, rounds_now_cost_2):
    table.given(*VAULT, "Vex other", "round", "set suspicion+=1", "Vex other")
    rounds_now_cost_2()

    assert reasons(table.campaign.amend("4 Vex dash")) == [(4, "edited"), (7, "follows from the edit")]
    table.then("suspicion=2")


def test_a_line_that_the_edit_touches_is_decided_by_todays_rules(table, rounds_now_cost_2):
    table.given(*VAULT, "set suspicion=1", "round")
    rounds_now_cost_2()

    assert reasons(table.campaign.amend("4 suspicion=3"))[1:] == [(5, "edit and rules")]
    table.then("suspicion=5")


def test_a_line_whose_events_no_longer_fit_is_decided_by_todays_rules(table, monkeypatch):
    table.given(*VAULT, "set suspicion=1", "round")
    monkeypatch.setattr(rounds, "raise_suspicion", lambda *_: None)

    assert reasons(table.campaign.amend("4 suspicion=3"))[1:] == [(5, "rules changed")]
    table.then("suspicion=3")


@pytest.fixture
def rounds_now_refused(monkeypatch):
    def refuse(scene, *_):
        scene.refuse(f"{scene.pcs[0].name} has not acted.")

    return lambda: monkeypatch.setattr(rounds, "raise_suspicion", refuse)


@pytest.mark.parametrize("edit", ["2 stealth=1", "2 add pc Vax stealth=4", "after 3 give Vex Rope"])
def test_a_line_that_todays_rules_refuse_whatever_the_edit_stands(table, rounds_now_refused, edit):
    table.given(*VAULT, "round")
    rounds_now_refused()

    assert len(table.campaign.amend(edit).outcomes) == 1
    table.then("round=2 suspicion=1")


def test_such_a_line_stops_the_amend_if_its_events_no_longer_fit(table, rounds_now_refused):
    table.given(*VAULT, "round")
    rounds_now_refused()

    assert "under today's rules, whatever the edit" in stopped(table, "after 3 set suspicion=2").cause


def test_old_public_events_never_stand_for_a_piece_that_the_edit_makes_secret(table, monkeypatch):
    table.given(*VAULT, "G1 observe")
    monkeypatch.setattr(Scene, "act", lambda scene, *_: scene.refuse("Nobody may."))

    assert "Entry 4" in stopped(table, "3 secret").cause


@pytest.fixture
def saltmarsh(tmp_path):
    with Campaign.open(shutil.copy(FIXTURES / "saltmarsh.footfall", tmp_path)) as campaign:
        yield campaign


@pytest.mark.parametrize("rules", ["today's", "others"])
@pytest.mark.parametrize("entry", [50, 51, 124, 143, 174])
def test_rewording_a_note_in_an_old_journal_changes_nothing_else(saltmarsh, monkeypatch, rules, entry):
    before, board = [step.events for step in saltmarsh.log()], saltmarsh.board()
    if rules == "others":
        monkeypatch.setattr(Scene, "act", lambda scene, *_: scene.refuse("Nobody may."))

    amendment = saltmarsh.amend(f"{entry} note Snow.")

    after = [step.events for step in saltmarsh.log()]
    assert [new[0].text for old, new in zip(before, after, strict=True) if old != new] == ["Snow."]
    assert (reasons(amendment), amendment.board, saltmarsh.board()) == ([(entry, "edited")], [], board)


def test_the_command_that_a_stop_prints_works_even_where_its_answer_must_be_forced(saltmarsh):
    with pytest.raises(Stopped) as caught:
        saltmarsh.amend("drop 61")

    assert saltmarsh.amend(caught.value.edits).outcomes


@pytest.mark.parametrize(
    ("edit", "changed"),
    [
        ("53 roll=4", [53]),  # a sneak that still succeeds, before a guards' turn that today's rules play otherwise
        ("113 roll=5", [113, 115, 119, 125]),  # a cheaper way out, and each later line that counts Vex's tokens
        ("145 roll=22", [145]),
        ("165 dice=18", [165, 170]),  # a standing DC, and the check against it
    ],
)
def test_amending_a_roll_in_an_old_journal_changes_only_what_follows_from_it(saltmarsh, edit, changed):
    before = list(saltmarsh.log())

    amendment = saltmarsh.amend(edit)

    assert [old.entry for old, new in zip(before, saltmarsh.log(), strict=True) if old.text != new.text] == changed
    assert reasons(amendment) == [(changed[0], "edited"), *((entry, "follows from the edit") for entry in changed[1:])]


def test_an_edit_that_lasts_leaves_the_rest_of_an_old_journal_as_played(saltmarsh, rounds_now_cost_2):
    before = [step.text for step in saltmarsh.log()]
    rounds_now_cost_2()

    saltmarsh.amend("after 10 give Dace Spoon")

    assert [step.text for step in saltmarsh.log()] == [*before[:10], "Dace gets “Spoon”.", *before[10:]]


def test_later_encounters_stand_as_played_once_a_start_carries_the_same(table, rounds_now_cost_2):
    table.given(*VAULT, "Vex other", "start Roof rules=tokens", "round")
    rounds_now_cost_2()

    assert reasons(table.campaign.amend("drop 4")) == [(4, "dropped")]
    table.then("suspicion=1")


# Secrets


def for_players(table):
    return [step.json() for step in table.campaign.log(players=True)], table.campaign.recap()


def test_amending_a_secret_changes_nothing_that_players_get(table):
    before = for_players(table.given(*VAULT, "secret add npc Spy", "Spy observe", "secret roll d20 dice=3", "round"))

    table.campaign.amend(["4 perception=6", "6 dice=19", "before 2 secret note The duke lies"])

    assert for_players(table) == before


def test_a_reveal_tells_the_amended_secret_under_either_number(table):
    table.given("secret note the duke", "secret note the abbot", "reveal 1")

    table.campaign.amend("1 secret note the earl")
    table.when("reveal 2")

    assert [step.text for step in table.campaign.log(players=True)] == [
        "It comes out: the earl",
        "It comes out: the abbot",
    ]


def test_a_secret_line_stays_secret_when_it_is_reworded(table):
    table.given("secret note the duke lied")

    table.campaign.amend("1 note the earl lied")

    assert [step.line for step in table.campaign.log()] == ["secret note the earl lied"]


def test_each_line_that_becomes_public_is_flagged(table):
    table.given(*VAULT, "secret add npc Spy", "Spy observe", "round")

    amendment = table.campaign.amend("4 add npc Spy")

    assert [outcome.old_entry for outcome in amendment.outcomes if outcome.made_public] == [4, 5]


# Whole encounters


@pytest.mark.parametrize("demo", ["tokens", "alert", "states", "opposed", "dnd", "pf2e", "map"])
def test_any_line_of_a_heist_can_be_dropped_by_following_the_stops(table, demo):
    campaign = table.campaign
    entries = campaign.run(demo_script(demo), tell=0).entries
    before = campaign.status()

    for number in Random(1).sample(entries[3:], 5):
        edits = [f"drop {number}"]
        for _ in entries:
            try:
                campaign.amend(edits)
                break
            except Stopped as stop:
                edits = stop.edits
        assert campaign.undo()[0].amend
        assert campaign.status() == before

    assert campaign.audit().rules_agree.ok


def test_progress_counts_the_lines_that_are_gone_through(table):
    table.given(*VAULT, "round", "round")
    told = []

    amend(table, "add pc Vex stealth=4", "stealth=5", progress=lambda *pair: told.append(pair))

    assert told == [(1, 4), (2, 4), (3, 4), (4, 4)]
