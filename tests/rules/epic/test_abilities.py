"""Units' abilities, and those of Orks and Marines. Armour and infiltrators are with shooting and charges."""

import pytest

from game.engine.answers import Picks
from game.rules.epic.movement.moves import Withdrawal
from tests.rules.epic.staging import everyone_misses, file_of
from tests.rules.epic.test_assault import bonuses, engage, thrown
from tests.rules.epic.test_shooting import gunner, needs, ready

pytestmark = pytest.mark.rule("epic.base.abilities")
ABILITIES = "epic.base.abilities"


@pytest.fixture(autouse=True)
def _nobody_counter_charges(table):
    table.always["epic.counter"] = "no"


def beaten_titan(table, broken):
    ours, titan = table.blue({"tactical": 3}, spots=file_of(3, 45)), table.orange("warhound", (60, 60), broken=broken)
    table.dice(result=[6, 6, 1, 1])
    everyone_misses(table)
    engage(table, ours)
    assert isinstance(table.decision, Withdrawal)
    return titan


@pytest.mark.parametrize("broken", [False, True])
def test_the_fearless_lose_nothing_by_defeat_and_may_stand(table, broken):
    titan = beaten_titan(table, broken)
    table.pick("stay")
    assert (table.damage(titan), table.broken(titan), ABILITIES in table.cited) == (0, True, True)


def test_the_fearless_withdraw_safely_within_15cm(table):
    titan = beaten_titan(table, False)
    table.move((55, 60))
    assert table.damage(titan) == 0


def test_the_fearless_are_cut_down_within_5cm(table):
    titan = beaten_titan(table, False)
    table.move((54.3, 60))
    assert table.damage(titan) == 1


def test_the_broken_and_fearless_take_no_hits_from_markers(table):
    ours, titan = gunner(table, spot=(20, 60), mw=6), table.orange("warhound", (50, 60), broken=True)
    ready(table, ours)
    table.dice(1)
    table.fire(titan)
    assert table.damage(titan) == 0


def test_a_walker_rerolls_dangerous_terrain(table):
    table.terrain("woods", (35, 60), radius=5)
    titan = table.blue("reaver", (20, 60))
    table.order(titan, "advance")
    table.dice(in_woods=1, walker=2)
    table.move((35, 60))
    assert (table.damage(titan), ABILITIES in table.cited) == (0, True)


@pytest.mark.parametrize(("force", "left"), [("guard", 2), ("marines", 1)])
def test_a_leader_sheds_one_more_marker_in_a_regroup_and_a_marine_two(table, force, left):
    ours = table.blue({"tactical": 5, "captain": 1}, (20, 60), markers=5, force=force)
    table.order(ours, "marshal-move")
    table.dice(regroups=[1, 2])
    table.pick("stay")
    assert table.markers(ours) == left


def test_a_leader_sheds_one_more_marker_in_a_rally(table):
    ours = table.blue({"tactical": 5, "captain": 1}, (20, 60), markers=4)
    table.dice(rallies=2)
    table.end_phase()
    assert table.markers(ours) == 1


def test_a_commander_takes_two_formations_within_5cm_into_an_assault_on_one_test(table):
    captain = table.blue({"captain": 1}, (50, 60))
    near = [table.blue({"tactical": 1}, at) for at in ((50, 52), (50, 68), (45, 60))]
    table.blue({"tactical": 1}, (44, 66))
    table.orange({"boyz": 2}, spots=file_of(2, 62))
    decision = table.order(captain, "engage")
    assert ([option.id for option in decision.options], decision.most) == (near, 2)
    table.dice(result=[6, 6, 1, 1])
    everyone_misses(table)
    table.answer(Picks(tuple(near[:2])))
    for _ in range(3):
        table.pick("stay")
    assert (len(table.rolls("Action test")), bonuses(table)[0]["Outnumbers"]) == (1, 1)


def test_a_supreme_commander_gives_the_army_one_reroll_a_turn(table):
    table.blue({"warboss": 1}, (20, 20), force="orks")
    first, second = (table.blue({"boyz": 3}, (20, y), force="orks") for y in (60, 90))
    table.order(first, "overwatch", test=2)
    table.dice(re_roll=3)
    table.pick("yes")
    table.order(second, "overwatch", test=2)
    assert (table.markers(first), table.markers(second)) == (0, 1)


def test_an_inspiring_unit_adds_1_to_the_result(table):
    ours = table.blue({"warboss": 1}, (50, 60))
    table.orange({"tactical": 1}, (62, 60))
    table.dice(result=[1, 1, 6, 6])
    everyone_misses(table)
    engage(table, ours)
    assert bonuses(table)[0]["Inspiring"] == 1


def test_a_skimmer_overflies_terrain_and_enemies_but_cannot_land_on_them(table):
    table.terrain("building", (30, 60), size=(6, 30))
    table.terrain("woods", (38, 60), radius=3)
    table.orange({"boyz": 1}, (48, 60))
    skimmer = table.blue({"lysander": 1}, (20, 60))
    table.order(skimmer, "advance")
    table.move((60, 60))
    assert table.at(skimmer) == (60, 60)


@pytest.mark.parametrize(
    ("order", "wall", "seen"), [("advance", 26, True), ("advance", 40, False), ("sustained", 26, False)]
)
def test_a_skimmer_pops_up_over_terrain_nearer_to_it_unless_it_sustains(table, order, wall, seen):
    table.terrain("building", (wall, 60), size=(2, 20))
    skimmer, boyz = table.blue({"lysander": 1}, (20, 60)), table.orange({"boyz": 1}, (46, 60))
    table.orange({"boyz": 1}, (20, 35))
    assert (ready(table, skimmer, order).check(table.shot(boyz)) is None) == seen


def test_a_skimmer_on_overwatch_is_popped_up(table):
    table.terrain("building", (26, 60), size=(2, 30))
    skimmer, boyz = table.blue({"lysander": 1}, (20, 60)), table.orange({"boyz": 1}, (55, 60))
    table.order(skimmer, "overwatch")
    table.order(boyz, "advance")
    table.move((46, 60))
    assert "on overwatch" in table.decision.prompt


def test_a_skimmer_forces_a_firefight(table):
    boyz = table.blue({"boyz": 1}, (56.5, 60))
    table.orange({"lysander": 1}, (60, 60))
    table.dice(result=[1, 1, 6, 6])
    everyone_misses(table)
    engage(table, boyz)
    assert thrown(table) == [("Boyz: firefight 6", 1), ("Lysander: firefight 6", 1)]


def test_scouts_spread_20cm_and_control_10cm(table):
    scouts = table.orange({"scout": 2}, spots=[(60, 60), (60, 83)])
    tank = table.blue({"rhino": 1}, (30, 60))
    table.order(scouts, "advance")
    table.move((59, 60))
    assert len(table.living(scouts)) == 2
    table.order(tank, "advance")
    assert "zone of control" in table.refusal(table.move, (46, 60)).text
    table.move((45.6, 60))


@pytest.mark.parametrize(("order", "passes"), [("double", True), ("engage", True), ("advance", False)])
def test_orks_add_2_to_double_or_engage(table, order, passes):
    boyz = table.blue({"boyz": 3}, (20, 60), force="orks")
    table.order(boyz, order, test=1)
    assert table.markers(boyz) == (not passes)


@pytest.mark.parametrize(("count", "need"), [(5, "5+"), (6, "4+"), (10, "4+"), (11, "3+")])
def test_orks_rally_better_in_numbers(table, count, need):
    table.blue({"boyz": count}, (40, 60), force="orks", broken=True)
    table.dice(rallies=6)
    table.end_phase()
    assert table.rolls("rallies")[0].text.endswith(need)


def test_it_takes_two_markers_to_suppress_or_break_a_marine(table):
    ours, boyz = gunner(table, 3, force="marines", markers=5, ap=4), table.orange({"boyz": 3}, (50, 60))
    ready(table, ours)
    everyone_misses(table)
    table.fire(boyz)
    assert (needs(table), table.broken(ours)) == ([("4+", 1)], False)


def test_it_takes_two_markers_to_kill_a_broken_marine_and_rallying_leaves_one_each(table):
    ours, marines = gunner(table, barrage="10"), table.orange({"tactical": 4}, (60, 60), force="marines", broken=True)
    ready(table, ours)
    everyone_misses(table)
    table.fire(marines)
    table.dice(rallies=6)
    table.end_phase()
    assert (len(table.living(marines)), table.markers(marines)) == (3, 3)


@pytest.mark.parametrize(("markers", "their_bonus"), [(1, {}), (3, {}), (4, {"Fewer blast markers": 1})])
def test_marines_halve_their_markers_and_the_margin_in_an_assault(table, markers, their_bonus):
    marines = table.blue({"tactical": 4}, spots=file_of(4, 50), force="marines", markers=markers)
    table.orange({"tactical": 4}, spots=file_of(4, 62), markers=1)
    table.dice(result=[1, 1, 5, 5] if markers == 1 else [1, 1, 4 - len(their_bonus), 1])
    everyone_misses(table)
    engage(table, marines)
    assert bonuses(table) == [{"Fewer blast markers": 1} if markers == 1 else {}, their_bonus]
    assert len(table.living(marines)) == 3
