"""An open table with no front end: lines and commands go in, and structs come out."""

import shutil
import time

import pytest

from footfall.engine import Campaign, FileError, Refusal, Status, word_span
from footfall.engine.history import Edit
from footfall.engine.history.amend.options import read_amend
from footfall.engine.odds import Odds, summarize
from footfall.engine.queries import FOUND_SHOWN, Explanation, Findings
from footfall.engine.session import (
    STEPS_KEPT,
    LookingBack,
    Overview,
    Preview,
    Promoted,
    Question,
    Quit,
    Reading,
    TableSession,
    Verbs,
    WouldBeRefused,
)
from footfall.journal.events import Rolled
from footfall.journal.shell import for_cmd, for_sh
from footfall.projections.history.branch_diff import Diff
from footfall.projections.history.tree import Tree

VAULT = ('start "Vault" rules=tokens', "add pc Vex", "add pc Orn", "add npc Guard x2 perception=2")
SPOTTED = "Vex sneak past g1 roll=0"


def opened(table, *lines, dice="none"):
    return TableSession(table.given(*VAULT, *lines).campaign, dice)


# Playing


def test_a_short_line_is_played_whole_and_names_the_next_actor(table):
    session = opened(table)

    assert session.enter("v sn g2 9").line == "Vex sneak past Guard 2 roll=9"
    assert session.enter("hi sh 2").line == "Vex hide concealment=shadow roll=2"
    assert (session.view.entry, session.view.changed_pieces, session.view.meter_moved) == (6, {"Vex"}, False)


def test_a_line_with_no_name_is_about_whoever_has_a_choice_or_else_the_turn(table):
    session, actors = opened(table, "party init Vex.roll=9 Orn.roll=5", "g1 init roll=1"), []
    for line in ("next", "Orn dash", "next", f"force {SPOTTED}", "accept", "next", "undo", "init clear"):
        session.enter(line)
        actors.append(session.view.shorthand.actor.name)

    assert actors == ["Vex", "Vex", "Orn", "Vex", "Orn", "Guard 1", "Orn", "Vex"]


def test_a_blank_line_does_nothing(table):
    session = opened(table)

    assert (session.enter("  "), session.view.entry) == (None, 4)


def test_a_refusal_points_into_the_line_as_typed(table):
    with pytest.raises(Refusal, match="COUNT cannot be") as caught:
        opened(table).enter("undo x")

    assert (caught.value.line, word_span(caught.value)) == ("undo x", (5, 6))


def test_a_played_line_is_not_reported_as_failed_when_reading_it_back_fails(table, monkeypatch):
    def locked(**_):
        raise FileError("The journal is locked.")

    session = opened(table)
    monkeypatch.setattr(table.campaign, "log", locked)

    assert session.enter("Vex dash").entry == 5
    assert session.trouble.cause == "The journal is locked."


def test_an_answer_keeps_its_number_when_another_is_missing(table):
    session = opened(table, "set Vex tokens=1", 'add npc "3rd Mate"', SPOTTED)

    assert session.answers == {"2": "escape", "3": "accept"}
    assert [session.answers_at_once(typed) for typed in "123"] == [False, True, False]
    assert session.enter("3").line == "Vex accept"


def test_a_piece_named_like_a_command_still_acts(table):
    session = opened(table, "add pc Tree")

    assert (session.enter("tree dash").line, type(session.enter("tree"))) == ("Tree dash", Tree)


# Real dice


def test_rolls_are_asked_for_in_turn_and_nothing_is_written_until_the_last(table):
    session = opened(table, "g1 search", dice="all")
    version = table.campaign.version

    assert session.enter("v sn g1").needed.prompt == "Vex, Sneaking, 3 red dice"
    with pytest.raises(Refusal, match="takes 3 faces"):
        session.enter("hh")
    assert session.read("hhc").whole == "dice=hhc"
    assert session.enter("hhc").needed.prompt.startswith("Guard 1")
    assert table.campaign.version == version
    assert session.enter("1").line == 'Vex sneak past Guard 1 dice=hhc "Guard 1".roll=1'
    assert session.asked is None


@pytest.mark.parametrize(("answer", "total"), [("70 3", 73), ("00,0", 100), ("70", 70)])
def test_percentile_dice_are_answered_with_both_dice_or_their_number(table, answer, total):
    session = opened(table, dice="all")
    assert session.enter("roll d% # loot").needed.prompt == "The GM, loot, 1d100"

    assert session.enter(answer).text.startswith(f"The GM rolls {total} for loot")


@pytest.mark.parametrize(
    ("rules", "line", "answer", "wants", "shown"),
    [
        ("states", "v hide bonus=2", "19", "face", "face 19 + 6 = total 25"),
        ("states", "v hide bonus=2", "=19", "face", "called 19 + 2 = total 21"),
        ("states", "v hide bonus=-9", "3", "face", "face 3 - 5 = total -2"),
        ("tokens", "v hide sh", "hhcb", "faces or total", "faces hit, hit, crit, blank = total 4 Hits"),
        ("tokens", "v hide sh", "2", "faces or total", "total 2 Hits"),
        ("none", "v roll 1d20+5", "14", "face", "face 14 = total 19"),
        ("none", "v roll 2d6", "4 6", "faces or total", "faces 4, 6 = total 10"),
    ],
)
def test_the_sum_shown_before_enter_is_the_one_that_is_played(table, rules, line, answer, wants, shown):
    table.given(f"start Camp rules={rules}", "add pc Vex" + " stealth=4" * (rules != "none"))
    session = TableSession(table.campaign, "players")

    assert (session.enter(line).wants, session.read(answer).sum) == (wants, shown)
    rolled = next(event for event in session.enter(answer).events if isinstance(event, Rolled))
    assert f"total {rolled.total}" in shown


def test_an_answer_that_does_not_fit_the_dice_says_why_before_enter(table):
    session = opened(table, dice="players")
    session.enter("v sn g1")

    assert "takes 3 faces" in session.read("hh").problem
    assert [session.read(begun).problem for begun in ("", "=", "au")] == ["", "", ""]


def test_a_button_waits_for_the_roll_which_can_be_abandoned_or_handed_over(table):
    session = opened(table, dice="players")
    asked = session.enter("v hi sh")

    assert (session.press("undo"), session.help(""), session.completions("u").words) == (asked, asked, [])
    session.abandon_roll()
    assert (session.asked, asked.typed, table.campaign.status().entry) == (None, "v hi sh", 4)
    session.enter(asked.typed)
    assert session.enter("auto").line == "Vex hide concealment=shadow"


def test_dice_goes_through_the_modes(table):
    session, modes = opened(table), []
    for line in ("dice", "dice", "dice", "dice all"):
        session.enter(line)
        modes.append(session.physical)

    assert modes == ["players", "all", "none", "all"]


# History


def test_undo_and_redo_say_what_they_moved(table):
    session = opened(table, "Vex dash", "Orn dash")

    assert session.enter("undo 2").lines == ["Took back #6: Orn dash", "Took back #5: Vex dash"]
    assert (session.press("redo").lines, session.view.entry) == (["Restored #5: Vex dash"], 5)


def test_looking_back_plays_nothing_and_forks_there(table):
    session = opened(table, "Vex dash", *["note tick"] * STEPS_KEPT)
    session.view.step_back(STEPS_KEPT + 1)

    with pytest.raises(LookingBack, match="at #4"):
        session.enter("Orn dash")
    assert session.enter("branch roof").text.startswith("Forked “roof” after #4.")
    session.enter("Orn dash")
    table.then("branch=roof Vex.actions=2 Orn.actions=1")
    assert session.enter("promote") == Promoted("roof", "old-main", set_aside=STEPS_KEPT + 1)


def test_a_write_from_elsewhere_is_noticed_once_and_leaves_the_view_where_it_was(table):
    session = opened(table, "Vex dash")
    session.view.step_back(1)
    with Campaign.open(table.campaign.path) as other:
        other.do("note A bell rings")

    assert (session.poll(), session.poll()) == (True, False)
    assert (session.view.entry, session.view.looking_back) == (4, 2)


def test_amend_corrects_the_entry_in_view(table):
    session = opened(table, "Vex hide concealment=cover roll=2", "Orn dash")
    session.view.step_back(1)

    assert session.enter("amend roll=1").edits == "5 roll=1"
    assert session.view.story[-2].line == "Vex hide concealment=cover roll=1"


@pytest.mark.parametrize(
    ("text", "edits", "dry_run"),
    [
        ("roll=3 --dry-run", [Edit(7, "replace", "roll=3")], True),
        ('#4 --drop --before "Ila dash"', [Edit(4, "drop"), Edit(4, "before", "Ila dash")], False),
        ("4 --then note a--drop --also drop 2", [Edit(4, "after", "note a--drop"), Edit(2, "drop")], False),
    ],
)
def test_the_options_of_amend_become_edits(text, edits, dry_run):
    assert read_amend(text, 7) == (edits, dry_run, None)


@pytest.mark.parametrize(
    ("text", "saying"),
    [("4 --dry-run", "needs a correction"), ("--drop it", "takes nothing"), ("4 --then", "takes a line")],
)
def test_an_amend_that_says_too_little_or_too_much_is_refused(text, saying):
    with pytest.raises(Refusal, match=saying):
        read_amend(text, 7)


# Questions


def test_questions_are_answered_in_structs_and_write_nothing(table):
    session = opened(table, "Vex dash")
    version = table.campaign.version
    kinds = {
        "why": Explanation,
        "find vex": Findings,
        "odds sn g1": Odds,
        "status": Status,
        "footfall diff 4 5": Diff,
        "?": Overview,
        "help sneak": Verbs,
        "quit": Quit,
    }

    assert {line: type(session.enter(line)) for line in kinds} == kinds
    assert table.campaign.version == version


def test_why_takes_an_entry_or_a_name(table):
    session = opened(table, "Vex dash")

    assert [session.enter(line).subject for line in ("why", "why #2", "why v")] == ["Entry 5", "Entry 2", "Vex"]


def test_find_says_who_has_it_now_and_keeps_a_secret_from_players(table):
    session = opened(table, 'give Vex "iron key"', 'secret give Orn "brass key"')

    held = [(each.piece, each.item, each.secret) for each in session.enter("find KEY").holdings]

    assert held == [("Vex", "iron key", False), ("Orn", "brass key", True)]
    assert [each.piece for each in table.campaign.search("key", players=True).holdings] == ["Vex"]


def test_find_gives_the_latest_and_says_when_there_are_more(table):
    session = opened(table, *["note bell"] * FOUND_SHOWN)
    assert not session.enter("find bell").has_earlier

    last = session.enter("note bell")
    found = session.enter("find bell")

    assert (found.has_earlier, len(found.steps), found.steps[-1].entry) == (True, FOUND_SHOWN, last.entry)


def test_help_is_for_the_verb_on_the_line_or_else_for_everything(table):
    session = opened(table)

    assert [verb.name for verb in session.help("o dist ").verbs] == ["distract"]
    assert "sneak" in session.help("nonsense").sections["Verbs"]["PCs"]


# Typing


def test_a_line_is_read_as_it_is_typed(table):
    session = opened(table, "Vex dash")

    assert session.read("") == Reading()
    assert session.read("sn g1").question == session.read("odds sn g1").question == ("Vex sneak past Guard 1", 5)
    assert (session.read("note hi").whole, session.read("note hi").question) == ("note hi", None)
    assert session.read("undo").usage == "undo [COUNT]"
    assert "no verb “dsah”" in session.read("Vex dsah").problem


@pytest.mark.parametrize(
    ("line", "start", "words"),
    [("und", 0, ["undo"]), ("switch m", 7, ["main"]), ("dice p", 5, ["players"]), ("odds Vex sn", 9, ["sneak"])],
)
def test_commands_and_their_operands_are_completed(table, line, start, words):
    assert opened(table).completions(line) == (start, words)


def test_the_preview_answers_with_a_summary_or_the_refusal(table):
    session = opened(table, "Orn dash", "Orn dash")

    def answer(question):
        for _ in range(3000):
            preview.ask(question)
            if known := preview.known(question):
                return known
            time.sleep(0.01)
        return None

    with Preview(table.campaign.path) as preview:
        question = session.read("v sn g1").question
        assert answer(question) == summarize(table.campaign.odds(question.line))
        assert type(answer(Question("Orn dash", 6))) is WouldBeRefused
        assert preview.known(question) is None


# Notices


def test_a_notice_about_the_file_is_kept_once_until_it_is_dismissed(table):
    session = opened(table)
    table.campaign.on_notice("It was upgraded.")
    table.campaign.on_notice("It was upgraded.")

    assert (session.poll(), session.poll()) == (True, False)
    session.enter("Vex dash")
    assert session.notices == ("It was upgraded.",)
    session.dismiss_notices()
    assert session.notices == ()


@pytest.mark.parametrize("pasted", [False, True], ids=["merge alone", "as the notice prints it"])
def test_a_notice_goes_once_the_merge_that_it_asks_for_is_done(table, pasted):
    path = table.given(*VAULT).campaign.path
    with Campaign.open(shutil.copy(path, path.with_stem(f"{path.stem} (1)"))) as laptop:
        laptop.do("give Vex Rope")
    with Campaign.open(path) as campaign:
        session = TableSession(campaign, "none")
        (offer,) = session.notices
        campaign.on_notice("It was upgraded.")
        merge = offer.splitlines()[-1] if pasted else "merge"

        session.enter(f"{merge} --dry-run")
        assert session.notices == (offer, "It was upgraded.")
        session.enter(merge)

        assert [step.line for step in campaign.log()][-1] == "give Vex Rope"
        assert session.notices == ("It was upgraded.",)


@pytest.mark.parametrize("name", ['a"b', "it's", 'the "good" one', "“a”", "a b"])
@pytest.mark.parametrize("quote", [for_sh, for_cmd])
def test_a_printed_command_can_be_pasted_whatever_its_branch_is_called(table, name, quote):
    session = TableSession(table.given("note a").campaign)

    session.enter(f"footfall branch {quote(name)} --at 1")
    session.enter("switch")
    session.enter(f"footfall switch {quote(name)}")

    assert session.view.status.branch == name
