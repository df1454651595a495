"""An Emperor in an assault, and the troops in its holds."""

import pytest

from game.engine.answers import Pick
from game.geometry.plane import step
from game.rules.epic.components import Aboard, Declared, Order
from game.rules.epic.shooting.targeting import Shoot
from tests.rules.epic.gunnery import wound

rule = pytest.mark.rule
NAMES = ("Chassis", "Carapace", "Left Arm", "Right Arm")


@pytest.fixture
def titan(table):
    table.always["epic.counter"] = "no"
    return table.blue("imperator", at=(40, 60))


def thrown(table, who):
    """The CC and FF dice of those whose rolls begin so."""
    rolls = (*table.rolls("close combat"), *table.rolls("firefight"))
    return sum(len(roll.dice) for roll in rolls if roll.text.startswith(who))


def section_dice(table):
    return [thrown(table, f"Imperator's {name}") for name in NAMES]


def firefight(table, attacker, defender, result=(6, 6, 1, 1)):
    """Every die that is not scripted shows 1."""
    table.other_dice(1)
    table.order(attacker, "engage")
    table.dice(result=result)
    table.charge(defender, style="firefight")


@rule("epic.assault.joint")
def test_all_four_sections_engage_on_one_test_and_one_activation(table, titan):
    firefight(table, titan, table.orange("warband", at=(66, 60)))
    assert section_dice(table) == [7, 5, 3, 3]
    assert len(table.rolls("Action test")) == 1
    assert {table.get(each, Order).name for each in table.sections(titan)} == {"engage"}


@rule("epic.assault.joint")
@pytest.mark.parametrize(("stays_out", "need"), [(False, 2), (True, 1)])
def test_a_joined_sections_markers_give_the_test_minus_one(table, titan, stays_out, need):
    right = table.sections(titan)[3]
    table.adjust(right, markers=2)
    table.declare(titan, "engage", stay_out=[right] * stays_out)
    assert table.rolls(f"Action test {need}+")


@rule("epic.assault.joint")
@pytest.mark.parametrize("cause", [{"markers": 1}, {"faults": ["control"]}])
def test_a_failure_puts_only_the_chassis_on_hold_with_a_marker(table, titan, cause):
    _, carapace, _, right = table.sections(titan)
    table.adjust(right, **cause)
    table.declare(titan, "engage", test=1 if "markers" in cause else None)
    table.pick("no")
    table.pick("hold-shoot")
    assert table.get(titan, Declared) == Declared("hold-shoot")
    assert [table.markers(each) for each in table.sections(titan)] == [1, 0, 0, cause.get("markers", 0)]
    assert Pick("sustained") in table.activate(carapace).candidates()


@rule("epic.orders.engage")
@rule("epic.section.marshal")
def test_sections_that_stay_out_add_no_dice_and_act_before_or_after(table, titan):
    _, carapace, left, right = table.sections(titan)
    mob = table.orange("warband", at=(66, 60))
    table.other_dice(1)
    table.declare(titan, "engage", stay_out=[left, right])
    table.refusal(table.activate, carapace)
    table.order(left, "marshal-shoot")
    table.fire(mob)
    firefight(table, titan, mob, result=(2, 2, 1, 1))
    assert section_dice(table) == [7, 5, 0, 0]
    table.drag((110, 60))
    table.pick("stay")
    assert isinstance(table.order(right, "advance"), Shoot)


@rule("epic.assault.intermingled")
def test_when_assaulted_every_section_fights_whatever_its_orders(table, titan):
    _, carapace, left, _ = table.sections(titan)
    mob = table.orange("warband", at=(66, 60))
    table.other_dice(1)
    table.declare(titan, "march")
    table.order(carapace, "marshal-shoot")
    table.adjust(left, broken=True)
    firefight(table, mob, titan)
    assert section_dice(table) == [7, 5, 3, 3]
    assert "epic.assault.intermingled" in table.cited


@rule("epic.assault.intermingled")
def test_it_may_be_charged_by_two_units_for_each_of_18_points(table, titan):
    table.define("imp", like="boyz", width=1)
    mob = table.orange({"imp": 40}, spots=[step((40, 60), 9 * number, 13) for number in range(40)])
    table.order(mob, "engage")
    route = table.decision.plot([(40, 60)], None, {"style": "close"})
    assert table.decision.melee(route).camps[0].dice_text.startswith("36 CC")


@rule("epic.critical.network")
def test_a_damaged_network_takes_away_that_sections_dice(table, titan):
    mob = table.orange("warband", at=(50, 85))
    wound(table, table.sections(titan)[1], critical=6)
    firefight(table, titan, mob)
    assert section_dice(table) == [7, 0, 3, 3]


@rule("epic.assault.result")
def test_a_loss_breaks_every_section_even_those_that_stayed_out(table, titan):
    mob = table.orange("warband", at=(66, 60))
    table.declare(titan, "engage", stay_out=table.sections(titan)[2:])
    firefight(table, titan, mob, result=(1, 1, 6, 6))
    assert all(map(table.broken, table.sections(titan)))
    assert not any(map(table.damage, table.sections(titan))), "it is fearless"
    assert "epic.assault.result" in table.cited


@rule("epic.assault.result")
def test_a_win_gives_each_participant_markers_for_its_damage(table, titan):
    mob = table.orange({"boyz": 4}, at=(62, 60))
    table.adjust(titan, shields=0)
    table.declare(titan, "engage", stay_out=table.sections(titan)[3:])
    table.dice(boyz_firefight=[6, 6, 6, 6], section_hit=[3, 4, 5, 6])
    firefight(table, titan, mob)
    assert [table.damage(each) for each in table.sections(titan)] == [0, 2, 1, 1]
    assert [table.markers(each) for each in table.sections(titan)] == [0, 2, 1, 0]
    assert ("Kills", 4) in [(each.label, each.value) for each in table.rolls("Boyz: result")[0].modifiers]


def barged(table, titan, foe):
    table.order(titan, "engage")
    start = table.at(foe)
    table.other_dice(1)
    table.dice(result=[6, 6, 1, 1])
    table.charge(foe, style="close")
    assert ("epic.assault.barge" in table.cited) == (table.at(foe) != start)
    return table.at(foe) != start


@rule("epic.assault.barge")
@pytest.mark.parametrize(("capacity", "arm_lost", "moved"), [(12, False, True), (36, True, True), (37, False, False)])
def test_it_barges_war_engines_up_to_36_points_of_starting_capacity(table, titan, capacity, arm_lost, moved):
    table.define("great-gargant", capacity=capacity)
    gargant = table.orange("great-gargant", at=(57, 60), damage=5)
    if arm_lost:
        table.adjust(table.sections(titan)[3], damage=3, fate="killed")
    assert barged(table, titan, gargant) == moved


@rule("epic.assault.barge")
def test_it_never_barges_another_emperor(table, titan):
    assert not barged(table, titan, table.orange("warmonger", at=(59, 60)))


@rule("epic.passengers.fire")
@pytest.mark.parametrize(("hold", "ports"), [(0, 4), (1, 6)])
def test_four_passengers_fire_from_the_chassis_and_six_from_the_carapace(table, titan, hold, ports):
    section = table.sections(titan)[hold]
    table.blue({"tactical": 12}, aboard=section, force="marines")
    mob = table.orange("warband", at=(85, 60))
    table.other_dice(1)
    table.declare(titan, "sustained")
    table.order(section, "sustained")
    table.fire(mob, bonus="none")
    assert [len(roll.dice) for roll in table.rolls("Passengers' missile launcher AP5+, hits on 4+")] == [ports]


@rule("epic.passengers.fire")
@pytest.mark.parametrize(("profile", "chassis"), [("imperator", "close combat 4+"), ("warmonger", "firefight 6")])
def test_only_the_imperators_chassis_passengers_fight_hand_to_hand(table, profile, chassis):
    titan, tank = table.blue(profile, at=(40, 60)), table.orange({"shadowsword": 1}, at=(56, 60))
    for section in table.sections(titan)[:2]:
        table.blue({"boyz": 8}, aboard=section)
    table.other_dice(1)
    table.order(titan, "engage")
    table.charge(tank, style="close")
    assert len(table.rolls(f"Passengers of {profile}'s Chassis: {chassis}")[0].dice) == 4
    assert len(table.rolls(f"Passengers of {profile}'s Carapace: firefight 6")[0].dice) == 6


@rule("epic.passengers.fire")
@pytest.mark.parametrize(("inside", "fits"), [(8, True), (9, False)])
def test_each_hold_takes_twelve(table, titan, inside, fits):
    carapace = table.sections(titan)[1]
    table.blue({"tactical": inside}, aboard=titan)
    squad = table.blue("devastators", at=(28, 60))
    menu = table.order(squad, "double")
    assert (menu.check(Pick(f"board {titan}")) is None) == fits
    table.pick(f"board {carapace}")
    assert table.get(table.units(squad)[0], Aboard).carrier == table.units(carapace)[0]


@rule("epic.passengers.orders")
def test_passengers_have_no_action_of_their_own_and_regroup_with_their_section(table, titan):
    squad = table.blue({"guard-infantry": 6}, aboard=titan, markers=5)
    table.declare(titan, "marshal-shoot")
    table.refusal(table.activate, squad)
    table.dice(regroups=[1, 1, 4, 2])
    table.order(titan)
    assert table.markers(squad) == 1


@rule("epic.passengers.orders")
@pytest.mark.parametrize("fired", [False, True])
def test_passengers_fire_with_their_section_or_disembark_but_not_both(table, titan, fired):
    carapace = table.sections(titan)[1]
    squad, mob = table.blue("devastators", aboard=carapace), table.orange("warband", at=(85, 60))
    table.other_dice(1)
    table.declare(titan, "advance")
    if fired:
        table.order(carapace, "advance")
        table.fire(mob)
        assert not table.order(titan).dials
    else:
        table.order(titan)
        table.move((45, 60), troops=squad)
        table.fire(mob)
        table.order(carapace, "advance")
        table.fire(mob)
    assert len(table.rolls("missile launcher")) == 1


@rule("epic.passengers.orders")
def test_troops_that_board_neither_fire_nor_leave_that_turn(table, titan):
    carapace = table.sections(titan)[1]
    squad = table.blue("devastators", at=(28, 60))
    table.declare(titan, "advance")
    table.order(squad, "double")
    table.pick(f"board {carapace}")
    table.refusal(table.activate, carapace)
    assert not table.order(titan).dials
