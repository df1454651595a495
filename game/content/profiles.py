"""A rule set's profiles and tables: every TOML file in its folder of assets, merged."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from game.content.documents import Document
from game.content.errors import ContentError, KeyPath
from game.content.paths import assets_dir
from game.content.schemas import convert
from game.engine.ruleset import RuleSet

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
