"""What each kind of terrain means to each kind of model."""

from typing import Literal

from game.engine.components import Terrain
from game.engine.world import World, derived
from game.geometry.formations import Drag
from game.geometry.routes import Barrier
from game.rules.common.wording import inches
from game.rules.titans.components import Model
from game.rules.titans.models import codex, words
from game.rules.titans.profiles import Profile, SquadProfile, TitanProfile, VehicleProfile

HEIGHTS = {
    "woods": 6.0,
    "building": 6.0,
    "bunker": 3.0,
    "ruin": 4.0,
    "rubble": 0.8,
    "wall": 0.9,
    "hill": 0.0,
    "marsh": 0.0,
    "river": 0.0,
    "crater": 0.0,
    "broken-ground": 0.0,
    "road": 0.0,
    "partition": 4.0,
    "door": 4.0,
    "doorway": 0.0,
}
STOREY = 3.0
LOW_WALL = 1.5  # infantry climb, and tanks crush, walls up to this high
SOFT_COVER = ("woods", "marsh")
HARD_COVER = ("building", "bunker", "ruin", "rubble", "crater")
WALLS = ("wall", "partition", "door")
_BUILT = ("building", "bunker", "ruin")
_DRAG = {"marsh": 4, "river": 4} | dict.fromkeys((*_BUILT, "woods", "rubble", "crater", "broken-ground"), 2)

Passage = Literal["open", "slow", "flatten", "overfly", "impassable"]


def passage(profile: Profile, terrain: Terrain) -> tuple[Passage, str]:
    """How a model gets through, and the rule that says so."""
    kind = terrain.kind
    if isinstance(profile, TitanProfile):
        return _titan_passage(profile, terrain)
    tall_wall = kind in WALLS and terrain.height > LOW_WALL
    if profile.speeds is None:
        shut_out = kind in _BUILT and not isinstance(profile, SquadProfile)
        return "impassable" if tall_wall or shut_out else "open", "titans.base.terrain"
    blocked = tall_wall or kind in (*_BUILT, "woods")
    if isinstance(profile, VehicleProfile) and profile.skimmer:
        return "overfly" if blocked else "open", "titans.base.terrain"
    if blocked or kind in ("marsh", "river"):
        return "impassable", "titans.base.terrain"
    return "slow" if kind == "wall" or kind in _DRAG else "open", "titans.base.terrain"


def _titan_passage(profile: TitanProfile, terrain: Terrain) -> tuple[Passage, str]:
    kind = terrain.kind
    if kind in WALLS:
        return "open" if terrain.height <= profile.knee else "impassable", "titans.terrain.obstacles"
    if kind == "river":
        return "slow", "titans.terrain.river"
    if kind == "woods" and "2" in profile.classes:
        return "slow", "titans.terrain.knight-woods"
    if kind in _BUILT and profile.gargant:
        low = kind != "bunker" and terrain.height <= 2 * STOREY
        return "flatten" if low else "impassable", "titans.terrain.gargant-buildings"
    if kind in (*_BUILT, "woods", "rubble", "marsh"):
        return "impassable", "titans.terrain.impassable"
    return "open", "titans.terrain.open"


def called(terrain: Terrain) -> str:
    """Its name in a sentence: "the mill" as the scenario has it, or "the woods"."""
    return f"the {terrain.name}" if terrain.name == words(terrain.kind) else terrain.name


def why_closed(profile: Profile, terrain: Terrain) -> str:
    """Ends a sentence that begins with the model's name."""
    (way, rule), name, height = passage(profile, terrain), called(terrain), inches(terrain.height)
    if way == "overfly":
        return f"may fly over {name}, but not stop there"
    if terrain.kind in WALLS:
        limit = f"its knee is at {inches(profile.knee)}" if isinstance(profile, TitanProfile) else ""
        return f"cannot cross {name}: it is {height} high, and {limit or f'the limit is {inches(LOW_WALL)}'}"
    if rule == "titans.terrain.gargant-buildings":
        why = "a military structure" if terrain.kind == "bunker" else f"over two storeys high ({height})"
        return f"cannot push down {name}: it is {why}"
    return f"cannot enter {name}"


def terrain_for(world: World, piece: str, *passages: Passage) -> tuple[Barrier, ...]:
    """The terrain that this piece passes in any of these ways."""
    return _terrain_for(world, world.get(piece, Model).profile, passages)


@derived(Terrain)
def _terrain_for(world: World, profile: str, passages: tuple[Passage, ...]) -> tuple[Barrier, ...]:
    model = codex(world).model(profile)
    return tuple(
        Barrier(entity, called(terrain), terrain.shape)
        for entity, terrain in world.each(Terrain)
        if passage(model, terrain)[0] in passages
    )


@derived(Terrain)
def drags(world: World, move: float) -> tuple[Drag, ...]:
    """What slows models on foot. A wall takes half their Move to climb."""
    return tuple(
        Drag(terrain.shape, _DRAG.get(terrain.kind, 1), move / 2 if terrain.kind == "wall" else 0)
        for _, terrain in world.each(Terrain)
        if terrain.kind in _DRAG or terrain.kind == "wall"
    )


@derived(Terrain)
def of_kind(world: World, *kinds: str) -> tuple[Terrain, ...]:
    return tuple(terrain for _, terrain in world.each(Terrain) if terrain.kind in kinds)
