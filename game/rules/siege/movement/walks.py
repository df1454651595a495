"""Where each model on foot ends up, when its unit marches or closes with something."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from game.geometry.formations import Going, Walk, huddle
from game.geometry.plane import Point, bearing, between, distance, step
from game.geometry.shapes import Shape
from game.rules.siege.models import CONTACT

_TOUCH = 0.04
_SPOTS_TRIED = 4


def follow(room: Going, bases: Mapping[str, Shape], lead: Walk, budget: float) -> dict[str, Walk]:
    """The squad keeps its shape around its lead model if it can; otherwise it files through and bunches up."""
    start, goal = lead[0], lead[-1]
    dx, dy = goal[0] - start[0], goal[1] - start[1]
    shifted = {piece: (base.at[0] + dx, base.at[1] + dy) for piece, base in bases.items()}
    if distance(start, goal) <= budget + 1e-6 and all(
        room.ground.is_clear((base.at, shifted[piece])) and room.is_free(Shape(shifted[piece], base.radius))
        for piece, base in bases.items()
    ):
        return {piece: (base.at, shifted[piece]) for piece, base in bases.items()}
    radius = max(base.radius for base in bases.values())

    def has_room(spot: Point) -> bool:
        return room.is_free(Shape(spot, radius)) and room.ground.is_clear((goal, spot))

    spots, goals = huddle(goal, len(bases), 2 * radius + 0.25, has_room), {}
    for piece in sorted(bases, key=lambda piece: -(bases[piece].at[0] * dx + bases[piece].at[1] * dy)):
        spot = min(spots, key=lambda spot: distance(spot, shifted[piece]), default=goal)
        spots, goals[piece] = [other for other in spots if other != spot], [spot]
    return room.march(bases, goals, budget)


def nudged(
    room: Going, bases: Mapping[str, Shape], walks: Mapping[str, Walk], nudges: Mapping[str, Point], budget: float
) -> dict[str, Walk]:
    moved = dict(walks)
    for piece, spot in nudges.items():
        others = [Shape(walk[-1], bases[other].radius) for other, walk in moved.items() if other != piece]
        moved |= Going(room.ground, (), [*room.taken, *others]).march({piece: bases[piece]}, {piece: [spot]}, budget)
    return moved


def contact_spots(target: Shape, radius: float) -> Iterator[Point]:
    """All round a shape, the places where a base touches it."""
    if not target.corners:
        count = max(6, int(3.1 * (target.radius + radius) / radius))
        yield from (step(target.at, 360 * part / count, target.radius + radius + _TOUCH) for part in range(count))
    for a, b in target.edges():
        count = max(1, int(distance(a, b) // (2 * radius)))
        outward = bearing(target.at, between(a, b, 0.5))
        yield from (step(between(a, b, (part + 0.5) / count), outward, radius + _TOUCH) for part in range(count))


def close_with(room: Going, bases: Mapping[str, Shape], targets: Sequence[Shape], budget: float) -> dict[str, Walk]:
    """Each model that can reaches contact, nearest first, and the rest follow. Those in contact already stay."""
    placed = dict(bases)
    walks: dict[str, Walk] = {piece: (base.at,) for piece, base in bases.items()}
    radius = max(base.radius for base in bases.values())
    spots = [spot for target in targets for spot in contact_spots(target, radius) if room.ground.on_table(spot)]
    gaps = {piece: min(map(base.gap, targets)) for piece, base in bases.items()}
    front: list[Point] = [base.at for piece, base in bases.items() if gaps[piece] <= CONTACT]
    for piece in sorted((piece for piece in bases if gaps[piece] > CONTACT), key=gaps.__getitem__):
        base = placed.pop(piece)
        crowded = Going(room.ground, (), [*room.taken, *placed.values()])
        nearest = min(targets, key=base.gap)
        edge = nearest.nearest_edge(base.at)
        straight = step(edge, bearing(edge, base.at), base.radius + _TOUCH)
        walk = _into_contact(crowded, base, [straight, *spots], budget) if gaps[piece] <= budget + CONTACT else None
        if walk:
            front.append(walk[-1])
        else:
            goal = min(front, key=lambda at: distance(at, base.at), default=straight)
            walk = crowded.march({piece: base}, {piece: [goal]}, budget)[piece]
        walks[piece], placed[piece] = walk, Shape(walk[-1], base.radius)
    return walks


def _into_contact(room: Going, base: Shape, spots: Sequence[Point], budget: float) -> Walk | None:
    near = sorted((distance(base.at, spot), spot) for spot in spots if distance(base.at, spot) <= budget)
    free = (spot for _, spot in near if room.is_free(Shape(spot, base.radius)))
    return next(filter(None, (room.ground.route(base.at, spot, budget) for spot in islice(free, _SPOTS_TRIED))), None)
