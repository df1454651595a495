"""Where an answer in the Movement phase would leave a unit, allowing for the dice that may cut the move short."""

from collections import Counter
from collections.abc import Mapping
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from game.engine.answers import Route, Spot
from game.engine.decisions import Refusal
from game.engine.world import World
from game.geometry.formations import Walk
from game.geometry.plane import Point, middle, shortened
from game.geometry.shapes import Shape
from game.rules.siege.components import Generator, Level, Moved, Post, Section
from game.rules.siege.fortress.garrisons import berths
from game.rules.siege.models import Body
from game.rules.siege.movement.courses import Course, Move, is_difficult
from game.rules.siege.movement.marching import PACE, March
from game.rules.siege.movement.placing import SetDown
from game.rules.siege.movement.room import going, heading_of
from game.rules.siege.movement.walks import close_with
from game.rules.siege.scoring import relay_of
from game.rules.siege.shooting.barrels import COMBAT_SPEED
from game.rules.siege.tactics.race import shortfall
from game.rules.siege.tactics.threats import Footing, Stance, stance_of
from game.rules.siege.terrain import KINDS, crossed, rough

MEAN_RUN = 3.5
_D6 = range(1, 7)


class Ending(Struct, frozen=True):
    """`shorts` are how far it may end from holding the relay, each with its chance. `mishaps` are ground tests."""

    stance: Stance
    shorts: tuple[tuple[float, float], ...]
    bases: tuple[Shape, ...] = ()
    mishaps: int = 0
    strikes: str = ""
    dives: bool = False


def footing_after(body: Body, mode: str, length: float) -> Footing:
    if mode in ("run", "flat-out"):
        return "none"
    fast = body.kind == "vehicle" and length > COMBAT_SPEED + 0.01 and "fast" not in body.model.rules
    return "hurried" if fast or mode in ("rammed", "regrouped") else "moved" if length > 0.01 else "still"


def firing_stance(world: World, stand: Body) -> Stance:
    stance, moved = stance_of(world, stand), world.find(stand.group, Moved)
    if moved is None or not moved.distance or stance.footing != "still":
        return stance
    return replace(stance, footing=footing_after(stand, moved.mode, moved.distance))


def _hindered(world: World, body: Body, footing: Footing) -> Footing:
    now = stance_of(world, body).footing
    return footing if now == "still" or footing == "none" else now


def standing_still(world: World, body: Body) -> Ending:
    stance = stance_of(world, body)
    short = max(shortfall(world, body, body.at), 1 if stance.post else -1)
    return Ending(stance, ((1, short),), () if stance.post else tuple(body.bases.values()))


def guessed(world: World, body: Body, at: Point, footing: Footing) -> Ending:
    """For sifting ideas, before the referee is asked for a route."""
    stance = Stance(body, at, None, None, _hindered(world, body, footing))
    drives = body.kind == "vehicle" and at != body.at
    mishaps = _mishaps(world, body, {body.first: (body.at, at)}, "skimmer" in body.model.rules) if drives else 0
    return Ending(stance, ((1, shortfall(world, body, at)),), mishaps=mishaps)


def _budgets(world: World, decision: Move, course: Course, mode: str) -> dict[float, float]:
    if not isinstance(decision, March):
        return {course.length: 1}
    slowed = decision.slowable and is_difficult(world, course.walks)
    paces = [float(max(dice)) for dice in product(_D6, _D6)] if slowed else [decision.pace]
    counts = Counter(min(course.length, pace + run) for pace in paces for run in (_D6 if mode == "run" else [0]))
    return {budget: count / counts.total() for budget, count in counts.items()}


def _mishaps(world: World, body: Body, walks: Mapping[str, Walk], flies: bool) -> int:
    if body.kind == "titan":
        return 0
    strict = flies or body.kind not in ("infantry", "walker")
    trodden = [(walk[-1], walk[-1]) if flies else walk for walk in walks.values()]
    near = [it for it in rough(world) if strict or KINDS[it.kind].dangerous]
    return sum(bool(crossed(near, walk)) for walk in trodden)


def _short(world: World, bases: tuple[Shape, ...]) -> float:
    area = relay_of(world).area
    return min(base.distance_to(area.at) for base in bases) - area.radius


def after_route(world: World, decision: Move, route: Route) -> Ending | None:
    course, mode, body = decision.course(route), decision.mode(route.settings), decision.body
    if isinstance(course, Refusal):
        return None

    def ends(budget: float) -> tuple[Shape, ...]:
        if body.model.length:
            return (decision.base_at(course.walks[decision.lead], course.facing),)
        return tuple(Shape(shortened(course.walks[it], budget)[-1], base.radius) for it, base in body.bases.items())

    budgets = _budgets(world, decision, course, mode)
    bases = ends(sum(budget * chance for budget, chance in budgets.items()))
    facing = heading_of(course.walks[decision.lead], decision.start.facing) if course.facing is None else course.facing
    footing = _hindered(world, body, footing_after(body, "rammed" if course.strikes else mode, course.length))
    return Ending(
        Stance(body, middle([it.at for it in bases]), facing, None, footing),
        tuple((chance, _short(world, ends(budget))) for budget, chance in budgets.items()),
        bases,
        _mishaps(world, body, course.walks, decision.flies(mode)),
        course.strikes,
        decision.setting(route.settings, "nerve") == "dive",
    )


def after_spot(world: World, body: Body, decision: SetDown, spot: Spot) -> Ending | None:
    places = decision.plan(spot)
    if isinstance(places, Refusal):
        return None
    bases = tuple(Shape(place.at, body.bases[piece].radius) for piece, place in places.items())
    runs, short = decision.setting(spot.settings, "then") == "run", _short(world, bases)
    footing = _hindered(world, body, "none" if runs else "moved")
    return Ending(
        Stance(body, middle([it.at for it in bases]), decision.facing(spot), None, footing),
        tuple((1 / 6, short - run) for run in _D6) if runs else ((1, short),),
        bases,
        _mishaps(world, body, {piece: (place.at, place.at) for piece, place in places.items()}, flies=False),
        dives=decision.setting(spot.settings, "nerve") == "dive",
    )


def after_manning(world: World, body: Body, section: str, level: Level) -> Ending:
    at, facing = middle(list(berths(world, body.group, section, level).values())), world.get(section, Section).facing
    stance = Stance(body, at, facing, Post(section, level), _hindered(world, body, "moved"))
    return Ending(stance, ((1, max(1, shortfall(world, body, at))),))


def after_closing(world: World, body: Body, key: str) -> Ending:
    """With a section or the generator."""
    shape = (world.find(key, Generator) or world.get(key, Section)).shape
    walks = close_with(going(world, body.group, body.at, body.radius + PACE), body.bases, [shape], PACE)
    bases = tuple(Shape(walks[piece][-1], base.radius) for piece, base in body.bases.items())
    stance = replace(
        stance_of(world, body), at=middle([it.at for it in bases]), footing=_hindered(world, body, "moved")
    )
    return Ending(stance, ((1, _short(world, bases)),), bases, _mishaps(world, body, walks, flies=False))
