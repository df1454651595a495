"""The usual opponent: it weighs each order, place and target in army points, and plays for the goals."""

from collections.abc import Generator
from itertools import islice
from random import Random
from typing import Any

from game.bots.search import CROWD, first_legal, ranked, shortlist
from game.engine.answers import Answer, Pick, Picks, Route, Spot
from game.engine.components import Clock, name_of, table_size
from game.engine.decisions import Decision, Refusal
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import Point, bearing, distance, step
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
from game.rules.epic.tactics import reasons
from game.rules.epic.tactics.assaults import charges
from game.rules.epic.tactics.planning import choose_formation, choose_order, joining
from game.rules.epic.tactics.positions import centre_after, errands, firepower, places, standing_worth, terrain_risk
from game.rules.epic.tactics.worth import fire_worth, mark_worth, salvo_worth, sizing
from game.rules.epic.units import (
    apart,
    bases,
    enemies,
    enemies_near,
    enemy_units,
    formation_of,
    listing_of,
    order_of,
    parts_of,
    sections_of,
    whole,
)

_ROUTES_TRIED = 4
_ROOM_ENOUGH = 45
_TARGETS_IN_A_CROWD = 3
_DISMOUNT_WITHIN = 45
_WORTH_MARKING = 40


Wishes = Generator[str | None, None, list[Answer]]  # best first, with the reason for the best


def normal(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    wishes: list[Answer] = []
    if isinstance(decision, ChooseFormation):
        wishes = [(yield from choose_formation(world, decision))]
    elif isinstance(decision, ChooseOrder):
        wishes = [(yield from choose_order(world, decision))]
    elif isinstance(decision, Charge):
        wishes = yield from _charge(world, decision)
    elif isinstance(decision, Withdrawal):
        wishes = yield from _withdraw(world, decision)
    elif isinstance(decision, Move):
        wishes = yield from _move(world, decision)
    elif isinstance(decision, Shoot):
        wishes = yield from _shoot(world, decision)
    elif isinstance(decision, Approach):
        runs = shortlist(
            decision.ideas(), lambda spot: distance(decision.entry(spot), spot.at or (0, 0)), _TARGETS_IN_A_CROWD
        )
        wishes = [*(yield from ranked(runs, lambda spot: strike_worth(world, decision, spot)))]
        yield f"Fly {name_of(world, decision.subject)} in where the attack is worth most, allowing for flak"
    elif isinstance(decision, StayOut):
        best = yield from joining(world, decision.subject)
        wishes = [Picks(tuple(each.id for each in decision.options if best is None or each.id not in best[1].party))]
        yield reasons.for_party(wishes[0] == Picks(()))
    elif isinstance(decision, Joiners):
        near = (
            each.id
            for each in decision.options
            if any(apart(world, each.id, foe) < 28 for foe in enemies(world, each.id))
        )
        wishes = [Picks(tuple(near)[: decision.most])]
        yield "Take along whoever is near enough to reach the enemy"
    answer = yield from first_legal(decision, wishes)
    if not wishes:
        yield reasons.for_usual(decision, answer)
    return answer


def _charge(world: World, decision: Charge) -> Wishes:
    best = max((yield from charges(world, decision, thorough=True)), key=lambda fight: fight.worth, default=None)
    if best is None:
        return (yield from _move(world, decision))
    yield reasons.for_charge(world, best)
    return [best.answer]


def troops_for(world: World, decision: Move, spot: Point) -> dict[str, str]:
    """Infantry ride while the enemy is far, and get out to fight. A Titan's get out to hold what it must leave."""
    offered = [option.id for dial in decision.dials if dial.id == TROOPS for option in dial.options]
    near = any(distance(spot, at.at) < _DISMOUNT_WITHIN for at in enemy_units(world, decision.subject).values())
    if sections_of(world, decision.subject):
        errand = errands(world, decision.player).get(decision.subject)
        arrived = errand and errand.area.contains(spot) and world.the(Clock).round > 1 and not near
        return {TROOPS: offered[-1]} if offered and arrived else {}
    choice = DISMOUNT if near else MOUNT if distance(spot, decision.centre) > 25 else KEEP
    return {TROOPS: choice} if choice in offered else {}


def bonus_after(world: World, decision: Move) -> int | None:
    """To hit, for the shooting that is to follow a move; None if there is none."""
    order, emperor = order_of(world, decision.subject), sections_of(world, decision.subject)
    if decision.verb not in ("move", "charge") or order not in FOLLOWING:
        return None
    if emperor or "shoot" in world.the(Action).steps:
        return ORDERS[FOLLOWING[order][0][0] if emperor else order].to_hit
    return None


def reach_of(world: World, decision: Move) -> float:
    """Mounted, if that takes it further."""
    return max(decision.range({}), decision.range(troops_for(world, decision, step(decision.centre, 0, 30))))


def _move(world: World, decision: Move) -> Wishes:
    formation, bonus, reach = decision.subject, bonus_after(world, decision), reach_of(world, decision)
    own = sizing(world, formation)
    spots = yield from ranked(places(world, formation, reach), lambda at: standing_worth(world, formation, at, bonus))
    options: list[tuple[float, Point, Answer]] = []
    for spot in (own.at, *spots[:_ROUTES_TRIED]):
        route = decision.plot([spot], None, troops_for(world, decision, spot))
        plan = decision.plan(route)
        yield None
        if isinstance(plan, Plan) and not decision.lost(plan):
            at = centre_after(plan)
            risk = terrain_risk(world, formation, plan)
            target = firepower(world, formation, at, 0, everyone=True)[1]
            facing = (
                round(bearing(at, sizing(world, target).at), 1)
                if target and decision.speeds[decision.units[0]]
                else None
            )
            worth = standing_worth(world, formation, at, bonus) - risk
            options.append((worth, at, Route(route.points, facing, route.settings)))
    options.sort(key=lambda option: -option[0])
    yield reasons.for_place(world, formation, options[0][1] if options else own.at, bonus is not None)
    return [*(answer for _, _, answer in options), Pick(STAY)]


def _withdraw(world: World, decision: Withdrawal) -> Wishes:
    foes = [
        shape
        for foe in enemies_near(world, decision.subject, _ROOM_ENOUGH + 2 * decision.range({}))
        for shape in bases(world, foe)
    ]

    def room(at: Point) -> float:
        # Beyond 30cm it rallies more easily, and further still only takes it out of the battle.
        return min([_ROOM_ENOUGH, *(distance(at, foe.at) for foe in foes)]) - distance(at, decision.centre) / 10

    def safety(route: Route) -> float:
        plan = decision.plan(route)
        if isinstance(plan, Refusal):
            return -float("inf")
        return room(centre_after(plan)) - 50 * (len(decision.caught(plan.ends)) + len(decision.lost(plan)))

    routes: list[Route] = []
    for spot in sorted(ways_out(world, decision), key=lambda at: -room(at)):
        if not routes or safety(routes[0]) < room(spot) - 5:
            routes = sorted([*routes, decision.plot([spot], None, {})], key=lambda route: -safety(route))
            yield None
    stands = decision.fearless and safety(routes[0]) < 30
    yield reasons.for_withdrawal(world, decision.subject, stands)
    return [Pick(STAY)] if stands else [*routes]


def ways_out(world: World, decision: Withdrawal) -> list[Point]:
    """Where it stands, and as far as the table allows in eight directions."""
    (width, depth), edge = table_size(world), sizing(world, decision.subject).radius
    spots = (step(decision.centre, angle, decision.range({})) for angle in range(0, 360, 45))
    return [decision.centre, *((min(max(x, edge), width - edge), min(max(y, edge), depth - edge)) for x, y in spots)]


def _shoot(world: World, decision: Shoot) -> Wishes:
    missiles = [{FIRST: option.id} for dial in decision.dials if dial.id == FIRST for option in dial.options]

    def worth(spot: Spot) -> float:
        volley = decision.volley(spot)
        if isinstance(volley, Refusal):
            return -1
        return fire_worth(world, volley.fire, decision.player) + mark_worth(
            world, decision.formation, volley.fire.target
        )

    ideas = decision.ideas()
    if len(decision.foes) > CROWD:
        open_to_fire = (idea for idea in decision.ideas_in_reach() if decision.refuse(idea) is None)
        ideas = list(islice(open_to_fire, _TARGETS_IN_A_CROWD)) or ideas
    spots = (Spot(piece=idea.piece, settings=settings) for idea in ideas for settings in missiles or [{}])
    best = (yield from ranked(spots, worth))[0]
    if worth(best) <= 0:
        yield reasons.NOTHING_TO_HIT
        return [Pick(HOLD_FIRE)]
    target = name_of(world, formation_of(world, best.piece or ""))
    yield f"Fire at {target}: the best target in reach, for {reasons.points(worth(best))} of harm"
    others = any(can_act(world, part) for part in parts_of(world, whole(world, decision.formation)))
    if others and worth(best) < _WORTH_MARKING and any(dial.id == BONUS for dial in decision.dials):
        return [Spot(piece=best.piece, settings=best.settings | {BONUS: NONE})]
    return [best]


def strike_worth(world: World, decision: Approach, spot: Spot) -> float:
    at = spot.at or (0, 0)
    foe = min(
        (sizing(world, each) for each in enemies(world, decision.subject)), key=lambda each: distance(each.at, at)
    )
    guns = [(gun.weapon, float(gun.count)) for unit in decision.units for gun in guns_of(world, unit)]
    flak = flak_along(world, decision.subject, decision.entry(spot), at)
    losses = min(len(decision.units), flak_hits([gun for each in flak.values() for gun in each]))
    share = losses / len(decision.units)
    return (1 - share) * salvo_worth(world, guns, foe, 0) - share * listing_of(world, decision.subject).points / 2
