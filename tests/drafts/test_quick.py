import pytest

from game import catalog
from game.bots.players import decide
from game.content.errors import ContentError
from game.content.forces import cost
from game.drafts.quick import quick_battle
from game.slices import finished

SMALL = {"titans": 700, "epic": 1000, "siege": 400, "fleet": 400}


def quick(name, points, seed):
    return finished(quick_battle(catalog.rulesets()[name], points, seed))


@pytest.mark.parametrize("name", SMALL)
def test_a_seed_gives_a_legal_battle_of_about_its_points(name):
    ruleset = catalog.rulesets()[name]
    points = ruleset.drafting.totals[0]
    for seed in range(4 if name == "fleet" else 1):  # tools/quick_battles.py tries many more
        setup = quick(name, points, seed)
        assert catalog.load_setup(catalog.store_scenario(setup.scenario)).scenario == setup.scenario
        allowed = (points, points * 0.75 if name == "siege" else points)
        for army, most in zip(setup.scenario.armies, allowed, strict=True):
            assert 0.85 * most <= cost(ruleset, setup, army.units) <= most
        assert len({army.name for army in setup.scenario.armies}) == 2


@pytest.mark.parametrize("name", SMALL)
def test_bots_finish_a_generated_battle(name):
    battle = catalog.new_battle(quick(name, SMALL[name], 1), 1)
    while battle.decision:
        battle.answer(decide(battle, ("normal", "random")[battle.decision.player]))
    assert battle.outcome is not None
    assert battle.answers > 10


def test_a_seed_gives_the_same_battle_again():
    assert quick("fleet", 750, 3).scenario == quick("fleet", 750, 3).scenario != quick("fleet", 750, 4).scenario


def test_points_that_buy_nothing_are_refused():
    with pytest.raises(ContentError, match="No battle can be made of 5 points"):
        quick("fleet", 5, 1)
