"""What a ghost would see from where it stands, and who could shoot back."""

from game.engine.components import Footprint, Placement, name_of, side_of
from game.engine.overlays import Area, Overlay, Trail
from game.engine.views import Line
from game.engine.world import World
from game.rules.titans.models import bases, on_table, standing, twist_of
from game.rules.titans.shooting.barrels import barrels_at, broken_down, group_barrels
from game.rules.titans.sight import obstacles

_MOST_NAMES = 3


def outlook(
    world: World, piece: str, place: Placement, twist: float | None = None, shoots: bool = True
) -> tuple[list[Line], list[Overlay]]:
    """A charge or a run gives up shooting, and then the arcs and targets are left out."""
    footprint, enemy_side = world.get(piece, Footprint), 1 - side_of(world, piece)
    base, shapes, blockers = footprint.placed(place.at, place.facing), bases(world, enemy_side), obstacles(world, piece)
    guns = barrels_at(world, piece, place, twist_of(world, piece) if twist is None else twist)
    guns = tuple(gun for gun in guns if shoots and broken_down(world, gun) is None)
    # Guns that point the same way share the outline of the longest: more would be slow to drag and hard to read.
    longest = {(gun.zone.facing, gun.zone.width): gun.zone for gun in sorted(guns, key=lambda gun: gun.zone.long)}
    marks: list[Overlay] = [Area("band", zone.area()) for zone in longest.values()]
    targets, threats = [], []
    for enemy in on_table(world, enemy_side):
        models = standing(world, enemy)
        height = world.get(models[0], Footprint).height
        verdicts = (gun.zone.judge(shapes[model], height, blockers) for gun in guns for model in models)
        if any(verdict.fault is None for verdict in verdicts):
            targets.append(name_of(world, enemy))
        for gun in group_barrels(world, enemy):
            between_them = [each for each in obstacles(world, gun.piece) if each.id != piece]
            if gun.zone.judge(base, footprint.height, between_them).fault is None:
                threats.append(name_of(world, enemy))
                marks.append(Trail("threat", (gun.zone.pivot, base.nearest_edge(gun.zone.pivot))))
                break
    rule = "titans.arcs.weapon"
    return [
        Line(f"Can shoot: {_listed(targets)}" if shoots else "It gives up its shooting", rule=rule),
        Line(f"In the sights of: {_listed(threats)}", rule=rule),
    ], marks


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "") or "nobody"
