"""Damage capacity, shields, Titan killers and the criticals of ordinary war engines."""

import pytest

from game.rules.epic.components import Health
from tests.rules.epic.gunnery import strike

pytestmark = pytest.mark.rule("epic.base.war-engines")


def test_each_unsaved_hit_is_one_damage_and_one_marker(table):
    reaver = table.blue("reaver", at=(40, 60), shields=1)
    table.dice(saves=[4, 1, 1], reinforced=[1, 1], critical_hit=[5, 5])
    strike(table, reaver, 4)
    assert (table.shields(reaver), table.damage(reaver), table.markers(reaver)) == (0, 2, 3)


def test_a_titan_killer_strips_a_shield_a_point_and_the_rest_goes_through_unsaved(table):
    reaver = table.blue("reaver", at=(40, 60), shields=1)
    table.dice(killer_damage=3, critical_hit=[1, 1])
    strike(table, reaver, killer="D3")
    assert (table.shields(reaver), table.damage(reaver)) == (0, 2)


def test_a_titan_killer_does_not_spill_onto_the_next_engine(table):
    company = table.blue("shadowswords", at=(40, 60))
    table.dice(killer_damage=6)
    strike(table, company, killer="D6")
    assert (table.damage(company), len(table.living(company))) == (3, 2)


def test_a_void_shield_returns_each_turn_and_a_power_field_never(table):
    reaver, gargant = table.blue("reaver", at=(40, 60), shields=1), table.orange("great-gargant", at=(140, 60))
    table.dice(power_fields=2)
    table.start("arming")
    assert table.decision
    assert table.shields(gargant) == 8
    table.set(table.units(gargant)[0], Health(shields=5))
    table.dice(regroups=[6, 6])
    table.order(gargant, "marshal-shoot")
    table.end_phase()
    assert (table.shields(reaver), table.shields(gargant)) == (2, 5)


def test_published_example_an_engine_killed_by_a_critical_gives_its_whole_capacity_in_markers(table):
    company = table.blue({"shadowsword": 3}, spots=[(45, 60), (30, 50), (30, 70)])
    table.dice(saves=1, reinforced=1, critical_hit=6)
    strike(table, company)
    assert table.markers(company) == 3 + 1


@pytest.mark.parametrize(("markers", "broken"), [(7, False), (8, True)])
def test_published_example_an_engine_and_six_infantry_break_at_nine_markers(table, markers, broken):
    mixed = table.blue({"shadowsword": 1, "guard-infantry": 6}, at=(40, 60), markers=markers)
    table.order(table.orange({"leman-russ": 1}, at=(110, 60)), "sustained")
    table.other_dice(1)
    table.fire(mixed)
    assert table.broken(mixed) == broken


@pytest.mark.parametrize(("apart", "left"), [(14.9, 2), (15.2, 1)])
def test_published_example_coherency_is_5cm_for_each_point_of_capacity(table, apart, left):
    pair = table.blue({"shadowsword": 2}, spots=[(40, 60), (40, 77)])
    table.order(pair, "advance")
    table.move((41, 60), nudges={table.units(pair)[1]: (41, 65.5 + apart)})
    assert len(table.living(pair)) == left


def test_published_example_two_attacks_under_the_centre_of_a_template(table):
    tank = table.blue({"shadowsword": 1}, at=(40, 60))
    table.order(table.orange({"basilisk": 3}, at=(140, 60)), "sustained")
    table.other_dice(1)
    table.fire(tank)
    assert [len(roll.dice) for roll in table.rolls("Barrage on")] == [2]


def test_published_example_at_most_six_enemies_in_contact(table):
    table.define("imp", like="boyz", width=1, speed=30)
    tank, mob = table.blue({"shadowsword": 1}, at=(40, 60)), table.orange({"imp": 10}, at=(54, 60))
    table.other_dice(1)
    table.order(mob, "engage")
    route = table.decision.plot([(40, 60)], None, {"style": "close"})
    assert table.decision.melee(route).camps[0].dice_text.startswith("6 CC")
    assert table.living(tank)


@pytest.mark.parametrize(("face", "damage", "faults"), [(1, 8, []), (3, 2, ["breach"]), (4, 1, [])])
def test_a_warlords_breached_reactor(table, face, damage, faults):
    warlord = table.blue("warlord", at=(40, 60), shields=0)
    table.dice(critical_hit=6, reactor=face)
    table.other_dice(5)
    strike(table, warlord, killer="1")
    table.end_phase()
    assert (table.damage(warlord), table.faults(warlord)) == (damage, faults)


@pytest.mark.parametrize(("face", "fires"), [(1, 2), (2, 1), (4, 1), (5, 0)])
def test_a_gargants_fire_spreads_burns_or_goes_out(table, face, fires):
    gargant = table.blue("great-gargant", at=(40, 60), shields=0)
    table.dice(critical_hit=6, fire=face)
    table.other_dice(5)
    strike(table, gargant, killer="1")
    table.end_phase()
    assert (table.damage(gargant), table.faults(gargant)) == (1 + fires, ["fire"] * fires)


def stagger(table, hound):
    table.dice(critical_hit=[6, 1], stagger=90, centimetres=6)
    table.define("warhound", capacity=6)
    strike(table, hound, killer="1")


def test_a_warhound_takes_another_point_and_staggers(table):
    hound = table.blue("warhound", at=(40, 60), shields=0)
    stagger(table, hound)
    assert (table.damage(hound), table.at(hound)) == (2, pytest.approx((40, 66)))


@pytest.mark.parametrize(("face", "stops_at"), [(6, 66), (5, 63.5)])
def test_it_tramples_on_a_6_and_stops_short_of_a_survivor(table, face, stops_at):
    hound, guard = table.blue("warhound", at=(40, 60), shields=0), table.blue({"guard-infantry": 1}, at=(40, 68))
    table.dice(tramples=face)
    stagger(table, hound)
    assert bool(table.living(guard)) == (face < 6)
    assert table.at(hound) == pytest.approx((40, stops_at))


def test_it_is_destroyed_if_it_staggers_into_a_building(table):
    hound = table.blue("warhound", at=(40, 60), shields=0)
    table.terrain("building", at=(40, 70), size=(6, 6))
    stagger(table, hound)
    assert not table.living(hound)
