"""The cannon, the Deathburner and hullgrinders."""

import pytest

from game.engine.answers import Spot
from tests.rules.fleet.table import ARROW, HIT, MISFIRE

rule = pytest.mark.rule
FIRST, SECOND = "Annihilator 1", "Annihilator 2"


@pytest.fixture
def cannon(table):
    return table.blue("annihilator", (10, 24))


@pytest.fixture
def prey(table):
    return table.orange("murder", (30, 24))


def ready(table, ship):
    """The cannon barrels that its data sheet shows loaded."""
    weapons = table.ruleset.card(table.world, ship).weapons
    return [line.label for line in weapons if line.value.endswith("loaded")]


@rule("fleet.annihilator.fire", "fleet.annihilator.scatter")
def test_a_hit_stays_and_is_firepower_10_on_every_base_that_it_touches(table, cannon, prey):
    friend, clear = table.blue("lunar", (30, 26.1), facing=90), table.orange("murder", (30, 21.8))
    table.dice(scatter=HIT, artillery=5, to_hit=[1, 1, 1, 1, 5, 5, 5, 1, 1, 1, 1])

    table.fire(cannon, prey, FIRST)

    # No shift for range: four dice at the friend abeam, and seven at the closing enemy, whose shields take two hits.
    assert table.thrown() == [4, 7]
    assert [table.hits(ship) for ship in (friend, prey, clear)] == [8, 7, 8]


@rule("fleet.annihilator.fire")
def test_it_covers_the_front_180_degrees_out_to_24_inches(table, cannon):
    abeam, behind = table.orange("murder", (10, 4)), table.orange("murder", (9.9, 44))
    far = table.orange("murder", (34.1, 24))

    assert "outside the arc" in table.refusal(table.fire, cannon, behind, FIRST).text
    assert "beyond" in table.refusal(table.fire, cannon, far, FIRST).text
    assert table.preview(cannon, abeam, FIRST)[FIRST] == "firepower 10"


@rule("fleet.annihilator.fire")
def test_both_barrels_may_fire_at_one_ship(table, cannon, prey):
    table.dice(scatter=[HIT, HIT], artillery=[1, 1], to_hit=[1] * 14)
    table.fire(cannon, prey)
    assert table.thrown() == [7, 7]


@rule("fleet.annihilator.fire")
def test_the_barrels_may_fire_at_two_ships(table, cannon, prey):
    other = table.orange("sword", (28, 35), facing=210)
    table.dice(leadership=[1, 1], scatter=[HIT, HIT], artillery=[1, 1], to_hit=[1] * 12)

    table.fire(cannon, prey, FIRST)
    table.fire(cannon, other, SECOND)

    assert table.thrown() == [7, 5]


@rule("fleet.annihilator.scatter")
@pytest.mark.parametrize("face", range(1, 6))
def test_an_arrow_moves_the_template_by_the_artillery_die(table, cannon, prey, face):
    bystander = table.orange("murder", (30, 24 + 2 * face + 2.1), facing=225, faults=["shields"])
    table.dice(scatter=ARROW, artillery=face, direction=90, to_hit=[1] * 7 * (face == 1) + [5] + [1] * 6)

    table.fire(cannon, prey, FIRST)

    assert (table.hits(prey), table.hits(bystander)) == (8, 7)
    assert f'scatters {2 * face}"' in table.text


@rule("fleet.annihilator.reload")
def test_both_barrels_fired_leave_it_silent_for_a_turn(table, cannon, prey):
    table.other_dice(1)
    table.fire(cannon, prey)

    table.reach("shooting")
    assert (table.clock.round, ready(table, cannon)) == (2, [])
    table.reach("shooting")
    assert ready(table, cannon) == [FIRST, SECOND]
    table.fire(cannon, prey)


@rule("fleet.annihilator.reload")
def test_the_other_barrel_may_fire_in_the_next_turn(table, cannon, prey):
    table.other_dice(1)
    table.fire(cannon, prey, FIRST)
    table.reach("shooting")

    refusal = table.refusal(table.fire, cannon, prey, FIRST)
    table.fire(cannon, prey, SECOND)

    assert (refusal.rule, refusal.text) == ("fleet.annihilator.reload", "Reloading: ready in turn 3.")
    assert "fleet.annihilator.reload" in table.cited


@rule("fleet.annihilator.reload")
def test_the_second_player_reloads_in_the_same_time(table):
    target, ship = table.blue("murder", (10, 24)), table.orange("annihilator", (30, 24))
    table.other_dice(1)
    table.fire(ship, target, FIRST)
    assert "ready in turn 3" in table.text

    table.reach("shooting", 1)
    assert ready(table, ship) == [SECOND]
    table.reach("shooting", 1)
    assert ready(table, ship) == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("scatter", "cited", "turn"),
    [
        pytest.param(HIT, "fleet.annihilator.jam", 4, marks=rule("fleet.annihilator.jam")),
        pytest.param(ARROW, "fleet.annihilator.dud", 3, marks=rule("fleet.annihilator.dud")),
    ],
)
@pytest.mark.parametrize(("profile", "barrel"), [("annihilator", FIRST), ("dominator", "Inferno cannon")])
def test_a_misfire_attacks_nothing_and_a_jam_costs_one_more_turn(table, prey, profile, barrel, scatter, cited, turn):
    ship = table.blue(profile, (10, 24))
    table.dice(scatter=scatter, artillery=MISFIRE)

    table.fire(ship, prey, barrel)

    assert (table.thrown(), cited in table.cited) == ([], True)
    for later in range(2, 5):
        table.reach("shooting")
        assert (barrel in ready(table, ship)) == (later >= turn)


@rule("fleet.inferno")
def test_the_inferno_cannon_is_firepower_15_over_a_3_inch_radius_with_a_turn_to_reload(table):
    ship, target = table.blue("dominator", (10, 24)), table.orange("murder", (45, 24))
    table.orange("sword", (48.6, 24))
    table.orange("sword", (45, 27.7))
    table.dice(scatter=HIT, artillery=1, to_hit=[1] * 19)

    table.fire(ship, target)

    assert table.thrown() == [11, 8]
    table.reach("shooting")
    assert ready(table, ship) == []
    table.reach("shooting")
    assert ready(table, ship) == ["Inferno cannon"]


@rule("fleet.brace", "fleet.annihilator.fire")
def test_a_ship_under_a_stray_template_may_brace_once_it_has_landed(table, cannon, prey):
    bystander = table.orange("murder", (30, 32))
    table.asks = True
    table.dice(scatter=ARROW, artillery=4, direction=90)

    table.fire(cannon, prey, FIRST)

    assert table.decision.subject == bystander


@rule("fleet.deathburner")
def test_a_deathburner_hit_even_on_a_shield_splashes_ships_within_2_inches(table):
    hive, target = table.blue("hive", (10, 24)), table.orange("murder", (20, 24))
    friend, _ = table.blue("stalker", (20, 26), facing=90), table.orange("murder", (22, 24), faults=["shields"])
    table.orange("murder", (23, 25))
    table.dice(to_hit=[5, 1, 1, 1, 1, 1, 1, 1, 1, 5, 1, 1, 1])

    table.fire(hive, target, "Deathburner")

    # Firepower 5 is two dice abeam and four closing. The last hit spreads no further.
    assert (table.thrown(), table.hits(target), table.hits(friend)) == ([7, 2, 4], 8, 6)


@rule("fleet.deathburner")
@pytest.mark.parametrize(("faces", "rolls"), [([1] * 9, [9]), ([5] + [1] * 8 + [1] * 4, [9, 4])])
def test_no_splash_without_a_hit_and_never_on_the_firer(table, faces, rolls):
    hive, target = table.blue("hive", (10, 24)), table.orange("murder", (12, 24))
    table.orange("murder", (13.5, 24))
    table.dice(to_hit=faces)

    table.fire(hive, target, "Deathburner")

    assert table.thrown() == rolls


@rule("fleet.hullgrinder")
@pytest.mark.parametrize(("face", "hits", "markers"), [(6, 6, 0), (5, 8, 2)])
def test_a_hullgrinder_passes_shields_on_a_6(table, face, hits, markers):
    ship, target = table.blue("stalker", (20, 34)), table.orange("murder", (20, 24))
    table.dice(burrows=face, to_hit=[5, 5])

    table.fire(ship, target)

    assert (table.hits(target), len(table.markers)) == (hits, markers)


@rule("fleet.hullgrinder")
@pytest.mark.parametrize(("profile", "dice"), [("shadow", 4), ("stalwart", 2)])
def test_holofields_and_blind_fields_still_shift_a_hullgrinder(table, profile, dice):
    ship, target = table.blue("stalker", (20, 34)), table.orange(profile, (20, 24), facing=90)
    table.dice(burrows=6, to_hit=[1] * dice)

    table.fire(ship, target)

    assert table.thrown() == [dice]


@rule("fleet.special-weapons")
@pytest.mark.parametrize("state", [{"order": "new-heading"}, {"hits": 3}], ids=["orders", "crippled"])
@pytest.mark.parametrize(
    ("profile", "weapon", "facing", "dice"),
    [
        ("murder", "Prow lances", 0, 1),
        ("annihilator", FIRST, 0, 4),
        ("dominator", "Inferno cannon", 0, 6),
        ("hive", "Deathburner", 0, 4),
        ("hive", "Port hullgrinders", 90, 4),
    ],
)
def test_whatever_halves_a_lance_halves_every_special_weapon(table, state, profile, weapon, facing, dice):
    ship, target = table.blue(profile, (10, 24), facing=facing, **state), table.orange("murder", (20, 24))
    table.other_dice(1)

    table.fire(ship, target, weapon)

    assert table.thrown() == [dice]
    assert "fleet.special-weapons" in table.cited


@rule("fleet.special-weapons")
def test_lock_on_re_rolls_a_cannons_misses_but_not_its_scatter(table, cannon, prey):
    table.adjust(cannon, order="lock-on")
    table.dice(scatter=[ARROW, HIT], artillery=[5, 1], direction=90, to_hit=[5] + [1] * 6, re_roll=[5, 5, 1, 1, 1, 1])

    table.fire(cannon, prey)

    assert (table.hits(prey), len(table.rolls("Scatter"))) == (7, 2)


@rule("fleet.special-weapons")
def test_a_critical_disables_the_special_weapons_on_its_mount(table):
    ship, target = table.blue("hive", (20, 34), faults=["dorsal"]), table.orange("murder", (20, 24))

    assert table.refusal(table.fire, ship, target, "Deathburner").rule == "fleet.special-weapons"
    assert table.decision.check(Spot(piece=target)) is None


@pytest.mark.rule("fleet.annihilator.reload")
def test_a_shot_says_when_its_barrels_will_be_ready_again(table, cannon, prey):
    assert table.preview(cannon, prey)["2 barrels reload until"] == "turn 3"
    assert table.preview(cannon, prey, "Annihilator 1")["Reloads until"] == "turn 3"
