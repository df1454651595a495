"""What each unit did in a battle, in army points. A unit that loses a third of its strength loses a third of them."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from game.engine.battle import Battle
from game.engine.components import Clock, roster_group
from game.engine.events import REFEREE_RULE
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDES
from game.engine.views import RosterEntry
from game.engine.world import World


class Service(Struct, frozen=True, array_like=True):
    """One unit's battle. What is repaired and lost again counts again."""

    side: int
    name: str
    cost: int
    dealt: int
    taken: int
    survived: bool


def services(battle: Battle) -> tuple[Service, ...]:
    """Follows the battle's events, and credits each loss to the enemies that the latest attack names."""
    history = battle.history
    opening, starts = history.marks[0].events, {mark.events for mark in history.marks}
    world = World(battle.setup, history.state(opening))
    books, clock = _Books(battle.ruleset, world), world.the(Clock)
    attackers: Sequence[str] = ()
    harmed = new_procedure = False
    for index, event in enumerate(history.events[opening:], opening):
        if event.rule == REFEREE_RULE:
            books.settle(attackers)
            world.apply(event.changes)
            books.overlook()
            attackers, harmed = (), False
            continue
        world.apply(event.changes)  # they were made before the event, so under the attack before it
        new_procedure |= index in starts
        # What follows with no action of its own, such as an explosion, still belongs to the attack.
        new_deed = bool(event.by) or (new_procedure and event.tone == "action")
        new_phase, clock = world.the(Clock) != clock, world.the(Clock)
        if new_phase or (new_deed and harmed):
            books.settle(attackers)
            harmed = False
        if new_phase or new_deed:
            attackers, new_procedure = [roster_group(world, each) for each in event.by], False
        harmed |= event.tone in ("damage", "kill")
    books.settle(attackers)
    return books.closed()


class _Books:
    def __init__(self, ruleset: RuleSet, world: World) -> None:
        self._ruleset, self._world = ruleset, world
        self._rosters = self._read()
        self._dealt: defaultdict[str, float] = defaultdict(float)
        self._taken: defaultdict[str, float] = defaultdict(float)

    def _read(self) -> list[dict[str, RosterEntry]]:
        return [{entry.group: entry for entry in self._ruleset.roster(self._world, side)} for side in SIDES]

    def overlook(self) -> None:
        """What has changed since the last settling is nobody's doing."""
        self._rosters = self._read()

    def settle(self, attackers: Sequence[str]) -> None:
        before, self._rosters = self._rosters, self._read()
        for side, roster in enumerate(self._rosters):
            lost = 0.0
            for group, entry in roster.items():
                loss = entry.points * max(0, before[side].get(group, entry).strength - entry.strength)
                self._taken[group] += loss
                lost += loss
            # A melee does not say whose blow told, so the enemies in it share by what was left of them.
            enemies = before[1 - side]
            weights = {each: enemies[each].points * enemies[each].strength for each in attackers if each in enemies}
            whole = sum(weights.values())
            for group, weight in weights.items():
                self._dealt[group] += lost * (weight / whole if whole else 1 / len(weights))

    def closed(self) -> tuple[Service, ...]:
        return tuple(
            Service(side, entry.name, entry.points, round(self._dealt[it]), round(self._taken[it]), entry.strength > 0)
            for side, roster in enumerate(self._rosters)
            for it, entry in roster.items()
            if entry.points
        )
