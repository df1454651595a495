"""A damaged file gives a clear error, or else it can be played."""

import json
import tomllib
from random import Random

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from game import catalog
from game.content.armies import ArmyList
from game.content.errors import ContentError
from game.content.folders import house_rules_dir
from game.content.formats.fields import plain
from game.content.house import forget_house_files
from game.content.names import plain_lines, plain_text
from game.content.paths import maps_dir
from game.lab import simulation
from game.saves import Autosave, Game, latest_autosave, list_saves, saves_dir, write_save
from game.saves.document import sealed
from tests import toy
from tests.content.damage import damaged, scrambled

SCENARIOS = {"titans-duel": "titans", "epic-mirror": "units", "siege-outpost": "models", "fleet-patrol": "ships"}
HEAD = {"format": "titanfield-profiles", "version": 1}


def versions(data, seed, count):
    """As TOML: mostly with one value damaged, and sometimes with its bytes scrambled."""
    random = Random(seed)
    for number in range(count):
        yield (
            tomli_w.dumps(damaged(data, random)[0]).encode()
            if number % 4
            else scrambled(tomli_w.dumps(data).encode(), random)
        )


def assert_clear(error, path):
    text = str(error)
    assert text.startswith(str(path)), text
    assert text == plain_lines(text)
    assert "Error:" not in text, text


def assert_plays(setup):
    result = simulation.play(catalog.new_battle(setup, 1), ("random", "random"), stop_after=4)
    assert not result.errors, result.trace


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenarios(name, tmp_path):
    path, refused = tmp_path / "mine.toml", 0
    for raw in versions(tomllib.loads((maps_dir() / f"{name}.toml").read_text()), name, 20):
        path.write_bytes(raw)
        try:
            assert_plays(catalog.load(path))
        except ContentError as error:
            assert_clear(error, path)
            refused += 1
    assert 0 < refused < 20


@pytest.mark.parametrize("name", SCENARIOS)
def test_armies(name, tmp_path):
    setup, path = catalog.load(name), tmp_path / "mine.toml"
    units = tuple(replace(unit, at=None) for unit in setup.scenario.armies[0].units[:4])
    catalog.store_army(ArmyList(ruleset=setup.scenario.ruleset, name="Mine", units=units), path)
    for raw in versions(tomllib.loads(path.read_text()), name, 14):
        path.write_bytes(raw)
        try:
            army = catalog.load_army(path)
            assert_plays(catalog.with_army(setup, 0, army, blame=lambda place, cause: ContentError(cause, path, place)))
        except ContentError as error:
            assert_clear(error, path)


@pytest.mark.parametrize(("name", "table"), SCENARIOS.items())
def test_house_rules(name, table):
    setup, path = catalog.load(name), house_rules_dir() / "mine.toml"
    used = {unit.profile for unit in setup.scenario.armies[0].units}
    entries = {key: entry for key, entry in plain(setup.profiles)[table].items() if key in used}
    path.parent.mkdir(parents=True)
    for raw in versions(HEAD | {"ruleset": setup.scenario.ruleset, table: entries}, name, 10):
        path.write_bytes(raw)
        forget_house_files()
        rules = catalog.house_rules(())
        assert len(rules.files) + len(rules.faults) == 1
        for fault in rules.faults:
            assert_clear(fault, path)
        if rules.files:
            assert_plays(catalog.load(name))


@pytest.mark.parametrize("kind", ["save", "autosave"])
def test_saves_even_when_sealed_again(kind, with_toy):
    battle, random = toy.battle(), Random(kind)
    autosave = Autosave(battle, None)
    for _ in range(4):
        autosave.update()
        simulation.play(battle, ("random", "random"), stop_after=2)
    write_save(saves_dir() / "mine.json", battle, None)
    path = autosave.path if kind == "autosave" else saves_dir() / "mine.json"
    whole = path.read_bytes()
    records = [
        {key: value for key, value in json.loads(line).items() if key != "checksum"} for line in whole.splitlines()
    ]
    for number in range(60):
        changed = damaged(records, random, lambda place: 1 < len(place) < 5)[0]
        path.write_bytes(b"".join(map(sealed, changed)) if number % 2 else scrambled(whole, random))
        assert (len(list_saves()), latest_autosave() is None) in ((1, False), (1, True))
        try:
            loaded = catalog.load(path)
        except ContentError as error:
            assert str(error).startswith(str(path))
        else:
            assert isinstance(loaded, Game)
            assert number % 2 or not simulation.play(loaded.battle, ("random", "random"), stop_after=4).errors


NAMES = st.text(min_size=1, max_size=40).map(plain_text).filter(bool)
PLACES = st.none() | st.tuples(st.floats(-1000, 2000), st.floats(-1000, 2000))


@settings(max_examples=40)
@given(NAMES, st.text().map(plain_lines), st.lists(st.tuples(NAMES, PLACES, st.floats(-360, 360)), max_size=3))
def test_whatever_is_written_reads_back_the_same(name, notes, rows):
    entry = catalog.rulesets()["fleet"].unit_schema
    units = tuple(entry(profile="lunar", name=label, at=at, facing=facing) for label, at, facing in rows)
    army = ArmyList(ruleset="fleet", name=name, notes=notes, units=units)
    assert catalog.load_army(catalog.store_army(army)) == army
    scenario = catalog.load_draft(maps_dir() / "fleet-patrol.toml").scenario
    scenario = replace(scenario, title=name, blurb=notes, armies=(replace(scenario.armies[0], units=units),) * 2)
    assert catalog.load_draft(catalog.store_scenario(scenario)).scenario == scenario
