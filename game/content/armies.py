"""Army lists: reading and writing them, and putting one into a scenario."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Generic

import msgspec
from msgspec import Meta, field
from msgspec.structs import force_setattr, replace

from game.content.errors import ContentError, unknown
from game.content.formats.documents import Document
from game.content.formats.fields import (
    Reference,
    inside,
    keys_of,
    plain,
    references,
    tables_named,
    type_of,
    with_references,
)
from game.content.formats.schemas import Blame, convert
from game.content.formats.text import write_atomically
from game.content.formats.writing import as_toml
from game.content.profile_data import Key, dangling, defining
from game.content.profiles import load_profiles, with_own
from game.content.scenarios import record_from, ruleset_of
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDE_NAMES, Label, OwnProfiles, Problem, Prose, Record, Setup, U, Word
from game.limits import MOST_UNITS

ARMY_FORMAT = "titanfield-army"
ARMY_VERSION = 1


class ArmyList(Record, Generic[U], frozen=True, kw_only=True):
    """It may be a draft that breaks the rules. Entries of `profiles` may be given as the rule set's own records."""

    ruleset: Word
    name: Label
    notes: Prose = ""
    units: Annotated[tuple[U, ...], Meta(max_length=MOST_UNITS)] = ()
    profiles: OwnProfiles = field(default_factory=dict)

    def __post_init__(self) -> None:
        force_setattr(self, "profiles", plain(self.profiles))


def read_army(path: Path, rulesets: Mapping[str, RuleSet]) -> ArmyList[Any]:
    return army_from(Document(path), rulesets)


def army_from(document: Document, rulesets: Mapping[str, RuleSet]) -> ArmyList[Any]:
    """Checks its keys and values, but not the rules, so that a draft can be reopened."""
    document.expect(ARMY_FORMAT, ARMY_VERSION)
    ruleset = ruleset_of(document, rulesets)
    schema: type[ArmyList[Any]] = ArmyList[ruleset.unit_schema]  # type: ignore[name-defined]
    army = record_from(document.body(), schema, ruleset, document.blame)
    tables = _army_tables(ruleset)
    for table in (table for table in army.profiles if table not in tables):
        cause = f"{unknown('table', table, tables)} (the rules' own charts are changed by house rules)"
        raise document.blame(("profiles", table), cause)
    army_profiles(ruleset, army, document.blame)
    return army


def write_army(path: Path, army: ArmyList[Any], rulesets: Mapping[str, RuleSet]) -> None:
    """Raises ContentError, and writes nothing, if the file would not open again."""
    text = as_toml(path, {"format": ARMY_FORMAT, "version": ARMY_VERSION, **plain(army)})
    army_from(Document(path, text), rulesets)
    write_atomically(path, text.encode())


def army_profiles(ruleset: RuleSet, army: ArmyList[Any], blame: Blame | None = None) -> Any:
    """The profiles in force, with the army's own laid over them."""
    return with_own(ruleset, load_profiles(ruleset), army.profiles, blame or blamer(army))


def blamer(army: ArmyList[Any]) -> Blame:
    """For an army that is not from a file."""
    return lambda place, cause: ContentError(cause, army.name, place)


def unknown_ids(ruleset: RuleSet, army: ArmyList[Any], profiles: Any = None) -> Iterator[Problem]:
    """The profiles default to those in force."""
    book = plain(with_own(ruleset, profiles or load_profiles(ruleset), army.profiles, blamer(army)))
    for number, unit in enumerate(army.units):
        yield from dangling(plain(unit), ruleset.unit_schema, book, ("units", number))


def enlisted(ruleset: RuleSet, setup: Setup, side: int, army: ArmyList[Any]) -> Setup:
    """The setup with this army, not yet deployed, in a side's place. The other side's profiles are untouched."""
    schema, present = type_of(ruleset.profiles_schema), plain(setup.profiles)
    book = plain(with_own(ruleset, setup.profiles, army.profiles, blamer(army)))
    units, unit_type = plain(army.units), type_of(tuple[ruleset.unit_schema, ...])  # type: ignore[name-defined]

    def find(reference: Reference) -> Key | None:
        return defining(army.profiles, *reference[1:]) or defining(book, *reference[1:])

    needs = _needs(book, schema, list(filter(None, map(find, references(units, unit_type)))), find)
    new_ids = _new_ids(book, present, needs, SIDE_NAMES[side].lower())

    def renamed(reference: Reference) -> str:
        key = find(reference)
        return new_ids.get(key, key[1]) if key else reference[2]

    added: OwnProfiles = {}
    for table, name in needs:
        if (table, name) in new_ids or name not in present.get(table, ()):
            entry = with_references(book[table][name], inside(inside(schema, table), name), renamed)
            added.setdefault(table, {})[new_ids.get((table, name), name)] = entry
    entries = [convert(unit, ruleset.unit_schema, blamer(army)) for unit in with_references(units, unit_type, renamed)]
    armies = list(setup.scenario.armies)
    armies[side] = replace(armies[side], name=army.name, units=tuple(entries))
    own = setup.scenario.profiles
    own = own | {table: own.get(table, {}) | entries for table, entries in added.items()}
    scenario = replace(setup.scenario, armies=tuple(armies), profiles=own)
    joined = Setup(scenario, with_own(ruleset, setup.profiles, added, blamer(army)))
    return _without_leavings(ruleset, joined, setup.scenario.armies[side].units) if setup.scenario.profiles else joined


def army_of(ruleset: RuleSet, setup: Setup, side: int) -> ArmyList[Any]:
    """A side's army as a list of its own, with those of the scenario's profiles that it needs."""
    army = setup.scenario.armies[side]
    used = _used(ruleset, plain(setup.profiles), army.units) if setup.scenario.profiles else set()
    profiles = {
        table: kept
        for table, entries in setup.scenario.profiles.items()
        if isinstance(entries, dict) and (kept := {name: it for name, it in entries.items() if (table, name) in used})
    }
    units = tuple(map(ruleset.recruiting.unplaced, army.units))
    return ArmyList(ruleset=ruleset.id, name=army.name, units=units, profiles=profiles)


def _without_leavings(ruleset: RuleSet, setup: Setup, gone: Sequence[Any]) -> Setup:
    """Without the entries that only these units used. One that changes a usual profile is the scenario's, and stays."""
    book, usual, own = plain(setup.profiles), plain(load_profiles(ruleset)), setup.scenario.profiles
    theirs = {(table, name) for table, name in _used(ruleset, book, gone) if name not in usual[table]}
    others = [(table, name) for table in _army_tables(ruleset) for name in book[table] if (table, name) not in theirs]
    leavings = theirs - _used(ruleset, book, [unit for army in setup.scenario.armies for unit in army.units], others)
    if not leavings:
        return setup

    def tidied(tables: OwnProfiles) -> OwnProfiles:
        return tables | {
            table: {name: it for name, it in tables[table].items() if (table, name) not in leavings}
            for table in tables.keys() & {table for table, _ in leavings}
        }

    scenario = replace(setup.scenario, profiles={table: it for table, it in tidied(own).items() if it != {}})
    return Setup(scenario, msgspec.convert(tidied(book), ruleset.profiles_schema))


def _used(ruleset: RuleSet, book: Mapping[str, Any], units: Sequence[Any], also: Sequence[Key] = ()) -> set[Key]:
    """All the entries that these units, and these entries, lead to."""

    def find(reference: Reference) -> Key | None:
        return defining(book, *reference[1:])

    named = references(plain(units), type_of(tuple[ruleset.unit_schema, ...]))  # type: ignore[name-defined]
    return set(_needs(book, type_of(ruleset.profiles_schema), [*filter(None, map(find, named)), *also], find))


def _army_tables(ruleset: RuleSet) -> list[str]:
    """Those that its units can lead to."""
    schema = type_of(ruleset.profiles_schema)
    tables, kinds = list[str](), [type_of(ruleset.unit_schema)]
    while kinds:
        for named in tables_named(kinds.pop()):
            new = [table for table in named or keys_of(schema) if table not in tables]
            tables += new
            kinds += [inside(schema, table) for table in new]
    return tables


def _needs(
    book: Mapping[str, Any], schema: Any, wanted: list[Key], find: Callable[[Reference], Key | None]
) -> dict[Key, list[Key]]:
    """These entries and all that they lead to, each with those that it names."""
    needs: dict[Key, list[Key]] = {}
    while wanted:
        table, name = key = wanted.pop()
        if key not in needs:
            named = references(book[table][name], inside(inside(schema, table), name))
            needs[key] = list(filter(None, map(find, named)))
            wanted += needs[key]
    return dict(sorted(needs.items()))


def _new_ids(
    book: Mapping[str, Any], present: Mapping[str, Any], needs: Mapping[Key, list[Key]], suffix: str
) -> dict[Key, str]:
    """For each entry that the setup already has in another form, or that leads to one."""
    held = [key for key in needs if key[1] in present.get(key[0], ())]
    clashing = {(table, name) for table, name in held if present[table][name] != book[table][name]}
    # A unit's `profile` may be in any of several tables, so a new id must not shadow one in another table either.
    clashing |= {key for key in needs if key not in held and defining(present, (), key[1])}
    while more := {key for key in held if key not in clashing and clashing.intersection(needs[key])}:
        clashing |= more
    taken = {name for entries in book.values() if isinstance(entries, dict) for name in entries}
    new_ids = {}
    for key in sorted(clashing):
        names = (f"{key[1]}-{suffix}{f'-{number}' * (number > 1)}" for number in count(1))
        new_ids[key] = next(name for name in names if name not in taken)
        taken.add(new_ids[key])
    return new_ids
