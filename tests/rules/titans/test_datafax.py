"""Vehicles with a datafax: penetration, damage tables and the Titans' extension of them."""

import msgspec
import pytest

from game.engine.components import Placement
from game.rules.titans.components import Aboard, Damage, Wreck
from game.rules.titans.models import survivors
from game.rules.titans.shooting.barrels import ready_barrels
from tests.rules.titans.armoury import beside, fight, gunner, pin, shoot

rule = pytest.mark.rule


@pytest.fixture
def table(table):
    return pin(table)


def fate(table, unit):
    return table.get(unit, Damage).fate


@rule("titans.datafax.penetration")
@rule("titans.datafax.bonus")
@rule("titans.datafax.extended")
def test_a_class_5_laser_on_a_land_raider_with_a_roll_of_4_gives_result_7(table):
    warlord = table.blue("warlord", (10, 24), weapons={"right-arm": "class-5-laser"})
    raider = table.orange("land-raider", (50, 24))
    squad = table.orange("terminators", aboard=raider)
    table.dice(hit=2, location=1, pierce=[1] * 6, damage=4)

    shoot(table, warlord, raider)

    assert table.rolls("Pierce")[0].text == "Pierce track 17+ on 43+6D6"
    assert "Result 7" in table.text
    assert table.get(raider, Wreck) and table.get(raider, Placement)
    assert survivors(table.world, squad) == 0
    assert {"titans.datafax.penetration", "titans.datafax.bonus", "titans.datafax.extended"} <= table.cited


@rule("titans.datafax.bonus")
@pytest.mark.parametrize(
    ("profile", "strength", "result"),
    [
        *(("reaver", strength, result) for strength, result in zip(range(9, 16), (2, 2, 3, 4, 5, 6, 7), strict=True)),
        ("marine-dreadnought", 13, 2),
    ],
)
def test_only_a_titans_shot_adds_its_strength_above_ten(table, profile, strength, result):
    firer, rhino = gunner(table, profile, strength=strength, damage="20"), table.orange("rhino", (30, 24))
    table.dice(hit=2, location=1, damage=2)
    table.other_dice(1)
    shoot(table, firer, rhino)
    assert f"Result {result} " in table.text


@rule("titans.datafax.extended")
@pytest.mark.parametrize(("profile", "location"), [("rhino", 6), ("datafax-dreadnought", 2)])
@pytest.mark.parametrize(("face", "expected"), [(2, "wrecked"), (3, "wrecked"), (4, "vaporised"), (6, "vaporised")])
def test_results_above_six_apply_at_any_location(table, profile, location, face, expected):
    firer, target = gunner(table, strength=15), table.orange(profile, (30, 24))
    table.dice(hit=3, location=location, pierce=1, damage=face)
    shoot(table, firer, target)
    assert fate(table, target) == expected
    assert (table.get(target, Placement) is None) == (expected == "vaporised")


@rule("titans.datafax.penetration")
@pytest.mark.parametrize(
    ("facing", "x", "face", "pierced"),
    [(180, 30, 6, True), (180, 30, 5, False), (90, 30, 4, True), (0, 30, 3, False), (180, 40, 6, False)],
)
def test_strength_damage_and_a_die_must_match_the_armour(table, facing, x, face, pierced):
    """A Rhino's hull is 20 in front and 18 elsewhere, and a gun that is not a Titan's loses 1 from 24"."""
    firer, rhino = gunner(table, "marine-dreadnought", strength=9), table.orange("rhino", (x, 24), facing=facing)
    table.dice(hit=2, location=2, pierce=face, damage=[5] * pierced)
    shoot(table, firer, rhino)
    assert bool(fate(table, rhino)) == pierced


def damaged(table, profile, location, result, **dice):
    firer, target = gunner(table, strength=10, damage="30"), table.orange(profile, (40, 24))
    table.dice(hit=3, location=location, pierce=1, damage=result, **dice)
    return firer, target


@rule("titans.base.vehicles")
@pytest.mark.parametrize(
    ("location", "result", "where", "effect"),
    [
        (1, 1, "track", "running-gear-damaged"),
        (1, 2, "track", "track-blown-off"),
        (1, 5, "track", "track-blown-off"),
        (1, 6, "track", "flipped"),
        (2, 1, "hull", "driver-killed"),
        (3, 4, "hull", "compartment-hit"),
        (3, 5, "hull", "engine-explodes"),
        (3, 6, "hull", "ammunition-explodes"),
        (4, 1, "hull-gun", "gun-damaged"),
        (5, 2, "turret", "gun-jammed"),
        (6, 3, "turret", "gunner-killed"),
        (6, 4, "turret", "turret-explodes"),
    ],
)
def test_a_tanks_locations_and_tables(table, location, result, where, effect):
    firer, russ = damaged(table, "leman-russ", location, result)
    table.other_dice(1)
    shoot(table, firer, russ)
    assert table.faults(russ) == [(where, effect)]
    assert "titans.base.vehicles" in table.cited


@rule("titans.base.vehicles")
def test_each_passenger_has_a_die_of_his_own(table):
    firer, rhino = damaged(table, "rhino", 2, 3, crew=3, passengers=[3] * 8 + [4, 6])
    squad = table.orange("guard", aboard=rhino)
    before = table.get(squad, Aboard).pieces
    shoot(table, firer, rhino)
    assert table.get(squad, Aboard).pieces == before[:8]


@rule("titans.base.vehicles")
@pytest.mark.parametrize(("lost", "guns"), [(1, 2), (2, 1), (3, 0)])
def test_a_spare_hand_is_missed_before_a_gunner(table, lost, guns):
    table.define("leman-russ", crew=4)
    firer, russ = damaged(table, "leman-russ", 2, 2, crew=[4] * lost + [3] * (4 - lost))
    shoot(table, firer, russ)
    assert len(ready_barrels(table.world, russ)) == guns


@rule("titans.base.vehicles")
def test_a_dead_driver_with_no_crewmates_fires_nothing(table):
    table.define("rhino", crew=1)
    firer, rhino = damaged(table, "rhino", 2, 1)
    shoot(table, firer, rhino)
    assert not ready_barrels(table.world, rhino)


@rule("titans.base.vehicles")
def test_linked_guns_share_a_hit_and_a_location(table):
    firer, russ = gunner(table, linked=2, strength=10), table.orange("leman-russ", (30, 24))
    table.dice(hit=2, location=1, pierce=[1, 1], damage=[1, 2])
    shoot(table, firer, russ)
    assert table.faults(russ) == [("track", "running-gear-damaged"), ("track", "track-blown-off")]


@rule("titans.base.vehicles")
@pytest.mark.parametrize(("moved", "dice"), [(0, "9+2D6+D20"), (5, "9+D6+D20")])
def test_blows_hit_a_vehicle_automatically_where_the_attacker_likes(table, moved, dice):
    dreadnought = table.blue("marine-dreadnought", (10, 24), weapons={"left-arm": "power-fist"})
    table.orange("rhino", beside(table, dreadnought, "rhino"), moved=moved)
    table.other_dice(1)
    fight(table, "track")
    assert [roll.text for roll in table.rolls("Pierce")] == [f"Pierce track 15+ on {dice}"] * 2


@pytest.mark.parametrize(
    ("name", "changes", "cause"),
    [
        ("rhino", {"mounts": [{"id": "mast", "weapon": "lascannon"}]}, "the mount 'mast'"),
        ("lascannon", {"damage": "D6-2"}, "less than nothing"),
        ("meltdown", {"explodes_on": 1}, "`then`"),
    ],
)
def test_a_profile_that_would_fail_in_play_is_refused_when_read(table, name, changes, cause):
    with pytest.raises(msgspec.ValidationError, match=cause):
        table.define(name, **changes)
