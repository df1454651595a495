"""From plain data to a rule set's profiles, whoever wrote them."""

from collections.abc import Iterator, Mapping
from typing import Any

from game.content.errors import KeyPath, unknown
from game.content.formats.fields import Tables, references, type_of
from game.content.formats.schemas import Blame, convert
from game.engine.ruleset import RuleSet
from game.engine.setup import Problem

PROFILES_FORMAT = "titanfield-profiles"
PROFILES_VERSION = 1
Key = tuple[str, str]  # a table of the profiles, and an id in it


def profiles_from(book: dict[str, Any], ruleset: RuleSet, blame: Blame) -> Any:
    """The ids are checked first, because the schema's own check of them cannot say where they stand."""
    for problem in dangling(book, ruleset.profiles_schema, book):
        raise blame(problem.place, problem.cause)
    return convert(book, ruleset.profiles_schema, blame)


def dangling(value: Any, schema: Any, book: Mapping[str, Any], place: KeyPath = ()) -> Iterator[Problem]:
    """Each id in the value that the profiles do not define."""
    for where, tables, name in references(value, type_of(schema), place):
        if not defining(book, tables, name):
            known = {key: entry for table in tables or book for key, entry in _entries(book, table).items()}
            kind = tables[0].removesuffix("s") if len(tables) == 1 else "profile"
            yield Problem(where, unknown(kind, name, known))


def defining(book: Mapping[str, Any], tables: Tables, name: str) -> Key | None:
    return next(((table, name) for table in tables or book if name in _entries(book, table)), None)


def _entries(book: Mapping[str, Any], table: str) -> Mapping[str, Any]:
    entries = book.get(table)
    return entries if isinstance(entries, dict) else {}
