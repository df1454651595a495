"""The base game's shooting, and its Titans."""

import pytest

from game.rules.siege.components import Locked
from tests.rules.scene import BLUE, ORANGE
from tests.rules.siege.gunnery import ARROW, DOWN, ON_TARGET, gunner, need
from tests.rules.siege.table import WALL

shooting, titans = pytest.mark.rule("siege.base.shooting"), pytest.mark.rule("siege.base.titans")
HERE, THERE = (20, 18), (30, 18)


@shooting
@pytest.mark.parametrize(("skill", "needed"), [(1, 6), (3, 4), (5, 2), (7, 2)])
def test_to_hit(table, skill, needed):
    table.define("shot", like="marine", bs=skill, weapons=["lascannon"])
    table.dice(to_hit=1)
    table.shoot(table.blue("shot", HERE), table.orange("marine", THERE))
    assert need(table, "to hit") == needed


@shooting
@pytest.mark.parametrize(("strength", "needed"), [(9, 2), (7, 2), (6, 3), (5, 4), (4, 5), (3, 6), (2, 6), (1, None)])
def test_to_wound_toughness_five(table, strength, needed):
    firer = gunner(table, "lascannon", HERE, strength=strength)
    table.dice(to_hit=6, to_wound=[1] * bool(needed))
    table.shoot(firer, table.orange("warboss", THERE))
    assert (need(table, "to wound") if table.rolls("to wound") else None) == needed


@shooting
@pytest.mark.parametrize(
    ("target", "ap", "ground", "save"),
    [
        ("marine", 4, None, "Armour save 3+"),
        ("marine", 3, None, None),
        ("terminator", 2, None, "Invulnerable save 5+"),
        ("terminator", 2, "ruin", "Ruin cover save 4+"),
        ("marine", 4, "ruin", "Armour save 3+"),
        ("marine", 3, "woods", "Woods cover save 5+"),
    ],
)
def test_only_the_best_save_is_rolled(table, target, ap, ground, save):
    firer = gunner(table, "lascannon", HERE, ap=ap)
    if ground:
        table.terrain(ground, THERE, radius=3)
    table.dice(to_hit=6, to_wound=6, save=[6] * bool(save))
    table.shoot(firer, table.orange(target, THERE))
    assert [it.text for it in table.rolls("save")] == [save] * bool(save)


@shooting
def test_a_unit_in_the_way_gives_cover(table):
    table.orange("guardsman", spots=[(25, 17.2), (25, 18.8)], name="Screen")
    table.dice(to_hit=6, to_wound=6, save=5)
    table.shoot(gunner(table, "lascannon", HERE), table.orange("marine", THERE))
    assert need(table, "Cover (Screen)") == 5


@shooting
@pytest.mark.parametrize(("strength", "lost"), [(7, 1), (8, 3)])
def test_double_strength_kills_outright(table, strength, lost):
    firer, captain = gunner(table, "lascannon", HERE, strength=strength), table.orange("captain", THERE)
    table.dice(to_hit=6, to_wound=6, save=1)
    table.shoot(firer, captain)
    assert table.lost(captain) == lost


@shooting
def test_the_nearest_die_and_those_out_of_range_are_safe(table):
    firer = gunner(table, "bolt-pistol", HERE, shots=3)
    squad = table.orange("guardsman", spots=[(34, 18), (32.5, 18), (31, 18)])
    table.dice(to_hit=[6] * 3, to_wound=[6] * 3, morale=[1, 1])
    table.shoot(firer, squad)
    assert table.living(squad) == [table.models(squad)[0]]


@shooting
def test_rapid_fire_doubles_for_each_model_within_half_range_and_bars_a_charge(table):
    squad, target = table.blue("marine", spots=[(17, 18), (16, 20)]), table.orange("marine", THERE)
    table.blue("marine", (25, 25), name="Other")
    table.dice(to_hit=[1] * 3)
    table.shoot(squad, target)
    assert "rapid fire" in table.refusal(table.activate, squad, "assault").text


@shooting
def test_a_heavy_weapon_that_moved_snaps_and_a_blast_cannot(table):
    lascannon, cannon = gunner(table, "lascannon", HERE), gunner(table, "lascannon", (20, 25), blast=3)
    target = table.orange("marine", THERE)
    table.move(lascannon, (21, 18))
    table.move(cannon, (21, 25))
    table.dice(to_hit=5)
    table.shoot(lascannon, target)
    assert need(table, "to hit") == 6
    assert "only snap shots" in table.refusal(table.shoot, cannon, target).text


@shooting
def test_ordnance_makes_a_vehicles_other_guns_snap_in_any_order(table):
    tank = table.blue("leman-russ", HERE, weapons=["heavy-bolter", "battle-cannon"])
    table.dice(scatter=ON_TARGET, to_wound=1, to_hit=[5] * 3)
    table.shoot(tank, table.orange("marine", THERE))
    assert need(table, "to hit") == 6


@shooting
def test_going_to_ground(table):
    firer, troops = gunner(table, "lascannon", HERE), table.orange("guardsman", THERE)
    table.order(troops, "dig-in")
    table.start("shooting", BLUE, 2)
    table.dice(to_hit=[6, 5, 5], to_wound=6, save=6)
    table.shoot(firer, troops)
    assert need(table, "save") == 6
    table.orange("marine", (90, 60))
    assert "gone to ground" in table.refusal(table.activate, troops, "movement").text
    table.shoot(troops, firer)
    assert need(table, "to hit") == 6


@shooting
def test_a_blast_scatters_less_skill_and_hits_friend_and_foe(table):
    firer, target = gunner(table, "lascannon", HERE, blast=5), table.orange("guardsman", THERE)
    foe, friend = table.orange("guardsman", (30, 26.9), name="Foe"), table.blue("guardsman", (32.9, 24))
    table.dice(scatter=ARROW, direction=DOWN, distance=[5, 5], to_wound=[2, 2])
    table.shoot(firer, target)
    assert [table.lost(it) for it in (target, foe, friend)] == [0, 1, 1]


@shooting
@pytest.mark.parametrize(("hidden", "strays"), [(False, 7), (True, 10)])
def test_a_barrage_subtracts_skill_only_when_it_can_see(table, hidden, strays):
    if hidden:
        table.terrain("building", (40, 18), size=(4, 10))
    table.dice(scatter=ARROW, direction=DOWN, distance=[5, 5])
    table.shoot(table.blue("basilisk", (10, 18)), table.orange("marine", (60, 18)))
    assert f'The shot scatters {strays}"' in table.text


@shooting
def test_a_flamer_hits_every_enemy_under_it_and_ignores_cover(table):
    firer, friend = gunner(table, "flamer", (24, 18)), table.blue("guardsman", (26, 18))
    squad = table.orange("guardsman", spots=[(29, 18), (30.5, 18.5), (31, 21)])
    table.terrain("ruin", THERE, radius=4)
    table.dice(to_wound=[3, 3])
    table.shoot(firer, squad)
    assert (table.lost(squad), table.lost(friend)) == (2, 0)


@titans
def test_a_titan_strides_twelve_inches_and_splits_its_fire(table):
    titan, targets = (
        table.blue("warhound", (10, 18)),
        [table.orange("marine", (50, y), name=f"At {y}") for y in (8, 40)],
    )
    table.move(titan, (22, 18))
    table.dice(to_hit=[1] * 15, scatter=[ON_TARGET] * 2, destroyer=[1, 6])
    table.shoot(titan, targets[0], weapon="1")
    table.shoot(titan, targets[1])
    assert (need(table, "to hit"), table.lost(targets[1])) == (3, 1)


@titans
@pytest.mark.parametrize(
    ("dice", "lost"),
    [
        ({"destroyer": 1}, 0),
        ({"destroyer": 2, "hull_points": 2, "damage_to": 5}, 2),
        ({"destroyer": 5, "hull_points": 2, "damage_to": 6, "more_hull_points": 3}, 5),
        ({"destroyer": 6, "hull_points": 4, "damage_to": 1}, 10),
    ],
)
def test_destroyer_hits_on_a_titan_which_ignores_the_damage_table(table, dice, lost):
    firer, titan = gunner(table, "lascannon", HERE, rules=["destroyer"]), table.orange("stompa", (50, 18))
    table.dice(to_hit=6, **dice)
    table.shoot(firer, titan)
    assert (table.lost(titan), table.statuses(titan)) == (lost, set())


@titans
def test_a_titans_shields_fall_one_hit_at_a_time(table):
    firer, titan = gunner(table, "lascannon", HERE, shots=4), table.orange("warhound", (50, 18))
    table.dice(to_hit=[6] * 4, against_armour_12=[3, 2, 6, 1], against_armour_14=5)
    table.shoot(firer, titan)
    assert (table.text.count("void shield of"), table.lost(titan)) == (2, 1)


@titans
def test_a_titan_locked_in_combat_neither_shoots_nor_is_shot_at(table):
    titan, mob = table.blue("knight", HERE), table.orange("ork", (22.75, 18))
    table.set(titan, Locked((mob,)))
    table.set(mob, Locked((titan,)))
    table.blue("marine", (30, 30))
    assert "locked in combat" in table.refusal(table.shoot, gunner(table, "lascannon", (40, 25), ORANGE), titan).text
    assert "locked in combat" in table.refusal(table.activate, titan, "shooting").text


@titans
@pytest.mark.parametrize(("face", "to_wound"), [(1, ["4+", " 6"]), (2, ["2+", "4+"]), (4, ["2+", "3+"])])
def test_a_titans_death_blast_weakens_outwards(table, face, to_wound):
    firer, titan = gunner(table, "lascannon", HERE), table.orange("knight", (50, 18))
    for gap in (3.5, 5, 6):
        table.orange("marine", (50, 18 + gap), name=f"At {gap}")
    table.adjust(titan, lost=5)
    table.dice(to_hit=6, against=4, death_blast=face, death_blast_to_wound=[1, 1])
    table.shoot(firer, titan)
    assert [it.text[-2:] for it in table.rolls("to wound")] == to_wound


@titans
def test_a_titans_death_blast_can_break_the_wall(table):
    titan = table.blue("knight", (69, 18))
    firer = gunner(table, "lascannon", (50, 18), ORANGE)
    table.adjust(titan, lost=5)
    table.dice(to_hit=6, against_armour_12=3, death_blast=6, against_armour_14=4)
    table.shoot(firer, titan)
    assert table.lost(WALL) == 1


@titans
@pytest.mark.parametrize(("face", "dice", "lost"), [(1, {}, 0), (5, {"stomp_to_wound": [2, 1]}, 1), (6, {}, 2)])
def test_a_stomp(table, face, dice, lost):
    titan = table.blue("knight", HERE, weapons=[])
    mob = table.orange("guardsman", spots=[(22.8, 18), (23.8, 18)])
    table.other_dice(1)
    table.activate(titan, "assault")
    table.dice(charge=[6, 6], stomps=1, stomp=face, **dice)
    table.pick(mob)
    table.end_phase()
    assert table.lost(mob) == lost
