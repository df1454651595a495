"""Charging through zones of control into contact, barging, and counter-charges."""

from itertools import combinations
from random import Random

import pytest

from game.engine.answers import Picks, Route
from game.engine.components import solid_bases
from game.engine.overlays import Ghost
from game.geometry.shapes import Shape
from game.rules.epic.assault.choices import CounterCharge
from game.rules.epic.movement.room import radius_of
from game.rules.epic.movement.walks import stragglers
from game.rules.epic.units import base, gap
from tests.rules.epic.staging import everyone_misses, file_of

pytestmark = pytest.mark.rule("epic.base.assault")


def ghosts(table, answer):
    assert table.decision.check(answer) is None
    marks = (mark for mark in table.decision.preview(answer).overlays if isinstance(mark, Ghost))
    return {mark.piece: Shape(mark.at, radius_of(table.world, mark.piece)) for mark in marks}


def at_enemy(table, foe, nudges=None, **dials):
    return Route((table.at(table.units(foe)[0]),), settings=dials, nudges=nudges or {})


def touching(table, places, foe):
    return [unit for unit, shape in places.items() if unit != foe and gap(shape, base(table.world, foe)) <= 0.1]


def test_a_charge_that_cannot_come_within_15cm_is_refused(table):
    ours, theirs = table.blue({"boyz": 1}, (20, 60)), table.orange({"tactical": 1}, (53.5, 60))
    table.order(ours, "engage")
    assert "cannot get within 15cm" in table.refusal(table.charge, theirs).text


def test_no_more_than_two_chargers_contact_one_defender(table):
    ours, theirs = table.blue({"boyz": 4}, spots=file_of(4, 50)), table.orange({"tactical": 1}, (60, 60))
    table.order(ours, "engage")
    (foe,) = table.units(theirs)
    places = ghosts(table, at_enemy(table, theirs, style="close"))
    assert len(touching(table, places, foe)) == 2
    third = next(unit for unit in places if unit not in touching(table, places, foe))
    refusal = table.refusal(table.answer, at_enemy(table, theirs, {third: (60, 60)}, style="close"))
    assert "all the chargers" in refusal.text


@pytest.mark.rule("epic.base.war-engines")
def test_six_may_contact_a_war_engine_of_capacity_3(table):
    ring = [(60 + 10 * x, 60 + 10 * y) for x, y in ((1, 0), (0.7, 0.7), (0, 1), (-0.7, 0.7))]
    ours = table.blue({"boyz": 8}, spots=ring + [(120 - x, 120 - y) for x, y in ring])
    theirs = table.orange({"shadowsword": 1}, (60, 60))
    table.order(ours, "engage")
    assert len(touching(table, ghosts(table, at_enemy(table, theirs, style="close")), table.units(theirs)[0])) == 6


def screened(table, unit="boyz", count=1):
    ours = table.blue({unit: count}, spots=file_of(count, 52))
    theirs = table.orange({"tactical": 2}, spots=[(61, 60), (66, 60)])
    table.order(ours, "engage")
    return *table.units(ours), theirs, *table.units(theirs)


def test_a_charger_must_contact_the_enemy_whose_zone_it_enters_first(table):
    boy, theirs, _, _ = screened(table)
    refusal = table.refusal(table.answer, at_enemy(table, theirs, {boy: (66, 63)}))
    assert "zone of control of Tactical 1" in refusal.text


def test_a_contacted_unit_loses_its_zone_so_that_others_can_pass(table):
    first, second, theirs, front, rear = screened(table, count=2)
    places = ghosts(table, at_enemy(table, theirs, {first: (58, 60), second: (65, 63)}))
    assert (touching(table, places, front), touching(table, places, rear)) == ([first], [second])


def test_a_charger_cannot_be_taken_off_a_zone_that_another_has_passed(table):
    first, second, theirs, _, _ = screened(table, count=2)
    refusal = table.refusal(table.answer, at_enemy(table, theirs, {second: (65, 63), first: (52, 58)}, style="close"))
    assert "zone of control" in refusal.text


@pytest.mark.rule("epic.base.abilities")
def test_infiltrators_charge_double_and_ignore_the_targets_zones(table):
    scout = table.blue({"scout": 1}, (38, 60))
    theirs = table.orange({"tactical": 2}, spots=[(61, 60), (66, 60)])
    table.order(scout, "engage")
    (unit,) = table.units(scout)
    assert touching(table, ghosts(table, at_enemy(table, theirs, {unit: (66, 63)})), table.units(theirs)[1]) == [unit]


def test_another_formation_screens_a_target_only_from_in_front(table):
    ours, theirs = table.blue({"boyz": 1}, (48, 60)), table.orange({"tactical": 1}, (60, 60))
    table.orange({"tactical": 1}, (64, 60))
    table.order(ours, "engage")
    assert touching(table, ghosts(table, at_enemy(table, theirs, style="close")), table.units(theirs)[0])


def test_a_screen_in_front_keeps_chargers_out_of_contact(table):
    ours, theirs = table.blue({"boyz": 1}, (46, 60)), table.orange({"tactical": 1}, (60, 60))
    table.orange({"tactical": 1}, (56, 64))
    table.order(ours, "engage")
    assert not touching(table, ghosts(table, at_enemy(table, theirs, style="close")), table.units(theirs)[0])


def test_a_firefight_stays_outside_the_zones_and_brings_the_flanks_into_range(table):
    ours, theirs = table.blue({"tactical": 7}, spots=file_of(7, 46, spacing=7)), table.orange({"boyz": 1}, (60, 60))
    table.order(ours, "engage")
    places = ghosts(table, at_enemy(table, theirs, style="firefight"))
    assert all(5 <= gap(shape, base(table.world, table.units(theirs)[0])) <= 15 for shape in places.values())


def test_a_unit_inside_a_zone_cannot_assault_without_moving(table):
    ours, _ = table.blue({"tactical": 1}, (54, 60)), table.orange({"boyz": 1}, (60, 60))
    table.order(ours, "engage")
    assert "into contact" in table.refusal(table.pick, "stay").text


@pytest.mark.parametrize(("space", "offered"), [(5, True), (5.2, False)])
def test_formations_within_5cm_of_the_target_may_be_drawn_in(table, space, offered):
    ours, theirs = table.blue({"tactical": 1}, (45, 60)), table.orange({"boyz": 1}, (60, 60))
    table.orange({"nobz": 1}, (60, 63 + space))
    decision = table.order(ours, "engage")
    assert ("mingled" in [dial.id for dial in decision.dials]) == offered
    if offered:
        assert decision.preview(at_enemy(table, theirs, mingled="together")).title == "Tactical assaults Boyz and Nobz"


def test_troops_may_leap_from_their_transport_into_contact(table):
    ours = table.blue({"battlewagon": 1, "boyz": 2}, (30, 60), mounted=True)
    theirs = table.orange({"guard-support": 2}, spots=file_of(2, 60))
    table.order(ours, "engage")
    places = ghosts(table, at_enemy(table, theirs, troops="dismount"))
    wagon, *boyz = table.units(ours)
    assert {unit for foe in table.units(theirs) for unit in touching(table, places, foe)} >= set(boyz)
    assert all(gap(places[boy], places[wagon]) <= 5.01 for boy in boyz)


def test_transports_may_collect_their_troops_as_they_charge(table):
    ours = table.blue({"rhino": 1, "tactical": 1}, spots=[(20, 60), (24, 60)])
    theirs = table.orange({"boyz": 1}, (60, 60))
    table.order(ours, "engage")
    assert list(ghosts(table, at_enemy(table, theirs, troops="mount"))) == [table.units(ours)[0]]


@pytest.mark.rule("epic.base.war-engines")
@pytest.mark.parametrize(("barge", "pushed"), [("yes", True), ("no", False)])
def test_a_war_engine_may_barge_and_leaves_them_in_contact(table, barge, pushed):
    titan, theirs = table.blue("warhound", (45, 60)), table.orange({"boyz": 3}, spots=file_of(3, 60, spacing=3.2))
    table.order(titan, "engage")
    places = ghosts(table, Route(((60, 60),), settings={"barge": barge, "style": "close"}))
    engine = places.pop(table.units(titan)[0])
    assert (engine.at[0] > 56, set(places)) == (pushed, set(table.units(theirs) * pushed))
    assert all(0 <= gap(engine, shape) <= 0.1 for shape in places.values())


@pytest.mark.rule("epic.base.war-engines")
def test_a_war_engine_does_not_barge_another(table):
    titan, theirs = table.blue("warlord", (45, 60)), table.orange({"shadowsword": 1}, (58, 60))
    table.order(titan, "engage")
    assert list(ghosts(table, at_enemy(table, theirs, style="close"))) == list(table.units(titan))


def defending(table, unit, count=1):
    ours, theirs = table.blue({"tactical": 1}, (44, 60)), table.orange({unit: count}, spots=file_of(count, 60))
    table.order(ours, "engage")
    table.pick("stay")
    assert isinstance(table.decision, CounterCharge)
    everyone_misses(table)
    table.dice(result=[6, 6, 1, 1])
    table.always["epic.counter"] = "no"
    return table.units(theirs)


@pytest.mark.parametrize(("unit", "distance"), [("land-raider", 5), ("rhino", 10)])
def test_a_counter_charge_is_5cm_or_10cm_at_speed_30(table, unit, distance):
    (defender,) = defending(table, unit)
    table.pick("close")
    (glide,) = next(event.cues for event in table.events if "counter-charges" in event.text)
    assert (glide.piece, glide.points[-1]) == (defender, pytest.approx((60 - distance, 60)))


def test_the_defender_may_choose_who_counter_charges(table):
    _, middle, _ = defending(table, "boyz", 3)
    table.pick("choose")
    assert ghosts(table, Picks((middle,)))[middle].at == pytest.approx((55, 60))
    table.answer(Picks((middle,)))
    assert [cue.piece for event in table.events if "counter-charges" in event.text for cue in event.cues] == [middle]


@pytest.mark.parametrize("seed", range(12))
def test_no_charge_overlaps_overreaches_or_stops_inside_a_zone(table, seed):
    random = Random(seed)
    profile = random.choice(["warband", "wagon-warband", "speed-kult", "reaver", "shadowswords", "tacticals"])
    ours = table.blue(profile, (random.uniform(36, 44), random.uniform(50, 70)), mounted="wagon" in profile)
    theirs = table.orange(random.choice(["guard-company", "tank-platoon", "warhound"]), (62, 60))
    decision, world = table.order(ours, "engage"), table.world
    for style in ("suited", "close", "firefight"):
        troops = {"troops": "dismount"} if "wagon" in profile else {}
        route = at_enemy(table, theirs, style=style, **troops)
        plan, moved = decision.plan(route), ghosts(table, route)
        places = solid_bases(world) | moved
        assert all(gap(one, other) > -0.01 for one, other in combinations(places.values(), 2))
        assert not decision.lost(plan)
        free = [foe for foe in table.units(theirs) if all(gap(places[u], places[foe]) > 0.1 for u in plan.ends)]
        for unit in plan.ends:
            assert any(gap(places[unit], places[foe]) <= 0.1 for foe in table.units(theirs)) or all(
                gap(places[unit], places[foe]) > 4.98 for foe in free
            )
        assert all(gap(base(world, u), places[u]) <= decision.speeds[u] for u in plan.legs[0])


def test_an_emperor_in_contact_has_room_to_empty_both_holds(table):
    titan, theirs = table.blue("imperator", (40, 60)), table.orange("warboss-warband", (60, 60))
    riders = [table.blue({"terminator": count}, aboard=titan) for count in (4, 6)]
    riders.append(table.blue({"devastator": 4}, aboard=table.sections(titan)[1]))
    table.order(titan, "engage")
    places = ghosts(table, at_enemy(table, theirs, style="close", troops="dismount"))
    assert len(places) == 15
    for formation in riders:
        assert not stragglers(table.world, {unit: places[unit].at for unit in table.units(formation)})


def test_a_refused_nudge_says_how_short_it_falls_and_leaves_the_other_ghosts_alone(table):
    ours, theirs = table.blue({"tactical": 2}, spots=[(40, 60), (40, 64)]), table.orange({"boyz": 1}, (60, 60))
    decision, (first, second) = table.order(ours, "engage"), table.units(ours)
    planned, nudged = ghosts(table, at_enemy(table, theirs)), at_enemy(table, theirs, {first: (60, 60)})
    assert "2cm too far" in decision.check(nudged).text
    shown = {mark.piece: mark.at for mark in decision.preview(nudged).overlays if isinstance(mark, Ghost)}
    assert shown == {first: (60, 60), second: planned[second].at}
