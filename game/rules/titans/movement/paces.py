"""The referee's view of one move by a squad or a Dreadnought."""

import math
from functools import cache
from itertools import pairwise, product

from game.engine.answers import Route
from game.engine.components import Placement, Terrain, base_of, group_of, name_of
from game.engine.decisions import Refusal
from game.engine.overlays import Outline, Tag, Trail
from game.engine.world import World
from game.geometry.formations import Walk, cost
from game.geometry.plane import TOLERANCE, distance, middle, path_length, turn
from game.geometry.shapes import Shape
from game.rules.common.coherency import COHERENCY, ends_of, stragglers
from game.rules.common.wording import inches
from game.rules.titans.components import Band, Morale, Trooper
from game.rules.titans.contact import CONTACT, is_engaged
from game.rules.titans.impairments import slowest_effect, top_speed
from game.rules.titans.models import nearest_enemy, profile_of, standing
from game.rules.titans.movement.plotting import enemy_near
from game.rules.titans.movement.speeds import headings
from game.rules.titans.movement.walks import close_with, follow
from game.rules.titans.room import facing_after, going
from game.rules.titans.terrain import why_closed

FREE_PIVOT = 90
Walks = dict[str, Walk]


def stride(world: World, group: str) -> float:
    """Its Move, which damage may halve or take away."""
    top = top_speed(world, group)
    return profile_of(world, group).move * (0 if top == Band.HALTED else 0.5 if top == Band.SLOW else 1)


class Paces:
    """One unit's limits for this move. A route is that of its `lead` model, the one nearest its middle."""

    def __init__(self, world: World, group: str) -> None:
        self.world, self.group, self.name, self.move = world, group, name_of(world, group), stride(world, group)
        self.bases = {piece: base_of(world, piece) for piece in standing(world, group)}
        centre = middle([base.at for base in self.bases.values()])
        self.lead = min(self.bases, key=lambda piece: distance(self.bases[piece].at, centre))
        self.infantry = world.has(self.lead, Trooper)
        self.rule = "titans.base.infantry-movement" if self.infantry else "dreadnoughts.move"
        self.ground = cache(lambda: going(world, list(self.bases), 2 * self.move + 4))

    def held(self, answer: Route) -> Refusal | None:
        if not self.move:
            return Refusal(
                "titans.damage.effects", f"{self.name} cannot move: {slowest_effect(self.world, self.lead).lower()}."
            )
        if (answer.points or answer.nudges) and is_engaged(self.world, self.group):
            return Refusal(
                "titans.base.infantry-melee", f"{self.name} is in close combat; to leave, it must break off."
            )
        if any(piece not in self.bases for piece in answer.nudges):
            return Refusal(self.rule, f"Only {self.name}'s own models can be moved with it.")
        return None

    def target(self, answer: Route) -> str | None:
        enemy = enemy_near(self.world, self.lead, answer.points[-1]) if answer.points else None
        return enemy and group_of(self.world, enemy)

    def charge(self, answer: Route, budget: float) -> Walks | Refusal:
        target = self.target(answer)
        if target is None:
            return Refusal("titans.move.charge", "Click the enemy to charge.")
        models = standing(self.world, target)
        enemies = [base_of(self.world, model) for model in models]
        ours, theirs = min(product(self.bases.values(), enemies), key=lambda pair: pair[0].gap(pair[1]))
        if (gap := ours.gap(theirs)) <= CONTACT:
            return Refusal("titans.move.charge", f"{self.name} is touching {name_of(self.world, target)} already.")
        if gap <= budget + CONTACT:
            walks = {piece: (base.at,) for piece, base in self.bases.items()} | close_with(
                self.world, list(self.bases), models, budget
            )
            if any(end.within(enemy, CONTACT) for end, enemy in product(ends_of(self.bases, walks), enemies)):
                return walks
        why = f"it is {inches(gap)} away" if gap > budget else "the way is blocked, or too slow"
        text = f"{self.name} charges {inches(budget)} and cannot reach {name_of(self.world, target)}: {why}."
        return Refusal("titans.move.charge", text, (Trail("fault", (ours.at, theirs.at)),))

    def march(self, answer: Route, budget: float) -> Walks | Refusal:
        ground = self.ground()
        lead = (self.bases[self.lead].at, *answer.points)
        if refusal := self._bad_way(lead, answer.facing, budget):
            return refusal
        if len(self.bases) == 1:
            walks, end = {self.lead: lead}, Shape(lead[-1], self.bases[self.lead].radius)
            if answer.points and not ground.is_free(end):
                text = "That place is taken, or so near an enemy that only a charge may end there."
                return Refusal(self.rule, text, (Outline("fault", end),))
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
        if not all(map(ground.ground.on_table, lead)):
            return Refusal("titans.base.terrain", f"{self.name} cannot leave the table.")
        if barrier := ground.ground.blocker(lead):
            text = f"{barrier.name} is in the way."
            if terrain := self.world.find(barrier.id, Terrain):
                text = f"{self.name} {why_closed(profile_of(self.world, self.group), terrain)}."
            return Refusal("titans.base.terrain", text, (Outline("fault", barrier.shape),))
        if (spent := cost(lead, ground.drags) + self._pivots(lead, facing)) > budget + TOLERANCE:
            slowed = ", counting rough going and pivots" * (spent > path_length(lead) + CONTACT)
            text = f"{self.name} can move {inches(budget)}, and that takes {inches(spent)}{slowed}."
            return Refusal(self.rule, text, (Tag("fault", lead[-1], f"{inches(spent - budget)} too far"),))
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
        morale = self.world.find(self.group, Morale)
        before, after = (middle([walk[end] for walk in walks.values()]) for end in (0, -1))
        enemy = nearest_enemy(self.world, self.group, before) if morale and morale.shaken else None
        if enemy and distance(after, enemy.at) < distance(before, enemy.at) - CONTACT:
            return Refusal("titans.base.morale", f"{self.name} is shaken, and will not move towards the enemy.")
        return None
