"""Both pages in WebKit."""

import pytest
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.wait import WebDriverWait

from gm_page import POINT_OF
from pages import PAWNS
from served import PATIENCE, Stream
from webkit import NEEDS_WEBKIT, webkit_window

pytestmark = [pytest.mark.slow, *NEEDS_WEBKIT]

TILES = """() => [...document.querySelectorAll("footfall-map image")].map((tile) => tile.getAttribute("href")).sort()"""


def until(browser, function, holds):
    WebDriverWait(browser, PATIENCE, 0.05).until(lambda _: holds(browser.execute_script(f"return ({function})()")))


def test_the_players_page_follows_the_pieces_and_the_picture(server):
    wire = Stream(server.players)
    hall = sorted(wire.pictures())
    with webkit_window(450, 800) as phone:
        phone.get(server.players_link)
        until(phone, TILES, hall.__eq__)

        server.play("open D1")
        until(phone, PAWNS, lambda pawns: "Jailer" in pawns)
        until(phone, TILES, hall.__ne__)
        server.play("undo")

        until(phone, TILES, hall.__eq__)
        assert "Jailer" not in phone.page_source


def test_the_gm_drags_a_piece(server, table):
    with webkit_window(1300, 800) as browser:
        browser.get(server.gm_link)
        until(browser, PAWNS, lambda pawns: "Orn" in pawns)
        # The map fits itself to its box in the first frame that is drawn, which can come late on a busy machine.
        browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
        start, end = (browser.execute_script(f"return ({POINT_OF})(arguments[0])", [x, 4.5]) for x in (0.5, 1.5))

        drag = ActionBuilder(browser)
        drag.pointer_action.move_to_location(*start).pointer_down().move_to_location(*end).pointer_up()
        drag.perform()

        until(browser, PAWNS, lambda pawns: pawns["Orn"] == "1.5,4.5")
    assert [step.line for step in table.campaign.log(last=1)] == ["Orn sneak to=1,4"]
