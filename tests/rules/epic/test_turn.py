"""The strategy roll, action tests, retaining, and the eight orders."""

import pytest

from game.engine.answers import Pick
from game.rules.epic.components import Order, Overwatch
from game.rules.epic.shooting.targeting import Shoot
from tests.rules.epic.table import BLUE, ORANGE, BetweenActions, PhaseOver

turn, orders = pytest.mark.rule("epic.base.turn"), pytest.mark.rule("epic.base.orders")


def tanks(table, side, y, x=None, **keys):
    return table.place({"leman-russ": 4}, (x or (30, 150)[side], y), side, **keys)


def pass_time(table, formation, **keys):
    table.order(formation, "march", **keys)
    table.pick("stay")


@turn
def test_the_published_example_of_strategy_and_retaining(table):
    first, second = tanks(table, BLUE, 30), tanks(table, BLUE, 90)
    table.orange("warband", at=(150, 60))
    table.dice(strategy=[6, 3])
    table.start("strategy")
    assert table.decision.player == BLUE
    assert ["= 8" in table.rolls("Blue's")[0].text, "= 6" in table.rolls("Orange's")[0].text] == [True, True]
    table.pick("first")
    table.order(first, "double", test=4)
    table.pick("stay")
    table.order(second, "double", test=2, retain=True)
    assert table.markers(second) == 1
    assert table.decision.candidates() == [Pick("hold-move"), Pick("hold-shoot"), Pick("hold-regroup")]


@turn
def test_a_tie_is_rolled_again_at_first_and_later_goes_to_the_last_loser(table):
    tanks(table, BLUE, 60), tanks(table, ORANGE, 60)
    table.dice(strategy=[3, 3, 5, 2, 4, 4])
    table.start("strategy")
    table.pick("second")
    assert table.clock.side == ORANGE
    table.start("strategy", turn=2)
    assert table.decision.player == ORANGE


@turn
def test_a_side_retains_once_and_then_hands_over(table):
    first, second, _ = (tanks(table, BLUE, y) for y in (30, 60, 90))
    tanks(table, ORANGE, 60)
    pass_time(table, first)
    pass_time(table, second, test=3, retain=True)
    assert table.rolls("Action test 3+")
    assert table.clock.side == ORANGE


@turn
def test_a_failed_action_cannot_be_followed_by_another(table):
    first, _ = tanks(table, BLUE, 30), tanks(table, BLUE, 60)
    table.order(first, "march", test=1)
    table.pick("hold-shoot")
    assert table.clock.side == ORANGE


@turn
def test_nobody_passes_and_there_is_no_penalty_once_the_enemy_has_finished(table):
    first, second, _ = (tanks(table, BLUE, y) for y in (30, 60, 90))
    table.order(tanks(table, ORANGE, 60), "overwatch")
    table.pick("end")
    assert not table.decision.exits
    pass_time(table, first)
    pass_time(table, second, test=2, retain=True)
    assert table.get(second, Order).name == "march"


@turn
def test_any_number_of_markers_gives_minus_one_and_a_failure_may_break(table):
    shaken = tanks(table, BLUE, 60, markers=3)
    table.order(shaken, "advance", test=2)
    assert table.rolls("Action test 3+")
    assert table.broken(shaken)
    table.pick("stay")
    assert table.clock.side == ORANGE


@turn
def test_the_phase_ends_when_every_unbroken_formation_has_acted(table):
    ours, theirs = tanks(table, BLUE, 30), tanks(table, ORANGE, 60)
    tanks(table, BLUE, 90, broken=True)
    pass_time(table, ours)
    pass_time(table, theirs)
    assert isinstance(table.decision, PhaseOver)


@orders
@pytest.mark.parametrize(("order", "reach"), [("advance", 20), ("double", 40), ("march", 60), ("marshal-move", 20)])
def test_how_far_each_order_moves(table, order, reach):
    tank = table.blue({"leman-russ": 1}, at=(20, 60))
    table.other_dice(1)
    table.order(tank, order)
    table.refusal(table.move, (21 + reach, 60))
    table.move((20 + reach, 60))
    assert table.at(tank) == pytest.approx((20 + reach, 60))


@orders
@pytest.mark.parametrize(
    ("order", "moves", "need", "regroups"),
    [
        ("advance", True, 4, False),
        ("double", True, 5, False),
        ("march", True, None, False),
        ("marshal-move", True, None, True),
        ("marshal-shoot", False, 5, True),
        ("sustained", False, 3, False),
        ("hold-move", True, None, False),
        ("hold-shoot", False, 4, False),
        ("hold-regroup", False, None, True),
    ],
)
def test_what_each_order_does(table, order, moves, need, regroups):
    ours, theirs = tanks(table, BLUE, 60), tanks(table, ORANGE, 60, x=95)
    table.other_dice(1)
    if order.startswith("hold"):
        table.order(ours, "advance", test=1)
        table.pick(order)
    else:
        table.order(ours, order)
    if moves:
        table.pick("stay")
    if need:
        table.fire(theirs)
        assert table.rolls(f"Battle cannon AT4+, hits on {need}+")
    assert isinstance(table.decision, BetweenActions)
    assert bool(table.rolls("regroups")) == regroups


@orders
def test_overwatch_lasts_into_the_next_turn_where_firing_spends_the_action(table):
    watcher, mover = tanks(table, BLUE, 60), tanks(table, ORANGE, 60, x=110)
    table.other_dice(1)
    table.order(watcher, "overwatch")
    table.next_turn()
    table.order(mover, "march")
    table.drag((100, 60))
    assert isinstance(table.decision, Shoot)
    table.fire(mover)
    assert not table.get(watcher, Overwatch)
    assert isinstance(table.decision, PhaseOver)


@orders
def test_a_formation_in_a_zone_of_control_cannot_stand_even_on_hold(table):
    tank = table.blue({"leman-russ": 2}, spots=[(50, 60), (45, 60)])
    table.orange({"leman-russ": 1}, at=(56, 60))
    table.activate(tank)
    assert "zone of control" in table.refusal(table.pick, "sustained").text
    table.order(tank, "advance", test=1)
    assert table.get(tank, Order).name == "hold-move"
