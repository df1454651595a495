"""A rule set's profiles and tables: its files of assets merged, then house rules, then a scenario's own."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from game.content.errors import ContentError, KeyPath
from game.content.formats.documents import Document
from game.content.formats.fields import inside, keys_of, plain, type_of
from game.content.formats.schemas import Blame, convert
from game.content.house import Amended, amended, files_for, laid_over
from game.content.paths import assets_dir
from game.content.profile_data import PROFILES_FORMAT, PROFILES_VERSION, profiles_from
from game.content.spelling import respelt
from game.engine.ruleset import RuleSet
from game.engine.setup import OwnProfiles


def load_profiles(ruleset: RuleSet) -> Any:
    """Those in force: the shipped ones, under the player's house rules."""
    return under_house_rules(ruleset).profiles


def shipped_profiles(ruleset: RuleSet) -> Any:
    return read_profiles(assets_dir() / ruleset.id, ruleset)


def under_house_rules(ruleset: RuleSet) -> Amended:
    return _amended(assets_dir() / ruleset.id, ruleset, files_for(ruleset))


@lru_cache(maxsize=16)
def _amended(folder: Path, ruleset: RuleSet, documents: tuple[Document, ...]) -> Amended:
    return amended(ruleset, read_profiles(folder, ruleset), documents)


@cache
def read_profiles(folder: Path, ruleset: RuleSet) -> Any:
    documents = [Document(path) for path in sorted(folder.glob("*.toml"))]
    if not documents:
        raise ContentError(f"there are no profiles for '{ruleset.id}' here; reinstall the game", folder)
    book = _merged(documents)
    return convert(book, ruleset.profiles_schema, lambda place, cause: _holder(documents, place).blame(place, cause))


def check_profiles(document: Document, ruleset: RuleSet) -> None:
    """Check one file as a house rule, beside the others that are in force."""
    document.expect(PROFILES_FORMAT, PROFILES_VERSION)
    others = [it for it in under_house_rules(ruleset).files if it.path.resolve() != document.path.resolve()]
    documents = sorted([*others, document], key=lambda it: it.path.stem.casefold())
    laid_over(ruleset, shipped_profiles(ruleset), documents, document)


def respelt_own(ruleset: RuleSet, own: OwnProfiles, blame: Blame) -> OwnProfiles:
    tidy: OwnProfiles = respelt(own, ruleset.profiles_schema, ruleset.length_unit, _within_profiles(blame))
    return tidy


def with_own(ruleset: RuleSet, profiles: Any, own: OwnProfiles, blame: Blame) -> Any:
    """The profiles with a scenario's or an army's own entries, each in place of any of the same id."""
    if not own:
        return profiles
    merged, schema = plain(profiles), type_of(ruleset.profiles_schema)
    for table, entries in plain(own).items():
        if isinstance(entries, dict) and isinstance(merged.get(table), dict):
            for name, entry in entries.items():
                labelled = isinstance(entry, dict) and "origin" in keys_of(inside(inside(schema, table), name))
                merged[table][name] = {"origin": "house", **entry} if labelled else entry
        else:
            merged[table] = entries
    return profiles_from(merged, ruleset, _within_profiles(blame))


def _within_profiles(blame: Blame) -> Blame:
    return lambda place, cause: blame(("profiles", *place), cause)


def _merged(documents: Sequence[Document]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for document in documents:
        document.expect(PROFILES_FORMAT, PROFILES_VERSION)
        for name, value in document.body().items():
            if name not in merged:
                merged[name] = value
                continue
            both_tables = isinstance(value, dict) and isinstance(merged[name], dict)
            clashes = [(name, key) for key in value if key in merged[name]] if both_tables else [(name,)]
            if clashes:
                raise document.blame(clashes[0], f"already defined in {_holder(documents, clashes[0]).path.name}")
            merged[name] = merged[name] | value
    return merged


def _holder(documents: Sequence[Document], place: KeyPath) -> Document:
    return max(documents, key=lambda document: document.depth(place))
