import pytest

from footfall.engine import Campaign, Refusal
from footfall.engine.rules.registry import system_names

CRYPT = ('start "Crypt" rules=candles burn=2', "add pc Vex grace=1", "add npc Ghoul ears=4")


def test_a_registered_system_is_listed_explained_and_played(table, installed):
    with installed():
        assert system_names()[-1] == "candles"
        assert "PC creep past NPC" in table.footfall("rules", "candles")
        table.given(*CRYPT, "Vex creep past Ghoul dice=3").then("Vex.candles=2 Vex.state=creeping")

        table.when("Vex creep past Ghoul dice=2")

        table.then("Vex.candles=0 Vex.state=lost")
        table.refuses("Vex creep past Ghoul", "lost in the dark")


def test_it_has_exact_odds(table, installed):
    with installed():
        odds = table.given(*CRYPT).json("odds", "Vex creep past Ghoul")

    assert (odds["exact"], odds["states"]) == (True, {"creeping": "2/3", "lost": "1/3"})


def test_a_journal_opens_without_its_system(table, installed):
    with installed():
        table.given(*CRYPT, "Vex creep past Ghoul dice=1")

    assert "candles" not in system_names()
    assert table.json("status")["pieces"]["Vex"]["pools"]["candles"]["value"] == 0
    assert "Vex is lost in the dark" in table.footfall("log")
    assert "Vex creeps past Ghoul" in table.footfall("recap", "--full")
    assert "Vex tried to creep past the Ghoul, but was lost in the dark." in table.footfall("recap")
    with Campaign.open(table.campaign.path) as reopened:
        assert reopened.audit().damage is None


def test_without_its_system_only_that_encounter_cannot_go_on(table, installed):
    with installed():
        table.given(*CRYPT)

    table.refuses("Vex creep past Ghoul", "No rule system “candles” is installed")
    table.refuses("round", "candles")
    table.given("note They give up on the crypt.", "start Vault rules=tokens").then("Vex.tokens=5")


@pytest.mark.parametrize(
    ("source", "cause"),
    [("import a_module_that_is_missing", "fail to load"), ("SYSTEM = 'candles'", "wrongly registered")],
)
def test_a_broken_package_is_refused_and_harms_no_other_system(table, installed, source, cause):
    with installed(source):
        table.refuses("start Crypt rules=candles", cause)
        with pytest.raises(Refusal, match=cause):
            table.footfall("rules", "candles")

        assert "tokens" in table.footfall("rules")
        table.given("start Vault rules=tokens", "add pc Vex", "track Vex hp=3").then("Vex.hp=3")


def test_what_is_installed_changes_no_other_journal(table, installed):
    table.given("start Vault rules=tokens", "add pc Vex", "track Vex candles=12", "note rain")

    with installed():
        table.when("track Vex grace=1")
        table.campaign.amend("2 stealth=3")

        assert table.campaign.audit().rules_agree.ok
    table.then("Vex.candles=12 Vex.grace=1")


@pytest.mark.parametrize(
    ("slip", "saying"),
    [
        ('scene.set_state(pc, "lots")', "the state “lots”"),
        ('scene.set_state(listener, "lost")', "the state “lost”"),
        ('scene.set_condition(pc, "singed", True)', "the condition “singed”"),
        ('scene.set_phase("chase")', "the phase “chase”"),
        ('scene.set_pool(pc, "candels", 1, "")', "the pool or meter “candels”"),
        ('scene.adjust_meter("dread", 1, "")', "the pool or meter “dread”"),
        ('scene.offer(pc, Choice("Run?", ("run",)))', "the answer “run”"),
        ('scene.offer(pc, Choice("Run?", ()))', "the answer “”"),
        ('scene.set_pool(pc, "candles", 0.5, "")', "cannot be stored"),
        ("scene.resolve(pc, listener)", "cannot be stored"),
    ],
)
def test_a_slip_in_a_rule_is_refused_and_never_stored(table, installed, guide_source, slip, saying):
    source = guide_source.replace('scene.set_state(pc, "lost")', slip).replace("import Gauge", "import Choice, Gauge")

    with installed(source):
        table.given(*CRYPT).refuses("force Vex creep past Ghoul dice=1", saying)


def test_a_misspelt_first_state_is_refused(table, installed, guide_source):
    with installed(guide_source.replace('first_state="creeping"', 'first_state="creping"')):
        table.refuses("start Crypt rules=candles", "“creping”")


def test_its_own_option_called_fog_is_its_own(table, installed, guide_source):
    with installed(guide_source.replace('"burn"', '"fog"')):
        encounter = table.given("start Crypt rules=candles fog=2").campaign.board().encounter
        assert (encounter.options, encounter.fog) == ({"fog": 2}, "on")

        table.campaign.amend("1 map_fog=off")

        encounter = table.campaign.board().encounter
        assert (encounter.options, encounter.fog) == ({"fog": 2}, "off")
