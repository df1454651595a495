"""Moving a squad or a Dreadnought: the decision, and the move itself."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from game.engine.answers import Route, Settings
from game.engine.components import Placement, base_of, group_of, name_of, side_of
from game.engine.decisions import Dial, Option, Path, Refusal
from game.engine.events import Note
from game.engine.overlays import Area, Ghost, Outline, Overlay, Tag, Trail
from game.engine.turns import Procedure
from game.engine.views import Line, Preview
from game.engine.world import World
from game.geometry.formations import Walk, affordable, cost, find_way
from game.geometry.plane import TOLERANCE, Point, bearing, distance, middle, path_length, shortened, step, turn
from game.geometry.shapes import Shape
from game.rules.titans.components import Acted, Band, Held, Morale, Motion, Moved, Trooper
from game.rules.titans.contact import CONTACT, is_engaged
from game.rules.titans.impairments import slowest_effect, top_speed
from game.rules.titans.models import any_within, enemy_bases, inches, nearest_enemy, profile_of, standing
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
from game.rules.titans.movement.plotting import enemy_near, outside_range
from game.rules.titans.movement.speeds import headings
from game.rules.titans.movement.transports import boarding_options
from game.rules.titans.movement.walks import COHERENCY, close_with, ends_of, follow, stragglers
from game.rules.titans.room import facing_after, going, walk_to
from game.rules.titans.shooting.overwatch import offer_overwatch

WALK, RUN, CHARGE = "walk", "run", "charge"
NO_RUNNING_WITHIN = 8
FREE_PIVOT = 90
Walks = dict[str, Walk]


def stride(world: World, group: str) -> float:
    """Its Move, which damage may halve or take away."""
    top = top_speed(world, group)
    return profile_of(world, group).move * (0 if top == Band.HALTED else 0.5 if top == Band.SLOW else 1)


class March(Path):
    """The route is that of the unit's lead model, the one nearest its middle. A charge's ends on its target."""

    def __init__(self, world: World, group: str) -> None:
        self.world, self.name, self.move = world, name_of(world, group), stride(world, group)
        self.bases = {piece: base_of(world, piece) for piece in standing(world, group)}
        centre = middle([base.at for base in self.bases.values()])
        self.lead = min(self.bases, key=lambda piece: distance(self.bases[piece].at, centre))
        self.infantry = world.has(self.lead, Trooper)
        self.nudgeable = len(self.bases) > 1
        self.ground = cache(lambda: going(world, list(self.bases), 2 * self.move + 4))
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
        rule = "titans.base.infantry-movement" if self.infantry else "dreadnoughts.move"
        dials = [Dial("mode", "Move", modes)]
        super().__init__(side_of(world, group), f"move {self.name}", rule=rule, subject=group, exits=exits, dials=dials)

    def _cannot_run(self, group: str) -> Refusal | None:
        enemies = list(enemy_bases(self.world, group).values())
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
        way = find_way(ground.ground, start, waypoints, 2 * path_length((start, *waypoints)) + 12)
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
            charging = self.setting(answer.settings, "mode") == CHARGE
            self._plans[key] = self._held(answer) or (self._charge(answer) if charging else self._march(answer))
        return self._plans[key]

    def _held(self, answer: Route) -> Refusal | None:
        if not self.move:
            return Refusal(
                "titans.damage.effects", f"{self.name} cannot move: {slowest_effect(self.world, self.lead).lower()}."
            )
        if (answer.points or answer.nudges) and is_engaged(self.world, self.subject):
            return Refusal(
                "titans.base.infantry-melee", f"{self.name} is in close combat; to leave, it must break off."
            )
        if any(piece not in self.bases for piece in answer.nudges):
            return Refusal(self.rule, f"Only {self.name}'s own models can be moved with it.")
        return None

    def target(self, answer: Route) -> str | None:
        enemy = enemy_near(self.world, self.lead, answer.points[-1]) if answer.points else None
        return enemy and group_of(self.world, enemy)

    def _charge(self, answer: Route) -> Walks | Refusal:
        target, budget = self.target(answer), self.budget(answer.settings)
        if target is None:
            return Refusal("titans.move.charge", "Point at the enemy to charge.")
        models = standing(self.world, target)
        enemies = [base_of(self.world, model) for model in models]
        gap, ours, theirs = min(
            ((a.gap(b), a, b) for a in self.bases.values() for b in enemies), key=lambda row: row[0]
        )
        if gap <= budget + CONTACT:
            walks = close_with(self.world, list(self.bases), models, budget)
            if any(
                end.within(enemy, CONTACT)
                for piece, walk in walks.items()
                for end in [Shape(walk[-1], self.bases[piece].radius)]
                for enemy in enemies
            ):
                return {piece: (base.at,) for piece, base in self.bases.items()} | walks
        why = f"it is {inches(gap)} away" if gap > budget else "the way is blocked, or too slow"
        text = f"{self.name} charges {inches(budget)} and cannot reach {name_of(self.world, target)}: {why}."
        return Refusal("titans.move.charge", text, (Trail("fault", (ours.at, theirs.at)),))

    def _march(self, answer: Route) -> Walks | Refusal:
        ground, budget = self.ground(), self.budget(answer.settings)
        lead = (self.bases[self.lead].at, *answer.points)
        if refusal := self._bad_way(lead, answer.facing, budget):
            return refusal
        if len(self.bases) == 1:
            walks, end = {self.lead: lead}, Shape(lead[-1], self.bases[self.lead].radius)
            if answer.points and not ground.is_free(end):
                return Refusal(self.rule, "There is no room to stand there.", (Outline("fault", end),))
        else:
            walks = follow(ground, self.bases, lead, budget, answer.nudges)
        for piece, spot in answer.nudges.items():
            if distance(walks[piece][-1], spot) > CONTACT:
                marks = (Trail("fault", (walks[piece][-1], spot)),)
                return Refusal(self.rule, "That model cannot get there: it is too far, or the place is taken.", marks)
        if lost := stragglers(self.bases, walks):
            text = f'Each model must stay within {COHERENCY}" of the rest of its squad.'
            return Refusal(self.rule, text, tuple(Outline("fault", base) for base in lost))
        return self._advances_shaken(walks) or walks

    def _bad_way(self, lead: Walk, facing: float | None, budget: float) -> Refusal | None:
        ground = self.ground()
        if (spent := cost(lead, ground.drags) + self._pivots(lead, facing)) > budget + TOLERANCE:
            slowed = ", counting rough going and pivots" * (spent > path_length(lead) + CONTACT)
            text = f"{self.name} can move {inches(budget)}, and that takes {inches(spent)}{slowed}."
            return Refusal(self.rule, text, (Tag("fault", lead[-1], f"{inches(spent - budget)} too far"),))
        if not all(map(ground.ground.on_table, lead)):
            return Refusal("titans.base.terrain", f"{self.name} cannot leave the table.")
        if barrier := ground.ground.blocker(lead):
            return Refusal(
                "titans.base.terrain", f"The way is blocked by {barrier.name}.", (Outline("fault", barrier.shape),)
            )
        return None

    def _pivots(self, lead: Walk, facing: float | None) -> int:
        """A Dreadnought pivots 90 degrees free at the start and at the end. Each further 90 costs an inch."""
        if self.infantry:
            return 0
        start, legs = self.world.get(self.lead, Placement).facing, headings(lead)
        course = [start, *legs, *([] if facing is None else [facing])]
        bends = [abs(turn(before, after)) for before, after in pairwise(course)]
        if not legs:
            return 0
        ends = [bends.pop(0), *([] if facing is None else [bends.pop()])]
        return sum(bend > FREE_PIVOT + TOLERANCE for bend in ends) + math.floor(sum(bends) / FREE_PIVOT)

    def facing(self, answer: Route, walks: Walks) -> float | None:
        """None leaves each model to face the nearest enemy. A Dreadnought does so as far as its free pivot allows."""
        if answer.facing is not None or self.infantry:
            return answer.facing
        walk = walks[self.lead]
        heading = [self.world.get(self.lead, Placement).facing, *headings(walk)][-1]
        bend = turn(heading, facing_after(self.world, self.lead, walk[-1], None))
        return turn(0, heading + max(-FREE_PIVOT, min(FREE_PIVOT, bend)))

    def _advances_shaken(self, walks: Walks) -> Refusal | None:
        morale = self.world.find(self.subject, Morale)
        before, after = (middle([walk[end] for walk in walks.values()]) for end in (0, -1))
        enemy = nearest_enemy(self.world, self.subject, before) if morale and morale.shaken else None
        if enemy and distance(after, enemy.at) < distance(before, enemy.at) - CONTACT:
            return Refusal("titans.base.morale", f"{self.name} is shaken, and will not move towards the enemy.")
        return None

    def refuse(self, answer: Route) -> Refusal | None:
        plan = self.plan(answer)
        return plan if isinstance(plan, Refusal) else None

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        ground, lead = self.ground(), self.bases[self.lead]
        budget = self.budget(settings)
        rays = (ground.ground.clear_part((lead.at, step(lead.at, angle, budget))) for angle in range(0, 360, 6))
        rim = [affordable(ray, ground.drags, budget)[-1] for ray in rays]
        return (Area("reach", Shape(lead.at, budget, tuple(rim)).polygon.buffer(0)),) if budget else ()

    def foresee(self, answer: Route) -> Preview:
        world, walks, mode = self.world, self.plan(answer), self.setting(answer.settings, "mode")
        title, lead = f"{self.name} {mode}s", (self.bases[self.lead].at, *answer.points)
        if isinstance(walks, Refusal):
            if answer.nudges and self._held(answer) is None:
                walks = follow(self.ground(), self.bases, lead, self.budget(answer.settings), {})
                ends = {piece: walk[-1] for piece, walk in walks.items()} | answer.nudges
                return Preview(title=title, overlays=tuple(Ghost(p, at, answer.facing or 0) for p, at in ends.items()))
            facing = facing_after(world, self.lead, lead[-1], answer.facing)
            return Preview(title=title, overlays=(Trail("route", lead), Ghost(self.lead, lead[-1], facing)))
        places = {
            p: Placement(w[-1], facing_after(world, p, w[-1], self.facing(answer, walks))) for p, w in walks.items()
        }
        spent = max(cost(walk, self.ground().drags) for walk in walks.values())
        seen, marks = outlook(world, self.lead, places[self.lead])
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
        for enemy, base in enemy_bases(self.world, self.subject).items():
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
    yield Note(rule, text, "action", walk_to(world, walks, decision.facing(answer, walks)))
    if mode == CHARGE:
        yield from receive_charge(world, group)
    yield from offer_overwatch(world, group, walks)
