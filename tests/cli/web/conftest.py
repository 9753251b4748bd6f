import pytest
from playwright.sync_api import sync_playwright

from gm_page import GmPage, opened
from painted import heist
from served import CHROMIUM, LAPTOP, served
from support import Table


@pytest.fixture
def server(table, tmp_path):
    table.given(*heist(tmp_path))
    with served(table.campaign.path) as server:
        yield server


@pytest.fixture(scope="module")
def quiet(tmp_path_factory):
    """One server for the tests that change nothing."""
    folder = tmp_path_factory.mktemp("quiet")
    table = Table(folder / "quiet.footfall").given(*heist(folder), "secret note The jailer is the duke.")
    with served(table.campaign.path) as server:
        yield server
    assert table.campaign.status().entry == 8
    table.campaign.close()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def faults():
    return []


@pytest.fixture
def visit(browser, faults):
    """It fails the test if a page errs, or breaks its content security policy."""
    pages = []

    def open_page(link, **options):
        pages.append(opened(browser, link, faults, **options))
        return pages[-1]

    yield open_page
    for page in pages:
        page.close()
    assert [fault for fault in faults if "net::ERR_" not in str(fault)] == []  # its server has stopped


@pytest.fixture
def gm(server, visit):
    return GmPage(visit(server.gm_link, permissions=["clipboard-read", "clipboard-write"], **LAPTOP))
