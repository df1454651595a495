from functools import cache
from random import Random

import pytest
from msgspec.structs import replace

from game import catalog
from game.content.armies import ArmyList
from game.content.rulebook import rulebook
from game.engine.hooks.recruiting import Amount, OneOf
from game.ui.armies.bench import Bench, Terms
from game.ui.armies.poses import Pose

HOSTS = {"titans": "titans-duel", "epic": "epic-mirror", "siege": "siege-night", "fleet": "fleet-patrol"}
NAMES = ('Gork\'s "Fist"', "Évêque \\ 1", "第一", "a = [b]", "con", "../up", "x" * 80, "Twin", "Twin", "")
host = cache(catalog.load_setup)


def bench_of(ruleset, *profiles, **more):
    army = ArmyList(ruleset=ruleset, name="Host", **more)
    bench = Bench(catalog.store_army(army), army, [host(HOSTS[ruleset])])
    for profile in profiles:
        bench.add(next(offer.unit for offer in bench.offers if offer.unit.profile == profile))
    return bench


def settings(bench, number=0):
    found = bench.recruiting.settings(bench.yard, bench.units[number], bench.units)
    return {f"{setting.heading}: {setting.label}".removeprefix(": "): setting for setting in found}


def labels(bench, name):
    return [variant.label for variant in settings(bench)[name].variants]


def choose(bench, name, label, number=0):
    bench.change(number, next(it.unit for it in settings(bench, number)[name].variants if it.label == label))


def edit_at_random(bench, random):
    number, roll = random.randrange(len(bench.units) or 1), random.random()
    if roll < 0.25 or not bench.units:
        bench.add(random.choice(bench.offers).unit)
    elif roll < 0.45:
        rename = lambda: bench.change(number, replace(bench.units[number], name=random.choice(NAMES)))  # noqa: E731
        others = (lambda: bench.remove(number), lambda: bench.copy(number), lambda: bench.move(number, 1), bench.undo)
        random.choice((rename, lambda: bench.rename(random.choice(NAMES)), *others))()
    elif found := [it for it in settings(bench, number).values() if getattr(it, "variants", True)]:
        setting = random.choice(found)
        assert not setting.rule or setting.rule in rulebook()
        if isinstance(setting, OneOf):
            bench.change(number, random.choice(setting.variants).unit)
        elif isinstance(setting, Amount):
            bench.change(number, setting.changed(random.choice((setting.low, setting.high, setting.value))))
        else:
            bench.change(number, setting.flipped)


@pytest.mark.parametrize("ruleset", HOSTS)
def test_whatever_the_builder_writes_reads_back_the_same_and_undo_leads_home(ruleset, home):
    bench, random = bench_of(ruleset), Random(ruleset)
    for _ in range(50):
        edit_at_random(bench, random)
        assert (bench.unsaved, catalog.load_army(bench.path)) == ("", bench.army)
    assert list((home / "armies").iterdir()) == [bench.path]
    assert [Pose(bench.ruleset, bench.yard, unit).card.title for unit in bench.units] == [it.name for it in bench.units]
    while bench.undos:
        bench.undo()
    assert catalog.load_army(home / "armies" / "host.toml") == ArmyList(ruleset=ruleset, name="Host")


def test_a_titan_is_offered_only_what_its_race_class_and_mounts_allow():
    bench = bench_of("titans", "reaver")
    arm, carapace = labels(bench, "Weapons: Right arm"), labels(bench, "Weapons: Carapace")
    assert "Titan powerfist" in set(arm) - set(carapace)
    assert not {"Quake cannon", "Pulse laser", "Krak missile"} & set(arm)
    assert labels(bench, "Crew: Ballistic Skill") == ["BS 4", "BS 5", "BS 6"]
    assert "Weapons: Rear carapace" not in settings(bench)
    choose(bench, "Hull: Class", "Class 4b")
    choose(bench, "Weapons: Rear carapace", "Turbo-laser")
    choose(bench, "Crew: Ballistic Skill", "BS 5")
    assert bench.points == 1550 + 360 + 340 + 280 + 210 + 4 * 150
    choose(bench, "Hull: Class", "Class 4a")
    assert (bench.units[0].weapons, bench.breaches) == ({}, [])
    choose(bench, "Hull: Race", "Eldar")
    assert (bench.units[0].profile, labels(bench, "Crew: Ballistic Skill")[-1]) == ("phantom", "BS 7")


def test_a_dreadnought_pays_for_a_third_gun_and_a_field():
    bench = bench_of("titans", "marine-dreadnought")
    choose(bench, "Weapons: Left shoulder", "Lascannon")
    choose(bench, "Equipment: Field", "Powerfield")
    assert bench.points == 115 + 45 + 10 + (100 + 45) + 50


def test_a_siege_squad_pays_for_each_model_and_overfills_its_transport():
    bench = bench_of("siege", "tactical", "rhino")
    choose(bench, "Transport", "Rhino")
    bench.change(0, settings(bench)["1. Marine: Models"].changed(9))
    choose(bench, "Joined by", "Captain")
    assert bench.costs[0] == 175 + 2 * 14 + 90
    assert [breach.cause for breach in bench.breaches] == ["Rhino has 10 places, and the unit needs 13."]
    bench.change(1, replace(bench.units[1], name="Mule"))
    assert bench.units[0].aboard == "Mule"
    bench.remove(1)
    assert (bench.units[0].aboard, bench.breaches) == ("", [])


@pytest.mark.parametrize(("ruleset", "profile"), [("titans", "warhound"), ("fleet", "retribution")])
def test_a_size_of_game_binds_only_once_it_is_agreed(ruleset, profile):
    bench = bench_of(ruleset, profile)
    bench.judge(Terms(), 300)
    assert not bench.breaches
    bench.judge(Terms(capped=True))
    assert "over" in bench.breaches[0].cause


def test_an_armys_own_profiles_are_on_offer():
    cutter = replace(host("fleet-patrol").profiles.ships["sword"], name="Cutter", points=7)
    assert bench_of("fleet", "cutter", profiles={"ships": {"cutter": cutter}}).points == 7


@pytest.mark.parametrize("ruleset", HOSTS)
def test_a_unit_whose_profile_has_gone_is_named_and_can_be_removed(ruleset):
    bench = bench_of(ruleset, units=(catalog.rulesets()[ruleset].unit_schema(profile="gone", name="Ghost"),))
    assert (bench.costs, bench.breaches[0].unit) == ([None], 0)
    assert "'gone'" in bench.breaches[0].cause
    bench.remove(0)
    assert not bench.breaches


def test_a_siege_squad_grows_only_as_far_as_a_file_may_hold():
    bench = bench_of("siege", "tactical")
    for row in (1, 2):
        models = settings(bench)[f"{row}. Marine: Models"]
        bench.change(0, models.changed(models.high))
    assert (sum(row.count for row in bench.units[0].members), bench.unsaved) == (100, "")
    assert "More models: Another kind" not in settings(bench)
