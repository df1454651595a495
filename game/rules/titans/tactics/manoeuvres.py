"""Where `normal` moves a Titan, a vehicle or a walker, and how it twists."""

from collections.abc import Iterator, Sequence
from itertools import chain

from game.bots.search import ranked
from game.engine.answers import Pick, Route
from game.engine.components import Placement, name_of
from game.engine.ruleset import Thinking
from game.engine.world import World, traced
from game.geometry.formations import Walk
from game.geometry.plane import Point, bearing, distance, step, turn
from game.rules.titans.components import Band, Motion, Titan
from game.rules.titans.models import twist_of
from game.rules.titans.movement.courses import FORWARD, REVERSE, Course, Helm
from game.rules.titans.movement.driving import Drive
from game.rules.titans.movement.orders import OVERWATCH
from game.rules.titans.movement.plotting import fan, nearest_course
from game.rules.titans.movement.speeds import LEG_ARC, TURN, is_locked
from game.rules.titans.movement.waist import MOST_TWIST, cannot_twist
from game.rules.titans.tactics.brawls import charges, stomps_worth
from game.rules.titans.tactics.positions import Survey, surveyed
from game.rules.titans.tactics.reasons import NO_WAY, first_allowed, going

_ANGLES = (0, 22, -22, 45, -45, 90, -90)
_AIM_OFF = 30  # a target this far off the body's line is still well inside the arcs
SCATTERING = 45  # most troops dodge a stomp, but it drives them from their ground and puts them in terror
_FACING_WORTH = 0.02  # of the unit's points, for ending a move pointed at its quarry


def best_twist(survey: Survey, at: Point, legs: float, band: Band) -> tuple[float, float]:
    """The worth of its best volley from a place, and the twist that gives it."""
    world, twist, fast = survey.world, twist_of(survey.world, survey.piece), band == Band.FAST

    # A body that points along the legs is worth a little, and one that locks them costs the next move.
    def posture(angle: float) -> float:
        return -survey.points * (0.05 if abs(angle) > LEG_ARC else abs(angle) / 10_000)

    best = survey.shots(at, legs + twist, fast) + posture(twist), twist
    if not world.has(survey.piece, Titan) or cannot_twist(world, survey.piece):
        return best
    most = LEG_ARC if band >= Band.COMBAT else MOST_TWIST
    wanted = {0.0}
    for _, _, towards in survey.in_sight(at):
        off = turn(legs, towards)
        if abs(turn(twist, off)) > _AIM_OFF:
            wanted.add(round(max(-most, min(most, off - max(-_AIM_OFF, min(_AIM_OFF, off))))))
    for angle in sorted(wanted - {twist}):
        if abs(turn(twist, angle)) <= MOST_TWIST:
            best = max(best, (survey.shots(at, legs + angle, fast + 1) + posture(angle), angle))
    return best


@traced
def wanted_twist(world: World, titan: str) -> float | None:
    """The body's new facing, if it should twist now."""
    place = world.get(titan, Placement)
    twist = best_twist(Survey(world, titan), place.at, place.facing, world.get(titan, Motion).band)[1]
    return None if twist == twist_of(world, titan) else place.facing + twist


def manoeuvre(world: World, decision: Drive) -> Thinking:
    survey = yield from surveyed(world, decision.subject)
    helm, moves = decision.helm(FORWARD), list[tuple[Course, Route]]()
    for course in courses(survey, helm):
        moves.append((course, Route(course.path[1:], last_turns(survey, course))))
        yield None
    best = yield from ranked(moves, lambda move: _worth(survey, *move))
    ideas = charges(survey, decision)
    if best and not best[0][0].length and not survey.shots(survey.here, None):
        if len(moves) < 4 and not helm.pinned_by:
            ideas.append((backwards(helm, 3), "Backs away: it has no target, and no room ahead"))
        elif not helm.is_titan and _in_place(survey):
            ideas.append((Pick(OVERWATCH), "Goes on overwatch: it holds its objective, and has no target yet"))
    routes = ((route, _why(survey, course)) for course, route in best)
    return (yield from first_allowed(decision, chain(ideas, routes, [NO_WAY])))


def backwards(helm: Helm, length: float) -> Route:
    return Route((step(helm.start.at, helm.start.facing + 180, length),), settings={"mode": REVERSE})


def _why(survey: Survey, course: Course) -> str:
    if course.stomps:
        return f"{going(course.length)} to stomp on {name_of(survey.world, course.trodden[0])}"
    return f"{going(course.length)} {survey.purpose(course.path[-1])}"


def _in_place(survey: Survey) -> bool:
    return survey.objective is not None and survey.objective.contains(survey.here)


def courses(survey: Survey, helm: Helm, angles: Sequence[float] = _ANGLES) -> Iterator[Course]:
    if is_locked(survey.world, survey.piece):
        return
    paths: list[Walk] = [(helm.start.at,)]
    if not helm.pinned_by and helm.open[-1].cap:
        yield from (course for course in fan(helm, angles) if course.length > 0.05)
        goals = [survey.lure(survey.goal())[0]]
        if helm.is_titan:
            underfoot = (foe for foe in survey.foes if not survey.world.has(foe.piece, Titan))
            reach = helm.open[-1].cap + helm.footprint.width / 2
            near = [foe.base.at for foe in underfoot if distance(foe.base.at, survey.here) < reach][:2]
            # One way only just reaches them, which leaves most for stomping; the other passes right over.
            for past in (1 - helm.footprint.width / 2, helm.footprint.width):
                goals += [step(at, bearing(survey.here, at), past) for at in near]
        paths += [nearest_course(helm, [goal], None) for goal in goals]
    for path in paths:
        if isinstance(course := helm.judge(path, None), Course):
            yield course


def last_turns(survey: Survey, course: Course) -> float | None:
    """Spends the turns that are left on facing the quarry, or else the goal."""
    at, spare = course.path[-1], min(4, course.gear.turns - course.turns)
    seen = [foe for foe, _, _ in survey.in_sight(at)]
    target = survey.quarry if survey.quarry in seen else seen[0] if seen else None
    if not spare or course.stomps:
        return None
    bend = turn(
        course.facing + twist_of(survey.world, survey.piece),
        bearing(at, target.base.at if target else survey.lure(survey.goal())[0]),
    )
    return turn(0, course.facing + max(-TURN * spare, min(TURN * spare, bend)))


def _worth(survey: Survey, course: Course, route: Route) -> float:
    at, legs = course.path[-1], course.facing if route.facing is None else route.facing
    worth = best_twist(survey, at, legs, course.gear.band)[0] - survey.danger(at, course.length) + survey.progress(at)
    if course.stomps:
        worth += SCATTERING * course.stomps + stomps_worth(survey.world, survey.piece, course.trodden[: course.stomps])
    return worth - _FACING_WORTH * survey.points * abs(turn(legs, bearing(at, survey.goal()))) / 180
