"""The places in a recorded battle where a replay can stop, and the way from one to another."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from game.dice.streams import SeededDice
from game.engine.battle import Battle
from game.engine.components import Clock
from game.ui.battle.playback import Playback


class Reel:
    """A place is a count of events. `stops` lie between actions, and `turns` are the stops at which one begins."""

    def __init__(self, battle: Battle, playback: Playback) -> None:
        self.battle = battle
        self.playback = playback
        events, marks = battle.history.events, battle.history.marks
        self.stops = [marks[0].events]
        self.turns: dict[int, int] = {}  # by place, its number
        for mark in marks[1:]:
            since = events[self.stops[-1] : mark.events]
            if any(event.text and event.tone != "reason" for event in since):
                self.stops.append(mark.events)
                for change in (change for event in since for change in event.changes):
                    number = change.to.round if isinstance(change.to, Clock) else 0
                    if 0 < number <= battle.setup.scenario.rounds and number not in self.turns.values():
                        self.turns[mark.events] = number
        if self.stops[-1] != len(events):
            self.stops.append(len(events))
        self.playing = False
        self.seek(self.stops[0])

    @property
    def index(self) -> int:
        """Of the latest stop that has been shown."""
        return bisect_right(self.stops, self.playback.shown) - 1

    @property
    def at_end(self) -> bool:
        return self.playback.shown == self.stops[-1]

    def seek(self, place: int) -> None:
        self.playing = False
        self.playback.seek(place)

    def update(self) -> None:
        """One action at a time, so that a pause falls between two."""
        if self.playing and not self.playback.backlog:
            self.playback.until = _after(self.stops, self.playback.shown)
            self.playing = not self.at_end

    def play_or_pause(self) -> None:
        if self.at_end:
            self.seek(self.stops[0])
        self.playing = not self.playing

    def step(self, forward: bool) -> None:
        """Forward, it plays one action, or finishes the one that is playing."""
        if not forward:
            self.seek(_before(self.stops, self.playback.shown))
        elif self.playback.backlog:
            self.seek(_after(self.stops, self.playback.shown))
        else:
            self.playing, self.playback.until = False, _after(self.stops, self.playback.shown)

    def skip_turn(self, forward: bool) -> None:
        places = sorted({self.stops[0], *self.turns, self.stops[-1]})
        self.seek((_after if forward else _before)(places, self.playback.shown))

    def branch(self) -> Battle | None:
        """A copy that waits on the first decision from here on, with new dice; None if nothing more was decided."""
        history = self.battle.history
        mark = [mark for mark in history.marks if mark.events <= self.stops[self.index]][-1]
        moment = next((moment for moment in history.moments() if moment >= mark.tape), None)
        if moment is None and self.battle.decision is None:
            return None
        copy = self.battle.fork(SeededDice(self.battle.seed))
        if moment is not None:
            copy.rewind(moment)
        return copy

    @property
    def can_branch(self) -> bool:
        return self.battle.decision is not None or not self.at_end


def _after(places: Sequence[int], place: int) -> int:
    return places[min(bisect_right(places, place), len(places) - 1)]


def _before(places: Sequence[int], place: int) -> int:
    return places[max(bisect_left(places, place) - 1, 0)]
