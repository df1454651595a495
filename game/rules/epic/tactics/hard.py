"""The strongest opponent, and the source of hints: it appraises a short list of answers and gives the best."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any, TypeVar

from game.bots.search import first_legal
from game.engine.answers import Answer, Pick, Picks, Route, Spot
from game.engine.decisions import Choose, Decision
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import Point, bearing, between, distance, step
from game.rules.epic.activation import ChooseFormation, ChooseOrder
from game.rules.epic.morale import Regroup
from game.rules.epic.movement.charges import Charge
from game.rules.epic.movement.moves import STAY, Move, Plan, Withdrawal
from game.rules.epic.shooting import targeting
from game.rules.epic.shooting.targeting import HOLD_FIRE, Shoot
from game.rules.epic.strategy import ChooseFirst, StayOut
from game.rules.epic.tactics import advice, reasons
from game.rules.epic.tactics.appraisal import SAMPLES, appraise, can_look_ahead, fight_worth, intent
from game.rules.epic.tactics.assaults import Fight, charges, fight_after, fights_for, likeliest
from game.rules.epic.tactics.foresight import plays
from game.rules.epic.tactics.foresight.outlook import outlook
from game.rules.epic.tactics.foresight.playout import main_facing
from game.rules.epic.tactics.foresight.sketch import Sketch
from game.rules.epic.tactics.normal import Wishes, bonus_after, normal, reach_of, troops_for, ways_out
from game.rules.epic.tactics.positions import centre_after, prospects, terrain_risk
from game.rules.epic.units import standing
from game.slices import Sliced

A = TypeVar("A", bound=Answer)
_PLACES, _ROUTES = 6, 3
_DETOUR, _NEGLIGIBLE = 16, 8  # centimetres, and points


def hard(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    if not can_look_ahead(world):
        return (yield from normal(world, decision, stream))
    if isinstance(decision, ChooseOrder) and standing(world, decision.formation):
        wishes = yield from _order(world, decision)
    elif isinstance(decision, ChooseFormation | ChooseFirst) or (
        isinstance(decision, Regroup) and standing(world, decision.formation)
    ):
        wishes = yield from _choose(world, decision)
    elif isinstance(decision, Charge):
        wishes = yield from _charge(world, decision)
    elif isinstance(decision, Move):
        wishes = yield from _move(world, decision)
    elif isinstance(decision, Shoot):
        wishes = yield from _shoot(world, decision)
    elif isinstance(decision, StayOut):
        wishes = yield from _stay_out(world, decision)
    else:
        return (yield from normal(world, decision, stream))
    return (yield from first_legal(decision, wishes))


def _appraised(world: World, decision: Decision[Any], answers: Iterable[A]) -> Sliced[list[tuple[float, A]]]:
    """The legal ones, best first."""
    worths = []
    for answer in answers:
        if decision.check(answer) is None and (worth := (yield from appraise(world, decision, answer))) is not None:
            worths.append((worth, answer))
    return sorted(worths, key=lambda pair: -pair[0])


def _choose(world: World, decision: Choose) -> Wishes:
    ranking = yield from _appraised(world, decision, (Pick(each.id) for each in (*decision.options, *decision.exits)))
    yield advice.on_choice(world, decision, ranking)
    return [answer for _, answer in ranking]


def _order(world: World, decision: ChooseOrder) -> Wishes:
    intents = {}
    for pick in decision.ideas():
        intents[pick.option] = yield from intent(world, decision, pick.option)
    worths = {order: each.worth for order, each in intents.items()}
    best = max(worths, key=worths.__getitem__)
    fight = intents[best].fight
    yield reasons.for_order(world, decision.formation, worths, reasons.odds_of(world, fight) if fight else "")
    return [Pick(best)]


def _best_fight(world: World, fights: list[Fight]) -> Sliced[Fight | None]:
    worths = []
    for fight in likeliest(fights):
        worths.append(((yield from fight_worth(world, fight)), fight))
    return max(worths, key=lambda pair: pair[0])[1] if worths else None


def _charge(world: World, decision: Charge) -> Wishes:
    fight = yield from _best_fight(world, (yield from charges(world, decision, thorough=True, samples=SAMPLES)))
    if fight is None:
        return (yield from _move(world, decision))
    ranking = yield from _appraised(world, decision, (fight.answer, *(yield from _routes(world, decision))))
    (worth, best), planned = ranking[0], next(worth for worth, answer in ranking if answer == fight.answer)
    chosen = fight if best == fight.answer else (yield from fight_after(world, decision, best, SAMPLES))
    if chosen:
        yield reasons.for_charge(world, chosen)
    else:
        yield f"Move {decision.name} without assaulting{reasons.lead_over(worth, planned, 'the charge')}"
    return [answer for _, answer in ranking]


def _stay_out(world: World, decision: StayOut) -> Wishes:
    fight = yield from _best_fight(world, (yield from fights_for(world, decision.subject, samples=SAMPLES)))
    out = tuple(each.id for each in decision.options if fight is None or each.id not in fight.party)
    yield reasons.for_party(not out)
    return [Picks(out)]


def _way_to(world: World, decision: Move, spot: Point) -> Sliced[Route]:
    """Round dangerous terrain, if that arrives as well."""
    midway, aside, tried = between(decision.centre, spot, 0.5), bearing(decision.centre, spot) + 90, []
    for detour in ([], [step(midway, aside, _DETOUR)], [step(midway, aside, -_DETOUR)]):
        route = decision.plot([*detour, spot], None, troops_for(world, decision, spot))
        plan = decision.plan(route)
        yield
        if not isinstance(plan, Plan):
            break
        risk = terrain_risk(world, decision.subject, plan)
        tried.append((risk + 2 * distance(centre_after(plan), spot), route))
        if risk < _NEGLIGIBLE:
            break
    return min(tried, key=lambda pair: pair[0])[1] if tried else route


def _routes(world: World, decision: Move) -> Sliced[list[Route]]:
    """To the few places that look best once they are played out."""
    formation, looks = decision.subject, list[tuple[float, Point]]()
    spots = prospects(world, formation, reach_of(world, decision), bonus_after(world, decision), _PLACES)
    for spot in dict.fromkeys([*ways_out(world, decision), *spots[:2]] if isinstance(decision, Withdrawal) else spots):
        looks.append(((yield from outlook(plays.glanced(world, decision, spot), decision.player)), spot))
    sketch, routes = Sketch(world), list[Route]()
    # More are tried only while the referee objects, or the best would cost units.
    for _, spot in sorted(looks, key=lambda pair: -pair[0]):
        route = yield from _way_to(world, decision, spot)
        plan = decision.plan(route)
        if isinstance(plan, Plan) and not (isinstance(decision, Withdrawal) and decision.caught(plan.ends) and routes):
            facing = main_facing(sketch, sketch.survey.figure_of(formation), centre_after(plan))
            turns = facing is not None and decision.speeds[decision.units[0]]
            routes.append(
                Route(route.points, round(facing, 1) if facing is not None and turns else None, route.settings)
            )
        if len(routes) == _ROUTES:
            break
    return routes


def _move(world: World, decision: Move) -> Wishes:
    answers: list[Answer] = [Pick(STAY), *(yield from _routes(world, decision))]
    ranking = yield from _appraised(world, decision, answers)
    if ranking:
        yield advice.on_move(world, decision, ranking)
    return [answer for _, answer in ranking]


def _shots(decision: Shoot) -> Iterator[Spot]:
    """Each target, with each kind of missile."""
    kinds = [option.id for dial in decision.dials if dial.id == targeting.FIRST for option in dial.options]
    for idea in decision.ideas():
        for settings in [{targeting.FIRST: kind} for kind in kinds] or [{}]:
            yield Spot(piece=idea.piece, settings=settings)


def _refinements(decision: Shoot, shot: Spot) -> Iterator[Spot]:
    """The same shot with one other dial turned, wherever that makes a difference."""
    seen = [decision.volley(shot)]
    for dial in (each for each in decision.dials if each.id not in (targeting.FIRST, targeting.SLOW)):
        for option in dial.options[1:]:
            other = Spot(piece=shot.piece, settings=shot.settings | {dial.id: option.id})
            if (volley := decision.volley(other)) not in seen:
                seen.append(volley)
                yield other


def _shoot(world: World, decision: Shoot) -> Wishes:
    answers: list[Answer] = [*_shots(decision), Pick(HOLD_FIRE)]
    ranking = yield from _appraised(world, decision, answers)
    if shot := next((answer for _, answer in ranking if isinstance(answer, Spot)), None):
        ranking += yield from _appraised(world, decision, _refinements(decision, shot))
        ranking.sort(key=lambda pair: -pair[0])
    yield advice.on_shot(world, decision, ranking)
    return [answer for _, answer in ranking]
