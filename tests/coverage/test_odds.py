"""Volley odds against icepool, and scatter against the referee's own shots."""

import math

import pytest
from icepool import d6
from msgspec.structs import replace

from game.coverage import best_aim, best_order, compare, finish, lay, scatter, volley_odds
from game.coverage.wording import percent
from game.dice.odds import sampled
from game.engine.components import Placement
from game.engine.decisions import Refusal
from game.engine.hooks.coverage import Aim
from game.geometry.templates import Template
from game.rules.common.components import Acted
from game.rules.titans.components import Moved, SpentMounts
from tests.coverage.scenes import TITANS, arm, bare, block, gun_on
from tests.coverage.shots import blast_scene, fire_for_real


def chances(die):
    return pytest.approx({outcome: float(die.probability(outcome)) for outcome in die})


def duel(target="warlord"):
    table = bare()
    return table, table.place("warlord", 0, (20, 36)), table.place(target, 1, (55, 36), 180)


def test_shields_fall_as_icepool_says_after_each_shot():
    table, firer, target = duel()
    guns = [arm(table, firer, mount, "class-4-laser") for mount in ("right-arm", "left-arm")]
    odds = finish(volley_odds(TITANS, table.world, firer, Aim(target), guns))
    # BS 4 at a large target hits on 2+, and Strength 12 wounds Toughness 11 on 3+. Six shields hold 15 points each.
    shot = ((d6 >= 2) & (d6 >= 3)).if_else(20 + 4 @ d6, 0)
    assert odds.exact
    assert [stage.shields_down for stage in odds.stages] == [chances(shots @ shot // 15) for shots in (1, 2)]
    assert odds.stages[-1].damage == pytest.approx({0: 1})


def test_a_squads_casualties_are_as_icepool_says():
    table = bare()
    marines, guard = table.place("marines", 0, (30, 36)), table.place("guard", 1, (50, 36), 180)
    odds = finish(volley_odds(TITANS, table.world, marines, Aim(guard)))
    # Ten bolters fire twice at long range: 3+ to hit, 3+ to wound, and no save at -1.
    dead = (20 @ ((d6 >= 3) & (d6 >= 3)).if_else(1, 0)).clip(0, 10)
    assert (odds.exact, odds.unit) == (True, "casualties")
    assert odds.stages[-1].damage == chances(dead)
    assert odds.stages[-1].kill == pytest.approx(float(dead.probability(10)))


def test_a_whole_volley_is_rough_at_first_and_marked_about():
    table, firer, target = duel("reaver")
    results = (odds for odds in volley_odds(TITANS, table.world, firer, Aim(target)) if odds)
    first = next(results)
    assert (first.exact, first.final, len(first.stages)) == (False, False, 5)
    assert all(line.value.startswith(("about", "under", "0%")) for line in first.lines)
    for measure in ("mean_shields_down", "mean_damage", "kill"):
        figures = [getattr(stage, measure) for stage in first.stages]
        assert figures == pytest.approx(sorted(figures))


def test_odds_do_not_care_what_has_been_fired():
    table, firer, target = duel()
    gun = gun_on(table, firer, "right-arm")
    fresh = finish(volley_odds(TITANS, table.world, firer, Aim(target), [gun]))
    table.world.set(firer, SpentMounts(("right-arm",)), Acted(), Moved("charge"))
    assert finish(volley_odds(TITANS, table.world, firer, Aim(target), [gun])) == fresh


@pytest.mark.rule("game.coverage")
def test_the_tools_own_refusals_cite_their_rule():
    table, firer, target = duel()
    plain = replace(gun_on(table, firer, "left-arm"), template=None)
    for work in (
        volley_odds(TITANS, table.world, firer, Aim(target), []),
        scatter(TITANS, table.world, plain, Aim(target)),
    ):
        assert finish(work).rule == "game.coverage"


def test_a_shot_that_cannot_be_taken_gives_the_referees_reason():
    table, firer, target = duel()
    block(table, (40, 36), (2, 30), 40)
    for work in (volley_odds, best_order):
        refusal = finish(work(TITANS, table.world, firer, Aim(target)))
        assert isinstance(refusal, Refusal)
        assert "hidden" in refusal.text
    assert "no target" in finish(best_aim(TITANS, table.world, gun_on(table, firer, "left-arm"))).text


def test_two_weapons_side_by_side():
    table, firer, target = duel()
    guns = gun_on(table, firer, "right-arm"), arm(table, firer, "left-arm", "class-4-laser")
    heavy, light = finish(compare(TITANS, table.world, *guns, Aim(target)))
    assert heavy.stages[0].shields_down[0] == pytest.approx(1 - 5 / 6 * 5 / 6)
    assert light.stages[0].shields_down[0] == pytest.approx(1 - 5 / 6 * 4 / 6)


def test_the_best_order_strips_the_last_shield_before_a_blast():
    """A large marker hits a shield once, but every location under it when there is none."""
    table, firer, target = duel("reaver")
    table.adjust(target, "shields", "1")
    guns = [gun_on(table, firer, mount) for mount in ("left-arm", "right-arm")]
    assert guns[0].template
    search = best_order(TITANS, table.world, firer, Aim(target), guns)
    found = next(odds for odds in search if odds and "searching" not in odds.title)
    assert found.order == (1, 0)


def test_evenly_spread_samples_are_unbiased():
    table, firer, target = duel()
    attack = TITANS.coverage.attack(table.world, [gun_on(table, firer, "right-arm")], Aim(target))
    singles = [sampled(attack.start, [attack.shots[0].fire], 1, seed).mean(attack.outcome) for seed in range(1500)]
    assert sum(singles) / 1500 == pytest.approx(25 / 36, abs=0.04)


def test_a_template_counts_models_by_side_and_marks_a_titans_locations():
    table = bare()
    reaver = table.place("reaver", 1, (50, 36))
    table.place("guard", 0, (10, 10))
    guard = TITANS.coverage.models(table.world)[1:]
    for model, at in zip(guard, ((50, 30.6), (53.3, 32), (56, 32)), strict=False):
        table.move(model, at, alone=True)
    laid = lay(TITANS, table.world, Template("blast", 3), (50, 32))
    assert laid.counts == ((1, 1), (0, 1))
    assert [laid.caught[model].chance for model in guard[:2]] == [1, 0.5]
    # The hole is off its base, so the body, the near arm and the legs are each hit on 4+.
    assert {part.name: part.chance for part in laid.caught[reaver].parts} == {"body": 0.5, "left arm": 0.5, "legs": 0.5}
    assert laid.caught[reaver].chance == 7 / 8


def test_a_barrage_cluster_catches_each_model_once():
    table = bare()
    table.place("guard", 0, (10, 10))
    for model, x in zip(TITANS.coverage.models(table.world), (50, 54, 58.1), strict=False):
        table.move(model, (30, x), alone=True)
    shapes = Template("barrage", 2, extras=((4, 0),)).cluster((30, 50), 90)
    assert [shape.at for shape in shapes] == [(30, 50), pytest.approx((30, 54))]
    laid = lay(TITANS, table.world, Template("barrage", 2, extras=((4, 0),)), (30, 50), 90)
    assert laid.counts == ((2, 0), (0, 0))


def test_scatter_follows_the_dice():
    table, gun, target = blast_scene()
    found = finish(scatter(TITANS, table.world, gun, Aim(target)))
    miss = 1 / 3  # BS 4, at long range in the open
    assert found.exact
    assert found.events == pytest.approx(
        {"On target": 1 - miss, "Scatters": miss * 5 / 6, "Dud": miss * 4 / 36, "Misfire": miss * 2 / 36}
    )
    assert found.density.values.sum() == pytest.approx(1 - found.events["Dud"])
    assert found.cover.values.sum() / 16 == pytest.approx((1 - found.events["Dud"]) * math.pi * 9, rel=0.01)
    assert any("own side" in line.label for line in found.lines)


def test_scatter_agrees_with_the_referees_shots():
    """tools/benchmark_coverage.py does the same with 100,000."""
    table, gun, target = blast_scene()
    found, shots = finish(scatter(TITANS, table.world, gun, Aim(target))), 3000
    hits, events, _ = fire_for_real(table, gun, target, shots)
    for promised, seen in ((found.hits, hits), (found.events, events)):
        for name in promised.keys() | seen.keys():
            chance = promised.get(name, 0)
            assert seen[name] / shots == pytest.approx(chance, abs=4 * math.sqrt(chance / shots) + 1e-3), name


def test_best_aim_takes_the_crowd_and_spares_its_friends():
    table = bare()
    firer = table.place("warlord", 0, (8, 36))
    for y in (18, 54):
        table.place("guard", 1, (50, y))
    table.place("terminators", 0, (46.5, 18))
    best = finish(best_aim(TITANS, table.world, gun_on(table, firer, "left-arm")))
    assert best.final
    # The middle of the block of ten, where a 3" marker covers most.
    assert table.world.get(best.ranked[0].aim.piece, Placement).at[1] == pytest.approx(54, abs=0.1)
    assert best.ranked[0].risk < 0.02 < max(aim.risk for aim in best.ranked)
    assert len(best.ranked) == 20


def test_a_chance_never_rounds_to_certainty():
    assert [percent(it) for it in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "under 1%", "50%", "over 99%", "100%"]


def test_a_target_beyond_every_gun_is_refused_by_the_longest():
    table = bare()
    stomper, target = table.place("stomper", 0, (5, 36)), table.place("warlord", 1, (88, 36), 180)
    refusal = finish(volley_odds(TITANS, table.world, stomper, Aim(target)))
    assert "range of the deth kannon" in refusal.text
