"""Close combat: the Titans' own system, and the base game's."""

import pytest

from game.engine.components import Placement
from game.rules.titans.components import Fighter, Moved, Wreck
from tests.rules.titans.armoury import beside, fight, pin

rule = pytest.mark.rule


@pytest.fixture
def table(table):
    return pin(table)


HIT_TABLE = {  # by the attacker's WS, against WS 1 to 8
    3: "2 3 4 5 6 6 - -",
    4: "2 2 3 4 5 6 6 -",
    5: "2 2 2 3 4 5 6 6",
    6: "2 2 2 2 3 4 5 6",
    7: "2 2 2 2 2 3 4 5",
    8: "2 2 2 2 2 2 3 4",
    9: "2 2 2 2 2 2 2 3",
    10: "2 2 2 2 2 2 2 2",
}


def lock(table, ours="reaver", theirs="reaver", arms=("", ""), facing=None):
    """Two Titans in contact, with a "fist" (7 damage), a "sword" (4, parries) or a gun on each left arm."""
    table.define("fist", like="class-4-powerfist", name="Fist", strength=15, damage="7")
    table.define("sword", like="class-4-powersword", name="Sword", strength=15, damage="4")
    left = [{"left-arm": arm or "lascannon"} for arm in arms]
    blue = table.blue(ours, (20, 24), weapons=left[0], name="Blue")
    return blue, table.orange(theirs, beside(table, blue, theirs), weapons=left[1], name="Orange", facing=facing)


def kicks(table):
    return [roll.text.removeprefix("Kick ").rstrip("+") for roll in table.rolls("Kick")]


@rule("titans.melee.table")
@pytest.mark.parametrize("defence", range(1, 9))
@pytest.mark.parametrize("attack", HIT_TABLE)
def test_every_cell_of_the_close_combat_table(table, attack, defence):
    cell = HIT_TABLE[attack].split()[defence - 1]
    for titan, skill in zip(lock(table), (attack, defence), strict=True):
        table.set(titan, Fighter(skill, 11, 3, 1))
    table.other_dice(1)

    fight(table)

    lines = table.text.splitlines()
    outcome = lines[lines.index("Blue attacks Orange") + 1]
    assert outcome.rstrip("+") == ("It is outclassed, and cannot hit" if cell == "-" else f"Kick {cell}")
    assert "titans.melee.table" in table.cited


@rule("titans.melee.table")
@rule("titans.melee.kick")
@rule("titans.stats.locations")
def test_ws_5_against_ws_5_hits_on_4_and_a_kick_strikes_the_legs_inside_the_shields(table):
    blue, orange = lock(table)
    table.dice(kick=[4, 3], wound=4, level=1)

    fight(table)

    assert kicks(table) == ["4", "4"]
    assert table.rolls("Wound")[0].text == "Wound 4+"  # Strength 11 against Toughness 11
    assert (table.damage(orange, "legs"), table.damage(blue), table.shields(orange)) == (30, 0, (15,) * 4)
    assert "titans.melee.kick" in table.cited


@rule("titans.melee.kick")
def test_a_kick_may_strike_an_ork_titans_body(table):
    lock(table, theirs="gargant")
    table.reach("combat")
    options = {option.id: option.refusal for option in table.decision.options}
    assert {name for name, refusal in options.items() if not refusal} == {"legs", "body"}
    assert options["belly-gun"].rule == "titans.melee.kick"


@rule("titans.melee.initiative")
@pytest.mark.parametrize(("ours", "needed"), [(5, "4"), (4, "4"), (3, "5"), (2, "6")])
def test_against_initiative_5_the_penalty_is_the_gap_less_one(table, ours, needed):
    for titan, initiative in zip(lock(table), (ours, 5), strict=True):
        table.set(titan, Fighter(5, 11, initiative, 1))
    table.other_dice(1)
    fight(table)
    assert kicks(table) == [needed, "4"]
    assert ("titans.melee.initiative" in table.cited) == (ours < 4)


@rule("titans.melee.charge-bonus")
def test_charging_is_plus_one_in_the_first_round(table):
    blue, orange = lock(table)
    table.adjust(blue, at=(14, 24))
    table.other_dice(1)

    table.charge(blue, orange)
    fight(table)
    table.reach("combat", side=1)

    assert kicks(table) == ["3", "4", "4", "4"]
    assert "titans.melee.charge-bonus" in table.cited


@rule("titans.melee.attacks")
def test_a_kick_and_two_attacks_a_weapon_land_even_from_a_titan_that_dies(table):
    blue, orange = lock(table, arms=("fist", "fist"))
    table.adjust(orange, taken={"legs": 59})
    table.dice(fist=[4, 1, 4, 4], kick=[1, 1], wound=[2, 2, 2], level=[1, 1, 1])

    fight(table, "legs", "right-arm")

    assert table.get(orange, Wreck)
    assert table.damage(blue, "right-arm") == 14
    assert {"titans.melee.attacks", "titans.melee.location"} <= table.cited


@rule("titans.melee.location")
def test_the_attacker_chooses_the_location(table):
    _, orange = lock(table, "warlord", arms=("fist", ""))
    table.dice(fist=[4, 1], wound=2)
    table.other_dice(1)
    fight(table, "carapace")
    assert table.damage(orange, "carapace") == 7


@rule("titans.melee.location")
def test_a_location_that_is_too_high_is_refused(table):
    table.define("warhound", height=9)
    table.define("reaver", height=14)
    lock(table, "warhound", arms=("fist", ""))
    table.reach("combat")
    assert table.refusal(table.pick, "carapace").rule == "titans.melee.location"


@rule("titans.melee.rear")
@pytest.mark.parametrize(("facing", "needs"), [(95, ["4", "4"]), (85, ["2"]), (0, ["2"])])
def test_from_behind_a_titan_has_ws_1_and_cannot_strike_back(table, facing, needs):
    lock(table, facing=facing)
    table.other_dice(1)
    fight(table)
    assert kicks(table) == needs
    assert ("titans.melee.rear" in table.cited) == (len(needs) == 1)


@rule("titans.melee.rear")
def test_a_twist_of_the_waist_brings_the_foe_in_front(table):
    _, orange = lock(table, facing=60)
    table.adjust(orange, twist=45)
    table.other_dice(1)
    fight(table)
    assert kicks(table) == ["4", "4"]


@rule("titans.melee.parry")
@pytest.mark.parametrize(("parried", "legs"), [("kick:legs", 14), ("fist:legs", 7 + 30)])
def test_a_powersword_has_the_hit_of_its_choice_rolled_again(table, parried, legs):
    _, orange = lock(table, arms=("fist", "sword"))
    table.dice(fist=[4, 4], kick=[4, 1], sword=[1, 1], re_roll=3, wound=[6, 6], level=[1, 1])
    fight(table, "legs", parried)
    assert table.damage(orange) == legs
    assert "titans.melee.parry" in table.cited


@rule("titans.melee.parry")
@pytest.mark.parametrize(("ours", "parries"), [("reaver", True), ("warlord", False)])
def test_no_parry_against_a_titan_two_classes_larger(table, ours, parries):
    lock(table, ours, "warhound", arms=("", "sword"))
    table.dice(kick=[4, 1])
    table.other_dice(1)
    fight(table)
    assert ("titans.melee.parry" in table.cited) == parries


@rule("titans.melee.parry")
def test_infantry_never_parry_a_titan(table):
    table.define("guard", models=1, leader_weapon="power-sword")
    knight = table.blue("knight", (20, 24), weapons={"left-arm": "lascannon"})
    guard = table.orange("guard", beside(table, knight, "guard"))
    table.dice(knight=6, guard=2)
    table.other_dice(6)
    fight(table)
    assert not table.models(guard)
    assert "titans.melee.parry" not in table.cited


@rule("titans.melee.systems")
@rule("titans.melee.charge-bonus")
def test_by_the_base_system_only_the_winner_lands_hits(table):
    table.options(core_melee=True)
    blue, orange = lock(table, arms=("fist", ""))
    table.set(blue, Moved("charge"))
    table.dice(blue=[5, 2, 2], orange=4, wound=[2, 2], level=[1, 1])

    fight(table, "left-arm")

    assert "Blue wins 11 to 9: 2 hits" in table.text
    assert (table.damage(orange, "left-arm"), table.damage(blue)) == (14, 0)
    assert "titans.melee.table" not in table.cited


def duel(table, ours=None, theirs=None):
    """A Marine against a Guardsman, bare-handed unless told."""
    table.define("marines", **{"models": 1, "leader_weapon": ""} | (ours or {}))
    table.define("guard", **{"models": 1, "leader_weapon": ""} | (theirs or {}))
    marine = table.blue("marines", (20, 24))
    return marine, table.orange("guard", (21, 24))


@rule("titans.base.infantry-melee")
@pytest.mark.parametrize(
    ("marine", "guard", "result"),
    [
        ([5, 2], [3], "Marines wins 9 to 6: 3 hits"),
        ([6, 6], [3], "Marines wins 11 to 6: 5 hits"),
        ([2, 2], [1], "Marines wins 7 to 4: 3 hits"),
        ([2, 1], [4], "Guard wins 8 to 6: 2 hits"),
        ([3, 2], [4], "Marines wins 7 to 7 on Initiative: 1 hit"),
    ],
)
def test_best_die_plus_ws_with_fumbles_and_criticals(table, marine, guard, result):
    duel(table, {"attacks": 2})
    table.dice(marines=marine, guard=guard)
    table.other_dice(1)
    fight(table)
    assert result in table.text
    assert "titans.base.infantry-melee" in table.cited


@rule("titans.base.infantry-melee")
def test_each_further_attacker_gains_a_die_and_a_point(table):
    _, guard = duel(table, theirs={"models": 2})
    for piece, spot in zip(table.models(guard), [(21, 24), (19, 24)], strict=True):
        table.set(piece, Placement(spot))
    table.dice(marines=[3, 3], guard=[3, 5, 2])
    table.other_dice(1)
    fight(table)
    assert "Guard wins 9 to 7: 2 hits" in table.text


@rule("titans.base.infantry-melee")
@rule("titans.melee.parry")
@pytest.mark.parametrize(("answer", "again", "result"), [("parry", [2], "8 to 5"), ("accept", [], "8 to 7")])
def test_the_player_chooses_whether_to_parry(table, answer, again, result):
    duel(table, {"leader_weapon": "power-sword"})
    table.dice(4, 4, *again)
    table.other_dice(1)
    fight(table, answer)
    assert f"Marines wins {result}" in table.text


@rule("titans.base.infantry-melee")
def test_a_model_that_touches_two_units_chooses_which_to_fight_first(table):
    duel(table)
    behind = table.orange("guard", (19, 24), name="Stragglers")
    table.other_dice(2)
    fight(table, table.models(behind)[0])
    assert [roll.text for roll in table.rolls("Attacks") if "Marines" not in roll.text] == [
        "Attacks of Stragglers",
        "Attacks of Guard",
    ]


@rule("titans.base.infantry-melee")
def test_opposed_parries_cancel(table):
    duel(table, {"leader_weapon": "power-sword"}, {"leader_weapon": "power-sword"})
    table.dice(6, 6, wound=1)
    fight(table)
    assert "Marines wins 10 to 9" in table.text


@rule("titans.base.infantry-melee")
@pytest.mark.parametrize(("answer", "x"), [("follow-up", 21.5), ("stand", 20)])
def test_the_victor_may_follow_up_but_fights_no_more_this_round(table, answer, x):
    marine, guard = duel(table)
    table.orange("guard", (22.5, 24))
    table.dice(marines=4, guard=4, wound=3)

    fight(table, answer)

    assert not table.models(guard)
    assert table.at(marine) == pytest.approx((x, 24), abs=0.1)
