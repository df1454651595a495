"""The bots' judgement, in positions where the right answer is plain."""

import pytest

from game import catalog
from game.bots.players import decide
from game.bots.search import CROWD
from game.engine.answers import Pick, Route
from game.geometry.plane import distance
from game.rules.epic.activation import HAND_OVER
from game.rules.epic.movement.moves import Withdrawal
from game.rules.epic.units import formation_of
from tests.rules.scene import GO_ON, shipped


def wish(table, level="normal"):
    assert table.decision
    return decide(table.battle, level)


def order_for(table, formation):
    table.activate(formation)
    return wish(table).option


def test_it_stands_and_sustains_fire_on_a_target_in_range(table):
    tanks = table.blue("tank-platoon", (40, 60))
    table.objective((40, 60), radius=15)
    table.orange("land-raiders", (88, 60))

    assert order_for(table, tanks) == "sustained"


def test_artillery_sustains_fire_to_reach_what_it_cannot_see(table):
    guns = table.blue("basilisks", (10, 60))
    table.terrain("building", (30, 60), size=(6, 60))
    table.orange("warband", (150, 60))

    assert order_for(table, guns) == "sustained"


def test_it_marches_for_an_objective_when_nothing_is_in_range(table):
    table.objective((110, 100), radius=15)
    troops = table.blue({"tactical": 4}, (20, 100), force="marines")
    table.orange({"rhino": 1}, (175, 5))

    assert order_for(table, troops) == "march"
    table.dice(action_test=6)
    table.pick("march")
    table.answer(wish(table))
    assert distance(table.at(troops), (110, 100)) < 90 - 40


def test_it_marshals_when_its_markers_leave_it_nothing_better(table):
    troops = table.blue({"tactical": 6}, (20, 60), markers=5, points=300)
    table.objective((20, 60), radius=15)
    table.orange({"rhino": 1}, (175, 5))

    assert order_for(table, troops).startswith("marshal")


def test_it_charges_a_weak_enemy_but_not_a_strong_one(table):
    mob = table.blue("warboss-warband", (40, 60))
    table.orange({"guard-support": 3}, (55, 60), markers=1, points=300)
    assert order_for(table, mob) == "engage"

    table.start()
    few = table.blue({"guard-infantry": 2}, (150, 20))
    table.orange("terminators", (165, 20))
    assert order_for(table, few) != "engage"


def test_an_emperor_strips_shields_before_it_fires_its_titan_killer(table):
    titan = table.blue("imperator", (30, 60))
    table.orange("warlord", (100, 60))
    table.declare(titan, "sustained")
    table.start()
    table.pick(GO_ON)
    _, carapace, _, hellstorm = table.sections(titan)

    assert wish(table).option in (carapace, hellstorm)


def test_an_emperor_moves_before_it_fires_if_that_brings_its_guns_to_bear(table):
    titan = table.blue("imperator", (20, 60), facing=180)
    table.orange("tank-company", (132, 60))
    table.declare(titan, "advance")
    table.start()
    table.pick(GO_ON)

    assert wish(table) == Pick(titan)


@pytest.mark.parametrize(("enemy_at", "retains"), [((70, 60), True), ((175, 5), False)])
def test_it_retains_only_for_a_blow_worth_the_risk(table, enemy_at, retains):
    first = table.blue({"rhino": 1}, (5, 110))
    second = table.blue("reaver", (30, 60))
    table.orange("land-raiders" if retains else {"rhino": 1}, enemy_at)
    table.order(first, "overwatch")
    table.pick(GO_ON)

    assert wish(table) == Pick(second if retains else HAND_OVER)


def test_it_gives_a_titan_killer_the_war_engine_rather_than_the_nearer_infantry(table):
    hunters = table.blue("shadowswords", (20, 60))
    table.orange({"guard-infantry": 6}, (60, 70))
    reaver = table.orange("reaver", (90, 50), shields=0)
    table.order(hunters, "sustained")

    assert formation_of(table.world, wish(table).piece) == reaver
    assert formation_of(table.world, wish(table, "baseline").piece) != reaver


def test_it_withdraws_out_of_the_enemys_reach(table):
    troops = table.blue({"guard-infantry": 4}, (60, 60), broken=True)
    table.orange("terminators", (72, 60))
    table.dice(rallies=1)
    table.end_phase()
    assert isinstance(table.decision, Withdrawal)

    answer = wish(table)
    assert isinstance(answer, Route)
    table.answer(answer)
    assert len(table.living(troops)) == 4


@pytest.mark.parametrize("seat", [0, 1])
def test_normal_beats_random_in_the_mirror(seat):
    battle = catalog.new_battle(shipped("epic-mirror"), 1)
    while battle.decision:
        battle.answer(decide(battle, "normal" if battle.decision.player == seat else "random"))

    assert battle.outcome.winner == seat


def test_it_finds_the_one_target_in_sight_behind_a_crowd_of_nearer_enemies(table):
    tank = table.blue({"leman-russ": 1}, (20, 100))
    table.terrain("building", (50, 90), size=(90, 4))
    for number in range(CROWD + 1):
        table.orange({"rhino": 1}, (10 + 8 * (number % 6), 80 - 8 * (number // 6)))
    exposed = table.orange({"rhino": 1}, (90, 105))
    table.order(tank, "sustained")

    assert formation_of(table.world, wish(table).piece) == exposed
