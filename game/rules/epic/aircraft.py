"""Ground attacks: the approach, flak, and the flight home."""

from collections import Counter
from collections.abc import Sequence

import shapely

from game.dice.expressions import Expression, parse
from game.dice.rolls import Modifier
from game.engine.answers import Pick, Settings, Spot
from game.engine.components import Placement, name_of, side_of, table_size
from game.engine.decisions import Option, Place, Refusal, Steps
from game.engine.events import Cue, Note
from game.engine.overlays import Area, Ghost, Outline, Overlay, Trail
from game.engine.turns import Procedure
from game.engine.views import Line, Preview
from game.engine.world import World, traced
from game.geometry.formations import ranks
from game.geometry.plane import (
    TOLERANCE,
    Point,
    bearing,
    between,
    distance,
    distance_to_segment,
    nearest_on_segment,
    step,
)
from game.geometry.shapes import Shape
from game.rules.common.hitting import hit_chance, modified
from game.rules.common.wording import counted
from game.rules.epic.damage.casualties import part_of
from game.rules.epic.damage.hits import Hit, Tally, Target
from game.rules.epic.morale import NO, YES, Question, take_toll
from game.rules.epic.movement.room import radius_of
from game.rules.epic.orders import AIRCRAFT as RULE
from game.rules.epic.orders import has_marched
from game.rules.epic.shooting.guns import Gun, fire_zone, guns_of
from game.rules.epic.shooting.salvos import Fire, Salvo
from game.rules.epic.shooting.volleys import silenced, suppress
from game.rules.epic.terrain import NO_SAVE
from game.rules.epic.units import (
    base,
    bases,
    centre_of,
    enemies,
    enemy_units,
    faults_of,
    formation_of,
    formations,
    has_used,
    home_point,
    living,
    morale_of,
    standing,
    title,
    use,
)

JINK_SAVE = 4
_ATTACK_RUN = 12


@traced
def flak_guns(world: World, formation: str) -> list[Gun]:
    """The enemy's AA weapons that may still fire at these aircraft this turn."""
    return [
        gun
        for foe in formations(world, 1 - side_of(world, formation))
        if not (morale_of(world, foe).broken or has_marched(world, foe) or silenced(world, foe))
        and not has_used(world, foe, f"flak {formation}")
        for unit in standing(world, foe)
        for gun in guns_of(world, unit)
        if gun.weapon.aa
    ]


def flak_along(world: World, formation: str, start: Point, end: Point) -> dict[str, list[Gun]]:
    """By formation, the guns that bear on some part of a flight and are not suppressed."""
    found: dict[str, list[Gun]] = {}
    radius = radius_of(world, living(world, formation)[0])
    for gun in flak_guns(world, formation):
        body = base(world, gun.body)
        if distance_to_segment(body.at, start, end) > body.radius + gun.weapon.range + radius + 2 * TOLERANCE:
            continue
        zone = fire_zone(world, gun)
        points = nearest_on_segment(zone.pivot, start, end), *(between(start, end, part / 12) for part in range(13))
        if any(zone.judge(Shape(point, radius), 0, ()).fault is None for point in points):
            found.setdefault(formation_of(world, gun.unit), []).append(gun)
    for foe, guns in found.items():
        suppressed, _ = suppress(world, guns, [Shape(end, radius)])
        found[foe] = [gun for gun in guns if gun.unit not in suppressed]
    return {foe: guns for foe, guns in found.items() if guns}


def flak_hits(guns: Sequence[Gun]) -> float:
    return sum(gun.count * parse(gun.weapon.shots).mean * hit_chance(modified(gun.weapon.aa, ())) for gun in guns)


class Approach(Place):
    """Where the aircraft end their run, which is straight from their own table edge."""

    mode = "position"

    def __init__(self, world: World, formation: str) -> None:
        self.world, self.units = world, living(world, formation)
        prompt, hint = f"fly {name_of(world, formation)} in", "Flak fires at any point of the run; then they attack."
        super().__init__(side_of(world, formation), prompt, rule=RULE, hint=hint, subject=formation)
        self.exits = (Option(NO, "Stay away"),)

    def places(self, answer: Spot) -> dict[str, Placement]:
        at, facing = answer.at or (0, 0), answer.facing or 0
        spots = ranks(at, facing, len(self.units), 2 * radius_of(self.world, self.units[0]) + 0.5)
        return {unit: Placement(spot, facing) for unit, spot in zip(self.units, spots, strict=True)}

    def entry(self, answer: Spot) -> Point:
        return home_point(self.world, self.player, answer.at or (0, 0))

    def aim(self, cursor: Point, piece: str | None, facing: float | None, settings: Settings) -> Spot:
        """Pointing at an enemy lines them up for an attack on it."""
        foe = min(enemy_units(self.world, self.subject).values(), key=lambda at: at.distance_to(cursor), default=None)
        if foe and foe.distance_to(cursor) < 1:
            cursor = step(
                foe.at, bearing(foe.at, home_point(self.world, self.player, foe.at)), foe.radius + _ATTACK_RUN
            )
        return Spot(cursor, facing if facing is not None or foe is None else bearing(cursor, foe.at))

    def refuse(self, answer: Spot) -> Refusal | None:
        shapes = [Shape(place.at, radius_of(self.world, unit)) for unit, place in self.places(answer).items()]
        if answer.at is None or not all(shape.inside(table_size(self.world)) for shape in shapes):
            return Refusal(RULE, "The aircraft must end their run over the table.")
        return None

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        zones = [fire_zone(self.world, gun).area() for gun in flak_guns(self.world, self.subject)]
        return (Area("threat", shapely.union_all(zones)),) if zones else ()

    def foresee(self, answer: Spot) -> Preview:
        world, run = self.world, (self.entry(answer), answer.at or (0, 0))
        flak = flak_along(world, self.subject, *run)
        lines = [
            Line(f"Flak from {title(world, foe)}", f"{flak_hits(guns):.1f} hits", RULE) for foe, guns in flak.items()
        ]
        marks: list[Overlay] = [
            Trail("route", run),
            *(Outline("threat", base(world, g.body)) for each in flak.values() for g in each),
        ]
        marks += [Ghost(unit, place.at, place.facing) for unit, place in self.places(answer).items()]
        title_ = f"{name_of(world, self.subject)} flies in"
        return Preview(title=title_, lines=tuple(lines) or (Line("No flak", "", RULE),), overlays=tuple(marks))

    def ideas(self) -> Sequence[Spot]:
        home = [
            (foe, home_point(self.world, self.player, centre_of(self.world, foe)))
            for foe in enemies(self.world, self.subject)
        ]
        fronts = (min(bases(self.world, foe), key=lambda shape: distance(shape.at, edge)) for foe, edge in home)
        return [self.aim(front.at, None, None, {}) for front in fronts]


def approach(world: World, formation: str) -> Steps[bool]:
    """Whether they are left able to attack."""
    decision = Approach(world, formation)
    answer = yield from decision
    if isinstance(answer, Pick):
        return False
    for unit, place in decision.places(answer).items():
        world.set(unit, Placement(home_point(world, decision.player, place.at), place.facing))
    yield Note(RULE, f"{name_of(world, formation)} begins an attack run", "action")
    yield from _fly(world, formation, decision.places(answer), "ends its run")
    jinked = yield from _flak(world, formation, decision.entry(answer), answer.at or (0, 0), attacking=True)
    return not jinked


def _fly(world: World, formation: str, places: dict[str, Placement], what: str) -> Procedure:
    cues = tuple(Cue("glide", (base(world, unit).at, place.at), piece=unit) for unit, place in places.items())
    for unit, place in places.items():
        world.set(unit, place)
    yield Note(RULE, f"{name_of(world, formation)} {what}", cues=cues, side=side_of(world, formation))


def fly_home(world: World, formation: str) -> Procedure:
    side, start = side_of(world, formation), centre_of(world, formation)
    yield from _flak(world, formation, start, home_point(world, side, start), attacking=False)
    if units := standing(world, formation):
        homes = {unit: home_point(world, side, base(world, unit).at) for unit in units}
        places = {unit: Placement(at, bearing(base(world, unit).at, at)) for unit, at in homes.items()}
        yield from _fly(world, formation, places, "flies home")
        for unit in units:
            world.drop(unit, Placement)


def _flak(world: World, formation: str, start: Point, end: Point, attacking: bool) -> Steps[bool]:
    """Returns whether they jinked. On the way home they always do, since it costs nothing."""
    flak = flak_along(world, formation, start, end)
    jinking = bool(flak)
    if flak and attacking:
        hits = flak_hits([gun for guns in flak.values() for gun in guns])
        options = [Option(NO, "Press on", f"About {hits:.1f} hits"), Option(YES, "Jink", "4+ save, but no attack")]
        jinking = (yield from Question(world, formation, "jink against the flak?", options, RULE, "epic.jink")) == Pick(
            YES
        )
        if jinking:
            yield Note(RULE, f"{name_of(world, formation)} jinks, and gives up its attack")
    for foe, guns in flak.items():
        if not (units := standing(world, formation)):
            break
        use(world, foe, f"flak {formation}")
        targets = tuple(
            Target((part_of(world, u),), base(world, u), cover_save=JINK_SAVE if jinking else NO_SAVE) for u in units
        )
        damaged = faults_of(world, foe).count("targeting")
        modifiers = (Modifier("Targeting damaged", -damaged, "epic.critical.targeting"),) * bool(damaged)
        shots: Counter[tuple[str, int]] = Counter()
        for gun in guns:
            shots[gun.weapon.name, gun.weapon.aa] += gun.count * parse(gun.weapon.shots).constant
        salvos = tuple(
            Salvo(name, RULE, f"AA{aa}+", aa, Expression(n), modifiers, Hit(), targets)
            for (name, aa), n in shots.items()
        )
        cues = tuple(
            dict.fromkeys(Cue(gun.weapon.animation, (base(world, gun.body).at, targets[0].base.at)) for gun in guns)
        )
        text = f"{title(world, foe)} fires {counted(shots.total(), 'flak shot')} at {name_of(world, formation)}"
        yield Note(RULE, text, "action", cues, side=side_of(world, foe), by=(foe,))
        outcome = yield from Fire(formation, salvos).resolve(Tally())
        yield from take_toll(world, outcome.toll, dict(outcome.under_fire))
    return jinking
