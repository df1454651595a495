"""Ramming, boarding, and the Tyranids' close assault weapons."""

import pytest

from game.engine.components import Placement
from game.geometry.plane import distance
from game.rules.common.activation import ChooseUnit
from game.rules.fleet.components import Boarding, Holding, Hulk
from tests.rules.scene import BLUE, ORANGE

rule = pytest.mark.rule


def ram(table, ship, target, nerve=(1, 1)):
    table.dice(leadership_for=[1, 1], leadership_to=nerve, extra=[1, 1, 1, 2])
    table.order(ship, "all-ahead-full")
    table.pick(target)
    table.pick("steady")


@rule("fleet.base.ramming")
def test_published_side_ram(table):
    ship, target = table.blue("lunar", (10, 24)), table.orange("murder", (15, 24), facing=90)
    table.dice(ram=[1, 2, 3, 3, 4, 5, 5, 6], recoil=[3, 3, 5, 6])

    ram(table, ship, target)

    assert (table.hits(target), table.hits(ship), table.markers) == (5, 7, ())
    assert table.at(ship) == pytest.approx((20, 24))


@rule("fleet.base.ramming")
def test_head_on_the_target_rolls_all_its_starting_hits(table):
    ship, target = table.blue("murder", (10, 24), hits=5), table.orange("lunar", (15, 24), hits=5)
    table.dice(ram=[5] * 8, recoil=[5] + [1] * 7)

    ram(table, ship, target)

    assert (table.hits(target), table.hits(ship)) == (5, 4)


@rule("fleet.base.ramming")
@pytest.mark.parametrize(("profile", "nerve"), [("sword", [3, 3, 1]), ("murder", [3, 4]), ("hive", [6])])
def test_the_test_is_on_3d6_2d6_or_d6_by_class_and_a_failure_sails_through(table, profile, nerve):
    ship, target = table.blue("lunar", (10, 24), leadership=5), table.orange(profile, (15, 24))

    ram(table, ship, target, nerve)

    assert table.thrown("Leadership to ram") == [len(nerve)]
    assert not table.rolls("Recoil")


@rule("fleet.base.ramming")
def test_a_ram_needs_all_ahead_full_and_must_reach_its_target(table):
    plain, short = table.blue("lunar", (10, 24)), table.blue("lunar", (10, 34))
    crossed, far = table.orange("murder", (14, 24)), table.orange("murder", (24, 34))

    table.move(plain, (18, 24))
    ram(table, short, far)

    assert (table.hits(crossed), table.hits(far), table.rolls("Recoil")) == (8, 8, [])


@rule("fleet.prow-ram")
@pytest.mark.parametrize(("faces", "damage"), [([5, 5, 5], 4), ([1, 1, 1], 1)])
def test_a_prow_ram_adds_one_damage_to_the_whole_ram(table, faces, damage):
    ship, target = table.blue("dominator", (10, 24)), table.orange("murder", (15, 24), facing=90)
    table.dice(ram=[*faces, 1, 1, 1, 1, 1], recoil=[1] * 4)

    ram(table, ship, target)

    assert table.hits(target) == 8 - damage
    assert "fleet.prow-ram" in table.cited


@rule("fleet.boneram")
@pytest.mark.parametrize(("recoil", "taken"), [([6, 6, 6, 1], 1), ([6, 1, 1, 1], 0)])
def test_a_boneram_takes_two_less_damage_from_its_own_ram(table, recoil, taken):
    ship, target = table.blue("ramsmitter", (10, 24)), table.orange("murder", (15, 24), facing=90)
    table.dice(ram=[5, 1, 1, 1], recoil=recoil)

    ram(table, ship, target, [1])

    assert (table.hits(ship), table.hits(target)) == (4 - taken, 7)


@rule("fleet.boneram")
def test_a_boneram_is_no_help_to_a_kraken_that_is_rammed(table):
    ship, target = table.blue("lunar", (10, 24)), table.orange("ramsmitter", (15, 24), facing=90)
    table.dice(ram=[5, 5, 5, 1, 1, 1, 1, 1], recoil=[1, 1])

    ram(table, ship, target, [1, 1, 1])

    assert table.hits(target) == 1


def board(table, ship, target, *faces):
    table.dice(boarding=faces)
    table.move(ship, (15, 24))
    table.pick(f"board:{target}")
    table.reach("end")


def bonuses(table):
    return [sum(modifier.value for modifier in event.modifiers) for event in table.rolls("Boarding:")]


@pytest.fixture
def rivals(table):
    """Of equal boarding value."""
    table.define("bare", "lunar", turrets=0)
    table.blue("sword", (2, 2))
    table.orange("sword", (70, 2))
    return table.blue("lunar", (10, 24)), table.orange("bare", (16, 24))


@rule("fleet.base.boarding")
def test_published_boarding_6_against_4(table, rivals):
    board(table, *rivals, 6, 4)

    assert [table.hits(ship) for ship in rivals] == [8, 6]
    assert [event.text[-2:] for event in table.rolls("Criticals on")] == ["4+", "5+"]


@rule("fleet.base.boarding")
@pytest.mark.parametrize(("face", "needs"), [(2, ["5+", "5+"]), (4, ["3+", " 6"]), (5, ["2+", " 6"])])
def test_the_margin_sets_each_ships_chance_of_a_critical(table, rivals, face, needs):
    board(table, *rivals, 1, face)

    assert table.hits(rivals[0]) == 9 - face
    assert [event.text[-2:] for event in table.rolls("Criticals on")] == needs


@rule("fleet.base.boarding")
def test_a_margin_of_5_is_an_automatic_critical_and_bracing_saves_nothing(table, rivals):
    table.adjust(rivals[1], order="brace")
    table.dice(critical=[4, 5])

    board(table, *rivals, 5, 1)

    assert (table.hits(rivals[1]), table.faults(rivals[1]), table.rolls("Criticals on")) == (3, ("bridge",), [])


@rule("fleet.base.boarding")
@pytest.mark.parametrize(("hits", "bonus"), [(5, 1), (4, 2 + 2), (3, 2 + 2), (2, 4 + 2), (1, 4 + 2)])
def test_boarding_values_and_a_crippled_enemy(table, rivals, hits, bonus):
    table.adjust(rivals[1], hits=hits)
    table.other_dice(1)
    board(table, *rivals, 1, 6)
    assert bonuses(table) == [bonus, 0]


@rule("fleet.base.boarding")
def test_turrets_defend_and_crews_markers_and_orders_count(table):
    ship, target = table.blue("lunar", (10, 24), marines=True, order="lock-on"), table.orange("murder", (16, 24))
    table.marker((17, 24))

    board(table, ship, target, 2, 1)

    assert bonuses(table) == [2 + 1, 1 + 1 + 1]


@rule("fleet.base.boarding")
def test_a_boarder_does_not_fire_and_a_ship_it_empties_is_a_drifting_hulk(table, rivals):
    ship, target = rivals
    table.adjust(target, hits=2)
    table.move(ship, (15, 24))
    table.pick(f"board:{target}")
    table.orange("sword", (15, 30))
    table.blue("sword", (20, 30))
    table.reach("shooting")
    assert table.refusal(table.pick, ship).rule == "fleet.base.boarding"
    table.dice(boarding=[1, 1])

    table.reach("end")

    assert table.get(target, Hulk) == Hulk(blazing=False)


@rule("fleet.base.boarding")
def test_a_tie_grapples_both_ships_which_fight_in_every_end_phase(table, rivals):
    ship, target = rivals
    board(table, ship, target, 3, 3)

    assert "grappled" in table.refusal(table.select, target).text
    table.dice(boarding=[2, 1])
    table.reach("end", ORANGE)

    assert (table.hits(target), table.get(ship, Boarding).grappled) == (7, True)


@rule("fleet.boneram")
@pytest.mark.parametrize("attacks", [True, False])
def test_a_boneram_adds_two_to_boarding_on_either_side(table, attacks):
    profiles = ("ramsmitter", "lunar") if attacks else ("lunar", "ramsmitter")
    ship, target = table.blue(profiles[0], (10, 24)), table.orange(profiles[1], (16, 24))

    board(table, ship, target, 1, 2)

    assert bonuses(table)[not attacks] == 2
    assert "fleet.boneram" in table.cited


def bite(table, profile="lunar", **keys):
    """From astern, where a Lunar has no guns."""
    table.blue("sword", (2, 2))
    kraken, prey = table.blue("doom-ripper", (10, 24)), table.orange(profile, (16, 24), **{"facing": 0} | keys)
    table.move(kraken, (15, 24))
    table.pick(f"power-bite:{prey}")
    return kraken, prey


@rule("fleet.power-bite.strike")
def test_a_bite_is_an_automatic_d3_inside_the_shields(table):
    table.dice(bite=3)

    kraken, prey = bite(table)

    assert (table.hits(prey), table.markers, table.thrown("Criticals on")) == (5, (), [3])
    assert table.get(kraken, Holding).victim == prey


@rule("fleet.power-bite.strike")
def test_a_kraken_must_end_its_move_in_contact_to_bite(table):
    kraken, _ = table.blue("doom-ripper", (10, 24)), table.orange("lunar", (14, 24))
    table.blue("sword", (2, 2))

    table.move(kraken, (15.3, 24))

    assert isinstance(table.decision, ChooseUnit)


@rule("fleet.power-bite.strike")
def test_the_victim_first_gets_a_free_volley_at_half_strength(table):
    kraken, prey = bite(table, facing=90)
    assert table.decision.player == ORANGE
    table.dice(to_hit=[6, 1, 4], bite=1)

    table.pick("guns")

    # Firepower 3 at a closing escort within 6" is two dice, and then comes one lance.
    assert (table.thrown(), table.hits(kraken), table.hits(prey)) == ([2, 1], 1, 7)
    table.pick("nothing")
    assert table.preview(prey, kraken)["Starboard battery"] == "firepower 6"


@rule("fleet.power-bite.strike")
def test_a_kraken_killed_by_emergency_fire_never_bites(table):
    kraken, prey = bite(table, facing=90)
    table.dice(to_hit=[6, 6, 4])

    table.pick("guns")

    assert (table.hits(kraken), table.hits(prey)) == (0, 8)


@rule("fleet.power-bite.hold")
@pytest.mark.parametrize(("face", "damage"), [(3, [2]), (2, [])])
def test_from_its_next_turn_it_holds_on_a_3_for_another_d3(table, face, damage):
    table.dice(bite=1)
    kraken, prey = bite(table)
    table.pick("nothing")
    table.reach("movement", BLUE)
    assert table.hits(prey) == 7
    table.dice(hold=face, bite=damage)

    table.next_phase(still=False)

    assert (table.hits(prey), table.at(kraken)) == (7 - sum(damage), (15, 24))
    assert bool(table.get(kraken, Holding)) == bool(damage)
    assert "fleet.power-bite.hold" in table.cited


@rule("fleet.power-bite.hold")
def test_the_held_ship_drags_the_kraken_and_fires_on_it_normally(table):
    table.dice(bite=1)
    kraken, prey = bite(table, facing=90)
    table.pick("hold-fire")
    table.pick("nothing")

    table.move(prey, (16, 30), facing=135)
    table.pick("nothing")
    table.dice(to_hit=[4, 4])
    table.fire(prey, kraken, "Starboard lances")

    assert distance(table.at(kraken), (16, 30)) == pytest.approx(1)
    assert (table.get(kraken, Placement).facing, table.hits(kraken)) == (45, 1)


def shock(table, profile="lunar"):
    table.orange("sword", (70, 2))
    ship, prey = table.blue("shock-kraken", (10, 24)), table.orange(profile, (16, 24))
    table.move(ship, (15, 24))
    table.pick(f"shock-ram:{prey}")
    return ship, prey


@rule("fleet.shock-ram")
def test_a_shock_is_an_automatic_d6_on_the_shields_first(table):
    table.dice(shock=5)

    ship, prey = shock(table)

    assert (table.hits(prey), len(table.markers), table.faults(prey), table.hits(ship)) == (5, 2, (), 2)


@rule("fleet.shock-ram")
def test_a_6_is_also_a_critical_even_if_the_shields_take_it_all(table):
    table.define("fortress", "retribution", shields=6)
    table.dice(shock=6, critical=[3, 4])

    _, prey = shock(table, "fortress")

    assert (table.hits(prey), table.faults(prey)) == (12, ("fire",))


@rule("fleet.shock-ram")
def test_a_ship_that_has_rammed_cannot_shock_too(table):
    ship, target = table.blue("stalker", (10, 24)), table.orange("murder", (21, 24), facing=90)
    table.dice(ram=[1] * 6, recoil=[1] * 4)

    ram(table, ship, target)

    assert [option.id for option in table.decision.options] == ["nothing", f"board:{target}"]


@rule("fleet.base.ramming")
def test_a_ship_cannot_ram_an_enemy_that_touches_its_stern(table):
    ship, _ = table.blue("lunar", (10, 24)), table.orange("murder", (9, 24))
    ahead = table.orange("murder", (11, 24))
    table.dice(leadership_for=[1, 1])

    table.order(ship, "all-ahead-full")

    assert [option.id for option in table.decision.options] == ["no-ram", ahead]


@pytest.fixture
def held(table):
    """A Kraken that has bitten a cruiser in the turn before."""
    kraken, prey = table.blue("doom-ripper", (10, 24)), table.orange("murder", (11, 24), facing=180)
    table.set(kraken, Holding(prey, 0))
    return kraken, prey


@rule("fleet.power-bite.hold")
def test_a_kraken_on_all_ahead_full_must_move_and_so_lets_go(table, held):
    kraken, _ = held
    table.dice(leadership_for=[1, 1], extra=[1, 1, 1, 2])
    table.order(kraken, "all-ahead-full")
    table.pick("no-ram")

    table.pick("steady")

    assert table.at(kraken) == pytest.approx((10 + 10 + 2, 24))
    assert not table.world.has(kraken, Holding)


@rule("fleet.power-bite.hold", "fleet.base.batteries")
def test_a_kraken_that_hangs_on_a_still_ship_is_shot_at_in_column_a(table, held):
    kraken, prey = held
    table.other_dice(face=3)
    table.select(kraken)
    table.pick("steady")
    gunner = table.orange("murder", (10, 14), facing=0)

    assert table.preview(gunner, kraken)["Barely moving"] == "column A"
    assert table.get(kraken, Holding).victim == prey
