"""What can be played. This is the only module that names the rule sets."""

from collections.abc import Mapping
from pathlib import Path
from secrets import randbelow
from typing import Any

from msgspec.structs import replace

from game.bots.players import HUMAN, levels
from game.content.armies import ArmyList, blamer, enlisted, read_army, unknown_ids, write_army
from game.content.documents import Document
from game.content.errors import ContentError, KeyPath, unknown
from game.content.folders import Listing, armies_dir, file_for, listing, scenarios_dir
from game.content.paths import maps_dir
from game.content.scenarios import (
    check_setup,
    draft_from,
    problems_of,
    read_scenario,
    refuse,
    setup_from,
    write_scenario,
)
from game.content.schemas import Blame
from game.content.text import read_text
from game.coverage import FreeTable, is_table, read_table
from game.engine.battle import Battle
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDES, Problem, Scenario, Setup
from game.rules import epic, fleet, siege, titans
from game.saves import Game
from game.saves.files import game_from, is_json

__all__ = [
    "Game",
    "army_problems",
    "check_players",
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
    "with_army",
    "with_options",
]

_RULESETS: tuple[RuleSet, ...] = (titans.RULESET, epic.RULESET, siege.RULESET, fleet.RULESET)


def rulesets() -> dict[str, RuleSet]:
    return {ruleset.id: ruleset for ruleset in _RULESETS}


def shipped() -> list[Setup]:
    return [read_scenario(path, rulesets()) for path in _shipped_files().values()]


def load(source: str | Path) -> Setup | Game:
    """A shipped scenario's id, or else a scenario file, a save or an autosave, told apart by what is in it."""
    path, text = _read(source)
    if is_table(text):
        raise ContentError("this is a coverage table, not a battle: open it with `titanfield table`", path)
    return game_from(text, path, rulesets()) if is_json(text) else setup_from(Document(path, text), rulesets())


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
    path = files.get(source, Path(source)) if isinstance(source, str) else source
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


def load_army(source: str | Path) -> ArmyList[Any]:
    return read_army(Path(source), rulesets())


def store_army(army: ArmyList[Any], path: Path | None = None) -> Path:
    """By default it goes in the player's folder, in place of any army of the same name."""
    path = path or file_for(armies_dir(), army.name)
    write_army(path, army, rulesets())
    return path


def store_scenario(scenario: Scenario[Any, Any], path: Path | None = None) -> Path:
    """By default it goes in the player's folder, in place of any scenario of the same id."""
    path = path or file_for(scenarios_dir(), scenario.id)
    write_scenario(path, scenario, rulesets())
    return path


def with_army(setup: Setup, side: int, army: ArmyList[Any], check: bool = True, blame: Blame | None = None) -> Setup:
    """The army takes a side's place, and is deployed. Without `check`, only unknown ids raise ContentError."""
    ruleset, blame_army = rulesets()[setup.scenario.ruleset], blame or blamer(army)
    if army.ruleset != ruleset.id:
        raise blame_army(("ruleset",), f"this army is for {army.ruleset}, and the scenario is for {ruleset.id}")
    refuse(list(unknown_ids(ruleset, army)), blame_army)
    changed = enlisted(ruleset, setup, side, army)
    armies = list(changed.scenario.armies)
    armies[side] = replace(armies[side], units=tuple(ruleset.deployed(changed, side)))
    changed = replace(changed, scenario=replace(changed.scenario, armies=tuple(armies)))

    def blame_either(place: KeyPath, cause: str) -> ContentError:
        is_own = place[:2] == ("armies", side)
        return blame_army(place[2:], cause) if is_own else ContentError(cause, setup.scenario.id, place)

    if check:
        check_setup(ruleset, changed, blame_either)
    return changed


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
    loaded = load(source)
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
