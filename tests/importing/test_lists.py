from random import Random

import pytest

from game import catalog
from game.content.armies import army_profiles, blamer
from game.content.errors import ContentError
from game.slices import finished
from tests.importing.files import SCHEMAS, company, gun, hull, line, pick, roster, troop, zipped

SIEGE = catalog.rulesets()["siege"]


def rows(result, name):
    """Of a unit: the number of each kind of model, the model, and its weapons by name."""
    book = army_profiles(SIEGE, result.army)
    unit = next(unit for unit in result.army.units if unit.name == name)
    found = []
    for row in unit.models(book):
        model = book.models[row.model]
        weapons = [book.weapons[key] for key in (model.weapons if row.weapons is None else row.weapons)]
        found.append((row.count, model, weapons))
    return found


def warned(result, *words):
    return any(all(word in warning for word in words) for warning in result.warnings)


@pytest.mark.parametrize("schema", SCHEMAS)
def test_every_schema_gives_the_same_army(bring, schema):
    result = bring(roster(company(), schema))
    assert result.army == bring(roster(company())).army
    assert result.summary() | {"warnings": 0} == {
        "kind": "army", "ruleset": "siege", "points": 560, "models": 15, "warnings": 0
    }  # fmt: skip


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("schema", ["2.03", "json"])
def test_any_encoding_and_a_zip_give_the_same_army(bring, tmp_path, encoding, schema):
    clean = bring(roster(company()))
    data = roster(company(), schema).replace("\n", "\r\n").encode(encoding)
    assert bring(data) == bring(zipped(data, "../escaped.ros")) == clean
    assert not (tmp_path.parent / "escaped.ros").exists()


def test_units_have_their_own_points_stats_and_weapons(bring):
    result = bring(roster(company()))
    units = result.army.units
    assert list(zip((unit.name for unit in units), result.costs, strict=True)) == [
        ("Marshal Renée", 100), ("Line Squad", 150), ("Mule", 35), ("Strider", 95), ("Gun tank", 90), ("Gun tank 2", 90)
    ]  # fmt: skip
    assert (units[0].warlord, units[1].aboard) == (True, "Mule")
    ((_, marshal, (axe,)),) = rows(result, "Marshal Renée")
    assert (marshal.ws, marshal.wounds, marshal.save, marshal.invulnerable, marshal.rules) == (
        6,
        3,
        3,
        4,
        ("character",),
    )
    assert (axe.type, axe.strength, axe.ap, axe.rules) == ("melee", 5, 2, ("unwieldy",))
    squad = rows(result, "Line Squad")
    assert {(count, model.name, *(it.name for it in weapons)) for count, model, weapons in squad} == {
        (8, "Trooper", "Storm rifle"), (1, "Trooper", "Storm rifle", "Fusion gun"), (1, "Sergeant", "Storm rifle")
    }  # fmt: skip
    ((_, mule, weapons),) = rows(result, "Mule")
    assert (mule.kind, mule.armour, mule.capacity, mule.fire_points, weapons) == ("vehicle", (11, 11, 10), 10, 2, [])
    ((_, strider, (claw,)),) = rows(result, "Strider")
    assert (strider.kind, strider.strength, claw.multiplier) == ("walker", 6, 2)
    ((_, _, (cannon,)),) = rows(result, "Gun tank 2")
    assert (cannon.type, cannon.minimum, cannon.range, cannon.blast) == ("ordnance", 12, 48, 5)


def test_all_that_is_not_played_is_listed_and_kept_in_the_notes(bring, tmp_path):
    result = bring(roster(company()))
    assert warned(result, "Eternal Warrior", "Marshal Renée")
    assert all(warned(result, name) for name in ("Repair", "Pinning", "Night raid", "Fusion gun"))
    assert not any(warned(result, name) for name in ("Melta", "Unwieldy", "Independent", "Mirror"))
    result.store(tmp_path / "army.toml")
    stored = catalog.load_army(tmp_path / "army.toml")
    assert stored.notes.split("\n")[1:] == list(result.warnings)
    assert catalog.army_problems(stored) == []


@pytest.mark.parametrize(
    ("written", "played", "warning"),
    [
        ("Template|5|4|Assault 1", {"template": True, "strength": 5}, ""),
        ("Hellstorm|7|3|Heavy 1", {"template": True}, "Hellstorm"),
        ("36|D|2|Heavy 2, Twin-Linked", {"range": 36, "shots": 2, "rules": ("destroyer", "twin-linked")}, ""),
        ('72"|10/7/5|3/4*|Primary Weapon 6, Apocalyptic Blast', {"strength": 10, "ap": 3, "blast": 10}, "10/7/5"),
        ('60"|5|-|Heavy 3, Barrage, Blast (3")', {"ap": 7, "blast": 3, "rules": ("barrage",)}, ""),
        ('24"|4|Assault 2|5', {"type": "assault", "shots": 2, "ap": 5}, "swapped"),
        ('24"|4|5|Heavy 2D6', {"shots": 7}, "Heavy 7"),
        ("-|+ 2|4|Melee", {"type": "melee", "strength": 6}, ""),
        ("-|2x|2|Melee", {"multiplier": 2}, ""),
        ("|User||", {"type": "melee", "strength": 0}, ""),
    ],
)
def test_a_weapons_line(bring, written, played, warning):
    result = bring(roster([pick("Hero", troop("Hero"), pick("Relic", gun("Relic", written)))]))
    ((_, _, (weapon,)),) = rows(result, "Hero")
    assert {key: getattr(weapon, key) for key in played} == played
    assert warned(result, warning) if warning else not result.warnings


def test_sixth_editions_profile_types(bring):
    giant = line(
        "Colossus", "Walker (Super Heavy)", "WS,BS,S,Front,Side,Rear,I,A,Structure Points,Type,Pg,HP",
        "2|4|10|14|13|12|1|1|3|Super-heavy Walker|12|",
    )  # fmt: skip
    shields = line("Shields", "Wargear Item", "Description", "It has two void shields.")
    beast = line("Beast", "Monstrous Creature", "WS,BS,S,T,W,I,A,LD,Save,Pg", "3|3|9|6|4|2|3(4)|7|3+/5++|40")
    keep = line("Keep", "Building", "Armour Value,Hull Points,Transport Capacity,Fire Points", "14|4|20|4")
    jet = hull("Jet", "4|11|11|10|2|Flyer, Hover")
    units = [pick(it[0], it, shields) for it in (giant, beast, keep, jet)]
    result = bring(roster(units, "1.15", "Warhammer 40k 6th Ed", "another"))
    giant, beast, keep, jet = (rows(result, unit["name"])[0][1] for unit in units)
    assert (giant.kind, giant.wounds, giant.void_shields) == ("titan", 9, 2)
    assert (beast.attacks, beast.save, beast.invulnerable, "monstrous" in beast.rules) == (3, 3, 5, True)
    assert (keep.kind, keep.armour, keep.capacity) == ("building", (14, 14, 14), 20)
    assert (jet.kind, jet.rules) == ("flyer", ("hover",))
    assert catalog.army_problems(result.army) == []


def test_models_take_their_squads_profiles_or_a_stand_in(bring):
    mob = pick(
        "Mob", troop("Raider"), troop("Raider Chief", "Infantry|5|4|4|4|2|4|3|9|3+"),
        pick("Raiders", kind="model", number=5, points=32.5), pick("Raider Chief", kind="model", points=10.5),
        kind="unit",
    )  # fmt: skip
    strays = pick("Strays", pick("Stray", pick("Lasguns"), kind="model", number=3, points=12), kind="unit")
    result = bring(roster([mob, strays, pick("Trench line", points=50)]))
    assert [(count, model.wounds) for count, model, _ in rows(result, "Mob")] == [(5, 1), (1, 2)]
    assert (result.summary()["points"], result.summary()["models"]) == (105, 9)
    assert warned(result, "Stray has no profile") and warned(result, "Lasguns", "stand-in")
    assert warned(result, "Trench line", "50 points")


@pytest.mark.parametrize(
    ("game", "columns"),
    [
        ("Warhammer 40,000 9th Edition", "M,WS,BS,S,T,W,A,Ld,Save"),
        ("Warhammer 40,000 5th Edition", "Unit Type,WS,BS,S,T,W,I,A,Ld,Save"),
        ("The Horus Heresy", "Unit Type,Move,WS,BS,S,T,W,I,A,Ld,Save"),
        ("Mordheim", "WS,BS,S,T,W,I,A,Ld"),
    ],
)
def test_another_game_is_refused_by_name(bring, game, columns):
    profile = "Hero", "Unit", dict.fromkeys(columns.split(","), "4")
    with pytest.raises(ContentError, match=f"this list is for {game}"):
        bring(roster([pick("Hero", profile)], game=game, game_id="another"))


@pytest.mark.parametrize("side", [0, 1])
def test_an_imported_army_fights_a_whole_siege(bring, side):
    army = bring(roster(company())).army
    setup = catalog.with_armies(catalog.load_setup("siege-outpost"), {side: (army, blamer(army))})
    battle, stream = catalog.new_battle(setup, 3), Random(0)
    assert sum(entry.points for entry in SIEGE.roster(battle.world, side)) == 560
    while decision := battle.decision:
        battle.answer(finished(SIEGE.tactics["baseline"](battle.world, decision, stream)))
    assert battle.outcome
    assert any("Long cannon" in event.text for event in battle.history.events)


def test_no_characteristic_or_rack_of_missiles_is_dropped_in_silence(bring):
    hawk = line("Hawk", "Flyer", "BS,Front,Side,Rear,HP,Type,Agility,Pursuit,Pg", "4|11|11|10|3|Flyer|3|-|71")
    seats = line("Hawk", "Transport", "Capacity,Fire Points,Access Points", "6|None|One ramp")
    rack = pick("Darts x 4", gun("Dart", '60"|6|4|Heavy 1, One-shot, Rad-phage'))
    lance = line("Pike", "Weapon", "Range,Strength,AP,Type,Special Rules", '36"|8|2|Heavy 1|Lance, Rad-Phage, Blind')
    result = bring(roster([pick("Hawk", hawk, seats, rack, pick("Pike", lance), kind="model")]))
    assert all(warned(result, name, "not played") for name in ("Agility", "Access Points", "Blind"))
    assert not any(warned(result, name) for name in ("Pursuit", "Pg"))
    assert warned(result, "Darts x 4", "every turn")
    assert sum("rad-phage" in warning.lower() for warning in result.warnings) == 1
    assert "lance" in rows(result, "Hawk")[0][2][1].rules
