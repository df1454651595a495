"""Pieces and rosters as the window draws them."""

from collections.abc import Iterator, Sequence

from game.engine.components import (
    Clock,
    Footprint,
    Member,
    Placement,
    active_side,
    group_of,
    groups_of,
    name_of,
    side_of,
)
from game.engine.views import PieceView, RosterEntry, Sprite
from game.engine.world import World
from game.rules.common.components import Acted, Undeployed
from game.rules.common.wording import counted
from game.rules.titans.components import (
    Aboard,
    Arms,
    Damage,
    Held,
    Morale,
    Overwatch,
    Prone,
    Shields,
    Titan,
    Trooper,
    Worth,
    Wreck,
)
from game.rules.titans.contact import is_engaged
from game.rules.titans.damage.hits import Health
from game.rules.titans.damage.shields import is_off
from game.rules.titans.impairments import effects, effects_at
from game.rules.titans.models import codex, passengers, profile_of, standing, survivors, twist_of
from game.rules.titans.movement.waist import cannot_twist
from game.rules.titans.profiles import CardProfile, Profile
from game.rules.titans.shooting.barrels import must_hold_fire, ready_barrels
from game.rules.titans.shooting.phase import weapons_to_fire
from game.rules.titans.shooting.targets import has_target
from game.rules.titans.victory import strength

# The share of a sprite's half-width that the base, or half the hull, takes up.
_TROOPER_ART, _WALKER_ART, _HULL_ART = 0.7, 0.75, 0.9


def pieces(world: World) -> Sequence[PieceView]:
    views = [piece_view(world, piece, world.get(piece, Placement)) for piece in world.having(Placement)]
    return sorted(views, key=lambda view: (not view.wreck, view.footprint.height))


def piece_view(world: World, piece: str, place: Placement) -> PieceView:
    footprint, profile, wreck = world.get(piece, Footprint), profile_of(world, piece), world.has(piece, Wreck)
    group = group_of(world, piece) if world.has(piece, Member) else ""
    is_trooper, shields, damage = world.has(piece, Trooper), world.find(piece, Shields), world.find(piece, Damage)
    working = shields if shields and damage and not wreck and not is_off(codex(world), Health(damage)) else None
    whole = codex(world).fields[shields.kind].points if shields else 0
    leads = bool(group) and standing(world, group)[:1] == (piece,)
    return PieceView(
        id=piece,
        group=group,
        side=side_of(world, piece),
        label=name_of(world, piece) if world.has(piece, Titan) and not wreck else "",
        at=place.at,
        facing=place.facing,
        footprint=footprint,
        sprites=tuple(_sprites(world, piece, profile, footprint)),
        twist=twist_of(world, piece),
        shields=tuple(points / whole if working else 0 for points in shields.points) if shields and not wreck else (),
        shimmer=working is not None and not whole,
        scorch=0 if is_trooper or wreck else 1 - strength(world, piece),
        burning=any(effect.explodes_on for effect in effects(world, piece)) and not wreck,
        wreck=wreck,
        badges=tuple(_badges(world, group)) if leads else (),
    )


def _sprites(world: World, piece: str, profile: Profile, footprint: Footprint) -> Iterator[Sprite]:
    radius = max(footprint.width, footprint.length) / 2
    mounts = world.get(piece, Arms).mounts
    if world.has(piece, Wreck):
        yield Sprite("wreck-titan" if world.has(piece, Titan) else "wreck-vehicle", radius * 1.1)
    elif trooper := world.find(piece, Trooper):
        yield Sprite(trooper.art, radius / _TROOPER_ART)
    elif not world.has(piece, Titan):
        four_arms = isinstance(profile, CardProfile) and len(mounts) > 3 and profile.four_arm_art
        yield Sprite(four_arms or profile.art, radius / (_HULL_ART if footprint.length else _WALKER_ART))
    else:
        guns = [
            (mount.on_top, Sprite(art, radius * mount.art_size, (mount.at[0] * radius, mount.at[1] * radius), True))
            for armed in mounts
            for mount, art in [(armed.mount, codex(world).weapons[armed.weapons[0]].art)]
            if not (mount.fixed or armed.lost)
            and all(effect.weapons != "lost" for effect in effects_at(world, piece, armed.location))
        ]
        yield Sprite(f"{profile.art}-legs", radius)
        yield from (sprite for on_top, sprite in guns if not on_top)
        yield Sprite(f"{profile.art}-torso", radius, twists=True)
        yield from (sprite for on_top, sprite in guns if on_top)


def _badges(world: World, group: str) -> Iterator[str]:
    morale = world.find(group, Morale) or Morale()
    states = {
        "Broken": morale.broken,
        "Shaken": morale.shaken,
        "Overwatch": world.has(group, Overwatch),
        "Down": world.has(group, Prone),
        "Held": world.has(group, Held),
        "Out of control": any(effect.out_of_control for effect in effects(world, group)),
        "Loaded": bool(passengers(world, group)),
    }
    return (state for state, holds in states.items() if holds)


def roster(world: World, side: int) -> Sequence[RosterEntry]:
    return [
        RosterEntry(
            group, name_of(world, group), _status(world, group), strength(world, group), world.get(group, Worth).points
        )
        for group in groups_of(world, side)
    ]


def _status(world: World, group: str) -> str:
    left = survivors(world, group)
    if not left:
        return "Destroyed"
    kind = counted(left, "model") if world.has(group, Morale) else profile_of(world, group).name
    if aboard := world.find(group, Aboard):
        return f"{kind}, aboard {name_of(world, aboard.transport)}"
    if world.has(group, Undeployed):
        return f"{kind}, to deploy"
    states = [badge.lower() for badge in _badges(world, group)] + ["in combat"] * is_engaged(world, group)
    return ", ".join([kind, *(states or _to_do(world, group))])


def _to_do(world: World, group: str) -> list[str]:
    phase = world.the(Clock).phase if side_of(world, group) == active_side(world) else ""
    if phase == "movement":
        return ["to move" if not world.has(group, Acted) else "moved" if cannot_twist(world, group) else "may twist"]
    if phase == "shooting" and standing(world, group):
        guns = ready_barrels(world, group)
        if not guns or world.has(group, Acted) or must_hold_fire(world, group):
            return ["done"]
        return [weapons_to_fire(world, group) if has_target(world, group) else "no target"]
    return []
