"""Turn structure: phases, the systems that work in them, and the clock that moves between them."""

from collections.abc import Iterable
from typing import ClassVar

import esper
from msgspec import Struct
from msgspec.structs import replace

from game.engine.components import Clock
from game.engine.decisions import Steps
from game.engine.events import Note
from game.engine.setup import SIDE_NAMES
from game.engine.world import BATTLE, Component, Span, World, component_types

Procedure = Steps[None]


class Handled(Component, frozen=True, tag="handled"):
    """The systems that have finished with this entity in this phase."""

    lasts: ClassVar[Span] = "phase"
    by: tuple[str, ...]


class System(esper.Processor):
    """Stateless. It looks at the world and returns its next procedure, or None when it has nothing to do.

    Only the procedure may change the world, so that the same world always leads to the same procedure.
    """

    name: ClassVar[str]  # saves store it

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        raise NotImplementedError

    def has_handled(self, world: World, entity: str = BATTLE) -> bool:
        handled = world.find(entity, Handled)
        return handled is not None and self.name in handled.by

    def mark_handled(self, world: World, entity: str = BATTLE) -> None:
        """Once the battle itself is marked, the system rests until the next phase."""
        handled = world.find(entity, Handled) or Handled(())
        world.set(entity, Handled((*handled.by, self.name)))


class EachOnce(System):
    """Runs one procedure for each entity that is due, once a phase. By default that is the battle itself."""

    def due(self, world: World) -> Iterable[str]:
        return (BATTLE,)

    def run(self, world: World, entity: str) -> Procedure:
        raise NotImplementedError

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        entity = next((entity for entity in self.due(world) if not self.has_handled(world, entity)), None)
        return None if entity is None else self._once(world, entity)

    def _once(self, world: World, entity: str) -> Procedure:
        self.mark_handled(world, entity)
        yield from self.run(world, entity)


class Phase(Struct, frozen=True):
    """The first of its systems that has anything to do goes next. The phase ends when none has."""

    id: str
    title: str
    systems: tuple[System, ...]


class Turns(Struct, frozen=True, kw_only=True):
    """`opening` runs once. A round is `phases`, for each side in turn or shared, and then `closing`.

    `interrupts` come before every phase's own systems: the fall of the dead, the end of the battle.
    """

    rule: str
    opening: tuple[Phase, ...]
    phases: tuple[Phase, ...]
    closing: tuple[Phase, ...] = ()
    interrupts: tuple[System, ...] = ()
    each_side: bool = True

    def phase(self, clock: Clock) -> Phase:
        return next(phase for phase in (*self.opening, *self.phases, *self.closing) if phase.id == clock.phase)

    def advance(self, world: World) -> Procedure:
        before = world.the(Clock)
        after, ended = self._after(before)
        for kind in component_types().values():
            if kind.lasts in ended:
                for entity in world.having(kind):
                    world.drop(entity, kind)
        world.set(BATTLE, after)
        if "turn" in ended:
            whose = f": {SIDE_NAMES[after.side]}" if self.each_side else ""
            yield Note(self.rule, f"Turn {after.round}{whose}", "phase")

    def _after(self, clock: Clock) -> tuple[Clock, tuple[Span, ...]]:
        order = [phase.id for phase in (self.opening if clock.round == 0 else (*self.phases, *self.closing))]
        start = self.phases[0].id
        if self.each_side and clock.phase == self.phases[-1].id and clock.side == clock.first:
            return replace(clock, phase=start, side=1 - clock.side), ("phase", "turn")
        if clock.phase != order[-1]:
            return replace(clock, phase=order[order.index(clock.phase) + 1]), ("phase",)
        return Clock(clock.round + 1, start, clock.first, clock.first), ("phase", "turn", "round")
