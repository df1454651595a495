"""Moving troops, walkers and Titans."""

from collections.abc import Sequence

from game.dice.rolls import Handful, Total
from game.engine.answers import Route
from game.engine.components import name_of
from game.engine.decisions import Dial, Option, Refusal
from game.engine.events import Note
from game.engine.overlays import Outline
from game.engine.turns import Procedure
from game.engine.views import Line
from game.engine.world import World
from game.geometry.plane import distance, shortened
from game.rules.common.coherency import COHERENCY, stragglers
from game.rules.common.wording import inches
from game.rules.siege.components import Generator, Moved, NoCharge
from game.rules.siege.damage.wounds import D6
from game.rules.siege.fortress.layout import first_wall
from game.rules.siege.models import all_have, bodies, damage_of, lead_model, living
from game.rules.siege.movement.courses import MOVEMENT, STAY, Course, Move, brave_ground, is_difficult
from game.rules.siege.movement.room import going, walk_to
from game.rules.siege.movement.walks import close_with, follow, nudged

PACE, STRIDE, RUN = 6, 12, 6
_DIFFICULT_GROUND = Handful("Difficult ground, best of two", MOVEMENT, 2)


def leaps(world: World, group: str) -> bool:
    return all_have(world, group, "jump") or all_have(world, group, "jetbike")


class March(Move):
    """With an `allowance`, a move of that length outside the Movement phase, which no ground slows."""

    def __init__(self, world: World, group: str, exits: Sequence[Option], *dials: Dial, allowance: float = 0) -> None:
        body = bodies(world)[group]
        self.leaps = not allowance and leaps(world, group)
        self.pace = allowance or (STRIDE if self.leaps or body.kind == "titan" else PACE)
        self.slowable = not (allowance or self.leaps or body.kind == "titan")
        self.nudgeable = len(body.bases) > 1
        modes = [Option("move", "Jump" if self.leaps else "Move", inches(self.pace))]
        if not allowance:
            modes.append(Option("run", "Run", '+D6", no shooting or charging'))
        super().__init__(world, group, MOVEMENT, modes, exits, *dials)
        if allowance:
            self.prompt = f"move {self.name} up to {inches(allowance)}"

    def budget(self, mode: str) -> float:
        return self.pace + RUN * (mode == "run")

    def flies(self, mode: str) -> bool:
        return self.leaps

    def judge(self, answer: Route, mode: str) -> Course | Refusal:
        bases, way = self.body.bases, (self.start.at, *answer.points)
        if stray := [piece for piece in answer.nudges if piece not in bases]:
            return Refusal(self.rule, f"'{stray[0]}' is not a model of {self.name}.")
        if len(bases) == 1:
            return self.alone(answer, mode)
        if refusal := self.barred(way, mode):
            return refusal
        room, budget = self.room(mode), self.budget(mode)
        walks = nudged(room, bases, follow(room, bases, way, budget), answer.nudges, budget)
        if any(distance(walks[piece][-1], spot) > 0.3 for piece, spot in answer.nudges.items()):
            return Refusal(self.rule, "A nudged model cannot get to that spot.")
        if strays := stragglers(bases, walks):
            text = f"Every model must end within {inches(COHERENCY)} of the rest of its unit."
            return Refusal(self.rule, text, tuple(Outline("fault", base) for base in strays))
        return Course(walks, answer.facing)

    def remarks(self, course: Course, mode: str) -> list[Line]:
        lines = [Line("Difficult ground", "best of 2D6", MOVEMENT)] * (
            self.slowable and is_difficult(self.world, course.walks)
        )
        return lines + [Line("Runs", f'{inches(self.pace)} + D6" of the way', MOVEMENT)] * (mode == "run")

    def cut_short(self, answer: Route, budget: float) -> Course:
        """The same move, as far as the dice allow."""
        mode = self.mode(answer.settings)
        way = shortened((self.start.at, *answer.points), budget)
        if len(self.body.bases) == 1:
            way = self.backed_off(way, answer.facing, mode)
            return Course({self.lead: way}, answer.facing)
        return Course(follow(self.room(mode), self.body.bases, way, budget), answer.facing)


def march(world: World, decision: March, answer: Route) -> Procedure:
    course, mode, group = decision.course(answer), decision.mode(answer.settings), decision.subject
    assert isinstance(course, Course)
    budget = decision.pace
    if decision.slowable and is_difficult(world, course.walks):
        budget = (yield from _DIFFICULT_GROUND)[0]
    if mode == "run":
        budget += yield from Total("Run", MOVEMENT, D6)
        world.set(group, NoCharge(MOVEMENT, "it ran"))
    if course.length > budget + 1e-6:
        course = decision.cut_short(answer, budget)
    if course.length or mode == "run":
        world.set(group, Moved(course.length, mode))
    over = decision.leaps and any(first_wall(world, walk[0], walk[-1]) for walk in course.walks.values())
    verb = "jumps the wall," if over else "runs" if mode == "run" else "moves"
    cues = walk_to(world, course.walks, course.facing)
    yield Note(
        "siege.overflight" if over else MOVEMENT, f"{decision.name} {verb} {inches(course.length)}", "action", cues
    )
    yield from brave_ground(world, decision.body, course.walks, landing=decision.leaps)


def shift(world: World, group: str, allowance: float, rule: str, verb: str) -> Procedure:
    """Offer the short move of a unit that consolidates, regroups or runs on."""
    decision = March(world, group, [Option(STAY, "Stand still")], allowance=allowance)
    answer = yield from decision
    if isinstance(answer, Route) and isinstance(course := decision.course(answer), Course):
        cues = walk_to(world, course.walks, course.facing)
        yield Note(rule, f"{decision.name} {verb} {inches(course.length)}", "action", cues, side=decision.player)
        yield from brave_ground(world, decision.body, course.walks)


def run_dials(world: World, group: str) -> list[Dial]:
    """For a unit that is set down rather than marched: whether it then runs."""
    options = Option("halt", "Halt"), Option("run", "Run", 'D6" more, no shooting or charging')
    return [Dial("then", "Then", options)] * (lead_model(world, group).kind in ("infantry", "walker", "titan"))


def run_on(world: World, group: str) -> Procedure:
    if group in bodies(world) and living(world, group) and not damage_of(world, bodies(world)[group].first).immobile:
        world.set(group, Moved(PACE, "run"), NoCharge(MOVEMENT, "it ran"))
        yield from shift(world, group, (yield from Total("Run", MOVEMENT, D6)), MOVEMENT, "runs")


def close_with_generator(world: World, group: str, generator: str) -> Procedure:
    body, shapes = bodies(world)[group], [world.get(generator, Generator).shape]
    room = going(world, group, body.at, body.radius + PACE)
    walks = close_with(room, body.bases, shapes, PACE)
    if body.kind != "titan" and is_difficult(world, walks):
        walks = close_with(room, body.bases, shapes, (yield from _DIFFICULT_GROUND)[0])
    world.set(group, Moved(PACE))
    yield Note(MOVEMENT, f"{name_of(world, group)} closes up to the generator", "action", walk_to(world, walks))
    yield from brave_ground(world, body, walks)
