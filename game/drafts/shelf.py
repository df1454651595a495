"""Where drafts come from and go: new ones, the player's scenarios, and the copies that keep unsaved work."""

import re
from itertools import count
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from game import catalog
from game.content.armies import ArmyList, army_of
from game.content.errors import ContentError, disk_error
from game.content.folders import Listing, scenarios_dir, unused_file
from game.content.formats.writing import keep_if_commented
from game.content.paths import maps_dir
from game.content.profiles import load_profiles
from game.content.scenarios import SCENARIO_FORMAT
from game.dice.streams import side_stream
from game.drafts.draft import Draft, deployed
from game.engine.hooks.drafting import Plan
from game.engine.ruleset import RuleSet
from game.engine.setup import SCENARIO_VERSION, SIDE_NAMES, SIDES, Army, Scenario, Setup, Table
from game.saves.journal import newest_first
from game.slices import finished

UNTITLED = "Untitled scenario"
# Hidden from the list of scenarios, but in their folder, so that any file which a scenario names is still beside it.
_BACKUP = re.compile(r"\.draft-\d+(?:\.(.+\.toml))?\.toml", re.IGNORECASE)


class Work:
    """A draft, with the `file` that it is saved in, if it has one yet, and the `backup` of what is not saved."""

    def __init__(self, draft: Draft, file: Path | None = None, backup: Path | None = None) -> None:
        self.draft, self.file, self.backup = draft, file, backup
        self.notice = ""  # about the latest save
        self._saved = None if backup else draft.scenario
        self._kept, self._id = draft.scenario, draft.scenario.id

    @property
    def is_changed(self) -> bool:
        return self.draft.scenario != self._saved

    def keep(self) -> None:
        """Back up whatever is unsaved. Raises ContentError on disk trouble."""
        scenario = self.draft.scenario
        if scenario is self._kept:
            return
        if self.is_changed:
            self.backup = catalog.store_scenario(replace(scenario, id=self._id), self.backup or self._unused_backup())
        else:
            self.discard_backup()
        self._kept = scenario

    def save(self, as_copy: bool = False) -> Path:
        """A new file is named after the title, and never replaces another."""
        scenario, file = self.draft.scenario, None if as_copy else self.file
        name = self._id
        if file is None:
            file = unused_file(scenarios_dir(), scenario.title)
            name = file.stem
        self.notice = keep_if_commented(file)
        self.file, self._id = catalog.store_scenario(replace(scenario, id=name), file), name
        self._saved = self._kept = scenario
        self.discard_backup()
        return file

    def discard_backup(self) -> None:
        if self.backup:
            discard(self.backup)
        self.backup = None

    def _unused_backup(self) -> Path:
        ending = f".{self.file.name}.toml" if self.file else ".toml"
        return next(path for n in count(1) if not (path := scenarios_dir() / f".draft-{n}{ending}").exists())


def bare(ruleset: RuleSet, points: int) -> Setup:
    """An empty table that suits this many points, with no armies and no zones yet."""
    drafting, (width, depth) = ruleset.drafting, ruleset.drafting.table_for(points)
    blue, orange = (Army[Any](name=name, zone=(0, 0, width, depth), units=()) for name in SIDE_NAMES)
    scenario: Plan = Scenario(
        format=SCENARIO_FORMAT,  # type: ignore[arg-type]
        version=SCENARIO_VERSION,
        id="untitled",
        ruleset=ruleset.id,
        title=UNTITLED,
        rounds=drafting.rounds,
        table=Table(width=width, depth=depth, theme=drafting.themes[-1]),  # type: ignore[arg-type]
        mission=drafting.mission_for(points),
        armies=(blue, orange),
    )
    return Setup(scenario, load_profiles(ruleset))


def shipped(ruleset: RuleSet) -> list[Setup]:
    """Unchecked, which is quicker; and one that house rules have made illegal can still be edited."""
    return [catalog.load_draft(path) for path in sorted(maps_dir().glob(f"{ruleset.id}-*.toml"))]


def new_work(ruleset: RuleSet) -> Work:
    """An open table with the armies of the rule set's smallest scenario, so that it can be played at once."""
    own = shipped(ruleset)
    setup = bare(ruleset, ruleset.drafting.totals[len(ruleset.drafting.totals) // 2])
    if not ruleset.drafting.fortress:
        setup = replace(setup, scenario=replace(setup.scenario, mission=None))
    setup = replace(setup, scenario=ruleset.drafting.ground_plan(setup, side_stream("new")))
    if own:
        model = min(own, key=lambda each: sum(len(army.units) for army in each.scenario.armies))
        armies = tuple(replace(model.scenario.armies[side], zone=setup.scenario.armies[side].zone) for side in SIDES)
        setup = finished(deployed(ruleset, replace(setup, scenario=replace(setup.scenario, armies=armies)), SIDES))
    return Work(Draft(setup, loose=True))


def copy_of(setup: Setup, loose: bool = False) -> Work:
    """To change a shipped scenario, or a quick battle."""
    return Work(Draft(setup, loose))


def open_work(path: Path) -> Work:
    """One of the player's scenarios, or a backup."""
    draft, backup = Draft(catalog.load_draft(path)), _BACKUP.fullmatch(path.name)
    return Work(draft, path.with_name(backup[1]) if backup[1] else None, path) if backup else Work(draft, path)


def backups() -> Listing[Setup]:
    """Unsaved drafts, newest first."""
    found: Listing[Setup] = Listing({}, [])
    for _, path in newest_first(scenarios_dir(), ".draft-*.toml"):
        try:
            found.good[path] = catalog.load_draft(path)
        except ContentError as error:
            found.faults.append(error)
    return found


def discard(backup: Path) -> None:
    try:
        backup.unlink(missing_ok=True)
    except OSError as error:
        raise disk_error("deleted", backup, error) from None


def armies_on_offer(ruleset: RuleSet) -> list[tuple[str, ArmyList[Any]]]:
    """The player's own, then each of a shipped scenario, with that scenario's title."""
    found = [("", army) for army in catalog.own_armies().good.values() if army.ruleset == ruleset.id]
    return found + [(it.scenario.title, army_of(ruleset, it, side)) for it in shipped(ruleset) for side in SIDES]
