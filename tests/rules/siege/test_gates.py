"""Opening, forcing and defending a gate; ramming and drilling."""

import pytest

from game.engine.components import Placement
from game.rules.siege.components import Grinding, Locked, Section
from tests.rules.scene import BLUE, ORANGE
from tests.rules.siege.gunnery import ARROW, DOWN, ON_TARGET, gunner, need
from tests.rules.siege.table import GATE, WALL

rule = pytest.mark.rule


def is_open(table):
    return table.get(GATE, Section).open


def pushers(table, count, side=BLUE, model="guardsman", y=31):
    width = table.codex.models[model].width
    x = 75 + width / 2 if side else 72 - width / 2
    return table.place(model, side=side, spots=[(x, y + width * (0.5 + it)) for it in range(count)])


def push(table):
    table.start("movement", BLUE, skip=["gate-defence"])
    table.end_phase()


@rule("siege.gate.operate")
def test_the_defender_works_a_gate_once_a_turn_from_anywhere(table):
    tank = table.orange("leman-russ", (78, 36))
    assert "barred by Main Gate" in table.refusal(table.move, tank, (72, 36)).text
    table.start("movement", ORANGE)
    table.pick(GATE)
    assert is_open(table)
    assert table.refusal(table.pick, GATE).rule == "siege.gate.operate"
    table.move(tank, (72, 36))
    table.start("movement", ORANGE, 2)
    assert "under its arch" in table.refusal(table.pick, GATE).text
    table.move(tank, (66, 36))
    table.pick(GATE)
    assert not is_open(table)


@rule("siege.gate.operate")
def test_the_attacker_cannot_work_a_gate(table):
    table.blue("marine", (60, 36))
    assert GATE not in [option.id for option in table.decision.options]


@rule("siege.gate.force")
@pytest.mark.parametrize(
    ("attackers", "defenders", "forced"),
    [
        ({"guardsman": 4}, 0, False),
        ({"guardsman": 5}, 4, True),
        ({"guardsman": 5}, 5, False),
        ({"terminator": 2}, 0, False),
        ({"terminator": 3}, 5, True),
        ({"ironclad": 1, "guardsman": 1}, 0, False),
        ({"ironclad": 1, "guardsman": 2}, 0, True),
        ({"knight": 1}, 5, True),
        ({"knight": 1}, 6, False),
    ],
)
def test_five_by_weight_who_outnumber_the_defenders_force_a_gate(table, attackers, defenders, forced):
    for row, (model, count) in enumerate(attackers.items()):
        pushers(table, count, model=model, y=31 + 5 * row)
    if defenders:
        pushers(table, defenders, ORANGE)
    push(table)
    assert is_open(table) == forced
    assert "siege.gate.force" in table.cited


@rule("siege.gate.force")
def test_a_squad_in_close_combat_cannot_force_a_gate(table):
    squad, foe = pushers(table, 5), table.orange("marine", (70.5, 31.5))
    table.set(squad, Locked((foe,)))
    table.set(foe, Locked((squad,)))
    push(table)
    assert not is_open(table)


@rule("siege.gate.held")
@pytest.mark.parametrize(("x", "held"), [(81.4, True), (81.6, False), (70, False)])
def test_a_forced_gate_stays_open_while_enemies_are_just_inside(table, x, held):
    table.adjust(GATE, open=True, forced=True)
    table.blue("marine", (x, 36))
    table.start("movement", ORANGE)
    if held:
        table.orange("marine", (90, 10))
        assert table.refusal(table.pick, GATE).rule == "siege.gate.held"
    else:
        table.pick(GATE)
        assert not is_open(table)


@rule("siege.gate.cover")
@pytest.mark.parametrize(
    ("firer", "x", "covered"), [("marine", 61, True), ("marine", 63, False), ("warhound", 50, True)]
)
def test_an_open_gate_gives_cover_from_eighteen_inches(table, firer, x, covered):
    table.adjust(GATE, open=True)
    target = table.orange("guardsman", (80, 36))
    table.dice(to_hit=6, to_wound=6, save=[5] * covered)
    table.shoot(table.blue(firer, (x, 36), weapons=["lascannon"]), target)
    assert (table.lost(target), "siege.gate.cover" in table.cited) == (not covered, covered)


@rule("siege.gate.defence")
@pytest.mark.parametrize("side", [BLUE, ORANGE])
def test_a_gate_fires_once_in_either_turn_on_those_who_touch_it(table, side):
    squad = pushers(table, 3, model="marine")
    table.start("movement", side)
    assert table.end_phase().player == ORANGE
    table.dice(scatter=ON_TARGET, to_wound=[3, 2, 2], save=3)
    table.pick(squad)
    assert (need(table, "to wound"), need(table, "Armour save")) == (3, 3)
    assert table.text.count("Main Gate fires on") == 1


@rule("siege.gate.defence")
def test_the_gates_shot_scatters_d3_and_spares_nobody(table):
    table.adjust(GATE, open=True)
    enemy, friend = table.blue("guardsman", (73.5, 34)), table.orange("guardsman", (73.5, 38))
    table.end_phase()
    table.dice(scatter=ARROW, direction=DOWN, distance=3, to_wound=2)
    table.pick(enemy)
    assert (table.lost(enemy), table.lost(friend)) == (0, 1)


@rule("siege.gate.defence")
def test_a_gate_fires_on_a_charge(table):
    squad = table.blue("marine", (66, 36), weapons=["melta-bomb"])
    table.activate(squad, "assault")
    table.dice(charge=[6, 6], scatter=ON_TARGET, to_wound=6, save=1)
    table.pick(GATE)
    table.pick(squad)
    assert table.living(squad) == []


@rule("siege.gate.defence")
def test_a_gate_does_not_ask_about_armour_that_it_cannot_scratch(table):
    table.blue("ironclad", (70.82, 36))
    table.end_phase()
    assert table.decision.prompt == "go on"


@rule("siege.ram")
def test_a_tank_rams_a_gate_and_both_are_hit(table):
    tank = table.blue("land-raider", (62, 36))
    table.dice(strength_8_against_armour_13=5, strength_9_against_armour_14=5)
    table.move(tank, (74, 36), mode="ram")
    assert (table.lost(GATE), table.lost(tank)) == (1, 1)
    assert table.at(tank)[0] == pytest.approx(72 - 3.25, abs=0.11)
    assert "siege.ram" in table.cited


@rule("siege.base.vehicles")
def test_a_tank_stopped_by_death_or_glory_halts_at_the_hero(table):
    tank, hero = table.blue("rhino", (40, 18)), gunner(table, "meltagun", (48, 18), ORANGE)
    table.dice(morale=[1, 1], against=[6, 6], damage_to=2)
    table.move(tank, (52, 18), mode="ram")
    table.pick("glory")
    assert table.at(tank)[0] == pytest.approx(47.5 - 2.25, abs=0.11)
    assert (table.at(hero), table.lost(hero)) == ((48, 18), 0)


def drill_the_wall(table):
    drill = table.blue("breaching-drill", (58, 18))
    table.dice(strength_10_against_armour_14=[1, 1])
    table.move(drill, (70, 18), mode="ram")
    return drill


def open_turn(table, turn):
    table.start("start", BLUE, turn)
    return table.decision


@rule("siege.breacher.contact")
def test_a_drill_moves_twelve_inches_and_never_flat_out(table):
    drill = table.blue("breaching-drill", (30, 18))
    assert table.refusal(table.move, drill, (45, 18), mode="flat-out").rule == "siege.breacher.contact"
    table.move(drill, (42, 18))
    assert table.at(drill) == (42, 18)


@rule("siege.breacher.contact")
def test_a_drill_hits_a_tank_at_strength_ten_and_infantry_step_aside(table):
    drill, tank = table.blue("breaching-drill", (40, 18)), table.orange("leman-russ", (55, 18))
    troops = table.orange("guardsman", (49.5, 18))
    table.dice(strength_10_against_armour_14=4)
    table.move(drill, (52, 18), mode="ram")
    assert (table.lost(tank), table.lost(drill), table.lost(troops)) == (1, 0, 0)
    assert table.at(troops) != (49.5, 18)


@rule("siege.breacher.contact")
def test_a_drill_passes_through_an_open_gate_without_biting(table):
    table.adjust(GATE, open=True)
    drill = table.blue("breaching-drill", (62, 36))
    table.move(drill, (73, 36))
    assert table.get(drill, Grinding) is None


@rule("siege.breacher.grind")
def test_grinding_takes_one_hull_point_and_then_two_a_turn(table):
    drill = drill_the_wall(table)
    for turn, lost in ((2, 1), (3, 3), (4, 4)):
        open_turn(table, turn)
        assert table.lost(WALL) == lost
    assert table.get(WALL, Section).fallen
    assert table.get(drill, Grinding) is None


@rule("siege.breacher.grind")
def test_shuffling_along_the_wall_earns_no_fresh_hit(table):
    drill = drill_the_wall(table)
    table.start("movement", BLUE, 2)
    table.move(drill, (table.at(drill)[0], 19), facing=0)
    assert table.text.count("bites into") == 1


@rule("siege.breacher.grind")
def test_a_victim_that_moves_away_is_not_ground(table):
    drill, tank = table.blue("breaching-drill", (40, 18)), table.orange("leman-russ", (55, 18))
    table.dice(against=1)
    table.move(drill, (52, 18), mode="ram")
    table.set(tank, Placement((60, 18), 180))
    open_turn(table, 2)
    assert (table.lost(tank), table.get(drill, Grinding)) == (0, None)
