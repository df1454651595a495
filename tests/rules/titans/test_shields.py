"""Void shields and powerfields: damage, overflow, flicker and repair."""

import pytest

from game.rules.titans.components import HasFired
from tests.rules.titans.armoury import gunner, pin, shoot

rule = pytest.mark.rule


@pytest.fixture
def table(table):
    return pin(table)


@rule("titans.shields.void")
def test_void_shields_are_toughness_11_with_15_points_each_and_never_flicker(table):
    firer, reaver = gunner(table, strength=11, damage="37"), table.orange("reaver", (40, 24))
    table.set(reaver, HasFired())
    table.dice(hit=2, wound=4)

    shoot(table, firer, reaver)

    assert table.rolls("Wound")[0].text == "Wound shield 4+"
    assert table.shields(reaver) == (0, 0, 8, 15)
    assert table.damage(reaver) == 0
    assert "titans.shields.void" in table.cited


FIELDS = [("knight", "titans.shields.knight-field", 5), ("stomper", "titans.shields.ork-field", 6)]


@rule("titans.shields.knight-field")
@rule("titans.shields.ork-field")
@pytest.mark.parametrize(("profile", "cited", "flicker"), FIELDS)
def test_powerfields_are_toughness_10_with_10_points_and_never_return(table, profile, cited, flicker):
    firer, target = gunner(table, strength=10, damage="13"), table.orange(profile, (40, 24))
    table.set(target, HasFired())
    table.dice(hit=2, flicker=flicker - 1, wound=4)

    shoot(table, firer, target)
    table.next_turn()

    assert table.rolls("Wound")[0].text == "Wound shield 4+"
    assert table.shields(target) == (0, 7)
    assert cited in table.cited


@rule("titans.shields.flicker")
@pytest.mark.parametrize(("profile", "cited", "flicker"), FIELDS)
def test_a_flicker_lets_the_shot_past_every_field(table, profile, cited, flicker):
    firer, target = gunner(table), table.orange(profile, (40, 24), weapons={"right-arm": "lascannon"})
    table.dice(hit=[1, 2], flicker=flicker, wound=2, location=1, level=1)

    shoot(table, target, firer)
    shoot(table, firer, target)

    assert (table.shields(target), table.damage(target, "legs")) == ((10, 10), 5)
    assert cited not in table.cited


@rule("titans.shields.flicker")
def test_fields_do_not_flicker_after_a_turn_without_firing(table):
    firer, knight = gunner(table), table.orange("knight", (40, 24))
    table.set(knight, HasFired())
    table.reach("shooting", side=1)
    table.dice(hit=2, wound=2)

    shoot(table, firer, knight)

    assert table.shields(knight) == (5, 10)
    assert not table.rolls("Flicker")


@rule("titans.shields.overflow")
def test_damage_beyond_the_last_shield_wounds_without_a_roll(table):
    warlord = table.blue("warlord", (10, 24), weapons={"right-arm": "class-5-laser"})
    reaver = table.orange("reaver", (40, 24), shields=1)
    table.dice(hit=3, wound=2, damage=[1, 1, 1, 1, 1], location=1, level=1)

    shoot(table, warlord, reaver)

    assert table.damage(reaver, "legs") == 35 - 15
    assert "titans.shields.overflow" in table.cited


@rule("titans.shields.gargant-overflow")
@pytest.mark.parametrize(("face", "taken"), [(2, 0), (3, 5)])
def test_a_gargant_must_be_wounded_afresh(table, face, taken):
    firer, gargant = gunner(table, damage="25"), table.orange("gargant", (40, 24))
    table.dice(hit=2, wound_shield=2, wound_gargant=face)  # Strength 13 against Toughness 12
    table.other_dice(1)

    shoot(table, firer, gargant)

    assert (table.shields(gargant), table.damage(gargant)) == ((0, 0), taken)
    assert "titans.shields.gargant-overflow" in table.cited


@rule("titans.shields.repair")
@pytest.mark.parametrize(("downed", "dented", "after"), [([5, 4], 4, (0, 7, 15, 15)), ([1, 4], 6, (0, 0, 15, 15))])
def test_each_downed_or_dented_shield_returns_on_five_in_its_own_rally_phase(table, downed, dented, after):
    ours, theirs = table.blue("reaver", (10, 24), shields=(0, 0, 7, 15)), table.orange("reaver", (40, 24), shields=0)
    table.dice(downed=downed, dented=dented)

    table.reach("rally")

    assert (table.shields(ours), table.shields(theirs)) == (after, (0, 0, 0, 0))
    assert "titans.shields.repair" in table.cited


@rule("titans.damage.effects")
def test_a_tripped_generator_lets_shots_past_shields_that_have_points_left(table):
    firer, reaver = gunner(table), table.orange("reaver", (40, 24), faults=[("body", "generator-tripped")])
    table.dice(hit=2, wound=2, location=1, level=1)
    shoot(table, firer, reaver)
    assert (table.shields(reaver), table.damage(reaver)) == ((15,) * 4, 5)
