"""Where a barrage's templates go."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations

from game.geometry.plane import TOLERANCE, Point, bearing, between, distance, step
from game.geometry.shapes import Shape
from game.geometry.templates import Template
from game.rules.epic.profiles import BarrageRow, Codex

RULE = "epic.base.barrage"
TEMPLATE = Template("Barrage", 3.7)
_INSIDE = 0.02  # a template that only just covers two bases is drawn in by this much


def row_for(codex: Codex, points: int) -> BarrageRow:
    """Points beyond the last row add nothing."""
    return next((row for row in codex.barrage if points <= row.points), codex.barrage[-1])


def is_under(centre: Point, base: Shape) -> bool:
    return distance(centre, base.at) <= TEMPLATE.radius + base.radius + TOLERANCE


def attacks_on(centres: Sequence[Point], base: Shape, capacity: int) -> int:
    """One for a unit under any template, or half its capacity for a war engine under a centre."""
    if any(map(base.contains, centres)):
        return math.ceil(capacity / 2)
    return int(any(is_under(centre, base) for centre in centres))


def lay(
    targets: Mapping[Shape, int], seen: Sequence[Shape], friends: Sequence[Shape], wish: Point, extras: int
) -> tuple[Point, ...]:
    """The templates' centres. Each covers as many `targets` (bases, with their capacities) as it can.

    The first must cover one that is `seen`, and of equally good places takes the one nearest to the player's `wish`.
    """

    def worth(centre: Point, laid: Sequence[Point]) -> tuple[int, int, int, float]:
        under = [base for base in targets if is_under(centre, base)]
        fresh = sum(not any(is_under(each, base) for each in laid) for base in under)
        attacks = sum(attacks_on((*laid, centre), base, targets[base]) for base in under if targets[base] > 2)
        return fresh, attacks, -sum(is_under(centre, base) for base in friends), -distance(centre, wish)

    places = (place for place in (wish, *_places(list(targets))) if any(is_under(place, base) for base in seen))
    laid = [max(places, key=lambda place: worth(place, ()))]
    around = [step(laid[0], angle, 2 * TEMPLATE.radius) for angle in range(0, 360, 15)]
    for _ in range(extras):
        clear = (place for place in around if distance(place, laid[-1]) >= 2 * TEMPLATE.radius - TOLERANCE)
        laid.append(max(clear, key=lambda place: worth(place, laid)))
    return tuple(laid)


def _places(bases: Sequence[Shape]) -> list[Point]:
    """The best place is always among these: over a base, or just covering two."""
    places = [base.at for base in bases]
    for one, other in combinations(bases, 2):
        near, far = (TEMPLATE.radius + base.radius - _INSIDE for base in (one, other))
        span = distance(one.at, other.at)
        if abs(near - far) < span < near + far:
            along = (near**2 - far**2 + span**2) / (2 * span)
            foot, aside = between(one.at, other.at, along / span), math.sqrt(max(0, near**2 - along**2))
            places += [step(foot, bearing(one.at, other.at) + side, aside) for side in (90, -90)]
    return places
