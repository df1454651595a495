"""The charge move, with the odds of the assault that follows it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from game.engine.answers import Route, Settings
from game.engine.components import Placement, name_of, side_of
from game.engine.decisions import Dial, Option, Refusal
from game.engine.overlays import Outline, Trail
from game.engine.views import Chart, Forecast, Line, Preview
from game.engine.world import World
from game.geometry.plane import TOLERANCE, Point, distance, path_length
from game.geometry.shapes import Shape
from game.rules.epic.assault.fight import chart_of
from game.rules.epic.assault.melee import RULE, Melee, melee_of
from game.rules.epic.components import Aboard
from game.rules.epic.morale import NO, YES
from game.rules.epic.movement import transports
from game.rules.epic.movement.closing import CLOSE, FIREFIGHT, SUITED, Closing
from game.rules.epic.movement.contact import ASSAULT_RANGE, counter_charge
from game.rules.epic.movement.moves import STAY, Move, Plan
from game.rules.epic.movement.room import radius_of
from game.rules.epic.movement.transports import TROOPS
from game.rules.epic.movement.walks import RULE as MOVEMENT
from game.rules.epic.movement.walks import Walks, ends_of
from game.rules.epic.orders import in_enemy_zone, is_immobile
from game.rules.epic.units import (
    CONTACT,
    apart,
    base,
    bases,
    bodies,
    cm,
    enemies,
    enemies_near,
    enemy_units,
    extent,
    formation_of,
    formations_near,
    nearest,
    parts_of,
    profile_of,
    standing,
)

STYLE, BARGE = "style", "barge"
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
        self.prompt, self.hint = f"charge with {self.name}", "Click the enemy. A unit must end within 15cm of it."
        styles = (
            Option(SUITED, "As suits each unit"),
            Option(CLOSE, "Base contact", "CC values; inside shields"),
            Option(FIREFIGHT, "Firefight", "FF values, within 15cm"),
        )
        self.dials += (Dial(STYLE, "Close to", styles),)
        if len(self.units) == 1 and profile_of(world, self.units[0]).engine:
            self.dials += (
                Dial(
                    BARGE,
                    "Barge",
                    (
                        Option(YES, "Push in", "Unless unloading" * bool(transports.free_riders(world, formation))),
                        Option(NO, "Stop at the first"),
                    ),
                ),
            )
        if not defenders and any(self._mingled_with(foe) for foe in self.in_reach()):
            both = Option(ALONE, "The target alone"), Option(TOGETHER, "Intermingled too", "All within 5cm of it")
            self.dials += (Dial(MINGLED, "Assault", both),)
        self.exits = tuple(self._ways_out())

    def joined_by(self, party: Sequence[str]) -> "Charge":
        """The same charge in other company, with the moves that are already worked out."""
        other = Charge(self.world, self.subject, party, self.defenders)
        other._plans = self._plans
        return other

    def speed(self, unit: str) -> float:
        profile = profile_of(self.world, unit)
        return profile.speed * (2 if "infiltrator" in profile.abilities else 1)

    def other_ways(self, is_action: bool) -> Iterator[Option]:
        """Its own depend on dials that are not yet made."""
        yield from ()

    def _ways_out(self) -> Iterator[Option]:
        world, foes = self.world, enemy_units(self.world, self.subject).values()
        touching = any(nearest(shape, foes) <= CONTACT for shape in bases(world, self.subject))
        trapped = not touching and not is_immobile(world, self.subject) and in_enemy_zone(world, self.subject)
        must_go = trapped and any(self.refuse(idea) is None for idea in self.ideas())
        refusal = Refusal(MOVEMENT, "It must charge into contact, or leave the zone of control.") if must_go else None
        yield Option(STAY, "Stay here", "Assault from here, if within 15cm", refusal=refusal)

    def in_reach(self) -> list[str]:
        reach = max(self.speeds.values()) + ASSAULT_RANGE + 8
        return [
            foe
            for foe in self.defenders or enemies_near(self.world, self.subject, reach)
            if apart(self.world, self.subject, foe) <= reach
        ]

    def _mingled_with(self, foe: str) -> list[str]:
        near = formations_near(self.world, side_of(self.world, foe), extent(self.world, foe), INTERMINGLED)
        others = (other for other in near if other != foe)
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
        if foe and self.defenders and foe not in self.defenders:
            return Refusal(RULE, f"A joint assault has one target: {name_of(world, self.defenders[0])}.")
        before, seats, _ = self._start(answer.settings)
        if foe:
            targets = self.defenders or self._with_mingled(foe, answer)
            plan: Plan | Refusal = Plan((before,), seats)
        else:
            plan = super()._plan(replace(answer, nudges={}))
            targets = self.assaulted(answer, plan.ends) if isinstance(plan, Plan) else ()
        if isinstance(plan, Refusal) or not targets or not (foe or answer.nudges):
            return super()._plan(answer) if answer.nudges else plan
        plan = self._close(plan, [unit for each in targets for unit in bodies(world, each)], answer, bool(foe))
        if foe and isinstance(plan, Plan) and not self.assaulted(answer, plan.ends):
            away = cm(apart(world, self.subject, foe))
            text = f"{self.name} cannot get within 15cm of {name_of(world, foe)}, {away} away."
            return Refusal(RULE, text, (Trail("fault", (self.centre, answer.points[-1])),))
        return plan

    def _close(self, plan: Plan, foes: Sequence[str], answer: Route, automatic: bool) -> Plan | Refusal:
        """The referee brings the formation in, unless it has come by a route of its own. Then the nudges are made."""
        before, style = self._start(answer.settings)[0], self.setting(answer.settings, STYLE)
        budgets = {unit: self.speeds[unit] - path_length(walk) for unit, walk in before.items()}
        closing = Closing(self.column, self.units, ends_of(before), budgets, foes)
        out = transports.leaving(self.world, self.subject, self.setting(answer.settings, TROOPS), plan.seats)
        walks, barged = {unit: walk[len(before[unit]) - 1 :] for unit, walk in plan.legs[0].items()}, Walks()
        if automatic:
            eager = any(closing.is_keen(unit, self.centre, style) for unit in out)
            walks = closing.make_contact(closing.approach(room_to_land=bool(out) and not eager), style, out.values())
            if self.setting(answer.settings, BARGE) == YES and not out:
                walks, barged = closing.barge(walks)
        nudged = closing.nudge(walks, answer.nudges) if not barged else walks
        if isinstance(nudged, Refusal):
            return nudged
        free = {unit: at for unit, at in answer.nudges.items() if unit in nudged or not closing.snap(unit, at)}
        legs = ({unit: (*before[unit][:-1], *walk) for unit, walk in nudged.items()},)
        landed = self._land(Plan(legs, plan.seats, barged=barged), replace(answer, nudges=free))
        if isinstance(landed, Refusal) or not out:
            return landed
        spots = closing.leap(landed.ends, out, answer.nudges, style if automatic else FIREFIGHT)
        return spots if isinstance(spots, Refusal) else replace(landed, landings=spots)

    def _crowding(self, ends: dict[str, Point], checked: Iterable[str] | None = None) -> Refusal | None:
        refusal = super()._crowding(ends, checked)
        if refusal and "zone of control" in refusal.text:
            return replace(refusal, text=f"{refusal.text} Point at an enemy to charge it.")
        return refusal

    @cached_property
    def _melees(self) -> dict[str, Melee]:
        return {}

    def melee(self, answer: Route) -> Melee | None:
        """The assault as it would stand after this charge and a likely counter-charge."""
        plan = self.plan(answer)
        if isinstance(plan, Refusal) or not (defenders := self.assaulted(answer, plan.ends)):
            return None
        if (key := repr(answer)) not in self._melees:
            with self.world.supposing():
                self._melees[key] = self._played_out(plan, defenders)
        return self._melees[key]

    def _played_out(self, plan: Plan, defenders: Sequence[str]) -> Melee:
        world = self.world
        transports.mount(world, plan.seats)
        for unit, at in (plan.ends | ends_of(plan.barged)).items():
            world.drop(unit, Aboard)
            world.set(unit, Placement(at))
        party = tuple(dict.fromkeys((*self.party, *(formation_of(world, unit) for unit in plan.landings))))
        chargers = [unit for each in party for unit in bodies(world, each)]
        for defender in defenders:
            for unit, walk in counter_charge(world, defender, chargers).items():
                world.set(unit, Placement(walk[-1]))
        return melee_of(world, party, [part for each in defenders for part in parts_of(world, each)])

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
