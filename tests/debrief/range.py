"""A firing range: each turn Blue picks a gun, and each hit takes one of Mangle's eight hull points, 12.5 points."""

from itertools import cycle
from typing import ClassVar

from msgspec.structs import replace

from game.dice.rolls import Check
from game.engine.answers import Pick
from game.engine.battle import Battle
from game.engine.components import Clock
from game.engine.decisions import Choose, Option
from game.engine.turns import EachOnce, Phase, Turns
from tests import toy
from tests.toy.robots import Health
from tests.toy.ruleset import Toy
from tests.toy.systems import end

MANGLE, HULL_POINT, ROUNDS = "robot.1.0", 12.5, 6
NEEDS = {"rifle": 4, "pistol": 5, "sling": 6, "stone": 7}


class Practice(EachOnce):
    name = "practice"

    def run(self, world, entity):
        pick = yield from Choose(0, "Pick a gun", [Option(gun, gun.title()) for gun in NEEDS], rule="toy.fire")
        if (yield from Check("Hit", "toy.fire", NEEDS[pick.option])):
            health = world.get(MANGLE, Health)
            world.set(MANGLE, replace(health, hull=health.hull - 1))
        if world.the(Clock).round == ROUNDS:
            yield from end(world, 0, "The range closes")


def marksman(world, decision, stream):
    yield "It hits half the time"
    return Pick("rifle")


class Range(Toy):
    turns = Turns(
        rule="toy.turns",
        opening=(Phase("deploy", "Deploy", ()),),
        phases=(Phase("fire", "Fire", (Practice(),)),),
        each_side=False,
    )
    tactics: ClassVar = {"normal": marksman}

    def appraise(self, world, decision, answer):
        yield
        return HULL_POINT * (7 - NEEDS[answer.option]) / 6


class Loaded:
    def __init__(self, faces):
        self.faces = cycle(faces)

    def throw(self, roll, number, rewinds):
        return (next(self.faces),)


def practice(guns=(), faces=(1,)):
    setup = toy.setup()
    setup = replace(setup, scenario=replace(setup.scenario, rounds=ROUNDS))
    battle = Battle(Range(), setup, 1, dice=Loaded(faces))
    for gun in guns:
        battle.answer(Pick(gun))
    return battle
