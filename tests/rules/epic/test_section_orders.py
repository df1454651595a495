"""Every pairing of a Chassis order with a section's."""

import pytest

from game.engine.answers import Pick
from game.rules.epic.components import Order, Overwatch
from game.rules.epic.shooting.targeting import Shoot
from tests.rules.epic.table import BetweenActions

NO, SILENT = "not allowed", "no shooting"
ASKED = ("advance", "double", "march", "engage", "sustained", "overwatch", "marshal-shoot", "hold-shoot")
# From the supplement's "Orders". Engage is given with the Chassis's declaration, and never afterwards.
# fmt: off
PAIRINGS = {
    # Chassis          advance double march   engage sustained overwatch marshal hold
    "advance":        (0,      NO,    NO,     NO,    NO,       NO,       -1,     0),
    "double":         (NO,     -1,    NO,     NO,    NO,       NO,       -2,     -1),
    "march":          (NO,     NO,    SILENT, NO,    NO,       NO,       SILENT, SILENT),
    "engage":         (0,      NO,    NO,     NO,    NO,       NO,       -1,     0),
    "sustained":      (NO,     NO,    NO,     NO,    1,        0,        0,      0),
    "overwatch":      (NO,     NO,    NO,     NO,    1,        0,        0,      0),
    "marshal-move":   (0,      NO,    NO,     NO,    NO,       NO,       -1,     0),
    "marshal-shoot":  (NO,     NO,    NO,     NO,    1,        0,        0,      0),
    "hold-move":      (0,      NO,    NO,     NO,    NO,       NO,       -1,     0),
    "hold-shoot":     (NO,     NO,    NO,     NO,    1,        0,        0,      0),
    "hold-regroup":   (NO,     NO,    NO,     NO,    1,        0,        0,      0),
}
# fmt: on
RULES = {"sustained": "stationary", "overwatch": "stationary", "engage": "engage", "marshal": "marshal", "hold": "hold"}
OWN_RULES = {"marshal-shoot": "epic.section.marshal", "hold-shoot": "epic.section.hold"}


def rule_for(chassis):
    return f"epic.orders.{RULES.get(chassis.partition('-')[0], 'moving')}"


CASES = [
    pytest.param(chassis, order, expected, marks=pytest.mark.rule(OWN_RULES.get(order) or rule_for(chassis)))
    for chassis, row in PAIRINGS.items()
    for order, expected in zip(ASKED, row, strict=True)
]


@pytest.fixture
def titan(table):
    return table.blue("imperator", at=(40, 60))


@pytest.mark.parametrize(("chassis", "order", "expected"), CASES)
def test_each_pairing_is_refused_or_shoots_with_the_printed_modifier(table, titan, chassis, order, expected):
    _, carapace, *limbs = table.sections(titan)
    tanks = table.orange({"leman-russ": 4}, at=(110, 60))
    table.other_dice(1)
    table.declare(titan, chassis, stay_out=[carapace, *limbs])
    table.adjust(carapace, markers=int(order == "hold-shoot"))
    menu = table.activate(carapace)
    if expected == NO:
        refusal = table.refusal(table.pick, order)
        assert refusal.rule == rule_for(chassis)
        assert "Chassis" in refusal.text
        return
    if order == "hold-shoot":
        table.always["epic.reroll"] = "no"
        table.pick("marshal-shoot")
        if expected == SILENT:
            assert table.get(carapace, Order).name == "hold-regroup"
            return
        menu = table.decision
    detail = next(option.detail for option in menu.options if option.id == order).lower()
    table.pick(order)
    if expected == SILENT:
        assert "no shooting" in detail
        assert not isinstance(table.decision, Shoot)
        assert table.markers(tanks) == 0
        return
    assert f"shoot {expected:+}" in detail
    if order == "overwatch":
        table.order(tanks, "advance")
        table.drag((105, 60))
    table.fire(tanks, bonus="none")
    assert table.rolls(f"Battle cannon AT4+, hits on {4 - expected}")


@pytest.mark.rule("epic.orders.moving")
def test_hold_cannot_be_chosen_and_a_section_has_no_order_that_moves_it(table, titan):
    table.declare(titan, "advance")
    menu = table.activate(table.sections(titan)[2])
    assert [pick.option for pick in menu.candidates()] == ["advance", "marshal-shoot"]
    assert table.refusal(table.pick, "hold").text == "Only by failing the test."


@pytest.mark.rule("epic.orders.stationary")
def test_standing_sections_choose_independently(table, titan):
    _, carapace, left, _ = table.sections(titan)
    table.declare(titan, "overwatch")
    table.order(carapace, "sustained")
    table.order(left, "overwatch")
    assert not table.get(carapace, Overwatch)
    assert table.get(left, Overwatch)


@pytest.mark.rule("epic.orders.moving")
@pytest.mark.parametrize(("order", "kept"), [("sustained", True), ("hold-shoot", True), ("march", False)])
def test_last_turns_overwatch_lasts_only_while_the_chassis_stands(table, titan, order, kept):
    left = table.sections(titan)[2]
    table.declare(titan, "sustained")
    table.order(left, "overwatch")
    table.next_turn()
    table.declare(titan, order)
    assert bool(table.get(left, Overwatch)) == kept


@pytest.mark.rule("epic.section.marshal")
def test_a_marshalling_section_regroups_even_on_the_march(table, titan):
    carapace = table.sections(titan)[1]
    table.adjust(carapace, markers=2)
    table.declare(titan, "march")
    table.dice(regroups=[1, 2])
    table.order(carapace, "marshal-shoot")
    assert table.markers(carapace) == 0
    assert "epic.section.marshal" in table.cited


@pytest.mark.rule("epic.section.hold")
def test_a_holding_section_shoots_or_regroups_but_never_moves(table, titan):
    carapace = table.sections(titan)[1]
    table.adjust(carapace, markers=1)
    table.declare(titan, "advance")
    table.order(carapace, "advance", test=1)
    table.pick("no")
    assert table.decision.candidates() == [Pick("hold-shoot"), Pick("hold-regroup")]
    table.dice(regroups=[2, 1])
    table.pick("hold-regroup")
    assert table.markers(carapace) == 0
    assert "epic.section.hold" in table.cited


@pytest.mark.rule("epic.chassis.declared")
def test_both_chassis_declare_and_roll_before_anything_acts(table, titan):
    other = table.orange("warmonger", at=(140, 60))
    table.dice(strategy=[6, 1], action_test=[1, 1])
    table.start("strategy")
    table.pick("first")
    for chassis, order in ((titan, "double"), (other, "sustained")):
        assert (table.decision.subject, table.decision.rule) == (chassis, "epic.chassis.declared")
        table.pick(order)
    table.pick("end")
    assert isinstance(table.decision, BetweenActions)
    table.activate(titan)
    assert table.decision.moves == 2
    assert len(table.rolls("Action test")) == 2


@pytest.mark.rule("epic.chassis.declared")
def test_retaining_into_a_declared_chassis_takes_no_second_test(table, titan):
    table.declare(titan, "advance")
    table.order(table.sections(titan)[2], "advance")
    table.order(titan, retain=True)
    table.move((50, 60))
    assert table.at(titan) == (50, 60)
    assert len(table.rolls("Action test")) == 2
    assert table.clock.side == 1


@pytest.mark.rule("epic.sections")
def test_four_sections_act_once_each_in_any_order(table, titan):
    chassis, carapace, left, right = waiting = list(table.sections(titan))
    table.declare(titan, "advance")
    for section in (right, carapace, chassis):
        table.start()
        table.pick("end")
        assert [option.id for option in table.decision.options] == waiting
        table.order(section, "advance")
        if section == chassis:
            table.pick("stay")
        waiting.remove(section)
    table.order(left, "advance")
    assert len(table.rolls("Action test")) == 4
    assert "epic.sections" in table.cited


@pytest.mark.rule("epic.withdrawal")
@pytest.mark.parametrize(("declared", "allowed"), [(None, "advance"), ("sustained", "advance"), ("double", "double")])
def test_sections_of_a_broken_chassis_count_as_moving(table, titan, declared, allowed):
    if declared:
        table.declare(titan, declared)
    table.adjust(titan, broken=True)
    assert table.activate(table.sections(titan)[1]).candidates() == [Pick(allowed), Pick("marshal-shoot")]


@pytest.mark.rule("epic.firing")
def test_arcs_and_range_are_those_of_the_chassis_when_the_section_fires(table, titan):
    _, _, left, right = table.sections(titan)
    behind = table.orange({"leman-russ": 3}, at=(8, 60))
    ahead = table.orange({"leman-russ": 3}, at=(125, 60))
    table.other_dice(1)
    table.declare(titan, "advance")
    table.order(left, "advance")
    assert table.refusal(table.fire, behind).rule == "epic.firing"
    table.fire(ahead)
    table.order(titan)
    table.move((39, 60), facing=180)
    table.order(right, "advance")
    assert "forward arc" in table.refusal(table.fire, ahead).text
    table.fire(behind)
    assert "epic.firing" in table.cited
