"""The usual opponent: it weighs each order, place and target in army points, and plays for the goals."""

from collections.abc import Generator
from random import Random
from typing import Any

from game.bots.search import first_legal, ranked
from game.engine.answers import Answer, Pick, Picks, Route, Spot
from game.engine.components import Clock
from game.engine.decisions import Decision, Refusal
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import Point, bearing, distance, middle, step
from game.rules.epic.activation import ChooseFormation, ChooseOrder, Joiners, can_act
from game.rules.epic.aircraft import Approach, flak_along, flak_hits
from game.rules.epic.components import Action
from game.rules.epic.movement.charges import Charge
from game.rules.epic.movement.moves import STAY, Move, Plan, Withdrawal
from game.rules.epic.movement.transports import DISMOUNT, KEEP, MOUNT, TROOPS
from game.rules.epic.orders import FOLLOWING, ORDERS
from game.rules.epic.shooting.guns import guns_of
from game.rules.epic.shooting.targeting import BONUS, FIRST, HOLD_FIRE, NONE, Shoot
from game.rules.epic.strategy import StayOut
from game.rules.epic.tactics.assaults import best_charge
from game.rules.epic.tactics.planning import choose_formation, choose_order, joining
from game.rules.epic.tactics.positions import errands, firepower, places, standing_worth, terrain_risk
from game.rules.epic.tactics.worth import fire_worth, mark_worth, salvo_worth, sizing
from game.rules.epic.units import apart, enemies, enemy_units, listing_of, order_of, parts_of, sections_of, whole

_ROUTES_TRIED = 4
_DISMOUNT_WITHIN = 45
_WORTH_MARKING = 40


def normal(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    wishes: list[Answer] = []
    if isinstance(decision, ChooseFormation):
        wishes = [(yield from choose_formation(world, decision))]
    elif isinstance(decision, ChooseOrder):
        wishes = [(yield from choose_order(world, decision))]
    elif isinstance(decision, Charge):
        charge = yield from best_charge(world, decision, thorough=True)
        wishes = [charge[1]] if charge else (yield from _move(world, decision))
    elif isinstance(decision, Withdrawal):
        wishes = yield from _withdraw(world, decision)
    elif isinstance(decision, Move):
        wishes = yield from _move(world, decision)
    elif isinstance(decision, Shoot):
        wishes = yield from _shoot(world, decision)
    elif isinstance(decision, Approach):
        wishes = [*(yield from ranked(decision.ideas(), lambda spot: _strike_worth(world, decision, spot)))]
    elif isinstance(decision, StayOut):
        party = yield from joining(world, decision.subject)
        wishes = [Picks(tuple(each.id for each in decision.options if party is None or each.id not in party[1]))]
    elif isinstance(decision, Joiners):
        near = (
            each.id
            for each in decision.options
            if any(apart(world, each.id, foe) < 28 for foe in enemies(world, each.id))
        )
        wishes = [Picks(tuple(near)[: decision.most])]
    # The first answer to any other question is the usual one.
    return (yield from first_legal(decision, wishes))


def _troops(world: World, decision: Move, spot: Point) -> dict[str, str]:
    """Infantry ride while the enemy is far, and get out to fight. A Titan's get out to hold what it must leave."""
    offered = [option.id for dial in decision.dials if dial.id == TROOPS for option in dial.options]
    near = any(distance(spot, at.at) < _DISMOUNT_WITHIN for at in enemy_units(world, decision.subject).values())
    if sections_of(world, decision.subject):
        errand = errands(world, decision.player).get(decision.subject)
        arrived = errand and errand.area.contains(spot) and world.the(Clock).round > 1 and not near
        return {TROOPS: offered[-1]} if offered and arrived else {}
    choice = DISMOUNT if near else MOUNT if distance(spot, decision.centre) > 25 else KEEP
    return {TROOPS: choice} if choice in offered else {}


def _move(world: World, decision: Move) -> Generator[None, None, list[Answer]]:
    formation, order = decision.subject, order_of(world, decision.subject)
    own, bonus = sizing(world, formation), None
    if order in FOLLOWING and (sections_of(world, formation) or "shoot" in world.the(Action).steps):
        bonus = ORDERS[FOLLOWING[order][0][0] if sections_of(world, formation) else order].to_hit
    reach = max(decision.range({}), decision.range(_troops(world, decision, step(own.at, 0, 30))))
    spots = yield from ranked(places(world, formation, reach), lambda at: standing_worth(world, formation, at, bonus))
    options: list[tuple[float, Answer]] = []
    for spot in (own.at, *spots[:_ROUTES_TRIED]):
        route = decision.plot([spot], None, _troops(world, decision, spot))
        plan = decision.plan(route)
        yield
        if isinstance(plan, Plan) and not decision.lost(plan):
            at = middle([walk[-1] for walk in plan.legs[-1].values()])
            risk = terrain_risk(world, formation, plan)
            target = firepower(world, formation, at, 0, everyone=True)[1]
            facing = (
                round(bearing(at, sizing(world, target).at), 1)
                if target and decision.speeds[decision.units[0]]
                else None
            )
            options.append(
                (standing_worth(world, formation, at, bonus) - risk, Route(route.points, facing, route.settings))
            )
    return [*(answer for _, answer in sorted(options, key=lambda option: -option[0])), Pick(STAY)]


def _withdraw(world: World, decision: Withdrawal) -> Generator[None, None, list[Answer]]:
    foes = enemy_units(world, decision.subject).values()

    def safety(route: Route) -> float:
        plan = decision.plan(route)
        if isinstance(plan, Refusal):
            return -float("inf")
        at = middle(list(plan.ends.values()))
        # Beyond 30cm it rallies more easily, and further still only takes it out of the battle.
        room = min(45, *(distance(at, foe.at) for foe in foes), 45) - distance(at, decision.centre) / 10
        return room - 50 * (len(decision.caught(plan.ends)) + len(decision.lost(plan)))

    spots = [decision.centre, *(step(decision.centre, angle, decision.range({})) for angle in range(0, 360, 45))]
    routes = yield from ranked((decision.plot([spot], None, {}) for spot in spots), safety)
    return [Pick(STAY)] if decision.fearless and safety(routes[0]) < 30 else [*routes]


def _shoot(world: World, decision: Shoot) -> Generator[None, None, list[Answer]]:
    missiles = [{FIRST: option.id} for dial in decision.dials if dial.id == FIRST for option in dial.options]

    def worth(spot: Spot) -> float:
        volley = decision.volley(spot)
        if isinstance(volley, Refusal):
            return -1
        return fire_worth(world, volley.fire, decision.player) + mark_worth(
            world, decision.formation, volley.fire.target
        )

    spots = (Spot(piece=idea.piece, settings=settings) for idea in decision.ideas() for settings in missiles or [{}])
    best = (yield from ranked(spots, worth))[0]
    if worth(best) <= 0:
        return [Pick(HOLD_FIRE)]
    others = any(can_act(world, part) for part in parts_of(world, whole(world, decision.formation)))
    if others and worth(best) < _WORTH_MARKING and any(dial.id == BONUS for dial in decision.dials):
        return [Spot(piece=best.piece, settings=best.settings | {BONUS: NONE})]
    return [best]


def _strike_worth(world: World, decision: Approach, spot: Spot) -> float:
    at = spot.at or (0, 0)
    foe = min(
        (sizing(world, each) for each in enemies(world, decision.subject)), key=lambda each: distance(each.at, at)
    )
    guns = [(gun.weapon, float(gun.count)) for unit in decision.units for gun in guns_of(world, unit)]
    flak = flak_along(world, decision.subject, decision.entry(spot), at)
    losses = min(len(decision.units), flak_hits([gun for each in flak.values() for gun in each]))
    share = losses / len(decision.units)
    return (1 - share) * salvo_worth(world, guns, foe, 0) - share * listing_of(world, decision.subject).points / 2
