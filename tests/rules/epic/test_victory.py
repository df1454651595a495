"""Objectives, the five goals and the tie-break. Blue's edge is the left."""

import pytest

from game.engine.components import Objective, Outcome, Score
from game.engine.world import BATTLE
from game.rules.epic.components import Health

pytestmark = pytest.mark.rule("epic.base.victory")
BLUE_HALF, ORANGE_HALF = [(2, 60), (60, 30), (60, 90)], [(178, 60), (120, 30), (120, 90)]


@pytest.fixture
def field(table):
    """Each side has a costly formation in the other's half, far from every objective, so no goal is met."""
    table.objectives = [table.objective(at, 15) for at in (*BLUE_HALF, *ORANGE_HALF)]
    table.ours = table.blue({"tactical": 2}, (95, 5), points=500)
    table.theirs = table.orange({"tactical": 2}, (85, 115), points=600)
    return table


def judge(table, turn, rally=False):
    table.start("end", turn=turn, skip=() if rally else ("rallying",))
    assert table.decision or table.world.has(BATTLE, Outcome)
    return table.get(BATTLE, Outcome)


def goals(table):
    return table.text.split("Blue's goals: ")[-1].splitlines()[0]


def destroy(table, formation):
    for unit in table.units(formation):
        table.set(unit, Health(damage=1, fate="killed"))


@pytest.mark.parametrize(
    ("held", "met"),
    [
        ([], "none"),
        (ORANGE_HALF[:1], "Blitzkrieg"),
        (ORANGE_HALF[1:2], "none"),
        (ORANGE_HALF[1:], "Take and Hold"),
        (ORANGE_HALF[:2], "Blitzkrieg, Take and Hold"),
        (BLUE_HALF[:2], "none"),
        (BLUE_HALF, "Defend the Flag"),
    ],
)
def test_the_goals_for_objectives(field, held, met):
    for at in held:
        field.blue({"tactical": 1}, at)
    judge(field, 1)
    assert goals(field) == met


def test_break_their_spirit_and_they_shall_not_pass(field):
    field.orange({"tactical": 1}, (150, 5))
    destroy(field, field.theirs)
    judge(field, 1)
    assert goals(field) == "Break Their Spirit, They Shall Not Pass"
    assert field.get(BATTLE, Score).points == (2, 0)


def test_a_broken_enemy_in_your_half_does_not_count(field):
    field.adjust(field.theirs, broken=True)
    judge(field, 1)
    assert goals(field) == "They Shall Not Pass"


@pytest.mark.parametrize(
    ("away", "enemy", "holder"), [(15, None, 0), (15.2, None, None), (15, "steady", None), (15, "broken", 0)]
)
def test_an_objective_is_held_within_15cm_unless_contested(field, away, enemy, holder):
    field.blue({"tactical": 1}, (120 - away - 1.5, 30))
    if enemy:
        field.orange({"tactical": 1}, (130, 30), broken=enemy == "broken")
    judge(field, 1)
    assert field.get(field.objectives[4], Objective).holder == holder


def test_a_formation_that_has_only_just_rallied_holds_nothing(field):
    rallied = field.blue({"tactical": 2}, (170, 60), broken=True)
    field.dice(rallies=6)
    judge(field, 1, rally=True)
    assert (field.broken(rallied), goals(field)) == (False, "none")


@pytest.mark.parametrize(
    ("turn", "ours", "theirs", "over"),
    [(2, 2, 0, False), (3, 2, 0, True), (3, 1, 0, False), (3, 2, 2, False), (3, 2, 1, True)],
)
def test_from_turn_3_two_goals_and_a_lead_win(field, turn, ours, theirs, over):
    for side, spots in enumerate((ORANGE_HALF[:ours], BLUE_HALF[:theirs])):
        for at in spots:
            field.place({"tactical": 1}, at, side)
    assert judge(field, turn) == (Outcome(0, f"2 goals to {theirs}") if over else None)


@pytest.mark.parametrize(("dice", "over"), [((3, 3), False), ((3, 4), True)])
def test_from_turn_4_play_goes_on_only_if_the_dice_match(field, dice, over):
    field.dice(another_turn=dice)
    assert (judge(field, 4) is not None) == over


@pytest.mark.parametrize(
    ("killed", "broken", "points"), [(4, False, 300), (2, True, 300), (2, False, 150), (1, True, 150), (1, False, 0)]
)
def test_the_tie_break_scores_the_dead_the_broken_and_the_halved(field, killed, broken, points):
    victims = field.orange({"tactical": 4}, (150, 8), points=300, broken=broken)
    for unit in field.units(victims)[:killed]:
        field.set(unit, Health(damage=1, fate="killed"))
    field.dice(another_turn=(1, 2))
    assert judge(field, 4) == Outcome(0 if points else None, f"{points} victory points to 0")
