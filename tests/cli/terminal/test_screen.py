"""The table screen, through Textual's pilot."""

import asyncio
import functools
import inspect
import os
import sqlite3
from contextlib import asynccontextmanager, closing

import pytest
from textual import events

from footfall.cli.terminal.screen.app import TableScreen
from footfall.engine import Campaign, Refusal
from footfall.engine.session import STEPS_KEPT, Preview, TableSession
from footfall.journal import database

pytestmark = pytest.mark.slow

PARTY = ("Vex", "Orn", "Ila", "Tam", "Bryn", "Sable")
VAULT = ('start "Vault" rules=tokens', *(f"add pc {name}" for name in PARTY), "add npc Guard x12 perception=2")
SPOTTED = "Vex sneak past g1 roll=0"


def piloted(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    run.__signature__ = inspect.signature(test)
    return run


class Gm:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        """All at once, as from a fast typist."""
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await self.pilot.pause()

    async def enter(self, *lines):
        await self.press(*(key for line in lines for key in (*line, "enter")))

    async def waits_for(self, text):
        async with asyncio.timeout(30):
            while text not in self.sees:
                await self.pilot.pause(0.05)

    @property
    def sees(self):
        widgets = self.app.query("Rows, LineInput")
        return "\n".join(widget.render_line(y).text for widget in widgets for y in range(widget.size.height))

    @property
    def input(self):
        return self.app.line.value


@asynccontextmanager
async def playing(table, *lines, size=(80, 24), dice="none", preview=None):
    table.given(*lines)
    async with TableScreen(TableSession(table.campaign, dice), preview).run_test(size=size) as pilot:
        await pilot.pause()
        yield Gm(pilot)


def last_line(table):
    return next(table.campaign.log(last=1)).line


@piloted
async def test_six_pcs_and_twelve_guards_fit_with_the_story(table):
    async with playing(table, *VAULT, "Orn dash", SPOTTED) as gm:
        assert all(f"{name} " in gm.sees for name in (*PARTY, *(f"Guard {n}" for n in range(1, 13))))
        assert "*Vex   ▸· spotted" in gm.sees
        assert " Orn   ▸· unseen" in gm.sees
        assert " Ila   ▸▸ unseen" in gm.sees
        assert SPOTTED in gm.sees


@piloted
async def test_short_lines_are_shown_and_stored_whole(table):
    async with playing(table, *VAULT) as gm:
        await gm.enter("v sn g2 9")
        await gm.press(*"hi sh 2")
        assert "Vex › " in gm.sees
        assert "→ Vex hide concealment=shadow roll=2" in gm.sees
        await gm.press("enter")
    assert [step.line for step in table.campaign.log(last=2)] == [
        "Vex sneak past Guard 2 roll=9",
        "Vex hide concealment=shadow roll=2",
    ]


@piloted
async def test_a_refused_line_stays_to_be_mended(table):
    async with playing(table, *VAULT) as gm:
        await gm.enter("Vex dsah g1 9")
        assert (gm.input, "Did you mean dash" in gm.sees) == ("Vex dsah g1 9", True)
        await gm.press(*["backspace"] * 3, *"ash", "enter")
        assert (gm.input, last_line(table)) == ("", "Vex dash past Guard 1 roll=9")


@piloted
async def test_one_key_undoes_and_redoes_and_the_actor_follows(table):
    async with playing(table, *VAULT, "Vex dash", "Orn dash") as gm:
        await gm.press("h", "ctrl+z")
        assert ("Took back #10: Orn dash" in gm.sees, "Vex › " in gm.sees, gm.input) == (True, True, "h")
        await gm.press("ctrl+y")
        assert last_line(table) == "Orn dash"


@piloted
async def test_one_key_begins_the_next_turn_and_the_prompt_follows(table):
    async with playing(table, *VAULT, "Orn init roll=9", "g2 init roll=3") as gm:
        await gm.press("ctrl+n", "ctrl+n")
        assert all(text in gm.sees for text in ("Guard 2's turn · next: Orn", "Guard 2 › "))


@piloted
async def test_the_guards_turn_implies_no_guard(table):
    async with playing(table, *VAULT, "Orn dash", "guards") as gm:
        assert "Orn › " in gm.sees


@piloted
async def test_one_key_answers_a_choice_but_not_within_a_line(table):
    async with playing(table, *VAULT, SPOTTED) as gm:
        await gm.enter("note 1 bell")
        assert last_line(table) == "note 1 bell"
        await gm.press("1")
        assert last_line(table) == "Vex spend"


@piloted
async def test_an_answer_keeps_its_key_when_another_is_missing(table):
    async with playing(table, *VAULT, "set Vex tokens=1", SPOTTED) as gm:
        assert "[2]\xa0escape  [3]\xa0accept" in gm.sees
        await gm.press("1")
        assert (gm.input, last_line(table)) == ("1", SPOTTED)


@piloted
async def test_a_key_that_begins_a_name_needs_enter(table):
    async with playing(table, *VAULT, 'add npc "1st Mate"', SPOTTED) as gm:
        await gm.press("1")
        assert last_line(table) == SPOTTED
        await gm.press("enter")
        assert last_line(table) == "Vex spend"


@piloted
async def test_tab_completes_and_arrows_recall(table):
    async with playing(table, *VAULT, "Orn dash", "Ila dash") as gm:
        await gm.press("v", "tab", *"dis", "tab", "tab")
        assert gm.input == "Vex disengage"
        await gm.press("escape", *"sw", "tab", "tab")
        assert gm.input == "switch main "
        await gm.press("escape", "o", "up")
        assert gm.input == "Orn dash"
        await gm.press("down")
        assert gm.input == "o"


@piloted
async def test_real_dice_are_asked_for_with_no_lock_held(table):
    async with playing(table, *VAULT, "g1 search", dice="all") as gm:
        await gm.enter("v sn g1")
        assert "Roll: Vex, Sneaking, 3 red dice" in gm.sees
        with Campaign.open(table.campaign.path) as other:
            other.do("note meanwhile")
        await gm.enter("hh")
        assert "takes 3 faces" in gm.sees
        await gm.press("c", "enter")
        assert "Roll: Guard 1" in gm.sees
        await gm.enter("1")
    assert last_line(table) == 'Vex sneak past Guard 1 dice=hhc "Guard 1".roll=1'


@pytest.mark.parametrize(
    ("answer", "shown", "total", "key"),
    [("14", "face 14 + 5 = total 19", 19, "dice=14"), ("=14", "total 14", 14, "roll=14")],
)
@piloted
async def test_for_one_die_a_number_is_its_face(table, answer, shown, total, key):
    async with playing(table, "start Camp rules=states", "add pc Vex stealth=5", dice="players") as gm:
        await gm.enter("v hide", "23")
        assert "A total needs =" in gm.sees
        await gm.press("ctrl+u", *answer)
        assert all(text in gm.sees for text in ("Type the die's face", "face › ", f"→ {shown} "))
        await gm.press("enter")
    step = next(table.campaign.log(last=1))
    assert (step.line, [event.total for event in step.events if hasattr(event, "faces")]) == (
        f"Vex hide {key}",
        [total],
    )


@piloted
async def test_escape_abandons_a_roll_and_auto_hands_it_over(table):
    async with playing(table, *VAULT) as gm:
        await gm.press("f3")
        await gm.enter("v hi sh")
        version = table.campaign.version
        await gm.press("ctrl+z", "escape")
        assert (gm.input, table.campaign.version) == ("v hi sh", version)
        await gm.enter("", "auto")
    assert last_line(table) == "Vex hide concealment=shadow"


@piloted
async def test_stepping_back_and_forking_there(table):
    async with playing(table, *VAULT, "Vex dash", *["note tick"] * STEPS_KEPT) as gm:
        await gm.press(*["pageup"] * (STEPS_KEPT + 1))
        assert "at #8" in gm.sees
        assert "Vex   ▸▸" in gm.sees
        await gm.enter("Orn dash")
        assert "You are looking back" in gm.sees
        await gm.press("escape")
        await gm.enter("branch roof", "Orn dash")
        assert "What-if “roof”" in gm.sees
        table.then("branch=roof Vex.actions=2 Orn.actions=1")
        await gm.enter("diff")
        assert "They part after #8" in gm.sees
        await gm.enter("switch main")
        assert "hat-if" not in gm.sees
        await gm.enter("promote roof")
        table.then("branch=main Orn.actions=1")


@pytest.mark.parametrize(
    ("command", "lines"),
    [
        ("amend roll=1", ["Vex hide concealment=cover roll=1"]),
        ("amend 9 Orn dash --then 'note a \"b\"'", ["Orn dash", 'note a "b"']),
        ('footfall amend 9 --drop --before "Ila dash"', ["Ila dash"]),
        ("amend 9 roll=1 --dry-run", ["Vex hide concealment=cover roll=2"]),
    ],
)
@piloted
async def test_amend(table, command, lines):
    async with playing(table, *VAULT, "Vex hide concealment=cover roll=2") as gm:
        await gm.enter(command)
        assert "Went through" in gm.sees
    assert [step.line for step in table.campaign.log(since=9)] == lines


@piloted
async def test_questions_are_answered_and_write_nothing(table):
    answers = {
        "why": "#9 Vex dash",
        "why Vex": "Vex",
        "find vex": "add pc Vex",
        "secrets": "Nothing is being kept",
        "secrets note Hush": "takes only --all",
        "tree": "you are here",
        "odds sn g1": "spotted",
        "status": "Party",
        "help": "Ctrl+Z",
        "help sneak": "PC sneak [past NPC...]",
        "undo x": "COUNT cannot be",
        "amend": "needs a correction",
        "amend 9 --drop it": "takes nothing",
        "tree now": "takes nothing",
        "diff": "compares two",
        "dice some": "none, players or all",
    }
    async with playing(table, *VAULT, "Vex dash") as gm:
        version = table.campaign.version
        for line, answer in answers.items():
            await gm.press("ctrl+e", "ctrl+u", *line, "enter")
            assert answer in gm.sees, line
        await gm.press("ctrl+e", "ctrl+u", *"o dist ", "f1")
        assert ("PC distract NPC" in gm.sees, gm.input) == (True, "o dist ")
    assert table.campaign.version == version


@piloted
async def test_a_write_from_elsewhere_appears(table):
    async with playing(table, *VAULT) as gm:
        with Campaign.open(table.campaign.path) as other:
            other.do("note A bell rings")
        await gm.waits_for("A bell rings")


@piloted
async def test_the_odds_show_before_enter(table):
    with Preview(table.campaign.path) as preview:
        async with playing(table, *VAULT, "Orn dash", "Orn dash", preview=preview) as gm:
            await gm.press(*"v sn g1")
            await gm.waits_for("Vex: unseen")
            await gm.press("ctrl+u", *"o da")
            assert "Vex: unseen" not in gm.sees
            await gm.waits_for("Would be refused")


@piloted
async def test_peoples_text_is_never_markup_or_control(table):
    async with playing(table, *VAULT, 'add pc "[b]Jo[/]"', "[b] dash", "note [red]x[/] \x1b[2J") as gm:
        await gm.press("up")
        assert "[b]Jo[/] › " in gm.sees
        assert "[red]x[/] \\x1b[2J" in gm.sees
        assert "\x1b" not in gm.sees


@piloted
async def test_a_paste_of_several_lines_says_what_was_left_out(table):
    async with playing(table, *VAULT) as gm:
        gm.app.post_message(events.Paste("Vex dash\r\nOrn dash\r\n"))
        await gm.waits_for("Only the first line")
        assert gm.input == "Vex dash"


@pytest.mark.parametrize("size", [(80, 24), (160, 50), (20, 6)])
@piloted
async def test_a_crowded_map_fits_any_terminal(table, size):
    crowd = ("add npc Extra x150", "map 40x30", "place Vex 30,20", "place g1 33,20", "Vex dash to=31,20 roll=9")
    async with playing(table, *VAULT, *crowd, size=size) as gm:
        views = set()
        for _ in range(3):
            views.add(gm.sees)
            assert max(map(len, gm.sees.splitlines()[: size[1] - 1])) == size[0]
            await gm.press("f2")
        assert size[1] < 24 or (len(views), " more" in gm.sees) == (3, True)


@piloted
async def test_an_empty_journal_without_colour(table, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with playing(table) as gm:
        await gm.press("pageup", "pagedown", "tab", "escape", "ctrl+z", "f1", "escape")
        assert "No encounter yet" in gm.sees
        await gm.enter("quit")
    assert gm.app.return_code == 0


NOTICE = "\n".join(["The file was \x1b[2J upgraded.", *(f"Line {n} of it." for n in range(9)), "  footfall audit"])


@piloted
async def test_a_notice_is_shown_whole_beside_the_reply_until_escape(table, monkeypatch):
    undo = table.campaign.undo
    monkeypatch.setattr(table.campaign, "undo", lambda count: (table.campaign.on_notice(NOTICE), undo(count))[1])
    async with playing(table, *VAULT, "Orn dash") as gm:
        await gm.enter("undo")
        assert all(line in gm.sees for line in [*NOTICE.replace("\x1b", "\\x1b").split("\n"), "Took back #9"])
        await gm.enter("Vex dash")
        assert "footfall audit" in gm.sees
        await gm.press("escape")
        assert "footfall audit" not in gm.sees


@piloted
async def test_a_notice_appears_with_no_key_pressed(table):
    async with playing(table, *VAULT) as gm:
        assert "footfall audit" not in gm.sees
        table.campaign.on_notice(NOTICE)
        await gm.waits_for("footfall audit")


def test_without_a_terminal_it_is_refused(table):
    with pytest.raises(Refusal, match="needs a terminal"):
        table.footfall("play")


@pytest.fixture
def other(table):
    with closing(sqlite3.connect(table.campaign.path)) as connection:
        yield connection


@piloted
async def test_typing_goes_on_while_a_line_waits_for_a_lock(table, other):
    async with playing(table, *VAULT) as gm:
        other.execute("BEGIN EXCLUSIVE")
        await gm.enter("Vex dash")
        await gm.press(*"note next")
        assert "Waiting: another program" in gm.sees
        other.rollback()
        await gm.waits_for("*Vex")
        assert ("Waiting" in gm.sees, gm.input, last_line(table)) == (False, "note next", "Vex dash")


@piloted
async def test_a_line_that_is_abandoned_or_has_waited_in_full_is_handed_back(table, other, monkeypatch):
    async with playing(table, *VAULT) as gm:
        other.execute("BEGIN IMMEDIATE")
        await gm.enter("Vex dash")
        await gm.press("escape")
        assert ("Abandoned" in gm.sees, gm.input) == (True, "Vex dash")
        await gm.press("enter")
        monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.01)
        await gm.waits_for("was not done")
        assert (gm.input, last_line(table)) == ("Vex dash", VAULT[-1])


@pytest.mark.skipif(os.name == "nt", reason="an open file cannot be moved")
@pytest.mark.parametrize("lines", [[], ["Vex dash"]])
@piloted
async def test_an_error_about_the_file_goes_when_the_file_is_back(table, lines):
    async with playing(table, *VAULT) as gm:
        away = table.campaign.path.rename(table.campaign.path.with_name("away"))
        await gm.waits_for("Error: There is no journal")
        await gm.enter(*lines)
        away.rename(table.campaign.path)
        async with asyncio.timeout(30):
            while "Error" in gm.sees:
                await gm.pilot.pause(0.05)
        assert gm.input == "".join(lines)
