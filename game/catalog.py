"""What can be played. This is the only module that names the rule sets."""

import os
from collections.abc import Collection, Mapping
from functools import lru_cache
from pathlib import Path
from secrets import randbelow
from typing import Any

from msgspec.structs import replace

from game.bots.players import HUMAN, levels
from game.content.armies import ARMY_FORMAT, ArmyList, blamer, enlisted, read_army, unknown_ids, write_army
from game.content.errors import ContentError, KeyPath, unknown
from game.content.folders import Listing, armies_dir, confine, file_for, listing, scenarios_dir
from game.content.forces import settle
from game.content.formats.documents import Document
from game.content.formats.schemas import Blame
from game.content.formats.text import read_text
from game.content.house import HouseFile, HouseRules, entries_in, house_files
from game.content.names import word
from game.content.paths import maps_dir
from game.content.profiles import shipped_profiles, under_house_rules
from game.content.scenarios import (
    check_setup,
    draft_from,
    problems_of,
    read_scenario,
    refuse,
    ruleset_of,
    setup_from,
    write_scenario,
)
from game.coverage import FreeTable, is_table, read_table
from game.engine.battle import Battle
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDES, Problem, Scenario, Setup
from game.saves import Game
from game.saves.files import game_from, is_json
from game.slices import finished

__all__ = [
    "Game",
    "HouseRules",
    "army_file",
    "army_problems",
    "begun",
    "check_players",
    "house_rules",
    "load",
    "load_army",
    "load_draft",
    "load_setup",
    "new_battle",
    "new_seed",
    "open_battle",
    "open_table",
    "own_armies",
    "own_scenarios",
    "rulesets",
    "shipped",
    "store_army",
    "store_scenario",
    "with_armies",
    "with_army",
    "with_options",
]


def _installed() -> tuple[RuleSet, ...]:
    # Importing them takes as long as all the rest of starting up, and the menu needs none.
    from game.rules import epic, fleet, siege, titans

    return titans.RULESET, epic.RULESET, siege.RULESET, fleet.RULESET


def rulesets() -> dict[str, RuleSet]:
    return {ruleset.id: ruleset for ruleset in _installed()}


def shipped() -> list[Setup]:
    return [_shipped_setup(path)[0] for path in _shipped_files().values()]


def _shipped_setup(path: Path) -> tuple[Setup, ContentError | None]:
    """Without the house rules, and with the reason, if they make it illegal."""
    return _checked_under(tuple(house_files().good.values()), path)


@lru_cache(maxsize=64)
def _checked_under(files: tuple[Document, ...], path: Path) -> tuple[Setup, ContentError | None]:
    """The files are only the cache's key."""
    document = Document(path)
    try:
        return setup_from(document, rulesets()), None
    except ContentError as error:
        return setup_from(document, rulesets(), shipped_profiles(ruleset_of(document, rulesets()))), error


def house_rules(scenarios: Collection[str] | None = None) -> HouseRules:
    """It never raises for a player's file. Only these shipped scenarios are tried under them, by default all."""
    found = house_files()
    rules = HouseRules([], list(found.faults), [])
    for path, document in found.good.items():
        try:
            ruleset = ruleset_of(document, rulesets())
        except ContentError as error:
            rules.faults.append(error)
            continue
        amended = under_house_rules(ruleset)
        rules.faults.extend(fault for fault in amended.faults if fault.file == path)
        if document in amended.files:
            rules.files.append(HouseFile(path, ruleset, entries_in(document)))
    changed = tuple(f"{file.ruleset.id}-" for file in rules.files)
    for name, path in _shipped_files().items():
        if name.startswith(changed) and (scenarios is None or name in scenarios):
            setup, fault = _shipped_setup(path)
            rules.set_aside.extend([(setup, fault)] if fault else [])
    return rules


def load(source: str | Path) -> Setup | Game:
    """A shipped scenario's id, or else a scenario file, a save or an autosave, told apart by what is in it."""
    path, text = _read(source)
    if is_table(text):
        raise ContentError("this is a coverage table, not a battle: open it with `titanfield table`", path)
    if path in _shipped_files().values():
        return _shipped_setup(path)[0]
    if is_json(text):
        return game_from(text, path, rulesets())
    document = Document(path, text)
    if document.format == ARMY_FORMAT:
        raise ContentError("this is an army, not a battle: give it to a scenario with --blue or --orange", path)
    return setup_from(document, rulesets())


def open_table(source: str | Path) -> FreeTable:
    """A saved coverage table, or the position of anything that `load` reads."""
    path, text = _read(source)
    if is_table(text):
        return read_table(path, rulesets())
    loaded = load(source)
    if isinstance(loaded, Game):
        return FreeTable.from_battle(loaded.battle)
    return FreeTable.from_setup(rulesets()[loaded.scenario.ruleset], loaded)


def _read(source: str | Path) -> tuple[Path, str]:
    files = _shipped_files()
    path = files.get(word(source), Path(source)) if isinstance(source, str) else source
    try:
        return path, read_text(path)
    except ContentError as error:
        if error.cause.startswith("cannot be read") and str(source) == path.stem:
            raise ContentError(unknown("scenario or file", source, files)) from None
        raise


def load_setup(id_or_path: str | Path) -> Setup:
    """Of a save, the setup that it began from."""
    loaded = load(id_or_path)
    return loaded.battle.setup if isinstance(loaded, Game) else loaded


def with_options(setup: Setup, options: Mapping[str, bool]) -> Setup:
    """The setup with these switches changed. Raises ContentError if that makes it illegal."""
    scenario = replace(setup.scenario, options={**setup.scenario.options, **options})
    changed = replace(setup, scenario=scenario)
    check_setup(rulesets()[scenario.ruleset], changed, lambda place, cause: ContentError(cause, scenario.id, place))
    return changed


def own_armies() -> Listing[ArmyList[Any]]:
    """The player's armies, drafts included."""
    return listing(armies_dir(), lambda path: read_army(path, rulesets()))


def own_scenarios(drafts: bool = False) -> Listing[Setup]:
    """The player's scenarios. One that breaks a rule is a fault, unless `drafts` are wanted."""
    return listing(scenarios_dir(), load_draft if drafts else lambda path: read_scenario(path, rulesets()))


def load_draft(path: Path) -> Setup:
    return draft_from(Document(path), rulesets())


def army_file(source: str | Path) -> Path:
    """A path, or else the name of an army in the player's folder."""
    if isinstance(source, Path) or os.path.lexists(source) or "/" in source or source.lower().endswith(".toml"):
        return Path(source)
    stored = own_armies()
    for path, army in stored.good.items():
        if word(source) in (word(path.stem), word(army.name)):
            return path
    for fault in stored.faults:
        if word(source) == word(Path(fault.file).stem):
            raise fault
    raise ContentError(unknown("army or file", source, [path.stem for path in stored.good]))


def load_army(source: str | Path) -> ArmyList[Any]:
    return read_army(army_file(source), rulesets())


def store_army(army: ArmyList[Any], path: Path | None = None) -> Path:
    """By default it goes in the player's folder, in place of any army of the same name."""
    path = path or file_for(armies_dir(), army.name)
    confine(path, armies_dir())
    write_army(path, army, rulesets())
    return path


def store_scenario(scenario: Scenario[Any, Any], path: Path | None = None) -> Path:
    """By default it goes in the player's folder, in place of any scenario of the same id."""
    path = path or file_for(scenarios_dir(), scenario.id)
    confine(path, scenarios_dir())
    write_scenario(path, scenario, rulesets())
    return path


def with_army(setup: Setup, side: int, army: ArmyList[Any], check: bool = True, blame: Blame | None = None) -> Setup:
    """The army takes a side's place, and is deployed. Without `check`, only unknown ids raise ContentError."""
    return with_armies(setup, {side: (army, blame or blamer(army))}, check)


def with_armies(
    setup: Setup, armies: Mapping[int, tuple[ArmyList[Any], Blame]], check: bool = True, agreed: bool = False
) -> Setup:
    """The rules are checked once all are in, as one need not suit the army that another replaces.

    If `agreed`, the scenario's points and the other limits that players may agree give way to the armies.
    """
    ruleset, problems = rulesets()[setup.scenario.ruleset], list[Problem]()
    for side, (army, blame) in sorted(armies.items(), reverse=True):  # a besieger deploys round the defender
        if army.ruleset != ruleset.id:
            raise blame(("ruleset",), f"this army is for {army.ruleset}, and the scenario is for {ruleset.id}")
        refuse(list(unknown_ids(ruleset, army, setup.profiles)), blame)
        setup = enlisted(ruleset, setup, side, army)
        fielded = finished(settle(ruleset, ruleset.recruiting.agree(setup, side, None) if agreed else setup, side))
        setup = fielded.setup
        problems += [it for it in fielded.problems if it.place[:2] == ("armies", side)]

    def traced(place: KeyPath, cause: str) -> ContentError:
        own = next((blame for side, (_, blame) in armies.items() if place[:2] == ("armies", side)), None)
        return own(place[2:], cause) if own else ContentError(cause, setup.scenario.id, place)

    if check:
        refuse(problems, traced)  # a unit that found no room would otherwise be blamed for having no place
        check_setup(ruleset, setup, traced)
    return setup


def army_problems(army: ArmyList[Any]) -> list[Problem]:
    """What is wrong with its units in any scenario. Limits that a scenario sets, such as points, are not counted."""
    ruleset = rulesets()[army.ruleset]
    if not army.units:
        return [Problem(("units",), "an army needs at least one unit")]
    if problems := list(unknown_ids(ruleset, army)):
        return problems
    drafts = (load_draft(path) for name, path in _shipped_files().items() if name.startswith(f"{ruleset.id}-"))
    roomiest = max(drafts, key=lambda setup: setup.scenario.table.width * setup.scenario.table.depth)
    options = {switch.id: True for switch in ruleset.switches}
    host = replace(roomiest, scenario=replace(roomiest.scenario, options=options))
    verdicts = []
    for side in SIDES:
        found = problems_of(ruleset, with_army(host, side, army, check=False))
        own = [it for it in found if it.place[:3] == ("armies", side, "units") and it.place[3:]]
        verdicts.append([replace(it, place=it.place[2:]) for it in own if it.place[-1] != "at"])
        if not verdicts[-1]:
            break
    return min(verdicts, key=len)


def new_seed() -> int:
    return randbelow(10**9)


def new_battle(setup: Setup, seed: int | None = None) -> Battle:
    return Battle(rulesets()[setup.scenario.ruleset], setup, new_seed() if seed is None else seed)


def open_battle(source: str | Path, seed: int | None = None) -> Game:
    """A scenario starts with this seed, or a fresh one. A save always resumes with its own."""
    return begun(load(source), seed, source)


def begun(loaded: Setup | Game, seed: int | None, source: str | Path) -> Game:
    if isinstance(loaded, Game):
        return loaded
    try:
        return Game(new_battle(loaded, seed))
    except Exception as error:
        raise ContentError(f"the battle cannot start ({type(error).__name__}: {error})", source) from error


def check_players(ruleset: RuleSet, players: tuple[str, ...], humans: bool = True) -> None:
    known = (HUMAN, *levels(ruleset)) if humans else levels(ruleset)
    for player in players:
        if player not in known:
            kind = "player" if humans else "bot"
            raise ContentError(f"'{player}' is not a {kind} for {ruleset.id}; choose from {', '.join(known)}")


def _shipped_files() -> dict[str, Path]:
    """Each is named after its scenario's id."""
    return {path.stem: path for path in sorted(maps_dir().glob("*.toml"), key=lambda path: path.stem)}
