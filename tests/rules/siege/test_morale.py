import pytest

from game.engine.answers import Route
from game.rules.siege.components import Fleeing
from tests.rules.scene import ORANGE, PhaseOver

pytestmark = pytest.mark.rule("siege.base.morale")


def shoot_one(table, count, at=(30, 20), **keys):
    """One Guardsman of a squad in the open is shot dead."""
    gunner = table.blue("marine", (10, 20), weapons=["lascannon"])
    guard = table.orange("guardsman", at, count=count, **keys)
    table.dice(hit=6, wound=6)
    table.shoot(gunner, guard)
    return guard


def test_losing_under_a_quarter_needs_no_test(table):
    shoot_one(table, 5)
    assert isinstance(table.decision, PhaseOver)
    assert not table.rolls("Morale")


def test_a_quarter_lost_passes_on_the_leadership(table):
    table.dice(morale=[3, 4])
    assert not table.get(shoot_one(table, 4), Fleeing)


def test_the_best_leadership_in_the_squad_counts(table):
    table.dice(morale=[4, 5])
    assert not table.get(shoot_one(table, 3, leader="commander"), Fleeing)


def test_a_failure_falls_back_two_dice_towards_its_own_edge(table):
    table.dice(morale=[4, 4], falls_back=[2, 5])
    guard = shoot_one(table, 4)
    assert table.get(guard, Fleeing)
    assert [table.at(model)[0] for model in table.living(guard)] == pytest.approx([37] * 3)


def test_a_unit_that_reaches_its_edge_is_destroyed(table):
    marine = table.blue("marine", (5, 20))
    table.set(marine, Fleeing())
    table.dice(regrouping=[4, 5], falls_back=[2, 3])
    table.start("start")
    assert isinstance(table.decision, PhaseOver)
    assert table.living(marine) == []
    assert table.score == (0, 2)


def test_falling_back_never_goes_through_a_wall(table):
    guard = table.orange("guardsman", (68, 18))
    table.set(guard, Fleeing())
    table.dice(regrouping=[6, 6], falls_back=[6, 6])
    table.start("start", ORANGE)
    assert isinstance(table.decision, PhaseOver)
    assert table.at(guard)[0] <= 71.5


def test_a_unit_that_regroups_moves_three_inches_and_then_only_snap_fires(table):
    marine, _ = table.blue("marine", (20, 20)), table.blue("marine", (20, 40))
    table.set(marine, Fleeing())
    table.dice(regrouping=[4, 4])
    table.start("start")
    table.refusal(table.answer, Route(((23.1, 20),)))
    table.answer(Route(((23, 20),)))
    assert not table.get(marine, Fleeing)
    table.play_to("movement", 0)
    assert "has had its move" in table.refusal(table.pick, marine).text
    table.dice(hit=5)
    table.shoot(marine, table.orange("guardsman", (45, 20)))
    assert table.rolls("to hit")[0].text.endswith("to hit 6")


@pytest.mark.parametrize(("dice", "regroups"), [([1, 1], True), ([1, 2], False)])
def test_under_a_quarter_regroups_only_on_a_double_one(table, dice, regroups):
    gunner = table.blue("rhino", (10, 20), weapons=["punisher"])
    guard = table.orange("guardsman", (30, 20), count=5)
    table.dice(hit=[6] * 4 + [1] * 16, wound=[6] * 4, save=[1] * 4, morale=[6, 6], regrouping=dice)
    table.other_dice(1)
    table.shoot(gunner, guard)
    table.start("start", ORANGE)
    assert table.decision
    assert bool(table.get(guard, Fleeing)) != regroups
