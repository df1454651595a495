"""A phase in which the active player picks units one at a time, until all have acted or the phase is ended."""

from collections.abc import Sequence
from typing import ClassVar

from game.engine.components import Clock
from game.engine.decisions import Choose, Option, Refusal
from game.engine.turns import Procedure, System
from game.engine.world import World

END = "end"


class ChooseUnit(Choose):
    """Its options' ids are groups."""

    activity = ""


class Activations(System):
    activity: ClassVar[str]  # "movement" or "shooting"
    prompt: ClassVar[str]
    rule: ClassVar[str]
    hint: ClassVar[str] = ""

    def options(self, world: World) -> tuple[Sequence[Option], int]:
        """The units on offer, and how many of them have yet to act. No units means that the phase is over."""
        raise NotImplementedError

    def cannot_end(self, world: World) -> Refusal | None:
        return None

    def activate(self, world: World, group: str) -> Procedure:
        raise NotImplementedError

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        return self._ask(world)

    def _ask(self, world: World) -> Procedure:
        options, waiting = self.options(world)
        label = f"End {self.activity}" + (f" ({waiting} to go)" if waiting else "")
        end = Option(END, label, refusal=self.cannot_end(world))
        decision = ChooseUnit(world.the(Clock).side, self.prompt, options, rule=self.rule, hint=self.hint, exits=[end])
        decision.activity = self.activity
        answer = yield from decision
        if answer.option == END:
            self.mark_handled(world)
        else:
            yield from self.activate(world, answer.option)
