"""A beginner: it makes for the far objectives, shoots whatever looks best at the moment, and never thinks ahead."""

from random import Random
from typing import Any

from game.bots.search import first_legal, ranked
from game.engine.answers import Pick, Spot
from game.engine.components import name_of, side_of
from game.engine.decisions import Decision, Refusal
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import Point, distance
from game.rules.epic.activation import HAND_OVER, ChooseFormation, ChooseOrder
from game.rules.epic.morale import breaking_point
from game.rules.epic.movement.charges import Charge
from game.rules.epic.movement.moves import Move, Withdrawal
from game.rules.epic.orders import label_of
from game.rules.epic.shooting.targeting import Shoot
from game.rules.epic.tactics.normal import Wishes, normal, troops_for
from game.rules.epic.tactics.worth import fire_from_here, fire_worth, sizing
from game.rules.epic.units import apart, enemies, formation_of, is_limb, morale_of, parts_of, size, standing, title
from game.rules.epic.victory import objectives_in

_CHARGES_WITHIN = 15
_STANDS = 0.35  # the chance that it stops for a target on the way to its objective


def easy(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    if isinstance(decision, ChooseFormation):
        wishes = yield from _formation(world, decision, stream)
    elif isinstance(decision, ChooseOrder) and standing(world, decision.formation):
        wishes = yield from _order(world, decision, stream)
    elif isinstance(decision, Charge):
        yield f"Charges the nearest enemy with {decision.name}"
        wishes = [*sorted(decision.charges(), key=lambda route: distance(route.points[-1], decision.centre))]
    elif isinstance(decision, Move) and not isinstance(decision, Withdrawal):
        name, goal = _goal(world, decision.subject)
        yield f"Takes {decision.name} straight towards {name}"
        wishes = [decision.plot([goal], None, troops_for(world, decision, decision.centre))]
    elif isinstance(decision, Shoot):
        wishes = yield from _shoot(world, decision, stream)
    else:
        return (yield from normal(world, decision, stream))
    return (yield from first_legal(decision, wishes))


def _formation(world: World, decision: ChooseFormation, stream: Random) -> Wishes:
    if decision.retaining:
        yield "Hands over, rather than test at -1"
        return [Pick(HAND_OVER)]
    formation = decision.options[int(stream.random() * len(decision.options))].id
    yield f"Picks {title(world, formation)}, with no plan for who goes when"
    return [Pick(formation)]


def _goal(world: World, formation: str) -> tuple[str, Point]:
    """The nearest objective in the enemy's half, or the nearest enemy if there is none."""
    at = sizing(world, formation).at
    goals = [(each.name, each.area.at) for each in objectives_in(world, 1 - side_of(world, formation))]
    goals = goals or [(name_of(world, foe), sizing(world, foe).at) for foe in enemies(world, formation)]
    return min(goals, key=lambda goal: distance(goal[1], at), default=("where it stands", at))


def _order(world: World, decision: ChooseOrder, stream: Random) -> Wishes:
    formation = decision.formation
    parts, away = parts_of(world, formation), distance(sizing(world, formation).at, _goal(world, formation)[1])
    armed = any(fire_from_here(world, part, "sustained")[0] for part in parts)
    prey = (foe for foe in enemies(world, formation) if apart(world, formation, foe) < _CHARGES_WITHIN)
    habits = (
        (2 * morale_of(world, formation).markers > breaking_point(world, formation), "it is close to breaking",
         ("marshal-shoot", "hold-regroup")),
        (is_limb(world, formation), "it follows its Chassis", ("sustained", "advance", "double", "hold-shoot")),
        (any(size(world, foe) < size(world, formation) for foe in prey), "a smaller enemy is close by", ("engage",)),
        (armed and (away < 15 or stream.random() < _STANDS), "it has a target", ("sustained", "hold-shoot")),
        (armed, "it can shoot on the way", ("advance", "hold-shoot")),
        (True, "it has nothing to shoot at", ("double", "hold-move", "marshal-shoot", "hold-regroup")),
    )  # fmt: skip
    for applies, why, orders in habits:
        for order in (order for order in orders if applies and decision.check(Pick(order)) is None):
            yield f"{label_of(world, formation, order)} for {title(world, formation)}: {why}"
            return [Pick(order)]
    return []


def _shoot(world: World, decision: Shoot, stream: Random) -> Wishes:
    def appeal(spot: Spot) -> float:
        """It misjudges each target afresh, so its fire is spread."""
        volley = decision.volley(spot)
        return 0 if isinstance(volley, Refusal) else fire_worth(world, volley.fire, decision.player) * stream.random()

    spots = yield from ranked((spot for spot in decision.ideas() if decision.check(spot) is None), appeal)
    yield f"Fires at {name_of(world, formation_of(world, spots[0].piece or ''))}, which looks a good target"
    return [*spots]
