"""Leadership, special orders, momentum and turning."""

import random

import pytest
import shapely

from game.engine.answers import Pick, Route
from game.engine.components import Placement
from game.engine.overlays import Area, Tag, Trail
from game.geometry.plane import distance, step
from game.rules.fleet.components import Leadership, Lost, Orders
from game.rules.fleet.orders import AskBrace
from game.rules.fleet.profiles import Mission
from tests.rules.scene import BLUE, ORANGE

PASS = [1, 1]


@pytest.mark.rule("fleet.base.orders")
@pytest.mark.parametrize(("face", "value"), list(enumerate([6, 7, 7, 8, 8, 9], 1)))
def test_leadership_is_rolled_before_the_battle(table, face, value):
    ship = table.blue("lunar", (10, 24), leadership=None)
    table.dice(leadership=face, blue=2, orange=1)

    table.start("deployment", turn=0)

    assert table.get(ship, Leadership).value == value


@pytest.mark.rule("fleet.base.orders")
def test_published_leadership_7_passes_on_8_when_an_enemy_has_orders(table):
    ship = table.blue("lunar", (10, 24), leadership=7)
    table.orange("murder", (60, 24), order="lock-on")
    table.dice(leadership=[4, 4])

    table.order(ship, "lock-on")

    assert table.get(ship, Orders).order == "lock-on"


@pytest.mark.rule("fleet.base.orders")
def test_markers_take_one_off_and_a_failure_ends_the_fleets_orders(table):
    first, second = table.blue("lunar", (10, 24)), table.blue("lunar", (10, 34))
    table.marker((11, 24))
    table.dice(leadership=[4, 4])

    table.order(first, "lock-on")

    assert table.get(first, Orders) is None
    assert "no more orders" in table.refusal(table.order, second, "lock-on").text


@pytest.mark.rule("fleet.base.orders")
def test_an_11_always_fails(table):
    ship = table.blue("lunar", (10, 24), leadership=10)
    table.orange("murder", (60, 24), order="lock-on")
    table.dice(leadership=[5, 6])

    table.order(ship, "lock-on")

    assert table.get(ship, Orders) is None


@pytest.mark.rule("fleet.base.orders")
def test_all_ahead_full_moves_exactly_speed_plus_4d6_centimetres_with_no_turn(table):
    ship = table.blue("lunar", (10, 24))
    table.dice(leadership=PASS, extra=[1, 2, 3, 4])
    table.order(ship, "all-ahead-full")

    assert 'exactly 12"' in table.refusal(table.move, ship, (21, 24)).text
    assert 'only 12"' in table.refusal(table.move, ship, (23, 24)).text
    assert "cannot turn" in table.refusal(table.move, ship, (22, 24), facing=10).text
    table.move(ship, (22, 24))


@pytest.mark.rule("fleet.base.orders")
def test_a_new_heading_allows_two_turns_each_after_its_run_up(table):
    ship = table.blue("lunar", (10, 24))
    table.dice(leadership=PASS)
    table.order(ship, "new-heading")

    assert "run straight" in table.refusal(table.move, ship, (14, 24), step((14, 24), 45, 3), facing=90).text
    table.move(ship, (14, 24), step((14, 24), 45, 4), facing=90)
    assert table.facing(ship) == 90


@pytest.mark.rule("fleet.base.orders")
def test_retros_allow_up_to_half_speed_and_a_turn_on_the_spot(table):
    ship = table.blue("lunar", (10, 24))
    table.dice(leadership=PASS)
    table.order(ship, "burn-retros")

    assert 'only 4"' in table.refusal(table.move, ship, (14.1, 24)).text
    table.move(ship, facing=-45)
    assert table.get(ship, Placement) == Placement((10, 24), 315)


@pytest.mark.rule("fleet.base.orders")
def test_lock_on_forbids_turns_and_re_rolls_misses_once(table):
    ship, target = table.blue("lunar", (10, 24)), table.orange("murder", (14, 14), facing=90, faults=["shields"])
    table.dice(leadership=PASS, to_hit=[5, 1, 1, 1], re_roll=[6, 1, 1])
    table.order(ship, "lock-on")

    assert "cannot turn" in table.refusal(table.move, ship, (14, 24), facing=10).text
    table.move(ship, (14, 24))
    table.fire(ship, target, "Port battery")
    assert table.hits(target) == 6


@pytest.mark.rule("fleet.base.orders")
@pytest.mark.parametrize("order", ["all-ahead-full", "new-heading", "burn-retros", "brace"])
@pytest.mark.parametrize(("hits", "firepower"), [(8, 5), (4, 3)])
def test_halving_rounds_up_and_compounds(table, order, hits, firepower):
    ship, target = table.blue("murder", (10, 24), order=order, hits=hits), table.orange("lunar", (10, 14))
    assert table.preview(ship, target)["Port battery"] == f"firepower {firepower}"


@pytest.mark.rule("fleet.base.orders")
def test_an_order_lasts_until_the_ships_next_turn(table):
    ship = table.blue("lunar", (10, 24))
    table.dice(leadership=PASS)
    table.order(ship, "lock-on")
    table.move(ship, (14, 24))

    table.reach("end", ORANGE)
    assert table.get(ship, Orders)
    table.reach("movement")
    assert table.get(ship, Orders) is None


@pytest.mark.rule("fleet.base.orders", "fleet.brace")
def test_bracing_saves_hull_hits_and_lasts_through_the_ships_next_turn(table):
    ship, target = table.blue("murder", (10, 24)), table.orange("lunar", (20, 24), faults=["shields"])
    table.asks = True
    table.dice(leadership=PASS, to_hit=[4, 4], brace_saves=[4, 3])

    table.fire(ship, target)
    assert (table.decision.player, bool(table.decision.question), table.rolls("To hit")) == (ORANGE, True, [])
    table.pick("brace")

    assert table.hits(target) == 7
    assert "already on Brace" in table.refusal(table.order, target, "lock-on").text
    table.reach("shooting", ORANGE)
    assert table.get(target, Orders).order == "brace"
    table.reach("movement", BLUE)
    assert table.get(target, Orders) is None


@pytest.mark.rule("fleet.brace")
def test_a_failed_brace_is_tried_again_only_against_another_attacker(table):
    first, second = table.blue("lunar", (20, 34)), table.blue("sword", (10, 24))
    target = table.orange("murder", (20, 24))
    table.asks = True
    table.dice(leadership=[6, 6], to_hit=[1] * 4)

    table.fire(first, target, "Port battery")
    table.pick("brace")
    table.fire(first, target, "Port lances")
    table.fire(second, target)

    assert isinstance(table.decision, AskBrace)


@pytest.mark.rule("fleet.base.movement")
def test_a_ship_moves_from_half_to_all_of_its_speed(table):
    ship = table.blue("lunar", (10, 24))

    assert 'at least 4"' in table.refusal(table.move, ship, (13.9, 24)).text
    assert 'only 8"' in table.refusal(table.move, ship, (18.1, 24)).text
    table.move(ship, (18, 24))
    assert table.at(ship) == (18, 24)


@pytest.mark.rule("fleet.base.movement")
@pytest.mark.parametrize(("profile", "run_up"), [("retribution", 6), ("lunar", 4)])
def test_capital_ships_need_a_run_up_and_turn_once_by_45_degrees(table, profile, run_up):
    ship, corner, early = table.blue(profile, (10, 24)), (10 + run_up, 24), (9.9 + run_up, 24)

    assert "run straight" in table.refusal(table.move, ship, early, step(early, 30, 1)).text
    assert "only 45°" in table.refusal(table.move, ship, corner, facing=46).text
    table.move(ship, corner, step(corner, -45, 2))
    assert table.facing(ship) == pytest.approx(315)


@pytest.mark.rule("fleet.base.movement")
def test_an_escort_turns_90_degrees_at_once_but_only_once(table):
    ship = table.blue("sword", (10, 24))

    assert "only 1 turn" in table.refusal(table.move, ship, (10, 30), facing=45).text
    table.move(ship, (10, 30))
    assert table.facing(ship) == 90


@pytest.mark.rule("fleet.base.movement")
@pytest.mark.parametrize("spots", [[(9, 24)], [(13, 24)], [(12, 24), (14, 24)]], ids=["leaving", "crossing", "twice"])
def test_blast_markers_cost_two_inches_once(table, spots):
    ship = table.blue("lunar", (10, 24))
    table.marker(*spots)

    assert 'only 6"' in table.refusal(table.move, ship, (16.1, 24)).text
    table.move(ship, (16, 24))
    assert table.hits(ship) == 8


@pytest.mark.rule("fleet.base.movement")
def test_a_ship_may_come_up_to_markers_that_it_cannot_pay_to_cross(table):
    ship = table.blue("lunar", (10, 24))
    table.marker((18.04, 24))

    assert 'only 7"' in table.refusal(table.move, ship, (17.5, 24)).text
    table.move(ship, (17, 24))


@pytest.mark.rule("fleet.base.movement")
def test_a_ship_too_slow_to_leave_its_markers_stays_put(table):
    ship = table.blue("lunar", (10, 24), hits=4, faults=["thrusters"])
    table.marker((9, 24))

    assert 'only 0"' in table.refusal(table.move, ship, (11, 24)).text
    table.pick("steady")
    assert table.at(ship) == (10, 24)


@pytest.mark.rule("fleet.base.movement")
@pytest.mark.parametrize(("face", "hits"), [(5, 6), (6, 5)])
def test_markers_harm_a_ship_with_no_shields_on_a_6(table, face, hits):
    ship = table.blue("shadow", (10, 24))
    table.marker((13, 24))
    table.dice(no_shields=face)

    table.move(ship, (17, 24))

    assert (table.hits(ship), table.at(ship)) == (hits, (17, 24))


@pytest.mark.rule("fleet.base.movement")
def test_ships_left_unmoved_go_on_by_their_minimum_through_anything(table):
    ship = table.blue("lunar", (10, 24))
    table.orange("murder", (12, 24))

    table.pick("end")

    assert table.at(ship) == (14, 24)


@pytest.mark.rule("fleet.base.movement")
def test_the_plotter_shows_the_minimum_move_the_run_up_and_the_reach(table):
    guides = table.select(table.blue("retribution", (10, 24))).guides({})

    assert {mark.text for mark in guides if isinstance(mark, Tag)} == {'minimum 4"', 'run-up 6"'}
    (reach,) = (mark.geometry for mark in guides if isinstance(mark, Area))
    assert reach.bounds[1::2] == pytest.approx((24 - 2 * 0.707, 24 + 2 * 0.707), abs=0.1)


@pytest.mark.rule("fleet.base.movement")
@pytest.mark.parametrize("profile", ["retribution", "lunar", "sword"])
@pytest.mark.parametrize("order", [None, "new-heading", "burn-retros", "lock-on"])
def test_the_plotter_always_finds_a_legal_course_and_reaches_what_can_be_reached(table, profile, order):
    ship, stream = table.blue(profile, (30, 24), facing=20, order=order), random.Random(1)
    table.marker((33, 28))
    decision = table.select(ship)

    for _ in range(60):
        goals = [step((30, 24), stream.uniform(0, 360), stream.uniform(0, 14)) for _ in range(stream.choice((1, 1, 2)))]
        assert decision.check(decision.plot(goals, stream.choice((None, stream.uniform(0, 360))), {})) is None
    for route in decision.candidates():
        if isinstance(route, Route) and route.points:
            assert distance(decision.plot(route.points[-1:], None, {}).points[-1], route.points[-1]) < 0.3


@pytest.mark.rule("fleet.base.movement")
def test_a_facing_set_by_hand_moves_the_turn_to_suit(table):
    decision = table.select(table.blue("murder", (10, 24)))

    late, aimed = decision.plot([(18, 24)], 30, {}), decision.plot([(18, 25)], 45, {})

    assert (late.points[-1], late.facing) == (pytest.approx((18, 24)), 30)
    assert aimed.points == (pytest.approx((17, 24)), pytest.approx((18, 25)))


@pytest.mark.rule("fleet.disengaging", "fleet.victory")
def test_a_ship_that_leaves_the_table_is_warned_and_gives_up_half_its_points(table):
    ship = table.blue("lunar", (70, 24))
    table.blue("sword", (10, 24))

    assert table.refusal(table.pick, "end").rule == "fleet.disengaging"
    assert "leave the table" in table.select(ship).preview(Route(((75, 24),))).warning
    table.move(ship, (75, 24))

    assert (table.get(ship, Lost).how, table.get(ship, Placement), table.score) == ("disengaged", None, (0, 90))


@pytest.mark.rule("fleet.disengaging")
def test_an_order_that_would_run_a_ship_off_the_table_warns_first(table):
    decision = table.select(table.blue("lunar", (62, 24)))

    assert "off the table" in decision.preview(Pick("all-ahead-full")).warning
    assert not decision.preview(Pick("lock-on")).warning


@pytest.mark.rule("fleet.victory")
def test_cargo_scores_by_the_convoys_edge_and_a_convoy_is_settled_on_points(table):
    table.agree(mission=Mission(convoy_edge="right", convoy_points=100))
    ship = table.blue("transport", (70, 24))
    table.orange("hive", (10, 10))

    table.move(ship, (75, 24))

    assert (table.score, table.battle.outcome.winner) == ((100, 0), BLUE)


@pytest.mark.rule("fleet.victory", "fleet.turn")
def test_crippled_ships_give_up_a_quarter_after_the_last_turn(table):
    table.blue("lunar", (10, 24), hits=4)
    table.orange("murder", (60, 24), hits=5)

    table.start("end", ORANGE, turn=12)
    table.next_phase()

    assert (table.score, table.battle.outcome.winner) == ((0, 45), ORANGE)


@pytest.mark.rule("fleet.base.movement", "fleet.base.orders")
def test_retros_through_blast_markers_allow_half_of_the_speed_that_is_left(table):
    ship = table.blue("lunar", (10, 24))
    table.marker((9.5, 24))
    table.dice(leadership_for=PASS)
    table.order(ship, "burn-retros")

    assert table.decision.check(Route(((13, 24),))) is None  # (8" - 2") / 2
    assert 'only 3"' in table.decision.check(Route(((13.1, 24),))).text


@pytest.mark.rule("fleet.base.orders")
@pytest.mark.parametrize(
    ("order", "move", "turns", "guns"),
    [
        ("all-ahead-full", 'speed + 4D6cm, about 13.6"', "none", "half strength"),
        ("new-heading", '4" to 8"', "2 of up to 45°", "half strength"),
        ("burn-retros", '0" to 4"', "1 of up to 45°", "half strength"),
        ("lock-on", '4" to 8"', "none", "re-roll misses"),
    ],
)
def test_an_order_shows_what_it_gives_and_costs_before_the_test(table, order, move, turns, guns):
    preview = table.select(table.blue("lunar", (10, 24))).preview(Pick(order))

    lines = {line.label: line.value for line in preview.lines}
    assert (lines["Move"], lines["Turns"], lines["Guns"]) == (move, turns, guns)
    assert preview.total.value == "72%"  # 26 in 36


@pytest.mark.rule("fleet.brace", "fleet.hullgrinder")
def test_the_brace_question_shows_the_attacker_and_counts_on_hullgrinders_passing_shields(table):
    ship, target = table.blue("stalker", (10, 24), facing=90), table.orange("retribution", (20, 24), facing=90)
    table.asks = True

    table.fire(ship, target)

    # Firepower 7 abeam is 2 dice at 5+, which four shields stop unless the D6 shows a 6.
    assert table.decision.danger == pytest.approx(2 / 3 / 6)
    assert Trail("threat", ((10, 24), (20, 24))) in table.decision.guides({})


@pytest.mark.rule("fleet.base.movement")
def test_the_reach_of_a_new_heading_allows_for_the_run_up_before_the_second_turn(table):
    ship = table.blue("shadow", (10, 24))
    table.dice(leadership_for=PASS)
    table.order(ship, "new-heading")

    (reach,) = (mark.geometry for mark in table.decision.guides({}) if isinstance(mark, Area))

    # Of its 10", 4" go ahead and 4" abeam, which leaves 2" to come back.
    assert reach.bounds == pytest.approx((12, 18, 20, 30), abs=0.1)
    assert shapely.contains_xy(reach, 12.5, 28.1) and not shapely.contains_xy(reach, 12.5, 26)
