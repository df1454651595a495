"""Pieces and rosters as the window draws them."""

from collections.abc import Iterator, Sequence

from game.engine.components import Footprint, Placement, groups_of, name_of, side_of
from game.engine.views import PieceView, RosterEntry, Sprite
from game.engine.world import World
from game.rules.common.wording import counted
from game.rules.epic.activation import can_act
from game.rules.epic.components import Health, Overwatch, PowerFields, Wreck
from game.rules.epic.morale import most_shields
from game.rules.epic.sheets import order_text
from game.rules.epic.units import (
    carried_by,
    formation_of,
    is_limb,
    listing_of,
    living,
    morale_of,
    parts_of,
    passengers,
    profile_of,
    sections_of,
    standing,
    units_on,
    whole,
)
from game.rules.epic.victory import strength

# The share of a sprite's half-width that the base, or half the hull, takes up.
_STAND_ART, _HULL_ART, _WEAPON_ART = 0.7, 0.9, 0.8


def pieces(world: World) -> Sequence[PieceView]:
    views = [_piece(world, piece, place) for piece, place in world.each(Placement)]
    return sorted(views, key=lambda view: (not view.wreck, view.footprint.height))


def _piece(world: World, piece: str, place: Placement) -> PieceView:
    formation, profile, wreck = formation_of(world, piece), profile_of(world, piece), world.has(piece, Wreck)
    healths = [world.get(unit, Health) for unit in units_on(world, piece)]
    fields = world.find(piece, PowerFields)
    most = 0 if wreck else fields.count if fields else most_shields(world, piece, formation)
    capacity = sum(profile_of(world, unit).capacity for unit in units_on(world, piece))
    return PieceView(
        id=piece,
        group="" if wreck else formation,
        side=side_of(world, piece),
        label=name_of(world, formation) if profile.engine and "walker" in profile.abilities and not wreck else "",
        at=place.at,
        facing=place.facing,
        footprint=world.get(piece, Footprint),
        sprites=tuple(_sprites(world, piece)),
        shields=tuple(float(shield < healths[0].shields) for shield in range(most)),
        scorch=0 if wreck else sum(health.damage for health in healths) / capacity,
        burning=any(fault in ("fire", "breach", "reactor") for health in healths for fault in health.faults),
        wreck=wreck,
        badges=tuple(_badges(world, formation)) if standing(world, formation)[:1] == (piece,) else (),
    )


def _sprites(world: World, piece: str) -> Iterator[Sprite]:
    profile = profile_of(world, piece)
    radius, is_titan = profile.width / 2, profile.is_titan
    if world.has(piece, Wreck):
        yield Sprite("wreck-titan" if is_titan else "wreck-vehicle", radius)
    elif not is_titan:
        yield Sprite(profile.art, radius / (_STAND_ART if profile.kind == "infantry" else _HULL_ART))
    else:
        working = (unit for unit in units_on(world, piece) if not world.get(unit, Health).fate)
        guns = [
            (
                fitting.on_top,
                Sprite(fitting.art, radius * _WEAPON_ART, (fitting.at[0] * radius, fitting.at[1] * radius)),
            )
            for unit in working
            for fitting in profile_of(world, unit).fittings
        ]
        yield Sprite(f"{profile.art}-legs", radius)
        yield from (sprite for on_top, sprite in guns if not on_top)
        yield Sprite(f"{profile.art}-torso", radius)
        yield from (sprite for on_top, sprite in guns if on_top)


def _badges(world: World, formation: str) -> Iterator[str]:
    parts = parts_of(world, formation)
    broken = sum(morale_of(world, each).broken for each in parts)
    if markers := sum(morale_of(world, each).markers for each in parts):
        yield f"{markers} BM"
    if broken:
        yield "Broken" if broken == len(parts) else f"{broken} broken"
    if any(world.has(each, Overwatch) for each in parts):
        yield "Overwatch"
    if any(passengers(world, unit) for each in parts for unit in living(world, each)):
        yield "Loaded"


def roster(world: World, side: int) -> Sequence[RosterEntry]:
    army = (each for each in groups_of(world, side) if not is_limb(world, each))
    return [
        RosterEntry(
            each, name_of(world, each), _status(world, each), strength(world, each), listing_of(world, each).points
        )
        for each in army
    ]


def _status(world: World, formation: str) -> str:
    units = living(world, formation)
    if not units:
        return "Destroyed"
    if carrier := carried_by(world, formation):
        return f"Aboard {name_of(world, whole(world, carrier))}"
    if sections_of(world, formation):
        waiting = sum(can_act(world, each) for each in parts_of(world, formation))
        left = f"{counted(waiting, 'section')} to act" if waiting else "done"
        return f"{order_text(world, formation).partition(',')[0]}, {left}".removeprefix("To act, ")
    kind, markers = (
        listing_of(world, formation).name if len(units) == 1 else counted(len(units), "unit"),
        morale_of(world, formation).markers,
    )
    return ", ".join([kind, *[f"{markers} BM"] * bool(markers), order_text(world, formation).lower()])
