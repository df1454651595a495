"""The fortress's armour, its damage table, and its fall."""

import pytest

from game.engine.components import Terrain
from game.geometry.plane import distance
from game.rules.common.coherency import COHERENCY
from game.rules.siege.components import Post, Section
from tests.rules.scene import BLUE, ORANGE
from tests.rules.siege.gunnery import LEFT, ON_TARGET, RIGHT, UP, dice_rolled, gunner, need, penetrate, shield
from tests.rules.siege.table import GATE, TOWER, WALL

rule = pytest.mark.rule


def garrison(table, level="inside", section=WALL, model="guardsman", count=10):
    return table.orange(model, count=count, section=section, level=level, name=f"{model} {level}")


@rule("siege.fortress.armour")
@pytest.mark.parametrize(
    ("escalation", "section", "y", "armour", "hull_points"),
    [
        (False, WALL, 18, 14, 4),
        (False, TOWER, 27, 14, 6),
        (False, GATE, 36, 13, 4),
        (True, WALL, 18, 15, 4),
        (True, TOWER, 27, 15, 6),
        (True, GATE, 36, 14, 4),
    ],
)
def test_equalling_a_sections_armour_takes_one_hull_point(table, escalation, section, y, armour, hull_points):
    table.options(escalation=escalation)
    firer = gunner(table, "lascannon", (60, y), shots=2)
    table.dice(to_hit=[6, 6], against=[armour - 10, armour - 9])
    table.shoot(firer, section)
    assert f"loses 1 hull point, with {hull_points - 1} left" in table.text


@rule("siege.fortress.armour")
def test_weapons_too_weak_for_a_wall_hold_their_fire(table):
    refusal = table.refusal(table.shoot, gunner(table, "heavy-bolter"), WALL)
    assert (refusal.rule, refusal.text) == ("siege.fortress.armour", "The Heavy bolter is too weak to harm North Wall.")


@rule("siege.fortress.resistance")
@pytest.mark.parametrize("flag", ["melta", "lance", "gauss"])
def test_the_fortress_resists_special_weapons(table, flag):
    table.options(escalation=True)
    firer = gunner(table, "lascannon", rules=[flag])
    table.dice(to_hit=6, against=5)
    table.shoot(firer, WALL)
    assert table.lost(WALL) == 0
    assert "siege.fortress.resistance" in table.cited


@rule("siege.fortress.resistance")
@pytest.mark.parametrize(("target", "harmed"), [("emplacement-punisher", False), ("land-raider", True)])
def test_gauss_glances_a_tank_but_not_an_emplacement(table, target, harmed):
    firer, target = gunner(table, "boltgun", (40, 18), rules=["gauss"]), table.orange(target, (62, 18))
    if harmed:
        table.dice(to_hit=6, against=6)
        table.shoot(firer, target)
        assert table.lost(target) == 1
    else:
        assert "too weak" in table.refusal(table.shoot, firer, target).text


@rule("siege.fortress.resistance")
def test_a_siege_drill_keeps_both_dice(table):
    firer = gunner(table, "lascannon", strength=6, rules=["siege-drill"])
    table.dice(to_hit=6, against=[4, 4])
    table.shoot(firer, WALL)
    assert table.lost(WALL) == 1


@rule("siege.fortress.resistance")
def test_with_the_option_only_penetrating_hits_count(table):
    table.options(must_exceed=True)
    table.dice(to_hit=6, against=5)
    table.shoot(gunner(table, "lascannon"), WALL)
    assert table.lost(WALL) == 0
    assert "Equalling the armour of North Wall does no harm" in table.text


@rule("siege.damage.modifiers")
@pytest.mark.parametrize(
    ("weapon", "dice", "result"),
    [
        ({"ap": 2}, {"against": 6}, "scratch"),
        ({"ap": 1}, {"against": 6}, "structural damage"),
        ({"rules": ["destroyer"]}, {"destroyer": 6}, "structural damage"),
        ({"rules": ["destroyer"], "ap": 1}, {"destroyer": 2, "hull_points": 1}, "internal damage"),
    ],
)
def test_a_two_on_the_table_is_raised_by_ap1_and_destroyers(table, weapon, dice, result):
    firer = gunner(table, "lascannon", **weapon)
    table.dice(to_hit=6, damage_to=2, **dice)
    table.shoot(firer, WALL)
    assert f"North Wall: {result}" in table.text
    assert table.lost(WALL) == 1


@rule("siege.damage.ricochet")
@rule("siege.damage.modifiers")
@pytest.mark.parametrize("arrow", [135, 45])
def test_a_ricochet_flies_from_the_point_of_aim_into_the_first_model(table, arrow):
    firer = gunner(table, "lascannon", (50, 14))
    near, far = (table.blue("guardsman", (72 - gap, 14 + gap), name=f"At {gap}") for gap in (4, 6))
    table.dice(to_hit=6, against=6, damage_to=1, ricochet=arrow, ricochet_distance=[3, 3, 3])
    table.dice(ricochet_to_wound=2, save=4)
    table.shoot(firer, WALL, at=(72.5, 14))
    assert (table.lost(WALL), table.lost(near), table.lost(far)) == (0, 1, 0)
    assert (need(table, "to wound"), need(table, "Armour save")) == (2, 5)  # Strength 5, and no AP
    assert table.score == (0, 1)  # but no first blood


@rule("siege.damage.ricochet")
def test_a_ricochet_falls_short_of_a_distant_model(table):
    firer = penetrate(table, 1, ricochet=LEFT, ricochet_distance=[4, 4, 3])
    assert table.lost(firer) == 0
    assert "hits nothing" in table.text


@rule("siege.damage.ricochet")
def test_a_blast_ricochets_as_two_shots_and_sheds_no_debris(table):
    tank, hugger = table.blue("vindicator", (55, 18)), table.blue("guardsman", (71, 19.5))
    table.dice(scatter=ON_TARGET, against=[6, 1], damage_to=1, ricochet=[UP, LEFT], ricochet_distance=[1] * 6)
    table.shoot(tank, WALL)
    assert table.text.count("hits nothing") == 2
    assert table.lost(hugger) == 0


@rule("siege.damage.ricochet")
def test_a_shell_on_the_back_of_the_top_still_ricochets_outwards(table):
    gun, behind = table.blue("light-artillery", (20, 18)), table.orange("guardsman", (78, 18))
    table.dice(scatter=ON_TARGET, against=[6, 6], damage_to=3, ricochet=[RIGHT] * 2, ricochet_distance=[2] * 6)
    table.adjust(WALL, armour_lost=1)
    table.shoot(gun, at=(74.8, 18))
    assert table.lost(behind) == 0
    assert table.text.count("hits nothing") == 2


@rule("siege.damage.ricochet")
def test_nothing_ricochets_from_a_gate(table):
    penetrate(table, 1, GATE, (60, 36))
    assert table.lost(GATE) == 0
    assert "Main Gate takes no harm" in table.text


@rule("siege.damage.ricochet")
def test_nothing_ricochets_from_a_template(table):
    firer = gunner(table, "flamer", (68, 18), strength=10)
    table.dice(against=6, damage_to=1)
    table.shoot(firer, WALL)
    assert "North Wall takes no harm" in table.text


@rule("siege.damage.scratch")
def test_a_scratch_takes_a_hull_point_and_no_more(table):
    inside = garrison(table)
    penetrate(table, 2)
    assert (table.lost(WALL), table.statuses(inside)) == (1, set())
    assert "siege.damage.scratch" in table.cited


@rule("siege.damage.structural")
def test_structural_damage_makes_troops_inside_snap_fire_for_one_turn(table):
    inside, top = garrison(table, count=1), garrison(table, "top")
    firer = penetrate(table, 3)
    assert (table.lost(WALL), table.lost(inside), table.statuses(top)) == (1, 0, set())
    for turn, needed in ((1, 6), (2, 4)):
        table.start("shooting", ORANGE, turn)
        table.dice(to_hit=[1, 1])
        table.shoot(inside, firer)
        assert need(table, "Lasgun: to hit") == needed


@rule("siege.damage.structural")
@rule("siege.damage.internal")
@rule("siege.damage.breach")
@rule("siege.damage.detonation")
@pytest.mark.parametrize(
    ("result", "lost", "hits", "to_wound", "saves", "status", "top_status"),
    [
        (4, 1, [2], [4], 1, "snap", None),
        (5, 2, [2], [3], 1, "snap", None),
        (6, 2, [5, 2], [2, 3], 2, "snap", "snap"),
        (7, 3, [6, 6], [2, 2], 0, "grounded", "grounded"),
    ],
)
def test_what_each_result_does_to_troops(table, result, lost, hits, to_wound, saves, status, top_status):
    table.define("stout", like="guardsman", toughness=4)
    inside, top = garrison(table, model="stout"), garrison(table, "top", model="stout")
    wounds = [face for count in hits for face in (6, *[1] * (count - 1))]
    penetrate(table, result, hull_points=[2] * (result > 4), hits_on=[2] * len(hits), to_wound=wounds, save=[1] * saves)
    assert table.lost(WALL) == lost
    rolls = table.rolls("to wound")
    assert [(len(it.dice), int(it.text[-2])) for it in rolls] == list(zip(hits, to_wound, strict=True))
    assert (table.lost(inside), table.lost(top)) == (1, len(hits) - 1)
    assert (table.statuses(inside), table.statuses(top)) == ({status}, {top_status} - {None})


@rule("siege.damage.structural")
@rule("siege.damage.internal")
@rule("siege.damage.breach")
@pytest.mark.parametrize(("result", "status"), [(3, set()), (4, set()), (5, {"snap"}), (6, {"snap"})])
def test_walkers_take_no_hits(table, result, status):
    walker = table.orange("sentinel", section=WALL, level="inside")
    penetrate(table, result, hull_points=[1] * (result > 4))
    assert (table.lost(walker), table.statuses(walker)) == (0, status)


@rule("siege.damage.detonation")
@pytest.mark.parametrize(("face", "lost"), [(3, 0), (4, 1)])
def test_a_detonation_may_glance_a_walker_and_silences_it(table, face, lost):
    walker = table.orange("sentinel", section=WALL)
    table.orange("guardsman", section=TOWER)
    penetrate(table, 7, hull_points=1, glancing=face)
    assert table.lost(walker) == lost
    assert table.refusal(table.activate, walker, "shooting").rule == "siege.damage.detonation"


@rule("siege.damage.debris")
@pytest.mark.parametrize(
    ("weapon", "dice", "to_wound"),
    [({"strength": 9}, {"against": 1}, 3), ({"rules": ["destroyer"]}, {"destroyer": 1}, 2)],
)
def test_debris_falls_only_on_the_firers_side(table, weapon, dice, to_wound):
    firer = gunner(table, "lascannon", blast=10, **weapon)
    under = table.blue("marine", spots=[(71, 21), (70, 22), (66, 22)])
    spared = table.orange("guardsman", (75.6, 18)), garrison(table), garrison(table, "top")
    table.dice(scatter=ON_TARGET, debris_to_wound=[6, 1], save=2, **dice)
    table.shoot(firer, WALL)
    assert (table.lost(under), need(table, "to wound"), need(table, "Armour save")) == (1, to_wound, 3)
    assert not any(map(table.lost, spared))
    assert "siege.damage.debris" in table.cited


@rule("siege.void-shields")
def test_a_void_shield_takes_hits_until_it_falls_and_returns_on_a_five(table):
    shield(table, WALL)
    firer = gunner(table, "lascannon", shots=3)
    table.dice(to_hit=[6, 6, 6], against_armour_12=[2, 3, 1], against_armour_14=5)
    table.shoot(firer, WALL)
    assert table.lost(WALL) == 1
    for turn, face in ((1, 4), (2, 5)):
        table.dice(void_shields=face)
        table.start("assault", ORANGE, turn)
        table.end_phase()
        assert ("North Wall restores 1 void shield" in table.text) == (face == 5)


@rule("siege.void-shields")
def test_a_void_shield_covers_the_battlement_from_outside_only(table):
    shield(table, WALL)
    top = garrison(table, "top")
    outside, inside = (gunner(table, "heavy-bolter", (x, 18)) for x in (60, 85))
    table.dice(to_hit=[6] * 6, to_wound=[1] * 3)
    table.shoot(outside, top)
    assert table.text.count("stopped by the void shield") == 1
    assert not table.rolls("to wound")
    table.shoot(inside, top)
    assert dice_rolled(table, "to wound") == 3


@rule("siege.void-shields")
def test_a_blast_that_a_shield_stops_harms_nobody(table):
    shield(table, WALL)
    top, hugger = garrison(table, "top"), table.blue("guardsman", (71.3, 18))
    table.dice(scatter=ON_TARGET, against_armour_12=[6, 6])
    table.shoot(table.blue("leman-russ", (40, 18), weapons=["battle-cannon"]), top)
    assert (table.lost(WALL), table.lost(top), table.lost(hugger)) == (0, 0, 0)
    assert "A void shield of North Wall collapses" in table.text


def bring_down(table, section=WALL, at=(50, 18), **dice):
    table.adjust(section, lost=5 if section == TOWER else 3)
    penetrate(table, 2, section, at, **dice)


@rule("siege.collapse")
@pytest.mark.parametrize(
    ("section", "y", "level", "save", "allowed"),
    [
        (WALL, 18, "inside", 5, False),
        (WALL, 18, "inside", 4, True),
        (WALL, 18, "top", 3, False),
        (WALL, 18, "top", 2, True),
        (TOWER, 27, "top", 2, False),
    ],
)
def test_the_fall_is_worse_from_higher_up(table, section, y, level, save, allowed):
    table.define("armoured", like="marine", save=save)
    troops = garrison(table, level, section, "armoured", 1)
    bring_down(table, section, (50, y), to_wound=3, save=[1] * allowed)
    assert (table.living(troops), need(table, "to wound")) == ([], 3)
    assert table.score == (2, 0)  # the section and the unit, but no first blood


@rule("siege.collapse")
def test_those_beside_a_falling_section(table):
    touching, near = table.blue("marine", (71.5, 13), name="Touching"), table.orange("marine", (78.4, 18), name="Near")
    far, tank = table.orange("marine", (78.6, 22), name="Far"), table.blue("rhino", (69.75, 21.5))
    bring_down(table, to_wound=[3, 4], save=[1, 1], stones=4)
    assert [table.lost(it) for it in (touching, near, far, tank)] == [1, 1, 0, 1]
    assert [it.text[-2:] for it in table.rolls("to wound")] == ["3+", "4+"]


@rule("siege.collapse")
def test_a_walker_on_top_is_glanced_penetrated_and_loses_its_turn(table):
    walker = table.orange("ironclad", section=WALL)
    bring_down(table, penetrating=3, damage_to_ironclad=1)
    table.pick("inside")
    assert table.lost(walker) == 2
    assert {"stunned", "silent"} <= table.statuses(walker)
    assert table.at(walker)[0] > 75


@rule("siege.collapse")
def test_a_towers_gun_falls_with_it(table):
    gun = table.orange("emplacement-punisher", section=TOWER)
    bring_down(table, TOWER, (50, 27))
    assert table.living(gun) == []
    assert table.score == (2, 0)


@rule("siege.collapse")
@pytest.mark.parametrize("where", ["inside", "outside"])
def test_the_defender_lines_the_survivors_up_against_the_rubble(table, where):
    troops = garrison(table, "top", count=6)
    bring_down(table, to_wound=[1] * 6)
    assert table.decision.player == ORANGE
    table.pick(where)
    spots, heap = [table.at(it) for it in table.living(troops)], table.get(f"rubble.{WALL}", Terrain).shape
    assert (len(spots), table.get(troops, Post)) == (6, None)
    assert all((x > 75) == (where == "inside") and 0.49 <= heap.distance_to((x, y)) <= 1.21 for x, y in spots)
    assert all(0.99 <= min(distance(a, b) for b in spots if b != a) <= 1 + COHERENCY for a in spots)


@rule("siege.rubble")
@pytest.mark.parametrize("firer", ["marine", "warhound"])
def test_a_breach_opens_sight_at_once_with_cover_across_the_rubble(table, firer):
    second, target = table.blue(firer, (60, 21), weapons=["lascannon"]), table.orange("guardsman", (85, 18))
    bring_down(table, at=(50, 14))
    assert table.get(WALL, Section).fallen
    table.dice(to_hit=6, to_wound=6, save=4)
    table.shoot(second, target)
    assert (table.lost(target), need(table, "Rubble cover save")) == (0, 4)


@rule("siege.rubble")
def test_rubble_is_a_way_in_and_dangerous(table):
    stormer = table.blue("marine", (68.4, 21))
    bring_down(table)
    table.start("movement", BLUE, 2)
    table.dice(difficult=[6, 1], dangerous=1, save=3)
    table.move(stormer, (74, 21))
    assert table.at(stormer) == (74, 21)
    assert table.rolls("Dangerous ground")[0].rule == "siege.rubble"


@rule("siege.base.buildings")
@pytest.mark.parametrize(
    ("result", "dice", "hits", "words"),
    [
        (1, {}, 0, "The armour of Bastion falls by 1"),
        (2, {}, 0, "will fire snap shots"),
        (3, {"hits_on": [2]}, 2, "Bastion loses 1 hull point"),
        (4, {"hits_on": [2, 2], "which_weapon": 1}, 4, "Bastion loses a weapon: Heavy bolter"),
        (5, {"armour_lost": 3, "which_weapon": 1}, 0, "The armour of Bastion falls by 3"),
        (6, {"hits_on": [2, 2], "pinning": [1, 1]}, 4, "scrambles clear"),
        (7, {"hits_on": [2] * 4, "pinning": [1, 1]}, 8, "scrambles clear"),
    ],
)
def test_a_bastion_uses_the_ordinary_building_table(table, result, dice, hits, words):
    firer = gunner(table, "lascannon", (40, 18), ap=2 if result == 7 else 3)
    bastion = table.orange("bastion", (63, 18))
    table.orange("guardsman", count=10, aboard=bastion)
    table.dice(to_hit=6, against=6, damage_to=min(6, result), to_wound=[1] * hits, **dice)
    table.shoot(firer, bastion)
    assert words in table.text
    assert table.lost(bastion) == (4 if result >= 6 else 1)
    assert [it.kind for _, it in table.world.each(Terrain)] == ["ruin"] * (result == 6)
