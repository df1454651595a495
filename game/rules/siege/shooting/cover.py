"""Cover saves: terrain, the fortress, other units, going to ground and the dark."""

from collections.abc import Iterable, Iterator

from game.dice.rolls import Modifier
from game.engine.components import Terrain, name_of
from game.engine.world import BATTLE, World
from game.geometry.plane import Point, distance, distance_to_segment
from game.geometry.shapes import Shape
from game.rules.siege.components import Generator, Night, Post, Zooming
from game.rules.siege.damage.toll import IN_THE_OPEN, SHOOTING, Cover, Victim, victim_of
from game.rules.siege.fortress.layout import doorway, gap_to_fortress, gates, is_within
from game.rules.siege.models import Body, everyone, round_now, statuses
from game.rules.siege.terrain import KINDS, rough

FLOODLIT = 24
GATE_COVER_RANGE = 18
DUEL = Cover(4, "Keyhole cover", "siege.keyholes.duel")
_CONCEALED = 0.25  # of a model's height


def power_is_cut(world: World) -> bool:
    return any(generator.cut for _, generator in world.each(Generator))


def darkness(world: World, shape: Shape) -> Modifier | None:
    if power_is_cut(world):
        return Modifier("Power cut", 1, "siege.generator")
    night = world.find(BATTLE, Night)
    if night is None or round_now(world) > night.last_round or is_within(world, shape.at):
        return None
    return Modifier("Night", 1, "siege.night") if gap_to_fortress(world, shape) > FLOODLIT else None


def covered(
    world: World,
    body: Body,
    pieces: Iterable[str],
    source: Point,
    firer: str = "",
    *,
    from_above: bool = False,
    grounded: bool = False,
    fixed: Cover | None = None,
) -> list[Victim]:
    """These models of a unit, each with its cover against fire from `source`. `grounded` supposes that it has dived."""
    if body.kind in ("section", "building"):
        return [victim_of(world, piece) for piece in pieces]
    bonuses = [Modifier("Gone to ground", 1, SHOOTING)] * (grounded or "grounded" in statuses(world, body.group))
    bonuses += filter(None, [darkness(world, body.bases[body.nearest(source)])])
    whole = fixed or _of_whole_unit(world, body, source, firer, from_above)
    near = [
        it
        for it in (() if fixed or world.has(body.group, Post) or world.has(body.group, Zooming) else rough(world))
        if distance_to_segment(it.shape.at, source, body.at) <= it.shape.radius + body.radius
        and (it.kind == "rubble" or it.height >= _CONCEALED * body.model.height)
    ]
    victims = []
    for piece in pieces:
        cover = min([whole, *_of_terrain(near, source, body.bases[piece].at, from_above)], key=lambda it: it.need)
        if bonuses:
            label = "Cover" if cover == IN_THE_OPEN else cover.label
            cover = Cover(max(2, cover.need - len(bonuses)), label, cover.rule, tuple(bonuses))
        victims.append(victim_of(world, piece, cover))
    return victims


def _of_terrain(features: Iterable[Terrain], source: Point, at: Point, from_above: bool) -> Iterator[Cover]:
    for it in features:
        rubble = it.kind == "rubble"
        screens = (rubble or not (from_above or it.shape.contains(source))) and it.shape.obstructs(source, at, 0.01)
        if screens or it.shape.contains(at):
            label = f"{it.kind.replace('-', ' ').capitalize()} cover"
            yield Cover(KINDS[it.kind].cover, label, "siege.rubble" if rubble else SHOOTING)


def _of_whole_unit(world: World, body: Body, source: Point, firer: str, from_above: bool) -> Cover:
    if (post := world.find(body.group, Post)) and body.kind != "gun":
        return Cover(3, "Battlement cover" if post.level == "top" else "Wall cover", "siege.battlements")
    if post or world.has(body.group, Zooming):
        return IN_THE_OPEN
    nearest = body.bases[body.nearest(source)]
    for gate in gates(world).values():
        far = nearest.distance_to(source) >= GATE_COVER_RANGE
        if gate.open and far and not world.has(firer, Post) and doorway(gate).obstructs(source, nearest.at, 0.01):
            return Cover(5, "Gateway cover", "siege.gate.cover")
    for other in () if from_above else everyone(world):
        between = distance_to_segment(other.at, source, nearest.at) <= other.radius
        if not between or other.group in (body.group, firer) or other.model.height < _CONCEALED * body.model.height:
            continue
        if world.has(other.group, Post) or other.kind == "flyer" or distance(other.at, source) < 0.1:
            continue
        # Shooting through the gaps in a squad counts too.
        margin = 0.5 if len(other.bases) > 1 else 0.01
        if any(base.obstructs(source, nearest.at, margin) for base in other.bases.values()):
            return Cover(5, f"Cover ({name_of(world, other.group)})", SHOOTING)
    return IN_THE_OPEN
