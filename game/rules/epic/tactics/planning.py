"""Which formation acts next, on what order, and whether retaining the initiative pays."""

from functools import partial

from game.bots.search import shortlist
from game.engine.answers import Pick
from game.engine.decisions import Option
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import distance
from game.rules.epic.activation import HAND_OVER, ChooseFormation, ChooseOrder, can_act
from game.rules.epic.components import Declared
from game.rules.epic.morale import breaking_point, shields_down
from game.rules.epic.orders import FOLLOWING, ORDERS, action_need, is_immobile, steps_of
from game.rules.epic.tactics import reasons
from game.rules.epic.tactics.assaults import Fight, fights_for
from game.rules.epic.tactics.positions import firepower, places, standing_worth
from game.rules.epic.tactics.worth import best_fire, fire_from_here, mark_worth, rivals, sizing
from game.rules.epic.units import (
    apart,
    carried_by,
    centre_of,
    enemies,
    flies,
    has_used,
    is_limb,
    morale_of,
    on_ground,
    order_of,
    parts_of,
    sections_of,
    standing,
    title,
    whole,
)
from game.slices import Sliced

_PIPS, _LIMB_PIPS = 4.5, 2.4  # the average regroup
_SHIELD, _MARKER = 0.3, 0.35
_FIRST_BLOW = 0.3  # the share of an attack's worth that comes of making it before the enemy replies
_FAILURE = 25  # a blast marker and a worse action
_OVERWATCH = 8
_CANDIDATES = 4  # of a crowd, for acting next
_AIR_STRIKE = 60
_SORTIE = 65  # a Lysander's move and range
_LAUNCH = 1000  # a Lysander goes first, so that its mark can be used


def regroup_worth(world: World, formation: str) -> float:
    own, pips = sizing(world, formation), _LIMB_PIPS if is_limb(world, formation) else _PIPS
    markers = min(pips, morale_of(world, formation).markers)
    shields = min(pips - markers, sum(shields_down(world, formation).values()))
    strain = markers / breaking_point(world, formation) / len(parts_of(world, formation))
    return own.worth * _MARKER * strain + own.point * _SHIELD * shields


def _limb_worth(world: World, formation: str, order: str) -> float:
    fire = fire_from_here(world, formation, order)[0]
    if order == "overwatch":
        return 0.5 * fire + _OVERWATCH
    return fire + regroup_worth(world, formation) * ("regroup" in ORDERS[order].steps)


def joining(world: World, chassis: str) -> Sliced[tuple[float, Fight] | None]:
    """The best charge and its worth, with the fire of any of an Emperor's sections that it leaves to shoot instead."""

    def worth(fight: Fight) -> float:
        apart = (part for part in parts_of(world, chassis) if part not in fight.party and can_act(world, part))
        return fight.worth + sum(best_fire(world, part, fight.at, 0)[0] for part in apart)

    best = max((yield from fights_for(world, chassis)), key=worth, default=None)
    return (worth(best), best) if best else None


def order_worth(world: World, formation: str, order: str) -> Sliced[float]:
    if is_limb(world, formation):
        return _limb_worth(world, formation, order)
    own, steps = sizing(world, formation), steps_of(world, formation, order)
    here = standing_worth(world, formation, own.at, None)
    if order == "engage":
        charge = yield from joining(world, formation)
        return here + charge[0] if charge else -float("inf")
    limbs = [part for part in parts_of(world, formation)[1:] if can_act(world, part)]
    moves = 0 if is_immobile(world, formation) else steps.count("move")
    if "move" not in steps:
        still = (max(_limb_worth(world, part, each) for each in FOLLOWING[order][0]) for part in limbs)
        return here + _limb_worth(world, formation, order) + sum(still)
    # An Emperor's other sections shoot on the move even when its Chassis does not.
    bonus = ORDERS[FOLLOWING[order][0][0] if limbs else order].to_hit
    best = -float("inf")
    for spot in (own.at, *(places(world, formation, moves * own.speed) if moves else ())):
        best = max(best, standing_worth(world, formation, spot, bonus))
        yield
    if limbs and ORDERS[order].to_hit is None:
        best -= best_fire(world, formation, own.at, 0)[0]
    return best + regroup_worth(world, formation) * ("regroup" in steps) - moves


def choose_order(world: World, decision: ChooseOrder) -> Thinking:
    formation, legal = decision.formation, [option.id for option in decision.options if option.refusal is None]
    if flies(world, formation):
        yield f"{title(world, formation)} flies a ground attack: it gains nothing by standing down"
        return Pick(legal[0])
    if not standing(world, formation):
        # A Lysander on its pad: it needs the second move only if the enemy is far.
        titan = whole(world, carried_by(world, formation) or formation)
        near = any(apart(world, titan, foe) < _SORTIE for foe in enemies(world, titan))
        yield f"{title(world, formation)} launches, to mark a target for its Titan"
        return Pick(next(order for order in ("advance" if near else "double", *legal) if order in legal))
    worths = {}
    for order in legal:
        worths[order] = yield from order_worth(world, formation, order)
    floor = sorted(worths.values())[len(worths) // 2] - _FAILURE
    for order, worth in worths.items():
        chance = pass_chance(world, formation, order, decision.retaining) if decision.tested else 1
        worths[order] = chance * worth + (1 - chance) * floor if chance else floor
    yield reasons.for_order(world, formation, worths)
    return Pick(max(legal, key=worths.__getitem__))


def pass_chance(world: World, formation: str, order: str, retaining: bool) -> float:
    chance = max(0, 7 - action_need(world, (formation,), order, retaining)) / 6
    reroll = sections_of(world, formation) and not has_used(world, whole(world, formation), "reroll")
    return 1 - (1 - chance) ** 2 if reroll else chance


def urgency(world: World, formation: str) -> float:
    """What it would do by acting now. Those with nothing to do rank cheapest first, to draw the enemy out."""
    if not standing(world, formation):
        return _AIR_STRIKE if flies(world, formation) else _LAUNCH
    own, declared = sizing(world, formation), world.find(whole(world, formation), Declared)
    now = max(fire_from_here(world, formation, order)[0] for order in ("sustained", "advance"))
    if declared and not order_of(world, whole(world, formation)):
        steps = ORDERS[declared.order].steps
        if formation == whole(world, formation) and "charge" in steps:
            return own.worth / 4
        if "move" in steps and can_act(world, whole(world, formation)):
            # Sections wait for the Chassis when the move will give them better targets.
            spots = places(world, whole(world, formation), steps.count("move") * own.speed)
            after = max((firepower(world, whole(world, formation), spot, 0)[0] for spot in spots), default=0)
            gain = after - firepower(world, whole(world, formation), own.at, 0)[0]
            if gain > 0.1 * after:
                return -own.worth if is_limb(world, formation) else now + after / 2 - own.worth / 100
    marks = (
        apart(world, formation, foe) < _SORTIE for foe in rivals(world, formation) if mark_worth(world, formation, foe)
    )
    return _LAUNCH if any(marks) else now - own.worth / 100


def choose_formation(world: World, decision: ChooseFormation) -> Thinking:
    worths = {}
    foes = [centre_of(world, foe) for foe in on_ground(world, 1 - decision.player)]

    def from_the_front(option: Option) -> float:
        if not standing(world, option.id):
            return 0
        return min(map(partial(distance, centre_of(world, option.id)), foes), default=0)

    for option in shortlist(decision.options, from_the_front, _CANDIDATES):
        worth = urgency(world, option.id)
        if decision.retaining and not world.has(option.id, Declared):
            failure = 1 - pass_chance(world, option.id, "advance", retaining=True)
            worth = _FIRST_BLOW * worth - failure * (_FAILURE + 0.4 * abs(worth))
        elif decision.retaining:
            worth *= _FIRST_BLOW
        worths[option.id] = worth
        yield None
    best = max(worths, key=worths.__getitem__)
    if decision.retaining and worths[best] < _FAILURE / 2:
        yield reasons.HANDING_OVER
        return Pick(HAND_OVER)
    yield reasons.for_acting(world, best, decision.retaining)
    return Pick(best)
