"""Choosing armies, deploying them, the turn and victory."""

import msgspec
import pytest
from msgspec.structs import replace

from game.engine.answers import Spot
from game.engine.components import Objective, Outcome, Score, name_of
from game.engine.setup import Army
from game.rules.common.deployment import zone_of
from game.rules.titans.army.entries import Entry, Mission
from game.rules.titans.army.limits import army_problems
from game.rules.titans.components import Arms, Fighter, Morale, Worth
from tests.rules.titans.table import BLUE, ORANGE, RULESET

HOME = (20, 30)


def entry(profile, **keys):
    return Entry(profile=profile, **{"name": profile, "at": HOME} | keys)


def faults(table, *units, side=BLUE):
    """The rules that an army breaks."""
    setup, armies = table.world.setup, [Army(name="none", zone=(0, 0, 9, 9), units=())] * 2
    armies[side] = replace(armies[side], units=units)
    return [p.rule for p in army_problems(replace(setup, scenario=replace(setup.scenario, armies=tuple(armies))))]


def cost(table, profile, **keys):
    return table.get(table.blue(profile, HOME, **keys), Worth).points


def guns(table, *names):
    return sum(table.codex.weapons[name].points for name in names)


@pytest.mark.rule("titans.army.allowance")
@pytest.mark.parametrize("side", [BLUE, ORANGE])
@pytest.mark.parametrize(
    ("legal", "illegal"),
    [
        ({"points": 5000}, {"points": 4999}),
        ({"titan_points": 2500}, {"titan_points": 2499}),
        ({"top_class": 4}, {"top_class": 3}),
        ({"per_class": {"4": 1}}, {"per_class": {"4": 0}}),
    ],
)
def test_the_agreed_limits_bind_both_sides(table, side, legal, illegal):
    table.define("reaver", classes={"4a": {"points": 2500, "damage": 60}}, mounts=[])
    table.agree(legal)
    assert faults(table, entry("reaver"), side=side) == []
    table.agree(illegal)
    assert faults(table, entry("reaver"), side=side) == ["titans.army.allowance"]


@pytest.mark.rule("titans.army.allowance")
def test_a_limit_on_a_class_that_does_not_exist_is_an_error():
    with pytest.raises(msgspec.ValidationError, match="4a"):
        msgspec.convert({"per_class": {"4a": 1}}, Mission)


@pytest.mark.rule("titans.army.classes")
def test_the_classes_are_as_printed(table):
    printed = {"knight": "2", "eldar-knight": "2", "warhound": "3", "revenant": "3", "stomper": "3"}
    printed |= {"reaver": "4a 4b", "slasher": "4a 4b 5a", "warlord": "5a 5b", "phantom": "5a"}
    printed |= {"gargant": "5a 5b 5c", "great-gargant": "5c"}
    assert {name: " ".join(table.codex.titans[name].classes) for name in printed} == printed


@pytest.mark.rule("titans.army.classes")
@pytest.mark.parametrize(
    ("profile", "keys", "legal"),
    [
        ("reaver", {"weapons": {"left-arm": "class-4-laser"}}, True),
        ("reaver", {"weapons": {"left-arm": "class-5-laser"}}, False),
        ("reaver", {"weapons": {"rear-carapace": "class-3-laser"}}, False),
        ("reaver", {"weapons": {"rear-carapace": "class-3-laser"}, "titan_class": "4b"}, True),
        ("reaver", {"titan_class": "5a"}, False),
        ("slasher", {"weapons": {"right-arm": "gutbuster"}}, False),
        ("slasher", {"weapons": {"right-arm": "gutbuster"}, "titan_class": "5a"}, True),
    ],
)
def test_weapons_up_to_its_own_class(table, profile, keys, legal):
    assert faults(table, entry(profile, **keys)) == ([] if legal else ["titans.army.classes"])


@pytest.mark.rule("titans.army.weapons")
@pytest.mark.parametrize(
    "weapons", [{"left-arm": "deth-kannon"}, {"carapace": "class-4-powerfist"}, {"left-arm": "krak-missile"}]
)
def test_a_weapon_must_suit_its_race_and_mount(table, weapons):
    assert faults(table, entry("reaver", weapons=weapons)) == ["titans.army.weapons"]


@pytest.mark.rule("titans.army.skills")
def test_skills_are_paid_for_each_weapon_but_a_knight_pays_once(table):
    assert cost(table, "reaver", bs=5) - cost(table, "reaver") == 3 * 150
    two_guns = {"left-arm": "class-2-laser"}
    assert cost(table, "knight", bs=6, weapons=two_guns) - cost(table, "knight", weapons=two_guns) == 300
    assert faults(table, entry("reaver", bs=7)) == ["titans.army.skills"]
    assert faults(table, entry("phantom", bs=7)) == []


@pytest.mark.rule("titans.length")
def test_a_battle_with_titans_lasts_six_turns_or_more(table):
    table.agree(rounds=5)
    assert faults(table, entry("knight")) == ["titans.length"]
    assert faults(table, entry("marine-dreadnought")) == []
    table.agree(rounds=6)
    assert faults(table, entry("knight")) == []


@pytest.mark.rule("dreadnoughts.upgrades")
@pytest.mark.parametrize(
    ("weapons", "fee", "old"),
    [
        ({"right-arm": "multi-melta"}, 0, ["assault-cannon"]),
        ({"right-arm": "autocannon"}, 50, ["assault-cannon"]),
        ({"left-arm": "multi-melta"}, 100, ["power-fist"]),
        ({"left-shoulder": "multi-melta"}, 100, []),
        ({"left-shoulder": "multi-melta", "right-shoulder": "autocannon"}, 200, []),
    ],
)
def test_the_price_of_upgrades(table, weapons, fee, old):
    extra = cost(table, "marine-dreadnought", weapons=weapons) - cost(table, "marine-dreadnought")
    assert extra == fee + guns(table, *weapons.values()) - guns(table, *old)
    assert faults(table, entry("marine-dreadnought", weapons=weapons)) == []


@pytest.mark.rule("dreadnoughts.upgrades")
@pytest.mark.parametrize(
    ("profile", "weapons"),
    [("ork-dreadnought-four", {"left-shoulder": "autocannon"}), ("marine-dreadnought", {"right-arm": "class-2-laser"})],
)
def test_four_weapons_at_most_and_all_of_class_one(table, profile, weapons):
    assert faults(table, entry(profile, weapons=weapons)) == ["dreadnoughts.upgrades"]


@pytest.mark.rule("dreadnoughts.no-arms")
def test_a_dreadnought_with_no_combat_arms(table):
    table.define("marine-dreadnought", ws=6, initiative=5, attacks=3, strength=7, save_modifier=-4)
    armed = table.blue("marine-dreadnought", HOME)
    unarmed = table.blue("marine-dreadnought", (20, 40), weapons={"left-arm": "multi-melta"})

    assert table.get(armed, Fighter) == Fighter(6, 7, 5, 3, -4)
    assert table.get(unarmed, Fighter) == Fighter(3, 7, 3, 1, 0)


def duel(table, weapon, save_modifier=-3):
    """A Dreadnought lands one blow on another, and every damage die shows 4. Returns the damage."""
    arms = [{"id": "left-arm", "weapon": weapon}]
    table.define("ork-dreadnought", ws=5, attacks=1, initiative=5, strength=6, save_modifier=save_modifier, mounts=arms)
    table.define("dummy", like="sentinel", ws=5, attacks=1, initiative=1, toughness=[6, 6], mounts=[], width=1.8)
    table.define("ork-dreadnought", width=1.8)
    table.blue("ork-dreadnought", HOME)
    dummy = table.orange("dummy", (21.85, 30))
    table.other_dice(4)
    table.start("combat")
    while table.decision.prompt != "go on":
        table.answer(table.decision.candidates()[0])
    return table.damage(dummy)


@pytest.mark.rule("dreadnoughts.option.powerclaw")
@pytest.mark.parametrize(("option", "wound", "damage"), [(False, "4+", 1), (True, "2+", 4)])
def test_a_powerclaw_does_one_point_or_by_option_strength_8_and_a_die(table, option, wound, damage):
    table.options(powerclaw=option)
    assert duel(table, "powerclaw") == damage
    assert table.rolls(f"Wound {wound}")
    claw = table.codex.weapons["heavy-powerclaw"]
    assert (claw.strength, claw.damage, claw.save) == (8, "D6", -5)


@pytest.mark.rule("dreadnoughts.option.chainfist")
def test_a_chainfist_needs_its_option(table):
    chaos = entry("chaos-dreadnought", weapons={"left-arm": "chain-fist"})
    assert faults(table, chaos) == ["dreadnoughts.option.chainfist"]
    table.options(chainfist=True)
    assert faults(table, chaos) == []
    assert duel(table, "chain-fist") == 4
    fist = table.codex.weapons["chain-fist"]
    assert (fist.strength, fist.damage, fist.save) == (10, "D4", -6)


@pytest.mark.rule("dreadnoughts.option.rarity")
@pytest.mark.parametrize(
    ("option", "points", "most"),
    [("rarity", 1999, 2), ("rarity", 2000, 4), ("strict_rarity", 2000, 2), ("rarity", 900, 2)],
)
def test_rarity(table, option, points, most):
    table.define("ork-dreadnought", points=10, mounts=[])
    table.agree({"points": points})
    dreadnoughts = [entry("ork-dreadnought")] * (most + 1)
    assert faults(table, *dreadnoughts) == []
    table.options(**{option: True})
    assert faults(table, *dreadnoughts) == ["dreadnoughts.option.rarity"]
    assert faults(table, *dreadnoughts[1:], entry("sentinel")) == []


@pytest.mark.rule("dreadnoughts.card")
def test_frag_and_one_other_missile_are_free(table):
    table.define("krak-missile", points=10)
    table.define("melta-missile", points=5)
    launcher = {"weapons": {"right-arm": "missile-launcher"}}
    plain = cost(table, "marine-dreadnought", **launcher)

    assert cost(table, "marine-dreadnought", ammo=("melta-missile",), **launcher) == plain
    both = table.blue("marine-dreadnought", HOME, ammo=("melta-missile", "krak-missile"), **launcher)
    assert table.get(both, Worth).points == plain + 5
    assert table.get(both, Arms).mounts[0].weapons == ("frag-missile", "melta-missile", "krak-missile")
    assert faults(table, entry("marine-dreadnought", ammo=("krak-missile",))) == ["dreadnoughts.card"]
    assert faults(table, entry("marine-dreadnought", ammo=("krak-missile",) * 2, **launcher)) == ["dreadnoughts.card"]


@pytest.mark.rule("dreadnoughts.card")
def test_a_walker_carries_only_what_its_card_allows(table):
    assert faults(table, entry("sentinel", weapons={"right-arm": "multi-melta"})) == ["dreadnoughts.card"]


@pytest.mark.rule("dreadnoughts.card")
@pytest.mark.parametrize(("targeter", "need"), [(False, 4), (True, 3)])
def test_a_targeter_adds_one_to_hit(table, targeter, need):
    table.define("sentinel", bs=3, targeter=targeter)
    sentinel = table.blue("sentinel", HOME, weapons={"right-arm": "lascannon"})
    table.dice(hit=1)
    table.fire(sentinel, at=table.orange("sentinel", (50, 30)))
    assert table.rolls(f"Hit {need}+")


@pytest.mark.rule("titans.deployment")
class TestDeployment:
    def test_the_sides_take_turns_inside_their_zones(self, table):
        table.scenario("titans-duel", deploy=True)
        table.start("deployment")
        first, zone = table.decision.subject, zone_of(table.world, BLUE)

        assert "deployment zone" in table.refusal(table.answer, Spot((48, 36))).text
        table.answer(Spot(zone.at, 30))
        assert (table.at(first), table.facing(first), table.decision.player) == (zone.at, 30, ORANGE)
        table.pick("suggested")
        assert f"cannot stand on {name_of(table.world, first)}" in table.refusal(table.answer, Spot(zone.at)).text

    def test_every_unit_of_a_large_battle_finds_room(self, table):
        table.scenario("titans-river", deploy=True)
        table.other_dice()
        table.start("deployment")
        while table.decision.subject:
            table.answer(table.decision.candidates()[1])
        ready_made = RULESET.opening(table.world.setup)
        assert len(RULESET.pieces(table.world)) == len(RULESET.pieces(ready_made))


@pytest.mark.rule("titans.base.turn")
def test_the_higher_roll_goes_first_and_each_side_plays_four_phases(table):
    table.dice(blue=[3, 2], orange=[3, 5])
    table.start("deployment")
    seen = []
    for _ in range(9):
        table.next_phase()
        seen.append((table.clock.round, table.clock.side, table.clock.phase))
    phases = ("movement", "shooting", "combat", "rally")
    assert seen == [(1, side, phase) for side in (ORANGE, BLUE) for phase in phases] + [(2, ORANGE, "movement")]


def play_out(table, turn):
    table.start("rally", ORANGE, turn)
    table.next_phase()


@pytest.mark.rule("titans.victory")
class TestVictory:
    @pytest.mark.parametrize(("turn", "points"), [(1, 0), (2, 3)])
    def test_objectives_score_from_the_second_turn(self, table, turn, points):
        table.agree({"objective_points": 3})
        table.objective(HOME)
        table.blue("rhino", HOME)
        play_out(table, turn)
        assert table.world.the(Score).points == (points, 0)

    @pytest.mark.parametrize(("broken", "holder"), [(False, None), (True, BLUE)])
    def test_only_unbroken_enemies_contest(self, table, broken, holder):
        objective = table.objective(HOME)
        table.blue("rhino", HOME)
        table.set(table.orange("guard", (26, 30)), Morale(broken=broken))
        play_out(table, 2)
        assert table.get(objective, Objective).holder == holder

    def test_a_kill_pays_a_point_a_hundred_and_the_last_ends_the_battle(self, table):
        table.blue("rhino", (60, 60))
        table.set(table.orange("reaver", HOME, speed="fast", twist=90), Worth(2450))
        table.start(side=ORANGE)
        assert table.world.the(Score).points == (25, 0)
        assert table.world.the(Outcome).winner == BLUE

    @pytest.mark.rule("titans.length")
    @pytest.mark.parametrize(("taken", "winner", "points"), [(30, BLUE, 10), (29, None, 0)])
    def test_after_the_last_turn_a_crippled_unit_pays_half(self, table, taken, winner, points):
        table.define("reaver", classes={"4a": {"points": 2000, "damage": 60}}, mounts=[])
        table.blue("rhino", (60, 60))
        table.orange("reaver", HOME, taken={"legs": taken})
        play_out(table, 8)
        assert table.world.the(Score).points == (points, 0)
        assert table.world.the(Outcome).winner == winner
