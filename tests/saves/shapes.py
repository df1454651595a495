"""What a save of today's version holds. `python -m tests.saves.shapes` stores it, with a sample of each rule set."""

import gzip
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import NODEFAULT, inspect

from game import catalog
from game.bots.players import decide
from game.engine.history import History
from game.engine.world import component_types
from game.saves import write_save
from game.saves.migrations import newest_version

SAMPLES = Path(__file__).parent / "versions"
SCENARIOS = "titans-dreadnoughts", "titans-duel", "epic-imperator", "siege-outpost", "fleet-patrol"
SAMPLE_ROUND = 3


def shapes():
    """A line for each stored field with its default, for each word of a choice, and for each phase and system."""
    lines = set()
    for ruleset in catalog.rulesets().values():
        turns = ruleset.turns
        lines |= {f"{ruleset.id} system {system.name}" for system in turns.interrupts}
        for phase in (*turns.opening, *turns.phases, *turns.closing):
            lines |= {f"{ruleset.id} phase {phase.id}", *(f"{ruleset.id} system {it.name}" for it in phase.systems)}
    for tag, kind in component_types().items():
        if kind.__module__.startswith("game."):
            lines |= {tag, *_within(inspect.type_info(kind), tag)}
    return lines | set(_within(inspect.type_info(History), "history"))


def _within(kind, place):
    if isinstance(kind, inspect.LiteralType):
        yield from (f"{place} may be {value}" for value in kind.values)
    elif isinstance(kind, inspect.StructType):
        for index, field in enumerate(kind.fields):
            name = f"{place}.{index if kind.array_like else field.encode_name}"
            default = field.default if field.default_factory is NODEFAULT else field.default_factory()
            yield f"{name} is needed" if field.required else f"{name} = {default!r}"
            yield from _within(field.type, name)
    elif isinstance(kind, inspect.UnionType):
        for each in kind.types:
            yield from _within(each, f"{place}:{each.tag}" if getattr(each, "tag", None) else place)
    else:
        inner = (getattr(kind, name, None) for name in ("type", "item_type", "value_type"))
        for each in (*filter(None, inner), *getattr(kind, "item_types", ())):
            yield from _within(each, place)


def store():
    version = newest_version()
    (SAMPLES / f"shapes-{version}.txt").write_text("\n".join(sorted(shapes())) + "\n", encoding="utf-8")
    for scenario in SCENARIOS:
        battle = catalog.open_battle(scenario, 1).battle
        while battle.world.snapshot()["battle", "clock"].round < SAMPLE_ROUND:
            battle.answer(decide(battle, "normal"))
        with TemporaryDirectory() as folder:
            write_save(Path(folder, "save"), battle, ("human", "normal"))
            packed = gzip.compress(Path(folder, "save").read_bytes(), mtime=0)
        (SAMPLES / f"{scenario}-{version}.json.gz").write_bytes(packed)


if __name__ == "__main__":
    store()
