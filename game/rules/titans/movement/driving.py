"""Moving a Titan, a vehicle or a walker: the decision, and the move itself."""

from collections.abc import Sequence
from functools import cache

from game.dice.rolls import Modifier
from game.engine.answers import Pick, Route, Settings
from game.engine.components import Placement, Terrain, base_of, group_of, name_of, side_of
from game.engine.decisions import Dial, Option, Path, Refusal, Select, Steps
from game.engine.events import Cue, Note
from game.engine.overlays import Ghost, Outline, Overlay, Tag, Trail
from game.engine.turns import Procedure
from game.engine.views import Line, Preview
from game.engine.world import World
from game.geometry.formations import Walk
from game.geometry.plane import Point, distance, step
from game.rules.common.components import Acted
from game.rules.common.wording import counted, inches
from game.rules.titans.components import Band, Fighter, Motion, Moved, Titan, Waist
from game.rules.titans.contact import titan_foes
from game.rules.titans.impairments import slowest_effect
from game.rules.titans.models import enemy_bases, profile_of
from game.rules.titans.movement.courses import CHARGE, FORWARD, REVERSE, STOMP_COST, Course, Helm
from game.rules.titans.movement.guides import reach_marks
from game.rules.titans.movement.orders import (
    BREAK_OFF,
    OVERWATCH,
    STAY,
    cannot_charge,
    cannot_watch,
    receive_charge,
)
from game.rules.titans.movement.outlook import outlook
from game.rules.titans.movement.plotting import (
    ESCAPE_ANGLES,
    charge_course,
    enemy_near,
    fan,
    nearest_course,
    turn_towards,
)
from game.rules.titans.movement.speeds import UNLIMITED, Gear, gear_for, is_locked, speed_rule
from game.rules.titans.movement.stomps import buildings_in, escape_roll, flatten, make_way, stomp
from game.rules.titans.movement.waist import cannot_twist
from game.rules.titans.shooting.modifiers import target_modifiers
from game.rules.titans.shooting.overwatch import offer_overwatch
from game.rules.titans.terrain import passage

TWIST = "twist"
STOMP_ALL, STOMP_SOME, STEP_OVER = "all", "choose", "none"


def helm_for(world: World, piece: str, mode: str = FORWARD) -> Helm:
    helm = Helm(world, piece, mode)
    if mode == FORWARD and helm.open[0].band > Band.HALTED:
        helm.may_stop_short = next(fan(helm, ESCAPE_ANGLES), None) is None
    return helm


def must_move(helm: Helm) -> Refusal | None:
    standing_still = helm.judge((helm.start.at,), None)
    return standing_still if isinstance(standing_still, Refusal) else None


def _hint(helm: Helm) -> str:
    if is_locked(helm.world, helm.piece):
        return "It must twist back to within 45° of its legs before it can move."
    if not helm.open[-1].cap:
        return f"{slowest_effect(helm.world, helm.piece)}: it cannot move."
    if helm.pinned_by:
        return "It is held in close combat."
    return ", ".join(f"{gear.band.name.title()} {inches(gear.cap)}" for gear in helm.open if gear.cap) + "."


class Drive(Path):
    def __init__(self, world: World, piece: str) -> None:
        self.world = world
        self.helm = cache(lambda mode: helm_for(world, piece, mode))
        helm = self.helm(FORWARD)
        rushing = must_move(helm)
        exits = [Option(STAY, "Stand still", refusal=rushing)]
        if world.has(piece, Waist):
            exits.append(Option(TWIST, "Stand and twist", refusal=rushing or cannot_twist(world, piece)))
        exits.append(Option(OVERWATCH, "Overwatch", refusal=rushing or cannot_watch(world, piece)))
        if helm.pinned_by and not helm.is_titan:
            exits.append(Option(BREAK_OFF, "Break off"))
        super().__init__(
            side_of(world, piece),
            f"move {name_of(world, piece)}",
            rule=helm.rule,
            hint=_hint(helm),
            subject=piece,
            exits=exits,
            dials=self._dials(piece, helm),
        )

    def _dials(self, piece: str, helm: Helm) -> list[Dial]:
        modes = [Option(FORWARD, "Move")]
        if self.world.has(piece, Fighter):
            reach = f"Up to {inches(self.helm(CHARGE).open[-1].cap)}, and no shooting"
            modes.append(Option(CHARGE, "Charge", reach, refusal=cannot_charge(self.world, piece)))
        too_fast = self.world.get(piece, Motion).band > Band.SLOW
        refusal = Refusal("titans.move.reverse", f"{helm.name} is going too fast to reverse.") if too_fast else None
        modes.append(Option(REVERSE, "Reverse", "At Slow speed", refusal=refusal))
        dials = [Dial("mode", "Move", tuple(modes))]
        if helm.is_titan and not all(self.world.has(enemy, Titan) for enemy in enemy_bases(self.world, piece)):
            ways = (Option(STOMP_ALL, "All it can"), Option(STOMP_SOME, "Let me choose"), Option(STEP_OVER, "None"))
            dials.append(Dial("stomp", f"Stomps ({inches(STOMP_COST)} each)", ways))
        return dials

    def helm_of(self, settings: Settings) -> Helm:
        return self.helm(self.setting(settings, "mode"))

    def course(self, answer: Route) -> Course | Refusal:
        helm = self.helm_of(answer.settings)
        return helm.judge((helm.start.at, *answer.points), answer.facing)

    def plot(self, waypoints: Sequence[Point], facing: float | None, settings: Settings) -> Route:
        helm = self.helm_of(settings)
        path: Walk = (helm.start.at,)
        target = enemy_near(self.world, self.subject, waypoints[-1]) if waypoints and helm.mode == CHARGE else None
        if target:
            path = charge_course(helm, target, waypoints[:-1], facing)
        elif helm.mode == CHARGE:
            path += tuple(waypoints)
        elif waypoints and helm.open and distance(waypoints[-1], helm.start.at) > helm.footprint.width / 8:
            on_the_spot = turn_towards(helm, waypoints[-1]) if len(waypoints) == 1 and facing is None else None
            if on_the_spot is None:
                path = nearest_course(helm, waypoints, facing)
            else:
                facing = on_the_spot
        return Route(path[1:], facing, dict(settings))

    def refuse(self, answer: Route) -> Refusal | None:
        course = self.course(answer)
        return course if isinstance(course, Refusal) else None

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        return () if is_locked(self.world, self.subject) else reach_marks(self.helm_of(settings))

    def foresee(self, answer: Route) -> Preview:
        world, piece, helm = self.world, self.subject, self.helm_of(answer.settings)
        path, course = (helm.start.at, *answer.points), self.course(answer)
        place = Placement(path[-1], helm.end_facing(path, answer.facing))
        marks: list[Overlay] = [Trail("route", path), Ghost(piece, place.at, place.facing)]
        if isinstance(course, Refusal):
            return Preview(title=f"{helm.name} moves", overlays=tuple(marks))
        stomps = 0 if self.setting(answer.settings, "stomp") == STEP_OVER else course.stomps
        gear = _gear_with(helm, course, stomps)
        turns = "any turns" if gear.turns == UNLIMITED else f"{counted(gear.turns - course.turns, 'turn')} left"
        left = helm.open[-1].cap - course.length - STOMP_COST * stomps
        lines = [
            Line(gear.name, f"{inches(course.length)}, {inches(left)} left", helm.rule),
            Line("Turns of 45°", f"{course.turns} used, {turns}", "titans.move.turns"),
            *[Line("Its shots this turn", "-1", "titans.hit.fast")] * (gear.band == Band.FAST),
        ]
        if hard_to_hit := [it for it in target_modifiers(world, piece, course.length) if it.value < 0]:
            lines.append(Line("Shots at it", str(sum(it.value for it in hard_to_hit)), hard_to_hit[0].rule))
        for victim in course.trodden[:stomps]:
            marks.append(Outline("hit", base_of(world, victim)))
        for name, need in dict.fromkeys((name_of(world, v), escape_roll(world, v)[0]) for v in course.trodden[:stomps]):
            count = sum(name_of(world, victim) == name for victim in course.trodden[:stomps])
            lines.append(Line(f"{counted(count, 'stomp')} on {name}", f"escapes on {need}+", "titans.stomp.move"))
        if (spared := len(course.trodden) - course.stomps) and self.setting(answer.settings, "stomp") != STEP_OVER:
            why = f"each stomp takes {inches(STOMP_COST)} of the move"
            lines.append(Line(f"Steps over {counted(spared, 'model')}: {why}", rule="titans.stomp.move"))
        marks += [Outline("hit", world.get(each, Terrain).shape) for each in buildings_in(world, piece, path)]
        marks.append(
            Tag(
                "route",
                step(place.at, 90, base_of(world, piece).radius + 1),
                f"{inches(course.length)}, {gear.name}, {turns}",
            )
        )
        seen, arcs = outlook(world, piece, place, shoots=helm.mode != CHARGE)
        target = course.charged[0] if course.charged else ""
        title = f"{helm.name} charges {name_of(world, target)}" if target else f"{helm.name} moves"
        return Preview(title=title, lines=(*lines, *seen), overlays=(*arcs, *marks), target=target)

    def ideas(self) -> Sequence[Route]:
        helm = self.helm(FORWARD)
        courses = list(fan(helm, (0, 45, -45, 90, -90)))[:18] or list(fan(helm, ESCAPE_ANGLES))[:3]
        ideas = [Route(course.path[1:]) for course in courses]
        ideas += [Route((), helm.start.facing + angle) for angle in (90, -90)]
        ideas.append(Route((step(helm.start.at, helm.heading + 180, 2),), settings={"mode": REVERSE}))
        return [*ideas, *self.charges()]

    def charges(self) -> list[Route]:
        """A charge at each enemy unit within reach, legal or not."""
        if not self.world.has(self.subject, Fighter) or cannot_charge(self.world, self.subject):
            return []
        helm, here, nearest = self.helm(CHARGE), base_of(self.world, self.subject), dict[str, str]()
        enemies = enemy_bases(self.world, self.subject)
        for enemy in sorted(enemies, key=lambda enemy: here.gap(enemies[enemy])):
            if here.within(enemies[enemy], helm.open[-1].cap):
                nearest.setdefault(group_of(self.world, enemy), enemy)
        return [Route(charge_course(helm, enemy)[1:], settings={"mode": CHARGE}) for enemy in nearest.values()]


def _gear_with(helm: Helm, course: Course, stomps: int) -> Gear:
    return gear_for(helm.listed, course.length + STOMP_COST * stomps) or course.gear


def drive(world: World, decision: Drive, answer: Route) -> Procedure:
    piece, helm, course = decision.subject, decision.helm_of(answer.settings), decision.course(answer)
    assert isinstance(course, Course)
    victims = yield from _choose_victims(world, decision, course, decision.setting(answer.settings, "stomp"))
    gear = _gear_with(helm, course, len(victims))
    reasons = []
    for slow in course.slowed_by:
        reasons.append(
            Modifier(f"Crossing {slow.name}", 0, passage(profile_of(world, piece), world.get(slow.id, Terrain))[1])
        )
    if helm.is_titan and course.length and titan_foes(world, piece):
        reasons.append(Modifier("Leaves a smaller foe", 0, "titans.melee.pinning"))
    rule, text = speed_rule(world, piece), f"{helm.name} moves {inches(course.length)} at {gear.name}"
    if helm.mode == CHARGE:
        rule, text = "titans.move.charge", f"{helm.name} charges {name_of(world, course.charged[0])}"
    elif not course.length:
        text = f"{helm.name} turns on the spot" if course.turns else f"{helm.name} stands still"
    elif gear.band < helm.open[0].band:
        text = f"{helm.name} is boxed in, and pulls up after {inches(course.length)}"
    world.set(piece, Placement(course.path[-1], course.facing), Motion(gear.band, course.length), Acted())
    world.set(piece, Moved("charge" if helm.mode == CHARGE else "walk"))
    yield Note(rule, text, "action", (Cue("glide", course.path, piece=piece),), tuple(reasons))
    if helm.is_titan:
        yield from flatten(world, piece, course.path)
        yield from stomp(world, piece, course.path, [victim for victim in victims if world.has(victim, Placement)])
    if helm.is_titan and course.length:
        yield from make_way(world, piece, course.charged)
    if course.charged:
        yield from receive_charge(world, piece)
    yield from offer_overwatch(world, piece, {piece: course.path})


def _choose_victims(world: World, decision: Drive, course: Course, way: str) -> Steps[Sequence[str]]:
    if way != STOMP_SOME or not course.stomps:
        return () if way == STEP_OVER else course.trodden[: course.stomps]
    options = [Option(v, name_of(world, v), f"Escapes on {escape_roll(world, v)[0]}+", (v,)) for v in course.trodden]
    prompt = f"choose up to {counted(course.stomps, 'model')} to stomp"
    answer = yield from Select(
        decision.player, prompt, options, 0, course.stomps, rule="titans.stomp.move", subject=decision.subject
    )
    assert not isinstance(answer, Pick)
    return answer.options
