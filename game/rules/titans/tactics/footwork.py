"""Where `normal` moves a squad or a Dreadnought, and when troops use their transport."""

from collections.abc import Iterator, Sequence
from itertools import chain, takewhile

from game.bots.search import ranked
from game.engine.answers import Pick, Route
from game.engine.components import Objective, base_of
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.formations import affordable, find_way
from game.geometry.plane import Point, bearing, distance, path_length, step
from game.rules.common.wording import inches
from game.rules.titans.components import Aboard, Band
from game.rules.titans.contact import foes, is_engaged
from game.rules.titans.impairments import top_speed
from game.rules.titans.models import enemy_bases
from game.rules.titans.movement.marching import RUN, WALK, March
from game.rules.titans.movement.orders import BREAK_OFF, OVERWATCH, STAY
from game.rules.titans.movement.transports import BOARD, Disembark
from game.rules.titans.tactics.brawls import charges, round_worth
from game.rules.titans.tactics.positions import Survey, chosen_objective, objective_name, surveyed
from game.rules.titans.tactics.reasons import NO_WAY, Idea, first_allowed, going
from game.rules.titans.terrain import HARD_COVER, SOFT_COVER, of_kind

_WORTH_A_RIDE = 26
_ARRIVED = 6
_ENEMY_CLOSE = 12
_TRIES = 4


def footwork(world: World, decision: March) -> Thinking:
    survey = yield from surveyed(world, decision.subject)
    if is_stuck(decision):
        return (yield from first_allowed(decision, when_stuck(survey)))
    for answer, reason in (*charges(survey, decision), *rides(survey, decision)):
        if decision.check(answer) is None:
            yield reason
            return answer
    best = yield from ranked(marches(survey, decision), lambda move: _worth(survey, *move))
    routes = (
        (decision.plot([at], None, {"mode": mode}), f"{going(length, f'{mode.title()}s')} {survey.purpose(at)}")
        for mode, at, length in takewhile(lambda move: move[2], best[:_TRIES])
    )
    if survey.shots(survey.here, None):
        waiting: Idea = Route(), f"Stays where it is {survey.purpose(survey.here)}"
    else:
        waiting = Pick(OVERWATCH), "Goes on overwatch: it is well placed, and has no target yet"
    return (yield from first_allowed(decision, chain(routes, [waiting, NO_WAY])))


def is_stuck(decision: March) -> bool:
    return is_engaged(decision.world, decision.subject) or not decision.move


def when_stuck(survey: Survey) -> list[Idea]:
    if not is_engaged(survey.world, survey.group):
        return [(Pick(STAY), "Stands still: it is too damaged to move")]
    fight: Idea = Pick(STAY), "Fights on: breaking off would give the enemy free blows"
    return [(Pick(BREAK_OFF), "Breaks off: it cannot hurt its foe"), fight] if _is_hopeless(survey) else [fight]


def rides(survey: Survey, decision: March) -> list[Idea]:
    way = distance(survey.here, survey.goal())
    offered = (option for option in decision.exits if option.id.startswith(BOARD) and way > _WORTH_A_RIDE)
    return [(Pick(option.id), f"Boards its transport: it has {inches(round(way))} to go") for option in offered]


def _is_hopeless(survey: Survey) -> bool:
    """A Dreadnought loses nothing by breaking off but a round of blows; a squad would be broken."""
    rivals = foes(survey.world, survey.piece)
    return (
        bool(rivals)
        and not survey.infantry
        and not any(round_worth(survey.world, survey.piece, foe, False) for foe in rivals)
    )


def marches(survey: Survey, decision: March, goals: Sequence[Point] = ()) -> Iterator[tuple[str, Point, float]]:
    start, ground = decision.bases[decision.lead].at, decision.ground()
    yield WALK, start, 0
    goal = survey.lure(survey.goal())[0]
    covers = (terrain.shape.at for terrain in of_kind(survey.world, *HARD_COVER, *SOFT_COVER))
    near = [at for at in covers if survey.infantry and distance(at, start) <= 2.5 * decision.move]
    aside = [step(start, bearing(start, goal) + angle, 2 * decision.move) for angle in (50, -50, 180)]
    ahead = step(start, bearing(start, goal), min(distance(start, goal), 3 * decision.move))
    modes = [WALK] + [RUN] * (decision.check(Route(settings={"mode": RUN})) is None)
    for spot in (ahead, *near[:2], *aside, *goals):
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
    if objective is None:
        return first_allowed(decision)
    spot = decision.aim(objective.at, None, None, {})
    return first_allowed(decision, [(spot, f"Gets out on the side nearest {objective_name(world, objective)}")])
