"""Titans and vehicles on the move: speeds, turns, terrain, the waist and charges."""

import pytest

from game import catalog
from game.engine.answers import Route, Spot
from game.engine.components import Terrain, base_of
from game.geometry.plane import distance, step
from game.rules.titans.components import Prone, Titan, Waist, Wreck
from game.rules.titans.contact import foes
from tests.rules.titans.sheets import pin_sheets
from tests.rules.titans.table import ORANGE

HOME = (20, 30)


@pytest.fixture
def table(table):
    return pin_sheets(table)


def ahead(length, heading=0):
    return step(HOME, heading, length)


@pytest.mark.rule("titans.move.speeds")
def test_a_titan_gains_one_band_a_turn(table):
    hound = table.blue("warhound", HOME, speed="halted")

    assert table.refusal(table.move, hound, ahead(6.1)).text == (
        'Warhound can move 6", not 6.1": it was halted, and gains one band a turn.'
    )
    for length, band in ((6, "slow"), (12, "combat"), (20, "fast")):
        table.move(hound, step(table.at(hound), 0, length))
        assert table.speed(hound) == band
        table.next_turn()
    assert "titans.move.speeds" in table.cited


@pytest.mark.rule("titans.move.speeds")
def test_a_titan_loses_one_band_a_turn_and_so_must_move(table):
    hound = table.blue("warhound", HOME, speed="fast")
    table.blue("rhino", (5, 5))
    table.start()

    assert "must move" in table.refusal(table.end_phase).text
    assert 'more than 6"' in table.refusal(table.move, hound, ahead(6)).text
    assert table.refusal(table.order, hound, "stay").rule == "titans.move.speeds"
    table.move(hound, ahead(6.5))
    assert table.speed(hound) == "combat"


@pytest.mark.rule("titans.move.speeds")
def test_one_that_does_not_move_has_halted(table):
    hound = table.blue("warhound", HOME, speed="slow")
    table.end_phase()
    assert table.speed(hound) == "halted"


@pytest.mark.rule("titans.move.speeds")
def test_a_titan_boxed_in_at_speed_pulls_up(table):
    reaver = table.blue("reaver", (91, 67), facing=45, speed="fast")
    table.order(reaver, "stay")
    assert table.speed(reaver) == "halted"


@pytest.mark.rule("titans.move.turns")
@pytest.mark.parametrize(("length", "allowed", "refused"), [(13, 45, 46), (12, 90, 91)])
def test_turns_at_fast_and_combat_speed(table, length, allowed, refused):
    hound = table.blue("warhound", HOME, speed="combat")

    assert table.refusal(table.move, hound, ahead(length, refused)).rule == "titans.move.turns"
    table.move(hound, ahead(length, allowed))
    assert table.facing(hound) == pytest.approx(allowed)


@pytest.mark.rule("titans.move.turns")
def test_every_bend_is_a_turn_and_so_is_the_last_facing(table):
    hound = table.blue("warhound", HOME)
    assert "3 turns" in table.refusal(table.move, hound, (24, 30), (27, 31), (30, 31), facing=10).text


@pytest.mark.rule("titans.move.turns")
def test_any_number_of_turns_at_slow_speed(table):
    hound = table.blue("warhound", HOME)
    table.move(hound, (18, 30), (18, 28), (20, 28), facing=180)
    assert (table.at(hound), table.speed(hound)) == ((20, 28), "slow")


@pytest.mark.rule("titans.move.no-slow")
def test_with_no_slow_speed_it_starts_at_four_inches_and_never_turns_more_than_twice(table):
    reaver = table.blue("reaver", HOME, speed="halted")

    assert 'can move 4"' in table.refusal(table.move, reaver, ahead(4.1)).text
    assert table.refusal(table.move, reaver, ahead(1, 91)).rule == "titans.move.no-slow"
    assert table.refusal(table.move, reaver, facing=91).rule == "titans.move.no-slow"
    table.move(reaver, facing=90)
    assert (table.facing(reaver), table.speed(reaver)) == (90, "halted")


@pytest.mark.rule("titans.move.no-fast")
@pytest.mark.parametrize("faults", [(), [("legs", "limping")]])
def test_with_no_fast_speed_it_always_has_two_turns_and_no_penalty(table, faults):
    knight = table.blue("knight", HOME, speed="combat", faults=faults)
    target = table.orange("reaver", (20, 62))

    assert table.refusal(table.move, knight, ahead(14.1)).rule == "titans.move.no-fast"
    table.move(knight, ahead(14, 90))
    table.other_dice(2)
    table.fire(knight, at=target, weapon="right-arm")
    assert "titans.hit.large" in table.cited
    assert "titans.hit.fast" not in table.cited


@pytest.mark.rule("titans.move.speeds", "titans.move.no-slow")
def test_damage_that_allows_only_slow_speed_means_the_nominal_four_inches(table):
    table.define("crippled-knee", top_speed="slow")
    reaver = table.blue("reaver", HOME, speed="fast", faults=[("legs", "crippled-knee")])

    assert table.refusal(table.move, reaver, ahead(4.1)).rule == "titans.damage.effects"
    table.move(reaver, ahead(4))


@pytest.mark.rule("titans.move.reverse")
def test_reversing_is_slow_and_keeps_the_facing(table):
    reaver, runner = table.blue("reaver", HOME), table.blue("reaver", (20, 50), speed="combat")

    assert table.refusal(table.move, runner, (18, 50), mode="reverse").rule == "titans.move.reverse"
    assert table.refusal(table.move, reaver, ahead(-4.1), mode="reverse").rule == "titans.move.reverse"
    table.move(reaver, ahead(-4), mode="reverse")
    assert table.facing(reaver) == pytest.approx(0)


@pytest.mark.rule("titans.move.charge")
def test_a_charge_reaches_top_speed_from_a_halt_and_gives_up_shooting(table):
    reaver = table.blue("reaver", HOME, speed="halted")
    foe = table.orange("reaver", ahead(7 + 15.9))
    table.blue("reaver", (20, 10))

    table.charge(reaver, foe)

    assert foes(table.world, reaver) == (foe,)
    assert "titans.move.charge" in table.cited
    assert table.refusal(table.fire, reaver, at=foe).rule == "titans.move.charge"


@pytest.mark.rule("titans.move.charge")
def test_a_charge_is_not_doubled(table):
    reaver, foe = table.blue("reaver", HOME), table.orange("reaver", ahead(7 + 16.5))
    assert "not doubled" in table.refusal(table.charge, reaver, foe).text


@pytest.mark.rule("titans.move.charge")
def test_only_a_charge_makes_contact_and_charges_come_first(table):
    reaver, hound = table.blue("reaver", HOME), table.blue("warhound", (20, 50))
    foe = table.orange("reaver", ahead(12))

    assert table.refusal(table.move, reaver, ahead(5)).text == "Only a charge may end touching Reaver."
    table.move(hound, (22, 50))
    assert "Charges come first" in table.refusal(table.charge, reaver, foe).text


@pytest.mark.rule("titans.move.charge")
def test_a_charge_must_leave_somebody_new_in_contact(table):
    reaver = table.blue("reaver", HOME)
    table.orange("guardsman", ahead(10))
    table.orange("guardsman", (20, 34.05))

    assert table.refusal(table.move, reaver, ahead(10), mode="charge").rule == "titans.move.charge"
    assert table.refusal(table.move, reaver, ahead(0.05), mode="charge").rule == "titans.move.charge"


@pytest.mark.rule("titans.terrain.impassable")
@pytest.mark.parametrize("kind", ["woods", "building", "ruin", "bunker", "rubble", "marsh"])
def test_impassable_terrain(table, kind):
    hound = table.blue("warhound", HOME)
    table.terrain(kind, (26, 30), size=(2, 6), height=0.5)

    for length in (3, 6, 12):  # the edge of its base in it, standing on it, and beyond it
        refusal = table.refusal(table.move, hound, ahead(length))
        assert (refusal.rule, refusal.text) == ("titans.terrain.impassable", f"Warhound cannot enter the {kind}.")
    table.move(hound, ahead(2.5))


@pytest.mark.rule("titans.terrain.open")
@pytest.mark.parametrize("kind", ["hill", "broken-ground", "crater"])
def test_rough_ground_costs_a_titan_nothing(table, kind):
    hound = table.blue("warhound", HOME, speed="combat")
    table.terrain(kind, (30, 30), radius=6)
    table.move(hound, ahead(20))
    assert table.speed(hound) == "fast"


@pytest.mark.rule("titans.terrain.obstacles")
def test_a_titan_steps_over_walls_up_to_its_knee(table):
    table.terrain("wall", (25, 36), size=(0.6, 60), height=3.8)
    reaver, hound = table.blue("reaver", HOME), table.blue("warhound", (20, 50))

    refusal = table.refusal(table.move, hound, (30, 50))
    assert refusal.rule == "titans.terrain.obstacles"
    assert refusal.text == 'Warhound cannot cross the wall: it is 3.8" high, and its knee is at 2.4".'
    table.move(reaver, ahead(10))


def beside(table, unit, kind, gap=0.2, fits=lambda terrain: True):
    """Stand a scenario's unit facing one of its terrain features, and return that feature."""
    radius = base_of(table.world, unit).radius
    entity, terrain = next(row for row in table.world.each(Terrain) if row[1].kind == kind and fits(row[1]))
    edge = terrain.shape.nearest_edge(step(terrain.shape.at, 0, terrain.shape.radius))
    table.adjust(unit, at=step(edge, 0, radius + gap), facing=180)
    return entity


@pytest.mark.rule("titans.terrain.knight-woods")
def test_a_knight_crosses_woods_at_slow_speed(table):
    table.scenario("titans-eldar")
    knight = pin_sheets(table).unit("knight")
    beside(table, knight, "woods")

    assert table.refusal(table.move, knight, step(table.at(knight), 180, 6.1)).rule == "titans.terrain.knight-woods"
    table.move(knight, step(table.at(knight), 180, 6))
    assert "titans.terrain.knight-woods" in table.cited


@pytest.mark.rule("titans.terrain.river")
def test_a_titan_wades_a_river_at_slow_speed(table):
    table.scenario("titans-river")
    reaver = pin_sheets(table).unit("reaver")
    beside(table, reaver, "river", gap=-2, fits=lambda terrain: 25 < terrain.shape.at[1] < 45)

    assert table.refusal(table.move, reaver, step(table.at(reaver), 180, 4.1)).rule == "titans.terrain.river"
    table.move(reaver, step(table.at(reaver), 180, 4))
    assert "titans.terrain.river" in table.cited


@pytest.mark.rule("titans.terrain.gargant-buildings")
def test_a_gargant_pushes_down_a_low_building_on_those_inside(table):
    table.scenario("titans-gargants")
    gargant, militia = table.unit("gargant"), table.unit("guard")
    house = beside(table, gargant, "building", gap=1, fits=lambda terrain: terrain.height == 6)
    shape = table.get(house, Terrain).shape
    table.adjust(militia, at=shape.at, facing=0)
    inside = sum(shape.contains(table.at(model)) for model in table.models(militia))
    table.dice(wound=[2] + [1] * (inside - 1))  # Strength 5 against Toughness 3, and -2 leaves a 6+ save no chance

    table.move(gargant, step(table.at(gargant), 180, 2))

    assert table.get(house, Terrain).height == 0
    assert len(table.models(militia)) == 9
    assert "titans.terrain.gargant-buildings" in table.cited


@pytest.mark.rule("titans.terrain.gargant-buildings")
@pytest.mark.parametrize(("kind", "height", "why"), [("building", 6.5, "two storeys"), ("bunker", 3, "military")])
def test_tall_buildings_and_bunkers_stop_a_gargant(table, kind, height, why):
    gargant = table.blue("gargant", HOME)
    table.terrain(kind, (28, 30), size=(4, 4), height=height)

    refusal = table.refusal(table.move, gargant, ahead(4))
    assert (refusal.rule, why in refusal.text) == ("titans.terrain.gargant-buildings", True)


@pytest.mark.rule("titans.waist.twist")
def test_one_twist_of_up_to_90_degrees_turns_every_weapon_and_costs_one_to_hit(table):
    table.define("reaver", bs=4)
    reaver, foe = table.blue("reaver", HOME), table.orange("reaver", (20, 60))
    dead_ahead = table.orange("warhound", (50, 30))
    table.blue("warhound", (10, 10))

    assert table.refusal(table.twist, reaver, 91).rule == "titans.waist.twist"
    table.twist(reaver, 90)
    assert table.refusal(table.twist, reaver, 80).rule == "titans.waist.twist"
    assert table.refusal(table.fire, reaver, at=dead_ahead).rule == "titans.arcs.weapon"
    table.dice(hit=2)
    table.fire(reaver, at=foe, weapon="right-arm")
    assert table.rolls("Hit 3+")  # 7 - BS 4, +1 for a large target, -1 for the twist


@pytest.mark.rule("titans.waist.twist")
def test_a_twist_kept_from_an_earlier_turn_costs_nothing(table):
    table.define("reaver", bs=4)
    reaver, foe = table.blue("reaver", HOME, twist=90), table.orange("reaver", (20, 60))
    table.twist(reaver, 90)
    table.dice(hit=1)
    table.fire(reaver, at=foe, weapon="right-arm")
    assert table.rolls("Hit 2+")


@pytest.mark.rule("titans.waist.twist")
def test_a_titan_with_no_waist_is_offered_no_twist(table):
    gargant = table.blue("gargant", HOME)
    assert "twist" not in [option.id for option in table.select(gargant).exits]


@pytest.mark.rule("titans.waist.locked")
def test_it_cannot_move_until_it_twists_back_within_45_degrees(table):
    reaver = table.blue("reaver", HOME, twist=46)

    assert table.refusal(table.move, reaver, ahead(1)).rule == "titans.waist.locked"
    assert table.refusal(table.move, reaver, facing=20).rule == "titans.waist.locked"
    table.twist(reaver, 45)
    table.next_turn()
    table.move(reaver, ahead(4))
    assert table.get(reaver, Waist).twist == 45


@pytest.mark.rule("titans.waist.fall")
@pytest.mark.parametrize(("length", "twist", "falls"), [(4.5, 46, True), (4.5, 45, False), (4, 90, False)])
def test_twisting_beyond_the_legs_at_speed_is_fatal(table, length, twist, falls):
    table.scenario("titans-duel")
    reaver = pin_sheets(table).unit("reaver")
    table.move(reaver, step(table.at(reaver), 0, length))

    assert bool(table.select(reaver).preview(Spot(facing=twist)).warning) == falls
    table.twist(reaver, twist)
    table.reach("movement", ORANGE)
    assert not table.get(reaver, Wreck)
    table.reach("movement")
    assert bool(table.get(reaver, Wreck)) == ("titans.waist.fall" in table.cited) == falls


@pytest.mark.rule("titans.melee.pinning")
def test_an_equal_pins_a_titan_which_may_only_turn(table):
    table.scenario("titans-duel")
    ours, theirs = table.unit("reaver"), table.unit("reaver", ORANGE)
    table.adjust(ours, speed="fast")
    table.adjust(theirs, at=step(table.at(ours), 180, 2 * base_of(table.world, ours).radius + 0.05))

    assert table.refusal(table.move, ours, step(table.at(ours), 45, 3)).rule == "titans.melee.pinning"
    table.move(ours, facing=90)
    assert table.speed(ours) == "halted"
    assert "titans.melee.pinning" in table.cited


@pytest.mark.rule("titans.melee.pinning")
def test_a_larger_titan_turns_45_degrees_and_walks_away(table):
    reaver, hound = table.blue("reaver", HOME), table.orange("warhound", ahead(6.05))

    assert "must first turn 45°" in table.refusal(table.move, reaver, ahead(10, 30)).text
    table.move(reaver, ahead(10, 45))
    assert not foes(table.world, hound)
    assert "titans.melee.pinning" in table.cited


@pytest.mark.rule("titans.melee.pinning")
def test_a_larger_titan_may_not_leave_through_its_foe(table):
    reaver = table.blue("reaver", HOME)
    table.orange("knight", ahead(5.3, 45))

    refusal = table.refusal(table.move, reaver, ahead(10, 45))
    assert (refusal.rule, refusal.text) == ("titans.melee.pinning", "Knight is in the way.")


@pytest.mark.rule("titans.melee.pinning")
def test_the_smaller_titan_is_the_one_held(table):
    knight = table.blue("knight", HOME)
    table.orange("reaver", ahead(5.3))
    assert "pinned by Reaver" in table.refusal(table.move, knight, ahead(3, 180)).text


@pytest.mark.rule("titans.melee.momentum")
@pytest.mark.parametrize(("face", "speed"), [(6, "fast"), (1, "halted")])
def test_a_charger_keeps_its_speed_only_if_it_kills_at_once(table, face, speed):
    table.scenario("titans-duel")
    reaver, hound = table.unit("reaver"), table.unit("warhound", ORANGE)
    pin_sheets(table)
    table.adjust(reaver, at=(20, 36), facing=0)
    table.adjust(hound, at=(38, 36), facing=0, shields=0, taken={"legs": table.get(hound, Titan).location_points - 1})
    table.other_dice(face)

    table.charge(reaver, hound)
    table.reach("combat")

    assert bool(table.get(hound, Wreck)) == (face == 6)
    assert table.speed(reaver) == speed
    assert "titans.melee.momentum" in table.cited


@pytest.mark.rule("dreadnoughts.walkers")
def test_a_walker_moves_and_turns_as_a_vehicle(table):
    sentinel = table.blue("sentinel", HOME, speed="combat")

    assert table.refusal(table.move, sentinel, ahead(18, 50)).rule == "dreadnoughts.walkers"
    assert table.refusal(table.order, sentinel, "stay").rule == "dreadnoughts.walkers"
    table.move(sentinel, ahead(18, 45))
    assert table.speed(sentinel) == "fast"
    assert "dreadnoughts.walkers" in table.cited


@pytest.mark.rule("dreadnoughts.stand-up")
def test_a_walker_tripped_at_speed_gets_up_halted(table):
    sentinel = table.blue("sentinel", HOME, speed="fast")
    table.set(sentinel, Prone())
    table.dice(stands_up=4)
    assert "it was halted" in table.refusal(table.move, sentinel, ahead(7)).text


@pytest.mark.rule("titans.base.vehicles", "titans.base.terrain")
def test_tanks_are_stopped_by_woods_and_slowed_by_rubble(table):
    rhino = table.blue("rhino", HOME)
    table.terrain("woods", ahead(8, -90), radius=3)
    table.terrain("rubble", ahead(6), radius=2)

    assert table.refusal(table.move, rhino, ahead(8, -90)).text == "Rhino cannot enter the woods."
    assert 'only at Slow speed: 8"' in table.refusal(table.move, rhino, ahead(9)).text
    table.move(rhino, ahead(18, 90))
    assert table.speed(rhino) == "combat"


@pytest.mark.rule("titans.base.terrain")
def test_a_skimmer_flies_over_woods_but_cannot_stop_there(table):
    table.define("land-speeder", speeds={"slow": 10, "combat": 20})
    speeder = table.blue("land-speeder", HOME)
    table.terrain("woods", ahead(8), radius=3)

    assert "not stop there" in table.refusal(table.move, speeder, ahead(8)).text
    table.move(speeder, ahead(16))


@pytest.mark.rule("titans.base.terrain")
def test_nothing_leaves_the_table(table):
    reaver = table.blue("reaver", (90, 30))
    assert table.refusal(table.move, reaver, (93, 30)).text == "Reaver cannot leave the table."


class TestDragging:
    def test_beyond_its_reach_goes_full_distance(self, table):
        reaver = table.blue("reaver", HOME)
        table.drag(reaver, (80, 30))
        assert table.at(reaver) == pytest.approx(ahead(10))

    def test_round_a_corner(self, table):
        hound = table.blue("warhound", HOME)
        table.terrain("building", (26, 32), size=(2, 4))
        table.drag(hound, (30, 28))
        assert table.at(hound) == pytest.approx((30, 28))

    def test_too_near_a_building_stands_beside_it(self, table):
        hound = table.blue("warhound", HOME)
        table.terrain("building", (34, 35), size=(20, 4))
        table.drag(hound, (31, 32.5))
        assert table.at(hound) == pytest.approx((31, 30.5), abs=0.1)

    def test_too_near_the_edge_runs_along_it(self, table):
        reaver = table.blue("reaver", (20, 4))
        table.drag(reaver, (29, 0.5))
        assert table.at(reaver) == pytest.approx((29, 3.5))

    def test_behind_itself_turns_on_the_spot(self, table):
        reaver = table.blue("reaver", HOME)
        assert table.drag(reaver, (5, 31)) == Route((), 90)

    def test_out_of_turns_stops_level_with_the_cursor(self, table):
        reaver = table.blue("reaver", HOME)
        table.drag(reaver, (15, 36))
        assert table.at(reaver) == pytest.approx((20, 36))

    def test_too_fast_to_stop_overruns(self, table):
        reaver = table.blue("reaver", HOME, speed="fast")
        table.drag(reaver, ahead(2))
        assert 4 < distance(HOME, table.at(reaver)) < 4.2

    def test_too_fast_to_stop_swerves_from_what_is_ahead(self, table):
        reaver = table.blue("reaver", HOME, speed="fast")
        table.terrain("building", (28, 30), size=(4, 4))
        table.drag(reaver, (28, 30))
        assert table.speed(reaver) == "combat"

    def test_a_blocked_drag_names_the_obstacle_however_far_it_goes(self, table):
        reaver = table.blue("reaver", HOME)
        table.terrain("marsh", (43.5, 30), size=(40, 60))
        assert table.refusal(table.drag, reaver, (50, 30)).text == "Reaver cannot enter the marsh."

    def test_a_charge_finds_its_way_round(self, table):
        hound, foe = table.blue("warhound", HOME), table.orange("knight", (33, 30))
        table.terrain("rubble", (26, 32.5), size=(1, 1))
        table.charge(hound, foe)
        assert foes(table.world, hound) == (foe,)


@pytest.mark.parametrize(("length", "shown"), [(9.8, []), (10, ["-1"])])
def test_the_ghost_says_when_its_speed_would_make_it_harder_to_hit(table, length, shown):
    reaver = table.blue("reaver", HOME, speed="combat")
    lines = table.select(reaver).preview(Route((ahead(length),))).lines
    assert [line.value for line in lines if line.label == "Shots at it"] == shown


def test_a_sheet_gives_the_nominal_slow_speed_of_a_titan_that_lists_none():
    battle = catalog.open_battle("titans-duel", 1).battle
    reaver = battle.ruleset.roster(battle.world, 0)[0].group
    notes = {line.label: line.value for line in battle.ruleset.card(battle.world, reaver).notes}
    assert notes["Slow / Combat / Fast"] == 'nominal 4" / 10" / 16"'
