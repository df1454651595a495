"""The roll for first turn."""

from msgspec.structs import replace

from game.dice.expressions import parse
from game.dice.rolls import Total
from game.engine.components import Clock
from game.engine.events import Note
from game.engine.setup import SIDE_NAMES
from game.engine.turns import EachOnce, Procedure
from game.engine.world import BATTLE, World


class FirstTurn(EachOnce):
    name = "first-turn"

    def __init__(self, rule: str) -> None:
        self.rule = rule

    def run(self, world: World, entity: str) -> Procedure:
        yield Note(self.rule, "The sides roll for first turn", "action")
        blue = orange = 0
        while blue == orange:
            blue = yield from Total(SIDE_NAMES[0], self.rule, parse("D6"))
            orange = yield from Total(SIDE_NAMES[1], self.rule, parse("D6"))
        world.set(BATTLE, replace(world.the(Clock), first=int(orange > blue)))
