import pytest


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("roll 1d20+5 # stealth dice=12", "17 for stealth"),
        ("roll 1d20+5 dice=12 #climb for 10 minutes", "17 for climb for 10 minutes"),
        ("roll 1d20+5[DEX] # the [old] lock, DC=15 dice=12", "17 for the [old] lock, DC=15"),
        ("roll 1d20+5[#2 pick] # dice=12", "17 for #2 pick"),
        ("roll 1d20+5 for=luck # stealth dice=12", "17 for luck"),
        ("roll d% # loot dice=70, 3", "73 for loot"),
    ],
)
def test_a_comment_says_what_the_roll_is_for(table, line, told):
    assert table.when(line).text.startswith(f"The GM rolls {told} (")


def test_no_other_line_takes_a_comment(table):
    table.given("start Yard rules=none")

    table.refuses("add pc Vex # the thief", "A comment cannot follow a line")
