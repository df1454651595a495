"""A battle as plain data, and back. Tags name the types, so a save can neither run code nor notice a renamed class."""

import json
from collections.abc import Mapping
from datetime import datetime
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from game.content.errors import ContentError, KeyPath, unknown
from game.content.formats.documents import version_fault
from game.content.formats.schemas import Blame, convert
from game.content.names import plain_text
from game.content.scenarios import scenario_schema
from game.engine.battle import Battle
from game.engine.components import Clock
from game.engine.history import History
from game.engine.ruleset import RuleSet
from game.engine.setup import Setup
from game.engine.world import Change, component_types
from game.saves.migrations import Plain, migrated, newest_version

SAVE_FORMAT = "titanfield-save"
JOURNAL_FORMAT = "titanfield-journal"
Players = tuple[str, str]


class Game(Struct, frozen=True):
    """A battle, and who was playing it if it comes from a save."""

    battle: Battle
    players: Players | None = None


class SaveInfo(Struct, frozen=True):
    """A file that is too damaged to describe has its own name for a title, and round 0."""

    path: Path
    title: str
    round: int
    finished: bool
    modified: datetime


class Summary(Struct, frozen=True):
    """What a list of saves shows, stored so that listing need not load them."""

    title: str
    round: int
    finished: bool

    @classmethod
    def of(cls, battle: Battle) -> "Summary":
        return cls(battle.setup.scenario.title, battle.world.the(Clock).round, battle.outcome is not None)

    def info(self, path: Path, modified: float) -> SaveInfo:
        return SaveInfo(path, plain_text(self.title), self.round, self.finished, datetime.fromtimestamp(modified))


class _Save(Struct, frozen=True):
    format: str
    version: int
    summary: Summary
    ruleset: str
    seed: int
    players: Players | None
    scenario: Any
    profiles: Any
    history: History


def encode(battle: Battle, players: Players | None, format_name: str) -> bytes:
    scenario, profiles = battle.setup.scenario, battle.setup.profiles
    head = format_name, newest_version(), Summary.of(battle), battle.ruleset.id
    return sealed(_Save(*head, battle.seed, players, scenario, profiles, battle.history))


def sealed(record: Struct) -> bytes:
    """One line of JSON, whose last key is a checksum of the others. It is ASCII, which no editor can mistake."""
    body = _spelt(msgspec.json.decode(msgspec.json.encode(record)))
    return b'%s,"checksum":"%s"}\n' % (body[:-1], _checksum(body).encode())


def is_intact(record: Any) -> bool:
    if not isinstance(record, dict):
        return False
    contents = {key: value for key, value in record.items() if key != "checksum"}
    return record.get("checksum") == _checksum(_spelt(contents))


def check_head(record: Any, path: Path) -> None:
    if not isinstance(record, dict) or record.get("format") not in (SAVE_FORMAT, JOURNAL_FORMAT):
        raise ContentError("this is JSON, but not a Titanfield save", path)
    if cause := version_fault(record.get("version"), newest_version()):
        raise ContentError(cause, path, ("version",))
    if not is_intact(record):
        raise ContentError("the save is damaged: its contents no longer match their checksum", path)


def blame_at(path: Path, *within: str | int) -> Blame:
    return lambda place, cause: ContentError(cause, path, (*within, *place))


def stored_setup(
    name: str, scenario: Any, profiles: Any, path: Path, rulesets: Mapping[str, RuleSet]
) -> tuple[RuleSet, Setup]:
    """From the `ruleset`, `scenario` and `profiles` that a save and a coverage table both hold."""
    if name not in rulesets:
        raise ContentError(unknown("rule set", name, rulesets), path, ("ruleset",))
    ruleset = rulesets[name]
    return ruleset, Setup(
        convert(scenario, scenario_schema(ruleset), blame_at(path, "scenario")),
        convert(profiles, ruleset.profiles_schema, blame_at(path, "profiles")),
    )


def decode(record: Plain, path: Path, rulesets: Mapping[str, RuleSet]) -> Game:
    save = convert(migrated(record), _Save, blame_at(path))
    ruleset, setup = stored_setup(save.ruleset, save.scenario, save.profiles, path, rulesets)
    _check_marks(save.history, blame_at(path, "history", "marks"))
    _revive_components(save.history, blame_at(path, "history", "events"))
    try:
        return Game(Battle(ruleset, setup, save.seed, history=save.history), save.players)
    except Exception as error:
        raise ContentError(f"the battle cannot be resumed ({type(error).__name__}: {error})", path) from error


def _spelt(record: Plain) -> bytes:
    """The checksum is of this one spelling, so re-indenting a save is harmless. The standard library's is stable."""
    return json.dumps(record, separators=(",", ":"), check_circular=False).encode()


def _checksum(body: bytes) -> str:
    return sha256(body).hexdigest()[:32]


def _check_marks(history: History, blame: Blame) -> None:
    places = [(mark.tape, mark.events) for mark in history.marks]
    bounded = [(0, 0), *places, (len(history.tape), len(history.events))]
    if not places or places[0][0] or any(a > c or b > d for (a, b), (c, d) in pairwise(bounded)):
        raise blame((), "the save is damaged: its checkpoints do not fit its history")


def _revive_components(history: History, blame: Blame) -> None:
    kinds = component_types()

    def revived(change: Change, place: KeyPath) -> Change:
        tag = change.to.get("is") if isinstance(change.to, dict) else change.to
        if not isinstance(tag, str) or tag not in kinds:
            raise blame(place, f"unknown component '{tag}'; the save may need a newer Titanfield")
        if isinstance(change.to, str):
            return change
        return Change(change.entity, convert(change.to, kinds[tag], lambda at, cause: blame((*place, *at), cause)))

    for number, event in enumerate(history.events):
        if event.changes:
            changes = (revived(change, (number, "changes", index)) for index, change in enumerate(event.changes))
            history.events[number] = replace(event, changes=tuple(changes))
