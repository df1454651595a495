"""Ten set positions for the attacker. Their tables and forces are in assets/puzzles/."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from game.engine.answers import Pick, Route, Spot
from game.engine.components import Clock, Group, Placement, Score, Terrain, group_of, name_of
from game.engine.hooks.puzzles import Puzzle, Step, Verdict
from game.engine.world import BATTLE, World
from game.geometry.formations import ranks
from game.geometry.plane import Point, distance, shortened
from game.rules.siege.assault.charges import Charge
from game.rules.siege.components import ATTACKER, DEFENDER, Damage, FirstBlood, Moved, Reserve, Section, Wary
from game.rules.siege.fortress.gates import pushing
from game.rules.siege.models import Body, bodies, model_of
from game.rules.siege.movement.courses import Course, Move
from game.rules.siege.movement.marching import PACE, March
from game.rules.siege.scoring import relay_of
from game.rules.siege.shooting.phase import LIGHT, Shoot
from game.rules.siege.tactics.plans import has_foot_in
from game.rules.siege.terrain import HEIGHTS

LAST_TURN = 8


def _named(world: World, name: str) -> str:
    return next(group for group in world.having(Group) if name_of(world, group) == name)


def _body(world: World, name: str) -> Body:
    return bodies(world)[_named(world, name)]


def _position(
    turn: int,
    phase: str,
    places: dict[str, Point],
    score: tuple[int, int] = (2, 2),
    last_legs: Sequence[str] = (),
    moved: Sequence[str] = (),
    breach: str = "",
) -> Callable[[World], None]:
    """Those on their `last_legs` have one hull point left."""

    def arrange(world: World) -> None:
        world.set(BATTLE, Clock(turn, phase, ATTACKER, ATTACKER), Score(score), FirstBlood())
        for name, at in places.items():
            group = _named(world, name)
            pieces, facing = world.get(group, Group).pieces, 0 if world.has(group, Reserve) else 180
            world.drop(group, Reserve)
            for piece, spot in zip(pieces, ranks(at, facing, len(pieces), 1.3), strict=True):
                world.set(piece, Placement(spot, facing))
        for piece in (_named(world, name) for name in last_legs):
            world.set(piece, Damage(lost=model_of(world, piece).wounds - 1))
        for name in moved:
            world.set(_named(world, name), Moved(PACE))
        if breach:
            key = _named(world, breach)
            section = world.get(key, Section)
            world.set(key, replace(section, fallen=True), Damage(lost=model_of(world, key).wounds))
            world.drop(key, Placement)
            world.set(f"rubble.{key}", Terrain("rubble", f"the rubble of {breach}", section.shape, HEIGHTS["rubble"]))

    return arrange


def _phase_is_over(step: Step) -> bool:
    return step.after.the(Clock) != step.before.the(Clock)


def _move_so_that(goal: Callable[[World], bool]) -> Verdict:
    def verdict(steps: Sequence[Step]) -> bool | None:
        last = steps[-1]
        if isinstance(last.decision, Move):
            return goal(last.after)
        return False if _phase_is_over(last) else None

    return verdict


def _target(step: Step) -> str:
    shot = step.answer
    return name_of(step.before, group_of(step.before, shot.piece)) if isinstance(shot, Spot) and shot.piece else ""


def _fire_at(*names: str, weapon: str = "") -> Verdict:
    def verdict(steps: Sequence[Step]) -> bool | None:
        last = steps[-1]
        if isinstance(last.decision, Shoot):
            chosen = last.answer.settings.get("weapon") if isinstance(last.answer, Spot) else ""
            return _target(last) in names and (not weapon or chosen == weapon)
        return False if _phase_is_over(last) else None

    return verdict


def _runs_for_the_relay(steps: Sequence[Step]) -> bool | None:
    """By any route that gets there on a run of 2."""
    last = steps[-1]
    if not isinstance(last.decision, Move):
        return False if _phase_is_over(last) else None
    if not isinstance(last.answer, Route) or last.answer.settings.get("mode") != "run":
        return False
    march, area = March(last.before, last.decision.subject, ()), relay_of(last.before).area
    route = replace(last.answer, settings={"mode": "run"})
    course = march.course(route)
    assert isinstance(course, Course)
    ends = (shortened(walk, PACE + 2)[-1] for walk in course.walks.values())
    return any(distance(end, area.at) <= area.radius + march.body.model.width / 2 for end in ends)


def _at_relay(world: World, name: str) -> bool:
    return bool(_body(world, name).within(relay_of(world).area, 0))


def _melts(world: World) -> bool:
    speeder, moved = _body(world, "Swift"), world.find(_named(world, "Swift"), Moved)
    return speeder.gap(_body(world, "Bulwark")) <= 12 and not (moved and moved.mode == "flat-out")


def _wins_the_push(world: World) -> bool:
    gate = _named(world, "Gate")
    return pushing(world, gate, ATTACKER) > pushing(world, gate, DEFENDER)


def _digs_in(steps: Sequence[Step]) -> bool | None:
    """Without leaving the ruin or the relay."""

    def is_dug_in(world: World) -> bool:
        scouts, (_, ruin) = _body(world, "Owls"), world.each(Terrain)[-1]
        covered = all(ruin.shape.contains(base.at) for base in scouts.bases.values())
        return world.has(scouts.group, Wary) and covered and _at_relay(world, "Owls")

    return _move_so_that(is_dug_in)(steps)


def _charges(name: str, first: Callable[[Step], bool]) -> Verdict:
    """After a Shooting phase in which every shot passes the test `first`."""

    def verdict(steps: Sequence[Step]) -> bool | None:
        last = steps[-1]
        if isinstance(last.decision, Charge):
            return last.answer == Pick(_named(last.before, name))
        if isinstance(last.decision, Shoot) and not first(last):
            return False
        return None if last.after.the(Clock).side == ATTACKER else False

    return verdict


PUZZLES = (
    Puzzle(
        id="siege-run",
        solution='Run straight at the relay. A 6" move falls short, but a run of 2 or more gets a model within 3": '
        "five chances in six of 6 points. The gun would score only 1.",
        arrange=_position(LAST_TURN, "movement", {"Squad Aurel": (35.2, 6.8)}, (3, 6), breach="North Wall"),
        verdict=_runs_for_the_relay,
    ),
    Puzzle(
        id="siege-contest",
        solution='Go flat out, and stop within 3" of the relay. Only Troops can hold it, but any unit contests it. '
        "The extra 6\" costs a storm bolter's fire, and denies the Guard 6 points.",
        arrange=_position(LAST_TURN, "movement", {"Rhino": (34, 2.5)}, (6, 4), breach="North Wall"),
        verdict=_move_so_that(lambda world: _at_relay(world, "Rhino")),
    ),
    Puzzle(
        id="siege-tower",
        solution="Fire at the tower, or at the gun on top, which hits the tower too. The gate's armour is thinner, but "
        "its 1 point only draws. The tower scores 1, takes its gun with it for another, and may bury the Lance Team.",
        arrange=_position(LAST_TURN, "shooting", {"Hammerfall": (12, 19)}, (4, 5), ("Gate", "Tower")),
        verdict=_fire_at("Tower", "Tower Gun"),
    ),
    Puzzle(
        id="siege-melta",
        solution='Close to within 12", without going flat out. At half range a multi-melta rolls two dice, and equals '
        "armour 14 in 26 throws of 36. From further off it needs a 6 on one die.",
        arrange=_position(LAST_TURN, "movement", {"Swift": (5, 26)}, last_legs=("Bulwark",)),
        verdict=_move_so_that(_melts),
    ),
    Puzzle(
        id="siege-pistols",
        solution="Fire pistols, and then charge. Against the wall's 3+ cover, rapid fire kills about 3 and forbids a "
        "charge. Pistols kill half as many, but cover is no help in close combat, where 20 attacks kill 6 more.",
        arrange=_position(5, "shooting", {"Squad Aurel": (32.5, 6)}, breach="Gate"),
        verdict=_fire_at("First Squad", weapon=LIGHT),
    ),
    Puzzle(
        id="siege-shields",
        solution="Fire the gatler alone at the gate, and the kannon after it. Strength 7 cannot scratch the gate, but "
        "its twelve shots fell an armour 12 shield three times in four. Fired first, the one shell is spent on the "
        "shield.",
        arrange=_position(3, "shooting", {"Gorkfist": (6, 18)}, last_legs=("Gate",)),
        verdict=_fire_at("Gate", weapon="1"),
    ),
    Puzzle(
        id="siege-foot",
        solution='Jump the wall, and land within 6" of the gate. It is forced only after you have moved, and the '
        "defender simply shuts it again, unless you have a model inside and that close to it.",
        arrange=_position(4, "movement", {"Bulwark": (22.7, 18), "Squad Corvin": (22, 4)}, moved=("Bulwark",)),
        verdict=_move_so_that(lambda world: has_foot_in(world, world.get(_named(world, "Gate"), Section))),
    ),
    Puzzle(
        id="siege-push",
        solution="Close Squad Brand up to the gate. Each hull counts as six models, and you need more than the "
        "defender: one Marine in contact makes it 7 against 6.",
        arrange=_position(
            4,
            "movement",
            {"Rhino": (23.7, 20), "Gatekeeper": (31.45, 20), "Owls": (33, 11), "Squad Brand": (20.5, 14)},
            moved=("Rhino", "Owls"),
        ),
        verdict=_move_so_that(_wins_the_push),
    ),
    Puzzle(
        id="siege-grenades",
        solution="Leave the Guardsmen alone, and charge the tank: a unit may charge only what it fired at. Blows land "
        "on the rear armour of 10, where four krak grenades and a melta bomb should take two hull points.",
        arrange=_position(3, "shooting", {"Squad Brand": (14.5, 14)}),
        verdict=_charges("Old Faithful", lambda step: _target(step) != "First Squad"),
    ),
    Puzzle(
        id="siege-ground",
        solution="Take cover. Heavy bolters ignore the Scouts' armour, and going to ground turns the ruin's 4+ into a "
        "3+, which saves a third of their losses. It costs only the next turn, and there is none.",
        arrange=_position(LAST_TURN, "movement", {"Owls": (42, 18)}, (3, 6), breach="Gate"),
        verdict=_digs_in,
    ),
)
