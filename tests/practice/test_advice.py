import pytest

from game import catalog
from game.engine.answers import Pick, Route, Spot
from game.practice.advice import advise, difference
from game.practice.puzzles import Attempt
from game.slices import finished


def hints(puzzle_id):
    ruleset = catalog.rulesets()[puzzle_id.partition("-")[0]]
    attempt = Attempt(ruleset, next(it for it in ruleset.puzzles if it.id == puzzle_id))
    while attempt.solved is None:
        advice = finished(advise(attempt.battle))
        yield advice.words
        attempt.answer(advice.answer)


@pytest.mark.parametrize(
    ("puzzle", "ending"),
    [
        ("titans-aim", " at Red Tithe (aim at a location: Legs)"),
        ("titans-charge", "Gutripper charges Red Tithe"),
        ("siege-grenades", "Squad Brand: Charge Old Faithful"),
    ],
)
def test_a_hint_names_the_deed_and_its_target_once(puzzle, ending):
    assert list(hints(puzzle))[-1].endswith(ending)


@pytest.mark.parametrize(
    ("one", "other", "unit", "words"),
    [
        (Route(((10, 5),)), Route(((8, 5), (10, 7.5))), "in", 'ending 2.5" south of where it did'),
        (Spot((10, 5)), Spot((7, 5)), "cm", "ending 3cm west of where it did"),
        (Route(((10, 5),), 350), Route(((10, 5),), 20), "in", "turned 30° more to the right"),
        (Route(((10, 5),)), Route(((10, 5),), 270), "in", "facing north"),
        (Pick("one"), Pick("other"), "in", ""),
    ],
)
def test_two_answers_that_read_alike_are_told_apart(one, other, unit, words):
    assert difference(one, other, unit) == words
