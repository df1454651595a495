"""Emplacements and artillery."""

import pytest
from msgspec.structs import replace

from game.rules.siege.army.entries import Entry
from tests.rules.scene import BLUE, ORANGE, shipped
from tests.rules.siege.gunnery import ARROW, DOWN, ON_TARGET, dice_rolled, need
from tests.rules.siege.table import GATE, TOWER, WALL

rule = pytest.mark.rule


def problems(table, side, *entries):
    """The rules broken by the outpost, whose fortress is 48" long, with these as one side's army."""
    setup = shipped("siege-outpost")
    armies = list(setup.scenario.armies)
    armies[side] = replace(armies[side], units=tuple(Entry(name=f"Unit {n}", **it) for n, it in enumerate(entries)))
    changed = replace(setup, scenario=replace(setup.scenario, armies=tuple(armies)))
    return {problem.rule for problem in table.ruleset.problems(changed)}


@rule("siege.emplacement.fire")
@pytest.mark.parametrize(
    ("gun", "shots", "linked", "to_wound"),
    [("punisher", 20, False, 3), ("quad-gun", 4, True, 2), ("icarus", 2, True, 2)],
)
def test_an_emplacement_fires_by_itself_at_bs_three(table, gun, shots, linked, to_wound):
    gun, target = table.orange(f"emplacement-{gun}", section=TOWER), table.blue("marine", (50, 27))
    table.dice(to_hit=[4, *[3] * (shots - 1)], again=[1] * (shots - 1) * linked, to_wound=1)
    table.shoot(gun, target)
    assert (need(table, "to hit"), need(table, "to wound")) == (4, to_wound)
    assert "siege.emplacement.fire" in table.cited


@rule("siege.emplacement.fire")
@rule("siege.artillery.aim")
@pytest.mark.parametrize(("gun", "caught"), [("battle-cannon", 1), ("plasma", 0)])
def test_the_cannons_aim_at_the_ground_and_scatter_one_die(table, gun, caught):
    gun, target = table.orange(f"emplacement-{gun}", section=TOWER), table.blue("marine", (50, 35.5))
    table.dice(scatter=ARROW, direction=DOWN, distance=6, to_wound=[2] * caught)
    table.shoot(gun, at=(50, 27))
    assert table.lost(target) == caught


@rule("siege.artillery.aim")
def test_other_guns_need_an_enemy(table):
    gun = table.orange("emplacement-punisher", section=TOWER)
    table.blue("marine", (55, 27))
    assert table.refusal(table.shoot, gun, at=(50, 27)).rule == "siege.artillery.aim"


@rule("siege.artillery.aim")
def test_artillery_cannot_move(table):
    gun, _ = table.blue("light-artillery", (20, 20)), table.blue("marine", (20, 30))
    assert gun not in [option.id for option in table.decision.options]


@rule("siege.emplacement.limit")
@pytest.mark.parametrize(("count", "broken"), [(4, set()), (5, {"siege.emplacement.limit"})])
def test_one_emplacement_for_each_twelve_inches(table, count, broken):
    guns = [{"profile": "emplacement-punisher", "at": (63, 4 + 5 * it)} for it in range(count)]
    assert problems(table, ORANGE, *guns) == broken


@rule("siege.emplacement.limit")
@pytest.mark.parametrize("sections", [["North Wall"], ["North Tower", "North Tower"]])
def test_only_a_tower_takes_an_emplacement_and_only_one(table, sections):
    guns = [{"profile": "emplacement-plasma", "section": it} for it in sections]
    assert problems(table, ORANGE, *guns) == {"siege.emplacement.limit"}


@rule("siege.emplacement.limit")
def test_a_towers_gun_takes_the_place_of_its_battlement(table):
    table.orange("emplacement-plasma", section=TOWER)
    offered = [option.id for option in table.activate(table.orange("marine", (77, 27)), "movement").exits]
    assert f"man {TOWER} inside" in offered
    assert f"man {TOWER} top" not in offered


@rule("siege.emplacement.limit")
def test_the_listed_prices(table):
    prices = {"battle-cannon": 75, "punisher": 85, "quad-gun": 85, "icarus": 105, "plasma": 75}
    assert {gun: table.codex.squad(f"emplacement-{gun}").points for gun in prices} == prices


@rule("siege.emplacement.disabled")
@pytest.mark.parametrize("on_tower", [False, True])
def test_an_enemy_silences_an_emplacement_with_one_model(table, on_tower):
    gun = table.orange("emplacement-punisher", **({"section": TOWER} if on_tower else {"at": (85, 27)}))
    place = {"section": TOWER, "level": "inside", "count": 2} if on_tower else {"spots": [(85, 25), (85, 23.5)]}
    squad, other = table.blue("marine", weapons=["lascannon"], **place), table.orange("marine", (90, 20))
    assert table.refusal(table.activate, gun, "shooting").rule == "siege.emplacement.disabled"
    assert "siege.emplacement.disabled" in table.cited
    table.dice(to_hit=1)
    table.shoot(squad, other)
    assert dice_rolled(table, "to hit") == 1


@rule("siege.artillery.heavy")
@rule("siege.artillery.light")
@pytest.mark.parametrize(
    ("kind", "side", "x", "strength", "saves"), [("heavy", ORANGE, 90, 8, 0), ("light", BLUE, 10, 7, 1)]
)
def test_artillery_is_stronger_under_the_centre(table, kind, side, x, strength, saves):
    table.define("brute", like="marine", toughness=7)
    gun, target = (
        table.place(f"{kind}-artillery", (x, 18), side),
        table.place("brute", side=1 - side, spots=[(50, 18), (50, 20)]),
    )
    table.dice(scatter=ON_TARGET, to_wound=[1, 6], save=[1] * saves, morale=[1, 1])
    table.shoot(gun, target, at=(50, 18))
    assert [it.text[-2] for it in table.rolls("to wound")] == [str(10 - strength), str(11 - strength)]
    assert f"siege.artillery.{kind}" in table.cited


@rule("siege.artillery.heavy")
@rule("siege.artillery.light")
@pytest.mark.parametrize(("kind", "side"), [("heavy", ORANGE), ("light", BLUE)])
def test_artillery_has_a_minimum_range(table, kind, side):
    gun, target = table.place(f"{kind}-artillery", (10, 18), side), table.place("marine", (35, 18), 1 - side)
    assert 'the minimum range is 24"' in table.refusal(table.shoot, gun, target).text


@rule("siege.artillery.heavy")
@rule("siege.artillery.light")
@pytest.mark.parametrize(("kind", "side", "x"), [("heavy", ORANGE, 90), ("light", BLUE, 10)])
def test_artillery_rolls_lower_on_a_building(table, kind, side, x):
    table.define("shed", like="bastion", armour=[10, 10, 10])
    gun, building = table.place(f"{kind}-artillery", (x, 18), side), table.place("shed", (50, 18), 1 - side)
    table.dice(scatter=ON_TARGET, against=[6, 1], damage_to=2 if side else 3)
    table.shoot(gun, building)
    assert "falls by 1" in table.text  # the result of a 1


@rule("siege.artillery.light")
@rule("siege.damage.modifiers")
def test_light_artillery_rolls_at_minus_two_on_a_section(table):
    table.dice(scatter=ON_TARGET, against=[1, 6], damage_to=4)
    table.shoot(table.blue("light-artillery", (20, 36)), GATE)
    assert "Main Gate: scratch" in table.text


@rule("siege.artillery.light")
@pytest.mark.parametrize("spots", [[(81.4, 18)], [(81.4, 18), (83, 18)]])
def test_light_artillery_cannot_fire_just_behind_the_wall(table, spots):
    gun, target = table.blue("light-artillery", (20, 18)), table.orange("guardsman", spots=spots)
    assert table.refusal(table.shoot, gun, target).rule == "siege.artillery.light"


@rule("siege.artillery.light")
@pytest.mark.parametrize("place", [{"at": (81.6, 18)}, {"section": WALL}])
def test_light_artillery_can_fire_further_in_and_at_the_battlement(table, place):
    gun, target = table.blue("light-artillery", (20, 18)), table.orange("guardsman", **place)
    table.other_dice(1)
    table.dice(scatter=ON_TARGET, to_wound=2)
    table.shoot(gun, target)
    assert table.lost(target) == 1


@rule("siege.artillery.heavy")
@rule("siege.artillery.light")
@pytest.mark.parametrize(("kind", "side", "x"), [("heavy", ORANGE, 70), ("light", BLUE, 4)])
def test_no_more_than_three_guns(table, kind, side, x):
    guns = [{"profile": f"{kind}-artillery", "at": (x, 4 + 5 * it)} for it in range(4)]
    assert problems(table, side, *guns) == {f"siege.artillery.{kind}"}


@rule("siege.artillery.heavy")
def test_heavy_artillery_stands_twelve_inches_behind_the_walls(table):
    assert problems(table, ORANGE, {"profile": "heavy-artillery", "at": (68, 6)}) == {"siege.artillery.heavy"}


@rule("siege.artillery.barrage")
@pytest.mark.parametrize(
    ("kind", "side", "x", "strength", "save"), [("heavy", ORANGE, 90, 7, 4), ("light", BLUE, 10, 6, 5)]
)
def test_three_guns_fire_a_weaker_barrage(table, kind, side, x, strength, save):
    table.define("brute", like="marine", toughness=6, save=save)
    guns = [table.place(f"{kind}-artillery", (x, y), side, name=f"Gun {y}") for y in (10, 15, 20)]
    target, beside = (table.place("brute", (50, y), 1 - side, name=f"At {y}") for y in (18, 24))
    table.dice(scatter=[ON_TARGET, ARROW, ON_TARGET], direction=DOWN, to_wound=[6, 6, 1], save=[6, 6])
    table.shoot(guns[0], target, weapon="barrage")
    assert [int(it.text[-2]) for it in table.rolls("to wound")] == [9 - strength, 10 - strength, 9 - strength]
    assert (table.lost(target), table.lost(beside)) == (0, 0)
    assert "siege.artillery.barrage" in table.cited
    assert table.decision.prompt == "go on"  # all three have fired


@rule("siege.artillery.barrage")
def test_two_guns_cannot(table):
    guns = [table.blue("light-artillery", (10, y), name=f"Gun {y}") for y in (10, 15)]
    assert table.refusal(table.shoot, guns[0], WALL, weapon="barrage").rule == "siege.artillery.barrage"
