"""`hard`'s odds, its judgement and its appraisals, and every level's way with decisions that it did not choose."""

import pytest

from game import catalog
from game.bots.players import decide, think
from game.dice.odds import sampled
from game.engine.answers import Pick, Route, Spot
from game.engine.components import group_of
from game.geometry.plane import step
from game.practice.puzzles import Attempt, solves
from game.rules.common.activation import END, ChooseUnit
from game.rules.siege.components import ATTACKER, Grinding, Reserve
from game.rules.siege.damage.harm import victims_of
from game.rules.siege.damage.toll import Toll
from game.rules.siege.models import bodies
from game.rules.siege.ruleset import Siege
from game.rules.siege.scoring import relay_of
from game.rules.siege.tactics.foresight.forecasts import forecast
from game.rules.siege.tactics.plans import has_way_in
from game.rules.siege.tactics.threats import fire_harm, stance_of
from game.slices import finished
from tests.rules.scene import BLUE, shipped
from tests.rules.siege.table import GATE, WALL

LEVELS = ["baseline", "easy", "normal", "hard"]
PUZZLES = {puzzle.id: puzzle for puzzle in Siege.puzzles}


def worth(table, answer):
    return finished(table.ruleset.appraise(table.world, table.decision, answer))


def mean(chances):
    return sum(harm * chance for harm, chance in enumerate(chances))


def test_the_forecast_of_direct_fire_is_the_rules_own_sum(table):
    marines, guard = table.blue("marine", (40, 20), count=10), table.orange("guardsman", (48, 20), count=20)

    volley = table.activate(marines, "shooting").plan(table.shot(guard))

    # Twenty shots hit on 3+ and wound on 3+, and AP5 allows no save.
    assert mean(forecast(table.world, volley)[guard]) == pytest.approx(20 * 4 / 6 * 4 / 6)


@pytest.mark.parametrize(
    ("firer", "at", "profile", "place"),
    [
        ("vindicator", (30, 20), "tactical", {"at": (48, 20)}),
        ("light-artillery", (10, 20), "guard-squad", {"at": (88, 20)}),
        ("vindicator", (52, 18), "guard-squad", {"section": WALL}),
    ],
)
def test_the_forecast_of_a_marker_is_close_to_the_referees_throws(table, firer, at, profile, place):
    gun, squad = table.blue(firer, at), table.orange(profile, **place)
    volley = table.activate(gun, "shooting").plan(table.shot(squad))
    victims = victims_of(table.world, bodies(table.world)[squad].bases)

    thrown = sampled(Toll(), [salvo.fire for salvo in volley.salvos], 600)

    expected = thrown.mean(lambda toll: sum(map(toll.taken, victims)))
    assert mean(forecast(table.world, volley)[squad]) == pytest.approx(expected, rel=0.2)


def test_a_gate_that_the_defender_can_shut_again_is_no_way_in(table):
    table.adjust(GATE, open=True, forced=True)
    table.start("shooting", BLUE)
    assert not has_way_in(table.world)

    table.blue("scouts", (79, 36))
    assert has_way_in(table.world)


def test_hard_leaves_a_wall_that_a_drill_is_about_to_fell(table):
    garrison, drill = table.orange("guard-squad", section=WALL), table.blue("breaching-drill", (69.45, 18))
    table.adjust(WALL, lost=2)
    table.world.set(drill, Grinding(WALL, 1))

    table.activate(garrison, "movement")
    answer = decide(table.battle, "hard")

    assert isinstance(answer, Spot) or (answer.option.startswith("man") and WALL not in answer.option)


def test_hard_turns_a_tank_to_bring_its_gun_to_bear(table):
    tank, prey = table.blue("vindicator", (40, 20), facing=180), table.orange("terminators", (58, 20))

    table.activate(tank, "movement")
    table.answer(decide(table.battle, "hard"))
    table.activate(tank, "shooting")
    shot = decide(table.battle, "hard")

    assert group_of(table.world, shot.piece) == prey
    assert "demolisher" in {gun.key for gun in table.decision.plan(shot).guns}


def test_hard_tank_shocks_its_way_on_to_a_crowded_relay(table):
    ring = [step((90, 36), heading, 2.5) for heading in range(0, 360, 36)]
    table.orange("guard-squad", spots=ring)
    tank = table.blue("land-raider", (80, 36))
    table.start("movement", BLUE, turn=8)

    table.activate(tank, "movement")
    answer = decide(table.battle, "hard")

    assert answer.settings["mode"] == "ram"
    table.answer(answer)
    table.pick("dodge")
    assert bodies(table.world)[tank].within(relay_of(table.world).area, 0)


@pytest.mark.parametrize(("front", "sheltered"), [(81.4, True), (81.6, False)])
def test_the_estimate_of_light_artillery_follows_the_nearest_model_to_the_wall(table, front, sheltered):
    # The dead ground ends at x = 81, and a base reaches half an inch from its middle.
    gun, squad = (
        table.blue("light-artillery", (10, 18)),
        table.orange("guardsman", spots=[(front, y) for y in (16, 18, 20)]),
    )
    firer, target = (stance_of(table.world, bodies(table.world)[it]) for it in (gun, squad))

    assert (fire_harm(table.world, firer, target) == 0) == sheltered


def test_a_shot_is_worth_more_at_a_target_that_it_can_hurt(table):
    team = table.blue("devastators", (30, 20))
    soft, stout = table.orange("chimera", (55, 14)), table.orange("land-raider", (55, 26))
    table.adjust(soft, lost=2)
    table.activate(team, "shooting")

    assert worth(table, table.shot(soft)) > worth(table, table.shot(stout)) > worth(table, Pick("hold")) == 0


def test_ending_the_phase_costs_the_shots_left_unfired(table):
    team, tank = table.blue("devastators", (30, 20)), table.orange("chimera", (55, 20))
    table.start("shooting", BLUE)
    lost = worth(table, Pick(team)) - worth(table, Pick(END))

    table.pick(team)

    assert lost == pytest.approx(worth(table, table.shot(tank)))


def test_leaving_the_relay_on_the_last_turn_costs_its_six_points(table):
    squad = table.blue("tactical", (90, 36))
    table.orange("guardsman", (10, 10))
    table.start("movement", BLUE, turn=8)
    away = table.activate(squad, "movement").plot([(90, 48)], None, {"mode": "run"})

    assert isinstance(away, Route)
    assert worth(table, Pick("stay")) - worth(table, away) > 4 * 70


def test_a_hopeless_charge_is_worth_less_than_none(table):
    guard, foe = table.blue("guard-squad", (40, 20)), table.orange("terminators", (46, 20))
    table.activate(guard, "assault")

    assert worth(table, Pick(foe)) < worth(table, Pick("hold"))


def deploying(table):
    table.options(deploy=True)
    table.orange("guard-squad", (90, 36))
    table.start("deployment", BLUE, skip=["defender-deploys"])


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_can_be_handed_the_deployment_of_a_unit_aboard_a_reserve_transport(table, level):
    squad = table.blue("combat-squad", aboard=table.blue("stormraven"))
    deploying(table)
    table.pick(squad)

    assert decide(table.battle, level) == Pick("keep")


@pytest.mark.parametrize("level", LEVELS)
def test_an_attacker_deploys_what_would_otherwise_walk_on_too_late(table, level):
    squad, flyer = table.blue("tactical"), table.blue("stormraven")
    deploying(table)
    assert table.decision

    for _ in range(2):
        table.answer(decide(table.battle, level))

    assert squad in bodies(table.world)
    assert table.world.has(flyer, Reserve)
    assert decide(table.battle, level) == Pick(END)


def test_every_level_has_a_legal_answer_and_a_reason_wherever_random_play_leads():
    battle, asked = catalog.new_battle(shipped("siege-night"), 3), 0
    while (decision := battle.decision) and battle.answers < 450:
        if not isinstance(decision, ChooseUnit) and (asked := asked + 1) % 11 == 0:
            for level in LEVELS:
                thought = finished(think(battle, level))
                assert decision.check(thought.answer) is None
                assert thought.reason, f"{level}: {decision.prompt}"
        battle.answer(decide(battle, "normal" if isinstance(decision, ChooseUnit) else "random"))
    assert asked > 150


@pytest.mark.parametrize("side", [0, 1])
def test_hard_beats_easy_from_either_side(side):
    battle, players = catalog.new_battle(shipped("siege-outpost"), 0), {side: "hard", 1 - side: "easy"}
    while battle.decision:
        battle.answer(decide(battle, players[battle.decision.player]))
    assert battle.outcome.winner == side


def test_most_puzzles_defeat_baseline():
    assert sum(solves(Siege(), puzzle, "baseline") for puzzle in Siege.puzzles) < 5


@pytest.mark.parametrize(
    ("puzzle", "answer"),
    [
        ("siege-tower", Spot(piece="section.01")),
        ("siege-shields", Spot(piece="section.01")),
        ("siege-pistols", Spot(piece="1.000.00")),
        ("siege-grenades", Spot(piece="1.001.00")),
        ("siege-ground", Pick("stay")),
        ("siege-melta", Pick("stay")),
    ],
)
def test_the_tempting_play_misses_the_puzzle(puzzle, answer):
    attempt = Attempt(Siege(), PUZZLES[puzzle])
    assert attempt.battle.decision.player == ATTACKER

    attempt.answer(Pick("0.000"))
    attempt.answer(answer)

    assert attempt.solved is False
