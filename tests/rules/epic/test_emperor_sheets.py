"""The Imperator's and the Warmonger's data sheets, and the equipment that has rules of its own."""

import pytest
from msgspec.structs import replace

from game.engine.answers import Pick, Shares
from game.rules.epic.components import Aboard, Magazine
from game.rules.epic.profiles import Entry
from game.rules.epic.shooting.targeting import Shoot
from game.rules.epic.units import profile_of
from tests.rules.epic.table import RULESET, shipped

rule = pytest.mark.rule
BEARINGS = {"ahead": (1, 0), "left": (0, -1), "right": (0, 1), "behind": (-1, 0), "ahead-left": (0.5, -0.866)}
FORWARD, ALL = {"ahead", "ahead-left", "left", "right"}, set(BEARINGS)
LEFT, RIGHT = {"ahead", "ahead-left", "left", "behind"}, {"ahead", "right", "behind"}
BOLTERS = [("Heavy bolter AP5+", 4, 30, FORWARD), ("Heavy bolter AP5+", 3, 30, {"behind", "left", "right"})]
LASCANNON = [("Lascannon AT5+", 1, 45, LEFT), ("Lascannon AT5+", 1, 45, RIGHT)]
# For each section: the weapon as the log names it against a light vehicle, its dice, its range and where it bears.
# A target that lies across the edge of an arc is in it.
SHEETS = {
    ("imperator", 0): BOLTERS,
    ("imperator", 1): [
        ("Doomsday cannon: 3BP", 1, 120, {"ahead"}),
        ("Defence laser MW2+", 1, 90, ALL),
        ("Battle cannon AT4+", 2, 75, LEFT),
        ("Battle cannon AT4+", 2, 75, RIGHT),
        *LASCANNON,
    ],
    ("imperator", 2): [("Plasma annihilator MW2+", 1, 90, FORWARD)],
    ("imperator", 3): [("Hellstorm cannon: 3BP", 1, 90, FORWARD)],
    ("warmonger", 0): [("Head guns AT4+", 2, 75, FORWARD), *BOLTERS],
    ("warmonger", 1): [("Flak batteries AP4+", 8, 45, ALL), *LASCANNON],
    ("warmonger", 2): [("Vengeance cannon MW2+", 2, 120, FORWARD)],
}
SHOTS = [
    pytest.param(profile, index, where, away, marks=rule(f"epic.{profile}"))
    for (profile, index), guns in SHEETS.items()
    for where, away in [
        *((where, 20) for where in BEARINGS),
        *(("ahead", reach + over) for reach in sorted({gun[2] for gun in guns}) for over in (-0.1, 0.1)),
    ]
]


def ready(table, titan, index, order="sustained"):
    table.other_dice(1)
    table.declare(titan, order)
    return table.order(table.sections(titan)[index], order)


@pytest.mark.parametrize(("profile", "index", "where", "away"), SHOTS)
def test_every_weapon_has_its_printed_dice_range_and_arc(table, profile, index, where, away):
    titan, (dx, dy), centres = table.blue(profile, at=(40, 60)), BEARINGS[where], away + 6.5 + 1.6
    buggy = table.orange({"buggy": 1}, at=(40 + dx * centres, 60 + dy * centres))
    if isinstance(ready(table, titan, index), Shoot):
        table.fire(buggy)
    guns = SHEETS[profile, index]
    for name in {gun[0] for gun in guns}:
        fired = sum(len(event.dice) or 1 for event in table.events if event.text.startswith(name))
        assert fired == sum(dice for each, dice, reach, arc in guns if each == name and away <= reach and where in arc)


@pytest.mark.parametrize(
    "profile", [pytest.param(each, marks=rule(f"epic.{each}")) for each in ("imperator", "warmonger")]
)
def test_the_printed_statistics(table, profile):
    titan = table.blue(profile, at=(40, 60))
    sheets = [profile_of(table.world, table.units(each)[0]) for each in table.sections(titan)]
    assert {(each.speed, each.armour, each.cc, each.ff) for each in sheets} == {(15, 4, 3, 3)}
    assert [(each.capacity, each.transport) for each in sheets] == [(7, 12), (5, 12), (3, 0), (3, 0)]
    assert all({"reinforced", "fearless"} <= set(each.abilities) for each in sheets)
    assert ["thick-rear" in each.abilities for each in sheets] == [True, *[profile == "imperator"] * 3]
    assert "walker" in sheets[0].abilities
    assert table.shields(titan) == 12
    shown = " | ".join(f"{line.label}: {line.value}" for line in RULESET.card(table.world, titan).weapons)
    printed = {
        "imperator": ["3BP, macro", "MW2+/AA4+, TK(D3)", "AP4+/AT4+", "AT5+/AA5+", "3D6BP", "D3 x MW2+, TK(D3)"],
        "warmonger": ["2 x AP4+/AT4+", "8 x AP4+/AT5+/AA5+", "AT5+/AA5+", "2 x MW2+, TK(D3)"],
    }
    assert [each for each in printed[profile] if each not in shown] == []


@rule("epic.imperator.hellstorm")
@pytest.mark.parametrize(("faces", "templates", "markers"), [([1, 1, 1], 1, 1), ([1, 2, 4], 2, 2), ([6, 6, 6], 3, 5)])
def test_the_hellstorm_rolls_3d6_barrage_points(table, faces, templates, markers):
    titan, mob = table.blue("imperator", at=(40, 60)), table.orange("warband", at=(100, 60))
    ready(table, titan, 3)
    table.dice(barrage_points=faces)
    table.fire(mob)
    assert f"{sum(faces)}BP, {templates} template" in table.text
    assert table.markers(mob) == markers


@rule("epic.imperator.plasma")
def test_the_plasma_annihilator_fires_d3_titan_killers_every_turn(table):
    titan, gargant = table.blue("imperator", at=(40, 60)), table.orange("great-gargant", at=(100, 60), shields=0)
    ready(table, titan, 2, "advance")
    table.dice(shots=3, hits_on=[2, 1, 6], killer_damage=[3, 2])
    table.fire(gargant, bonus="none")
    assert table.damage(gargant) == 5
    table.next_turn()
    assert isinstance(ready(table, titan, 2), Shoot)


def bonuses(table):
    """On the last roll to hit."""
    return [each.label for each in table.rolls("hits on")[-1].modifiers if each.label in ("Sensorium", "Lysander")]


@rule("epic.sensorium")
@pytest.mark.parametrize("profile", ["imperator", "warmonger"])
def test_the_sensorium_helps_every_section_against_one_formation_a_turn(table, profile):
    titan = table.blue(profile, at=(40, 60))
    first, second = (table.orange({"buggy": 6}, at=(68, y)) for y in (48, 72))
    for index, target, expected in [(2, first, ["Sensorium"]), (1, second, []), (0, first, ["Sensorium"])]:
        ready(table, titan, index) if index == 2 else table.order(table.sections(titan)[index], "sustained")
        table.fire(target)
        assert bonuses(table) == expected
    assert table.rolls("Heavy bolter AP5+, hits on 3+")
    table.next_turn()
    ready(table, titan, 2)
    table.fire(second)
    assert bonuses(table) == ["Sensorium"]


@rule("epic.sensorium")
def test_it_may_be_saved_and_does_not_help_against_others_under_a_barrage(table):
    titan = table.blue("imperator", at=(40, 60))
    marked, beside = (table.orange({"boyz": 2}, spots=[(x, 58.5), (x, 61.5)]) for x in (100, 103))
    ready(table, titan, 2)
    table.fire(beside, bonus="none")
    table.adjust(beside, markers=0)
    table.order(table.sections(titan)[3], "sustained")
    table.fire(marked)
    assert [roll.text[-2:] for roll in table.rolls("Barrage on")] == ["2+", "3+"]


LOAD = ("barrage-missile",) * 3 + ("harpoon-missile",) * 2 + ("vortex-missile",) * 2 + ("warp-missile",)


@rule("epic.warmonger.doomstrike")
def test_eight_missiles_are_chosen_before_the_battle(table):
    titan = table.blue("warmonger", at=(40, 60))
    table.start("arming")
    assert [option.label.split()[0] for option in table.decision.options] == ["Barrage", "Harpoon", "Vortex", "Warp"]
    assert "8" in table.refusal(table.answer, Shares({"warp-missile": 9})).text
    table.answer(Shares({"warp-missile": 5, "vortex-missile": 3}))
    assert len(table.get(table.units(table.sections(titan)[3])[0], Magazine).missiles) == 8


@rule("epic.warmonger.doomstrike")
def test_two_missiles_a_turn_each_fired_once(table):
    titan, reaver = table.blue("warmonger", at=(20, 60), missiles=LOAD), table.orange("reaver", at=(170, 60))
    behind = table.orange({"rhino": 1}, at=(4, 60))
    ready(table, titan, 3)
    assert "arc" in table.refusal(table.fire, behind).text
    assert "one of those" in table.refusal(table.fire, reaver, first="warp-missile", second="warp-missile").text
    assert "barrages" in table.refusal(table.fire, reaver, first="barrage-missile", second="vortex-missile").text
    table.dice(hits_on=[2, 2], killer_damage=[2, 3])
    table.fire(reaver, first="warp-missile", second="harpoon-missile")
    assert (table.damage(reaver), table.shields(reaver)) == (2, 1), "only the Warp missile passes shields"
    assert len(table.get(table.units(table.sections(titan)[3])[0], Magazine).missiles) == 6


@rule("epic.warmonger.doomstrike")
@pytest.mark.parametrize(
    ("missile", "second", "points", "markers"),
    [("barrage-missile", "none", 10, 3), ("barrage-missile", "same", 20, 5), ("vortex-missile", "same", 6, 2)],
)
def test_like_barrage_missiles_pool_their_points(table, missile, second, points, markers):
    titan, mob = table.blue("warmonger", at=(20, 60), missiles=LOAD), table.orange("warband", at=(160, 60))
    table.terrain("building", at=(100, 60), size=(10, 80), height=30)
    ready(table, titan, 3)
    table.fire(mob, first=missile, second=second)
    assert f"{points}BP" in table.text
    assert table.markers(mob) == markers


@pytest.fixture
def warmonger(table):
    titan = table.blue("warmonger", at=(40, 60))
    return titan, table.blue("lysander", aboard=table.sections(titan)[1]), table.orange("tank-company", at=(85, 60))


def mark(table, lysander, target):
    table.other_dice(1)
    table.order(lysander, "advance")
    table.drag((62, 75))
    table.fire(target)


@rule("epic.warmonger.lysander")
@pytest.mark.parametrize("first", ["warmonger", "reaver"])
def test_the_lysanders_target_gives_one_legion_formation_plus_one(table, warmonger, first):
    titan, lysander, tanks = warmonger
    reaver, guard = table.blue("reaver", at=(40, 30)), table.blue({"leman-russ": 2}, at=(40, 95))
    mark(table, lysander, tanks)
    table.declare(titan, "sustained")
    _, carapace, left, _ = table.sections(titan)
    if first == "warmonger":
        shots = [(guard, []), (left, ["Lysander"]), (reaver, []), (carapace, ["Lysander"])]
    else:
        shots = [(reaver, ["Lysander"]), (left, ["Sensorium"])]
    for shooter, expected in shots:
        table.order(shooter, "sustained")
        table.fire(tanks)
        assert bonuses(table) == expected


@rule("epic.warmonger.lysander")
def test_it_does_not_add_to_the_sensorium(table, warmonger):
    titan, lysander, tanks = warmonger
    ready(table, titan, 2)
    table.fire(tanks)
    mark(table, lysander, tanks)
    table.order(table.sections(titan)[1], "sustained")
    table.fire(tanks)
    assert bonuses(table) == ["Sensorium"]


@rule("epic.warmonger.lysander")
def test_it_may_stay_on_its_pad_but_cannot_shoot_from_there(table, warmonger):
    _, lysander, _ = warmonger
    assert table.activate(lysander).check(Pick("sustained")).text == "It must move to launch."
    table.pick("stand-down")
    assert table.get(table.units(lysander)[0], Aboard)
    assert table.markers(lysander) == 0
    sheet = profile_of(table.world, table.units(lysander)[0])
    assert (sheet.speed, sheet.armour, sheet.cc, sheet.ff) == (40, 5, 6, 6)
    assert {"skimmer", "scout", "infiltrator"} <= set(sheet.abilities)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        pytest.param(
            {"profile": "lysander", "aboard": "Final Sanction"},
            "only one launch pad",
            marks=rule("epic.warmonger.lysander"),
        ),
        pytest.param(
            {"profile": "warmonger", "at": (20, 112), "missiles": LOAD[1:]},
            "takes 8",
            marks=rule("epic.warmonger.doomstrike"),
        ),
        pytest.param(
            {"profile": "hydras", "aboard": "Final Sanction"}, "all infantry", marks=rule("epic.passengers.fire")
        ),
    ],
)
def test_an_army_is_checked(entry, cause):
    setup = shipped("epic-warmonger")
    blue, orange = setup.scenario.armies
    armies = replace(blue, units=(*blue.units, Entry(name="Extra", **entry))), orange
    (problem,) = RULESET.problems(replace(setup, scenario=replace(setup.scenario, armies=armies, mission=None)))
    assert cause in problem.cause
