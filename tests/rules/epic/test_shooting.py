"""Hitting, suppression, cover, sight, allocation, saves, crossfire and weapon abilities."""

import pytest

from game.rules.epic.shooting.targeting import Shoot
from tests.rules.epic.staging import everyone_misses, file_of

pytestmark = pytest.mark.rule("epic.base.shooting")


def gunner(table, count=1, spot=(20, 60), arc="all", force="guard", markers=None, **weapon):
    """Infantry with one weapon of the test's own."""
    table.define("gun", like="heavy-bolter", **{"name": "Gun", "ap": 0, "range": 45} | weapon)
    table.define("gunner", like="tactical", name="Gunner", weapons=[{"weapon": "gun", "arc": arc}])
    return table.blue({"gunner": count}, spots=file_of(count, *spot), force=force, markers=markers)


def ready(table, formation, order="advance"):
    table.order(formation, order)
    if order in ("advance", "double"):
        table.pick("stay")
    return table.decision


def needs(table):
    return [(event.text.split(" on ")[-1], len(event.dice)) for event in table.rolls("hits on")]


def column(count, x=40):
    return [(x + 4.5 * number, 60) for number in range(count)]


def dead(table, formation):
    return [number for number, unit in enumerate(table.units(formation)) if unit not in table.living(formation)]


def test_the_published_example(table):
    ours, boyz = gunner(table, 4, shots="2", ap=5), table.orange({"boyz": 8}, spots=column(8, 30))
    ready(table, ours)
    table.dice(hits_on=[1, 2, 2, 4, 4, 5, 6, 6], saves=[1, 3, 5])
    table.fire(boyz)
    assert (dead(table, boyz), table.markers(boyz)) == ([0, 1, 2], 4)
    assert table.broken(boyz) is False


def test_coming_under_fire_is_a_marker_even_if_everything_misses(table):
    ours, boyz = gunner(table, ap=2), table.orange({"boyz": 2}, spots=column(2))
    ready(table, ours, "sustained")
    table.dice(hits_on=1)
    table.fire(boyz)
    assert (needs(table), table.markers(boyz)) == ([("2+", 1)], 1)


@pytest.mark.parametrize(
    ("ap", "dice", "killed"),
    [(6, [6, 4], 1), (6, [6, 3], 0), (7, [6, 5], 1), (7, [6, 4], 0), (8, [6, 6], 1), (9, [], 0)],
)
def test_needs_above_6_take_a_second_die(table, ap, dice, killed):
    ours, guard = gunner(table, ap=ap), table.orange({"guard-infantry": 4}, spots=column(4))
    ready(table, ours, "double")
    table.dice(*dice)
    table.fire(guard)
    assert len(dead(table, guard)) == killed


def test_range_is_between_bases_and_a_refusal_gives_both_figures(table):
    ours = gunner(table, ap=4)
    far, near = table.orange({"boyz": 1}, (68.5, 60)), table.orange({"boyz": 1}, (20, 12))
    decision = ready(table, ours)
    assert "45.5cm away, and the Gun reaches 45cm" in table.refusal(table.fire, far).text
    assert decision.check(table.shot(near)) is None


ARCS = {"forward": "yy-y", "rear": "-yyy", "left": "y-yy", "right": "yyy-", "fixed-forward": "y---", "all": "yyyy"}


@pytest.mark.parametrize("arc", ARCS)
def test_arcs(table, arc):
    """Ahead, right, behind and left. A target on the edge of an arc is in it."""
    ours = gunner(table, spot=(60, 60), arc=arc, ap=4)
    foes = [table.orange({"boyz": 1}, at) for at in ((90, 60), (60, 90), (30, 60), (60, 30))]
    decision = ready(table, ours)
    seen = [isinstance(decision, Shoot) and decision.check(table.shot(foe)) is None for foe in foes]
    assert "".join("y" if each else "-" for each in seen) == ARCS[arc]


@pytest.mark.parametrize(("kind", "blocks"), [("woods", True), ("reaver", True), ("land-raider", False)])
def test_terrain_and_war_engines_block_sight_and_other_units_do_not(table, kind, blocks):
    ours, boyz = gunner(table, ap=4), table.orange({"boyz": 1}, (60, 60))
    table.orange({"boyz": 1}, (20, 20))
    _ = table.terrain(kind, (40, 60), radius=4) if kind == "woods" else table.blue({kind: 1}, (40, 60))
    refusal = ready(table, ours).check(table.shot(boyz))
    assert (refusal is not None and "hidden by" in refusal.text) == blocks


@pytest.mark.parametrize(("depth", "seen"), [(11, True), (12, False)])
def test_sight_goes_10cm_into_terrain(table, depth, seen):
    table.terrain("woods", (50, 60), size=(30, 30))
    ours, boyz = gunner(table, ap=4), table.orange({"boyz": 1}, (35 + depth, 60))
    table.orange({"boyz": 1}, (20, 20))
    assert (ready(table, ours).check(table.shot(boyz)) is None) == seen


def test_each_marker_suppresses_one_unit_that_could_shoot_farthest_first(table):
    ours = table.blue({"tactical": 2, "devastator": 2}, spots=[(20, 60), (16, 60), (12, 60), (8, 60)], markers=1)
    boyz = table.orange({"boyz": 3}, spots=column(3, 59))
    ready(table, ours)
    everyone_misses(table)
    table.fire(boyz)
    assert needs(table) == [("5+", 2)]


@pytest.mark.rule("epic.base.war-engines")
@pytest.mark.parametrize(("markers", "shots"), [(2, 3), (3, 2), (6, 1)])
def test_a_war_engine_takes_its_capacity_in_markers_to_suppress(table, markers, shots):
    ours = table.blue({"shadowsword": 3}, spots=file_of(3, 20, spacing=7), markers=markers)
    tanks = table.orange({"leman-russ": 3}, spots=column(3, 80))
    ready(table, ours)
    everyone_misses(table)
    table.fire(tanks)
    assert needs(table) == [("2+", shots)]


@pytest.mark.parametrize(
    ("target", "values", "need"),
    [
        ("boyz", {"ap": 5, "at": 3}, "5+"),
        ("rhino", {"ap": 3, "at": 5}, "5+"),
        ("buggy", {"ap": 3, "at": 5}, "3+"),
        ("buggy", {"ap": 5, "at": 3}, "3+"),
        ("boyz", {"mw": 4}, "4+"),
        ("rhino", {"mw": 4}, "4+"),
    ],
)
def test_ap_for_infantry_at_for_vehicles_and_the_better_for_light_vehicles(table, target, values, need):
    ours, theirs = gunner(table, **values), table.orange({target: 2}, spots=column(2))
    ready(table, ours)
    everyone_misses(table)
    table.fire(theirs)
    assert needs(table) == [(need, 1)]


@pytest.mark.parametrize(("value", "victim"), [("ap", 1), ("at", 0)])
def test_against_a_mixed_formation_the_firer_picks_the_value(table, value, victim):
    ours, theirs = gunner(table, ap=4, at=4), table.orange({"rhino": 1, "boyz": 3}, spots=column(4))
    ready(table, ours)
    table.dice(hits_on=4, saves=1)
    table.fire(theirs, value=value)
    assert dead(table, theirs) == [victim]


def test_a_weapon_with_no_value_against_the_target_cannot_fire(table):
    ours, tank = gunner(table, ap=4), table.orange({"rhino": 1}, (40, 60))
    table.orange({"boyz": 1}, (20, 20))
    ready(table, ours)
    assert "no ready weapon that can harm" in table.refusal(table.fire, tank).text


@pytest.mark.rule("epic.base.war-engines")
def test_shots_at_a_mixed_formation_are_at_its_war_engines_or_at_the_rest(table):
    ours = gunner(table, spot=(20, 60), mw=2)
    theirs = table.orange({"shadowsword": 1, "rhino": 1}, spots=[(40, 66), (48, 58)])
    ready(table, ours)
    table.dice(hits_on=2)
    table.fire(table.units(theirs)[1])
    assert (dead(table, theirs), table.damage(theirs)) == ([1], 1)


SAVES = {"building": 4, "bunker": 3, "ruin": 4, "woods": 5, "jungle": 4, "scrub": 6, "marsh": 6, "river": 6}


@pytest.mark.parametrize("kind", SAVES)
def test_cover_is_minus_1_to_hit_and_gives_infantry_a_save(table, kind):
    table.terrain(kind, (40, 60), size=(8, 12))
    ours, guard = gunner(table, ap=4), table.orange({"guard-infantry": 2}, spots=file_of(2, 40))
    ready(table, ours)
    table.dice(hits_on=5, saves=SAVES[kind])
    table.fire(guard)
    assert (needs(table), dead(table, guard)) == ([("5+", 1)], [])
    assert table.rolls(f"saves {SAVES[kind]}")


@pytest.mark.parametrize(("covered", "need", "victim"), [("open", "4+", 1), ("all", "5+", 0)])
def test_forgoing_those_in_cover_avoids_the_penalty(table, covered, need, victim):
    table.terrain("scrub", (40, 60), radius=2)
    ours, boyz = gunner(table, ap=4), table.orange({"boyz": 4}, spots=column(4))
    ready(table, ours)
    table.dice(hits_on=6, saves=1)
    table.fire(boyz, covered=covered)
    assert (needs(table), dead(table, boyz)) == ([(need, 1)], [victim])


def test_infantry_touching_a_vehicle_are_covered_but_gain_no_save(table):
    ours, theirs = (
        gunner(table, ap=4),
        table.orange({"chimera": 2, "guard-infantry": 1}, spots=[(43.3, 60), (48, 60), (40, 60)]),
    )
    ready(table, ours)
    table.dice(hits_on=5)
    table.fire(theirs)
    assert (needs(table), dead(table, theirs)) == ([("5+", 1)], [2])


def test_infantry_on_overwatch_in_the_open_are_covered_and_save_on_5(table):
    ours, guard = gunner(table, ap=4), table.orange({"guard-infantry": 2}, spots=column(2))
    table.order(guard, "overwatch")
    ready(table, ours)
    table.dice(hits_on=5, saves=5)
    table.fire(guard)
    assert (needs(table), dead(table, guard)) == ([("5+", 1)], [])


def test_hits_go_nearest_first_one_each_and_never_beyond_range(table):
    ours, theirs = gunner(table, shots="3", ap=2), table.orange({"tactical": 6}, spots=column(6, 62))
    ready(table, ours)
    table.dice(hits_on=[6, 6, 6], saves=[4, 4, 3])
    table.fire(theirs)
    assert [len(event.dice) for event in table.rolls("saves")] == [2, 1]
    assert dead(table, theirs) == [1]


def test_macro_hits_come_after_the_rest_and_fall_on_the_survivors(table):
    ours, theirs = table.blue("warhound", (20, 60)), table.orange({"tactical": 8}, spots=column(8))
    ready(table, ours)
    table.dice(blastgun=[2, 1], mega_bolter=[3, 1, 1, 1], saves=1)
    table.fire(theirs)
    assert dead(table, theirs) == [0, 1]


@pytest.mark.parametrize(
    ("weapon", "tries"), [({"ap": 2}, 2), ({"mw": 2}, 1), ({"mw": 2, "killer": "1"}, 0)], ids=["AP", "MW", "TK"]
)
@pytest.mark.rule("epic.base.abilities")
def test_reinforced_armour_rerolls_saves_once_against_mw_and_never_against_tk(table, weapon, tries):
    ours, theirs = gunner(table, **weapon), table.orange({"terminator": 4}, spots=column(4))
    ready(table, ours)
    table.dice(2, *[3] * tries)
    table.fire(theirs)
    assert dead(table, theirs) == [0]


def test_a_macro_weapon_denies_a_cover_save(table):
    table.terrain("bunker", (40, 60), size=(8, 20))
    ours, theirs = gunner(table, mw=2), table.orange({"tactical": 4}, spots=file_of(4, 40))
    ready(table, ours)
    table.dice(3)
    table.fire(theirs)
    assert len(dead(table, theirs)) == 1


def test_ignore_cover_removes_the_penalty_and_the_save(table):
    table.terrain("bunker", (40, 60), size=(8, 20))
    ours, guard = (
        gunner(table, ap=4, traits=["ignore-cover"]),
        table.orange({"guard-infantry": 4}, spots=file_of(4, 40)),
    )
    ready(table, ours)
    table.dice(4)
    table.fire(guard)
    assert len(dead(table, guard)) == 1


def test_disrupt_gives_a_marker_for_each_hit_instead_of_each_kill(table):
    ours, theirs = gunner(table, shots="3", ap=2, traits=["disrupt"]), table.orange({"tactical": 6}, spots=column(6))
    ready(table, ours)
    table.dice(hits_on=[2, 2, 2], saves=[1, 6, 6])
    table.fire(theirs)
    assert table.markers(theirs) == 4


@pytest.mark.parametrize(("slow", "fired"), [("auto", [True, False, True]), ("none", [False, True, False])])
def test_a_slow_weapon_sits_out_the_turn_after_it_fires_and_may_be_held(table, slow, fired):
    ours, theirs = table.blue("warhound", (20, 60)), table.orange({"tactical": 6}, spots=column(6))
    everyone_misses(table)
    for turn, expected in enumerate(fired):
        before = len(table.rolls("blastgun"))
        ready(table, ours)
        table.fire(theirs, **({} if turn else {"slow": slow}))
        assert len(table.rolls("blastgun")) - before == expected
        table.next_turn()


def test_indirect_fire_needs_sustained_fire_doubles_range_ignores_sight_and_starts_at_30cm(table):
    table.terrain("building", (30, 60), size=(4, 30))
    ours = gunner(table, ap=4, traits=["indirect"])
    near, far, too_far = (table.orange({"boyz": 1}, (x, 60)) for x in (52, 112, 116))
    table.orange({"boyz": 1}, (20, 20))
    assert ready(table, ours).check(table.shot(far)) is not None
    table.pick("hold-fire")
    table.next_turn()
    decision = ready(table, ours, "sustained")
    assert [decision.check(table.shot(each)) is None for each in (near, far, too_far)] == [False, True, False]


def crossfire(table, target="tactical", friend_at=(60, 60), **state):
    ours, theirs = gunner(table, ap=2), table.orange({target: 4}, spots=file_of(4, 40))
    return ours, theirs, table.blue({"tactical": 1}, friend_at, **state)


def test_crossfire_lowers_saves_and_doubles_the_first_kills_marker(table):
    ours, theirs = gunner(table, ap=2), table.orange({"tactical": 6}, spots=file_of(6, 40))
    table.blue({"tactical": 1}, (68, 60))
    assert "Crossfire" in [line.label for line in ready(table, ours).preview(table.shot(theirs)).lines]
    table.dice(hits_on=2, saves=4)
    table.fire(theirs)
    assert (len(dead(table, theirs)), table.markers(theirs)) == (1, 3)


@pytest.mark.parametrize("spoiler", ["far", "aside", "broken", "marched", "blind"])
def test_what_spoils_a_crossfire(table, spoiler):
    at = {"far": (68.5, 60), "aside": (40, 90)}.get(spoiler, (60, 60))
    ours, theirs, friend = crossfire(table, friend_at=at, broken=spoiler == "broken")
    if spoiler == "blind":
        table.terrain("building", (52, 60), size=(3, 30))
    if spoiler == "marched":
        table.order(friend, "march")
        table.pick("stay")
    ready(table, ours)
    table.dice(hits_on=2, saves=4)
    table.fire(theirs)
    assert dead(table, theirs) == []


@pytest.mark.rule("epic.base.abilities")
def test_thick_rear_armour_keeps_its_save_in_a_crossfire(table):
    ours, theirs, _ = crossfire(table, "terminator")
    ready(table, ours)
    table.dice(hits_on=2, saves=4)
    table.fire(theirs)
    assert dead(table, theirs) == []


def test_the_odds_shown_are_those_of_the_dice(table):
    """AP4+ against a 4+ save kills one time in four, and that kill breaks a pair."""
    ours, theirs = gunner(table, ap=4), table.orange({"tactical": 2}, spots=column(2))
    *_, chart = ready(table, ours).preview(table.shot(theirs)).forecast.work()
    assert {bar.label: bar.chance for bar in chart.bars} == pytest.approx({"No losses": 0.75, "1 killed": 0.25})
    assert chart.footer[0].value == "25%"
