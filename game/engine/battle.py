"""The driver: it runs procedures, throws their dice, checks answers and keeps the history."""

from collections import deque
from collections.abc import Sequence
from hashlib import sha256
from numbers import Integral, Real
from typing import Any

import msgspec

from game.dice.rolls import Faces, Roll
from game.dice.streams import Dice, SeededDice
from game.engine.answers import Answer
from game.engine.components import Clock, Outcome
from game.engine.decisions import Choose, Decision, Refusal
from game.engine.events import REAL_DICE_RULE, REFEREE_RULE, Event, Note, roll_event
from game.engine.history import Answered, Entry, History, Mark, Refereed, Rewound, Rolled, Skipped
from game.engine.ruleset import RuleSet
from game.engine.setup import Setup
from game.engine.turns import Procedure, System
from game.engine.world import World

# This many steps between two decisions can only be a system that never finishes.
_STALL = 50_000
_REWIND = "game.rewind"


class RefusedError(Exception):
    """An illegal answer. The battle is as it was."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(f"{refusal.text} [{refusal.rule}]")
        self.refusal = refusal


class Battle:
    """Always waiting on `decision`, or over; with `real_dice`, it may wait on `awaited_roll` instead.

    It starts from the setup, or from `world`, or resumes `history`.

    If a rule raises, so does the call that ran it, and the battle waits for `retry` or `skip`. Going back replaces
    `world`, and adds one to `restores`.
    """

    def __init__(
        self,
        ruleset: RuleSet,
        setup: Setup,
        seed: int,
        *,
        history: History | None = None,
        world: World | None = None,
        dice: Dice | None = None,
    ) -> None:
        self.ruleset = ruleset
        self.setup = setup
        self.seed = seed
        self.dice = dice or SeededDice(seed)
        self.decision: Decision[Any] | None = None
        self.real_dice = False  # whether each roll waits for `throw`
        self.awaited_roll: Roll[Any] | None = None
        # Answered on the way to `decision` with nothing else happening, oldest first.
        self.selections: list[Choose] = []
        self.notice = ""  # why a resumed battle stopped short of its save
        self.answers = 0
        self.restores = 0
        self._rolls = 0
        self._dice_run = 0
        self._feed: deque[Entry] = deque()
        self._procedure: Procedure | None = None
        self._system: System | None = None
        self.history = history or History()
        if history is None:
            self.world = World(setup)
            for (entity, _), component in (world or ruleset.opening(setup)).snapshot().items():
                self.world.set(entity, component)
            self._flush()
            self._run(None)
        else:
            self._resume()

    @property
    def outcome(self) -> Outcome | None:
        return next((outcome for _, outcome in self.world.each(Outcome)), None) if self.decision is None else None

    def answer(self, answer: Answer, reason: str = "") -> None:
        """Raises RefusedError if the answer is illegal; otherwise plays on to the next decision."""
        if self.decision is None:
            raise RefusedError(Refusal("game.answers", "The battle is not waiting for an answer."))
        answer = well_formed(answer)
        if refusal := self.decision.check(answer):
            raise RefusedError(refusal)
        decision, self.decision = self.decision, None
        self._run(self._accept(decision, Answered(decision.player, answer, reason)))

    def throw(self, faces: Faces | None = None) -> None:
        """Settle the awaited roll with dice from a real table, or with none given by the battle's own."""
        roll = self.awaited_roll
        if roll is None or not (faces is None or _fits(faces, roll.sides())):
            raise RefusedError(Refusal(REAL_DICE_RULE, "The battle is not waiting for those dice."))
        self.awaited_roll = None
        self._run(self._record(roll, Rolled(faces, real=True) if faces else self._own_throw(roll)))

    def can_undo(self, player: int) -> bool:
        """Undo stops at the last roll and at the opponent's last answer. Either player may undo a ruling."""
        return bool(self.history.tape) and _is_own(self.history.tape[-1], player)

    def undo(self, player: int) -> None:
        if not self.can_undo(player):
            raise RefusedError(Refusal("game.undo", "Dice have been rolled, or the opponent has answered, since then."))
        self.go_to(len(self.history.tape) - 1)

    def last_moment(self, player: int) -> int | None:
        """The moment of the player's latest answer, or of a later ruling, for `rewind`."""
        tape = self.history.tape
        return next((moment for moment in reversed(range(len(tape))) if _is_own(tape[moment], player)), None)

    def rewind(self, moment: int, new_dice: bool = True) -> None:
        """Go back to one of `history.moments()`. If that unrolls any dice, the log says so."""
        history = self.history
        past_dice = any(isinstance(entry, Rolled | Rewound) for entry in history.tape[moment:])
        history.rewinds += past_dice and new_dice
        # The dice to keep are the run that the first roll to be taken back came from.
        rolls = (index for index in range(moment, len(history.tape)) if isinstance(history.tape[index], Rolled))
        run = history.rewinds if new_dice else _dice_run(history.tape[: next(rolls, len(history.tape))])
        self.go_to(moment, *([Rewound(run)] if past_dice else []))

    def cannot_referee(self) -> Refusal | None:
        """A ruling comes between two procedures, so nothing but selections may have come of the one in hand."""
        if self.outcome:
            return Refusal(REFEREE_RULE, "The battle is over.")
        if not self.world.the(Clock).round:
            return Refusal(REFEREE_RULE, "The first turn must begin before the referee can step in.")
        taken = sum(not isinstance(entry, Rewound) for entry in self.history.tape[self.history.marks[-1].tape :])
        if self.decision is None or taken > len(self.selections):
            return Refusal(REFEREE_RULE, "This action must be finished before the referee can step in.")
        return None

    def referee(self, events: Sequence[Event]) -> None:
        """Back out of any selections, apply these events' changes at the last checkpoint, and go on from there."""
        if refusal := self.cannot_referee():
            raise RefusedError(refusal)
        history, mark = self.history, self.history.marks[-1]
        history.tape[mark.tape :] = [*(it for it in history.tape[mark.tape :] if isinstance(it, Rewound)), Refereed()]
        history.events[mark.events :] = [*(it for it in history.events[mark.events :] if it.rule == _REWIND), *events]
        history.marks.append(Mark(len(history.tape), len(history.events)))
        self._restore(len(history.marks) - 1, [])

    def go_to(self, moment: int, *then: Entry) -> None:
        """Restore the last checkpoint before this place on the tape, and feed in what came after it."""
        marks = self.history.marks
        mark = max(index for index in range(len(marks)) if marks[index].tape <= moment)
        self._restore(mark, [*self.history.tape[marks[mark].tape : moment], *then])

    def retry(self) -> None:
        """After a rule has raised: go back to the latest decision, where another answer may avoid the fault."""
        if self.decision is None:
            moments = self.history.moments()
            self.go_to(moments[-1] if moments else 0)

    def skip(self) -> None:
        """After a rule has raised: go on from its checkpoint without its system, for the rest of the phase."""
        self._restore(len(self.history.marks) - 1, [Skipped(self._system.name)] if self._system else [])

    def fork(self, dice: Dice) -> "Battle":
        """A copy to look ahead in. It has its own dice, so it cannot tell the real ones."""
        return Battle(self.ruleset, self.setup, self.seed, history=self.history.copy(), dice=dice)

    def digest(self) -> str:
        """A hash of the state."""
        return sha256(repr(_canonical(list(self.world.snapshot().items()))).encode()).hexdigest()[:32]

    def _resume(self) -> None:
        try:
            self.go_to(len(self.history.tape))
        except Exception as error:
            # A player may save just after a rule has failed, and that save must still open.
            if not self.history.moments():
                raise
            self.retry()
            self.notice = f"A rule failed where this battle was saved ({error!r}). It resumes one decision earlier."

    def _restore(self, mark_index: int, feed: list[Entry]) -> None:
        history = self.history
        mark = history.marks[mark_index]
        del history.tape[mark.tape :], history.events[mark.events :], history.marks[mark_index:]
        self.world = World(self.setup, history.state(mark.events))
        self.answers = sum(isinstance(entry, Answered) for entry in history.tape)
        self._rolls = sum(isinstance(entry, Rolled) for entry in history.tape)
        self._dice_run = _dice_run(history.tape)
        self.decision = self.awaited_roll = self._procedure = None
        self._feed = deque(feed)
        self.restores += 1
        self._run(None)

    def _run(self, value: Any) -> None:
        steps = 0
        while self._procedure or self._begin():
            assert self._procedure is not None
            if (steps := steps + 1) > _STALL:
                raise RuntimeError(f"'{self._system.name if self._system else 'the battle'}' never finishes")
            try:
                request = self._procedure.send(value)
            except StopIteration:
                self._procedure = value = None
                self._flush()
                continue
            if isinstance(request, Roll):
                if not request.sides():
                    value = request.read(())
                elif (rolled := self._fed_throw(request)) or not self.real_dice:
                    value = self._record(request, rolled or self._own_throw(request))
                else:
                    self.awaited_roll = request
                    return
            elif isinstance(request, Note):
                value = None
                self._log(request)
            elif (value := request.forced() or self._fed_answer(request)) is None:
                self.decision = request
                return
        if self._feed:
            self._diverge("the battle now ends there")

    def _begin(self) -> bool:
        """Set a checkpoint and start the next procedure. False if the battle is over."""
        world, history, turns = self.world, self.history, self.ruleset.turns
        history.marks.append(Mark(len(history.tape), len(history.events)))
        self.selections = []
        if world.having(Outcome):
            return False
        for system in (*turns.interrupts, *turns.phase(world.the(Clock)).systems):
            self._system = system
            if self._feed and self._feed[0] == Skipped(system.name):
                history.tape.append(self._feed.popleft())
                self._procedure = _skipping(world, system)
            elif not system.has_handled(world):
                self._procedure = system.process(world)
            if self._procedure:
                return True
        self._system = None
        self._procedure = turns.advance(world)
        return True

    def _fed_throw(self, roll: Roll[Any]) -> Rolled | None:
        entry = self._feed.popleft() if self._feed else None
        if isinstance(entry, Rolled) and _fits(entry.faces, roll.sides()):
            return entry
        if entry is not None:
            self._diverge(f"the roll '{roll.label}' is new")
        return None

    def _own_throw(self, roll: Roll[Any]) -> Rolled:
        return Rolled(self.dice.throw(roll, self._rolls, self._dice_run))

    def _record(self, roll: Roll[Any], entry: Rolled) -> Any:
        """Gives the roll's value."""
        self._rolls += 1
        self.selections = []
        self.history.tape.append(entry)
        side, changes = self.world.the(Clock).side, self.world.take_changes()
        self.history.events.append(roll_event(roll, entry.faces, side, changes, entry.real))
        return roll.read(entry.faces)

    def _fed_answer(self, decision: Decision[Any]) -> Answer | None:
        self._flush()
        while self._feed and isinstance(self._feed[0], Rewound):
            self.history.tape.append(self._feed.popleft())
            self._dice_run = _dice_run(self.history.tape)
            self._log(Note(_REWIND, "The battle is rewound past dice to here", side=decision.player))
        if not self._feed:
            return None
        entry = self._feed.popleft()
        if not isinstance(entry, Answered) or entry.player != decision.player:
            self._diverge(f"the decision '{decision.prompt}' is new")
        elif refusal := decision.check(entry.answer):
            self._diverge(f"a stored answer is no longer allowed ({refusal.text})")
        else:
            return self._accept(decision, entry)
        return None

    def _accept(self, decision: Decision[Any], entry: Answered) -> Answer:
        self.history.tape.append(entry)
        if entry.reason:
            self.history.events.append(Event("game.bots", entry.reason, "reason", entry.player))
        self.answers += 1
        self.selections = [*self.selections, decision] if isinstance(decision, Choose) else []
        return entry.answer

    def _diverge(self, why: str) -> None:
        self._feed.clear()
        self.notice = f"The rules have changed since this battle was saved: {why}. It resumes from that point."

    def _log(self, note: Note) -> None:
        side = self.world.the(Clock).side if note.side is None else note.side
        self.selections = []
        changes = self.world.take_changes()
        self.history.events.append(
            Event(note.rule, note.text, note.tone, side, (), note.modifiers, note.cues, changes, note.by)
        )

    def _flush(self) -> None:
        if changes := self.world.take_changes():
            self.history.events.append(Event(changes=changes))


def well_formed(answer: Answer) -> Answer:
    """The answer as a save will give it back, sharing nothing with the caller's. Raises RefusedError if it is none."""
    try:
        copy: Answer = msgspec.convert(msgspec.to_builtins(answer, enc_hook=_plain_number), Answer)
    except (TypeError, msgspec.ValidationError) as error:
        raise RefusedError(Refusal("game.answers", f"That is not a well-formed answer: {error}.")) from None
    return copy


def _plain_number(value: Any) -> float:
    """numpy's numbers, which shapely returns."""
    if not isinstance(value, Real):
        raise TypeError(f"it holds a {type(value).__name__}")
    return int(value) if isinstance(value, Integral) else float(value)


def _is_own(entry: Entry, player: int) -> bool:
    return isinstance(entry, Refereed) or (isinstance(entry, Answered) and entry.player == player)


def _dice_run(tape: Sequence[Entry]) -> int:
    return next((entry.dice for entry in reversed(tape) if isinstance(entry, Rewound)), 0)


def _skipping(world: World, system: System) -> Procedure:
    system.mark_handled(world)
    yield Note("game.skip", f"After an error, '{system.name}' is skipped for the rest of this phase")


def _fits(faces: Faces, sides: Faces) -> bool:
    return len(faces) == len(sides) and all(1 <= face <= most for face, most in zip(faces, sides, strict=True))


def _canonical(value: Any) -> Any:
    """Equal values spell alike: 1 and 1.0, 0.0 and -0.0, a default and its copy, sets and tables in any order."""
    if isinstance(value, msgspec.Struct):
        return _canonical(msgspec.structs.astuple(value))
    if isinstance(value, list | tuple):
        return [_canonical(item) for item in value]
    if isinstance(value, dict | set | frozenset):
        return sorted(map(_canonical, value.items() if isinstance(value, dict) else value), key=repr)
    return float(value) + 0.0 if isinstance(value, int | float) else value
