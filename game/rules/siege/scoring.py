"""Victory points, the relay, and the length of the game."""

import math

from msgspec.structs import replace

from game.dice.rolls import Check
from game.engine.components import Objective, Outcome, Score, name_of, side_of
from game.engine.events import Note
from game.engine.setup import SIDE_NAMES, SIDES
from game.engine.turns import EachOnce, Procedure, System
from game.engine.world import BATTLE, World, derived
from game.rules.common.scoring import add_points
from game.rules.siege.army.entries import mission_of
from game.rules.siege.components import ATTACKER, Company, FirstBlood, Fleeing, Post, Section, Zooming
from game.rules.siege.models import lead_model, round_now, units, wounds_left

SECONDARY, RELAY, LENGTH = "siege.score.secondary", "siege.score.relay", "siege.length"
EXTRA_TURNS = (3, 4, 5)  # the rolls needed
_LEAST_RELAY = 6


def award(world: World, side: int, points: int, rule: str, reason: str) -> Procedure:
    add_points(world, side, points)
    yield Note(rule, f"{SIDE_NAMES[side]} scores {points} for {reason}", side=side)


def score_kill(world: World, group: str, by_building: bool) -> Procedure:
    company, victor, name = world.get(group, Company), 1 - side_of(world, group), name_of(world, group)
    if lead_model(world, group).kind == "tunneller":
        return
    if company.scored:
        yield Note("siege.forces.ongoing", f"{name} was destroyed once before, and scores nothing")
        return
    yield from _score_warlord(world, group)
    world.set(group, replace(world.get(group, Company), scored=True))
    yield from award(world, victor, 1, SECONDARY, f"destroying {name}")
    if not by_building and not world.has(BATTLE, FirstBlood):
        world.set(BATTLE, FirstBlood())
        yield from award(world, victor, 1, SECONDARY, "first blood")


def warlord_points(victor: int) -> int:
    return 2 if victor == ATTACKER else 1


def _score_warlord(world: World, group: str) -> Procedure:
    company, victor = world.get(group, Company), 1 - side_of(world, group)
    if company.warlord:
        world.set(group, replace(company, warlord=""))
        yield from award(world, victor, warlord_points(victor), SECONDARY, "slaying the warlord")


class Warlords(System):
    """A warlord may fall before the unit that he leads."""

    name = "warlords"

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        slain = (group for group, piece in _warlords(world) if not wounds_left(world, piece))
        return next((_score_warlord(world, group) for group in slain), None)


@derived(Company)
def _warlords(world: World) -> list[tuple[str, str]]:
    return [(group, company.warlord) for group, company in world.each(Company) if company.warlord]


def relay_of(world: World) -> Objective:
    return world.each(Objective)[0][1]


def relay_worth(world: World) -> int:
    return max(_LEAST_RELAY, math.ceil(len(world.having(Section)) / 2))


def relay_holder(world: World) -> int | None:
    """Only troops hold the relay, but any unit that is on the ground and not in flight contests it."""
    area, absent = relay_of(world).area, (Fleeing, Zooming, Post)
    near = [
        [it for it in units(world, side) if it.within(area, 0) and not any(world.has(it.group, k) for k in absent)]
        for side in SIDES
    ]
    holders = (
        side for side in SIDES if not near[1 - side] and any(world.get(it.group, Company).troops for it in near[side])
    )
    return next(holders, None)


class EndOfRound(EachOnce):
    name = "end-of-round"

    def run(self, world: World, entity: str) -> Procedure:
        holder = relay_holder(world)
        world.set(world.having(Objective)[0], replace(relay_of(world), holder=holder))
        extra = round_now(world) - world.setup.scenario.rounds
        if extra < 0:
            return
        may_go_on = extra < len(EXTRA_TURNS) and not mission_of(world.setup).small
        if may_go_on and (yield from Check("The battle goes on", LENGTH, EXTRA_TURNS[extra])):
            return
        yield Note(LENGTH, f"The battle ends after turn {round_now(world)}", "phase")
        if holder is None:
            yield Note(RELAY, "Nobody holds the relay")
        else:
            yield from award(world, holder, relay_worth(world), RELAY, "holding the relay")
        blue, orange = world.the(Score).points
        winner = None if blue == orange else int(orange > blue)
        verdict = "A draw" if winner is None else "The fortress falls" if winner == ATTACKER else "The fortress holds"
        world.set(BATTLE, Outcome(winner, f"{verdict}, by {max(blue, orange)} points to {min(blue, orange)}"))
