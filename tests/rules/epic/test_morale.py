"""Blast markers, breaking, regrouping and rallying: for anyone, and for an Emperor's sections."""

import pytest

from game.engine.answers import Pick
from game.rules.epic.movement.moves import Withdrawal
from tests.rules.epic.table import BetweenActions

morale = pytest.mark.rule("epic.base.morale")


def shoot(table, target, kills=0):
    """One Leman Russ fires at infantry from 50cm, which is its battle cannon alone."""
    x, y = table.at(target)
    table.order(table.orange({"leman-russ": 1}, at=(x + 60, y)), "sustained")
    table.dice(hits_on=6 if kills else 1)
    table.fire(target)


@morale
@pytest.mark.parametrize(("markers", "kills", "broken"), [(2, 0, False), (3, 0, True), (0, 1, False), (1, 1, True)])
def test_a_formation_breaks_with_as_many_markers_as_units(table, markers, kills, broken):
    guard = table.blue({"guard-infantry": 4}, at=(40, 60), markers=markers)
    shoot(table, guard, kills)
    assert table.broken(guard) == broken
    assert table.markers(guard) == (0 if broken else markers + 1 + kills)
    assert isinstance(table.decision, Withdrawal) == broken


@morale
def test_a_broken_formation_loses_a_unit_for_each_marker(table):
    guard = table.blue({"guard-infantry": 6}, at=(40, 60), broken=True)
    shoot(table, guard, kills=1)
    assert len(table.living(guard)) == 3


@morale
def test_a_withdrawal_is_two_moves_and_kills_those_left_within_15cm(table):
    guard = table.blue({"guard-infantry": 2}, spots=[(40, 60), (34, 60)], markers=1)
    table.orange({"rhino": 1}, at=(56, 60))
    shoot(table, guard)
    assert table.decision.range({}) == 30
    table.pick("stay")
    assert table.living(guard) == table.units(guard)[1:]


@morale
@pytest.mark.parametrize(("state", "left"), [({"broken": True}, 3), ({"markers": 1}, 0), ({"markers": 5}, 2)])
def test_the_published_examples_of_rallying(table, state, left):
    guard = table.blue({"guard-infantry": 7}, at=(40, 60), **state)
    table.dice(rallies=6)
    table.end_phase()
    assert (table.broken(guard), table.markers(guard)) == (False, left)


@morale
@pytest.mark.parametrize(("broken", "enemy_at", "need"), [(False, 90, 2), (False, 70, 3), (True, 90, 4), (True, 70, 5)])
def test_rallying_is_harder_when_broken_or_near_the_enemy(table, broken, enemy_at, need):
    guard = table.blue({"guard-infantry": 3}, at=(40, 60), markers=int(not broken), broken=broken)
    table.orange({"rhino": 1}, at=(enemy_at, 60))
    table.dice(rallies=need - 1)
    table.end_phase()
    assert table.rolls(f"rallies on {need}+")
    assert (table.broken(guard), table.markers(guard)) == (broken, int(not broken))
    assert isinstance(table.decision, Withdrawal) == broken


@morale
def test_regrouping_removes_the_higher_of_two_dice(table):
    guard = table.blue({"guard-infantry": 8}, at=(40, 60), markers=6)
    table.dice(regroups=[2, 4])
    table.order(guard, "marshal-shoot")
    assert table.markers(guard) == 2


@pytest.fixture
def titan(table):
    return table.blue("imperator", at=(40, 60))


def shell(table, titan):
    table.order(table.orange({"leman-russ": 1}, at=(110, 60)), "sustained")
    table.fire(titan)


@pytest.mark.rule("epic.markers")
def test_the_owner_places_the_one_marker_for_coming_under_fire(table, titan):
    table.always.clear()
    table.adjust(titan, shields=0)
    table.dice(hits_on=6, section_hit=5, saves=1, reinforced=1, critical_hit=1)
    shell(table, titan)
    assert table.decision.player == 0
    table.pick(table.sections(titan)[1])
    assert [table.markers(each) for each in table.sections(titan)] == [0, 1, 1, 0]


@pytest.mark.rule("epic.withdrawal")
@pytest.mark.rule("epic.markers")
@pytest.mark.parametrize(("index", "capacity"), [(0, 7), (1, 5), (2, 3), (3, 3)])
def test_each_section_breaks_at_its_own_capacity_and_only_a_chassis_withdraws(table, titan, index, capacity):
    section = table.sections(titan)[index]
    table.always["epic.markers"] = section
    table.adjust(section, markers=capacity - 1)
    table.dice(hits_on=1)
    shell(table, titan)
    assert [each for each in table.sections(titan) if table.broken(each)] == [section]
    if index:
        assert isinstance(table.decision, BetweenActions)
    else:
        table.move((10, 60))
        assert {table.at(each) for each in table.sections(titan)} == {(10, 60)}
    assert "epic.withdrawal" in table.cited


@pytest.mark.rule("epic.regroup")
@pytest.mark.parametrize(("index", "faces", "sides"), [(0, [2, 6], 6), (1, [3, 1], 3), (3, [1, 2], 3)])
def test_the_chassis_regroups_on_d6_and_the_rest_on_d3(table, titan, index, faces, sides):
    table.adjust(titan, shields=2)
    table.declare(titan, "marshal-shoot")
    table.dice(regroups=faces)
    table.order(table.sections(titan)[index], "marshal-shoot")
    assert [die.sides for die in table.rolls("regroups")[0].dice] == [sides, sides]
    assert table.shields(titan) == 2 + max(faces)


@pytest.mark.rule("epic.base.war-engines")
@pytest.mark.parametrize("raised", [0, 1, 2])
def test_the_published_example_of_regrouping_with_shields(table, raised):
    warlord = table.blue("warlord", at=(40, 60), shields=1, markers=3)
    table.dice(regroups=[2, 1])
    table.order(warlord, "marshal-shoot")
    assert table.decision.candidates() == [Pick("0"), Pick("1"), Pick("2")]
    table.pick(str(raised))
    assert (table.shields(warlord), table.markers(warlord)) == (1 + raised, 1 + raised)


@pytest.mark.rule("epic.commander.reroll")
def test_the_princeps_rerolls_one_test_of_any_kind_each_turn(table, titan):
    _, carapace, left, _ = table.sections(titan)
    table.adjust(carapace, markers=1)
    table.adjust(left, markers=1)
    table.declare(titan, "sustained")
    table.order(carapace, "overwatch", test=1)
    table.dice(re_roll=2)
    table.pick("yes")
    assert table.markers(carapace) == 1
    table.order(left, "overwatch", test=1)
    assert table.markers(left) == 2
    table.pick("hold-shoot")
    table.dice(rallies=[6, 6])
    table.always["epic.commander.leader"] = "yes"
    table.next_turn()
    table.adjust(left, broken=True)
    table.dice(rallies=2, re_roll=3)
    table.end_phase()
    table.pick("yes")
    assert not table.broken(left)


@pytest.mark.rule("epic.commander.reroll")
def test_the_reroll_is_no_use_to_anyone_else(table, titan):
    guard = table.blue({"guard-infantry": 4}, at=(40, 90))
    other = table.blue("warmonger", at=(40, 20), markers=1)
    table.order(guard, "advance", test=1)
    assert table.markers(guard) == 1
    table.pick("hold-shoot")
    table.dice(re_roll=6)
    table.declare(other, "sustained", test=1)
    table.pick("yes")
    table.adjust(table.sections(other)[1], markers=1)
    table.order(table.sections(other)[1], "sustained", test=1)
    assert table.markers(table.sections(other)[1]) == 2


@pytest.mark.rule("epic.commander.leader")
def test_the_princeps_leads_one_section_a_turn_at_regroup_and_rally(table, titan):
    _, carapace, *_ = table.sections(titan)
    table.declare(titan, "marshal-shoot")
    table.adjust(titan, markers=6)
    table.adjust(carapace, markers=4)
    table.dice(regroups=[1, 1, 1, 1], rallies=[6, 6])
    table.order(titan)
    table.pick("yes")
    table.order(carapace, "marshal-shoot")
    assert (table.markers(titan), table.markers(carapace)) == (4, 3)
    table.end_phase()
    assert (table.markers(titan), table.markers(carapace)) == (1, 1)
    assert "epic.commander.leader" in table.cited


@pytest.mark.rule("epic.commander.leader")
def test_his_leadership_may_be_kept_for_a_later_section(table, titan):
    carapace = table.sections(titan)[1]
    table.adjust(titan, markers=4)
    table.adjust(carapace, markers=4)
    table.dice(rallies=[6, 6])
    table.end_phase()
    table.pick("no")
    assert (table.markers(titan), table.markers(carapace)) == (2, 1)
