"""The one description of a piece, and that every front end draws it."""

import pytest
from msgspec.structs import replace

from footfall.cli.terminal.render.board import pieces
from footfall.cli.web.players import PlayersView
from footfall.journal.events import EncounterStarted
from footfall.journal.upcasts import upcast
from footfall.projections.description import PieceFact, describe, encounter_facts
from footfall.projections.description import pieces as description_module
from footfall.projections.recap import Recap


@pytest.fixture
def fight(table):
    return table.given('start "Vault" rules=tokens', "add pc Vex hp=28", "add npc Guard hp=11", "party init", "next")


def described(table, name, *, players=False):
    return describe(table.campaign.status(players=players).pieces[name], players=players)


def texts(facts):
    return [fact.text for fact in facts]


def test_a_fact_has_its_words_its_kind_and_its_values(fight):
    fight.when("hurt Vex 20")
    [hp] = described(fight, "Vex").about("health")
    assert (hp.kind, hp.words, hp.value, hp.tone, hp.secret) == ("pool", "hp 8/28", "8/28", "danger", False)


def test_what_the_gm_keeps_back_is_marked_and_players_do_not_get_it(fight):
    fight.given("secret mark Vex charmed", "give Vex rope x2", "secret give Vex gem")
    gm, players = described(fight, "Vex"), described(fight, "Vex", players=True)
    assert texts(gm.about("conditions", "belongings")) == ["charmed [secret]", "has rope x2, gem [secret]"]
    assert [(item.name, item.secret) for item in gm.of_kind("item")] == [("rope", False), ("gem", True)]
    assert texts(players.about("conditions", "belongings")) == ["has rope x2"]
    assert not any(fact.secret for fact in players.facts)


def test_an_npcs_hit_points_are_secret_but_need_no_mark(fight):
    fight.when("hurt Guard 2")
    [hp] = described(fight, "Guard").about("health")
    assert (hp.text, hp.secret) == ("hp 9/11", True)
    assert texts(described(fight, "Guard", players=True).about("health")) == ["hurt"]


def test_down_takes_the_place_of_an_npcs_state_but_not_of_a_pcs(fight):
    fight.given("mark Vex prone", "track Vex temp=3", "mark Vex down", "mark Guard down")
    vex, guard = described(fight, "Vex"), described(fight, "Guard")
    assert (vex.state.text, texts(vex.conditions())) == ("unseen", ["temp 3", "down", "prone"])
    assert (guard.state.text, guard.conditions()) == ("down", [])


def test_a_timer_can_be_left_out(fight):
    fight.given("mark Vex poisoned for=10m", "mark Guard down for=10m")
    [poisoned] = described(fight, "Vex").conditions()
    assert poisoned.time_left
    assert poisoned.text == f"poisoned {poisoned.time_left}"
    assert texts(described(fight, "Vex").conditions(timed=False)) == ["poisoned"]
    assert [fact.name for fact in described(fight, "Guard").conditions()] == ["down"]
    assert described(fight, "Guard").conditions(timed=False) == []


@pytest.mark.parametrize("topic", ["health", "conditions", "counters", "stealth", "other_pools", "belongings"])
def test_a_new_fact_reaches_the_terminal_the_live_pages_and_the_recap(fight, monkeypatch, topic):
    monkeypatch.setattr(description_module, "_remarks", lambda _: [PieceFact("armour", topic, "AC 15")])
    campaign = fight.campaign
    assert "AC 15" in " ".join(row.plain for row in pieces(campaign.status(), 100))
    assert "AC 15" in PlayersView().frame(campaign.audience()).parts["pc"][0]
    assert "AC 15" in campaign.recap(Recap("html"))


@pytest.mark.parametrize(
    ("rules", "facts"),
    [("none", ["round 1"]), ("tokens", ["tokens", "round 1"]), ("alert", ["alert", "round 1", "freeplay"])],
)
def test_a_heading_names_the_phase_unless_the_system_says_that_it_is_plain(table, rules, facts):
    table.when(f'start "Vault" rules={rules}')
    assert encounter_facts(table.campaign.status().encounter) == facts


@pytest.mark.parametrize("rules", ["none", "tokens", "alert", "states", "opposed", "dnd", "pf2e"])
def test_an_older_encounter_gains_the_labels_that_its_system_has_today(table, rules):
    [start] = (event for event in table.when(f'start "Vault" rules={rules}').events if type(event) is EncounterStarted)
    older = replace(start, labels=replace(start.labels, plain_phases=None))
    assert upcast([older]) == [start]
