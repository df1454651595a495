import math

import pytest

from game import catalog
from game.bots.players import decide
from game.debrief.luck import LuckMeter
from game.debrief.mistakes import Critic
from game.debrief.strength import strength_by_turn
from game.engine.answers import Pick
from game.slices import finished
from tests.debrief.range import HULL_POINT, ROUNDS, practice

RIFLES = ["rifle"] * ROUNDS


def luck_of(battle):
    meter = LuckMeter(battle)
    finished(meter.measure())
    return meter.sides


def mistakes_of(battle, sides=(0,)):
    critic = Critic(battle, sides)
    finished(critic.review())
    return critic.mistakes


def test_strength_is_charted_at_the_start_and_after_each_turn():
    battle = practice(RIFLES, faces=(6, 1, 1, 6, 6, 1))
    hits = (0, 1, 1, 1, 2, 3, 3)
    assert finished(strength_by_turn(battle)) == [(200, 200 - HULL_POINT * count) for count in hits]


@pytest.mark.parametrize(
    ("faces", "extra_hits", "verdict"),
    [((6,), 3, "Lucky"), ((1,), -3, "Unlucky"), ((6, 1), 0, "Within the normal range")],
)
def test_luck_is_the_harm_done_beyond_average_dice(faces, extra_hits, verdict):
    blue, orange = luck_of(practice(RIFLES, faces))
    assert blue.gain == pytest.approx(extra_hits * HULL_POINT, abs=0.6 * HULL_POINT)
    assert blue.normal_reach == pytest.approx(1.645 * HULL_POINT * math.sqrt(ROUNDS / 4), rel=0.1)
    assert blue.verdict == verdict
    assert (orange.gain, orange.verdict) == (0, "Within the normal range")


def test_a_poor_choice_is_not_bad_luck():
    blue, _ = luck_of(practice(["stone"] * ROUNDS))
    assert (blue.gain, blue.normal) == (0, True)


def test_the_three_costliest_decisions_come_first_whatever_the_dice_did():
    battle = practice(["pistol", "rifle", "stone", "pistol", "sling", "rifle"], faces=(6,))
    mistakes = mistakes_of(battle)
    assert [(it.when, it.played, it.better.words) for it in mistakes] == [
        ("Turn 3, fire", "Stone", "Rifle"),
        ("Turn 5, fire", "Sling", "Rifle"),
        ("Turn 1, fire", "Pistol", "Rifle"),
    ]
    assert [it.cost for it in mistakes] == pytest.approx([HULL_POINT * sixths / 6 for sixths in (3, 2, 1)])
    assert battle.history.tape[mistakes[0].moment].answer == Pick("stone")


def test_the_best_play_and_the_other_sides_play_cost_nothing():
    assert mistakes_of(practice(RIFLES)) == []
    assert mistakes_of(practice(["stone"] * ROUNDS), sides=(1,)) == []


def test_a_rewound_battle_is_judged_by_what_stands():
    battle = practice(["stone", "stone"])
    battle.rewind(battle.history.moments()[1])
    for gun in RIFLES[1:]:
        battle.answer(Pick(gun))
    assert [it.when for it in mistakes_of(battle)] == ["Turn 1, fire"]
    assert luck_of(battle)[0].gain == pytest.approx(-2.5 * HULL_POINT, abs=0.6 * HULL_POINT)


@pytest.mark.parametrize("scenario", ["titans-duel", "epic-mirror", "siege-outpost", "fleet-mirror"])
def test_every_rule_set_finds_fault_with_random_play_and_the_battle_is_unchanged(scenario):
    battle = catalog.open_battle(scenario, 3).battle
    while battle.decision and battle.answers < 60:
        battle.answer(decide(battle, "normal" if battle.decision.player else "random"))
    before = battle.digest(), battle.history.copy()
    assert mistakes_of(battle)
    luck_of(battle)
    assert (battle.digest(), battle.history) == before


def test_the_better_play_never_reads_the_same_as_what_was_played():
    battle = catalog.open_battle("fleet-patrol", 1).battle
    for _ in range(12):
        battle.answer(decide(battle, "easy"))
    mistakes = mistakes_of(battle, (0, 1))
    assert any(", but " in it.better.words for it in mistakes)
    assert all(it.played != it.better.words for it in mistakes)
