"""The record of a battle: everything that went in, and everything that came out.

The state at any mark is the sum of the changes before it, so no rule runs to get there. A moment inside a procedure is
its mark plus the tape since.
"""

from msgspec import Struct, field

from game.dice.rolls import Faces
from game.engine.answers import Answer
from game.engine.events import Event
from game.engine.world import Snapshot


class _Entry(Struct, frozen=True, array_like=True, omit_defaults=True):
    pass


class Answered(_Entry, frozen=True, tag="answer"):
    player: int
    answer: Answer
    reason: str = ""  # a bot's, for the log


class Rolled(_Entry, frozen=True, tag="dice"):
    faces: Faces
    real: bool = False  # thrown on a table, and typed in


class Rewound(_Entry, frozen=True, tag="rewind"):
    """The player came back to this decision from beyond a roll."""

    dice: int = 0  # which of the battle's runs of dice is thrown from here on


class Skipped(_Entry, frozen=True, tag="skip"):
    """A system failed, and the player chose to go on without it for the rest of the phase."""

    system: str


class Refereed(_Entry, frozen=True, tag="referee"):
    """The referee changed the world between two procedures. A mark follows it, so it is never fed in again."""


Entry = Answered | Rolled | Rewound | Skipped | Refereed


class Mark(Struct, frozen=True, array_like=True):
    """A checkpoint: how long the tape and the events were when a procedure began."""

    tape: int
    events: int


class History(Struct):
    tape: list[Entry] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    rewinds: int = 0  # how many runs of dice have been begun, after the first

    def state(self, events: int) -> Snapshot:
        """The world after this many events."""
        snapshot: Snapshot = {}
        for event in self.events[:events]:
            for change in event.changes:
                change.apply(snapshot)
        return snapshot

    def moments(self) -> list[int]:
        """Each place on the tape where a player answered or the referee ruled: the moments to go back to."""
        return [index for index, entry in enumerate(self.tape) if isinstance(entry, Answered | Refereed)]

    def copy(self) -> "History":
        return History(list(self.tape), list(self.events), list(self.marks), self.rewinds)
