"""The yardstick: it walks at the nearest enemy, stands once it has a target, and shoots whatever is closest."""

from random import Random
from typing import Any

from game.bots.search import first_legal
from game.engine.answers import Answer, Pick
from game.engine.decisions import Decision
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.rules.epic.activation import HAND_OVER, ChooseFormation, ChooseOrder
from game.rules.epic.movement.moves import Move, Withdrawal
from game.rules.epic.shooting.targeting import Shoot
from game.rules.epic.tactics.worth import best_fire, sizing
from game.rules.epic.units import base, bases, nearest, parts_of, standing

_HABITS = (
    (ChooseFormation, "Acts in the order of its list, and never retains"),
    (ChooseOrder, "Stands and shoots if it has a target, and otherwise advances"),
    (Withdrawal, "Runs from the nearest enemy"),
    (Move, "Heads for the nearest enemy"),
    (Shoot, "Shoots at the nearest enemy that it can"),
)


def baseline(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    wishes: list[Answer] = []
    if isinstance(decision, ChooseFormation):
        wishes = [Pick(HAND_OVER)]
    elif isinstance(decision, ChooseOrder) and standing(world, decision.formation):
        parts = parts_of(world, decision.formation)
        armed = any(best_fire(world, part, sizing(world, part).at, 0)[0] for part in parts)
        wishes = [Pick(order) for order in (("sustained", "hold-shoot") if armed else ()) + ("advance", "hold-move")]
    elif isinstance(decision, Withdrawal):
        wishes = [*decision.ideas()[::-1]]
    elif isinstance(decision, Move):
        wishes = [*decision.ideas()]
    elif isinstance(decision, Shoot):
        ours = bases(world, decision.formation)
        wishes = [*sorted(decision.ideas(), key=lambda spot: nearest(base(world, spot.piece or ""), ours))]
    yield next((why for kind, why in _HABITS if isinstance(decision, kind)), None)
    return (yield from first_legal(decision, wishes))
