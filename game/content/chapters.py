"""The rulebook as a reader sees it: in chapters by rule set, and searched by its words."""

from collections.abc import Collection, Iterable

from msgspec import Struct

from game.content.formats.documents import Document
from game.content.formats.schemas import convert
from game.content.paths import assets_dir
from game.content.rulebook import Rule, rulebook
from game.engine.setup import Origin

GENERAL = "game"  # the book of the rules that belong to no rule set
UNLISTED = "Other rules"
ORIGINS: dict[Origin, str] = {
    "supplement": "From the supplement",
    "base": "From the base rules",
    "ruling": "Our ruling, where the texts leave doubt",
    "original": "Original to Titanfield",
    "house": "A house rule",
}
_FORMAT, _VERSION = "titanfield-rulebook-contents", 1


class Chapter(Struct, frozen=True):
    book: str  # a rule set's id, or GENERAL
    title: str
    rules: tuple[Rule, ...]


def chapters(rulesets: Collection[str]) -> list[Chapter]:
    """Every rule is in exactly one."""
    document = Document(assets_dir() / "rulebook-contents.toml")
    document.expect(_FORMAT, _VERSION)
    contents = convert(document.body(), dict[str, dict[str, list[str]]], document.blame)
    homes = {start: (book, title) for book in contents for title, starts in contents[book].items() for start in starts}
    filed: dict[str, list[Rule]] = {start: [] for start in homes}
    for rule in rulebook().values():
        first = rule.id.partition(".")[0]
        start = max((each for each in homes if f"{rule.id}.".startswith(f"{each}.")), key=len, default=first)
        homes.setdefault(start, (first if first in rulesets else GENERAL, UNLISTED))
        filed.setdefault(start, []).append(rule)
    gathered: dict[tuple[str, str], list[Rule]] = {}
    for start, home in homes.items():
        gathered.setdefault(home, []).extend(filed[start])
    return [Chapter(book, title, tuple(rules)) for (book, title), rules in gathered.items() if rules]


def search(query: str, among: Iterable[Chapter], first: str = "") -> list[Rule]:
    """Rules that hold every word. Those of the book `first` lead, and then those with the words in their title."""
    words = query.casefold().split()
    found = [
        (chapter.book != first, not all(word in rule.title.casefold() for word in words), rule)
        for chapter in among
        for rule in chapter.rules
        if all(word in f"{rule.id} {rule.title} {rule.text} {ORIGINS[rule.origin]}".casefold() for word in words)
    ]
    return [rule for *_, rule in sorted(found, key=lambda each: each[:2])]
