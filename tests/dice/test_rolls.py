from collections import Counter
from hashlib import shake_128

import icepool
import pytest
from icepool import d, d6

from game.dice.expressions import Expression, parse, totals
from game.dice.rolls import Against, Check, Direction, Handful, Lookup, Roll, Total
from game.dice.streams import SeededDice, side_stream


def chances(die):
    return pytest.approx({outcome: float(die.probability(outcome)) for outcome in die if die.quantity(outcome)})


@pytest.mark.parametrize(
    ("text", "spelt", "die"),
    [
        ("3", "3", icepool.Die([3])),
        ("d6", "D6", d6),
        (" 30 + 5d6 ", "30+5D6", 30 + 5 @ d6),
        ("2D12+D3+1", "1+2D12+D3", 2 @ d(12) + d(3) + 1),
        ("D6-1", "D6-1", d6 - 1),
    ],
)
def test_an_expression_has_icepools_odds(text, spelt, die):
    expression = parse(text)
    assert str(expression) == spelt
    assert parse(spelt) == expression
    assert totals(expression) == chances(die)
    assert (expression.mean, expression.highest) == (die.mean(), die.max_outcome())


@pytest.mark.parametrize("text", ["", " ", "D", "2D", "0D6", "D1", "D6+", "3-D6", "2 D6", "1.5", "101D6", "D999", "x"])
def test_a_bad_expression_is_quoted_in_its_error(text):
    with pytest.raises(ValueError, match=f"'{text.replace('+', '.')}'"):
        parse(text)


def test_expressions_add():
    assert parse("1+D6") + parse("2+D3") == Expression(3, (6, 3))


@pytest.mark.parametrize(
    ("roll", "die"),
    [
        (Check("", "", 3, count=4), 4 @ d6.map(lambda face: int(face >= 3))),
        (Check("", "", 1, count=2), icepool.Die([2])),
        (Check("", "", 7, count=2), icepool.Die([0])),
        (Total("", "", parse("1+2D6")), 1 + 2 @ d6),
        (Against("", "", parse("2D6"), 8), 2 @ d6 >= 8),
        (Against("", "", parse("2D6+1"), 8, at_most=True), 2 @ d6 + 1 <= 8),
        (Lookup("", "", ("legs", "legs", "body")), icepool.Die({"legs": 2, "body": 1})),
        (Handful("", "", 3), d6.pool(3).expand().map(lambda faces: tuple(reversed(faces)), star=False)),
    ],
)
def test_a_rolls_stated_odds_and_its_thrown_dice_both_match_icepool(roll, die):
    assert roll.outcomes() == chances(die)
    assert Roll.outcomes(roll) == chances(die)


def test_rolls_with_too_many_outcomes_say_so():
    assert Direction("", "").outcomes() is None
    assert Handful("", "", 5).outcomes() is None


def test_the_dice_follow_a_fixed_recipe_so_that_old_saves_end_as_they_would_have():
    noise = shake_128(b"dice 7 0 3").digest(12)
    expected = int.from_bytes(noise[:6], "big") % 6 + 1, int.from_bytes(noise[6:], "big") % 12 + 1
    assert SeededDice(7).throw(Total("", "", parse("D6+D12")), 3, 0) == expected


def test_seed_number_and_rewinds_each_change_the_dice():
    keys = [(1, 0, 0), (2, 0, 0), (1, 1, 0), (1, 0, 1)]
    assert len({SeededDice(seed).throw(Handful("", "", 20), number, rewinds) for seed, number, rewinds in keys}) == 4


def test_pairs_of_dice_are_fair_and_independent():
    seen = Counter(SeededDice(1).throw(Handful("", "", 2), number, 0) for number in range(18_000))
    assert len(seen) == 36
    # Chi-squared with 35 degrees of freedom passes 66.6 once in a thousand.
    assert sum((count - 500) ** 2 / 500 for count in seen.values()) < 66.6


def test_a_side_stream_depends_on_its_key_alone():
    assert side_stream("bot", 1).random() == side_stream("bot", 1).random() != side_stream("bot", 2).random()
