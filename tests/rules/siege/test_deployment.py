import pytest

from game.engine.answers import Spot
from game.engine.components import Objective, Placement
from game.rules.common.activation import END
from game.rules.siege.components import Aboard, Generator, Post, Reserve, Section
from tests.rules.scene import BLUE, ORANGE
from tests.rules.siege.table import GATE, TOWER, WALL

deployment = pytest.mark.rule("siege.deployment")


def choose(table, unit):
    """Play deployment up to the placing of this unit."""
    table.options(deploy=True)
    table.start("deployment")
    if unit.startswith(f"{BLUE}."):
        table.pick(END)
    table.pick(unit)
    return table.decision


def allowed(decision, *spots):
    return [decision.check(Spot(spot)) is None for spot in spots]


@deployment
def test_the_defender_deploys_first_and_blind_inside_or_within_twelve_inches(table):
    marine, guard = table.blue("marine", (10, 10)), table.orange("guardsman", (85, 10))
    decision = choose(table, guard)
    assert (decision.player, table.get(marine, Placement)) == (ORANGE, None)
    assert allowed(decision, (90, 60), (60.6, 10), (60.4, 10)) == [True, True, False]
    table.answer(Spot((61, 10)))
    table.pick(END)
    assert (table.decision.player, table.at(marine), table.at(guard)) == (BLUE, (10, 10), (61, 10))


@deployment
@pytest.mark.parametrize(
    ("profile", "spot", "post"),
    [
        ("guard-squad", (72.5, 18), Post(WALL, "top")),
        ("guard-squad", (74.5, 18), Post(WALL, "inside")),
        ("emplacement-punisher", (74, 27), Post(TOWER, "top")),
    ],
)
def test_a_click_on_a_section_posts_the_unit_there(table, profile, spot, post):
    unit = table.orange(profile, (85, 10))
    choose(table, unit)
    table.answer(Spot(spot))
    assert table.get(unit, Post) == post


@deployment
def test_the_attacker_stays_36_inches_from_walls_and_towers(table):
    decision = choose(table, table.blue("marine", (10, 10)))
    assert allowed(decision, (35.4, 2), (35.6, 2), (32.4, 27), (32.6, 27)) == [True, False, True, False]


@deployment
def test_the_attacker_stays_24_inches_from_defenders_outside(table):
    table.orange("guardsman", (55, 2))
    assert allowed(choose(table, table.blue("marine", (10, 10))), (29.9, 2), (30.1, 2)) == [True, False]


@deployment
def test_a_gate_starts_as_the_defender_likes_but_does_not_close_on_models(table):
    guard = table.orange("guardsman", (85, 10))
    choose(table, GATE)
    assert table.get(GATE, Section).open
    table.pick(guard)
    table.answer(Spot((73.5, 36)))
    assert "under its arch" in table.refusal(table.pick, GATE).text


@deployment
@pytest.mark.rule("siege.score.relay", "siege.generator")
def test_the_defender_places_the_relay_inside_and_the_generator_anywhere(table):
    table.mission(generator=(85, 20))
    assert allowed(choose(table, "objective.00"), (60, 10), (73.5, 18)) == [False, False]
    table.answer(Spot((80, 60)))
    table.pick("generator")
    assert allowed(table.decision, (76, 18), (95, 18)) == [False, False]
    table.answer(Spot((60, 10)))
    assert table.get("objective.00", Objective).area.at == (80, 60)
    assert table.get("generator", Generator).shape.at == (60, 10)


@deployment
def test_a_squad_may_wait_in_reserve_in_a_flyer_or_behind_a_drill(table):
    raven, drill, squad = table.blue("stormraven"), table.blue("tunneller"), table.blue("combat-squad", (10, 10))
    choose(table, squad)
    for option, state in [
        (f"board {raven}", Aboard(raven)),
        (f"follow {drill}", Reserve(drill=drill)),
        ("reserve", Reserve()),
    ]:
        table.pick(option)
        assert [it for it in (table.get(squad, Aboard), table.get(squad, Reserve)) if it] == [state]
        table.pick(squad)


@pytest.mark.rule("siege.infiltrate")
def test_infiltrators_stay_twelve_inches_from_the_fortress(table):
    decision = choose(table, table.blue("scout", (10, 10)))
    assert allowed(decision, (59.4, 2), (59.6, 2), (90, 10)) == [True, False, False]


@pytest.mark.rule("siege.infiltrate")
def test_infiltrators_stay_eighteen_inches_from_enemies_that_see_them_and_twelve_from_others(table):
    table.orange("guardsman", (62, 10))
    table.terrain("building", (56, 16), size=(4, 4))
    decision = choose(table, table.blue("scout", (10, 10)))
    assert allowed(decision, (42.9, 10), (43.2, 10), (52, 20), (53, 19)) == [True, False, True, False]


@pytest.mark.rule("siege.infiltrate")
def test_infiltrators_whom_a_sortie_displaces_are_told_of(table):
    scout, guard = table.blue("scout", (50, 10)), table.orange("guardsman", (85, 10))
    choose(table, guard)
    table.answer(Spot((61, 10)))
    table.pick(END)
    assert table.get(scout, Reserve)
    assert "too near the enemy" in table.text


@pytest.mark.rule("siege.infiltrate")
def test_infiltrators_do_not_charge_in_the_first_turn(table):
    scout, _, _ = table.blue("scout", (50, 10)), table.blue("marine", (50, 14)), table.orange("guardsman", (55, 10))
    table.start("assault", turn=1)
    assert table.refusal(table.pick, scout).rule == "siege.infiltrate"
    table.start("assault", turn=2)
    assert table.activate(scout, "assault").subject == scout


@pytest.mark.rule("siege.flyers.garrison")
@pytest.mark.parametrize(
    ("profile", "side", "inside"),
    [("valkyrie", ORANGE, True), ("thunderbolt", ORANGE, False), ("stormraven", BLUE, False)],
)
def test_only_a_defending_flyer_that_hovers_starts_on_the_table_and_inside(table, profile, side, inside):
    decision = choose(table, table.place(profile, side=side))
    assert allowed(decision, (85, 10), (65, 10), (10, 10)) == [inside, False, False]
