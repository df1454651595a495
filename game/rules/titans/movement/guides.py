"""The ground that a move can reach, as the move's guides and the coverage table draw it."""

from msgspec.structs import replace

from game.engine.components import side_of, solid_bases
from game.engine.overlays import Area, Overlay
from game.geometry.reach import Gait, Mover, beyond, reachable_now
from game.geometry.shapes import Shape
from game.rules.titans.components import Band
from game.rules.titans.contact import CONTACT
from game.rules.titans.movement.courses import REVERSE, Helm
from game.rules.titans.movement.speeds import TURN, UNLIMITED, Gear
from game.rules.titans.terrain import terrain_for


def gait_of(gear: Gear) -> Gait:
    return Gait(gear.cap, gear.above, None if gear.turns == UNLIMITED else gear.turns, TURN)


def mover_of(helm: Helm, gear: Gear) -> Mover:
    world, piece = helm.world, helm.piece
    taken = [barrier.shape for barrier in terrain_for(world, piece, "overfly")]
    for other, base in solid_bases(world).items():
        underfoot = helm.is_titan and helm.gives_way(other)
        if other != piece and not underfoot and base.distance_to(helm.start.at) <= gear.cap + helm.footprint.width:
            is_enemy = side_of(world, other) != side_of(world, piece) and not base.corners
            taken.append(Shape(base.at, base.radius + CONTACT) if is_enemy else base)
    shunned = [slow.shape for slow in helm.slow_ground if gear.band > Band.SLOW]
    return Mover(helm.ground, helm.start.at, helm.heading, (), taken, shunned, helm.mode == REVERSE)


def reach_marks(helm: Helm) -> tuple[Overlay, ...]:
    """What each band adds to the reach of the slower ones."""
    # A short move is legal in a slower band, which has as many turns; leaving no hole for it saves most of the work.
    least = 0 if helm.may_stop_short or not helm.open else helm.open[0].above
    gears = [gear for gear in helm.open if gear.cap and not helm.pinned_by]
    areas = [reachable_now(mover_of(helm, gear), replace(gait_of(gear), least=least)) for gear in gears]
    return tuple(
        Area("reach", added) for index, area in enumerate(areas) if (added := beyond(area, areas[:index])).area
    )
