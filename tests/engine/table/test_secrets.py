import pytest

VAULT = ('start "Vault" rules=tokens', "add pc Vex", "add pc Orn", "add npc G1")


def seen(table):
    return table.campaign.status(players=True)


def test_a_secret_piece_and_its_lines_are_hidden_until_it_is_revealed(table):
    table.given(*VAULT, "secret add npc Spy")

    step = table.when("Spy observe")
    assert "`reveal Spy`" in step.text
    assert "Spy" not in seen(table).pieces

    table.when("reveal Spy")
    assert seen(table).pieces["Spy"].state == "observing"
    assert table.told_to_players().endswith("G1 enters the scene. Spy enters the scene.")


def test_what_a_secret_does_to_a_public_value_is_public_without_its_cause(table):
    table.given(*VAULT, 'secret set Vex tokens=2 because="a curse"', "secret G1 rest")

    assert seen(table).pieces["Vex"].pools["tokens"].value == 2
    assert table.told_to_players().endswith("Vex is down to 2 tokens. G1 is resting.")


def test_a_secret_guard_who_spots_a_pc_is_not_named(table):
    table.given(*VAULT, "secret add npc Spy sight=yes", "Vex sneak past Spy roll=0", "Vex accept")

    assert (seen(table).pieces["Vex"].state, seen(table).pieces["Vex"].noticed_by) == ("detected", [])
    assert "Spy" not in table.footfall("log", "--players", "--json")


def test_players_see_a_disguise_until_the_reveal(table):
    table.given(*VAULT, 'add npc Mira known_as="A stranger"', "Mira rest", "rename Mira Mirabel")
    assert "A stranger rests." in table.told_to_players()
    assert "Mira" not in table.footfall("log", "--players", "--json") + table.footfall("status", "--players", "--json")

    table.when("reveal Mirabel")

    assert table.told_to_players().endswith("A stranger is now known as Mirabel.")


def test_a_secret_rename_leaves_players_the_old_name(table):
    table.given(*VAULT, "secret rename G1 Duke")

    assert list(seen(table).pieces) == ["Vex", "Orn", "G1"]


def test_secret_loot_and_pools_stay_secret_through_open_lines_and_later_encounters(table):
    table.given(*VAULT, "secret give Vex Ring", "secret track Vex curse=1")

    table.given("start Camp rules=states", "set Vex curse+=1", "give Orn Ring from=Vex")

    everything = table.footfall("log", "--players", "--json") + table.footfall("status", "--players", "--json")
    assert "Ring" not in everything
    assert "curse" not in everything


def test_a_secret_person_is_still_secret_when_they_come_back(table):
    table.given(*VAULT, "secret add npc Spy", "start Camp rules=states", "add npc Spy again")

    assert "Spy" not in seen(table).pieces


def test_an_open_item_that_is_secretly_stolen_is_only_missed(table):
    table.given(*VAULT, "give Vex Seal", "secret give G1 Seal from=Vex")

    assert table.told_to_players().endswith("Vex no longer has “Seal”.")
    assert seen(table).pieces["G1"].items == []


@pytest.mark.parametrize(
    ("secret", "heard"),
    [
        ("secret note The duke lied.", "It comes out: The duke lied."),
        ("secret Vex roll 1d20 for=Insight dice=4", "It comes out: Vex rolls 4 for Insight (1d20: 4)."),
        ("secret add npc Spy", "Spy enters the scene."),
        ("secret give Vex Ring", "Vex turns out to have “Ring”."),
        ("secret track Vex curse=2", "Vex has 2 curse."),
        ("secret start Ambush rules=none", "It comes out: “Ambush” begins."),
    ],
)
def test_revealing_an_entry_tells_it_as_of_now(table, secret, heard):
    number = table.given(*VAULT).when(secret).entry
    table.when("note Later.")

    table.when(f"reveal {number}")

    assert table.told_to_players().endswith(f"Later. {heard}")


def test_revealing_an_entry_gives_the_name_of_that_time_and_not_a_later_one(table):
    number = table.given(*VAULT).when("secret rename G1 Spy").entry
    table.when("secret rename Spy King")

    table.when(f"reveal {number}")

    assert table.told_to_players().endswith("G1 is now known as Spy.")
    assert "King" not in seen(table).pieces


@pytest.mark.parametrize("line", ["reveal Mira", "reveal 5"])
@pytest.mark.parametrize(
    ("adding", "heard"),
    [("add npc Mira known_as=Maid", "Maid is now known as Mira."), ("secret add npc Mira", "Mira was there, unseen.")],
)
def test_somebody_from_an_earlier_encounter_is_revealed_for_good(table, adding, heard, line):
    table.given(*VAULT, adding, "start Road rules=none")

    table.when(line)

    assert table.told_to_players().endswith(heard)
    assert list(seen(table).pieces) == ["Vex", "Orn"]
    table.given("start Inn rules=none", "add npc Mira again")
    assert "Mira" in seen(table).pieces


@pytest.mark.parametrize("line", ["reveal ring", "reveal 5"])
def test_a_secret_item_is_revealed_wherever_it_is_now(table, line):
    table.given(*VAULT, "secret give Vex Ring", "give Orn Ring from=Vex", line)

    assert seen(table).pieces["Orn"].items == ["Ring"]


def test_a_secret_line_that_changes_nothing_shows_nothing(table):
    before = table.given(*VAULT, "track Vex hp=9/12", "map 4x4", "place G1 1,1").told_to_players()

    table.given("secret track Vex hp=9", "secret place G1 1,1", "secret set Vex tokens=5")

    assert table.told_to_players() == before


def test_a_reply_that_names_a_secret_piece_is_marked(table):
    table.given(*VAULT, "secret add npc Spy", "give Spy Knife")

    assert table.footfall("do", "give Vex Knife from=Spy").endswith("from Spy. [secret]\n")


def test_revealing_one_secret_gives_away_no_other(table):
    table.given(*VAULT, "secret add npc Spy")
    number = table.when("Spy search Vex dice=b,b,b Vex.roll=9").entry

    table.when(f"reveal {number}")

    assert "Someone searches for Vex." in table.told_to_players()
    assert "Spy" not in table.told_to_players()
    assert "Searching" not in table.told_to_players()


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("reveal G1", "Players already see G1"),
        ("reveal 2", "Entry 2 holds no secret"),
        ("reveal 99", "There is no entry 99"),
        ("reveal", "Write `reveal NAME` or `reveal N`"),
        ("secret reveal 5", "without `secret`"),
    ],
)
def test_there_must_be_a_secret_to_reveal(table, line, saying):
    table.given(*VAULT, "secret note x").refuses(line, saying)


def test_a_secret_on_another_branch_cannot_be_revealed(table):
    number = table.given(*VAULT).when("secret note never happened").entry
    table.campaign.undo()

    table.refuses(f"reveal {number}", "not on this branch")


def test_players_see_no_stat_roll_or_face_of_the_other_side(table):
    table.given(*VAULT, "set G1 perception=17", "track G1 hp=23", "add token Q1 face=treasure")
    table.given("G1 notice Vex roll=19 Vex.roll=20")

    everything = table.footfall("log", "--players", "--json") + table.footfall("status", "--players", "--json")

    assert not [secret for secret in ("17", "19", "23", '"treasure"', "Passive") if secret in everything]


def test_the_price_of_a_way_out_does_not_give_a_guards_number_away(table):
    table.given(*VAULT, "set G1 perception=5", "Vex sneak past G1 roll=2")

    assert seen(table).pending.prompt == "Spend, escape or accept?"
    assert table.told_to_players().endswith("Vex: Spend, escape or accept?")


@pytest.mark.parametrize(
    ("rules", "stat", "line"),
    [("tokens", "stealth", "sneak G1"), ("alert", "sneaking", "sneak G1"), ("states", "stealth", "hide")],
)
def test_a_roll_does_not_show_a_stat_that_was_changed_in_secret(table, rules, stat, line):
    table.given(f"start A rules={rules}", "add pc Vex", "add npc G1", f"secret set Vex {stat}=37", f"Vex {line} roll=9")

    assert "37" not in table.footfall("log", "--players", "--json")


def test_players_follow_main_while_the_gm_tries_a_what_if(table):
    before = table.given(*VAULT).footfall("status", "--players")

    table.campaign.branch("greedy")
    table.when("Vex other")

    assert table.footfall("status", "--players") == before
    assert table.campaign.status(players=True, branch="greedy").pieces["Vex"].pools["tokens"].value == 3


@pytest.mark.parametrize(
    ("dropped", "left", "players_hear"),
    [(1, 11, "Guard parts with “Coin”, and has 1 left."), (2, 10, "Guard no longer has “Coin” x2.")],
)
def test_the_gm_is_told_what_is_left_of_a_whole_stack_and_players_of_their_part(table, dropped, left, players_hear):
    table.given("start Hall rules=none", "add pc Vex", "add npc Guard", "give Guard Coin x10", "give Vex Coin x2")
    table.given("give Guard Coin x2 from=Vex")

    step = table.campaign.do(f"Guard drop Coin x{dropped}")

    assert step.text.endswith(f"and has {left} left.")
    assert table.told_to_players().endswith(players_hear)
    assert "left_unknown" not in str(next(table.campaign.log(players=True, last=1)).json())
