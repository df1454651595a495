"""A volley before it is fired: its columns and shifts, its odds and its marks on the board."""

from collections.abc import Iterator, Sequence

import shapely

from game.dice.odds import Odds, estimate
from game.engine.components import Placement, side_of
from game.engine.overlays import Area, Outline, Overlay, Tag, Trail
from game.engine.views import Bar, Chart, Forecast, Line, Preview
from game.engine.world import World
from game.geometry.plane import bearing, between, step, turn
from game.geometry.shapes import Shape, sector
from game.rules.common.scatter import ARTILLERY_DIE
from game.rules.common.wording import counted, inches
from game.rules.fleet.damage.hits import BUBBLE_RULE, SHIELD_RULE, bubble_left
from game.rules.fleet.damage.scenes import Scene
from game.rules.fleet.fields import projected, shadow, share_inside, shelters
from game.rules.fleet.orders import chance_of
from game.rules.fleet.ships import HEIGHT, disc_of, needing
from game.rules.fleet.shooting.gunnery import ASPECT_WORDS, COLUMNS, LANCE_NEED, RULE, hits_beyond, shift_words
from game.rules.fleet.shooting.guns import CLOSE_RANGE, LONG_RANGE, RELOAD_RULE, Gun, ready_again
from game.rules.fleet.shooting.shots import SCATTER_RULE, Shot
from game.rules.fleet.shooting.sightings import TARGET_RULE, Sighting, hulks
from game.rules.fleet.shooting.volleys import OUTCOMES, Volley

FREE_FIRE_RULE = "fleet.castellian.free-fire"


def arc_marks(world: World, guns: Sequence[Gun], place: Placement) -> list[Overlay]:
    """The four quadrants, the guns' arcs with their range bands, and the shadows that fall in them."""
    direct = [gun for gun in guns if gun.weapon.kind != "torpedoes"]
    zones = list(dict.fromkeys(gun.zone(place) for gun in direct))
    reach = max((zone.long for zone in zones), default=CLOSE_RANGE)
    marks: list[Overlay] = [Area("band", sector(place.at, place.facing + way, 90, reach)) for way in (0, 90, 180, 270)]
    if not zones:
        return marks
    covered = shapely.union_all([zone.area() for zone in zones])
    blind = [shadow(place.at, field, reach) for field in projected(world, "blind-field").values()]
    blocked = [hulk.shadow(place.at, HEIGHT, HEIGHT, reach) for hulk in hulks(world)]
    dead = shapely.union_all([*blind, *blocked])
    marks += [Area("arc", zone.area().difference(dead)) for zone in zones]
    if not (dead := dead.intersection(covered)).is_empty:
        marks.append(Area("dead", dead))
        for field in projected(world, "blind-field").values():
            far = step(place.at, bearing(place.at, field.at), 0.9 * reach)
            marks += [Tag("dead", far, "behind a blind field")] * bool(shapely.contains_xy(dead, *far))
    banded = [gun.zone(place) for gun in direct if gun.weapon.kind != "lance" and not gun.weapon.is_cannon]
    for band, words in ((CLOSE_RANGE, 'left within 6"'), (LONG_RANGE, 'right beyond 12"')):
        if longer := [zone for zone in banded if zone.long > band]:
            marks.append(Area("band", shapely.union_all([zone.area(band) for zone in longer])))
            marks.append(Tag("band", step(place.at, longer[0].facing - 30, band), f"shift {words}"))
    return marks


def shot_lines(shot: Shot) -> list[Line]:
    gun, solution = shot.gun, shot.solution(Scene())
    strength = f"{'strength' if gun.weapon.kind == 'lance' else 'firepower'} {gun.strength}"
    lines = [Line(gun.name, strength, gun.rule), *(Line(f"· {each.label}", "", each.rule) for each in gun.halvings)]
    if solution.first_column is None or solution.column is None:
        lines += [Line(f"· {each.label}", f"{each.value:+} to {LANCE_NEED}+", each.rule) for each in solution.shifts]
        label = "· Rolls"
    else:
        lines.append(Line(f"· {solution.target}", f"column {COLUMNS[solution.first_column]}", RULE))
        lines += [Line(f"· {each.label}", shift_words(each), each.rule) for each in solution.shifts]
        label = f"· Column {COLUMNS[solution.column]}"
    dice = f"{counted(solution.dice, 'die', 'dice')}, need {needing(solution.need)}" + ", re-rolled" * gun.locked_on
    return [*lines, Line(label, dice, gun.rule)]


def _reload_lines(world: World, volley: Volley) -> list[Line]:
    barrels = [shot.gun for shot in volley.shots if shot.gun.weapon.is_cannon]
    if not barrels:
        return []
    label = "Reloads until" if len(barrels) == 1 else f"{len(barrels)} barrels reload until"
    return [Line(label, f"turn {ready_again(world, barrels[0].ship)}", RELOAD_RULE)]


def _defence_lines(world: World, ship: str, seen: Sighting) -> Iterator[Line]:
    victim = seen.victim
    if seen.veil.share > 0 and not seen.veil.obscures:
        yield Line(f"{seen.veil.share:.0%} behind a blind field", "under a third", "fleet.blind-field.obscured")
    for host in seen.bubbles:
        yield Line(f"Bubble of {host.name}", f"takes {bubble_left(Scene(), host)}", BUBBLE_RULE)
    for bubble in projected(world, "bubble").values() if not victim.is_ordnance else ():
        if shelters(bubble, victim.base) and shelters(bubble, disc_of(world, ship)):
            yield Line("Both inside the bubble", "no effect", FREE_FIRE_RULE)
        elif not shelters(bubble, victim.base) and (share := share_inside(bubble, victim.base)):
            yield Line(f"{int(share * 100)}% inside the bubble", "under three quarters", BUBBLE_RULE)
    if shields := victim.shields_up(victim.start):
        yield Line("Shields up", str(shields), SHIELD_RULE)
    if victim.start.order == "brace":
        yield Line("Braced", "saves on 4+", "fleet.brace")


def preview_volley(world: World, volley: Volley) -> Preview:
    first, seen = volley.shots[0], volley.target
    victim, lines = seen.victim, []
    if volley.test:
        lines.append(Line("Not the nearest: Leadership test", f"{chance_of(volley.test):.0%}", TARGET_RULE))
    shown: list[list[Line]] = []
    for shot in volley.shots:
        own = shot_lines(shot)
        # A second barrel's working is the first's.
        lines += [own[0], own[-1]] if own[1:] in shown else own
        shown.append(own[1:])
    lines += _reload_lines(world, volley)
    lines += _defence_lines(world, first.gun.ship, seen)
    solutions = [(shot.solution(Scene()), shot.gun) for shot in volley.shots]
    mean = sum(hits_beyond(each.dice, each.need, gun.locked_on) for each, gun in solutions)
    scatters = any(gun.weapon.is_cannon for _, gun in solutions)
    return Preview(
        title=f"{first.gun.name if len(volley.shots) == 1 else first.firer} at {victim.name}",
        lines=tuple(lines),
        total=Line("Mean hits if on target" if scatters else "Mean hits", f"{mean:.1f}", RULE),
        forecast=None if victim.is_ordnance else forecast(volley, side_of(world, first.gun.ship)),
        target="" if victim.is_ordnance else victim.id,
        overlays=tuple(dict.fromkeys(_volley_marks(world, volley))),
    )


def _volley_marks(world: World, volley: Volley) -> Iterator[Overlay]:
    seen, eye = volley.target, volley.shots[0].source
    base = seen.victim.base
    yield Trail("sight", (eye, base.at))
    aspect = "" if seen.victim.is_ordnance else f", {ASPECT_WORDS[seen.aspect]}"
    yield Tag("sight", between(eye, base.at, 0.5), inches(seen.range) + aspect)
    if not seen.victim.is_ordnance:
        # The target's quadrant that faces the firer.
        facing = seen.victim.facing + 90 * round(turn(seen.victim.facing, bearing(base.at, eye)) / 90)
        yield Area("threat", sector(base.at, facing, 90, base.radius + 1.6))
    if seen.veil.hosts:
        words = "inside the field" if seen.veil.inside else f"{seen.veil.share:.0%} obscured"
        yield Tag("veil", step(base.at, bearing(eye, base.at), base.radius + 3.5), words)
    for shot in volley.shots:
        if shot.gun.weapon.blast:
            yield Outline("template", shot.template)
            caught = (each.victim.base for each in shot.nearby)
            yield from (Outline("hit", each) for each in caught if shot.template.touches(each))
        if shot.gun.weapon.is_cannon:
            yield Outline("scatter", Shape(base.at, shot.template.radius + max(ARTILLERY_DIE)))


def forecast(volley: Volley, side: int) -> Forecast:
    victims = volley.victims
    friends = [victim for victim in victims.values() if victim.side == side and not victim.is_ordnance]

    def chart(odds: Odds[Scene]) -> Chart:
        chances = odds.of(volley.outcome)
        bars = tuple(Bar(name, chances.get(index, 0), mood) for index, (name, mood) in enumerate(OUTCOMES))
        risk = odds.mean(lambda scene: any(scene.of(friend).hull != friend.start.hull for friend in friends))
        footer = [Line("Risk to your own ships", f"{risk:.0%}", SCATTER_RULE)] * (risk >= 0.005)
        footer += [Line("If it does not brace", "", "fleet.brace")] * (volley.target.victim.start.order != "brace")
        return Chart(bars, odds.exact, odds.final, tuple(footer))

    def work() -> Iterator[Chart | None]:
        return (chart(odds) if odds else None for odds in estimate(Scene(), volley.steps()))

    shots = tuple(
        (
            shot.gun.weapon,
            *((each.victim.id, shot.solution(Scene(), each), each.victim.base) for each in (shot.target, *shot.nearby)),
        )
        for shot in volley.shots
    )
    state = tuple((victim.id, victim.profile, victim.start) for victim in victims.values())
    sheltered = tuple(host.id for host in volley.target.bubbles)
    return Forecast((shots, state, sheltered, side, volley.shots[0].gun.locked_on, volley.test), work)
