"""A battle in averages: a formation may have lost 1.4 units, and have a 30% chance of being broken."""

from copy import copy
from math import erfc, sqrt

from game.engine.components import Clock, name_of
from game.engine.world import BATTLE, World
from game.geometry.plane import Point
from game.rules.epic.activation import can_act
from game.rules.epic.components import Action, Declared, Marking, Overwatch, Rallied, Retaining
from game.rules.epic.orders import is_immobile, stance
from game.rules.epic.tactics.foresight.survey import Burst, Survey, survey_of
from game.rules.epic.tactics.worth import facing_of
from game.rules.epic.units import morale_of

_CRITICALS = 1.15  # what critical hits add to the damage of a war engine
_SPREAD = 1.3  # the variance of damage, over its mean
PIPS, LIMB_PIPS = 4.5, 2.4  # the average regroup


def smaller(one: float, other: float) -> float:
    """The average of the smaller of two counts that vary about these means."""
    return float(one * other / (one**4 + other**4) ** 0.25) if one > 0 and other > 0 else 0.0


def chance_over(excess: float, spread: float) -> float:
    """That a bell curve about `excess`, with this standard deviation, comes out above nothing."""
    return erfc(-excess / spread / sqrt(2)) / 2


class Sketch:
    """Its lists run by the survey's actors or by its figures."""

    def __init__(self, world: World) -> None:
        self.survey: Survey = survey_of(world)
        actors, figures = self.survey.actors, self.survey.figures
        ids, clock = [figure.sized.id for figure in figures], world.the(Clock)
        self.turn = self.survey.turn
        self.hurt = [0.0] * len(actors)  # since the sketch began
        self.alive = [1.0] * len(actors)
        self.markers = [float(morale_of(world, actor.id).markers) for actor in actors]
        self.steady = [float(not morale_of(world, actor.id).broken) for actor in actors]
        self.ready = [clock.phase != "end" and can_act(world, actor.id) for actor in actors]
        self.watching = [world.has(actor.id, Overwatch) for actor in actors]
        self.at = [figure.sized.at for figure in figures]
        self.facing: list[float | None] = [facing_of(world, each) for each in ids]
        self.sure = [float(not world.has(each, Rallied)) for each in ids]  # that it holds the ground where it is drawn
        self.shields = [float(figure.sized.shields) for figure in figures]
        self.mobile = [not is_immobile(world, each) for each in ids]
        marks = (world.find(each, Marking) for each in ids)
        self.marked = [
            None if mark is None else ids.index(mark.target) if mark.target in ids else -1 for mark in marks
        ]  # fmt: skip
        # An Emperor's declared order, and where its Chassis means to go.
        self.stance = [stance(world, each) if world.has(each, Declared) else "" for each in ids]
        self.bound: list[Point | None] = [None] * len(ids)
        # Who fires before whom is uncertain, so each actor keeps a share of the power that it had when play began.
        self.kept, self.keeping = [0.0] * len(actors), 0.0
        action = world.find(BATTLE, Action)
        self.side, self.retaining = clock.side, world.has(BATTLE, Retaining)
        if action:
            self.side, self.retaining = clock.side if action.may_retain else 1 - clock.side, action.may_retain
        elif clock.phase != "action":
            self.side = clock.first

    def copy(self) -> "Sketch":
        other = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list):
                setattr(other, name, value.copy())
        return other

    def name(self, figure: int) -> str:
        return name_of(self.survey.world, self.survey.figures[figure].sized.id)

    def lost(self, actor: int) -> float:
        return smaller(self.hurt[actor], self.survey.actors[actor].left)

    def blur(self, share: float) -> None:
        """From now on, this share of all fire is simultaneous."""
        self.kept, self.keeping = [self._power_now(actor) for actor in range(len(self.kept))], share

    def power(self, actor: int) -> float:
        """The share of its guns that will fire."""
        if self.keeping == 1:
            return self.kept[actor]
        return self.keeping * self.kept[actor] + (1 - self.keeping) * self._power_now(actor)

    def _power_now(self, actor: int) -> float:
        own = self.survey.actors[actor]
        figure = self.survey.figures[own.figure]
        if figure.single:
            return (
                self.steady[actor]
                * self.alive[actor]
                * (self.alive[figure.actors[0]] if actor != figure.actors[0] else 1)
            )
        silent = (
            max(0, self.markers[actor] - 0.5 * (figure.per_unit - 1)) / figure.per_unit * (0.5 if figure.engine else 1)
        )
        return self.steady[actor] * max(0, 1 - (self.lost(actor) + silent) / own.left)

    def move(self, figure: int, to: Point, facing: float | None) -> None:
        """Those on overwatch fire at it as it arrives."""
        moved = to != self.at[figure]
        self.at[figure], self.facing[figure] = to, facing
        for actor, own in enumerate(self.survey.actors) if moved and any(self.watching) else ():
            if self.watching[actor] and self.survey.figures[own.figure].side != self.survey.figures[figure].side:
                place = self.at[own.figure], self.facing[own.figure]
                if burst := self.survey.volley(actor, *place, 0, False, figure, to):
                    self.watching[actor] = self.ready[actor] = False
                    self.land(burst, self.power(actor))

    def land(self, burst: Burst, share: float = 1) -> None:
        target, damage, markers = burst.target, 0.0, 0.0
        shields = self.shields[target]
        for points, unsaved, shielded, disrupts in burst.hits:
            points *= share
            if shielded and shields:
                stopped = smaller(points, shields)
                points, shields = points - stopped, shields - stopped
            damage += points * unsaved
            markers += points if disrupts else points * unsaved
        self.shields[target] = shields
        self.wound(target, damage, markers, burst.markers * min(1, 1.5 * share))

    def wound(self, target: int, damage: float, markers: float, under_fire: float = 0) -> None:
        figure, actors = self.survey.figures[target], self.survey.actors
        damage *= _CRITICALS if figure.engine else 1
        if not figure.emperor:
            self.wound_actor(figure.actors[0], damage, markers + under_fire)
            return
        # Dice spread the hits, and the owner puts the other markers where there is most room or no more to lose.
        shares = [actors[each].exposure * self.alive[each] + 1e-6 for each in figure.actors]
        rooms = [max(0.1, actors[each].nerve - self.markers[each]) ** 3 for each in figure.actors]
        under_fire *= min(self.steady[each] for each in figure.actors) / sum(rooms)
        whole, standing = sum(shares), self.alive[figure.generator]
        for actor, share, room in zip(figure.actors, shares, rooms, strict=True):
            self.wound_actor(actor, damage * share / whole, markers * share / whole + under_fire * room)
        self.shields[target] *= self.alive[figure.generator] / standing if standing else 0

    def wound_actor(self, actor: int, damage: float, markers: float) -> None:
        own = self.survey.actors[actor]
        figure = self.survey.figures[own.figure]
        if not figure.fearless:
            damage += (1 - self.steady[actor]) * markers / figure.per_unit
        self.hurt[actor] = hurt = self.hurt[actor] + damage
        self.markers[actor] += markers
        spread = sqrt(_SPREAD * hurt) + 0.1
        self.alive[actor] = 1 - chance_over(hurt - own.left + 0.5, spread)
        strain = self.markers[actor] - own.nerve + 0.5
        if not figure.engine:
            # Each casualty also lowers the breaking point.
            strain, spread = strain + hurt * figure.per_unit, spread * 0.8 * (1 + figure.per_unit)
        self.steady[actor] = min(self.steady[actor], 1 - chance_over(strain, spread))

    def rout(self, target: int, chance: float, margin: float) -> None:
        """It loses an assault."""
        figure = self.survey.figures[target]
        for actor in figure.actors:
            steady = self.steady[actor]
            if not figure.fearless:
                wiped_out = (1 - steady) * 2 * self.survey.actors[actor].left
                self.wound_actor(actor, chance * (margin / figure.per_unit + wiped_out), 0)
            self.steady[actor] = steady * (1 - chance)
            self.watching[actor] = False

    def regroup(self, actor: int, share: float = 1) -> None:
        """Markers come off first if they are near to breaking it; otherwise shields go up first."""
        own = self.survey.actors[actor]
        figure = self.survey.figures[own.figure]
        pips = share * (PIPS if actor == figure.actors[0] else LIMB_PIPS)
        urgent = min(pips, max(0, self.markers[actor] - own.nerve / 3))
        shields = min(pips - urgent, self.shields_down(own.figure))
        self.shields[own.figure] += shields
        self.markers[actor] = max(0, self.markers[actor] - pips + shields)

    def shields_down(self, target: int) -> float:
        figure = self.survey.figures[target]
        return max(0, figure.most_shields * self.alive[figure.generator] - self.shields[target])

    def end_turn(self) -> None:
        """Shields return, and formations rally."""
        for number, figure in enumerate(self.survey.figures):
            self.shields[number] += min(1, self.shields_down(number))
            self.stance[number], self.bound[number], self.marked[number] = "", None, None
            rallies = max(0, 5 - figure.initiative + figure.mob - 0.4) / 6 + 0.1 * figure.emperor
            for actor in figure.actors:
                steady, nerve = self.steady[actor], self.survey.actors[actor].nerve
                kept = max(0, min(self.markers[actor], nerve - 1) - 0.5) * 0.6
                self.markers[actor] = steady * kept + (1 - steady) * (nerve // 2)
                self.steady[actor] = steady + (1 - steady) * rallies
                self.ready[actor] = True
        self.turn += 1
