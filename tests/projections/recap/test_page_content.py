"""What the HTML page holds, read without a browser."""

import json
import re
from base64 import b64encode
from html import unescape
from io import BytesIO

import pytest
from PIL import Image

from footfall.projections.recap import Recap
from footfall.projections.text.bidi import Isolator
from pages import HEIST
from support import Table

VAULT = (
    *('start "Vault" rules=tokens', "map 12x4", "wall 6,0 6,4", "door 6,1 6,2", "secret door 6,3 6,4"),
    *("add pc Vex at=5,1 hp=20", "add npc Guard at=9,1 hp=8", "route Guard 9,0 9,3", "add token Q1 face=trap at=1,1"),
    *("secret area cover 2,2 3,2", "secret add npc Spy at=0,3", "secret give Vex Dagger", "begin", "round"),
)


def page(table, **asked):
    return table.campaign.recap(Recap("html", **asked))


def body(table, **asked):
    """Without the styles and scripts, which are the same in every page."""
    return re.sub(r'<(style|script)( type="module")?>.*?</\1>', "", page(table, **asked), flags=re.DOTALL)


def texts(pattern, html):
    return [" ".join(unescape(re.sub("<[^>]*>", " ", found)).split()) for found in re.findall(pattern, html, re.DOTALL)]


def cards(html):
    return texts(r'<li class="(?:pc|npc|token)"(?:(?! hidden)[^>])*>(?:<i .*?</i>)?(.*?)</li>', html)


def frames(html):
    return json.loads(re.search('<script type="application/json">(.*?)</script>', html)[1])


def test_the_gms_page_has_faces_and_patrols_and_marks_each_secret(table):
    html = body(table.given(*VAULT), gm=True)
    assert "Q1 face down trap (secret)" in cards(html)
    assert "Vex unseen 5 of 5 tokens · 20 of 20 hp · “Dagger” (secret)" in cards(html)
    assert re.search(r'data-marks="secret[^>]*><i [^>]*>Spy</i>', html)
    (drawn,) = re.findall("<footfall-map.*</footfall-map>", html)
    assert drawn.count("badge secret") == 3  # the door, the area and the spy
    assert "The patrol of Guard" in drawn
    assert ">(trap)<" in drawn


def test_the_players_page_has_none_of_that(table):
    html = body(table.given(*VAULT))
    assert cards(html) == ["Vex unseen 5 of 5 tokens · 20 of 20 hp", "Q1 face down"]
    assert not re.search("trap|Dagger|Spy|Guard|patrol of|badge secret", html)


def test_secret_titles_are_marked_and_stay_out_of_the_gms_opening(table):
    table.given('secret session "The Traitor"', 'secret start "Ambush" rules=none', "note Rain.")
    html = body(table, gm=True)
    assert "Traitor" not in texts("<h1>(.*?)</h1>", html)[0]
    assert "Secret This session's title is “The Traitor”." in texts('<p class="secret">(.*?)</p>', html)
    assert "Ambush secret" in texts("<h2>(.*?)</h2>", html)


@pytest.mark.parametrize(("face", "said"), [("face=treasure", "treasure"), ("", "something a little noisy")])
def test_a_face_up_token_says_what_it_is(table, face, said):
    table.given(*HEIST[:3], "place Vex 0,0", f"add token Q1 {face} at=2,0", "Vex sneak to=2,0 roll=9")
    assert f"Q1 face up turns out to be {said}" in cards(body(table))


def test_a_found_secret_door_is_told_and_drawn(table):
    table.given(*VAULT).given(f"reveal {table.entry('secret door')}")
    text, _, _, drawn, *_ = frames(body(table))[-1]
    assert "secret door" in text
    assert "M6 3 6 4" in drawn["doors"]


def test_a_guard_who_goes_out_of_sight_stays_where_last_seen(table):
    table.given(*VAULT, "Vex open D1", "Vex close D1", "place Guard 11,3")
    html = body(table)
    assert "Guard out of sight" in cards(html)
    assert re.findall("data-key='([^']*Guard)' data-at='([^']*)'", html) == [("seen:Guard", "9.5,1.5")]


@pytest.mark.parametrize("gm", [False, True])
def test_a_renamed_pc_has_one_lane(table, gm):
    table.given(*HEIST, "rename Vex Nyx", "set Nyx tokens=1")
    html = body(table, gm=gm)
    assert texts('<div class="label">(<strong>.*?)</div>', html) == ["Suspicion 0→1", "Nyx tokens 5→1"]
    assert re.findall('<path class="line" d="(.*?)"', html)[1] == "M0 0V0H1V20H2V40H5V80H6"


def test_the_chart_has_each_state_step_by_step(table):
    strips = re.findall(r'data-shade="\d" d="(.*?)"><title>(.*?)<', body(table.given(*HEIST)))
    assert strips == [("M0 0H1v1H0zM2 0H4v1H2z", "unseen"), ("M1 0H2v1H1z", "spotted")]


def test_a_payment_is_play_and_no_part_of_the_set_up(table):
    table.given("start Inn rules=none", "add pc Vex", "add npc Sable", "track Vex Sable gold=50")
    html = body(table.given("give Vex gold=40 from=Sable", "give Sable gold=5 from=Vex"))
    assert "gold 50→85" in texts('<div class="label">(.*?)</div>', html)[0]


def test_a_fight_shows_the_turn_wounds_conditions_and_who_is_down(table):
    table.given("start Brawl rules=none", "add pc Vex hp=20", "add npc Thug x2 hp=10", "Vex init roll=5")
    table.given("t1 init roll=9", "next", "hurt Vex 7", "mark Vex poisoned", "next", "hurt t1 10", "hurt t2 2")
    html = body(table)
    assert cards(html) == ["Vex 13 of 20 hp · poisoned", "Thug 1 down", "Thug 2 hurt"]
    assert texts('<ol class="order".*?>(.*?)</ol>', html) == ["T1 Vex"]
    assert [frame[4][0] for frame in frames(html) if frame[4]] == [None, None, 1, 0]
    assert "Thug 2 8 of 10 hp · hurt" in cards(body(table, gm=True))


def test_an_encounter_has_one_address_on_every_page(table):
    table.given("session", "start One rules=none", "note A.", "start Two rules=none", "note B.", "session", "note C.")
    addresses = [re.findall('"chapter" id="(.*?)"', body(table, **asked)) for asked in ({"whole": True}, {})]
    assert addresses == [["encounter-1", "encounter-2", "encounter-2-part-2"], ["encounter-2"]]


def test_every_round_is_folded_under_the_story_unless_it_is_asked_for(table):
    table.given(*HEIST)
    story, rounds = body(table).split("<figure")[0], body(table).split('<details class="rounds">')[1]
    assert ("Round 1" in story, "Round 1" in rounds) == (False, True)
    assert "<details" not in body(table, full=True)


def tower(folder, hidden_colour, fog="on"):
    """A page of two rooms with a picture. The party never sees the second."""
    folder.mkdir()
    image = Image.new("RGB", (400, 200), "green")
    image.paste(hidden_colour, (200, 0, 400, 200))
    image.save(stored := BytesIO(), "PNG")
    exported = {
        "format": 0.3,
        "resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 8, "y": 4}, "pixels_per_grid": 50},
        "line_of_sight": [[{"x": 4, "y": 0}, {"x": 4, "y": 4}]],
        "portals": [],
        "image": b64encode(stored.getvalue()).decode(),
    }
    (folder / "tower.dd2vtt").write_text(json.dumps(exported))
    table = Table(folder / "test.footfall")
    with table.campaign:
        table.given(f"start Tower rules=none fog={fog}", f'map load "{folder / "tower.dd2vtt"}"')
        table.given("add pc Vex at=1,1", "begin", "round")
        return page(table), page(table, gm=True)


def test_players_get_only_the_seen_part_of_a_picture(tmp_path):
    (players, gms), (other_players, other_gms) = (tower(tmp_path / colour, colour) for colour in ("red", "blue"))
    assert players == other_players
    assert gms != other_gms
    widths = [re.search("<image .*? width='(.*?)'", html)[1] for html in (players, gms)]
    assert widths == ["3.94", "8"]
    assert "width='8'" in tower(tmp_path / "clear", "red", fog="off")[0]


@pytest.mark.parametrize(
    ("sentence", "isolated"),
    [
        ("Vex has 3 gold.", "Vex has 3 gold."),
        ("علي, حارس 2 and Vex", "[علي], [حارس 2] and Vex"),
        ("علي 3→9", "[علي] 3→9"),
        ("עליון הגדול is 2", "[עליון הגדול] is 2"),
    ],
)
def test_each_right_to_left_name_in_a_sentence_is_isolated(sentence, isolated):
    isolate = Isolator()
    isolate.learn(["علي", "حارس 2", "עלי", "Vex"])
    assert isolate(sentence) == isolated.replace("[", "\u2068").replace("]", "\u2069")


def test_captions_and_cards_isolate_names_too(table):
    table.given("start Market rules=none", 'add pc "حارس 2"', 'track "حارس 2" ذهب=3', "round", 'set "حارس 2" ذهب=9')
    text, _, looks, *_ = frames(body(table))[-1]
    assert text == "\u2068حارس 2\u2069 is up to 9 \u2068ذهب\u2069."
    assert looks["0"][2] == "9 \u2068ذهب\u2069"
