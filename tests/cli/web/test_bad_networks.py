"""Both pages in Chromium, through a tunnel and on networks that fail."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from painted import heist
from proxy import proxy_to
from served import CHROMIUM, PATIENCE, PHONE, eventually, served, with_limits

pytestmark = [pytest.mark.slow, pytest.mark.skipif(CHROMIUM is None, reason="There is no chromium on the PATH.")]
expect.set_options(timeout=PATIENCE * 1000)

TUNNEL = "https://table.example"


@pytest.fixture
def page():
    """Its clock can be run forward. It fails the test if a script throws."""
    with sync_playwright() as playwright:
        page, errors = playwright.chromium.launch(executable_path=CHROMIUM).new_page(**PHONE), []
        page.on("pageerror", lambda error: errors.append(error))
        page.clock.install()
        yield page
    assert errors == []


@pytest.fixture
def journal(table, tmp_path):
    return table.given(*heist(tmp_path), "note Before.").campaign.path


def shows(page, text):
    expect(page.locator("body")).to_contain_text(text)


def stop_clock(page):
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 2)


def test_players_follow_the_game_through_a_tunnel_that_holds_responses_back(journal, page):
    with served(journal) as direct:
        pass
    with served(journal, "--players-url", TUNNEL) as server, proxy_to(direct.players_link, TUNNEL) as tunnel:
        page.goto(tunnel.link)
        shows(page, "Before.")

        server.play("open D1")
        shows(page, "Jailer")
        server.play("undo")

        expect(page.locator("body")).not_to_contain_text("Jailer")
        expect(page.locator("footfall-map image").first).to_have_attribute("visibility", "inherit")


@pytest.mark.parametrize("link", ["players_link", "gm_link"])
def test_a_page_says_within_20_seconds_that_its_connection_is_silent_and_then_catches_up(journal, table, page, link):
    with served(journal) as server, proxy_to(getattr(server, link)) as proxy:
        page.goto(proxy.link)
        shows(page, "Before.")
        stop_clock(page)
        proxy.fault_for = lambda _: "lost"
        table.when("note Meanwhile.")
        eventually(lambda: any("updates" in path for path in proxy.lost))

        page.clock.run_for(17_000)  # the page has already waited for the 2 seconds that `stop_clock` skips

        expect(page.get_by_text("Out of touch")).to_be_visible()
        proxy.fault_for = lambda _: None
        page.clock.resume()
        page.clock.run_for(20_000)
        shows(page, "Meanwhile.")
        expect(page.get_by_text("Out of touch")).to_be_hidden()


def test_a_quiet_table_is_not_taken_for_a_silent_connection(journal, page):
    with served(journal, program=with_limits(QUIET_SECONDS=0.05)) as server:
        page.goto(server.players_link)
        shows(page, "Before.")
        stop_clock(page)

        for _ in range(6):
            for _ in range(2):
                page.wait_for_event("response", lambda response: response.status == 204)
            page.clock.run_for(10_000)
            assert page.get_by_text("Out of touch").is_hidden()


def test_a_player_whose_link_was_replaced_is_told_to_ask_for_the_new_one(journal, page):
    with served(journal) as server:
        page.goto(server.players_link)
        shows(page, "Before.")

    with served(journal, "--new-link"):
        expect(page.get_by_text("Ask your GM for the new one")).to_be_visible()
        expect(page.get_by_text("Out of touch")).to_be_hidden()


def test_the_gm_is_told_to_open_the_new_link_after_a_restart(journal, page):
    with served(journal) as server:
        page.goto(server.gm_link)
        shows(page, "Before.")

    with served(journal, "--port", urlsplit(server.gm_link).port):
        expect(page.get_by_text("Open the new one")).to_be_visible()


@pytest.mark.parametrize("fault", [502, 200, "lost"], ids=["an error", "no picture", "no answer"])
def test_a_tile_that_fails_to_load_is_asked_for_again(journal, page, fault):
    failed = []

    def fail_twice(path):
        if "/picture/" in path and len(failed) < 2:
            failed.append(path)
            return fault
        return None

    def is_whole():
        page.clock.run_for(2_000)
        return page.locator("footfall-map image:not([visibility=inherit])").count() == 0

    with served(journal) as server, proxy_to(server.players_link) as proxy:
        proxy.fault_for = fail_twice
        page.goto(proxy.link, wait_until="commit")
        shows(page, "Before.")

        eventually(is_whole)

        assert len(failed) == 2
