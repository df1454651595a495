"""The moments of a battle that the free table can be set to."""

from dataclasses import dataclass

from game.coverage import FreeTable
from game.engine.battle import Battle
from game.engine.components import Clock
from game.engine.world import World


@dataclass(frozen=True)
class Moment:
    events: int  # how many had happened
    when: str
    what: str


class Moments:
    """The start, the end of each action in which something was logged, and the present."""

    def __init__(self, battle: Battle, shown: int | None = None) -> None:
        self.battle = battle
        history = battle.history
        events = history.events[:shown]
        stops = {mark.events for mark in history.marks}
        self.all: list[Moment] = []
        when, what = "Before the battle", "The start"
        for count, event in enumerate(events, 1):
            for change in event.changes:
                if isinstance(clock := change.to, Clock) and clock.round:
                    when = f"Turn {clock.round}, {battle.ruleset.turns.phase(clock).title.lower()}"
            if event.text and (event.tone in ("phase", "action") or (not what and event.tone != "roll")):
                what = event.text
            if what and count in stops and count < len(events):
                self.all.append(Moment(count, when, what))
                what = ""
        self.all.append(Moment(len(events), when, "Now"))
        self.index = len(self.all) - 1

    def table(self) -> FreeTable:
        battle = self.battle
        return FreeTable.from_battle(battle, World(battle.setup, battle.history.state(self.all[self.index].events)))
