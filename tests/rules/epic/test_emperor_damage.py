"""Shields, the allocation chart and the critical table."""

import pytest

from game.rules.epic.components import Order
from game.rules.epic.shooting.targeting import Shoot
from tests.rules.epic.gunnery import strike, wound
from tests.rules.epic.table import BetweenActions

rule = pytest.mark.rule


@pytest.fixture
def titan(table):
    return table.blue("imperator", at=(40, 60))


def damage(table, titan):
    return [table.damage(each) for each in table.sections(titan)]


def saves(table, name):
    return sum(len(roll.dice) for roll in table.rolls(f"{name} saves"))


@rule("epic.damage.shields")
def test_twelve_shields_go_first_and_bring_no_markers(table, titan):
    table.dice(section_hit=1, saves=4)
    strike(table, titan, 13)
    assert table.shields(titan) == 0
    assert sum(map(table.markers, table.sections(titan))) == 1
    table.dice(rallies=6)
    table.end_phase()
    assert table.shields(titan) == 1


@rule("epic.damage.shields")
def test_the_shields_are_lost_for_good_with_the_carapace(table, titan):
    table.adjust(table.sections(titan)[1], damage=4)
    table.dice(section_hit=3, rallies=6)
    strike(table, titan, killer="1", traits=["warp"])
    table.end_phase()
    assert table.shields(titan) == 0


@rule("epic.damage.allocation")
@pytest.mark.parametrize(("face", "index"), [(1, 0), (2, 0), (3, 1), (4, 1), (5, 2), (6, 3)])
def test_the_allocation_chart(table, titan, face, index):
    table.adjust(titan, shields=0)
    table.dice(section_hit=face, saves=3, reinforced=3, critical_hit=5)
    strike(table, titan)
    assert damage(table, titan) == [int(each == index) for each in range(4)]


@rule("epic.damage.allocation")
def test_hits_beyond_a_sections_death_are_wasted_and_later_ones_rolled_again(table, titan):
    table.adjust(titan, shields=0)
    table.dice(section_hit=[5] * 5)
    table.other_dice(1)
    strike(table, titan, 5)
    assert damage(table, titan) == [0, 0, 3, 0]
    table.dice(section_hit=[5, 5, 6])
    strike(table, titan)
    assert damage(table, titan) == [0, 0, 3, 1]


@rule("epic.damage.allocation")
def test_the_whole_titan_falls_with_its_chassis(table, titan):
    table.blue({"rhino": 1}, at=(10, 10))
    table.adjust(titan, shields=0, damage=6)
    table.dice(section_hit=1)
    strike(table, titan, killer="1")
    assert not any(map(table.living, table.sections(titan)))


@rule("epic.damage.massed")
@pytest.mark.parametrize(
    ("hits", "rolled", "taken"),
    [(18, 18, [0, 0, 0, 18]), (19, 1, [7, 5, 3, 4]), (36, 0, [14, 10, 6, 6]), (38, 2, [14, 10, 6, 8])],
)
def test_more_than_eighteen_hits_go_by_damage_capacity(table, titan, hits, rolled, taken):
    table.adjust(titan, shields=0)
    table.dice(section_hit=[6] * rolled, saves=[4] * hits)
    strike(table, titan, hits)
    assert [saves(table, name) for name in ("Chassis", "Carapace", "Left Arm", "Right Arm")] == taken


@rule("epic.damage.titan-killer")
@pytest.mark.parametrize(
    ("shields", "face", "taken"), [(0, 3, [0, 4, 0, 0]), (1, 1, [3, 0, 0, 0]), (0, 5, [0, 0, 3, 0])]
)
def test_a_titan_killer_puts_all_its_damage_on_one_section(table, titan, shields, face, taken):
    table.adjust(titan, shields=shields)
    table.dice(killer_damage=4, section_hit=face)
    table.other_dice(1)
    strike(table, titan, killer="D6")
    assert damage(table, titan) == taken
    assert "epic.damage.titan-killer" in table.cited


@rule("epic.critical.link")
def test_a_damaged_link_stops_the_chassis_moving_but_not_shooting(table, titan):
    boyz = table.orange("warband", at=(70, 30))
    wound(table, titan, critical=1)
    assert isinstance(table.order(titan, "advance"), Shoot)
    assert table.decision.check(table.shot(boyz)) is None
    assert "cannot move" in table.text


@rule("epic.critical.link")
def test_a_damaged_coupling_stops_a_section_firing(table, titan):
    left = table.sections(titan)[2]
    wound(table, left, critical=1)
    table.declare(titan, "sustained")
    assert {option.id: option.detail for option in table.activate(left).options}["sustained"] == "No shooting"
    assert isinstance(table.order(left, "sustained"), BetweenActions)
    assert "cannot fire" in table.events[-1].text


@rule("epic.critical.link")
def test_a_second_link_critical_damages_the_reactor(table, titan):
    wound(table, titan, critical=1)
    wound(table, titan, critical=1)
    assert table.faults(titan) == ["link", "reactor"]


@rule("epic.critical.control")
@pytest.mark.parametrize(("answer", "order"), [("yes", "sustained"), ("no", "hold-shoot")])
def test_damaged_controls_fail_the_first_try_but_not_the_reroll(table, titan, answer, order):
    carapace = table.sections(titan)[1]
    wound(table, carapace, critical=2)
    table.declare(titan, "sustained")
    table.order(carapace, "sustained", test=None)
    table.dice(re_roll=[2] * (answer == "yes"))
    table.pick(answer)
    if answer == "no":
        table.pick("hold-shoot")
    assert table.get(carapace, Order).name == order


@rule("epic.critical.control")
def test_a_second_control_critical_does_d3_damage(table, titan):
    table.adjust(titan, faults=["control"])
    table.other_dice(1)
    table.dice(extra_damage=3)
    wound(table, titan, critical=2)
    assert (table.damage(titan), table.faults(titan)) == (4, ["control"])


@rule("epic.critical.targeting")
def test_the_carapace_loses_its_sensorium_for_good_and_then_its_targeting(table, titan):
    _, carapace, left, _ = table.sections(titan)
    tanks = table.orange({"leman-russ": 4}, at=(100, 20))
    wound(table, carapace, critical=3)
    wound(table, carapace, critical=3)
    assert table.faults(carapace) == ["sensorium", "targeting"]
    table.dice(repaired_on=6)
    table.other_dice(6)
    table.always["epic.commander.leader"] = "yes"
    table.next_turn()
    assert table.faults(carapace) == ["sensorium"]
    table.other_dice(1)
    table.declare(titan, "advance")
    table.order(left, "advance")
    table.fire(tanks)
    assert "epic.sensorium" not in table.cited


@rule("epic.critical.targeting")
def test_targeting_damage_stacks_on_its_own_section(table, titan):
    left = table.sections(titan)[2]
    tanks = table.orange({"leman-russ": 4}, at=(100, 20))
    wound(table, left, critical=3)
    wound(table, left, critical=3)
    table.other_dice(1)
    table.declare(titan, "advance")
    assert table.activate(left).options[0].detail == "Shoot -2"
    table.order(left, "advance")
    table.fire(tanks, bonus="none")
    assert table.rolls("MW2+, hits on 4+")


@rule("epic.critical.reactor")
@pytest.mark.parametrize(("face", "taken", "faults"), [(2, 2, 1), (3, 2, 1), (4, 1, 0), (6, 1, 0)])
def test_a_damaged_reactor_burns_on_or_is_repaired(table, titan, face, taken, faults):
    carapace = table.sections(titan)[1]
    wound(table, carapace, critical=4)
    table.dice(reactor=face)
    table.other_dice(5)
    table.end_phase()
    assert (table.damage(carapace), table.faults(carapace)) == (taken, ["reactor"] * faults)


@rule("epic.critical.explosion")
def test_an_exploding_section_passes_what_it_had_left_to_the_chassis(table, titan):
    table.adjust(table.sections(titan)[1], damage=2, faults=["reactor"])
    table.dice(reactor=1, critical_hit=[1, 1, 6], critical_effect=4)
    table.other_dice(5)
    table.end_phase()
    assert damage(table, titan) == [3, 5, 0, 0]
    assert table.faults(titan) == ["reactor"], "a new fault waits for the next end phase"


@rule("epic.critical.explosion")
@pytest.mark.parametrize("profile", ["imperator", "warmonger"])
def test_an_exploding_chassis_hits_everyone_within_10cm_on_4(table, profile):
    titan = table.blue(profile, at=(40, 60), faults=["reactor"])
    # The bases are 13cm and 3cm across.
    hit, missed, clear = (table.blue({"guard-infantry": 1}, at=at) for at in ((57.9, 60), (40, 75), (21.8, 60)))
    foe = table.orange({"guard-infantry": 1}, at=(40, 45))
    table.dice(reactor=1, blast_hits=[4, 3, 4])
    table.end_phase()
    assert [bool(table.living(each)) for each in (titan, hit, missed, clear, foe)] == [False, False, True, True, False]


@rule("epic.critical.structure")
def test_structural_damage_is_d3_more_and_may_be_critical_too(table, titan):
    table.dice(section_hit=1, critical_hit=[6, 1, 6], critical_effect=[5, 6], extra_damage=2)
    table.adjust(titan, shields=0)
    table.always["epic.markers"] = table.sections(titan)[1]
    strike(table, titan, killer="1")
    assert (table.damage(titan), table.markers(titan), table.faults(titan)) == (3, 3, ["network"])


@rule("epic.critical.repair")
@pytest.mark.parametrize("fault", ["link", "control", "targeting", "network"])
@pytest.mark.parametrize(("marshal", "face", "mended"), [(0, 4, False), (0, 5, True), (1, 3, False), (1, 4, True)])
def test_repairs_need_5_or_4_on_marshal(table, titan, fault, marshal, face, mended):
    left = table.sections(titan)[2]
    table.other_dice(1)
    table.declare(titan, "marshal-shoot")
    table.order(titan)
    table.order(left, "marshal-shoot" if marshal else "sustained")
    table.adjust(left, faults=[fault])
    table.dice(repaired_on=face)
    table.end_phase()
    assert table.faults(left) == [fault] * (not mended)
