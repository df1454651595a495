"""Plain, quick play for both sides of a sketch: good enough to show what an idea leads to."""

from math import sqrt
from typing import NamedTuple

from game.engine.setup import SIDES
from game.geometry.plane import Point, bearing
from game.rules.epic.orders import FOLLOWING, ORDERS
from game.rules.epic.tactics.foresight.sketch import LIMB_PIPS, PIPS, Sketch, chance_over
from game.rules.epic.tactics.foresight.survey import Burst

_BY_MOVES = ("sustained", "advance", "double", "march")
_RELIABLE = 0.8  # the least chance of passing at which a side retains
_ON_HOLD = 0.6  # the share of its fire that survives a failed test, unless it had to move as well
_GUESSED = 0.8  # the chance that a formation goes where it is expected to
_SPENT = 0.03  # of a formation's power: less is not worth playing
_UNORDERED = 0.4  # the share of this turn's fire that is taken to be simultaneous
_EXPOSED = 4  # shields
_SHIELD, _MARKER = 0.35, 0.25
_ROUT, _FEARLESS_ROUT = 0.55, 0.3


class Clash(NamedTuple):
    worth: float
    foe: int
    chance: float
    killed: float
    lost: float


def best_burst(sketch: Sketch, actor: int, at: Point, facing: float | None, order: str, bonus: int) -> Burst | None:
    survey = sketch.survey
    own = survey.actors[actor].figure
    figure, marked, best, most = survey.figures[own], sketch.marked[own], None, 0.0
    for foe in survey.foes[figure.side]:
        aided = figure.sensorium and (marked == foe or (marked is None and actor != figure.actors[0]))
        burst = survey.volley(actor, at, facing, bonus + aided, order == "sustained", foe, sketch.at[foe])
        if burst and (worth := burst.worth * sketch.alive[survey.figures[foe].actors[0]]) > most:
            best, most = burst, worth
    return best


def _fire_worth(sketch: Sketch, actor: int, at: Point, facing: float | None, order: str, bonus: int | None) -> float:
    burst = None if bonus is None else best_burst(sketch, actor, at, facing, order, bonus)
    return burst.worth * sketch.power(actor) if burst else 0


def _regroup_worth(sketch: Sketch, actor: int) -> float:
    own = sketch.survey.actors[actor]
    figure = sketch.survey.figures[own.figure]
    pips = PIPS if actor == figure.actors[0] else LIMB_PIPS
    shields = min(pips, sketch.shields_down(own.figure))
    markers = min(pips - shields, sketch.markers[actor]) / figure.per_unit
    return figure.sized.point * (_SHIELD * shields + _MARKER * markers) * sketch.steady[actor]


def pass_chance(sketch: Sketch, actor: int, retaining: bool) -> float:
    figure = sketch.survey.figures[sketch.survey.actors[actor].figure]
    if figure.emperor and actor == figure.actors[0]:
        return 1
    failing = max(0, figure.initiative - figure.mob + min(1, sketch.markers[actor]) + retaining - 1) / 6
    return 1 - min(1, failing) * (0.5 if figure.emperor else 1)


def bonus_of(sketch: Sketch, actor: int, order: str) -> int | None:
    """To hit."""
    own = sketch.survey.actors[actor].figure
    chassis = sketch.stance[own] or "hold-move"
    if actor == sketch.survey.figures[own].actors[0] or order not in ("marshal-shoot", "hold-shoot"):
        return ORDERS[order].to_hit
    moving = order == "marshal-shoot" and "sustained" not in FOLLOWING[chassis][0]
    return None if chassis == "march" else -(chassis == "double") - moving


def main_facing(sketch: Sketch, own: int, at: Point) -> float | None:
    """Towards the best target from there; None if it has none, and so may be taken to face whatever comes."""
    bursts = (best_burst(sketch, actor, at, None, "advance", 0) for actor in sketch.survey.figures[own].actors)
    best = max(filter(None, bursts), default=None)
    return bearing(at, sketch.at[best.target]) if best else None


def carry_out(sketch: Sketch, actor: int, order: str, to: Point | None = None, share: float = 1) -> None:
    """`share` allows for the chance of failing the test."""
    own, kind = sketch.survey.actors[actor].figure, ORDERS[order]
    figure = sketch.survey.figures[own]
    sketch.ready[actor], sketch.watching[actor] = False, order == "overwatch"
    if to:
        sketch.move(own, to, main_facing(sketch, own, to) if figure.single else None)
    bonus = bonus_of(sketch, actor, order)
    if bonus is not None and (burst := best_burst(sketch, actor, sketch.at[own], sketch.facing[own], order, bonus)):
        sketch.land(burst, share * sketch.power(actor))
        if sketch.marked[own] is None and actor != figure.actors[0]:
            sketch.marked[own] = burst.target
    if "regroup" in kind.then:
        sketch.regroup(actor, share * sketch.steady[actor] * sketch.alive[actor])


def _best_clash(sketch: Sketch, own: int) -> Clash | None:
    survey, best = sketch.survey, None
    figure = survey.figures[own]
    for foe in survey.foes[figure.side]:
        gap = survey.gap(own, sketch.at[own], foe, sketch.at[foe])
        if survey.can_assault(own, gap):
            clash = _clash(sketch, own, foe, gap < figure.sized.speed and figure.hits_close >= figure.hits_apart)
            best = max(best, clash) if best else clash
    return best


def _clash(sketch: Sketch, own: int, foe: int, close: bool) -> Clash:
    """The referee's result roll, on average kills."""
    survey, kills, sizes, markers, routs = sketch.survey, [], [], [], []
    for one, other in ((own, foe), (foe, own)):
        figure = survey.figures[one]
        lead = figure.actors[0]
        left = max(0.1, figure.sized.left - sum(map(sketch.lost, figure.actors)))
        strength = sketch.alive[lead] if figure.single else left / figure.sized.left
        hits = strength * (0.8 * figure.hits_close if close else 0.85 * figure.hits_apart)
        kills.append(max(0, hits - sketch.shields[other] * (not close)) * survey.unsaved(other))
        sizes.append(left)
        held = (
            sketch.markers[each] * sketch.steady[each] + survey.actors[each].nerve * (1 - sketch.steady[each])
            for each in figure.actors
        )
        markers.append(sum(held) / figure.per_unit)
        routs.append(figure.sized.point * left * (_FEARLESS_ROUT if figure.fearless else _ROUT))
    lead_by = kills[0] - kills[1] + max(-2, min(2, 2 * (sizes[0] - sizes[1]) / min(sizes)))
    lead_by += max(-1, min(1, markers[1] - markers[0])) + min(1, markers[1]) - min(1, markers[0])
    chance = chance_over(lead_by, sqrt(4 + kills[0] + kills[1]))
    toll = kills[0] * survey.figures[foe].sized.point - kills[1] * survey.figures[own].sized.point
    return Clash(chance * routs[1] - (1 - chance) * routs[0] + 0.7 * toll, foe, chance, kills[0], kills[1])


def _assault(sketch: Sketch, own: int, clash: Clash, share: float) -> None:
    for figure, damage, beaten in ((clash.foe, clash.killed, clash.chance), (own, clash.lost, 1 - clash.chance)):
        sketch.wound(figure, share * damage, share * damage)
        sketch.rout(figure, share * beaten, 1 + 3 * beaten)


def _declare(sketch: Sketch, own: int) -> None:
    """An Emperor's order, by the fire of all its sections and the ground that it gains."""
    survey, at = sketch.survey, sketch.at[own]
    chassis, *limbs = survey.figures[own].actors
    sketch.stance[own], most = "hold-move", -float("inf")
    if sketch.steady[chassis] < 0.5:
        return
    for moves, to in ((0, at), *(survey.ways(own, at) if sketch.mobile[own] else ())):
        order, facing = _BY_MOVES[moves], None if moves else sketch.facing[own]
        worth = sum(_fire_worth(sketch, limb, to, facing, order, ORDERS[order].to_hit) for limb in limbs)
        worth += survey.pull(own, to, sketch.turn) + (_regroup_worth(sketch, chassis) if moves < 2 else 0)
        if worth > most:
            most, sketch.bound[own] = worth, to if moves else None
            sketch.stance[own] = ("marshal-shoot", "marshal-move", "double", "march")[moves]
    if sketch.bound[own]:
        sketch.sure[own] *= _GUESSED


def _limb_order(sketch: Sketch, actor: int) -> tuple[float, str]:
    own = sketch.survey.actors[actor].figure
    place, usual = (sketch.at[own], sketch.facing[own]), FOLLOWING[sketch.stance[own]][0][0]
    plain, marshalling = (
        _fire_worth(sketch, actor, *place, order, bonus_of(sketch, actor, order)) for order in (usual, "marshal-shoot")
    )
    return plain, "marshal-shoot" if marshalling + _regroup_worth(sketch, actor) >= plain else usual


def _chassis_acts(sketch: Sketch, actor: int) -> None:
    own = sketch.survey.actors[actor].figure
    order, to = sketch.stance[own], sketch.bound[own]
    if order == "engage" and (clash := _best_clash(sketch, own)):
        sketch.ready[actor] = False
        _assault(sketch, own, clash, sketch.power(actor))
        return
    if to is None and (most := ORDERS[order].moves or order == "engage") and sketch.mobile[own]:
        spots = [sketch.at[own], *(spot for moves, spot in sketch.survey.ways(own, sketch.at[own]) if moves <= most)]
        limbs = sketch.survey.figures[own].actors[1:]

        def worth(spot: Point) -> float:
            fire = sum(_fire_worth(sketch, limb, spot, None, "advance", 0) for limb in limbs)
            return fire + sketch.survey.pull(own, spot, sketch.turn)

        to = max(spots, key=worth)
        sketch.sure[own] *= _GUESSED
    carry_out(sketch, actor, order, to)


def act(sketch: Sketch, actor: int) -> None:
    """It does the obvious thing, and the initiative passes as the rules say."""
    survey = sketch.survey
    own = survey.actors[actor].figure
    figure, passing = survey.figures[own], pass_chance(sketch, actor, sketch.retaining)
    if not figure.emperor:
        _formation_acts(sketch, actor, passing)
    elif actor == figure.actors[0]:
        _chassis_acts(sketch, actor)
    else:
        carry_out(sketch, actor, _limb_order(sketch, actor)[1], None, passing + (1 - passing) * _ON_HOLD)
    sketch.markers[actor] += 1 - passing
    pass_on(sketch)


def pass_on(sketch: Sketch) -> None:
    """After an action: a side may retain once."""
    sketch.side = 1 - sketch.side if sketch.retaining else sketch.side
    sketch.retaining = not sketch.retaining


def hand_over(sketch: Sketch) -> None:
    sketch.side, sketch.retaining = 1 - sketch.side, False


def _formation_acts(sketch: Sketch, actor: int, passing: float) -> None:
    survey = sketch.survey
    own = survey.actors[actor].figure
    at, facing = sketch.at[own], sketch.facing[own]
    here = survey.pull(own, at, sketch.turn)
    options: list[tuple[float, str, Point | None]] = [
        (here + _fire_worth(sketch, actor, at, facing, "sustained", 1), "sustained", None)
    ]
    if (regroup := _regroup_worth(sketch, actor)) > 1:
        options.append((here + regroup + _fire_worth(sketch, actor, at, facing, "", -1), "marshal-shoot", None))
    for moves, to in survey.ways(own, at):
        order = _BY_MOVES[moves]
        fire = _fire_worth(sketch, actor, to, None, order, ORDERS[order].to_hit)
        options.append((survey.pull(own, to, sketch.turn) + fire - moves, order, to))
    worth, order, place = max(options, key=lambda option: option[0])
    if (clash := _best_clash(sketch, own)) and here + clash.worth > worth and clash.worth > 0:
        sketch.ready[actor] = sketch.watching[actor] = False
        _assault(sketch, own, clash, _GUESSED * passing * sqrt(sketch.power(actor)))
        return
    sketch.sure[own] *= _GUESSED if place else 1
    carry_out(sketch, actor, order, place, passing + (1 - passing) * _ON_HOLD * (place is None))


def _precedence(sketch: Sketch, actor: int) -> tuple[float, float]:
    """A Chassis moves first or regroups last. Between them, light guns strip shields for the heavy ones."""
    own = sketch.survey.actors[actor]
    figure = sketch.survey.figures[own.figure]
    if figure.emperor and actor == figure.actors[0]:
        order = sketch.stance[own.figure]
        return -1 if ORDERS[order].moves or order == "engage" else 2, 0
    return own.bite, -figure.sized.worth


def _next_of(sketch: Sketch, queue: list[int]) -> int:
    """A section with no target waits for one. With its shields down, it fires while it still can."""
    survey = sketch.survey
    limbs = {
        actor: _limb_order(sketch, actor)[0]
        for actor in queue
        if actor != survey.figures[survey.actors[actor].figure].actors[0]
    }
    exposed = [
        actor for actor, fire in limbs.items() if fire and sketch.shields[survey.actors[actor].figure] < _EXPOSED
    ]
    return max(exposed, key=limbs.__getitem__, default=next((each for each in queue if limbs.get(each, 1)), queue[0]))


def declare_all(sketch: Sketch) -> None:
    for number, figure in enumerate(sketch.survey.figures):
        if figure.emperor and not sketch.stance[number]:
            _declare(sketch, number)


def _waiting(sketch: Sketch) -> list[int]:
    declare_all(sketch)
    ready = (actor for actor, ready in enumerate(sketch.ready) if ready and sketch.power(actor) >= _SPENT)
    return sorted(ready, key=lambda actor: _precedence(sketch, actor))


def play_at_once(sketch: Sketch) -> None:
    """A turn for which nobody yet has the initiative."""
    sketch.blur(1)
    for actor in _waiting(sketch):
        sketch.retaining = False
        if sketch.ready[actor]:
            act(sketch, actor)


def finish_turn(sketch: Sketch) -> None:
    sketch.blur(_UNORDERED)
    survey, order = sketch.survey, _waiting(sketch)
    queues = [[each for each in order if survey.figures[survey.actors[each].figure].side == side] for side in SIDES]
    while any(queues):
        queue = queues[sketch.side]
        if not queue:
            hand_over(sketch)
            continue
        actor = _next_of(sketch, queue)
        sketch.retaining &= bool(queues[1 - sketch.side])
        if not sketch.ready[actor]:
            queue.remove(actor)
        elif sketch.retaining and pass_chance(sketch, actor, True) < _RELIABLE:
            hand_over(sketch)
        else:
            queue.remove(actor)
            act(sketch, actor)
