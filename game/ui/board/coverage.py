"""Overlays of where weapons can fire, from the rule set's own coverage queries."""

import shapely
from shapely.geometry.base import BaseGeometry

from game.engine.components import groups_of, pieces_of
from game.engine.overlays import Area, Ink, Overlay
from game.engine.ruleset import RuleSet
from game.engine.world import World
from game.geometry.arcs import FireZone

MAN_HEIGHT = 1.0


def arc_overlays(ruleset: RuleSet, world: World, piece: str, target_height: float = MAN_HEIGHT) -> tuple[Overlay, ...]:
    """Each weapon's field of fire and short range, and the ground that is hidden from all of them."""
    obstacles = ruleset.coverage.obstacles(world, piece)
    zones = _zones(ruleset, world, piece)
    seen = [zone.visible(target_height, obstacles) for zone in zones]
    dead = shapely.union_all([zone.area() for zone in zones]).difference(shapely.union_all(seen))
    areas = [
        Area("dead", dead),
        *(Area("arc", area) for area in seen),
        *(Area("band", zone.area(zone.short)) for zone in zones if 0 < zone.short < zone.long),
    ]
    return tuple(area for area in areas if area.geometry.area > 1e-6)


def army_overlays(
    ruleset: RuleSet, world: World, side: int, target_height: float = MAN_HEIGHT, ink: Ink = "arc"
) -> tuple[Overlay, ...]:
    """All the ground that a side can fire on. For an enemy's, pass the ink "threat"."""
    table = shapely.box(0, 0, *world.setup.scenario.table.size)
    unseen: BaseGeometry = table
    pieces = (piece for group in groups_of(world, side) for piece in pieces_of(world, group))
    guns = [(zone, piece) for piece in pieces for zone in _zones(ruleset, world, piece)]
    # The tall, long guns go first: they leave little for the rank and file to add.
    for zone, piece in sorted(guns, key=lambda gun: (-gun[0].height, -gun[0].long)):
        if unseen.intersects(zone.area()):
            unseen = unseen.difference(zone.visible(target_height, ruleset.coverage.obstacles(world, piece)))
    seen = table.difference(unseen)
    return () if seen.is_empty else (Area(ink, seen),)


def _zones(ruleset: RuleSet, world: World, piece: str) -> list[FireZone]:
    return list(dict.fromkeys(gun.zone for gun in ruleset.coverage.guns(world, piece)))
