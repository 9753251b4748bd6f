import re

import pytest

from footfall.engine.dice import best_of, parse_dice, read_faces
from footfall.engine.dice.limits import MAX_DICE, MAX_LENGTH, MAX_NESTING, MAX_NUMBER, MAX_SIDES
from footfall.journal.errors import Refusal
from support import dice_rows

TOTALS, REFUSALS = dice_rows()


@pytest.mark.parametrize(("expression", "faces", "total"), TOTALS)
def test_a_row_of_the_table_gives_its_total(expression, faces, total):
    assert read_faces(parse_dice(expression), faces).total == total


@pytest.mark.parametrize(("expression", "faces", "cause"), REFUSALS)
def test_a_row_of_the_table_is_refused(expression, faces, cause):
    with pytest.raises(Refusal, match=re.escape(cause)):
        read_faces(parse_dice(expression), faces)


@pytest.mark.parametrize(
    ("expression", "text", "faces", "total"),
    [
        ("2D20KH1 − 1", "2d20kh1-1", "4,15", 14),
        ("/r 1d20 + 2 # to hit", "1d20+2", "7", 9),
        ("[[1d6[fire]]] × 2", "1d6*2", "4", 8),
        ("3 + 1d4 - (1d6 - 2)", "1d4-1d6+5", "1,6", 0),
        ("1d6 + 2*3", "1d6+6", "1", 7),
        ("floor((1d4 - 4) / 2)", "(1d4-4)/2", "1", -2),
        ("-1d6/2", "(-1d6)/2", "3", -2),
        ("0 - 1d6/2", "-(1d6/2)", "3", -1),
        ("12/(1d2*1d3)", "12/(1d2*1d3)", "2,3", 2),
        ("4d6k3", "4d6kh3", "1,5,3,6", 14),
        ("4d6d1", "4d6dl1", "1,5,3,6", 14),
        ("4d6pl1", "4d6dl1", "1,5,3,6", 14),
        ("3d20dh1dl1", "3d20dh1dl1", "20,2,9", 9),
        ("2d6kh3", "2d6kh3", "1,2", 3),
        ("2d6ro<3", "2d6ro<=2", "1,5,2", 7),
        ("2d6rr1", "2d6rr1", "1,5,1,3", 8),
        ("4dFro=-1kh2", "4dFro=-1kh2", "-,0,0,+,+", 2),
        ("2d6mi2", "2d6min2", "1,5", 7),
        ("2d6max4", "2d6max4", "1,5", 5),
        ("2d6!>=5", "2d6!>=5", "5,1,6,2", 14),
        ("1d6xo", "1d6xo", "6,6", 12),
        ("2d6!kh1", "2d6!kh1", "6,3,2", 6),
        ("2d6!!kh1", "2d6!!kh1", "6,3,2", 8),
        ("3d10xcs>7", "3d10!cs>=8", "10,2,8,9", 3),
        ("3d10!10>=8", "3d10!10cs>=8", "10,2,8,9", 3),
        ("4d10>=7f1", "4d10cs>=7f1", "7,1,1,3", -1),
        ("3d6cs≥5", "3d6cs>=5", "6,5,1", 2),
        ("2dFmin0", "2dFmin0", "-,+", 1),
        ("3d6cs6", "3d6cs6", "6,6,1", 2),
        ("3d6cf<3", "3d6cs<=2", "2,3,1", 2),
        ("2d20cs>=10", "2d20cs>=10", "12,15", 2),
        ("1d20cs>19cf<2", "1d20", "19", 19),
        ("2d20khcs>19", "2d20kh1", "3,19", 19),
        ("1d20>=15", "1d20>=15", "15", 1),
        ("d%cs<5cf>95", "1d100", "4", 4),
        ("d%<=45", "1d100<=45", "30", 1),
        ("2d6!!cs>=7", "2d6!!cs>=7", "6,1,3", 1),
        ("floor(1d6/2 + 1d6/2)", "floor(1d6/2+1d6/2)", "3,3", 3),
        ("floor(7/2*1d2)", "floor(7/2*1d2)", "2", 7),
        ("floor(floor(1d6/2)*3)", "floor(1d6/2)*3", "5", 6),
        ("floor(max(1d6/2,1)*3)", "floor({1d6/2,1}kh1*3)", "5", 7),
        ("d%", "1d100", "00,0", 100),
        ("d%", "1d100", "00 5", 5),
        ("d%", "1d100", "0,70", 70),
        ("d%+1d6", "1d100+1d6", "70,3,4", 77),
        ("2d%kh1", "2d100kh1", "70,3", 70),
        ("2d%kh1", "2d100kh1", "70,3,20,9", 73),
        ("3d6sd", "3d6", "1,2,3", 6),
        ("{1d8!, 1d6!}kh", "{1d8!,1d6!}kh1", "7,6,2", 8),
        ("{1d8, 1d6}", "1d8+1d6", "7,6", 13),
        ("max(1, 1d4-2)", "{1,1d4-2}kh1", "1", 1),
        ("min(1d8, 1d6)", "{1d8,1d6}kl1", "7,6", 6),
    ],
)
def test_a_common_form_has_a_short_text_and_the_right_total(expression, text, faces, total):
    dice = parse_dice(expression)

    assert (dice.text, read_faces(dice, faces).total) == (text, total)


@pytest.mark.parametrize(
    ("expression", "word", "hint"),
    [
        ("", "", "2d6+3"),
        ("1d20+", "+", "2d6+3"),
        ("2d", "d", "sides"),
        ("1d6 Fire", "Fire", "[square brackets]"),
        ("1d6 2", "2", "Join"),
        ("8d6 d4", "d", "Join"),
        ("1d6 x 5", "x", "*"),
        ("1d20+5 adv", "adv", "2d20kh1"),
        ("1d6*1.5", ".", "*3/2"),
        ("ceil(1d6/2)", "ceil", "(1d6+1)/2"),
        ("(1d6+1", "1", "')'"),
        ("1 + 6D0", "6D0", "sides"),
        ("1d6/(2-2)", "/", "cannot be 0"),
        ("4d6r1", "4d6r1", "ro1"),
        ("6d10>7", "6d10>7", ">=8"),
        ("3d6!>5", "3d6!>5", ">=5"),
        ("2d6x10", "2d6x10", "1 to 6"),
        ("1d6rr<7", "1d6rr<7", "ends the roll"),
        ("4d6kh3ro1", "ro", "order"),
        ("2d6>=7", "2d6>=7", "To compare the total with 7, roll 2d6. To count dice"),
        ("3d6ro1kh2cs=7", "3d6ro1kh2cs=7", "roll 3d6ro1kh2"),
        ("2d6max4cs>=5", "2d6max4cs>=5", "total with 5"),
        ("6d10>=7f0", "6d10>=7f0", "1 to 10"),
        ("1d20+5>=15", ">=", "without the comparison"),
        ("4d6kh3k2", "4d6kh3k2", "once at each end"),
        ("4d6kl3kl2", "4d6kl3kl2", "once at each end"),
        ("4d6kh0", "4d6kh0", "at least one"),
        ("2d6d6", "2d6d6", "Drop fewer"),
        ("4d6cs", "4d6cs", "target"),
        ("4d6min", "min", "number"),
        ("{4d6}kh1", "{4d6}kh1", "{1d8,1d6}kh1"),
        ("{d4,d6,d8}kh2", "{d4,d6,d8}kh2", "{1d8,1d6}kh1"),
    ],
)
def test_a_refusal_points_at_the_word_and_gives_a_hint(expression, word, hint):
    with pytest.raises(Refusal) as refused:
        parse_dice(expression)

    assert refused.value.word == word
    assert hint in refused.value.hint


@pytest.mark.parametrize(
    ("limit", "write", "saying"),
    [
        (MAX_LENGTH, lambda length: "1d6".ljust(length), "too long"),
        (MAX_NESTING, lambda depth: "(" * depth + "1d6" + ")" * depth, "can be nested"),
        (MAX_DICE, lambda count: f"{count}d6", "too many dice"),
        (MAX_DICE, lambda count: f"{count - 1}d6+1d4", "cannot have 1,001 dice"),
        (MAX_SIDES, lambda sides: f"d{sides}", "not a possible die"),
        (MAX_NUMBER, lambda number: f"1d6+{number}", "too large"),
    ],
)
def test_a_limit_can_be_reached_but_not_passed(limit, write, saying):
    parse_dice(write(limit))

    with pytest.raises(Refusal, match=saying):
        parse_dice(write(limit + 1))


def test_the_longest_chain_of_products_is_rolled_and_weighed():
    dice = parse_dice("d2" + "*1" * (MAX_LENGTH // 2 - 1))

    assert (read_faces(dice, "2").total, dice.weights()) == (2, {1: 1, 2: 1})


@pytest.mark.parametrize(
    ("expression", "lowest", "text", "faces", "total"),
    [
        ("1d10", False, "3d10kh1", "2,9,4", 9),
        ("1d10", True, "3d10kl1", "2,9,4", 2),
        ("2d6", False, "{2d6,2d6,2d6}kh1", "6,1,4,4,1,2", 8),
        ("1d6!", True, "{1d6!,1d6!,1d6!}kl1", "6,1,5,4", 4),
    ],
)
def test_the_best_of_three_keeps_one_whole_roll(expression, lowest, text, faces, total):
    dice = best_of(parse_dice(expression), 3, lowest=lowest)

    assert (dice.text, read_faces(dice, faces).total) == (text, total)


def test_the_best_of_one_is_the_roll_itself():
    dice = parse_dice("2d6+1")

    assert best_of(dice, 1) is dice


@pytest.mark.parametrize(("count", "cause"), [(0, "no best of 0 rolls"), (MAX_DICE, "cannot have 2,000 dice")])
def test_the_best_of_none_or_of_too_many_is_refused(count, cause):
    with pytest.raises(Refusal, match=cause):
        best_of(parse_dice("2d6"), count)
