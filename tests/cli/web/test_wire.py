"""What the two listeners send, as the journal changes."""

import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from html import unescape
from itertools import islice

import pytest

from footfall.engine import Campaign
from footfall.engine.rules.registry import BUILT_IN
from painted import heist
from served import Stream, served, with_limits
from support import Table

pytestmark = pytest.mark.slow

HIDDEN = (
    *("secret note The jailer is the duke.", "place Jailer 10,5", "secret add npc Spy at=1,1", "route Jailer 7,0 11,5"),
    *("wall 8,0 8,3", "give Jailer Key", "secret track doom=3/6", "secret door 6,4 6,5", "Jailer roll 1d20"),
    *("branch aside", "hurt Vex 9", "switch main"),
)
PUBLIC = ("note Rain falls.", "place Vex 3,3", "hurt Orn 4", "undo", "hurt Guard 2", "Vex init roll=9", "next")


def test_players_follow_main_and_lose_what_is_undone(server, table):
    page = Stream(server.players)
    before = dict(page.parts)

    server.play("open D1")
    page.until("npc", "Jailer")
    while page.parts["picture"] == before["picture"]:
        page.next()
    new_tiles = set(page.pictures())

    server.play("undo")
    while page.parts != before:
        page.next()
    assert {server.players.get(tile).status_code for tile in new_tiles - set(page.pictures())} == {404}


def test_a_line_from_another_program_reaches_both_pages(server, table):
    pages = Stream(server.players), Stream(server.gm)

    table.when("note From the terminal.")

    assert "From the terminal." in pages[0].until("story", "From the terminal.").parts["story"][0]
    assert "#8" in pages[1].until("timeline", "From the terminal.").parts["timeline"][0]


@pytest.mark.parametrize("rules", BUILT_IN)
def test_what_no_pc_has_seen_changes_no_byte_on_the_wire(tmp_path, rules):
    def on_the_wire(name, vault_seed, hidden):
        (folder := tmp_path / name).mkdir()
        table = Table(folder / "twin.footfall").given(*heist(folder, rules, vault_seed))
        with table.campaign, served(table.campaign.path) as server:
            page, lines = Stream(server.players), iter(hidden)
            for line in PUBLIC:
                for secret in islice(lines, 0 if line == "undo" else 1):
                    assert server.play(secret)["done"], secret
                assert server.play(line)["done"], line
                page.next()
            assert all(server.play(secret)["done"] for secret in lines)
            server.play("note The end.")
            page.until("story", "The end.")
            return page.received, server.all_for_players(), server.gm.get("players-map.svg").content

    plain, secretive = on_the_wire("plain", 1, ()), on_the_wire("secretive", 2, HIDDEN)

    assert plain == secretive
    assert len(plain[0]) == len(PUBLIC) + 2
    assert any(path.startswith("picture/") for path in plain[1])


def test_a_secret_line_does_not_end_a_players_wait(table, tmp_path):
    table.given(*heist(tmp_path))
    with served(table.campaign.path, program=with_limits(QUIET_SECONDS=600)) as server, ThreadPoolExecutor() as pool:
        shown = server.players.get("updates").json()["name"]
        waiting = pool.submit(server.players.get, f"updates?after={shown}")

        assert all(server.play(line)["done"] for line in (*HIDDEN, "note The end."))

        assert "The end." in waiting.result().text


def test_while_nothing_changes_a_page_gets_an_empty_answer(table):
    with served(table.campaign.path, program=with_limits(QUIET_SECONDS=0.05)) as server:
        answer = server.players.get("updates", params={"after": server.players.get("updates").json()["name"]})

    assert (answer.status_code, answer.content) == (204, b"")


def test_a_page_gets_the_difference_from_a_recent_frame_and_otherwise_a_whole_one(server):
    first = server.players.get("updates").json()["name"]
    server.play("note One.")

    answers = [server.players.get(f"updates?after={first}").json() for _ in range(2)]  # as if the first was lost

    assert [(update["whole"], "pc" in update["parts"]) for update in answers] == [(False, False)] * 2
    for number in range(20):
        server.play(f"note {number}")
    whole = server.players.get("updates").json()
    assert [server.players.get(f"updates?after={name}").json() for name in (first, "é")] == [whole] * 2
    assert whole["whole"]


def test_a_frame_from_before_a_restart_is_not_taken_for_one_of_the_new_server(table):
    with served(table.given("note Before.").campaign.path) as server:
        shown = server.players.get("updates").json()["name"]

    with served(table.given("note After.").campaign.path) as server:
        assert server.players.get(f"updates?after={shown}").json()["whole"]


def test_the_players_page_is_light(quiet):
    sent = {path: body for path, (_, body) in quiet.all_for_players().items() if not path.startswith("picture/")}

    assert sum(map(len, sent.values())) < 60_000


def test_a_write_that_names_an_earlier_head_is_refused(server, table):
    seen = server.head()
    table.when("note From the terminal.")

    for line in ("round", "undo", "amend 8 --drop", "branch"):
        assert server.play(line, seen)["done"] is False
        assert "has changed since you looked" in Stream(server.gm).text("reply")
    assert (table.campaign.status().entry, list(table.campaign.branches())) == (8, ["main"])
    assert server.play("why 8", seen)["done"]


def test_the_same_request_twice_plays_one_line(server, table):
    seen = server.head()

    assert [server.play("round", seen)["done"] for _ in range(2)] == [True, False]
    table.then("round=2")


def test_a_line_waits_for_a_lock_while_pages_are_still_served(server, table):
    page, seen = Stream(server.gm), server.head()
    with closing(sqlite3.connect(table.campaign.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        server.play("round", seen)

        page.until("question", "Waiting")
        assert "Vex" in Stream(server.players).text("pc")

    page.until("timeline", "Round 2")
    table.then("round=2")


def upload(server, opening, **files):
    for place, (name, text) in enumerate(files.items()):
        first = {} if place else {"first": ""}
        server.gm.put("upload", params={"name": f"{name}.txt", **first}, content=text.encode()).raise_for_status()
    given = {"type": "uploaded", "opening": opening, "file": f"{next(iter(files))}.txt"}
    return server.gm.post("play", json={"given": given, "seen": server.head()}).json()["done"]


@pytest.mark.parametrize(("end", "folder"), [("\r\n", "../my maps/"), ("\r", "maps\\"), ("\n", "")])
def test_an_uploaded_script_finds_the_files_that_came_with_it(server, table, end, folder):
    script = end.join(["\ufeffstart Cellar rules=none", f"map load {folder}plan.txt", "place Vex Cellar"])

    assert upload(server, "include", tonight=script, plan="###\n#c#\n###\n\nc Cellar")

    table.then("Vex.room=Cellar")
    assert [step.line for step in table.campaign.log(last=2)] == ["map load plan.txt", "place Vex Cellar"]


def test_a_fault_in_an_uploaded_script_is_placed_by_its_own_name(server, table):
    assert not upload(server, "include", tonight="round\nVxe hide")

    assert "<strong>tonight.txt, line 2: " in Stream(server.gm).text("reply")
    table.then("round=1")


def test_an_amend_that_stops_offers_the_command_that_gets_past(server, table):
    server.play("hurt Guard 3")

    assert not server.play("amend 5 --drop")["done"]

    offered = Stream(server.gm).text("report").split('data-line="')[1].split('"')[0]
    assert server.play(unescape(offered))["done"]
    assert "Guard" not in table.campaign.status().pieces


def test_only_the_gms_recap_holds_secrets(quiet):
    downloads = {name: quiet.gm.get(f"download/{name}") for name in ("recap.html", "recap.md", "recap-gm.html")}

    assert {name: "the duke" in got.text for name, got in downloads.items()} == dict(
        zip(downloads, [False, False, True], strict=True)
    )
    assert downloads["recap.md"].headers["Content-Disposition"].endswith("quiet-recap.md")


@pytest.mark.skipif(os.name == "nt", reason="Windows lets nobody replace an open file")
def test_both_pages_follow_a_file_that_a_sync_client_replaces(server, table, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    with Campaign.open(shutil.copy(table.campaign.path, elsewhere)) as laptop:
        laptop.do("note From the laptop.")
    gm, players = Stream(server.gm), Stream(server.players)
    server.play("note From the table.")

    laptop.path.replace(table.campaign.path)

    assert "From the table." not in players.until("story", "From the laptop.").text("story")
    offered = gm.until("banners", "Do that").text("banners").split('data-line="')[1].split('"')[0]
    assert server.play(unescape(offered))["done"]
    assert "From the laptop." in players.until("story", "From the table.").text("story")
