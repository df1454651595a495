"""The components that every rule set shares, and the queries over them."""

from game.engine.world import Component, World, derived, traced
from game.geometry.plane import Point
from game.geometry.shapes import Shape, rectangle


class Name(Component, frozen=True, tag="name"):
    text: str


class Side(Component, frozen=True, tag="side"):
    index: int


class Group(Component, frozen=True, tag="group"):
    """Something that acts: a squad, or a lone model, which is then its own only piece."""

    pieces: tuple[str, ...]


class Member(Component, frozen=True, tag="member"):
    """On a piece: the group that a click on it selects."""

    group: str


class Placement(Component, frozen=True, tag="placement"):
    """A piece is on the table exactly while it has one."""

    at: Point
    facing: float = 0


class Footprint(Component, frozen=True, tag="footprint"):
    """A round base `width` across, or with a `length` a rectangular hull."""

    width: float
    height: float
    length: float = 0

    def placed(self, at: Point, facing: float) -> Shape:
        return rectangle(at, self.length, self.width, facing) if self.length else Shape(at, self.width / 2)


class Solid(Component, frozen=True, tag="solid"):
    """No other solid piece may end a move overlapping this one."""


class Terrain(Component, frozen=True, tag="terrain"):
    kind: str
    name: str
    shape: Shape
    height: float


class Objective(Component, frozen=True, tag="objective"):
    name: str
    area: Shape
    holder: int | None = None


class Clock(Component, frozen=True, tag="clock"):
    """Round 0 is everything before the first turn. `first` is the side that opens each round."""

    round: int
    phase: str
    side: int
    first: int


class Score(Component, frozen=True, tag="score"):
    points: tuple[int, int]


class Outcome(Component, frozen=True, tag="outcome"):
    """Setting it ends the battle."""

    winner: int | None
    reason: str


@traced
def round_of(world: World) -> int:
    """For traced queries, which need not then be worked out again whenever the clock passes to the other side."""
    return world.the(Clock).round


def active_side(world: World) -> int:
    return world.the(Clock).side


def player_turn(world: World) -> int:
    """Counts up by one as the turn passes from either player to the other."""
    clock = world.the(Clock)
    return 2 * clock.round + (clock.side != clock.first)


def table_size(world: World) -> Point:
    return world.setup.scenario.table.size


def name_of(world: World, entity: str) -> str:
    return world.get(entity, Name).text


def side_of(world: World, entity: str) -> int:
    return world.get(entity, Side).index


def group_of(world: World, piece: str) -> str:
    return world.get(piece, Member).group


def roster_group(world: World, entity: str) -> str:
    """The group that a piece or a group is listed under: a part of a model that acts by itself counts as the model."""
    group = world.find(entity, Group)
    member = world.find(group.pieces[0] if group and group.pieces else entity, Member)
    return member.group if member else entity


@derived(own=(Placement, Footprint))
def base_of(world: World, piece: str, /) -> Shape:
    placement = world.get(piece, Placement)
    return world.get(piece, Footprint).placed(placement.at, placement.facing)


@derived(Group, present=(Placement,))
def pieces_of(world: World, group: str) -> tuple[str, ...]:
    """Those of a group's pieces that are on the table."""
    return tuple(piece for piece in world.get(group, Group).pieces if world.has(piece, Placement))


@derived(Group, Side)
def groups_of(world: World, side: int) -> tuple[str, ...]:
    return tuple(group for group in world.having(Group) if side_of(world, group) == side)


@derived(Placement, Footprint, Solid)
def solid_bases(world: World) -> dict[str, Shape]:
    return {piece: base_of(world, piece) for piece in _solid_pieces(world)}


@derived(present=(Solid, Placement))
def _solid_pieces(world: World) -> tuple[str, ...]:
    return world.having(Solid, Placement)
