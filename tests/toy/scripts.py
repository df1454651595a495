"""Little battles whose only rules are the procedures that a test gives them."""

from game.dice.expressions import parse
from game.dice.rolls import Total
from game.engine.battle import Battle
from game.engine.components import Outcome
from game.engine.decisions import Choose, Option
from game.engine.turns import EachOnce, Phase, Turns
from game.engine.world import BATTLE, Component
from tests import toy
from tests.toy.ruleset import Toy


class Tally(Component, frozen=True, tag="toy.tally"):
    entries: tuple[str | int, ...] = ()


class Step(EachOnce):
    def __init__(self, name, procedure):
        self.name = name
        self.procedure = procedure

    def run(self, world, entity):
        yield from self.procedure(world)


def scripted(*procedures, then=()):
    """A rule set that runs each procedure once, as the systems `step-0` and on, and then ends in a draw."""
    ruleset = Toy()
    steps = [Step(f"step-{number}", procedure) for number, procedure in enumerate(procedures)]
    systems = *steps, *then, Step("end", _end)
    ruleset.turns = Turns(rule="toy.turns", opening=(Phase("all", "All", systems),), phases=(Phase("no", "No", ()),))
    return ruleset


def battle_of(*procedures, **more):
    return Battle(scripted(*procedures), toy.setup(), seed=1, **more)


def ask(player, options="abc"):
    def procedure(world):
        pick = yield from Choose(player, "Pick", [Option(each, each) for each in options], rule="toy.turns")
        record(world, pick.option)

    return procedure


def roll(world):
    record(world, (yield from Total("Roll", "toy.turns", parse("20D100"))))


def record(world, entry):
    world.set(BATTLE, Tally((*tally(world), entry)))


def tally(world):
    return (world.find(BATTLE, Tally) or Tally()).entries


def _end(world):
    world.set(BATTLE, Outcome(None, "Done"))
    yield from ()
