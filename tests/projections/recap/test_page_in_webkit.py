"""The HTML page in WebKit."""

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from footfall.projections.recap import Recap
from pages import ARABIC, AS_READ, FORTRESS, PAWN_ON_SCREEN, PAWNS, SQUARES_ACROSS, TOPS
from webkit import NEEDS_WEBKIT, webkit_window

pytestmark = [pytest.mark.slow, *NEEDS_WEBKIT]


@pytest.fixture(scope="module")
def webkit():
    with webkit_window(450, 800) as browser:
        yield browser


@pytest.fixture
def ask(webkit, table, tmp_path):
    """Opens the table's recap when it is first asked a question."""
    path = tmp_path / "recap.html"

    def answer(function, *arguments):
        if not path.exists():
            path.write_text(table.campaign.recap(Recap("html")), encoding="utf-8")
            webkit.get(path.as_uri())
        return webkit.execute_script(f"return ({function})(...arguments)", *arguments)

    return answer


def test_a_large_map_replays_follows_and_zooms(table, webkit, ask):
    table.given(*FORTRESS)
    tops, last = ask(TOPS), ask(PAWNS)
    soon = WebDriverWait(webkit, 10, poll_frequency=0.05).until
    assert ask("() => document.documentElement.scrollWidth <= innerWidth")
    soon(lambda _: ask(PAWN_ON_SCREEN, "Orn") >= 24)

    slider = webkit.find_element(By.TAG_NAME, "input")
    slider.send_keys(Keys.HOME, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT)
    assert webkit.find_element(By.TAG_NAME, "figcaption").text.count("A very long story.") == 40
    assert (ask(PAWNS)["Orn"], ask(TOPS)) == ("55.5,55.5", tops)
    soon(lambda _: ask(PAWN_ON_SCREEN, "Vex") >= 24 and ask(PAWN_ON_SCREEN, "Orn") == 0)

    slider.send_keys(Keys.END)
    assert ask(PAWNS) == last
    webkit.find_element(By.CSS_SELECTOR, "[data-tool=whole]").click()
    soon(lambda _: ask(SQUARES_ACROSS) >= 60 and ask(PAWN_ON_SCREEN, "Vex") >= 24)


def test_a_right_to_left_name_reorders_nothing(table, ask):
    table.given(*ARABIC)
    assert ask(AS_READ, ".key") == "3→9"
