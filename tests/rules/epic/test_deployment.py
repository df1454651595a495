import pytest

from game import catalog
from game.bots.players import decide
from game.engine.answers import Spot
from game.engine.components import Clock, Objective, Placement, solid_bases
from game.rules.epic.deployment import Deploy, PlaceObjective
from game.rules.epic.victory import objectives_in
from tests.rules.scene import BLUE, ORANGE, shipped

pytestmark = pytest.mark.rule("epic.deployment")


def begin(scenario="epic-mirror", **options):
    return catalog.new_battle(catalog.with_options(shipped(scenario), options), 1)


def test_each_side_puts_one_objective_on_its_edge_and_two_in_the_enemys_half():
    battle = begin(objectives=True)
    assert "own table edge" in battle.decision.check(Spot((90, 110))).text
    battle.answer(Spot((90, 120)))
    battle.answer(Spot((90, 0)))

    assert "enemy's half" in battle.decision.check(Spot((30, 61))).text
    assert "enemy's edge" in battle.decision.check(Spot((30, 29))).text
    battle.answer(Spot((30, 59)))
    assert "other objective" in battle.decision.check(Spot((30, 88))).text
    for at in (30, 89), (150, 30), (150, 90):
        battle.answer(Spot(at))

    assert not isinstance(battle.decision, PlaceObjective)
    assert [each.area.at for each in objectives_in(battle.world, BLUE)] == [(90, 120), (150, 90), (30, 89)]
    assert [each.area.at for each in objectives_in(battle.world, ORANGE)] == [(90, 0), (150, 30), (30, 59)]


def test_the_sides_take_turns_to_deploy_within_15cm_of_their_edges():
    battle = begin(deploy=True)
    assert not battle.world.having(Placement)
    # The Imperator's base is 13cm across, and Blue's zone begins at 105.
    assert "deployment zone" in battle.decision.check(Spot((30, 111.4))).text
    battle.answer(Spot((30, 111.5)))
    assert battle.decision.player == ORANGE
    battle.answer(Spot((30, 8)))

    assert "cannot stand on Dies Ultima" in battle.decision.check(Spot((35, 112))).text


@pytest.mark.parametrize("scenario", ["epic-imperator", "epic-mirror", "epic-warmonger", "epic-assault"])
def test_bots_can_set_up_every_scenario(scenario):
    battle = begin(scenario, deploy=True, objectives=True)
    while isinstance(battle.decision, Deploy | PlaceObjective) or not battle.world.the(Clock).round:
        battle.decision.guides({})
        battle.answer(decide(battle, "normal"))

    assert len(battle.world.having(Objective)) == 6
    assert solid_bases(battle.world).keys() == solid_bases(begin(scenario).world).keys()
    assert all(min(base.at[1], 120 - base.at[1]) + base.radius <= 15.001 for base in solid_bases(battle.world).values())
