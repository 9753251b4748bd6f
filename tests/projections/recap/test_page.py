"""The HTML page, in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from footfall.projections.recap import Recap

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="There is no chromium on the PATH.")

HEIST = (
    *('start "Vault" rules=tokens fog=off', "map 8x4", "add pc Vex", "add npc Guard perception=3 alertness=3"),
    *("place Vex 0,0", "place Guard 7,3", "secret add npc Spy", "place Spy 5,0"),
    *("note Rain falls.", "Vex dash past Guard to=3,1 roll=3 Spy.roll=0", "Vex spend", "remove Guard"),
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def opened(browser, table, tmp_path):
    """Opens the table's recap, and fails the test if the page errs or asks for anything but itself."""
    faults, pages = [], []

    def open_page(gm=False, **options):
        path = tmp_path / "recap.html"
        path.write_text(table.campaign.recap(Recap("html", gm=gm)), encoding="utf-8")
        pages.append(page := browser.new_page(offline=True, **options))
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
    return [" ".join(card.split()) for card in page.locator(".board li:visible").all_text_contents()]


def pawns(page):
    return dict(
        page.locator(".pawn:visible").evaluate_all(
            "all => all.map(pawn => [pawn.querySelector('title').textContent, pawn.style.transform])"
        )
    )


def test_the_keyboard_replays_the_board_and_moves_the_pieces(table, opened):
    table.given(*HEIST)
    page = opened()
    last = board(page)
    assert pawns(page) == {"Vex": "translate(3px, 1px)"}

    page.get_by_role("slider").press("Home")
    assert board(page) == ["Suspicion 0 of 8", "Heat 0", "Vex unseen 5 of 5 tokens", "Guard patrolling slowly"]
    assert pawns(page) == {"Vex": "translate(0px, 0px)", "Guard": "translate(7px, 3px)"}

    page.keyboard.press("ArrowRight")
    assert "Vex spotted 4 of 5 tokens" in board(page)
    assert "Vex dashes past Guard" in page.locator("figcaption").inner_text()

    page.keyboard.press("End")
    assert board(page) == last


def test_the_arrow_keys_work_before_anything_has_the_focus(table, opened):
    table.given(*HEIST)
    page = opened()
    page.keyboard.press("ArrowLeft")
    assert "Vex spends tokens" in page.locator("figcaption").inner_text()


def test_play_runs_from_the_start_to_the_end(table, opened):
    table.given(*HEIST)
    page = opened()
    page.clock.install()
    page.get_by_label("Play", exact=True).click()
    assert page.get_by_role("slider").input_value() == "0"
    page.clock.run_for(60_000)
    assert page.get_by_role("slider").input_value() == "3"
    assert page.get_by_label("Play", exact=True).is_visible()


def test_the_gms_map_shows_secret_pieces(table, opened):
    table.given(*HEIST)
    assert pawns(opened(gm=True))["Spy"] == "translate(5px, 0px)"


def test_the_chart_has_each_value_and_state_step_by_step(table, opened):
    table.given(*HEIST)
    lane = opened().locator(".lane", has_text="tokens 5→3")
    assert lane.locator(".line").get_attribute("d") == "M0 0V0H1V20H2V40H4"
    strips = {strip.text_content(): strip.get_attribute("d") for strip in lane.locator(".strip path").all()}
    assert strips == {"unseen": "M0 0H1v1H0zM2 0H4v1H2z", "spotted": "M1 0H2v1H1z"}


def test_it_reads_without_a_script_and_in_print(table, opened):
    table.given(*HEIST)
    printed = opened(color_scheme="dark")
    printed.emulate_media(media="print")
    for page in (opened(java_script_enabled=False), printed):
        assert page.get_by_text("Rain falls.").is_visible()
        assert page.locator(".chart").is_visible()
        assert "Vex unseen 3 of 5 tokens" in board(page)
        assert not page.get_by_role("slider").is_visible()
    assert printed.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"


def test_it_follows_light_and_dark(table, opened):
    pages = [opened(color_scheme=scheme) for scheme in ("light", "dark")]
    colours = [page.evaluate("getComputedStyle(document.body).backgroundColor") for page in pages]
    assert colours == ["rgb(250, 247, 240)", "rgb(22, 24, 29)"]


def test_words_stay_words_and_fit_a_phone(table, opened):
    name, note = "<img src=x onerror=alert(1)>", "</script><!--<script>alert(1)</script>" + "w" * 300
    table.given(*HEIST, f'rename Vex "{name}"', f"note {note}", f'add npc "{"N" * 50}"')
    page = opened(viewport={"width": 340, "height": 700})
    page.keyboard.press("ArrowLeft")
    assert page.locator("figcaption span").inner_text() == note
    assert page.locator("blockquote").last.inner_text() == note
    assert page.locator(".pc:visible strong").inner_text() == name
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 340
