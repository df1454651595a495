"""Crippling, criticals, repair, hulks and explosions."""

import pytest

from game.engine.answers import Shares
from game.engine.components import Placement
from game.rules.fleet.components import Hulk

pytestmark = pytest.mark.rule("fleet.base.damage")


def wound(table, profile="retribution", hits=1, **state):
    """Hull hits from a lance, on a ship whose shields are all held down by markers behind it."""
    table.blue("sword", (2, 2))
    table.orange("sword", (70, 2))
    ship, target = table.blue("murder", (10, 24)), table.orange(profile, (30, 24), **state)
    reach = table.codex.ships[profile].radius + 0.3
    table.marker(*[(30 + reach, 24)] * table.codex.ships[profile].shields)
    table.dice(to_hit=[6] * hits + [1] * (2 - hits))
    table.fire(ship, target, "Prow lances")
    return target


def stats(table, ship):
    card = table.ruleset.card(table.world, ship)
    return {line.label: line.value for line in (*card.stats, *card.weapons, *card.gauges)}


def test_half_its_hits_cripples_a_ship(table):
    whole, crippled = table.blue("lunar", (10, 24), hits=5), table.blue("lunar", (10, 34), hits=4)
    labels = "Speed", "Turrets", "Shields", "Port battery", "Port lances", "Torpedoes"

    assert [stats(table, whole)[label].split()[0] for label in labels] == ['8"', "2", "2", "6", "2", "6"]
    assert [stats(table, crippled)[label].split()[0] for label in labels] == ['6"', "1", "1", "3", "1", "3"]


@pytest.mark.parametrize(
    ("roll", "fault", "extra"),
    [
        (2, "dorsal", 0),
        (3, "starboard", 0),
        (4, "port", 0),
        (5, "prow", 0),
        (6, "engines", 1),
        (7, "fire", 0),
        (8, "thrusters", 1),
        (9, "bridge", 0),
        (10, "shields", 0),
        (11, None, 3),
        (12, None, 5),
    ],
)
def test_the_critical_table_whose_extra_damage_causes_no_more_checks(table, roll, fault, extra):
    table.dice(criticals=6, critical=[roll // 2, roll - roll // 2], extra_damage=[extra] * (roll > 10))

    target = wound(table)

    assert (table.faults(target), table.hits(target)) == ((fault,) if fault else (), 11 - extra)
    assert table.thrown("Criticals on") == [1]


def test_each_hull_point_is_checked_and_only_a_6_is_critical(table):
    table.dice(criticals=[5, 5])
    assert table.faults(wound(table, hits=2)) == ()


@pytest.mark.parametrize(("roll", "had", "gets"), [([1, 1], (), "starboard"), ([4, 5], ("bridge",), "shields")])
def test_a_result_that_cannot_apply_steps_upward(table, roll, had, gets):
    table.dice(criticals=6, critical=roll)
    assert table.faults(wound(table, "lunar", faults=had)) == (*had, gets)


def test_a_critical_kills_an_escort_which_becomes_a_blast_marker(table):
    table.dice(criticals=6)

    target = wound(table, "ramsmitter")

    assert (table.hits(target), table.get(target, Placement), table.markers) == (0, None, ((30, 24),))
    assert table.score == (65, 0)


def test_criticals_stop_guns_turns_speed_and_leadership(table):
    ship = table.blue("murder", (10, 24), faults=["port", "engines", "thrusters", "thrusters", "bridge", "shields"])
    target, _ = table.orange("lunar", (16, 14)), table.orange("lunar", (30, 24))

    assert [stats(table, ship)[label] for label in ("Speed", "Ld", "Shields")] == ['6"', "5", "0 of 2"]
    assert table.refusal(table.move, ship, (16, 24), facing=10).rule == "fleet.base.damage"
    table.move(ship, (16, 24))
    assert "disabled" in table.refusal(table.fire, ship, target, "Port battery").text


def test_both_fleets_repair_on_6s_and_the_owner_chooses(table):
    ship = table.orange("murder", (30, 24), hits=5, faults=["port", "fire", "bridge"])
    table.dice(repairs=[6, 5, 5, 1, 1])

    table.start("end")
    assert (table.decision.player, [option.id for option in table.decision.options]) == (1, ["fire", "port"])
    table.answer(Shares({"port": 1}))

    assert (table.faults(ship), table.hits(ship)) == (("fire", "bridge"), 4)


def test_markers_halve_the_repair_dice_and_a_repaired_fire_does_no_harm(table):
    ship = table.blue("lunar", (30, 24), hits=5, faults=["fire"])
    table.marker((31, 24))
    table.dice(repairs=[1, 1, 6])

    table.start("end")

    assert (table.faults(ship), table.hits(ship)) == ((), 5)


def destroy(table, *end):
    table.define("weak", "murder", shields=0)
    table.dice(the_end=end)
    ship = table.blue("murder", (10, 24))
    table.orange("sword", (70, 2))
    target = table.orange("weak", (30, 24), hits=1)
    table.dice(to_hit=[6, 1])
    table.fire(ship, target)
    return target


def test_a_hulk_drifts_4d6_centimetres_in_its_own_movement_phase_and_gains_a_marker(table):
    hulk = destroy(table, 3, 3)
    table.dice(drift=[1, 2, 3, 4])

    table.reach("movement", 1)

    assert table.get(hulk, Hulk) == Hulk(blazing=False)
    assert (table.at(hulk), len(table.markers), table.score) == (pytest.approx((26, 24)), 1, (170, 0))


def test_a_blazing_hulk_rolls_again_after_each_drift(table):
    hulk = destroy(table, 4, 4)
    table.dice(drift=[1, 1, 1, 1], the_end=[4, 5], blast_radius=[1, 1, 1])

    table.reach("movement", 1)

    assert (table.get(hulk, Placement), len(table.markers), table.score) == (None, 1 + 4, (170, 0))


@pytest.mark.parametrize(("end", "lances"), [((4, 5), 4), ((5, 6), 4), ((6, 6), 8)])
def test_an_explosion_is_lances_on_every_ship_within_3d6_centimetres(table, end, lances):
    near, far = table.orange("lunar", (34, 24)), table.orange("lunar", (30, 28.1))
    table.dice(blast_radius=[3, 3, 4], blast_on=[4, 4, 4] + [3] * (lances - 3))

    destroy(table, *end)

    assert (table.hits(near), table.hits(far), len(table.markers)) == (7, 8, 2 + lances)


@pytest.mark.rule("fleet.victory")
def test_a_side_with_no_ships_left_loses(table):
    ship, target = table.blue("murder", (10, 24)), table.orange("kraken", (30, 24))
    table.dice(to_hit=[4, 1])

    table.fire(ship, target)

    assert table.battle.outcome.winner == 0
