"""The HTML page, in Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from footfall.engine.demos import demo_script
from footfall.projections.recap import Recap
from pages import ARABIC, AS_READ, FORTRESS, HEIST, PAWN_ON_SCREEN, PAWNS, SQUARES_ACROSS, TOPS

CHROMIUM = shutil.which("chromium")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(CHROMIUM is None, reason="There is no chromium on the PATH.")]

PHONE = {"viewport": {"width": 390, "height": 700}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def opened(browser, table, tmp_path):
    """Opens the table's recap, and fails the test if the page errs or asks for anything but itself."""
    faults, pages = [], []

    def open_page(gm=False, whole=False, **options):
        path = tmp_path / "recap.html"
        path.write_text(table.campaign.recap(Recap("html", gm=gm, whole=whole)), encoding="utf-8")
        pages.append(page := browser.new_page(offline=True, reduced_motion="reduce", **options))
        page.on("pageerror", faults.append)
        page.on("console", faults.append)
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request))
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def board(page):
    cards = page.locator(".board li:visible").all()
    return [" ".join(" ".join(card.locator("strong, span").all_text_contents()).split()) for card in cards]


def steps(page):
    return [int(slider.input_value()) for slider in page.locator("input").all()]


def test_the_keyboard_replays_the_board_and_moves_the_pieces(table, opened):
    table.given(*HEIST)
    page = opened()
    last = board(page)
    assert page.evaluate(PAWNS) == {"Vex": "3.5,1.5"}

    page.get_by_role("slider").press("Home")
    assert board(page)[:3] == ["Suspicion 0 of 8", "Heat 0", "Vex unseen 5 of 5 tokens"]
    assert page.evaluate(PAWNS)["Vex"] == "0.5,0.5"

    page.keyboard.press("ArrowRight")
    assert board(page)[2:] == ["Vex spotted 4 of 5 tokens", "Guard patrolling slowly"]
    assert page.evaluate(PAWNS) == {"Vex": "3.5,1.5", "Guard": "7.5,3.5"}
    assert "Vex dashes past Guard" in page.locator("figcaption").inner_text()

    page.keyboard.press("End")
    assert board(page) == last


@pytest.mark.parametrize("gm", [False, True])
def test_the_steps_add_up_to_the_map_that_the_page_opens_with(table, opened, gm):
    table.campaign.run(demo_script("map"), tell=0)
    page = opened(gm=gm)
    drawing = """() => [
        [...document.querySelectorAll("[data-layer]")].map((layer) => layer.getAttribute("d").split("M").sort()),
        [...document.querySelectorAll("[data-key]")].map((g) => [g.dataset.key, g.dataset.at, g.innerHTML]).sort(),
    ]"""
    last = page.evaluate(drawing)
    page.get_by_role("slider").press("Home")
    assert page.evaluate(drawing) != last
    page.keyboard.press("End")
    assert page.evaluate(drawing) == last


def test_a_card_finds_its_piece_and_a_piece_its_card(table, opened):
    table.given(*FORTRESS)
    page = opened(**PHONE)
    page.locator(".board li", has_text="Vex").tap()
    assert page.evaluate(PAWN_ON_SCREEN, "Vex") >= 24
    page.get_by_label("Show the whole map").tap()
    page.locator("footfall-map .pawn", has_text="Guard 20").tap()
    assert page.locator(".board .picked strong").all_inner_texts() == ["Guard 20"]
    assert page.locator(".others").evaluate("list => list.scrollTop") > 0


def test_keys_drive_only_a_replay_in_view_and_one_plays_at_a_time(table, opened):
    between = [f"note Much happens, part {number}." for number in range(40)]
    table.given(*HEIST, "end", *between, "start Road rules=none", "round", "round", "round")
    page = opened(viewport={"width": 900, "height": 600})
    page.clock.install()
    first, second = page.locator(".replay").all()
    ends = steps(page)

    first.scroll_into_view_if_needed()
    page.keyboard.press("ArrowLeft")
    assert steps(page) == [ends[0] - 1, ends[1]]

    for key in ("ArrowLeft", "Home", " "):
        first.get_by_role("slider").focus()
        page.get_by_text("part 20.").first.evaluate("note => note.scrollIntoView()")
        page.keyboard.press(key)
        assert steps(page) == [ends[0] - 1, ends[1]]

    first.get_by_role("slider").press("Home")
    page.keyboard.press(" ")
    assert first.get_by_label("Pause").count() == 1
    second.get_by_label("Play", exact=True).click()
    assert (first.get_by_label("Pause").count(), steps(page)) == (0, [1, 0])
    page.clock.run_for(60_000)
    assert (page.get_by_label("Pause").count(), steps(page)) == (0, [1, ends[1]])


def test_a_large_map_follows_the_action_on_a_phone_and_nothing_jumps(table, opened):
    table.given(*FORTRESS)
    page = opened(**PHONE)
    slider = page.get_by_role("slider")
    slider.fill("1")
    tops = page.evaluate(TOPS)
    assert page.evaluate(PAWN_ON_SCREEN, "Vex") >= 24
    assert page.evaluate(PAWN_ON_SCREEN, "Orn") == 0
    slider.fill("2")
    assert page.evaluate(TOPS) == tops
    slider.press("End")
    assert page.evaluate(PAWN_ON_SCREEN, "Orn") >= 24

    page.get_by_label("Show the whole map").click()
    assert page.evaluate(SQUARES_ACROSS) >= 60
    assert page.evaluate(PAWN_ON_SCREEN, "Vex") >= 24
    others = page.locator(".others").bounding_box()
    assert others["y"] + others["height"] - page.locator(".stage").bounding_box()["y"] < 700


def test_two_fingers_zoom_the_map_and_one_scrolls_the_page_until_then(table, opened):
    table.given(*FORTRESS)
    page = opened(**PHONE)
    screen = page.context.new_cdp_session(page)

    def swipe(*fingers):
        """Each finger goes from one point to another, measured from the middle of the map."""
        page.locator(".stage").evaluate("stage => stage.scrollIntoView({block: 'center'})")
        box, top = page.locator(".stage").bounding_box(), page.evaluate("scrollY")
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for kind, part in (("touchStart", 0), *(("touchMove", tenth / 10) for tenth in (2, 5, 8, 10))):
            points = [{"x": x + a + (c - a) * part, "y": y + b + (d - b) * part} for a, b, c, d in fingers]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.evaluate("() => new Promise(requestAnimationFrame)")
        return page.evaluate("scrollY") != top

    across = page.evaluate(SQUARES_ACROSS)
    assert not swipe((-40, 0, -80, 0), (40, 0, 80, 0))
    assert page.evaluate(SQUARES_ACROSS) == pytest.approx(across / 2)
    assert not swipe((0, -100, 0, 130))
    assert page.evaluate(PAWN_ON_SCREEN, "Orn") == 0
    page.get_by_label("Follow the action").click()
    assert page.evaluate(SQUARES_ACROSS) == across
    assert swipe((0, -100, 0, 100))


def test_printing_shows_the_last_step_and_the_whole_map(table, opened):
    table.given(*FORTRESS)
    page = opened(color_scheme="dark")
    last = board(page), page.evaluate(PAWNS)
    page.get_by_role("slider").fill("1")
    page.emulate_media(media="print")
    page.wait_for_function(f"() => document.querySelector('input').value > 1 && ({SQUARES_ACROSS})() >= 60")
    assert (board(page), page.evaluate(PAWNS)) == last
    assert not page.get_by_role("slider").is_visible()
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    page.emulate_media(media="screen")
    page.wait_for_function("() => document.querySelector('input').value === '1'")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(22, 24, 29)"


def test_it_reads_without_a_script(table, opened):
    table.given(*HEIST)
    page = opened(java_script_enabled=False)
    assert page.get_by_text("Rain falls.").first.is_visible()
    assert page.locator("footfall-map .pawn").is_visible()
    assert "Vex unseen 3 of 5 tokens" in board(page)
    assert not page.get_by_role("slider").is_visible()


def test_the_contents_lead_to_each_encounter_and_back(table, opened):
    evenings = (("session", f'start "Job {number}" rules=none', "round", "round") for number in range(1, 31))
    table.given(*(line for evening in evenings for line in evening))
    page = opened(whole=True, **PHONE)
    assert page.get_by_role("navigation").bounding_box()["y"] < 400
    page.get_by_role("navigation").get_by_text("Job 17").click()
    assert page.url.endswith("#encounter-17")
    assert 0 <= page.get_by_role("heading", name="Job 17").bounding_box()["y"] < 100
    page.locator("#encounter-17").get_by_text("Contents").click()
    assert 0 <= page.get_by_role("navigation").bounding_box()["y"] < 100


def test_a_right_to_left_name_reorders_nothing(table, opened):
    table.given(*ARABIC)
    assert opened().evaluate(AS_READ, ".key") == "3→9"


def test_words_stay_words_and_fit_a_phone(table, opened):
    name, note = "<img src=x onerror=alert(1)>'", "</script><!--<script>alert(1)</script>" + "w" * 300
    table.given(*HEIST, f'rename Vex "{name}"', f"note {note}", f'add npc "{"N" * 50}"', "round")
    page = opened(viewport={"width": 340, "height": 700})
    slider = page.get_by_role("slider")
    slider.press("Home")
    slider.press("End")
    while page.locator("figcaption span").inner_text() != note:
        assert slider.input_value() != "0"
        slider.press("ArrowLeft")
    assert page.locator("blockquote p").last.text_content() == note
    assert page.locator(".board .pc:visible strong").inner_text() == name
    assert list(page.evaluate(PAWNS)) == [name]
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 340
