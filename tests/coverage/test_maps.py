import random

import numpy as np
import pytest
import shapely

from game import catalog
from game.coverage import damage_map, finish, weapons_map, who_can_shoot
from game.dice.odds import work_out
from game.engine.answers import Spot
from game.engine.components import Footprint, Group, Placement, name_of, pieces_of
from game.engine.hooks.coverage import Aim
from game.rules.titans.components import Band, Motion
from game.rules.titans.shooting.phase import Shoot
from game.ui.board.fields import Battery
from tests.coverage.scenes import TITANS, bare, block, clutter, gun_on


def test_a_tower_makes_dead_ground_that_a_taller_target_shortens():
    table = bare()
    reaver = table.place("reaver", 0, (10, 36))
    gun = gun_on(table, reaver, "carapace")
    (x, y), eye = gun.zone.pivot, gun.zone.height
    block(table, (x + 9, y), (2, 8), eye / 2)
    # Half as high as the eye, and with its back 10" away, it hides the ground to 20" and a half-height target to 15".
    for height, end in ((0, 20), (eye / 4, 15)):
        battery = Battery.of(TITANS, table.world, reaver, height, gun.id)
        dead = shapely.LineString([(x, y), (x + 25, y)]).difference(battery.outline())
        assert dead.bounds[::2] == pytest.approx((x + 10, x + end))
    assert gun.zone.long in [limit for limit, _ in battery.limits((500, 500))]


def test_the_map_counts_the_weapons_that_the_shooting_decision_accepts():
    stream, table = random.Random(1), bare()
    firers = [table.place(stock, 0, at, 10) for stock, at in (("warlord", (12, 20)), ("marine-dreadnought", (30, 40)))]
    clutter(table, stream, (45, 36), 14, 0, 30)
    heat = finish(weapons_map(TITANS, table.world, 0, 2.5))
    target, counts = table.place("sentinel", 1, (90, 5)), set()
    table.world.set(target, Footprint(1e-6, 2.5))
    for _ in range(150):
        at = stream.randrange(70, 192) / 2 + 0.25, stream.randrange(144) / 2 + 0.25
        table.world.set(target, Placement(at))
        mounts = {
            (gun.piece, gun.mount)
            for piece in firers
            for gun in TITANS.coverage.guns(table.world, piece)
            if Shoot(table.world, piece, False).check(Spot(piece=target, settings={"weapon": gun.id})) is None
        }
        assert heat.at(at) == len(mounts), at
        counts.add(len(mounts))
    assert len(counts) > 3
    assert (heat.unit, heat.final, heat.exact, heat.values.shape) == ("weapons", True, True, (144, 192))


def test_after_its_next_move_a_titan_threatens_wherever_it_can_turn_or_twist_to():
    table = bare()
    reaver = table.place("reaver", 1, (48, 36))
    flank, rear = (48.5, 60.5), (20.5, 36.5)
    assert finish(weapons_map(TITANS, table.world, 1)).at(flank) == 0
    table.world.set(reaver, Motion(Band.COMBAT, 8))
    later = finish(weapons_map(TITANS, table.world, 1, after_move=True, cell=1))
    assert later.at(flank) >= 3
    assert later.at(rear) >= 3, "slowing to Slow speed allows any turn"
    table.twist(reaver, 90)
    locked = finish(weapons_map(TITANS, table.world, 1, after_move=True, cell=1))
    assert locked.at(rear) >= 3, "its legs are locked, but it may twist another 90"
    assert locked.at((48.5, 10.5)) == 0


@pytest.mark.parametrize("stock", ["marines", "leman-russ", "marine-dreadnought"])
def test_the_damage_map_is_the_odds_against_a_target_standing_there(stock):
    table = bare()
    firer = table.place("land-raider", 0, (8, 36))
    target = table.place(stock, 1, (60, 36), 150)
    for other in TITANS.coverage.models(table.world)[2:]:
        table.remove(other, alone=True)
    table.place_terrain("ruin", (30, 30), (9, 9))
    table.place_terrain("woods", (40, 48), (12, 8))
    heat = finish(damage_map(TITANS, table.world, 0, target, cell=1))
    spots = [(30.5, 30.5), (40.5, 48.5), (20.5, 38.5), (50.5, 36.5), (3.5, 60.5)]
    for at in spots:
        table.move(target, at)
        expected = 0
        for gun in TITANS.coverage.guns(table.world, firer):
            attack = TITANS.coverage.attack(table.world, [gun], Aim(target))
            if hasattr(attack, "shots"):
                odds = work_out(attack.start, [shot.fire for shot in attack.shots], 100, 1000)
                expected += odds.mean(lambda state, attack=attack: sum(it.damage for it in attack.harm(state).values()))
        assert heat.at(at) == pytest.approx(expected, rel=0.08, abs=0.01), at
    assert len(np.unique(heat.values)) > 4


def test_a_damage_map_may_be_of_a_friends_like():
    table = bare()
    hound = table.place("warhound", 0, (10, 36))
    heat = finish(damage_map(TITANS, table.world, 0, hound, cell=2))
    assert (heat.at((30, 36)) > 0, heat.at((1, 60)), heat.unit) == (True, 0, "damage points")


def test_a_spot_says_who_can_shoot_it_and_what_stops_the_rest():
    table = bare()
    table.place("reaver", 0, (20, 36))
    table.place("warhound", 0, (48, 10), 90)
    table.place("orks", 0, (90, 68), -140)
    table.place("warlord", 1, (48, 60), -90)
    block(table, (48, 25), (12, 2), 30)
    report = finish(who_can_shoot(TITANS, table.world, (48, 36), side=0))
    said = [line.value for line in report.lines]
    assert said[0] == '4 of 4 bear, at 24.5"'
    assert said[1] == "hidden by building"
    assert said[2] == "sees it, but too far"
    assert len(said) == 3
    assert (48, 25) in [mark.shape.at for mark in report.overlays if mark.ink == "fault"]


def test_a_probe_of_a_large_army_comes_in_slices_and_names_squads_not_their_models():
    table = catalog.open_table("siege-fortress")
    world = table.world
    *pauses, report = who_can_shoot(table.ruleset, world, (30, 20))
    assert len(pauses) >= len(report.sightlines) // 5 > 0
    armed = {it.gun.piece for it in report.sightlines}
    squads = [group for group in world.having(Group) if len(armed.intersection(pieces_of(world, group))) > 1]
    assert squads
    assert {name_of(world, squad) for squad in squads} <= {line.label for line in report.lines}
