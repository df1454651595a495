"""Pieces and rosters as the window draws them."""

import math
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from game.engine.components import Clock, Footprint, Objective, Placement, active_side, groups_of, name_of, side_of
from game.engine.views import PieceView, RosterEntry, Sprite
from game.engine.world import World
from game.geometry.plane import Point
from game.rules.common.components import Acted
from game.rules.common.wording import counted
from game.rules.siege.components import (
    ATTACKER,
    DEFENDER,
    Aboard,
    Company,
    Figure,
    Fleeing,
    Generator,
    Grinding,
    Post,
    Reserve,
    Section,
    Tunnel,
    Wary,
    Wreck,
    Zooming,
)
from game.rules.siege.fortress.garrisons import describe
from game.rules.siege.fortress.layout import GATE_POST
from game.rules.siege.models import (
    Body,
    bodies,
    damage_of,
    is_locked,
    lead_model,
    living,
    model_of,
    passengers,
    statuses,
    strength,
    wounds_left,
)
from game.rules.siege.shooting.barrels import guns_of

# The share of a sprite's half-width that the base, or half the hull, takes up.
_ART = {"infantry": 0.7, "walker": 0.75, "gun": 1.0, "building": 1.0}
_HULL_ART = 0.9
_TITAN_MOUNTS = ((0.05, -0.68), (0.05, 0.68), (-0.15, 0.0))
_STATUS_WORDS = {"snap": "Shaken", "stunned": "Stunned", "silent": "Silenced", "grounded": "Gone to ground"}


def pieces(world: World) -> Sequence[PieceView]:
    standing = [view for body in bodies(world).values() for view in _views(world, body)]
    return [*_scenery(world), *sorted(standing, key=lambda view: (view.stand == "base", view.footprint.height))]


def _scenery(world: World) -> Iterator[PieceView]:
    def fixed(key: str, side: int, art: str, at: Point, radius: float, label: str = "") -> PieceView:
        footprint, sprites = Footprint(2 * radius, 0.5), (Sprite(art, radius),)
        return PieceView(
            id=key,
            group="",
            side=side,
            label=label,
            at=at,
            facing=0,
            footprint=footprint,
            sprites=sprites,
            stand="none",
        )

    for key, wreck in world.each(Wreck):
        place, size = world.get(key, Placement), world.get(key, Footprint)
        sprites = (Sprite(wreck.art, 0.55 * max(size.width, size.length)),)
        yield PieceView(
            id=key,
            group="",
            side=side_of(world, key),
            label="",
            at=place.at,
            facing=place.facing,
            footprint=size,
            sprites=sprites,
            wreck=True,
        )
    for key, tunnel in world.each(Tunnel):
        yield fixed(f"hole.{key}", ATTACKER, "tunnel-hole", tunnel.at, 1.8)
    for key, relay in world.each(Objective):
        yield fixed(key, DEFENDER if relay.holder is None else relay.holder, "comm-relay", relay.area.at, 1.3)
    for key, generator in world.each(Generator):
        view = fixed(key, DEFENDER, "generator", generator.shape.at, generator.shape.radius)
        yield replace(view, burning=generator.cut, badges=("Power cut",) * generator.cut)


def _views(world: World, body: Body) -> Iterator[PieceView]:
    post, section = world.find(body.group, Post), world.find(body.group, Section)
    for piece in body.bases:
        place, size, model = world.get(piece, Placement), world.get(piece, Footprint), model_of(world, piece)
        damage, shields = damage_of(world, piece), world.get(piece, Figure).shields
        yield PieceView(
            id=piece,
            group=body.group,
            side=body.side,
            label=name_of(world, piece) if model.kind == "titan" else "",
            at=place.at,
            facing=place.facing,
            footprint=size,
            sprites=tuple(_tiles(section, damage.lost / model.wounds) if section else _sprites(world, piece, size)),
            shields=tuple(float(index < shields - damage.shields_down) for index in range(shields)),
            scorch=0 if model.kind == "infantry" else damage.lost / model.wounds,
            badges=tuple(badges(world, body.group)) if piece == body.first else (),
            stand="none" if section else "base",
            storey=post.level if post else "ground",
        )


def _sprites(world: World, piece: str, size: Footprint) -> Iterator[Sprite]:
    radius, art, kind = max(size.width, size.length) / 2, world.get(piece, Figure).art, model_of(world, piece).kind
    if kind != "titan":
        yield Sprite(art, radius / _ART.get(kind, _HULL_ART))
        return
    guns = [
        Sprite(weapon.art, 0.8 * radius, (x * radius, y * radius))
        for (_, _, weapon), (x, y) in zip(guns_of(world, piece), _TITAN_MOUNTS, strict=False)
        if weapon.art
    ]
    yield from (Sprite(f"{art}-legs", radius), *guns[:2], Sprite(f"{art}-torso", radius), *guns[2:])


def _tiles(section: Section, worn: float) -> Iterator[Sprite]:
    if section.kind == "tower":
        yield Sprite("fortress-tower-cracked" if worn >= 0.3 else "fortress-tower", section.length / 2)
        return
    side = section.thickness
    count = math.ceil(section.length / side)
    places = [(section.length - side) * (index / (count - 1) - 0.5) for index in range(count)]
    if section.kind == "gate":
        for at in sorted(places, key=abs):
            post = abs(at) >= (section.length - GATE_POST) / 2 - 0.01
            yield Sprite(f"fortress-gate-{'post' if post else 'open' if section.open else 'closed'}", side / 2, (0, at))
        return
    for index, at in enumerate(places):
        yield Sprite(
            "fortress-wall-cracked" if (index * 3 + 1) % count < worn * count else "fortress-wall", side / 2, (0, at)
        )
    for index in range(section.keyholes if worn < 0.7 else 0):
        yield Sprite("fortress-wall-keyhole", side / 2, (0, section.length * ((index + 0.5) / section.keyholes - 0.5)))


def badges(world: World, group: str) -> list[str]:
    section = world.find(group, Section)
    hull_points = f"{wounds_left(world, group)} of {lead_model(world, group).wounds}" if section else ""
    states = {
        hull_points: section is not None and damage_of(world, group).lost > 0,
        "Forced": section is not None and section.forced,
        "Falling back": world.has(group, Fleeing),
        "Immobilised": damage_of(world, group).immobile,
        "Zooming": world.has(group, Zooming),
        "Grinding": world.has(group, Grinding),
        "Loaded": bool(lead_model(world, group).capacity and passengers(world, group)),
    }
    hindered = [_STATUS_WORDS[status] for status in statuses(world, group) if status in _STATUS_WORDS]
    return [*(state for state, holds in states.items() if holds), *hindered]


def roster(world: World, side: int) -> Sequence[RosterEntry]:
    return [
        RosterEntry(it, name_of(world, it), status_of(world, it), strength(world, it), _points(world, it))
        for it in groups_of(world, side)
    ]


def _points(world: World, group: str) -> int:
    company = world.find(group, Company)
    return company.points if company else 0


def status_of(world: World, group: str) -> str:
    left, model = living(world, group), lead_model(world, group)
    if section := world.find(group, Section):
        state = ", open" if section.open else ""
        return "Rubble" if section.fallen else counted(wounds_left(world, group), "hull point") + state
    if not left:
        return "A tunnel" if world.has(group, Tunnel) else "Destroyed"
    kind = counted(len(left), "model") if model.kind == "infantry" else model.name
    if aboard := world.find(group, Aboard):
        return f"{kind}, aboard {name_of(world, aboard.transport)}"
    if reserve := world.find(group, Reserve):
        return f"{kind}, {'may return' if reserve.returning else 'behind a drill' if reserve.drill else 'in reserve'}"
    post = world.find(group, Post)
    states = [badge.lower() for badge in badges(world, group)] + ["in combat"] * is_locked(world, group)
    states += [describe(world, post)] if post else ["wary"] * world.has(group, Wary)
    acting = side_of(world, group) == active_side(world) and world.the(Clock).round
    return ", ".join([kind, *states, *["done"] * bool(acting and world.has(group, Acted))])
