import pytest

from game import catalog
from game.bots.players import decide
from game.coverage import TableError
from game.coverage.ruling import Ruling
from game.debrief.luck import LuckMeter
from game.engine.answers import Pick
from game.engine.components import Group, Member, Placement, Score, base_of, name_of, pieces_of
from game.engine.history import Refereed
from game.engine.world import BATTLE
from game.lab.worth import services
from game.rules.epic import components as epic
from game.rules.epic.units import living
from game.rules.fleet import components as fleet
from game.rules.fleet.damage.scenes import victim_of
from game.rules.siege import components as siege
from game.rules.titans import components as titans
from game.rules.titans.impairments import out_of_action
from game.slices import finished
from tests.conformance.rulings import play_until_open

pytestmark = pytest.mark.rule("game.referee")


def ruling_of(scenario):
    battle = catalog.open_battle(scenario, 1).battle
    play_until_open(battle, "baseline")
    return Ruling(battle)


def unit(ruling, name):
    return next(group for group in ruling.world.having(Group) if name_of(ruling.world, group) == name)


def rule(ruling, subject, name, value):
    setting = next(it for it in ruling.settings(subject) if f"{it.heading}: {it.label}".removeprefix(": ") == name)
    ruling.set(subject, setting, setting.names.index(value) if isinstance(value, str) else value)


def move(ruling, piece, to, alone=False):
    ruling.move(piece, to, alone=alone)
    ruling.put_down()


def score(ruling):
    return ruling.world.the(Score).points


def test_a_ruling_reaches_the_battle_only_when_handed_down_and_each_change_is_logged():
    ruling = ruling_of("titans-duel")
    battle, titan = ruling.battle, unit(ruling, "Iron Psalm")
    (x, y), before = ruling.world.get(titan, Placement).at, battle.digest()
    move(ruling, titan, (x + 3, y + 4))
    for up in (3, 2, 1):
        rule(ruling, titan, "Void shield: Number up", up)
    rule(ruling, BATTLE, "Score: Points for Orange", 7)
    assert battle.digest() == before
    ruling.hand_down()
    assert [event.text for event in battle.history.events if event.rule == "game.referee"] == [
        'Referee: Iron Psalm is moved 5"',
        "Referee: Iron Psalm, Void shield: number up 1 (was 4)",
        "Referee: Score: points for Orange 7 (was 0)",
    ]
    assert battle.world.get(titan, titans.Shields).points == (0, 0, 0, 15)
    assert battle.world.the(Score).points == (0, 7)


def test_a_selection_is_backed_out_of_but_an_action_under_way_is_refused():
    battle = ruling_of("titans-duel").battle
    answers = battle.answers
    battle.answer(Pick(battle.decision.options[0].id))
    ruling = Ruling(battle)
    rule(ruling, BATTLE, "Score: Points for Blue", 1)
    ruling.hand_down()
    assert (battle.answers, battle.history.tape[-1]) == (answers, Refereed())
    battle = ruling_of("fleet-patrol").battle
    while not battle.cannot_referee():
        battle.answer(decide(battle, "baseline"))
    with pytest.raises(TableError, match="This action must be finished"):
        Ruling(battle)


def test_overlapping_or_leaving_the_table_is_refused_with_the_reason():
    ruling = ruling_of("titans-duel")
    titan, before = unit(ruling, "Iron Psalm"), ruling.world.snapshot()
    with pytest.raises(TableError, match="Iron Psalm would overlap Red Tithe"):
        move(ruling, titan, ruling.world.get(unit(ruling, "Red Tithe"), Placement).at)
    with pytest.raises(TableError, match="Iron Psalm would be partly off the table"):
        move(ruling, titan, (-5, 30))
    assert (ruling.world.snapshot(), ruling.steps) == (before, [])


def test_the_debrief_takes_a_ruling_for_neither_luck_nor_anyones_deed():
    battle = ruling_of("titans-duel").battle
    while not any(event.by for event in battle.history.events) or battle.cannot_referee():
        battle.answer(decide(battle, "baseline"))

    def judged():
        finished((meter := LuckMeter(battle)).measure())
        return meter.sides, [(each.dealt, each.taken) for each in services(battle)]

    before, ruling = judged(), Ruling(battle)
    for name in ("Cinder Jackal", "Hound of Ash"):
        rule(ruling, unit(ruling, name), "Legs: Points left", 1)
    ruling.hand_down()
    assert judged() == before


def test_a_titan_is_scored_when_its_body_is_gone_and_no_longer_when_it_returns():
    ruling = ruling_of("titans-duel")
    titan = unit(ruling, "Cinder Jackal")
    rule(ruling, titan, "Body: Points left", 0)
    worth = ruling.world.get(titan, titans.Worth).points
    assert ruling.world.has(titan, titans.Wreck)
    assert score(ruling) == (round(worth / 100), 0)
    rule(ruling, titan, "In the battle", 1)
    assert score(ruling) == (0, 0)
    assert ruling.world.get(titan, titans.Damage) == titans.Damage((("body", 39),))


def test_an_arm_with_no_points_loses_its_weapon_until_it_has_some_again():
    ruling = ruling_of("titans-duel")
    world, titan = ruling.world, unit(ruling, "Iron Psalm")
    arm = next(armed for armed in world.get(titan, titans.Arms).mounts if armed.location == "left-arm")
    rule(ruling, titan, "Left arm: Points left", 0)
    assert out_of_action(world, titan, arm)
    rule(ruling, titan, "Left arm: Points left", 20)
    assert not out_of_action(world, titan, arm)


def test_destroying_a_whole_army_ends_the_battle_and_undo_takes_that_back():
    ruling = ruling_of("titans-duel")
    for name in ("Red Tithe", "Cinder Jackal"):
        rule(ruling, unit(ruling, name), "In the battle", 0)
    ruling.hand_down()
    assert ruling.battle.outcome.winner == 0
    ruling.battle.undo(1)
    assert ruling.battle.decision


def test_passengers_step_out_of_a_wreck_unhurt():
    ruling = ruling_of("titans-river")
    squad = unit(ruling, "Second Squad")
    rule(ruling, unit(ruling, "Packhorse"), "In the battle", 0)
    assert pieces_of(ruling.world, squad) == ruling.world.get(squad, Group).pieces
    assert not ruling.world.has(squad, titans.Aboard)


@pytest.mark.parametrize(
    ("scenario", "name", "carrier"),
    [
        ("titans-river", "Second Squad", "Packhorse"),
        ("siege-outpost", "Squad Aurel", "First Rhino"),
        ("epic-imperator", "Bastion Guard", "Dies Ultima's Carapace"),
    ],
)
def test_passengers_are_put_out_and_aboard_again(scenario, name, carrier):
    ruling = ruling_of(scenario)
    squad, before = unit(ruling, name), ruling.world.snapshot()
    rule(ruling, squad, f"Aboard {carrier}", 0)
    assert pieces_of(ruling.world, squad)
    rule(ruling, squad, "Put aboard", carrier)
    assert ruling.world.snapshot() == before


def test_a_unit_that_is_done_cannot_be_chosen_until_the_referee_says_otherwise():
    ruling = ruling_of("titans-dreadnoughts")
    battle, walker = ruling.battle, unit(ruling, "Brother Aldous")
    for done in (1, 0):
        rule(ruling := Ruling(battle), walker, "Done for this phase", done)
        ruling.hand_down()
        assert bool(battle.decision.check(Pick(walker))) == done


def test_an_emperor_loses_its_shields_with_its_carapace_and_everything_with_its_chassis():
    ruling = ruling_of("epic-imperator")
    world, titan, riders = ruling.world, unit(ruling, "Dies Ultima"), unit(ruling, "Bastion Guard")
    rule(ruling, titan, "Carapace: Damage capacity", 0)
    assert world.get(pieces_of(world, titan)[0], epic.Health).shields == 0
    assert pieces_of(world, riders) == world.get(riders, Group).pieces
    rule(ruling, titan, "Chassis: Damage capacity", 0)
    assert not any(living(world, section) for section in world.get(titan, epic.Section).titan)
    rule(ruling, titan, "Chassis: Damage capacity", 2)
    assert all(living(world, section) for section in world.get(titan, epic.Section).titan)


def test_a_formation_breaks_when_its_losses_leave_it_as_many_markers_as_units():
    ruling = ruling_of("epic-imperator")
    guns = unit(ruling, "Long Guns")
    rule(ruling, guns, "Blast markers", 2)
    assert not ruling.world.get(guns, epic.Morale).broken
    rule(ruling, guns, "Basilisk 1: Alive", 0)
    assert ruling.world.get(guns, epic.Morale).broken


def test_a_fallen_section_scores_one_and_cannot_be_rebuilt_on_its_garrison():
    ruling = ruling_of("siege-outpost")
    world, wall, squad = ruling.world, unit(ruling, "South Wall"), unit(ruling, "Second Squad")
    rule(ruling, wall, "Hull points", 0)
    assert (score(ruling), world.has(squad, siege.Post), len(pieces_of(world, squad))) == ((1, 0), False, 10)
    with pytest.raises(TableError, match="stands in the rubble"):
        rule(ruling, wall, "Hull points", 4)
    shape = world.get(wall, siege.Section).shape
    for number, piece in enumerate(p for p in world.having(Member, Placement) if base_of(world, p).overlaps(shape)):
        move(ruling, piece, (44 + 1.5 * (number % 5), 38 + 1.5 * (number // 5)), alone=True)
    rule(ruling, wall, "Hull points", 4)
    assert (score(ruling), world.has(wall, Placement)) == ((0, 0), True)


def test_a_squad_is_posted_on_a_wall_and_a_tank_is_not():
    ruling = ruling_of("siege-outpost")
    world, squad = ruling.world, unit(ruling, "Second Squad")
    piece, post = pieces_of(world, squad)[0], world.get(squad, siege.Post)
    home = world.get(piece, Placement).at
    move(ruling, piece, (46, 40))
    assert not world.has(squad, siege.Post)
    move(ruling, piece, home)
    assert world.get(squad, siege.Post) == post
    with pytest.raises(TableError, match="Only infantry and walkers fit"):
        move(ruling, unit(ruling, "Hammerfall"), home)
    with pytest.raises(TableError, match="part of the fortress"):
        move(ruling, unit(ruling, "South Wall"), (30, 30))


def test_walkers_are_locked_when_put_together_and_freed_when_parted():
    ruling = ruling_of("siege-outpost")
    world, ours, theirs = ruling.world, unit(ruling, "Brother Ferrum"), unit(ruling, "Picket")
    move(ruling, ours, (46, 24))
    move(ruling, theirs, (46 + base_of(world, ours).radius + base_of(world, theirs).radius + 0.05, 24))
    assert (world.get(ours, siege.Locked).foes, world.get(theirs, siege.Locked).foes) == ((theirs,), (ours,))
    move(ruling, ours, (40, 24))
    assert not world.having(siege.Locked)


def test_a_tank_that_returns_takes_back_its_point_first_blood_and_its_wreck():
    ruling = ruling_of("siege-outpost")
    tank = unit(ruling, "Hammerfall")
    place = ruling.world.get(tank, Placement)
    rule(ruling, tank, "Hull points", 0)
    assert (score(ruling), len(ruling.world.having(siege.Wreck))) == ((0, 2), 1)
    rule(ruling, tank, "Hull points", 1)
    assert (score(ruling), ruling.world.having(siege.Wreck), ruling.world.get(tank, Placement)) == ((0, 0), (), place)


def test_a_ship_is_scored_in_full_as_a_hulk_and_by_half_when_it_disengages():
    ruling = ruling_of("fleet-patrol")
    ship = unit(ruling, "Steadfast")
    points = ruling.setup.profiles.ships[ruling.world.get(ship, fleet.Ship).profile].points
    rule(ruling, ship, "Hits left", 0)
    assert (ruling.world.has(ship, fleet.Hulk), score(ruling)) == (True, (0, points))
    rule(ruling, ship, "State", "Disengaged")
    assert (ruling.world.has(ship, Placement), score(ruling)) == (False, (0, points // 2))
    rule(ruling, ship, "State", "Fighting")
    assert (ruling.world.get(ship, fleet.Hull).hits, score(ruling)) == (1, (0, 0))


def test_a_blast_marker_takes_a_shield_down_until_it_is_moved_away():
    ruling = ruling_of("fleet-patrol")
    ship = unit(ruling, "Steadfast")

    def shields():
        return (victim := victim_of(ruling.world, ship)).shields_up(victim.start)

    whole = shields()
    rule(ruling, ship, "Blast markers in contact", 1)
    assert shields() == whole - 1
    (marker,) = ruling.world.having(fleet.BlastMarker)
    move(ruling, marker, (24, 18))
    assert shields() == whole
    ruling.hand_down()
    assert ruling.battle.world.components(marker) == (fleet.BlastMarker((24, 18)),)
