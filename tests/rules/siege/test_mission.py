"""The first turn, the night, the generator, the length of the game and its scoring."""

import pytest

from game.engine.components import Placement
from game.rules.siege.army.entries import Work
from game.rules.siege.components import Fleeing, Generator, Night
from tests.rules.scene import BLUE, GO_ON, ORANGE, PhaseOver
from tests.rules.siege.table import FORTRESS, WALL

generator = pytest.mark.rule("siege.generator")
relay = pytest.mark.rule("siege.score.relay")
secondary = pytest.mark.rule("siege.score.secondary")


@pytest.mark.rule("siege.first-turn")
@pytest.mark.parametrize(("roll", "answer", "first"), [(5, "", BLUE), (6, "seize", ORANGE), (6, "yield", BLUE)])
def test_the_attacker_starts_unless_the_defender_seizes_on_a_six(table, roll, answer, first):
    table.dice(seizes=roll)
    table.start("deployment")
    if answer:
        assert table.decision.player == ORANGE
        table.pick(answer)
    table.pick(GO_ON)
    assert (table.clock.round, table.clock.side) == (1, first)


def cover_save(table, at, turn=1):
    """The cover save of a Marine in the open, if he gets one."""
    target = table.blue("marine", at)
    gunner = table.orange("marine", (at[0] + 5, at[1]), weapons=["lascannon"])
    table.start("shooting", ORANGE, turn)
    table.dice(hit=6, wound=6)
    table.other_dice(1)
    table.shoot(gunner, target)
    return [roll.text.split()[-1] for roll in table.rolls("save")]


@pytest.mark.rule("siege.night")
@pytest.mark.parametrize(
    ("roll", "turn", "at", "saves"),
    [(4, 1, (47, 6), ["6"]), (3, 1, (47, 6), []), (4, 2, (47, 6), []), (4, 1, (48, 6), []), (4, 1, (85, 6), [])],
)
def test_night_gives_cover_in_turn_one_only_beyond_24_inches(table, roll, turn, at, saves):
    table.mission(night="roll")
    table.dice(night=roll, seizes=1)
    table.start("deployment")
    assert isinstance(table.decision, PhaseOver)
    assert cover_save(table, at, turn) == saves


@generator
def test_a_turn_in_contact_cuts_the_power_and_darkens_the_fortress(table):
    table.mission(generator=(85, 20))
    squad = table.blue("combat-squad", (79, 20))
    table.order(squad, "close generator")
    table.play_to("movement", ORANGE)
    assert not table.get("generator", Generator).cut
    table.play_to("movement", BLUE)
    assert table.get("generator", Generator).cut
    assert table.score == (1, 0)
    assert not table.get("battle", Night)
    assert cover_save(table, (80, 60), 2) == ["6"]


@generator
def test_a_unit_that_is_near_but_not_touching_cuts_nothing(table):
    table.mission(generator=(85, 20))
    table.blue("marine", (82.5, 20))
    table.start("start", turn=2)
    assert isinstance(table.decision, PhaseOver)
    assert table.score == (0, 0)


@generator
@pytest.mark.parametrize(("profile", "dice", "points"), [("marine", [3], 1), ("marine", [2], 0), ("sentinel", [], 0)])
def test_infantry_in_contact_mend_it_on_a_three(table, profile, dice, points):
    table.mission(generator=(85, 20))
    table.set("generator", Generator(table.get("generator", Generator).shape, cut=True))
    unit = table.orange(profile, (80, 20))
    table.dice(mending=dice)
    table.order(unit, "close generator")
    table.end_phase()
    assert (table.score, table.get("generator", Generator).cut) == ((0, points), not points)


@generator
def test_the_power_can_be_cut_in_night_of_knives(table):
    table.scenario("siege-night")
    x, y = table.get("generator", Generator).shape.at
    table.set(table.unit("Swift"), Placement((x + 1.5 + 1.2, y), 90))
    table.start("start", turn=2)
    assert isinstance(table.decision, PhaseOver)
    assert "siege.generator" in table.cited


def end_turn(table, turn):
    """Returns the outcome, if the game is over."""
    table.start("assault", ORANGE, turn)
    table.end_phase()
    table.pick(GO_ON)
    return table.battle.outcome


@pytest.mark.rule("siege.length")
@pytest.mark.parametrize(
    ("turn", "dice", "ends"),
    [(7, [], 0), (8, [3], 0), (8, [2], 1), (9, [4], 0), (9, [3], 1), (10, [5], 0), (10, [4], 1), (11, [], 1)],
)
def test_eight_turns_and_then_more_on_three_four_and_five(table, turn, dice, ends):
    table.dice(goes_on=dice)
    assert bool(end_turn(table, turn)) == ends


@pytest.mark.rule("siege.length")
def test_a_small_game_has_no_extra_turns_and_equal_points_draw(table):
    table.mission(small=True)
    table.agree(rounds=5)
    assert end_turn(table, 5).winner is None


@relay
@pytest.mark.parametrize(("sections", "worth"), [(7, 6), (12, 6), (13, 7), (16, 8)])
def test_the_relay_is_worth_half_the_sections_and_at_least_six(table, sections, worth):
    more = (Work(kind="wall", name=f"Wall {n}", at=(3 * n + 2, 60)) for n in range(sections - len(FORTRESS)))
    table.mission(fortress=(*FORTRESS, *more))
    table.blue("combat-squad", (88, 36))
    assert end_turn(table, 11).winner == BLUE
    assert table.score == (worth, 0)


@relay
@pytest.mark.parametrize(
    ("profile", "x", "rival", "points"),
    [
        ("guard-squad", 86.6, None, 6),
        ("guard-squad", 86.4, None, 0),
        ("guard-bolters", 88, None, 0),
        ("guard-squad", 88, 93, 0),
    ],
)
def test_it_takes_uncontested_troops_within_three_inches(table, profile, x, rival, points):
    unit = table.orange(profile, (80, 36))
    table.set(table.models(unit)[0], Placement((x, 36), 0))
    if rival:
        table.blue("terminator", (rival, 36))
    end_turn(table, 11)
    assert table.score == (0, points)


@relay
def test_fleeing_troops_hold_nothing(table):
    table.set(table.blue("combat-squad", (88, 36)), Fleeing())
    end_turn(table, 11)
    assert table.score == (0, 0)


def snipe(table, side, target, y):
    gunner = table.place("marine", (10, y), side, weapons=["lascannon"])
    table.start("shooting", side)
    table.dice(hit=6, wound=6)
    table.other_dice(1)
    table.shoot(gunner, target)


@secondary
def test_each_unit_is_a_point_and_only_the_first_draws_first_blood(table):
    guard, marine = table.orange("guardsman", (30, 10)), table.blue("marine", (30, 50))
    snipe(table, BLUE, guard, 10)
    snipe(table, ORANGE, marine, 50)
    assert table.score == (2, 1)


@secondary
@pytest.mark.parametrize(("side", "score"), [(BLUE, (2, 0)), (ORANGE, (0, 1))])
def test_the_warlord_is_worth_two_to_the_attacker_even_if_his_squad_lives(table, side, score):
    squad = table.place("marine", side=1 - side, count=1, at=(40, 10), leader="captain", warlord=True)
    table.set(table.models(squad)[-1], Placement((38, 10), 0))
    snipe(table, side, squad, 10)
    assert len(table.living(squad)) == 1
    assert table.score == score


@secondary
def test_a_fallen_section_scores_and_those_it_crushes_give_no_first_blood(table):
    table.orange("guardsman", section=WALL, level="inside")
    gunner = table.blue("marine", (50, 18), weapons=["lascannon"])
    table.adjust(WALL, lost=3)
    table.dice(hit=6, against_armour=5, wound=6)
    table.other_dice(1)
    table.shoot(gunner, WALL)
    assert table.score == (2, 0)
    snipe(table, BLUE, table.orange("guardsman", (30, 50)), 50)
    assert table.score == (4, 0)
