"""The `check` command: any file that the game reads, told apart by what is in it."""

import os
from pathlib import Path

from game import catalog
from game.content.armies import ARMY_FORMAT, army_from
from game.content.folders import house_rules_dir
from game.content.formats.documents import Document
from game.content.formats.text import read_text
from game.content.paths import SETTINGS_FORMAT
from game.content.profile_data import PROFILES_FORMAT
from game.content.profiles import check_profiles
from game.content.rulebook import RULEBOOK_FORMAT, rules_in
from game.content.scenarios import refuse, ruleset_of
from game.coverage import is_table
from game.engine.components import Clock, Footprint
from game.engine.ruleset import RuleSet
from game.engine.setup import Setup
from game.saves.files import is_json


def describe(source: str) -> str:
    """What the file is, if it is good. Raises ContentError if it is not."""
    path = Path(source)
    text = read_text(path) if os.path.isfile(source) else ""  # noqa: PTH113  (it never raises)
    if is_table(text):
        table = catalog.open_table(path)
        return (
            f"a good {table.ruleset.id} coverage table, with {len(table.ruleset.coverage.models(table.world))} models"
        )
    if text and not is_json(text):
        document = Document(path, text)
        if document.format == ARMY_FORMAT:
            army = army_from(document, catalog.rulesets())
            refuse(catalog.army_problems(army), document.blame)
            return (
                f"a good {army.ruleset} army, '{army.name}', with {len(army.units)} unit{'s' * (len(army.units) > 1)}"
            )
        if document.format == PROFILES_FORMAT:
            ruleset = _owner(document)
            check_profiles(document, ruleset)
            hint = "" if "ruleset" in document.data else f'; as a house rule it needs ruleset = "{ruleset.id}"'
            return f"good profiles for {ruleset.id}{hint}"
        if document.format == SETTINGS_FORMAT:
            return _settings(document)
        if document.format == RULEBOOK_FORMAT:
            return f"a good rulebook file, with {len(rules_in(document))} entries"
    loaded = catalog.load(source)
    if isinstance(loaded, Setup):
        catalog.open_battle(source, seed=0)
        return f"a good {loaded.scenario.ruleset} scenario, '{loaded.scenario.title}', with {models(loaded)} models"
    battle = loaded.battle
    state = "finished" if battle.outcome else f"in round {battle.world.the(Clock).round}"
    return f"a good save of '{battle.setup.scenario.title}', {state}. {battle.notice}".rstrip(". ")


def _settings(document: Document) -> str:
    from game.ui.settings import settings_from  # it brings pygame with it

    settings = settings_from(document)
    return (
        f"good settings: size {settings.scale}%, {settings.speed} speed, volume {settings.volume},"
        f" {settings.units} units, {len(settings.keys)} of the keys changed"
    )


def models(setup: Setup) -> int:
    return len(catalog.rulesets()[setup.scenario.ruleset].opening(setup).having(Footprint))


def _owner(document: Document) -> RuleSet:
    """A house rule must say. Any other file is known by its folder, or else by its tables."""
    rulesets = catalog.rulesets()
    if "ruleset" in document.data or document.path.resolve().parent == house_rules_dir().resolve():
        return ruleset_of(document, rulesets)
    return rulesets.get(document.path.resolve().parent.name) or max(
        rulesets.values(), key=lambda ruleset: len(document.data.keys() & ruleset.profiles_schema.__struct_fields__)
    )
