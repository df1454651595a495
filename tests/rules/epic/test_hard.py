"""The look ahead of `hard`, the appraisal of a player's answers, and the reasons that every level gives."""

import pytest
from msgspec.structs import replace

from game import catalog
from game.bots.players import decide, think
from game.engine.answers import Pick, Route
from game.engine.components import Clock
from game.rules.epic.movement.moves import STAY, Withdrawal
from game.rules.epic.shooting.targeting import HOLD_FIRE
from game.rules.epic.tactics.foresight.playout import pass_chance
from game.rules.epic.tactics.foresight.sketch import Sketch
from game.rules.epic.tactics.foresight.survey import Burst, Hits
from game.slices import finished
from tests.rules.scene import shipped


def worth(table, answer):
    return finished(table.ruleset.appraise(table.world, table.decision, answer))


def test_on_the_sketch_shields_take_hits_before_armour_does(table):
    table.blue("warhound", (20, 60))
    warlord = table.orange("warlord", (60, 60))
    sketch = Sketch(table.world)
    target, actor = sketch.survey.figure_of(warlord), sketch.survey.numbers[warlord]

    sketch.land(Burst(0, target, (Hits(2, 0.25, shielded=True, disrupts=False),), 1))
    assert sketch.shields[target] == pytest.approx(4, abs=0.05)
    assert sketch.hurt[actor] == pytest.approx(0, abs=0.05)

    sketch.land(Burst(0, target, (Hits(2, 1, shielded=False, disrupts=False),), 1))
    assert sketch.shields[target] == pytest.approx(4, abs=0.05)
    assert sketch.hurt[actor] >= 2


@pytest.mark.parametrize(("markers", "steady"), [(4, 1), (5, 0)])
def test_on_the_sketch_the_marker_that_equals_its_units_breaks_a_formation(table, markers, steady):
    table.blue("warhound", (20, 60))
    tanks = table.orange("tank-platoon", (60, 60), markers=markers)
    sketch = Sketch(table.world)

    sketch.land(Burst(0, sketch.survey.figure_of(tanks), (), 1))
    assert sketch.steady[sketch.survey.numbers[tanks]] == pytest.approx(steady, abs=0.02)


def test_a_shot_is_worth_more_than_holding_fire_and_a_bare_target_more_than_a_shielded_one(table):
    hunters = table.blue("shadowswords", (20, 60))
    bare, shielded = table.orange("warlord", (95, 45), shields=0, damage=4), table.orange("warlord", (95, 75))
    table.order(hunters, "sustained")

    assert worth(table, table.shot(bare)) > worth(table, table.shot(shielded)) > worth(table, Pick(HOLD_FIRE))


def test_an_order_that_shoots_is_worth_more_than_one_that_does_not(table):
    tanks = table.blue("tank-platoon", (40, 60))
    table.objective((40, 60), radius=15)
    table.orange("land-raiders", (80, 60))
    table.activate(tanks)

    assert worth(table, Pick("sustained")) > worth(table, Pick("march"))


def test_a_move_into_range_is_worth_more_than_one_away(table):
    reaver = table.blue("reaver", (40, 60))
    table.orange("basilisks", (115, 60))
    table.order(reaver, "advance")

    assert worth(table, Route(((60, 60),))) > worth(table, Route(((20, 60),)))


def test_a_charge_that_should_win_is_worth_more_than_one_that_should_lose(table):
    troops = table.blue("tacticals-on-foot", (60, 60))
    table.orange({"guard-support": 3}, (80, 60), markers=2, points=300)
    table.orange("terminators", (36, 60))
    table.order(troops, "engage")

    assert worth(table, Route(((80, 60),))) > worth(table, Route(((36, 62),)))


def test_a_withdrawal_is_worth_more_than_being_cut_down(table):
    table.blue({"guard-infantry": 4}, (60, 60), broken=True)
    table.orange("terminators", (72, 60))
    table.dice(rallies=1)
    table.end_phase()
    assert isinstance(table.decision, Withdrawal)

    assert worth(table, decide(table.battle, "hard")) > worth(table, Pick(STAY))


def test_normal_engages_with_an_emperor_to_wipe_out_a_broken_company(table):
    titan = table.blue("imperator", (60, 60))
    table.orange("tank-company", (38, 60), broken=True)
    table.declare(titan, None)
    assert table.decision.formation == titan

    assert decide(table.battle, "normal") == Pick("engage")


@pytest.mark.parametrize("level", ["easy", "normal", "hard"])
def test_it_gives_a_reason_for_every_answer_from_the_setting_up_on(level):
    setup = shipped("epic-warmonger")
    armies = tuple(
        replace(army, units=army.units[keep])
        for army, keep in zip(setup.scenario.armies, (slice(3), slice(4, 8)), strict=True)
    )
    scenario = replace(setup.scenario, armies=armies, options={"deploy": True, "objectives": True})
    battle = catalog.new_battle(replace(setup, scenario=scenario), 1)
    while battle.decision and battle.world.the(Clock).round < 2:
        thought = finished(think(battle, level))
        assert thought.reason, battle.decision.prompt
        battle.answer(thought.answer)

    assert battle.world.the(Clock).round == 2


def test_in_a_great_battle_hard_plays_as_normal_and_has_no_opinion(table):
    tanks = table.blue("tank-platoon", (40, 60))
    for number in range(40):
        table.orange({"rhino": 1}, (100 + 10 * (number % 5), 10 + 12 * (number // 5)))
    table.activate(tanks)

    assert decide(table.battle, "hard") == decide(table.battle, "normal")
    assert worth(table, Pick("sustained")) is None


def test_hard_plays_a_force_that_can_never_pass_an_action_test():
    setup = catalog.load_setup("epic-mirror")
    forces = {name: replace(force, initiative=10) for name, force in setup.profiles.forces.items()}
    battle = catalog.new_battle(replace(setup, profiles=replace(setup.profiles, forces=forces)), 1)
    sketch = Sketch(battle.world)
    assert min(pass_chance(sketch, actor, True) for actor in range(len(sketch.survey.actors))) == 0
    battle.answer(decide(battle, "hard"))
