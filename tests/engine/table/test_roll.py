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


@pytest.mark.parametrize(
    ("dice", "total", "warning"),
    [
        ("3d6<=10 dice=6,6,6", 3, "To compare the total with 10, roll 3d6."),
        ("2d6min7 dice=1,2", 14, "To bound the total, write max(2d6,7)."),
        ("2d6max10 dice=6,6", 12, "To bound the total, write min(2d6,10)."),
        ("4d6kh1kl1 dice=1,2,3,4", 4, "keeps or drops in turn"),
        ("4d6pl1pl1 dice=1,2,3,4", 7, "keeps or drops in turn"),
    ],
)
def test_dice_that_are_easily_misread_are_rolled_with_a_warning_for_the_gm(table, dice, total, warning):
    told = table.when(f"roll {dice}").text

    [for_players] = table.campaign.log(players=True)
    assert told.startswith(f"The GM rolls {total} (")
    assert warning in told
    assert warning not in for_players.text


def test_no_other_line_takes_a_comment(table):
    table.given("start Yard rules=none")

    table.refuses("add pc Vex # the thief", "A comment cannot follow a line")
