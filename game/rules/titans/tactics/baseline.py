"""The `baseline` bot, a fixed yardstick: it heads for the nearest enemy or objective, and fires all at its best target.

Other bots are measured against it, so its way of playing should not change.
"""

from random import Random
from typing import Any

from game.bots.search import first_legal, ranked
from game.engine.answers import Pick, Spot
from game.engine.components import Objective, name_of
from game.engine.decisions import Decision, Path
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import distance
from game.rules.common.activation import END, ChooseUnit
from game.rules.common.components import Acted
from game.rules.titans.models import centre_of, enemy_bases
from game.rules.titans.movement.orders import STAY
from game.rules.titans.shooting.phase import Shoot
from game.rules.titans.tactics.firepower import volley_worth
from game.rules.titans.tactics.gunnery import possible_shots
from game.rules.titans.tactics.reasons import NO_SHOT, Idea, first_allowed

_CLOSE_ENOUGH = 6  # to an enemy


def baseline(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    match decision:
        case ChooseUnit():
            waiting = (option.id for option in decision.options if not world.has(option.id, Acted))
            return first_legal(decision, map(Pick, (*waiting, END)))
        case Path():
            return first_allowed(decision, _advance(world, decision))
        case Shoot():
            return _fire_everything(world, decision)
    return first_allowed(decision)


def _advance(world: World, decision: Path) -> list[Idea]:
    here = centre_of(world, decision.subject)
    goals = [(base, _CLOSE_ENOUGH) for base in enemy_bases(world, decision.subject).values()]
    goals += [(objective.area, 0) for _, objective in world.each(Objective)]
    if not goals:
        return [(Pick(STAY), "Stands still: there is nothing to head for")]
    goal, enough = min(goals, key=lambda pair: distance(pair[0].at, here))
    onward = decision.plot([goal.at], None, {}), f"Heads for the nearest {'enemy' if enough else 'objective'}"
    if goal.distance_to(here) <= enough:
        return [(Pick(STAY), "Stands still: it is near enough"), onward]
    return [onward, (Pick(STAY), "Stands still: the way is blocked")]


def _fire_everything(world: World, decision: Shoot) -> Thinking:
    shots = list(possible_shots(world, decision.subject, decision.ready))
    best = yield from ranked(
        {shot.enemy: shot for shot in shots}.values(),
        lambda shot: volley_worth(world, shot.piece, [each.result for each in shots if each.enemy == shot.enemy]),
    )
    volleys = ((Spot(piece=shot.piece), f"Fires everything at {name_of(world, shot.enemy)}") for shot in best)
    return (yield from first_allowed(decision, [*volleys, NO_SHOT]))
