"""A battle's checkpoints in order, from any of which it can be played again without its long past."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from game.dice.streams import SeededDice
from game.engine.battle import Battle
from game.engine.events import Event
from game.engine.history import Answered, Entry, History, Mark, Refereed, Rewound
from game.engine.world import Change, Snapshot, World


@dataclass(frozen=True)
class Checkpoint:
    """One procedure of a battle. `entries` are what it took from the tape, which began at `mark.tape`."""

    battle: Battle
    mark: Mark
    entries: Sequence[Entry]
    state: Snapshot

    @property
    def opens_with_answer(self) -> bool:
        """Whether a player began it, so that no dice are still waiting for their result."""
        return isinstance(next((entry for entry in self.entries if not isinstance(entry, Rewound)), None), Answered)

    @property
    def is_ruling(self) -> bool:
        return any(isinstance(entry, Refereed) for entry in self.entries)

    def world(self) -> World:
        return World(self.battle.setup, self.state)

    def replayed(self, entries: int, dice: str = "") -> Battle:
        """A battle that has taken this many of the entries. `dice` seeds its rolls from there on."""
        opening = Event(changes=tuple(Change(entity, component) for (entity, _), component in self.state.items()))
        history = History(list(self.entries[:entries]), [opening], [Mark(0, 1)])
        battle = self.battle
        return Battle(battle.ruleset, battle.setup, battle.seed, history=history, dice=SeededDice(f"debrief {dice}"))


def checkpoints(battle: Battle) -> Iterator[Checkpoint]:
    """Those of the procedures that took anything from the tape, and then the battle's last."""
    history, folded = battle.history, 0
    state: Snapshot = {}
    ends = [*(mark.tape for mark in history.marks[1:]), None]
    for mark, end in zip(history.marks, ends, strict=True):
        if end != mark.tape:
            for event in history.events[folded : mark.events]:
                for change in event.changes:
                    change.apply(state)
            folded = mark.events
            yield Checkpoint(battle, mark, history.tape[mark.tape : end], dict(state))
