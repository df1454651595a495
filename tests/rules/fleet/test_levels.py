"""What sets `hard` and `easy` apart, the reasons that every level gives, and `hard`'s opinion of other answers."""

import math
from itertools import combinations
from random import Random

import pytest
from msgspec.structs import replace

from game import catalog
from game.bots.players import decide, think
from game.engine.answers import Pick, Route, Spot
from game.engine.components import Clock, Placement
from game.practice.puzzles import solves
from game.rules.fleet.damage.scenes import Scene
from game.rules.fleet.hooks.puzzles import PUZZLES
from game.rules.fleet.profiles import Entry
from game.rules.fleet.ruleset import Fleet
from game.rules.fleet.ships import afloat, disc_of
from game.rules.fleet.shooting.gunnery import hits_beyond
from game.rules.fleet.shooting.guns import guns_of
from game.rules.fleet.shooting.volleys import Volley, plan_volley
from game.rules.fleet.tactics.estimates import sketch
from game.rules.fleet.tactics.foresight.exchanges import Targets, mean_hits, mounts_of, poses_of
from game.rules.fleet.tactics.foresight.stakes import Stake, sunk_cost
from game.slices import finished
from tests.rules.scene import shipped


def worth(table, answer):
    return finished(table.ruleset.appraise(table.world, table.decision, answer))


def test_on_the_last_turn_only_the_victory_table_counts(table):
    lunar = table.codex.ships["lunar"]

    assert [sunk_cost(lunar, hits, 0, 0) for hits in (8, 5, 4, 1, 0)] == [0, 0, 45, 45, 180]


def test_shields_make_one_big_volley_worth_more_than_two_small_ones():
    stake = Stake(tuple(range(0, 90, 10)), braces=0)

    assert stake.harm(0.8, cover=2) == 0
    assert stake.harm(0.8) == pytest.approx(8)
    assert stake.harm(4, cover=2) > 2 * stake.harm(2, cover=2)


def test_hards_quick_figures_are_the_referees(table):
    stream, compared = Random(1), 0
    ships = [table.blue(profile, (30, 24)) for profile in ("retribution", "murder", "hive")]
    targets = [table.orange(profile, (40, 24)) for profile in ("lunar", "sword", "shadow")]
    for _ in range(60):
        ship, target, order = stream.choice(ships), stream.choice(targets), stream.choice(["", "lock-on", "brace"])
        place = Placement((stream.uniform(15, 45), stream.uniform(9, 39)), stream.uniform(0, 360))
        table.set(target, place)
        world = table.world
        seen = Targets([sketch(world, target)], poses_of([place]), [False], [False])
        hits, _ = mean_hits(mounts_of(world, ship, order), poses_of([world.get(ship, Placement)]), seen)
        for gun, quick in zip(guns_of(world, ship, order), hits[:, 0, 0], strict=True):
            if gun.weapon.kind != "torpedoes":
                volley = plan_volley(world, [gun], target)
                dice = volley.shots[0].solution(Scene()) if isinstance(volley, Volley) else None
                assert quick == pytest.approx(hits_beyond(dice.dice, dice.need, gun.locked_on) if dice else 0)
                compared += dice is not None
    assert compared > 40


def test_hard_joins_its_friends_fire_where_easy_takes_the_nearest(table):
    ship = table.blue("lunar", (20, 24))
    table.blue("retribution", (36, 14), facing=90)
    near, shared = table.orange("murder", (13, 16.5), facing=0), table.orange("murder", (26, 15), facing=0)
    table.select(ship, "shooting")

    assert decide(table.battle, "easy").piece == near
    assert decide(table.battle, "hard").piece == shared


def test_hard_does_not_flee_with_its_last_ship(table):
    ship = table.blue("lunar", (67, 24), hits=1)
    table.orange("retribution", (60, 30))
    table.select(ship)

    assert worth(table, Route(((73, 24),))) < worth(table, Route(((71, 24),), 45))


def test_ending_the_phase_costs_the_shots_that_are_left(table):
    ship, target = table.blue("dominator", (20, 24)), table.orange("murder", (20, 19), facing=90)
    table.start("shooting")
    assert worth(table, Pick(ship)) > worth(table, Pick("end")) + 10

    table.pick(ship)
    assert worth(table, Spot(piece=target)) > worth(table, Pick("done")) + 10


def test_a_move_is_appraised_by_its_shot_and_an_order_by_what_it_adds(table):
    ship = table.blue("dominator", (10, 24))
    table.orange("murder", (20, 19), facing=90)
    table.start()
    assert worth(table, Pick("end")) < worth(table, Pick(ship))

    table.pick(ship)
    assert worth(table, Route(((18, 24),))) > worth(table, Pick("steady"))
    assert worth(table, Pick("lock-on")) > worth(table, Pick("all-ahead-full"))


def test_torpedoes_through_a_friend_are_appraised_below_holding_fire(table):
    ship = table.blue("lunar", (10, 24))
    table.blue("lunar", (16, 24), facing=90)
    table.orange("murder", (60, 24))
    table.select(ship, "shooting")

    assert worth(table, Spot((20, 24), settings=table.settings(ship, "Torpedoes"))) < worth(table, Pick("done"))


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_convoy_sails_without_lying_on_itself(level):
    battle = catalog.new_battle(shipped("fleet-convoy"), 1)
    while battle.world.the(Clock).round < 3:
        battle.answer(decide(battle, level))
    bases = [disc_of(battle.world, ship) for ship in afloat(battle.world, 0)]

    assert min(one.gap(other) for one, other in combinations(bases, 2)) > -0.3


@pytest.mark.parametrize("seed", range(2))
def test_every_level_has_a_legal_answer_and_a_reason_in_any_melee(seed):
    """Any ships, close together, deployed by the players and then handled at random."""
    setup, stream = catalog.with_options(shipped("fleet-patrol"), {"deploy": True}), Random(seed)

    def ships(side):
        return tuple(
            Entry(profile=profile, name=f"{profile} {side}", at=(stream.uniform(18, 30), stream.uniform(12, 24)))
            for profile in stream.sample(sorted(setup.profiles.ships), 4)
        )

    armies = (replace(army, units=ships(side), zone=(0, 0, 48, 36)) for side, army in enumerate(setup.scenario.armies))
    battle = catalog.new_battle(replace(setup, scenario=replace(setup.scenario, armies=tuple(armies), rounds=2)), seed)
    while decision := battle.decision:
        thoughts = [finished(think(battle, level)) for level in battle.ruleset.tactics]
        assert all(it.reason and decision.check(it.answer) is None for it in thoughts), decision.prompt
        answer = stream.choice([decide(battle, "random"), *(it.answer for it in thoughts)])
        value = finished(battle.ruleset.appraise(battle.world, decision, answer))
        assert value is None or math.isfinite(value)
        battle.answer(answer)


def test_the_baseline_misses_every_puzzle():
    assert [puzzle.id for puzzle in PUZZLES if solves(Fleet(), puzzle, "baseline")] == []
