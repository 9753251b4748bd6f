import pytest


def test_a_word_that_only_other_rules_use_is_free(table):
    table.given("start Inn rules=none", "add pc Vex")

    table.given("track heat=2/9 suspicion=1", "track Vex tokens=30 actions=1")

    table.then("heat=2 heat.max=9 suspicion=1 Vex.tokens=30 Vex.actions=1")


@pytest.mark.parametrize(
    "line", ["track suspicion=1", "track Vex tokens=3", "track Vex stealth=3", "track Vex trapped=1"]
)
def test_a_word_of_the_rules_in_play_is_not(table, line):
    table.given("start Vault rules=tokens", "add pc Vex").refuses(line, "The rules use the word")


def test_a_pool_steps_aside_for_rules_that_use_its_name_and_comes_back(table):
    table.given("add pc Vex", "track suspicion=20", "track Vex tokens=30/40 speed=1")

    assert "yours is own.tokens" in table.when("start Vault rules=tokens").text
    table.given("set Vex own.tokens-=5 own.tokens.max=50 speed=7", "set own.suspicion+=1", "Vex other", "round")

    table.then("Vex.tokens=3 suspicion=1")
    table.when("start Inn rules=none")
    table.then("Vex.tokens=25 Vex.tokens.max=50 Vex.speed=1 suspicion=21")


def test_a_meter_that_the_rules_carry_through_the_campaign_is_the_same_meter(table):
    table.given("track heat=2/9", "start Vault rules=tokens").then("heat=2 heat.max=9")
