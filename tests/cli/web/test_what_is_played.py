"""The GM's page plays what was asked for, and nothing else. In Chromium."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from gm_page import GmPage
from painted import heist
from served import CHROMIUM, LAPTOP, served

pytestmark = [pytest.mark.slow, pytest.mark.skipif(CHROMIUM is None, reason="There is no chromium on the PATH.")]

KEY_DOWN = "(on, key) => on.dispatchEvent(new KeyboardEvent('keydown', {...key, bubbles: true, cancelable: true}))"


def last_line(table):
    return next(table.campaign.log(last=1)).line


def previews_and_plays(gm, table, line):
    expect(gm.part("hint").locator("code")).to_have_text(line)
    gm.submit().played(line)
    assert last_line(table) == line


def also_pick(gm, name):
    gm.form.get_by_label("More").check()
    gm.form.get_by_role("checkbox", name=name).check()


def test_a_pool_stays_chosen_when_another_piece_brings_more_pools(gm, table):
    gm.enter("track party sanity=9/9").enter("track Orn luck=3").use("Vex", "hurt").fill(amount=4, pool="sanity")

    also_pick(gm, "Orn")

    expect(gm.form.get_by_role("option", name="luck")).to_be_attached()
    previews_and_plays(gm, table, "hurt Vex Orn 4 pool=sanity")
    table.then("Vex.sanity=5 Orn.sanity=5")


def test_a_condition_stays_chosen_when_another_piece_brings_more_conditions(gm, table):
    gm.enter("mark Vex dazed").enter("mark party prone").enter("mark Orn cursed")
    gm.use("Vex", "unmark").fill(condition="prone")

    also_pick(gm, "Orn")

    expect(gm.form.get_by_role("option", name="cursed")).to_be_attached()
    previews_and_plays(gm, table, "unmark Vex Orn prone")


def test_a_typed_item_is_never_swapped_for_one_that_the_giver_has(gm, table):
    gm.enter("give Orn Rope").enter("give Guard Rope").enter("give Guard Key")
    gm.use("Vex", "give").fill(item="Key").form.get_by_label("More").check()

    gm.fill(**{"from": "Orn"})
    expect(gm.form.get_by_role("option", name="Rope")).to_be_attached()
    gm.submit().shows("reply", "does not hold “Key”").fill(**{"from": "Guard"})

    previews_and_plays(gm, table, "give Vex Key from=Guard")


def test_a_write_from_elsewhere_leaves_a_form_its_values_and_the_focus(gm, table):
    gm.use("Vex", "give").form.get_by_label("item").press_sequentially("Silver ")

    table.when("give Orn Rope")
    expect(gm.form.locator("option[value=Rope]")).to_be_attached()
    gm.page.keyboard.type("key")

    previews_and_plays(gm, table, 'give Vex "Silver key"')


@pytest.mark.parametrize("way_out", ["Cancel", "Escape", "another piece"])
def test_what_was_typed_before_is_no_part_of_the_next_line(gm, table, way_out):
    gm.enter("track Orn hp=90/90").use("Orn", "hurt").fill(amount=7)
    match way_out:
        case "Cancel":
            gm.press("Cancel", "#form")
        case "Escape":
            gm.page.keyboard.press("Escape")

    amount = gm.use("Orn", "hurt").form.get_by_label("amount")
    expect(amount).to_be_focused()
    expect(amount).to_have_value("7" if way_out == "another piece" else "")
    gm.page.keyboard.type("5")

    previews_and_plays(gm, table, "hurt Orn 5")


def test_a_cancelled_note_is_gone(gm, table):
    gm.press("Note").fill(text="The duke lies. ").press("Cancel", "#form").press("Note")

    gm.form.get_by_label("text").click()
    gm.page.keyboard.type("It rains.")

    previews_and_plays(gm, table, "note It rains.")


def test_quote_marks_are_kept_and_their_piece_can_be_used(gm, table):
    name = 'Tom “the Nail” 6"'
    gm.menu("Prepare", "Add a PC").fill(name=name).submit()

    gm.use(name, "give").fill(item='10" dagger').submit().press("Why?", ".panel").shows("report", '10" dagger')

    assert list(table.campaign.status().pieces[name].items) == ['10" dagger']


def test_no_word_of_a_reworded_line_is_taken_for_an_option(gm, table):
    note = 'note Say "go" --then it\'s --dry-run'
    gm.enter("note Wait.").look_at("note Wait.").page.get_by_label("The line", exact=True).fill(note)

    gm.press("Amend").shows("reply", "amend")

    assert last_line(table) == note


def test_the_way_past_a_stop_in_a_dry_run_writes_nothing(gm, table):
    gm.enter("give Vex Rope").enter("Vex drop Rope").look_at("give Vex Rope")
    version = table.campaign.version
    gm.page.get_by_label("The line", exact=True).fill("give Vex Key")

    gm.press("See what would change").press("Do that").shows("report", "would")

    assert table.campaign.version == version


def test_a_searching_guard_who_is_dragged_goes_on_searching(gm, table):
    gm.enter("set Jailer state=searching").drag("Jailer", 9, 4).played("Jailer search to=9,4")

    table.then("Jailer.state=searching")


@pytest.mark.parametrize("key", ["Dead", "˜", "ń"])
def test_a_key_that_types_a_character_is_no_shortcut(gm, table, key):
    gm.enter("force Vex init").enter("force Orn init")

    for target in (gm.page.locator("body"), gm.input):
        assert target.evaluate(KEY_DOWN, {"key": key, "code": "KeyN", "altKey": True})
        expect(gm.input).to_be_focused()

    gm.settled()
    assert last_line(table) == "force Orn init"
    gm.input.press("Alt+n")
    gm.played("next")


@pytest.mark.parametrize("mark", [{"isComposing": True}, {"keyCode": 229}])
def test_the_keys_of_an_input_method_are_left_to_it(gm, mark):
    gm.enter("note やま").press("Note").fill(text="やま").input.fill("note や")

    for target in (gm.input, gm.form.get_by_label("text")):
        for key in ("Escape", "ArrowUp", "Tab"):
            assert target.evaluate(KEY_DOWN, {"key": key, **mark})

    expect(gm.settled().input).to_have_value("note や")
    expect(gm.form.get_by_label("text")).to_have_value("やま")


def test_an_open_tab_plays_on_with_real_dice_after_a_restart(table, tmp_path, visit, faults):
    table.given(*heist(tmp_path))
    with served(table.campaign.path) as server:
        gm = GmPage(visit(server.gm_link, **LAPTOP))
        gm.press("players", "footer").enter("note One.").enter("note Two.").played("note Two.")
    table.given("note Meanwhile.")

    with served(table.campaign.path, "--port", urlsplit(server.gm_link).port) as server:
        gm.page.context.request.get(server.gm_link)  # as opening the new link in another tab does
        gm.shows("timeline", "Meanwhile.").enter("note Three.").played("note Three.")

        gm.drag("Vex", 2, 2).shows("question", "Roll: Vex")
    faults[:] = [fault for fault in faults if "403" not in str(fault)]  # until the new link was opened


def test_the_dice_option_replaces_the_choice_that_was_kept(table, tmp_path):
    table.given(*heist(tmp_path))

    for options, is_rolled in ((["--dice", "all"], False), ([], False), (["--dice", "none"], True)):
        with served(table.campaign.path, *options) as server:
            server.play("Vex sneak to=2,2")
        assert (last_line(table) != "begin") == is_rolled
