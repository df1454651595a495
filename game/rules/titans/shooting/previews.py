"""A volley before it is fired: its modifiers, its odds and its marks on the board."""

from collections.abc import Callable, Hashable, Iterator, Sequence

import shapely
from msgspec.structs import replace

from game.dice.odds import Odds, estimate
from game.engine.components import Footprint, group_of, name_of, side_of, table_size
from game.engine.overlays import Area, Outline, Overlay, Tag, Trail
from game.engine.views import Bar, Chart, Forecast, Line, Mood, Preview
from game.engine.world import World
from game.geometry.plane import between, step
from game.geometry.shapes import Shape
from game.rules.common.hitting import need_text
from game.rules.common.wording import inches
from game.rules.titans.damage.cards import CardVictim, criticals_due
from game.rules.titans.damage.scenes import Scene, victim_of
from game.rules.titans.damage.shields import is_off
from game.rules.titans.damage.titan import TitanVictim
from game.rules.titans.damage.troopers import TrooperVictim
from game.rules.titans.damage.victims import Victim, surely_under
from game.rules.titans.models import standing, words
from game.rules.titans.shooting.barrels import Barrel
from game.rules.titans.shooting.salvos import SUSTAINED_DIE, Salvo, scatter_reach
from game.rules.titans.shooting.volleys import Volley
from game.rules.titans.sight import obstacles

_BASE = "titans.base.infantry-shooting"
_MOST_BARS = 6
_LABELLED_SHADOW = 150  # square inches
_NO_DAMAGE, _SHIELDS_ONLY, _DESTROYED = "No damage", "Shields only", "Destroyed"
_HARM = ("Damaged", "Critical hit")
_TITAN_HARM = ("Superficial or minor", "Superficial or minor", "Critical", "Catastrophic")  # by level
Outcomes = tuple[Sequence[tuple[str, Mood]], Callable[[Scene], int]]  # the names, and which of them a scene is


def preview_volley(world: World, volley: Volley) -> Preview:
    salvos, first = volley.salvos, volley.salvos[0]
    gap, total = first.hit.range, None
    if len(salvos) == 1:
        lines, total = _working(first), Line("Hits on", _needs(first), _BASE)
    else:
        shared = [each for each in first.modifiers if all(each in salvo.modifiers for salvo in salvos)]
        lines = [Line(each.label, f"{each.value:+}", each.rule) for each in shared]
        for salvo in salvos:
            lines.append(Line(salvo.label, _needs(salvo), _BASE))
            lines += [Line(f"   {m.label}", f"{m.value:+}", m.rule) for m in salvo.modifiers if m not in shared]
    lines += dict.fromkeys(line for salvo in salvos for line in _marker_notes(salvo))
    lines += dict.fromkeys(Line(gun.weapon, gun.brief, gun.rule) for gun in volley.left_out)
    overlays: list[Overlay] = [Trail("sight", (gun.zone.pivot, salvo.aim)) for salvo in salvos for gun in salvo.guns]
    overlays += [mark for salvo in salvos for mark in template_marks(salvo)]
    overlays.append(Tag("sight", between(first.gun.zone.pivot, first.aim, 0.5), f"{inches(gap)} clear"))
    return Preview(
        title=f"{first.label if len(salvos) == 1 else first.firer.name} at {name_of(world, volley.target)}",
        lines=tuple(lines),
        total=total,
        forecast=forecast(world, volley),
        target=volley.target,
        overlays=tuple(dict.fromkeys(overlays)),
    )


def _needs(salvo: Salvo) -> str:
    return "no roll" if salvo.gun.weapon.flame else need_text(salvo.need)


def _working(salvo: Salvo) -> list[Line]:
    if salvo.gun.weapon.flame:
        return []
    lines = [Line(f"Ballistic Skill {salvo.skill}", f"{7 - salvo.skill}+", _BASE)]
    lines += [Line(each.label, f"{each.value:+}", each.rule) for each in salvo.modifiers]
    return lines + [Line("Shots", str(salvo.shots), _BASE)] * (salvo.shots > 1)


def _marker_notes(salvo: Salvo) -> Iterator[Line]:
    target, radius = salvo.targets[0], salvo.gun.weapon.blast
    if radius and isinstance(target, TitanVictim) and target.too_tall_for(radius):
        yield Line(f"{inches(radius)} marker", "legs only" if salvo.hit.low else "above the legs", "titans.blast.legs")


def template_marks(salvo: Salvo) -> Iterator[Overlay]:
    marker = salvo.marker
    if marker is None:
        return
    yield Outline("template", marker)
    hole = None if marker.corners else marker.at
    if hole:
        reach = marker.radius + scatter_reach(salvo.hit.range)
        yield Outline("scatter", Shape(hole, reach))
        yield Tag("scatter", step(hole, -45, reach), "scatter reach")
    for victim in salvo.nearby:
        if victim.id == salvo.firer.id or not marker.touches(victim.base):
            continue
        if isinstance(victim, TitanVictim) and hole and victim.has_locations_under(marker):
            hit = salvo.hit if victim is salvo.targets[0] else replace(salvo.hit, location="")
            centre, others = victim.covered(marker, hit, hole)
            places = (place for place in victim.places if place.id in (centre, *others))
            yield from (Outline("hit" if place.id == centre else "partial", place.shape) for place in places)
            text = f"{words(centre) or 'nothing'} hit" + (f", {len(others)} more on 4+" if others else "")
            yield Tag("template", step(victim.base.at, -90, victim.base.radius + 1), text)
        else:
            yield Outline("hit" if surely_under(marker, victim.base, hole) else "partial", victim.base)


def arc_marks(world: World, guns: Sequence[Barrel], target: str | None) -> tuple[Overlay, ...]:
    """The longest gun's arc with its dead ground for a target like this one, and one outline round all the arcs."""
    main = max(guns, key=lambda gun: (gun.zone.long, gun.weapon.strength))
    height = world.get(target, Footprint).height if target else 0
    blockers = [each for each in obstacles(world, main.piece) if each.id != target]
    shadows = main.zone.shadows(height, blockers)
    marks: list[Overlay] = [Area("arc", main.zone.visible(height, blockers))]
    marks += [Area("dead", shadow) for _, shadow in shadows]
    if 0 < main.zone.short < main.zone.long and main.weapon.to_hit[0] != main.weapon.to_hit[1]:
        marks.append(Area("band", main.zone.area(main.zone.short)))
    if len(guns) > 1:
        marks.append(Area("band", shapely.union_all([gun.zone.area() for gun in guns])))
    table = shapely.box(0, 0, *table_size(world))
    for obstacle, shadow in sorted(shadows, key=lambda pair: -pair[1].area)[:2]:
        if (seen := shadow.intersection(table)).area > _LABELLED_SHADOW:
            spot = seen.representative_point()
            marks.append(Tag("dead", (spot.x, spot.y), f"hidden by {obstacle.name}"))
    return tuple(marks)


def forecast(world: World, volley: Volley) -> Forecast:
    names, classify = outcomes(world, volley.target, _most_hits(volley))
    side = side_of(world, volley.salvos[0].gun.piece)
    friends = {victim.id for salvo in volley.salvos for victim in salvo.nearby if side_of(world, victim.id) == side}

    def chart(odds: Odds[Scene]) -> Chart:
        chances = odds.of(classify)
        bars = tuple(Bar(name, chances.get(index, 0), mood) for index, (name, mood) in enumerate(names))
        risk = odds.mean(lambda scene: any(piece in friends for piece, _ in scene.changed))
        footer = (Line("Risk to your own side", f"{risk:.0%}", "titans.blast.scatter"),) if risk >= 0.005 else ()
        return Chart(bars, odds.exact, odds.final, footer)

    def work() -> Iterator[Chart | None]:
        return (chart(odds) if odds else None for odds in estimate(Scene(), volley.steps()))

    return Forecast(tuple(map(_fingerprint, volley.salvos)), work)


def _fingerprint(salvo: Salvo) -> Hashable:
    victims = (salvo.firer, *salvo.targets, *salvo.nearby)
    states = tuple((each.id, each.base, each.facing, each.has_fired, each.start) for each in victims)
    return salvo.gun.weapon, salvo.shots, salvo.need, salvo.sustained, salvo.erratic, salvo.hit, salvo.aim, states


def _most_hits(volley: Volley) -> int | None:
    """None if a template may catch any number."""
    if any(salvo.marker for salvo in volley.salvos):
        return None
    return sum(salvo.shots * (salvo.sustained * max(SUSTAINED_DIE) or 1) for salvo in volley.salvos)


def outcomes(world: World, target: str, most_hits: int | None = None) -> Outcomes:
    victim = victim_of(world, target)
    if isinstance(victim, TrooperVictim):
        return _squad_outcomes(standing(world, group_of(world, target)), most_hits)
    shields = victim.start.shields
    names: list[tuple[str, Mood]] = [(_NO_DAMAGE, "plain")]
    if shields and any(shields.points) and not is_off(victim.codex, victim.start):
        names.append((_SHIELDS_ONLY, "shield"))
    harms = _TITAN_HARM[1:] if isinstance(victim, TitanVictim) else _HARM[: 1 + isinstance(victim, CardVictim)]
    names += [*((harm, "damage") for harm in harms), (_DESTROYED, "kill")]
    places = {name: place for place, (name, _) in enumerate(names)}
    return names, lambda scene: places[_severity(victim, scene)]


def _severity(victim: Victim, scene: Scene) -> str:
    before, after = victim.start, scene.health(victim)
    if after.dead:
        return _DESTROYED
    if after.damage == before.damage:
        return _NO_DAMAGE if after == before else _SHIELDS_ONLY
    if isinstance(victim, TitanVictim):
        old, new = before.damage.faults, after.damage.faults
        return _TITAN_HARM[max((fault.level for fault in new if new.count(fault) > old.count(fault)), default=0)]
    return _HARM[isinstance(victim, CardVictim) and criticals_due(after.damage) > criticals_due(before.damage)]


def _squad_outcomes(models: Sequence[str], most_hits: int | None) -> Outcomes:
    worst = min(len(models), most_hits or len(models))
    width = -(-worst // (_MOST_BARS - 1))
    names: list[tuple[str, Mood]] = [("No casualties", "plain")]
    for least in range(1, worst + 1, width):
        most = min(least + width - 1, worst)
        names.append((f"{least} killed" if least == most else f"{least} to {most} killed", "damage"))
    names[-1] = names[-1][0], "kill"
    return names, lambda scene: -(-sum(piece in models for piece, _ in scene.changed) // width)
