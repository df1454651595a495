"""Putting a toll on the table: casualties, and what follows from hits on buildings and sections."""

from collections.abc import Iterable, Sequence

from game.dice.expressions import Expression, parse
from game.dice.rolls import Check, Direction, Total
from game.engine.components import Placement, base_of, group_of, name_of, side_of
from game.engine.events import Cue, Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.plane import bearing, distance, distance_to_segment, middle, step, turn
from game.geometry.shapes import Shape
from game.rules.common.wording import counted
from game.rules.siege.components import Figure, Level, Losses, Post, Section, Stricken, Zooming
from game.rules.siege.damage.armour import BUILDINGS, VEHICLES, strike
from game.rules.siege.damage.toll import Hit, Sequel, Toll, Victim, victim_of
from game.rules.siege.damage.wounds import lose
from game.rules.siege.fortress.garrisons import posted
from game.rules.siege.fortress.layout import first_wall, impact_on
from game.rules.siege.models import afflict, codex, damage_of, everyone, living, model_of, passengers, wounds_left
from game.rules.siege.shooting.cover import covered

RICOCHET = "siege.damage.ricochet"
OCCUPANT_STRENGTH = 6
OUTRIGHT = 99  # more wounds than anything has


def apply(world: World, toll: Toll, rule: str, by_building: bool = False) -> Procedure:
    """Troops fall at once. Hulls and sections are only marked, for `Casualties` to take up."""
    harmed: dict[str, list[tuple[str, int]]] = {}
    for piece, damage in toll.damage:
        before = damage_of(world, piece)
        lost = damage.lost - before.lost
        world.set(piece, damage)
        for gun in sorted(set(damage.guns_lost) - set(before.guns_lost)):
            yield _note_lost_gun(world, piece, gun)
        if lost > 0:
            harmed.setdefault(group_of(world, piece), []).append((piece, lost))
    for group, losses in harmed.items():
        yield _count_losses(world, group, losses, rule, by_building)
    for sequel in toll.sequels:
        yield from _follow(world, sequel)


def _note_lost_gun(world: World, piece: str, gun: int) -> Note:
    weapon = codex(world).weapons[world.get(piece, Figure).weapons[gun]]
    rule = BUILDINGS if model_of(world, piece).kind == "building" else VEHICLES
    return Note(rule, f"{name_of(world, piece)} loses a weapon: {weapon.name}", "damage", side=side_of(world, piece))


def _count_losses(world: World, group: str, losses: Sequence[tuple[str, int]], rule: str, by_building: bool) -> Note:
    name, first = name_of(world, group), losses[0][0]
    cues = tuple(Cue("hit", (base_of(world, p).at,), 0.8) for p, _ in losses if world.has(p, Placement))
    if not living(world, group) and not world.has(group, Stricken):
        world.set(group, Stricken(by_building))
    side = side_of(world, group)
    if model_of(world, first).kind != "infantry":
        text = f"{name} loses {counted(losses[0][1], 'hull point')}, with {wounds_left(world, first)} left"
        return Note(rule, text, "damage", cues, side=side)
    dead = [piece for piece, _ in losses if not wounds_left(world, piece)]
    for piece in dead:
        world.drop(piece, Placement)
    if not dead:
        return Note(
            rule, f"{name} takes {counted(sum(lost for _, lost in losses), 'wound')}", "damage", cues, side=side
        )
    if rule != "siege.base.assault":
        world.set(group, Losses((world.find(group, Losses) or Losses(0)).count + len(dead)))
    return Note(rule, f"{name} loses {counted(len(dead), 'model')}", "kill", cues, side=side)


def victims_of(world: World, pieces: Iterable[str]) -> list[Victim]:
    """With no cover. Passengers have no place on the table, so they get a nominal one."""
    return [
        victim_of(world, piece)
        if world.has(piece, Placement)
        else Victim(piece, "", model_of(world, piece), damage_of(world, piece), Shape((0, 0), 0))
        for piece in pieces
        if wounds_left(world, piece)
    ]


def inflict(world: World, pieces: Iterable[str], hit: Hit, count: int, by_building: bool = False) -> Procedure:
    """Hits on these models of one unit, in this order, with no cover."""
    toll = yield from strike(Toll(), victims_of(world, pieces), hit, count)
    yield from apply(world, toll, hit.rule, by_building)


def deduct(world: World, pieces: Iterable[str], wounds: int, rule: str, by_building: bool = False) -> Procedure:
    """Each loses wounds or hull points, with no roll and no save."""
    toll = Toll()
    for victim in victims_of(world, pieces):
        toll = lose(toll, victim, wounds)
    yield from apply(world, toll, rule, by_building)


def hit_occupants(world: World, building: str, dice: int) -> Procedure:
    for group in passengers(world, building):
        count = yield from Total(f"Hits on {name_of(world, group)}", BUILDINGS, Expression(0, (6,) * dice))
        hit = Hit("Falling masonry", OCCUPANT_STRENGTH, rule=BUILDINGS)
        yield from inflict(world, living(world, group), hit, count, by_building=True)


def _follow(world: World, sequel: Sequel) -> Procedure:
    if sequel.what == "ricochet":
        assert sequel.hit is not None
        for _ in range(2 if "blast" in sequel.hit.rules else 1):
            yield from _ricochet(world, sequel, sequel.hit)
    elif sequel.what == "shock":
        yield from _shock(world, sequel.piece, sequel.number)
    elif sequel.what == "occupants" and sequel.number:
        yield from hit_occupants(world, sequel.piece, sequel.number)
    elif sequel.what == "occupants":
        for group in passengers(world, sequel.piece):
            afflict(world, group, "snap")
            yield Note(BUILDINGS, f"{name_of(world, group)} is shaken, and will fire snap shots")
    else:
        afflict(world, group_of(world, sequel.piece), sequel.what)


def _ricochet(world: World, sequel: Sequel, shot: Hit) -> Procedure:
    section = world.get(sequel.piece, Section)
    shape = section.shape
    # A shell that drops on top comes off the face that is towards its firer.
    edge = shape.nearest_edge(impact_on(section, shot.source, sequel.at) if shape.contains(sequel.at) else sequel.at)
    a, b = min(shape.edges(), key=lambda side: distance_to_segment(edge, *side))
    outward = bearing(shape.at, middle((a, b)))
    heading = yield from Direction("Ricochet", RICOCHET)
    if abs(turn(outward, heading)) > 90:
        heading = 2 * outward + 180 - heading  # mirrored in the wall
    start = step(edge, outward, 0.05)
    end = step(start, heading, (yield from Total("Ricochet distance", RICOCHET, parse("3D6"))))
    if wall := first_wall(world, start, end):
        end = wall[1]
    struck = [
        (distance(start, base.at), piece, body)
        for body in everyone(world)
        if not world.has(body.group, Post) and not world.has(body.group, Zooming)
        for piece, base in body.bases.items()
        if base.obstructs(start, end, 0.01) and wounds_left(world, piece)
    ]
    if not struck:
        text = f"The shot ricochets off {name_of(world, sequel.piece)} and hits nothing"
        yield Note(RICOCHET, text, cues=(Cue("bullets", (start, end)),))
        return
    _, piece, body = min(struck, key=lambda each: each[:2])
    cue = Cue("bullets", (start, body.bases[piece].at))
    yield Note(RICOCHET, f"The shot ricochets into {name_of(world, body.group)}", cues=(cue,))
    toll = yield from strike(Toll(), covered(world, body, [piece], start), shot.halved("Ricochet", start, RICOCHET), 1)
    yield from apply(world, toll, RICOCHET, by_building=True)


def _shock(world: World, section: str, number: int) -> Procedure:
    row = codex(world).section_damage[number - 1]
    levels: tuple[Level, ...] = ("inside", "top") if row.top else ("inside",)
    for level in levels:
        hits = row.top if level == "top" else row.inside
        for body in posted(world, section, level):
            name, status = name_of(world, body.group), {"infantry": row.troops, "walker": row.walkers}.get(body.kind)
            if not status or not living(world, body.group):
                continue
            afflict(world, body.group, status)
            fate = {"snap": "will fire snap shots", "grounded": "goes to ground", "silent": "cannot shoot next turn"}
            yield Note(row.rule, f"{name} {fate[status]}", side=body.side)
            if body.kind == "infantry" and hits:
                count = yield from Total(f"Hits on {name}", row.rule, parse(hits.dice))
                hit = Hit("Falling masonry", hits.strength, hits.ap, rule=row.rule)
                yield from inflict(world, body.bases, hit, count, by_building=True)
            elif status == "silent" and (yield from Check(f"Glancing hit on {name}", row.rule, 4)):
                yield from deduct(world, body.bases, 1, row.rule, by_building=True)
