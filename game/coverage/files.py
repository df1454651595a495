"""A free table in a file. Like a save it is one sealed line of JSON that holds its own profiles."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from game.content.errors import ContentError
from game.content.formats.documents import version_fault
from game.content.formats.schemas import convert
from game.content.formats.text import read_text, write_atomically
from game.content.paths import user_dir
from game.coverage.table import FreeTable
from game.engine.ruleset import RuleSet
from game.engine.world import Snapshot, component_types
from game.saves.document import blame_at, is_intact, sealed, stored_setup
from game.saves.files import first_record, is_json
from game.saves.journal import newest_first

TABLE_FORMAT = "titanfield-table"
TABLE_VERSION = 1


class _File(Struct, frozen=True):
    format: str
    version: int
    ruleset: str
    scenario: Any
    profiles: Any
    entities: dict[str, list[Any]]


def tables_dir() -> Path:
    return user_dir() / "tables"


def list_tables() -> list[Path]:
    """Newest first."""
    return [path for _, path in newest_first(tables_dir(), "[!.]*")]


def write_table(path: Path | str, table: FreeTable) -> None:
    """Raises ContentError on disk trouble, and then any earlier file of that name is untouched."""
    entities: dict[str, list[Any]] = {}
    for (entity, _), component in table.world.snapshot().items():
        entities.setdefault(entity, []).append(component)
    record = _File(TABLE_FORMAT, TABLE_VERSION, table.ruleset.id, table.setup.scenario, table.setup.profiles, entities)
    write_atomically(Path(path), sealed(record))


def is_table(text: str) -> bool:
    """Whether a file's text claims to be a table."""
    return is_json(text) and f'"format":"{TABLE_FORMAT}"' in "".join(text.split())


def read_table(path: Path | str, rulesets: Mapping[str, RuleSet]) -> FreeTable:
    """Raises ContentError, naming the file, the place and the cause."""
    path = Path(path)
    text = read_text(path)
    record, rest = first_record(text, path) if is_json(text) else (None, "")
    if not isinstance(record, dict) or record.get("format") != TABLE_FORMAT:
        raise ContentError("this is not a saved coverage table", path)
    if cause := version_fault(record.get("version"), TABLE_VERSION):
        raise ContentError(cause, path, ("version",))
    if rest or not is_intact(record):
        raise ContentError("the table is damaged: its contents no longer match their checksum", path)
    file = convert(record, _File, blame_at(path))
    ruleset, setup = stored_setup(file.ruleset, file.scenario, file.profiles, path, rulesets)
    kinds = component_types()
    snapshot: Snapshot = {}
    for entity, components in file.entities.items():
        for index, plain in enumerate(components):
            tag, here = plain.get("is") if isinstance(plain, dict) else None, blame_at(path, "entities", entity, index)
            if not isinstance(tag, str) or tag not in kinds:
                raise here((), f"unknown component '{tag}'; the table may need a newer Titanfield")
            snapshot[entity, tag] = convert(plain, kinds[tag], here)
    table = FreeTable(ruleset, setup, snapshot)
    try:
        ruleset.pieces(table.world)
        table.problems()
    except Exception as error:
        raise ContentError(f"the table cannot be laid out ({type(error).__name__}: {error})", path) from error
    return table
