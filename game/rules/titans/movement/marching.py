"""Moving a squad or a Dreadnought: the decision, and the move itself."""

from collections.abc import Sequence

from game.engine.answers import Route, Settings
from game.engine.components import Placement, group_of, name_of, side_of
from game.engine.decisions import Dial, Option, Path, Refusal
from game.engine.events import Note
from game.engine.overlays import Area, Ghost, Overlay, Tag, Trail
from game.engine.turns import Procedure
from game.engine.views import Line, Preview
from game.engine.world import World
from game.geometry.formations import affordable, cost, eased_clear, find_way
from game.geometry.plane import Point, bearing, path_length, shortened, step
from game.geometry.reach import Gait, Mover, reachable_now
from game.rules.common.coherency import ends_of
from game.rules.common.components import Acted
from game.rules.common.wording import inches
from game.rules.titans.components import Held, Motion, Moved
from game.rules.titans.contact import is_engaged
from game.rules.titans.models import any_within, enemies_near, nearest_enemy, standing
from game.rules.titans.movement.orders import (
    BREAK_OFF,
    OVERWATCH,
    STAY,
    cannot_charge,
    cannot_watch,
    dares_charge,
    receive_charge,
)
from game.rules.titans.movement.outlook import outlook
from game.rules.titans.movement.paces import Paces, Walks
from game.rules.titans.movement.plotting import outside_range
from game.rules.titans.movement.transports import boarding_options
from game.rules.titans.movement.walks import follow
from game.rules.titans.room import facing_after, walk_to
from game.rules.titans.shooting.overwatch import offer_overwatch

WALK, RUN, CHARGE = "walk", "run", "charge"
NO_RUNNING_WITHIN = 8


class March(Path):
    """The route is that of the unit's lead model, the one nearest its middle. A charge's ends on its target."""

    def __init__(self, world: World, group: str) -> None:
        self.paces = paces = Paces(world, group)
        self.world, self.name, self.move, self.infantry = world, paces.name, paces.move, paces.infantry
        self.bases, self.lead, self.ground, self.target = paces.bases, paces.lead, paces.ground, paces.target
        self.nudgeable = len(self.bases) > 1
        self._plans: dict[str, Walks | Refusal] = {}
        exits = [Option(STAY, "Stand still"), Option(OVERWATCH, "Overwatch", refusal=cannot_watch(world, group))]
        exits += boarding_options(world, group) if self.infantry else []
        if is_engaged(world, group) and self.move and not world.has(group, Held):
            exits.append(Option(BREAK_OFF, "Break off", "The enemy strikes at it as it runs"))
        modes = (
            Option(WALK, "Walk", inches(self.move)),
            Option(RUN, "Run", f"{inches(2 * self.move)}, and no shooting", refusal=self._cannot_run(group)),
            Option(CHARGE, "Charge", f"{inches(2 * self.move)}, into contact", refusal=cannot_charge(world, group)),
        )
        held = paces.held(Route((self.bases[self.lead].at,)))
        super().__init__(
            side_of(world, group),
            f"move {self.name}",
            rule=paces.rule,
            hint=held.text if held else "",
            subject=group,
            exits=exits,
            dials=[Dial("mode", "Move", modes)],
        )

    def _cannot_run(self, group: str) -> Refusal | None:
        enemies = list(enemies_near(self.world, group, NO_RUNNING_WITHIN).values())
        if self.infantry and any_within(self.world, list(self.bases), enemies, NO_RUNNING_WITHIN):
            return Refusal(
                "titans.base.infantry-movement", f'Infantry cannot run with enemies within {NO_RUNNING_WITHIN}".'
            )
        return None

    def budget(self, settings: Settings) -> float:
        return self.move * (1 if self.setting(settings, "mode") == WALK else 2)

    def plot(self, waypoints: Sequence[Point], facing: float | None, settings: Settings) -> Route:
        if not waypoints or self.setting(settings, "mode") == CHARGE:
            return Route(tuple(waypoints[-1:]), facing, dict(settings))
        ground, start = self.ground(), self.bases[self.lead].at
        stops = [eased_clear(ground.ground, waypoint) for waypoint in waypoints]
        way = find_way(ground.ground, start, stops, 2 * path_length((start, *stops)) + 12)
        way = outside_range(self.world, self.lead, affordable(way, ground.drags, self.budget(settings)))
        first = None
        for cut in (0, 0.3, 1, 2, 3, 5):
            route = Route(shortened(way, path_length(way) - cut)[1:], facing, dict(settings))
            first = first or route
            if cut < path_length(way) and self.refuse(route) is None:
                return route
        return first if first and first.points else Route(tuple(waypoints), facing, dict(settings))

    def plan(self, answer: Route) -> Walks | Refusal:
        if (key := repr(answer)) not in self._plans:
            paces = self.paces
            judge = paces.charge if self.setting(answer.settings, "mode") == CHARGE else paces.march
            self._plans[key] = paces.held(answer) or judge(answer, self.budget(answer.settings))
        return self._plans[key]

    def refuse(self, answer: Route) -> Refusal | None:
        plan = self.plan(answer)
        return plan if isinstance(plan, Refusal) else None

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        ground, lead = self.ground(), self.bases[self.lead]
        # A squad finds room for its lead model as it closes up; a lone model must stop where there is some.
        mover = Mover(ground.ground, lead.at, 0, ground.drags, () if self.nudgeable else ground.taken)
        area = reachable_now(mover, Gait(self.budget(settings)))
        return (Area("reach", area),) if area.area else ()

    def foresee(self, answer: Route) -> Preview:
        world, walks, mode = self.world, self.plan(answer), self.setting(answer.settings, "mode")
        title, lead = f"{self.name} {mode}s", (self.bases[self.lead].at, *answer.points)
        if isinstance(walks, Refusal):
            if answer.nudges and self.paces.held(answer) is None:
                walks = follow(self.ground(), self.bases, lead, self.budget(answer.settings), {})
                ends = {piece: walk[-1] for piece, walk in walks.items()} | answer.nudges
                return Preview(title=title, overlays=tuple(Ghost(p, at, answer.facing or 0) for p, at in ends.items()))
            facing = facing_after(world, self.lead, lead[-1], answer.facing)
            return Preview(title=title, overlays=(Trail("route", lead), Ghost(self.lead, lead[-1], facing)))
        facing_given = self.paces.facing(answer, walks)
        places = {p: Placement(w[-1], facing_after(world, p, w[-1], facing_given)) for p, w in walks.items()}
        spent = max(cost(walk, self.ground().drags) for walk in walks.values())
        seen, marks = outlook(world, self.lead, places[self.lead], shoots=mode not in (RUN, CHARGE))
        marks += [Trail("route", walk) for walk in walks.values() if len(walk) > 1]
        marks += [Ghost(piece, place.at, place.facing) for piece, place in places.items()]
        summary = f"{inches(spent)} of {inches(self.budget(answer.settings))}"
        bottom = max(ends_of(self.bases, walks), key=lambda end: end.at[1])
        marks.append(Tag("route", step(bottom.at, 90, bottom.radius + 1), summary))
        target = standing(world, self.target(answer) or "")[0] if mode == CHARGE else ""
        return Preview(
            title=title, lines=(Line("Moves", summary, self.rule), *seen), overlays=tuple(marks), target=target
        )

    def ideas(self) -> Sequence[Route]:
        start = self.bases[self.lead].at
        enemy = nearest_enemy(self.world, self.subject, start)
        ahead = bearing(start, enemy.at) if enemy else 0
        ideas = [Route((step(start, ahead + angle, self.move),)) for angle in (0, 60, -60, 180)]
        ideas.append(Route((step(start, ahead, 2 * self.move),), settings={"mode": RUN}))
        return [*ideas, *self.charges()]

    def charges(self) -> list[Route]:
        """A charge at each enemy unit that may be within reach."""
        targets = {}
        for enemy, base in enemies_near(self.world, self.subject, 2 * self.move).items():
            if any(ours.within(base, 2 * self.move) for ours in self.bases.values()):
                targets[group_of(self.world, enemy)] = base.at
        return [Route((at,), settings={"mode": CHARGE}) for at in targets.values()]


def march(world: World, decision: March, answer: Route) -> Procedure:
    group, walks, mode = decision.subject, decision.plan(answer), decision.setting(answer.settings, "mode")
    assert not isinstance(walks, Refusal)
    world.set(group, Acted())
    rule, text = decision.rule, f"{decision.name} {mode}s {inches(max(map(path_length, walks.values())))}"
    if mode == CHARGE:
        target = decision.target(answer) or ""
        text = f"{decision.name} charges {name_of(world, target)}"
        if not (yield from dares_charge(world, group, [target])):
            return
    world.set(group, Moved(mode))
    for piece, walk in walks.items():
        world.set(piece, Motion(distance=path_length(walk)))
    yield Note(rule, text, "action", walk_to(world, walks, decision.paces.facing(answer, walks)))
    if mode == CHARGE:
        yield from receive_charge(world, group)
    yield from offer_overwatch(world, group, walks)
