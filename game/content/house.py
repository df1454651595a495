"""House rules: the player's own files of profiles, laid over the shipped ones."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct, inspect

from game.content.errors import ContentError, KeyPath, unknown
from game.content.folders import Listing, Stamp, house_rules_dir, listing, stamp_of
from game.content.formats.documents import Document
from game.content.formats.fields import inside, keys_of, plain, type_of, unwrapped
from game.content.formats.schemas import Blame
from game.content.names import likeness, plain_text, word
from game.content.profile_data import PROFILES_FORMAT, PROFILES_VERSION, profiles_from
from game.content.spelling import respelt
from game.engine.ruleset import RuleSet
from game.engine.setup import Setup

_HEAD = ("format", "version", "ruleset")


class Amended(Struct, frozen=True):
    """A rule set's profiles under its house rules. A file with a fault is left out whole."""

    profiles: Any
    files: tuple[Document, ...]
    faults: tuple[ContentError, ...]


class HouseFile(Struct, frozen=True):
    path: Path
    ruleset: RuleSet
    entries: int


class HouseRules(Struct, frozen=True):
    """`set_aside` are the shipped scenarios that they would make illegal, which are played without them."""

    files: list[HouseFile]
    faults: list[ContentError]
    set_aside: list[tuple[Setup, ContentError]]

    def spare(self, setup: Setup) -> bool:
        """Whether this scenario is played without them."""
        return any(it.scenario.id == setup.scenario.id and it.profiles is setup.profiles for it, _ in self.set_aside)

    def applying_to(self, setup: Setup) -> list[str]:
        """The files' names."""
        files = () if self.spare(setup) else self.files
        return [plain_text(file.path.name) for file in files if file.ruleset.id == setup.scenario.ruleset]


def house_files() -> Listing[Document]:
    """Read afresh whenever one of them has changed."""
    return _house_files(house_rules_dir(), stamp_of(house_rules_dir()))


def forget_house_files() -> None:
    """For an edit that a coarse clock hides from `house_files`."""
    _house_files.cache_clear()


@lru_cache(maxsize=2)
def _house_files(folder: Path, stamp: Stamp) -> Listing[Document]:
    return listing(folder, _house_file)


def _house_file(path: Path) -> Document:
    document = Document(path)
    document.expect(PROFILES_FORMAT, PROFILES_VERSION)
    return document


def files_for(ruleset: RuleSet) -> tuple[Document, ...]:
    return tuple(it for it in house_files().good.values() if word(str(it.data.get("ruleset"))) == ruleset.id)


def amended(ruleset: RuleSet, shipped: Any, documents: Sequence[Document]) -> Amended:
    """Later files win. One may name what another adds, so each that fails is tried again after any that succeeds."""
    try:
        return Amended(laid_over(ruleset, shipped, documents), tuple(documents), ())
    except ContentError:
        pass
    profiles, accepted = shipped, list[Document]()
    while True:
        faults, before = [], len(accepted)
        for document in [each for each in documents if each not in accepted]:
            trial = [each for each in documents if each in accepted or each is document]
            try:
                profiles, accepted = laid_over(ruleset, shipped, trial, document), trial
            except ContentError as error:
                faults.append(error)
        if len(accepted) == before:
            return Amended(profiles, tuple(accepted), tuple(faults))


def laid_over(ruleset: RuleSet, shipped: Any, documents: Sequence[Document], suspect: Document | None = None) -> Any:
    """Raises ContentError. A fault in the whole is blamed on the `suspect`, or else on the last file."""
    if not documents:
        return shipped
    before, schema = plain(shipped), type_of(ruleset.profiles_schema)
    book = before
    for document in documents:
        changes = {key: value for key, value in document.data.items() if key not in _HEAD}
        book = _patched(book, changes, schema, (), document.blame)
        book = respelt(book, ruleset.profiles_schema, ruleset.length_unit, document.blame)
    blame = (suspect or documents[-1]).blame
    after = plain(profiles_from(book, ruleset, blame))
    for table, entries in after.items():
        for name, entry in entries.items() if isinstance(entries, dict) else ():
            old = before.get(table, {}).get(name)
            if entry != old and "origin" in keys_of(inside(inside(schema, table), name)):
                claimed = entry.get("origin") not in (None, "original", (old or {}).get("origin"))
                entry["origin"] = entry["origin"] if claimed else "house"
    return profiles_from(after, ruleset, blame)


def entries_in(document: Document) -> int:
    return sum(len(value) if isinstance(value, dict) else 1 for key, value in document.data.items() if key not in _HEAD)


def _patched(old: Any, new: Any, kind: inspect.Type, place: KeyPath, blame: Blame) -> Any:
    """A table changes only the keys that it gives, and anything else takes the old value's place."""
    if not isinstance(new, dict):
        return new
    if isinstance(old, list):
        rows = list(old)
        for key, value in new.items():
            index = _row(old, key, place, blame)
            rows[index] = _patched(old[index], value, inside(kind, index), (*place, key), blame)
        return rows
    table = dict(old) if isinstance(old, dict) else {}
    spellings, given = {likeness(key): key for key in (*table, *keys_of(kind))}, set()
    for written, value in new.items():
        key, here = spellings.get(likeness(written), word(written)), (*place, written)
        if key in given:
            raise blame(here, f"'{key}' is given twice, in different spellings")
        given.add(key)
        start = table.get(key)
        if isinstance(value, dict) and isinstance(unwrapped(kind)[0], inspect.DictType):
            start, value = _starting_point(table, key, value, here, blame)
        table[key] = _patched(start, value, inside(kind, key), here, blame)
    return table


def _starting_point(
    table: dict[str, Any], name: str, entry: dict[str, Any], place: KeyPath, blame: Blame
) -> tuple[Any, dict[str, Any]]:
    """An entry starts from the one of its id, or from the one that it is `like`, which may be "nothing"."""
    changes = {key: value for key, value in entry.items() if word(key) != "like"}
    model = next((word(str(value)) for key, value in entry.items() if word(key) == "like"), None)
    if model is None:
        if name not in table and "name" not in map(word, entry) and _has_names(table):
            raise blame(place, f"{unknown('id', name, table)} (a new entry needs a `name`)")
        return table.get(name), changes
    if model != "nothing" and model not in table:
        raise blame((*place, "like"), unknown("id", model, {**table, "nothing": None}))
    start = table.get(model)
    if isinstance(start, dict):
        start = {key: value for key, value in start.items() if key != "origin"}
    return start, changes


def _has_names(table: dict[str, Any]) -> bool:
    return any(isinstance(entry, dict) and "name" in entry for entry in table.values())


def _row(rows: list[Any], key: str, place: KeyPath, blame: Blame) -> int:
    """A row of a list is picked by its number, from 1, or by its `id` or `name`."""
    numbers = [str(number) for number in range(1, len(rows) + 1)]
    labels = [likeness(str(row.get("id", row.get("name", "")))) if isinstance(row, dict) else "" for row in rows]
    if key in numbers:
        return numbers.index(key)
    if key and labels.count(likeness(key)) == 1:
        return labels.index(likeness(key))
    if key and likeness(key) in labels:
        raise blame((*place, key), f"several rows are called '{key}': give its number, from 1 to {len(rows)}")
    raise blame((*place, key), f"{unknown('row', key, filter(None, labels))} (rows are numbered 1 to {len(rows)})")
