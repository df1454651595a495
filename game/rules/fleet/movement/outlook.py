"""What a ship would face from the end of a course: its targets, its dangers and its shelter."""

from game.engine.components import Placement, name_of
from game.engine.overlays import Area, Outline, Overlay
from game.engine.views import Line
from game.engine.world import World
from game.geometry.shapes import Shape
from game.rules.common.wording import counted, inches
from game.rules.fleet import torpedoes
from game.rules.fleet.damage.hits import BUBBLE_RULE
from game.rules.fleet.fields import RADII, projected, share_inside, shelters
from game.rules.fleet.ships import afloat, aspect_of, at_of, disc_of, enemies_of, in_contact, salvoes
from game.rules.fleet.shooting.gunnery import ASPECT_WORDS, RULE
from game.rules.fleet.shooting.guns import disabled, guns_of, unloaded
from game.rules.fleet.shooting.sightings import bears, sight, targets_of

_MOST_LINES = 4


def outlook(real: World, ship: str, place: Placement) -> tuple[list[Line], list[Overlay]]:
    world = real.copy()
    world.set(ship, place)
    base = disc_of(world, ship)
    guns = [gun for gun in guns_of(world, ship) if not (disabled(world, gun) or unloaded(world, gun))]
    direct = [gun for gun in guns if gun.weapon.kind != "torpedoes"]
    lines: list[Line] = []
    marks: list[Overlay] = [Area("band", zone.area()) for zone in dict.fromkeys(gun.zone(place) for gun in direct)]
    lines += [
        Line(f"In contact with {name_of(world, it)}", "", "fleet.base.boarding") for it in in_contact(world, ship)
    ]
    for host, bubble in projected(world, "bubble").items():
        if host == ship:
            inside = [it for it in afloat(world) if it != ship and shelters(bubble, disc_of(world, it))]
            lines.append(Line("Its bubble would hold", counted(len(inside), "other ship"), BUBBLE_RULE))
            marks.append(Outline("shield", Shape(place.at, RADII["bubble"])))
        elif share := share_inside(bubble, base):
            verdict = "sheltered" if shelters(bubble, base) else "not sheltered"
            lines.append(Line(f"{int(share * 100)}% inside the bubble", verdict, BUBBLE_RULE))
    marks += [Outline("veil", field) for host, field in projected(world, "blind-field").items() if host == ship]
    for salvo, state in salvoes(world).items():
        span = torpedoes.overlap(world.get(salvo, Placement), base)
        if span and span[1] >= 0 and span[0] <= 2 * state.speed:
            when = "this turn" if span[0] <= state.speed else "next turn"
            lines.append(
                Line(f"In the track of {counted(state.strength, 'torpedo', 'torpedoes')}", when, torpedoes.RULE)
            )
    targets = dict.fromkeys(target for gun in direct for target in targets_of(world, gun))
    for target in list(targets)[:_MOST_LINES]:
        seen = sight(world, ship, target)
        lines.append(
            Line(f"Can fire on {seen.victim.name}", f"{inches(seen.range)}, {ASPECT_WORDS[seen.aspect]}", RULE)
        )
    threats = [
        enemy
        for enemy in enemies_of(world, ship)
        if any(
            gun.weapon.kind != "torpedoes" and not disabled(world, gun) and bears(world, gun, ship)
            for gun in guns_of(world, enemy)
        )
    ]
    for enemy in threats[:_MOST_LINES]:
        shows = ASPECT_WORDS[aspect_of(place.at, place.facing, at_of(world, enemy))]
        lines.append(Line(f"Under the guns of {name_of(world, enemy)}", shows, RULE))
    return lines, [*marks, *(Outline("threat", disc_of(world, enemy)) for enemy in threats)]
