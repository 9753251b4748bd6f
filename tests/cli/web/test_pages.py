"""Both pages, in Chromium."""

import re
from base64 import b64decode
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from footfall.engine.rules.registry import BUILT_IN
from gm_page import GmPage
from pages import PAWNS
from painted import heist, write_map
from served import CHROMIUM, LAPTOP, PHONE, served

pytestmark = [pytest.mark.slow, pytest.mark.skipif(CHROMIUM is None, reason="There is no chromium on the PATH.")]

TABLET = {"viewport": {"width": 1180, "height": 820}, "has_touch": True}
COPIED = """async () => {
    const [item] = await navigator.clipboard.read();
    const bytes = new Uint8Array(await (await item.getType("image/png")).arrayBuffer());
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}"""


def lines(table, last):
    return [step.line for step in table.campaign.log(last=last)]


def has_pawn(page, name, at):
    page.wait_for_function(f"() => ({PAWNS})()[{name!r}] === {f'{at[0]}.5,{at[1]}.5'!r}", polling=20)


def test_an_evening_is_prepared_and_played_by_pointer(table, tmp_path, visit):
    with served(table.campaign.path) as server:
        gm, phone = GmPage(visit(server.gm_link, **LAPTOP)), visit(server.players_link, **PHONE)
        assert "token" not in gm.page.url

        gm.press("Begin an encounter", ".roster").fill(name="The Keep", rules="tokens").submit()
        with gm.page.expect_file_chooser() as chooser:
            gm.press("Upload a map", ".roster")
        chooser.value.set_files(write_map(tmp_path / "the keep.dd2vtt"))
        gm.played('map load "the keep.dd2vtt"')
        gm.press("Add a PC", ".roster").fill(name="Vex", hp=12, stealth=4).click_square(0, 2).submit()
        gm.press("Add an NPC", ".roster").fill(name="Jailer", hp=9).submit()
        gm.card("Jailer").hover()
        gm.page.mouse.down()
        gm.page.mouse.move(*gm.point(9.5, 2.5), steps=3)
        gm.page.mouse.up()
        gm.played("place Jailer 9,2")
        gm.use("Jailer", "route").click_square(9, 2).click_square(9, 5).click_square(9, 5)
        gm.played("route Jailer 9,2 9,5")
        expect(phone.locator("footfall-map")).to_be_hidden()

        gm.press("Begin play").played("begin")
        expect(phone.locator("footfall-map image").first).to_be_visible()
        gm.drag("Vex", 3, 2).played("Vex sneak to=3,2")
        has_pawn(phone, "Vex", (3, 2))
        expect(phone.locator("body")).not_to_contain_text("Jailer")
        gm.click_door(1).shows("panel", "Door D1")
        assert lines(table, 1) == ["Vex sneak to=3,2"]
        gm.click_door(1).played("open D1")
        has_pawn(phone, "Jailer", (9, 2))
        gm.use("Jailer", "hurt").fill(amount=5).submit().played("hurt Jailer 5")
        expect(phone.get_by_role("region", name="Others")).to_contain_text("badly hurt")
        gm.use("Vex", "init").played("Vex init").press("Next").played("next")
        expect(phone.get_by_text("Vex’s turn")).to_be_visible()
        gm.press("Undo").played("undo")
        expect(phone.get_by_text("Vex’s turn")).to_be_hidden()
        with gm.page.expect_download() as download:
            gm.menu("Recap", "Download the story as Markdown")

    assert "The Keep" in download.value.path().read_text(encoding="utf-8")
    assert lines(table, 11)[:4] == [
        *('start "The Keep" rules=tokens', 'map load "the keep.dd2vtt"'),
        *("add pc Vex hp=12 at=0,2 stealth=4", "add npc Jailer hp=9"),
    ]


def test_a_drag_shows_the_way_who_sees_it_and_the_odds_and_escape_plays_nothing(gm, table):
    gm.hold("Vex", 5, 2).shows("hint", "Vex dash to=5,2").shows("hint", "In sight of Guard").shows("odds", "%")

    expect(gm.part("plan").locator(".way")).to_be_visible()
    expect(gm.part("plan").locator(".watcher")).to_have_count(1)
    gm.page.keyboard.press("Escape")
    gm.page.mouse.up()
    expect(gm.part("plan")).to_be_empty()
    assert lines(table, 1) == ["begin"]


def test_a_move_against_the_rules_is_refused_and_can_be_forced(gm, table):
    gm.drag("Vex", 11, 5).shows("reply", "is out of reach")
    table.then("Vex.at=0,2")

    gm.press("Force it").played("force Vex sneak to=11,5")


def test_a_drag_takes_the_verb_of_the_open_form_and_shift_only_places(gm):
    gm.use("Vex", "dash").fill(total_rolled=9).drag("Vex", 1, 2).played("Vex dash to=1,2 roll=9")

    gm.page.keyboard.down("Shift")
    gm.drag("Orn", 1, 5).played("place Orn 1,5")


def test_real_dice_are_asked_for_and_a_choice_is_answered_by_its_button(gm, table):
    gm.input.fill("note half a tho")
    gm.press("players", "footer").drag("Vex", 2, 2).shows("question", "Roll: Vex, Sneaking")
    gm.input.fill("0")
    gm.shows("hint", "total 0")
    gm.input.press("Enter")

    gm.played("Vex sneak to=2,2 roll=0").press("accept").played("Vex accept")
    expect(gm.input).to_have_value("note half a tho")
    table.then("Vex.state=detected")


def test_the_input_line_has_short_forms_completion_odds_and_recall(gm):
    gm.input.press_sequentially("v sn gu")
    gm.shows("hint", "Vex sneak past Guard").shows("odds", "%")
    gm.input.press("Tab")
    expect(gm.input).to_have_value("v sn Guard ")
    gm.enter("v sn gu 9").played("Vex sneak past Guard roll=9")
    gm.input.press("ArrowUp")
    expect(gm.input).to_have_value("v sn gu 9")

    gm.enter("hurt Gaurd 3").shows("reply", "Did you mean Guard?")

    expect(gm.input).to_have_value("hurt Gaurd 3")
    assert gm.input.evaluate("input => input.value.slice(input.selectionStart, input.selectionEnd)") == "Gaurd"


def test_lines_that_are_typed_faster_than_they_are_played_all_count(gm, table):
    gm.input.evaluate("input => [1, 2, 3].forEach((n) => { input.value = `note ${n}`; input.form.requestSubmit(); })")

    gm.played("note 3")
    assert lines(table, 3) == ["note 1", "note 2", "note 3"]


@pytest.mark.parametrize("pause", [0, 200])
def test_a_double_click_plays_one_line(gm, table, pause):
    gm.page.get_by_role("button", name="Round", exact=True).dblclick(delay=pause)

    gm.played("round").enter("note Done.").played("note Done.")
    assert lines(table, 3) == ["begin", "round", "note Done."]


def test_undo_can_be_clicked_again_and_again(gm, table):
    undo = gm.page.get_by_role("button", name="Undo", exact=True)
    undo.hover()

    for count in (1, 2, 3):
        gm.page.mouse.down(click_count=count)
        gm.page.wait_for_timeout(400)
        gm.page.mouse.up(click_count=count)

    expect(gm.part("timeline").locator("li")).to_have_count(4)


def test_typing_after_a_click_goes_to_the_input_line_and_is_about_the_picked_piece(gm, table):
    gm.press("Round").played("round")
    gm.page.keyboard.type("note a b c\n")
    gm.played("note a b c")

    gm.pawn("Guard").click()
    gm.page.keyboard.type("force init 7\n")

    gm.played("force Guard init roll=7")
    assert lines(table, 4) == ["begin", "round", "note a b c", "force Guard init roll=7"]


def test_a_number_for_a_form_answers_no_choice(gm, table):
    gm.enter("Vex sneak to=2,2 roll=0").shows("question", "accept").use("Guard", "hurt")
    expect(gm.form.get_by_label("amount")).to_be_focused()

    gm.page.keyboard.type("3\n")

    gm.played("hurt Guard 3")
    table.then("pending=yes")


def test_what_was_being_written_is_not_lost(gm, table):
    gm.press("Note").fill(text="The duke lies.", secret=True).card("Vex").click()
    gm.press("Note")
    expect(gm.form.get_by_label("text")).to_have_value("The duke lies.")
    gm.submit().played("secret note The duke lies.")

    gm.input.fill("note Half")
    gm.input.press("Escape")
    gm.input.press("Control+z")

    expect(gm.input).to_have_value("note Half")
    assert lines(table, 1) == ["secret note The duke lies."]


def test_a_write_from_elsewhere_lets_go_of_a_drag_and_keeps_what_is_picked(gm, table):
    gm.hold("Vex", 2, 2).shows("hint", "to=2,2")

    table.when("Orn sneak to=1,4 roll=9")

    gm.shows("reply", "let go").page.mouse.up()
    gm.settled().shows("panel", "Vex")
    assert lines(table, 1) == ["Orn sneak to=1,4 roll=9"]


def test_a_shaky_click_on_a_crowd_moves_nobody(gm, table):
    gm.enter("add npc Rat x6 at=2,2").pawn("Rat 2").hover()
    box = gm.pawn("Rat 2").bounding_box()

    gm.page.mouse.down()
    gm.page.mouse.move(box["x"] + box["width"] / 2 + 8, box["y"] + box["height"] / 2)
    gm.page.mouse.up()

    gm.settled().shows("panel", "Rat 2")
    assert lines(table, 1) == ["add npc Rat x6 at=2,2"]


def test_the_keyboard_alone_moves_a_piece_and_takes_it_back(gm, table):
    gm.card("Orn").press("Enter")
    plan = gm.page.locator("footfall-map > svg")
    for key in ("ArrowDown", "ArrowRight"):
        plan.press(key)
    gm.shows("hint", "Orn sneak to=1,5")
    plan.press("Enter")
    gm.played("Orn sneak to=1,5")

    gm.page.keyboard.press("Control+z")

    gm.played("undo")
    table.then("Orn.at=0,4")


def test_a_finger_drags_a_piece_and_pans_the_map(server, visit):
    gm = GmPage(visit(server.gm_link, **TABLET))
    touch = gm.page.context.new_cdp_session(gm.page)

    def swipe(start, end):
        (x, y), (to_x, to_y) = gm.point(*start), gm.point(*end)
        way = [{"x": x + (to_x - x) * step / 4, "y": y + (to_y - y) * step / 4} for step in range(5)]
        for kind, points in (("Start", way[:1]), *(("Move", [point]) for point in way[1:]), ("End", [])):
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    swipe((0.5, 4.5), (2.5, 5.5))
    gm.played("Orn sneak to=2,5")

    gm.press("Zoom in").press("Zoom in")
    before = gm.point(6, 3)
    swipe((6.9, 3.9), (5.5, 3.9))
    assert gm.settled().point(6, 3)[0] < before[0] - 50


def test_the_timeline_looks_back_explains_and_amends_a_roll(gm, table, server, visit):
    table.given("Vex sneak to=2,2 roll=0", "Vex accept", "note Later.")
    phone = visit(server.players_link, **PHONE)

    gm.look_at("Vex sneak").shows("banners", "Looking back at #8").press("Why?", ".panel").shows("report", "loses")
    gm.page.get_by_label("total").fill("9")
    gm.press("See what would change").shows("report", "detected → unseen")
    table.then("Vex.state=detected")
    gm.press("Amend").played("amend 8 roll=9")

    table.then("Vex.state=unseen")
    expect(gm.part("banners")).not_to_contain_text("Looking back")
    expect(phone.get_by_role("region", name="The party")).not_to_contain_text("detected")


def test_a_what_if_is_unmistakable_and_players_see_none_of_it(gm, server, visit):
    phone = visit(server.players_link, **PHONE)

    gm.look_at("add npc Jailer").press("Fork here").shows("banners", "This is not the real game")
    expect(gm.page).to_have_title(re.compile("^What-if"))
    gm.enter("note A dragon.").press("Back to the real game").enter("note A mouse.")

    expect(phone.locator(".story")).to_contain_text("A mouse.")
    expect(phone.locator("body")).not_to_contain_text("dragon")
    expect(gm.part("banners")).not_to_contain_text("What-if")


def test_the_gm_sees_it_as_players_do_and_copies_their_map(gm):
    gm.menu("Players", "See it as they do")
    theirs = gm.page.frame_locator("iframe").locator("body")
    expect(theirs).to_contain_text("Guard")
    expect(theirs).not_to_contain_text("Jailer")

    gm.press("Copy their map", "#as-players").shows("reply", "is copied")

    copied = Image.open(BytesIO(b64decode(gm.page.evaluate(COPIED))))
    assert copied.size == (544, 544)  # the hall alone, with a margin
    assert len(copied.getcolors(10**6)) > 500


def test_the_guards_sight_is_shown_on_request(gm):
    expect(gm.part("sight")).to_be_empty()

    gm.page.get_by_label("Guards' sight").check()

    expect(gm.part("sight").locator(".watched")).to_be_visible()


def test_a_phone_catches_up_by_itself_after_the_server_restarts(table, tmp_path, visit):
    table.given(*heist(tmp_path), "note Before.")
    with served(table.campaign.path) as server:
        phone = visit(server.players_link, **PHONE)
    expect(phone.get_by_text("Out of touch")).to_be_visible()
    table.campaign.undo()
    table.given("place Vex 2,2", "note After.")

    with served(table.campaign.path):
        expect(phone.locator(".story")).to_contain_text("After.")

        expect(phone.locator("body")).not_to_contain_text("Before.")
        expect(phone.get_by_text("Out of touch")).to_be_hidden()
        has_pawn(phone, "Vex", (2, 2))
        assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_peoples_text_stays_text_on_both_pages(table, server, gm, visit):
    name = "<img src=x onerror=alert(1)>'&amp;"
    table.given(
        f'add pc "{name}" hp=5 at=1,1',
        f"note {name} </li><script>alert(2)</script>",
        f'session "{name}"',
        f'give Vex "{name}"',
        f'mark Vex "{name[:30]}"',
        f'"{name}" init',
        "next",
    )
    phone = visit(server.players_link, **PHONE)

    gm.use(name, "hurt").fill(amount=1).submit().played(f'hurt "{name}" 1').press("Why?", ".panel").shows(
        "report", name
    )

    for page in (gm.page, phone):
        expect(page.locator(".card strong", has_text=name)).to_be_visible()
        assert page.locator("body img, body script").count() == 0


@pytest.mark.parametrize("rules", BUILT_IN)
def test_in_every_system_a_drag_and_the_guards_button_play(table, tmp_path, visit, rules):
    table.given(*heist(tmp_path, rules), "remove Guard", "route Jailer 9,2 9,5")
    with served(table.campaign.path) as server:
        gm = GmPage(visit(server.gm_link, **LAPTOP))

        gm.drag("Vex", 1, 3).shows("reply", "to=1,3").press("Guards").played("guards")

    table.then("Vex.at=1,3")


def test_only_the_gm_sees_who_is_hidden_from_whom(table, tmp_path, visit):
    table.given(*heist(tmp_path, "pf2e"), "set Vex concealed", "Vex hide roll=30")
    with served(table.campaign.path) as server:
        gm, phone = visit(server.gm_link, **LAPTOP), visit(server.players_link, **PHONE)

        expect(gm.get_by_title("Vex is hidden to Guard")).to_have_text("H")
        expect(gm.get_by_title("Orn is observed to Guard")).to_have_text("O")
        expect(phone.locator("body")).not_to_contain_text("hidden")


def test_a_clock_is_added_in_secret_and_moved_by_its_buttons(gm, table):
    gm.menu("Prepare", "Add a clock").fill(name="Ritual of doom", full_at=6, secret=True).submit()

    gm.press("ritual of doom up").played("tick ritual_of_doom").press("suspicion up").played("tick suspicion")

    table.then("ritual_of_doom=1 ritual_of_doom.max=6 suspicion=1")
    table.then("ritual_of_doom=gone", players=True)
