"""A referee's changes to a battle, made on a free table and handed to the battle all together."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from game.coverage.table import FreeTable, TableError
from game.engine.battle import Battle
from game.engine.components import Footprint, Placement, Score, Side, base_of
from game.engine.events import REFEREE_RULE, Event
from game.engine.hooks.refereeing import RulingError, Setting
from game.engine.setup import SIDE_NAMES
from game.engine.world import BATTLE, Change, Snapshot, World
from game.geometry.plane import TOLERANCE, distance, turn


@dataclass(frozen=True)
class Step:
    words: str
    side: int
    state: Snapshot  # after it
    counted: tuple[str, Setting] | None = None  # the subject and the count that it set, as that was before


class Ruling(FreeTable):
    """A move counts once `put_down` has judged it. The battle is untouched until `hand_down`.

    Between steps, markers have a `Placement` and a `Footprint` on loan, so that they are handled as pieces are.
    """

    def __init__(self, battle: Battle) -> None:
        if refusal := battle.cannot_referee():
            raise TableError(refusal.text)
        history = battle.history
        self.battle = battle
        self._start = history.state(history.marks[-1].events)
        super().__init__(battle.ruleset, battle.setup, self._start)
        changes = (change for event in history.events for change in event.changes)
        self._last_seen = {change.entity: change.to for change in changes if isinstance(change.to, Placement)}
        opening = World(battle.setup, history.state(history.marks[0].events))
        self.referee = battle.ruleset.referee(self.world, battle.ruleset.coverage, opening, self._last_seen)
        self.steps: list[Step] = []
        self._undone: list[Step] = []
        self._lend()

    def settings(self, subject: str = BATTLE) -> list[Setting]:
        return list(self.referee.battle_settings() if subject == BATTLE else self.referee.settings(subject))

    def set(self, subject: str, setting: Setting, value: int) -> None:
        """Raises TableError, and changes nothing, if the rules cannot have it."""
        if not 0 <= value <= setting.most:
            raise TableError(f"{setting.label} runs from 0 to {setting.most}.")
        names = [] if subject == BATTLE else [self.referee.name(subject)]
        where = [setting.heading] if setting.heading and setting.heading not in names else []
        side = self._side_of(subject)
        with self._step_or_nothing():
            setting.apply(value)
            counted = None
            if setting.kind == "count":
                setting = self._reopened(subject, setting)
                counted = subject, setting
            self._note(f"{', '.join(names + where)}: {setting.words(value)}", side, counted)

    def put_down(self) -> None:
        """Judge what has been moved, turned or twisted. What cannot stay goes back, and TableError says why."""
        if self.world.version == self._version:
            return
        world, referee, before = self.world, self.referee, World(self.setup, self._state)
        markers = {marker: world.get(marker, Placement).at for marker in self._lent}
        with self._step_or_nothing():
            moved = [marker for marker, shape in referee.markers().items() if shape.at != markers[marker]]
            for marker in moved:
                referee.put_marker(marker, markers[marker])
                self._note(f"{referee.name(marker)} is moved", 0)
            pieces = [piece for piece in world.having(Placement) if world.components(piece) != before.components(piece)]
            if pieces:
                referee.moved(pieces)
                for piece in pieces:
                    if base_of(world, piece) != base_of(before, piece) and (objection := referee.objection(piece)):
                        raise RulingError(f"{objection}.")
                self._note(self._movement(before, pieces), self._side_of(pieces[0]))

    def hand_down(self) -> None:
        """Give the steps to the battle, which logs them and goes on."""
        events, before = [], self._start
        for step in self.steps:
            changes = [Change(entity, tag) for entity, tag in sorted(before.keys() - step.state.keys())]
            changes += [Change(key[0], now) for key, now in step.state.items() if before.get(key) != now]
            events.append(Event(REFEREE_RULE, f"Referee: {step.words}", "action", step.side, changes=tuple(changes)))
            before = step.state
        self._start, self.steps, self._undone = before, [], []
        if events:
            self.battle.referee(events)

    @property
    def can_undo(self) -> bool:
        return bool(self.steps)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> None:
        self._shift(self.steps, self._undone, "undo")

    def redo(self) -> None:
        self._shift(self._undone, self.steps, "redo")

    def put_back(self) -> None:
        """Forget a move that has not been put down."""
        self.restore(self._state)
        self._lend()

    @property
    def _state(self) -> Snapshot:
        return self.steps[-1].state if self.steps else self._start

    @contextmanager
    def _edit(self, merge: bool = False) -> Iterator[None]:
        yield  # nothing settles in mid-drag, so a squad that is carried over a wall keeps its formation

    @contextmanager
    def _step_or_nothing(self) -> Iterator[None]:
        for marker in self._lent:
            self.world.drop(marker, Placement, Footprint)
        try:
            yield
        except RulingError as error:
            raise TableError(str(error)) from None
        finally:
            self.put_back()

    def _reopened(self, subject: str, setting: Setting) -> Setting:
        """A run of clicks on one count is one step, so the last is taken up again if it set the same."""
        whose, last = self.steps[-1].counted if self.steps and self.steps[-1].counted else ("", setting)
        if (whose, last.heading, last.label) != (subject, setting.heading, setting.label):
            return setting
        self.steps.pop()
        return replace(setting, value=last.value)

    def _note(self, words: str, side: int, counted: tuple[str, Setting] | None = None) -> None:
        state, points = self.world.snapshot(), self.world.the(Score).points
        if Score(points) != self._state[BATTLE, "score"] and not words.startswith("Score"):
            words += f". The score is {SIDE_NAMES[0]} {points[0]}, {SIDE_NAMES[1]} {points[1]}"
        if state != self._state:
            self.steps.append(Step(words, side, state, counted))
            self._undone.clear()

    def _shift(self, source: list[Step], sink: list[Step], verb: str) -> None:
        if not source:
            raise TableError(f"There is nothing to {verb}.")
        sink.append(source.pop())
        self.put_back()

    def _lend(self) -> None:
        self._last_seen.update(self.world.each(Placement))
        self._lent = dict(self.referee.markers())
        for marker, shape in self._lent.items():
            self.world.set(marker, Placement(shape.at), Footprint(2 * shape.radius, 0))
        self.world.take_changes()
        self._version = self.world.version

    def _side_of(self, entity: str) -> int:
        return (self.world.find(entity, Side) or Side(0)).index

    def _movement(self, before: World, pieces: Sequence[str]) -> str:
        pairs = [(before.get(piece, Placement), self.world.get(piece, Placement)) for piece in pieces]
        length = max(distance(old.at, new.at) for old, new in pairs)
        angle = turn(pairs[0][0].facing, pairs[0][1].facing)
        unit = '"' if self.ruleset.length_unit == "in" else "cm"
        deeds = [f"turned {abs(angle):.0f}° {'right' if angle > 0 else 'left'}"] if round(angle) else []
        if min(distance(old.at, new.at) for old, new in pairs) > TOLERANCE:
            deeds.insert(0, f"moved {length:.1f}".removesuffix(".0") + unit)
        name = self.referee.name(self.referee.subject_of(pieces[0]))
        who = f"One model of {name}" if len(pieces) == 1 < len(self._together(pieces[0])) else name
        return f"{who} is {' and '.join(deeds) or 'twisted at the waist'}"
