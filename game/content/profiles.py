"""A rule set's profiles and tables: every TOML file in its folder of assets, merged."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from game.content.documents import Document
from game.content.errors import ContentError, KeyPath
from game.content.fields import inside, keys_of, plain, type_of
from game.content.paths import assets_dir
from game.content.schemas import Blame, convert
from game.engine.ruleset import RuleSet
from game.engine.setup import OwnProfiles

PROFILES_FORMAT = "titanfield-profiles"
PROFILES_VERSION = 1


def load_profiles(ruleset: RuleSet) -> Any:
    return read_profiles(assets_dir() / ruleset.id, ruleset)


@cache
def read_profiles(folder: Path, ruleset: RuleSet) -> Any:
    documents = [Document(path) for path in sorted(folder.glob("*.toml"))]
    if not documents:
        raise ContentError(f"there are no profiles for '{ruleset.id}' here; reinstall the game", folder)
    return _convert(documents, _merged(documents), ruleset)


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
    return convert(merged, ruleset.profiles_schema, lambda place, cause: blame(("profiles", *place), cause))


def check_profiles(document: Document, ruleset: RuleSet) -> None:
    """Check one file as if it were in the rule set's folder, with its entries replacing those of the same id."""
    merged = _merged([Document(path) for path in sorted((assets_dir() / ruleset.id).glob("*.toml"))])
    for name, value in _merged([document]).items():
        both_tables = isinstance(value, dict) and isinstance(merged.get(name), dict)
        merged[name] = merged[name] | value if both_tables else value
    _convert([document], merged, ruleset)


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


def _convert(documents: Sequence[Document], merged: dict[str, Any], ruleset: RuleSet) -> Any:
    return convert(merged, ruleset.profiles_schema, lambda place, cause: _holder(documents, place).blame(place, cause))


def _holder(documents: Sequence[Document], place: KeyPath) -> Document:
    return max(documents, key=lambda document: document.depth(place))
