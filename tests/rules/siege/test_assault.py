import pytest

from game.engine.answers import Pick, Route
from game.rules.siege.components import Fleeing, Locked
from tests.rules.scene import ORANGE, PhaseOver

pytestmark = pytest.mark.rule("siege.base.assault")


def pair(table, ours="marine", theirs="guardsman", gap=4, weapons=(), enemy_weapons=()):
    """Two lone models, `gap` apart, with only the weapons given."""
    reach = sum(table.codex.models[it].length or table.codex.models[it].width for it in (ours, theirs)) / 2
    return (
        table.blue(ours, (20, 20), weapons=weapons, name="Ours"),
        table.orange(theirs, (20 + reach + gap, 20), weapons=enemy_weapons, name="Theirs"),
    )


def charge(table, unit, target):
    table.activate(unit, "assault")
    table.pick(target)


def blows(table, name):
    """The Initiative, the number of dice and the roll needed, for each batch of a unit's attacks."""
    rolls = [roll for roll in table.rolls("at Initiative") if roll.text.startswith(name)]
    return [(int(it.text.split(":")[0].split()[-1]), len(it.dice), int(it.text[-2])) for it in rolls]


@pytest.mark.parametrize(("dice", "reaches"), [([3, 4], True), ([3, 3], False)])
@pytest.mark.parametrize("gap", [7, 6.2])
def test_a_charge_needs_its_distance_on_two_dice_as_the_preview_says(table, gap, dice, reaches):
    marine, guard = pair(table, gap=gap)
    assert table.activate(marine, "assault").preview(Pick(guard)).total.value == "58%"
    table.dice(charge=dice)
    table.other_dice(1)
    table.pick(guard)
    assert bool(table.get(marine, Locked)) == reaches
    assert table.at(marine)[0] == pytest.approx(20 + gap * reaches, abs=0.1)


def test_overwatch_is_snap_shots_once_a_turn(table):
    first, guard = pair(table, enemy_weapons=["lasgun"])
    second = table.blue("marine", (25, 26))
    table.dice(lasgun_to_hit=[5, 5], charge=[1, 1, 1, 1])
    charge(table, first, guard)
    charge(table, second, guard)
    assert [roll.text for roll in table.rolls("to hit")] == ["Lasgun: to hit 6"]


def test_overwatch_that_kills_the_charger_ends_the_charge(table):
    marine, guard = pair(table, enemy_weapons=["flamer"])
    table.dice(1, wound=4, save=2)
    charge(table, marine, guard)
    assert table.living(marine) == []
    assert not table.rolls("Charge")


@pytest.mark.parametrize(("dice", "reaches"), [([3, 3], True), ([3, 2], False)])
def test_difficult_ground_takes_two_inches_and_the_first_blow(table, dice, reaches):
    table.terrain("crater", (22, 20), radius=1)
    marine, guard = pair(table)
    table.dice(charge=dice)
    table.other_dice(1)
    charge(table, marine, guard)
    assert blows(table, "Ours") == [(1, 2, 3)] * reaches


def test_difficult_ground_slows_neither_a_titan_nor_its_preview(table):
    table.terrain("crater", (22, 20), radius=1)
    knight, guard = pair(table, "knight", gap=7)
    assert table.activate(knight, "assault").preview(Pick(guard)).total.value == "58%"


def test_a_unit_that_fired_may_charge_only_its_target(table):
    marine, guard = pair(table, weapons=["bolt-pistol"])
    other = table.orange("guardsman", (20, 25))
    table.dice(hit=1)
    table.shoot(marine, guard)
    table.activate(marine, "assault")
    assert "only what it fired at" in table.refusal(table.pick, other).text
    assert table.decision.check(Pick(guard)) is None


def test_rapid_fire_forbids_a_charge(table):
    marine, guard = pair(table, weapons=["boltgun"])
    table.blue("marine", (25, 26))
    table.dice(hit=[1, 1])
    table.shoot(marine, guard)
    table.start("assault")
    assert "rapid fire" in table.refusal(table.pick, marine).text


def test_a_unit_cannot_charge_what_it_cannot_harm_and_is_told_so(table):
    marine, _ = pair(table, theirs="land-raider")
    table.blue("terminator", (25, 26))
    table.start("assault")
    assert "nothing that could harm" in table.refusal(table.pick, marine).text


@pytest.mark.parametrize(
    ("ours", "weapons", "theirs", "expected", "reply"),
    [
        ("marine", ["bolt-pistol"], "guardsman", (4, 2, 3), (3, 1, 4)),
        ("marine", ["bolt-pistol", "power-sword"], "marine", (4, 3, 4), (4, 1, 4)),
        ("marine", ["bolt-pistol", "power-fist"], "marine", (1, 2, 4), (4, 1, 4)),
        ("guardsman", [], "captain", (3, 2, 4), (5, 4, 3)),
    ],
)
def test_initiative_attacks_and_the_roll_to_hit(table, ours, weapons, theirs, expected, reply):
    unit, enemy = pair(table, ours, theirs, weapons=weapons)
    table.dice(charge=[6, 6])
    table.other_dice(1)
    charge(table, unit, enemy)
    assert (blows(table, "Ours"), blows(table, "Theirs")) == ([expected], [reply])


def test_more_than_double_the_weapon_skill_is_hit_on_five(table):
    table.define("captain", ws=7)
    guard, captain = pair(table, "guardsman", "captain")
    table.dice(charge=[6, 6])
    table.other_dice(1)
    charge(table, guard, captain)
    assert blows(table, "Ours") == [(3, 2, 5)]


def test_the_slain_do_not_strike_and_the_winner_consolidates(table):
    marine, guard = pair(table)
    table.dice(charge=[6, 6], hit=[3, 1], wound=3, save=4, consolidate=3)
    charge(table, marine, guard)
    assert (table.living(guard), blows(table, "Theirs")) == ([], [])
    x, y = table.at(marine)
    table.refusal(table.answer, Route(((x, y + 3.1),)))
    table.answer(Route(((x, y + 3),)))
    assert table.at(marine) == pytest.approx((x, y + 3))


def test_only_models_in_contact_or_within_two_inches_of_one_fight(table):
    file = table.blue("marine", spots=[(20 - 3 * rank, 20) for rank in range(5)], weapons=[], name="Ours")
    guard = table.orange("guardsman", (23, 20), weapons=[])
    table.dice(charge=[1, 1])
    table.other_dice(1)
    charge(table, file, guard)
    # A 2" charge and a 3" pile-in bring three models within reach, each with two attacks.
    assert blows(table, "Ours") == [(4, 6, 3)]


@pytest.mark.parametrize(("profile", "armour"), [("vindicator", 10), ("deff-dread", 12)])
def test_a_tank_is_struck_in_the_rear_and_a_walker_in_front(table, profile, armour):
    marine, enemy = pair(table, theirs=profile, weapons=["krak-grenade"])
    table.dice(charge=[6, 6], ours=6)
    table.other_dice(1)
    charge(table, marine, enemy)
    assert f"Strength 6 against armour {armour}" in table.text
    assert bool(table.get(marine, Locked)) == (profile == "deff-dread")


def rout(table, **dice):
    """A Marine kills one of three Guardsmen, who then test on Leadership 7 - 1."""
    marine = table.blue("marine", (20, 20), weapons=[], name="Ours")
    guard = table.orange("guardsman", spots=[(24, 20), (24, 21.1), (24, 18.9)], weapons=[], name="Theirs")
    table.dice(charge=[6, 6], ours_close=[3, 1], wound=3, save=1, theirs_close=[1, 1], **dice)
    charge(table, marine, guard)
    return marine, guard


def test_the_loser_tests_less_the_margin_and_stays_if_it_passes(table):
    marine, guard = rout(table, morale=[3, 3])
    assert table.get(guard, Locked).foes == (marine,)
    table.orange("guardsman", (40, 40))
    table.start("movement", ORANGE)
    assert "locked in combat" in table.refusal(table.pick, guard).text


def test_a_pursuer_that_equals_the_roll_destroys_the_loser(table):
    _, guard = rout(table, morale=[3, 4], breaks_away=4, sweeps=3, consolidate=1)
    assert table.living(guard) == []


def test_a_loser_that_gets_away_falls_back(table):
    marine, guard = rout(table, morale=[3, 4], breaks_away=5, sweeps=3, falls_back=[4, 4], consolidate=1)
    assert table.get(guard, Fleeing)
    assert not table.get(marine, Locked)
    assert table.at(guard)[0] == pytest.approx(32, abs=1)


def test_a_winner_held_by_another_foe_cannot_pursue(table):
    marine = table.blue("marine", (20, 20), weapons=[], name="Ours")
    guard = table.orange("guardsman", spots=[(21.04, 20), (22.1, 20)], weapons=[], name="Theirs")
    steady = table.orange("warboss", (18.85, 20), weapons=[], name="Boss")
    table.set(marine, Locked((guard, steady)))
    for enemy in (guard, steady):
        table.set(enemy, Locked((marine,)))
    table.dice(ours_close=3, wound=3, morale=[6, 6], falls_back=[3, 3])
    table.other_dice(1)
    table.start("assault")
    assert isinstance(table.decision, PhaseOver)
    assert table.get(guard, Fleeing)
    assert not table.rolls("sweeps")


def test_a_combat_ends_when_the_foes_cannot_reach_each_other(table):
    marine, guard = pair(table, gap=14)
    table.set(marine, Locked((guard,)))
    table.set(guard, Locked((marine,)))
    table.dice(consolidate=[1, 1])
    table.start("assault")
    table.pick("stay")
    table.pick("stay")
    assert not table.get(marine, Locked)


@pytest.mark.rule("siege.base.morale")
@pytest.mark.parametrize(("dice", "left"), [([3, 4], 1), ([4, 4], 0)])
def test_a_fleeing_unit_that_is_charged_regroups_or_dies(table, dice, left):
    marine, guard = pair(table)
    table.set(guard, Fleeing())
    table.dice(charge=[6, 6], regrouping=dice)
    table.other_dice(1)
    charge(table, marine, guard)
    assert len(table.living(guard)) == left
    assert not table.get(guard, Fleeing)
