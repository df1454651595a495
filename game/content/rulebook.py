"""The in-game rulebook: every rule that the log or a refusal may cite."""

from functools import cache
from pathlib import Path

from msgspec import Struct

from game.content.formats.documents import Document
from game.content.formats.schemas import convert
from game.content.paths import assets_dir
from game.engine.setup import Origin, Record

RULEBOOK_FORMAT = "titanfield-rulebook"
RULEBOOK_VERSION = 1


class Rule(Struct, frozen=True):
    id: str
    title: str
    text: str
    origin: Origin


class _Entry(Record, frozen=True, kw_only=True):
    title: str
    text: str
    origin: Origin


def rulebook() -> dict[str, Rule]:
    return read_rulebook(assets_dir() / "rulebook")


@cache
def read_rulebook(folder: Path) -> dict[str, Rule]:
    rules: dict[str, Rule] = {}
    for path in sorted(folder.glob("*.toml"), key=lambda path: path.stem):
        document = Document(path)
        for rule in rules_in(document):
            if rules.setdefault(rule.id, rule) is not rule:
                raise document.blame((rule.id,), "another rulebook file already has this id")
    return rules


def rules_in(document: Document) -> list[Rule]:
    document.expect(RULEBOOK_FORMAT, RULEBOOK_VERSION)
    entries = convert(document.body(), dict[str, _Entry], document.blame)
    return [Rule(rule, entry.title, entry.text.strip(), entry.origin) for rule, entry in entries.items()]
