"""Where `normal` moves a squad or a Dreadnought, and when troops use their transport."""

from collections.abc import Iterator

from game.bots.search import first_legal, ranked
from game.engine.answers import Answer, Pick, Route
from game.engine.components import Objective, base_of
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.formations import affordable, find_way
from game.geometry.plane import Point, bearing, distance, path_length, step
from game.rules.titans.components import Aboard, Band
from game.rules.titans.contact import foes, is_engaged
from game.rules.titans.impairments import top_speed
from game.rules.titans.models import enemy_bases
from game.rules.titans.movement.marching import CHARGE, RUN, WALK, March
from game.rules.titans.movement.orders import BREAK_OFF, OVERWATCH, STAY
from game.rules.titans.movement.transports import BOARD, Disembark
from game.rules.titans.tactics.brawls import round_worth, tempting_charges
from game.rules.titans.tactics.positions import Survey, chosen_objective
from game.rules.titans.terrain import HARD_COVER, SOFT_COVER, of_kind

_WORTH_A_RIDE = 26
_ARRIVED = 6
_ENEMY_CLOSE = 12
_TRIES = 4


def footwork(world: World, decision: March) -> Thinking:
    survey = Survey(world, decision.subject)
    if is_engaged(world, decision.subject) or not decision.move:
        return (yield from first_legal(decision, [*[Pick(BREAK_OFF)] * _is_hopeless(survey), Pick(STAY)]))
    answers: list[Answer] = [Route((foe.base.at,), settings={"mode": CHARGE}) for _, foe in tempting_charges(survey)]
    if distance(survey.here, survey.goal()) > _WORTH_A_RIDE:
        answers += [Pick(option.id) for option in decision.exits if option.id.startswith(BOARD)]
    for answer in answers:
        if decision.check(answer) is None:
            return answer
    best = yield from ranked(_moves(survey, decision), lambda move: _worth(survey, *move))
    for mode, at, length in best[:_TRIES]:
        if not length:
            break
        route = decision.plot([at], None, {"mode": mode})
        if decision.check(route) is None:
            return route
        yield
    # With nothing to shoot at, it watches; otherwise it turns to face the enemy.
    return (
        yield from first_legal(decision, [Route() if survey.shots(survey.here, None) else Pick(OVERWATCH), Pick(STAY)])
    )


def _is_hopeless(survey: Survey) -> bool:
    """A Dreadnought loses nothing by breaking off but a round of blows; a squad would be broken."""
    rivals = foes(survey.world, survey.piece)
    return (
        bool(rivals)
        and not survey.infantry
        and not any(round_worth(survey.world, survey.piece, foe, False) for foe in rivals)
    )


def _moves(survey: Survey, decision: March) -> Iterator[tuple[str, Point, float]]:
    start, ground = decision.bases[decision.lead].at, decision.ground()
    yield WALK, start, 0
    goal = survey.lure(survey.goal())[0]
    covers = (terrain.shape.at for terrain in of_kind(survey.world, *HARD_COVER, *SOFT_COVER))
    near = [at for at in covers if survey.infantry and distance(at, start) <= 2.5 * decision.move]
    aside = [step(start, bearing(start, goal) + angle, 2 * decision.move) for angle in (50, -50, 180)]
    ahead = step(start, bearing(start, goal), min(distance(start, goal), 3 * decision.move))
    modes = [WALK] + [RUN] * (decision.check(Route(settings={"mode": RUN})) is None)
    for spot in (ahead, *near[:2], *aside):
        way = find_way(ground.ground, start, [spot], 6 * decision.move)
        for mode in modes:
            walk = affordable(way, ground.drags, decision.budget({"mode": mode}))
            if path_length(walk) > 0.5:
                yield mode, walk[-1], path_length(walk)


def _worth(survey: Survey, mode: str, at: Point, length: float) -> float:
    shots = 0 if mode == RUN else survey.shots(at, None, moved=bool(length))
    return shots - survey.danger(at, length) + survey.progress(at)


def wants_out(world: World, squad: str) -> bool:
    transport = world.get(squad, Aboard).transport
    hull = base_of(world, transport)
    arrived = any(hull.within(objective.area, _ARRIVED) for _, objective in world.each(Objective))
    threatened = any(hull.within(enemy, _ENEMY_CLOSE) for enemy in enemy_bases(world, squad).values())
    return arrived or threatened or top_speed(world, transport) <= Band.SLOW


def get_out(world: World, decision: Disembark) -> Thinking:
    objective = chosen_objective(world, decision.aboard.transport)
    towards = [decision.aim(objective.at, None, None, {})] if objective else []
    return (yield from first_legal(decision, towards))
