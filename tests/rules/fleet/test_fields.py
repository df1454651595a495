"""Blind fields, Castellian bubbles and holofields."""

import math

import pytest
import shapely

from game.engine.answers import Spot
from game.engine.overlays import Area, Outline
from game.geometry.plane import step
from game.geometry.shapes import Shape
from game.rules.fleet.fields import share_inside
from game.rules.fleet.profiles import Weapon
from tests.rules.fleet.table import HIT
from tests.rules.scene import ORANGE

rule = pytest.mark.rule
EYE = (10, 24)


def behind_field(table, share):
    """A cruiser 10" off, with this share of its width masked by a friendly Stalwart 5" off."""
    field, base = math.degrees(math.asin(1 / 5)), math.degrees(math.asin(0.64 / 10))
    table.blue("stalwart", step(EYE, field + base * (1 - 2 * share), 5))
    return table.orange("murder", (20, 24))


@rule("fleet.blind-field.obscured")
@pytest.mark.parametrize(("share", "dice", "need"), [(0.32, 8, "4+"), (1 / 3, 6, "5+"), (0.98, 6, "5+")])
def test_a_third_obscured_is_a_column_right_or_one_off_a_lance(table, share, dice, need):
    battery, lance, target = table.blue("shadow", EYE), table.blue("murder", EYE), behind_field(table, share)
    table.other_dice(1)

    assert any(label.startswith(f"{share:.0%} behind") for label in table.preview(battery, target))
    table.fire(battery, target)
    table.fire(lance, target)

    assert (table.thrown()[0], table.rolls("To hit")[1].text) == (dice, f"To hit {need}")
    assert ("fleet.blind-field.obscured" in table.cited) == (dice == 6)


@rule("fleet.blind-field.obscured")
def test_the_host_has_no_shields_and_all_inside_are_obscured_but_may_be_shot(table):
    ship, host = table.blue("shadow", EYE), table.orange("stalwart", (20, 24))
    inside = table.orange("murder", (20.9, 24))

    assert table.preview(ship, inside)["Column C"] == "6 dice, need 5+"
    table.dice(to_hit=[5, 1, 1, 1])
    table.fire(ship, host)
    assert table.hits(host) == 0


@rule("fleet.blind-field.obscured")
def test_fields_do_not_stack_and_hinder_no_fire_out_of_them_or_short_of_them(table):
    ship, target = table.blue("shadow", EYE), table.orange("murder", (20, 24))
    table.blue("stalwart", (10.5, 24))
    table.orange("stalwart", (21.5, 24))
    assert "Column B" in table.preview(ship, target)

    table.orange("stalwart", (20.5, 24.5))
    table.orange("stalwart", (20.5, 23.5))
    assert "Column C" in table.preview(ship, target)


@rule("fleet.blind-field.obscured")
def test_a_special_weapon_with_firepower_takes_the_shift_and_not_the_penalty(table):
    ship, target = table.blue("annihilator", EYE), behind_field(table, 0.5)
    table.dice(scatter=HIT, artillery=1, to_hit=[1] * 5)

    table.fire(ship, target, "Annihilator 1")

    assert table.rolls("To hit")[0].text == "To hit 5+"


@rule("fleet.blind-field.hidden")
def test_a_ship_wholly_behind_a_field_cannot_be_targeted_and_is_not_the_nearest(table):
    ship, hidden, other = table.blue("murder", EYE), behind_field(table, 1.01), table.orange("murder", (25, 15))

    refusal = table.refusal(table.fire, ship, hidden)
    shadows = [mark.geometry for mark in table.decision.guides({}) if isinstance(mark, Area) and mark.ink == "dead"]
    table.dice(to_hit=[1, 1])
    table.fire(ship, other)

    assert (refusal.rule, bool(refusal.overlays)) == ("fleet.blind-field.hidden", True)
    assert shadows[0].contains(shapely.Point(20, 24)) and not shadows[0].contains(shapely.Point(12, 24))


@rule("fleet.blind-field.hidden")
def test_two_fields_side_by_side_may_hide_a_ship_between_them(table):
    ship, hidden = table.blue("murder", EYE), table.orange("murder", (20, 24))
    table.orange("stalwart", (15, 23.05))
    table.orange("stalwart", (15, 24.95))

    assert table.refusal(table.fire, ship, hidden).rule == "fleet.blind-field.hidden"


@rule("fleet.blind-field.torpedoes")
@pytest.mark.parametrize(("face", "left"), [(5, 1), (6, 0)])
def test_torpedoes_burst_in_a_field_on_one_roll_of_6_for_each_crossing(table, face, left):
    ship = table.blue("lunar", EYE)
    table.orange("stalwart", (22, 25.3))
    table.dice(blind_field=face)

    table.launch(ship, (20, 24))
    table.reach("end", ORANGE)

    assert (len(table.salvoes), table.thrown("blind field")) == (left, [1])


@pytest.fixture
def host(table):
    return table.orange("castellian", (24, 24))


def lances(table, target, hits):
    """So many hits, from a new ship."""
    gun = Weapon(name="Lances", kind="lance", mount="prow", arc="front", strength=hits, range=40)
    table.define(f"lancer{hits}", "twilight", weapons=(gun,))
    ship = table.blue(f"lancer{hits}", EYE)
    table.dice(to_hit=[6] * hits)
    table.other_dice(1)
    table.start("shooting", turn=table.clock.round)
    table.fire(ship, target)


@rule("fleet.castellian.absorb")
def test_the_bubble_takes_five_hits_a_turn_for_all_inside_before_their_own_shields(table, host):
    first, second = table.orange("lunar", (22, 24)), table.orange("lunar", (24, 26))

    lances(table, first, 3)
    assert table.markers == ()
    lances(table, second, 5)
    assert (table.hits(second), len(table.markers)) == (7, 2)
    lances(table, host, 1)
    assert table.hits(host) == 5

    table.reach("shooting")
    lances(table, host, 5)
    assert table.hits(host) == 5


@rule("fleet.castellian.absorb")
def test_it_shelters_its_enemies_too(table):
    table.blue("castellian", (24, 24))
    foe = table.orange("kraken", (22, 24))

    lances(table, foe, 5)

    assert table.hits(foe) == 1
    assert "fleet.castellian.absorb" in table.cited


@rule("fleet.castellian.absorb")
@pytest.mark.parametrize(("apart", "hits"), [(2.70, 6), (2.73, 5)])
def test_three_quarters_of_the_bases_area_must_be_inside(table, host, apart, hits):
    ship = table.orange("shadow", (24 - apart, 24))
    bubble, base = Shape((24, 24), 3), Shape((24 - apart, 24), 0.64)
    measured = bubble.polygon.intersection(base.polygon).area / base.polygon.area
    ringed = [mark.shape.at for mark in table.ruleset.marks(table.world) if isinstance(mark, Outline)]

    lances(table, ship, 1)

    assert share_inside(bubble, base) == pytest.approx(measured, abs=0.001)
    assert (table.hits(ship), measured >= 0.75, base.at in ringed) == (hits, hits == 6, hits == 6)


@rule("fleet.castellian.absorb")
@pytest.mark.parametrize(("state", "stopped"), [({"hits": 3}, 3), ({"faults": ["shields"]}, 0)])
def test_crippling_leaves_three_points_and_collapse_none(table, host, state, stopped):
    ship = table.orange("shadow", (22, 24))
    table.adjust(host, **state)

    lances(table, ship, 4)

    assert table.hits(ship) == 6 - 4 + stopped


@rule("fleet.hullgrinder", "fleet.castellian.absorb")
def test_a_hullgrinders_6_passes_the_bubble(table, host):
    ship = table.blue("stalker", (24, 34))
    table.dice(burrows=6, to_hit=[5, 5])
    table.fire(ship, host)
    assert table.hits(host) == 4


@rule("fleet.castellian.free-fire")
@pytest.mark.parametrize(
    ("firer", "target"), [((22, 24), (10, 24)), ((22, 24), (24, 26)), (EYE, (34, 24))], ids=["out", "within", "across"]
)
def test_fire_out_of_within_and_across_the_bubble_is_unaffected(table, host, firer, target):
    table.define("bare", "murder", shields=0)
    ship = table.orange("bare", target)
    gunner = table.blue("murder", firer, facing=180 if target == EYE else 20)
    table.other_dice(1)
    table.dice(to_hit=[4, 4])

    table.fire(gunner, ship, "Prow lances")

    assert table.hits(ship) == 6
    assert "fleet.castellian.absorb" not in table.cited


@rule("fleet.castellian.free-fire")
def test_movement_torpedoes_and_contact_attacks_pass_the_bubble(table, host):
    lunar, kraken = table.blue("lunar", (14, 24)), table.blue("shock-kraken", (24, 13), facing=90)
    table.dice(shock=1, turrets=[1, 1], to_hit=[5, 1, 1, 1, 1, 1])

    table.move(kraken, (24, 22.75))
    table.pick(f"shock-ram:{host}")
    table.pick("nothing")
    table.launch(lunar, (24, 24.1))
    table.reach("ordnance")

    assert table.hits(host) == 4


@rule("fleet.holofield")
@pytest.mark.parametrize(("order", "dice", "need"), [(None, 6, "5+"), ("lock-on", 6, "5+"), ("all-ahead-full", 4, "6")])
def test_a_holofield_is_one_column_or_one_off_and_two_on_all_ahead_full(table, order, dice, need):
    battery, lance = table.blue("shadow", EYE), table.blue("murder", EYE)
    target = table.orange("shadow", (20, 24), order=order)
    table.other_dice(1)

    table.fire(battery, target)
    table.fire(lance, target)

    assert (table.thrown()[0], table.rolls("To hit")[1].text) == (dice, f"To hit {need}")
    assert "fleet.holofield" in table.cited


@rule("fleet.holofield")
def test_it_hides_only_its_own_ship_replaces_shields_and_adds_to_a_blind_field(table):
    ship, eldar = table.blue("shadow", EYE), table.orange("shadow", (20, 24))
    neighbour = table.orange("murder", (20.2, 22.9))
    table.orange("stalwart", (20.5, 24.5))

    assert "Column B" in table.preview(ship, neighbour)
    table.dice(to_hit=[4, 1, 1, 1])
    table.fire(ship, eldar)
    assert (table.hits(eldar), table.markers) == (5, ())


@rule("fleet.holofield", "fleet.brace")
def test_bracing_gives_up_the_second_column(table):
    ship, target = table.blue("shadow", EYE), table.orange("shadow", (20, 24), order="all-ahead-full")
    table.asks = True
    table.dice(leadership=[1, 1], to_hit=[1] * 6)

    table.fire(ship, target)
    table.pick("brace")

    assert table.thrown() == [6]


@pytest.mark.rule("fleet.blind-field.hidden")
def test_all_guns_are_refused_for_the_reason_of_the_one_that_faces_the_target(table):
    ship = table.blue("annihilator", (10, 24))
    table.orange("stalwart", (18, 24))
    hidden, far, astern = (table.orange("sword", at) for at in ((24, 24), (40, 10), (4, 24)))
    decision = table.select(ship, "shooting")

    assert "wholly hidden" in decision.check(Spot(piece=hidden)).text
    assert 'beyond the 24"' in decision.check(Spot(piece=far)).text
    assert "outside the arc of every gun" in decision.check(Spot(piece=astern)).text
