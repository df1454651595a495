"""Files of version 1 must open for ever. Add to the samples, and never change what they hold."""

from collections import defaultdict
from pathlib import Path

import pytest
from msgspec import inspect

from game import catalog
from game.content.formats.fields import inside, keys_of, type_of, unwrapped
from game.content.scenarios import scenario_schema

SAMPLES = Path(__file__).parent / "versions"


def vocabulary(kind, place, found):
    """The keys of each table, and the words that each choice takes, by where they stand in a file."""
    kind, _ = unwrapped(kind)
    if isinstance(kind, inspect.LiteralType):
        found[place].update(map(str, kind.values))
    elif isinstance(kind, inspect.StructType):
        for key in keys_of(kind):
            found[place].add(key)
            vocabulary(inside(kind, key), f"{place}.{key}", found)
    elif isinstance(kind, inspect.DictType | inspect.TupleType | inspect.CollectionType):
        vocabulary(inside(kind, 0), place, found)
    return found


def vocabulary_of(ruleset):
    found = vocabulary(type_of(scenario_schema(ruleset)), "scenario", defaultdict(set))
    found["options"] = {switch.id for switch in ruleset.switches}
    found["terrain"] = set(ruleset.terrain_heights)
    return vocabulary(type_of(ruleset.profiles_schema), "profiles", found)


@pytest.mark.parametrize("name", ["titans", "epic", "siege", "fleet"])
def test_every_key_and_choice_of_version_1_is_still_read(name):
    now = vocabulary_of(catalog.rulesets()[name])
    rows = [line.split() for line in (SAMPLES / "keys-1.txt").read_text().splitlines()]
    promised = [(place, word) for ruleset, place, *words in rows if ruleset in (name, "all") for word in words]
    assert len(promised) > 100
    assert [(place, word) for place, word in promised if word not in now[place]] == []


def test_a_version_1_scenario_with_its_own_profiles_starts():
    setup = catalog.load(SAMPLES / "scenario-1.toml")
    assert setup.scenario.table.size == (72, 48)
    assert setup.scenario.armies[0].units[0].weapons == {"left-arm": "sun-lance"}
    assert setup.profiles.weapons["sun-lance"].strength == 12
    assert catalog.new_battle(setup, 0).decision


def test_a_version_1_scenario_with_a_picture_starts():
    setup = catalog.load(SAMPLES / "scenario-with-picture-1.toml")
    assert setup.scenario.table.picture.box == (12, 6, 24, 18)
    assert [feature.kind for feature in setup.scenario.terrain] == ["partition", "door", "doorway"]
    assert catalog.new_battle(setup, 0).decision
