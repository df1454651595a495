"""The charge move, with the odds of the assault that follows it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from game.engine.answers import Route, Settings
from game.engine.components import Placement, name_of
from game.engine.decisions import Dial, Option, Refusal
from game.engine.overlays import Outline, Trail
from game.engine.views import Chart, Forecast, Line, Preview
from game.engine.world import World
from game.geometry.plane import TOLERANCE, Point, bearing, distance, step
from game.geometry.shapes import Shape
from game.rules.epic.assault.fight import RULE, Melee, chart_of, melee_of
from game.rules.epic.components import Aboard
from game.rules.epic.movement import transports
from game.rules.epic.movement.contact import (
    ASSAULT_RANGE,
    barge,
    counter_charge,
    into_contact,
    keep_coherent,
    likes_contact,
)
from game.rules.epic.movement.moves import STAY, Move, Plan
from game.rules.epic.movement.room import radius_of
from game.rules.epic.movement.walks import Column, Walks, ends_of
from game.rules.epic.units import (
    apart,
    base,
    bases,
    bodies,
    cm,
    enemies,
    enemy_units,
    formation_of,
    gap,
    nearest,
    parts_of,
    profile_of,
    standing,
)

STYLE, SUITED, CLOSE, FIREFIGHT = "style", "suited", "close", "firefight"
MINGLED, ALONE, TOGETHER = "mingled", "alone", "together"
INTERMINGLED = 5
_ON_ENEMY = 1.5


class Charge(Move):
    """A route that ends on an enemy closes with it. Any other is a plain move, and assaults the nearest enemy.

    In a joint Engage, the `defenders` are settled by the first formation to come within reach of any.
    """

    verb = "charge"

    def __init__(self, world: World, formation: str, party: Sequence[str], defenders: Sequence[str] = ()) -> None:
        self.party, self.defenders = tuple(party), tuple(defenders)
        super().__init__(world, formation, 1, rule=RULE)
        self.prompt, self.hint = f"charge with {self.name}", "Point at the enemy. A unit must end within 15cm of it."
        styles = (
            Option(SUITED, "As suits each unit"),
            Option(CLOSE, "Base contact", "CC values; inside shields"),
            Option(FIREFIGHT, "Firefight", "FF values, within 15cm"),
        )
        self.dials += (Dial(STYLE, "Close to", styles),)
        if not defenders and any(self._mingled_with(foe) for foe in self.in_reach()):
            both = Option(ALONE, "The target alone"), Option(TOGETHER, "Intermingled too", "All within 5cm of it")
            self.dials += (Dial(MINGLED, "Assault", both),)

    def speed(self, unit: str) -> float:
        profile = profile_of(self.world, unit)
        return profile.speed * (2 if "infiltrator" in profile.abilities else 1)

    def other_ways(self, is_action: bool) -> Iterator[Option]:
        yield Option(STAY, "Stay here", "Assault from here, if within 15cm")

    def in_reach(self) -> list[str]:
        reach = max(self.speeds.values()) + ASSAULT_RANGE + 8
        return [
            foe
            for foe in self.defenders or enemies(self.world, self.subject)
            if apart(self.world, self.subject, foe) <= reach
        ]

    def _mingled_with(self, foe: str) -> list[str]:
        others = (other for other in enemies(self.world, self.subject) if other != foe)
        return [other for other in others if apart(self.world, foe, other) <= INTERMINGLED + TOLERANCE]

    def pointed_at(self, points: Sequence[Point]) -> str | None:
        foes = enemy_units(self.world, self.subject)
        unit = min(foes, key=lambda foe: foes[foe].distance_to(points[-1]), default=None) if points else None
        return formation_of(self.world, unit) if unit and foes[unit].distance_to(points[-1]) <= _ON_ENEMY else None

    def assaulted(self, answer: Route, ends: dict[str, Point]) -> tuple[str, ...]:
        """The formations that it will assault from these places; none if it falls short."""
        shapes = [Shape(at, radius_of(self.world, unit)) for unit, at in ends.items()]
        pointed = self.pointed_at(answer.points)
        choices = self.defenders or ([pointed] if pointed else enemies(self.world, self.subject))
        gaps = {foe: min(nearest(shape, bases(self.world, foe)) for shape in shapes) for foe in choices}
        foe = min(gaps, key=gaps.__getitem__, default=None)
        if self.defenders or foe is None or gaps[foe] > ASSAULT_RANGE + TOLERANCE:
            return self.defenders
        return self._with_mingled(foe, answer)

    def _with_mingled(self, foe: str, answer: Route) -> tuple[str, ...]:
        return foe, *(self._mingled_with(foe) if self.setting(answer.settings, MINGLED) == TOGETHER else ())

    def plot(self, waypoints: Sequence[Point], facing: float | None, settings: Settings) -> Route:
        if self.pointed_at(waypoints):
            return Route((waypoints[-1],), facing, dict(settings))
        return super().plot(waypoints, facing, settings)

    def _plan(self, answer: Route) -> Plan | Refusal:
        world, foe = self.world, self.pointed_at(answer.points)
        if foe is None:
            return super()._plan(answer)
        if self.defenders and foe not in self.defenders:
            return Refusal(RULE, f"A joint assault has one target: {name_of(world, self.defenders[0])}.")
        foes = [unit for each in self.defenders or self._with_mingled(foe, answer) for unit in bodies(world, each)]
        plan = self._close(foes, answer)
        if isinstance(plan, Plan) and not self.assaulted(answer, plan.ends):
            away = cm(apart(world, self.subject, foe))
            text = f"{self.name} cannot get within 15cm of {name_of(world, foe)}, {away} away."
            return Refusal(RULE, text, (Trail("fault", (self.centre, answer.points[-1])),))
        return plan

    def _close(self, foes: Sequence[str], answer: Route) -> Plan | Refusal:
        """The formation comes up to the enemy's zones of control. Then those that want contact go for it."""
        world, style, shapes = self.world, self.setting(answer.settings, STYLE), [base(self.world, foe) for foe in foes]
        front = min(self.units, key=lambda unit: nearest(base(world, unit), shapes))
        start = base(world, front)
        goal = min(shapes, key=lambda shape: gap(start, shape))
        landing = self.setting(answer.settings, transports.TROOPS) not in ("", transports.KEEP, transports.MOUNT)
        way = max(0, min(self.range({}), gap(start, goal) - (10 if landing else 5.5)))
        shift = step((0, 0), bearing(start.at, goal.at), way)
        starts = {unit: base(world, unit).at for unit in self.units}
        walks = self.column.follow(starts, shift, self.speeds, (self.centre[0] + shift[0], self.centre[1] + shift[1]))
        if self.lost(Plan((walks,))):
            walks = {unit: (at,) for unit, at in starts.items()}
        column, wanted = Column(world, self.units, max(self.speeds.values()), foes), Walks()
        barged: Walks = {}
        for unit in sorted(self.units, key=lambda unit: nearest(base(world, unit), shapes)):
            ends = ends_of(walks | wanted)
            trapped = nearest(Shape(ends[unit], radius_of(world, unit)), self.column.zones.values()) < -TOLERANCE
            keen = trapped or style == CLOSE or (style == SUITED and likes_contact(world, unit, foes))
            if (
                keen
                and self.speeds[unit]
                and (walk := into_contact(column, unit, starts[unit], foes, self.speeds[unit], ends))
            ):
                if profile_of(world, unit).engine and len(self.units) == 1 and not landing:
                    walk, barged = barge(column, unit, walk, foes, self.speeds[unit], ends)
                wanted[unit] = walk
        walks = keep_coherent(world, walks, wanted)
        for unit, spot in answer.nudges.items():
            if unit in walks:
                walk = self.column.reach(unit, starts[unit], spot, self.speeds[unit])
                if walk is None or not self.column.fits(unit, spot, ends_of(walks)):
                    return Refusal(RULE, "That unit cannot get there, outside the enemy's zones of control.")
                walks[unit] = walk
        landed = self._land(Plan((walks,)), answer)
        return replace(landed, barged=barged) if isinstance(landed, Plan) else landed

    def _crowding(self, ends: dict[str, Point]) -> Refusal | None:
        """Units in contact stand inside zones of control by right."""
        foes = enemy_units(self.world, self.subject).values()
        touching = {u for u, at in ends.items() if nearest(Shape(at, radius_of(self.world, u)), foes) <= _ON_ENEMY / 10}
        for unit, at in ends.items():
            if unit not in touching and not self.column.fits(unit, at, ends):
                return super()._crowding({unit: at} | ends)
        return None

    @cached_property
    def _melees(self) -> dict[str, Melee]:
        return {}

    def melee(self, answer: Route) -> Melee | None:
        """The assault as it would stand after this charge and a likely counter-charge."""
        plan = self.plan(answer)
        if isinstance(plan, Refusal) or not (defenders := self.assaulted(answer, plan.ends)):
            return None
        if (key := repr(answer)) not in self._melees:
            after = self.world.copy()
            for unit, at in (plan.ends | ends_of(plan.barged)).items():
                after.drop(unit, Aboard)
                after.set(unit, Placement(at))
            party = tuple(dict.fromkeys((*self.party, *(formation_of(after, unit) for unit in plan.landings))))
            chargers = [unit for each in party for unit in bodies(after, each)]
            for defender in defenders:
                for unit, walk in counter_charge(after, defender, chargers, everyone=False).items():
                    after.set(unit, Placement(walk[-1]))
            self._melees[key] = melee_of(after, party, [part for each in defenders for part in parts_of(after, each)])
        return self._melees[key]

    def foresee(self, answer: Route) -> Preview:
        preview, plan = super().foresee(answer), self.plan(answer)
        if isinstance(plan, Refusal):
            return preview
        melee = self.melee(answer)
        if melee is None:
            return replace(preview, lines=(*preview.lines, Line("No enemy within 15cm", "no assault", RULE)))
        lines = [Line("Barged", str(len(plan.barged)), "epic.base.war-engines")] * bool(plan.barged)
        for label, camp in zip(("Your dice", "Their dice"), melee.camps, strict=True):
            lines.append(Line(label, camp.dice_text, RULE))
        defenders = self.assaulted(answer, plan.ends)
        marks = [Outline("hit", base(self.world, unit)) for each in defenders for unit in standing(self.world, each)]

        def work() -> Iterator[Chart | None]:
            return chart_of(melee)

        return replace(
            preview,
            title=f"{self.name} assaults {' and '.join(name_of(self.world, each) for each in defenders)}",
            lines=(*preview.lines, *lines),
            overlays=(*preview.overlays, *marks),
            forecast=Forecast(repr(melee), work),
            target=bodies(self.world, defenders[0])[0],
        )

    def charges(self) -> list[Route]:
        points = (
            min(bases(self.world, foe), key=lambda at: distance(at.at, self.centre)).at for foe in self.in_reach()
        )
        return [Route((point,)) for point in points]

    def ideas(self) -> Sequence[Route]:
        return [*self.charges(), *super().ideas()[:1]]
