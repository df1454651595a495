"""Rules that a battle between bots may never reach, brought about with a shipped scenario's own models."""

import pytest

from game.engine.components import Placement, Terrain, groups_of
from game.rules.epic.components import Formation
from game.rules.epic.units import sections_of
from tests.rules.epic.table import BLUE, ORANGE

rule = pytest.mark.rule


def meet(table, apart):
    """The mirror match's Emperors, face to face on cleared ground, and Blue's with its shields down."""
    table.scenario("epic-mirror")
    for feature in table.world.having(Terrain):
        table.world.delete(feature)
    titans = [next(f for f in groups_of(table.world, side) if sections_of(table.world, f)) for side in (BLUE, ORANGE)]
    for titan, place in zip(titans, (Placement((60, 60), 0), Placement((73 + apart, 60), 180)), strict=True):
        table.set(table.units(titan)[0], place)
    table.adjust(titans[BLUE], shields=0)
    table.always |= {"epic.counter": "no", "epic.commander.leader": "yes"}
    table.other_dice(5)
    return titans


def plasma(table, ours, theirs, critical):
    table.declare(theirs, "sustained")
    table.order(table.sections(theirs)[2], "sustained")
    table.dice(shots=1, killer_damage=1, section_hit=1, critical_hit=6, critical_effect=critical)
    table.fire(ours)


def cases(*rows):
    return [pytest.param(*row, marks=rule(row[-1])) for row in rows]


@pytest.mark.parametrize(
    ("critical", "reactor", "cited"),
    cases(
        (1, [], "epic.critical.link"),
        (2, [], "epic.critical.control"),
        (3, [], "epic.critical.targeting"),
        (4, 2, "epic.critical.reactor"),
        (4, 1, "epic.critical.explosion"),
        (5, [], "epic.critical.structure"),
        (6, [], "epic.critical.network"),
        (6, [], "epic.critical.repair"),
        (6, [], "epic.damage.titan-killer"),
    ),
)
def test_one_emperor_wounds_the_other(table, critical, reactor, cited):
    plasma(table, *meet(table, 40), critical)
    table.dice(reactor=reactor)
    table.end_phase()
    assert cited in table.cited


@pytest.mark.parametrize(
    "cited",
    cases(("epic.assault.joint",), ("epic.assault.intermingled",), ("epic.assault.result",), ("epic.withdrawal",)),
)
def test_one_emperor_assaults_the_other(table, cited):
    ours, theirs = meet(table, 12)
    table.order(theirs, "engage")
    table.dice(result=[6, 6, 1, 1])
    table.charge(ours, style="firefight")
    assert cited in table.cited


@rule("epic.assault.barge")
def test_an_emperor_barges_a_warhound(table):
    ours, _ = meet(table, 80)
    hound = next(each for each in groups_of(table.world, ORANGE) if table.get(each, Formation).profile == "warhound")
    table.set(table.units(hound)[0], Placement((75, 60), 180))
    table.order(ours, "engage")
    table.charge(hound, style="close")
    assert "epic.assault.barge" in table.cited


@pytest.mark.parametrize(
    "cited", cases(("epic.commander.reroll",), ("epic.section.hold",), ("epic.regroup",), ("epic.commander.leader",))
)
def test_a_shaken_carapace_fails_twice_and_regroups(table, cited):
    ours, _ = meet(table, 40)
    carapace = table.sections(ours)[1]
    table.adjust(carapace, markers=2)
    table.declare(ours, "advance")
    table.order(carapace, "advance", test=1)
    table.dice(re_roll=1, regroups=[1, 1])
    for option in ("yes", "hold-regroup", "0"):
        table.pick(option)
    assert cited in table.cited
