"""Where each model on foot ends up, when its unit marches or closes with an enemy."""

from collections.abc import Mapping, Sequence

from game.engine.components import base_of
from game.engine.world import World
from game.geometry.formations import Going, Walk, clumps, cost, huddle
from game.geometry.plane import TOLERANCE, Point, distance
from game.geometry.shapes import Shape
from game.rules.common.coherency import COHERENCY, ends_of
from game.rules.titans.contact import CONTACT, foes
from game.rules.titans.movement.plotting import contact_spots
from game.rules.titans.room import going

_FOES_TRIED = 6


def follow(
    ground: Going, bases: Mapping[str, Shape], lead: Walk, budget: float, nudges: Mapping[str, Point]
) -> dict[str, Walk]:
    """The squad keeps its shape around its lead model if it can; otherwise it files through and bunches up."""
    start, goal = lead[0], lead[-1]
    heading = goal[0] - start[0], goal[1] - start[1]
    order = sorted(bases, key=lambda piece: -(bases[piece].at[0] * heading[0] + bases[piece].at[1] * heading[1]))
    shifted = {piece: (bases[piece].at[0] + heading[0], bases[piece].at[1] + heading[1]) for piece in order}
    walks = ground.march(bases, {piece: [spot] for piece, spot in shifted.items()}, budget)
    kept_up = all(distance(walks[piece][-1], spot) <= budget / 2 for piece, spot in shifted.items())
    if len(clumps(ends_of(bases, walks), COHERENCY)) > 1 or not kept_up or len(lead) > 2:
        radius = bases[order[0]].radius

        def fits(spot: Point) -> bool:
            return ground.is_free(Shape(spot, radius)) and ground.ground.is_clear((goal, spot))

        spots, goals = huddle(goal, len(order), 2 * radius + 0.4, fits), {}
        for piece in order:
            spot = min(spots, key=lambda spot: distance(spot, shifted[piece]), default=goal)
            spots, goals[piece] = [other for other in spots if other != spot], [spot]
        bunched = ground.march(bases, goals, budget)
        if len(clumps(ends_of(bases, bunched), COHERENCY)) <= len(clumps(ends_of(bases, walks), COHERENCY)):
            walks = bunched
    for piece, spot in nudges.items():
        others = [Shape(walk[-1], bases[other].radius) for other, walk in walks.items() if other != piece]
        crowded = Going(ground.ground, ground.drags, [*ground.taken, *others])
        walks |= crowded.march({piece: bases[piece]}, {piece: [spot]}, budget)
    return walks


def close_with(world: World, pieces: Sequence[str], targets: Sequence[str], budget: float) -> dict[str, Walk]:
    """Each model that can reaches contact, spreading over the enemy; the rest follow. Those in contact stay."""
    ground = going(world, pieces, budget + 2, charging=True)
    spots = {piece: base_of(world, piece) for piece in pieces}
    enemies = {target: base_of(world, target) for target in targets}
    attackers = {target: len(foes(world, target)) for target in targets}
    walks: dict[str, Walk] = {}
    free = [piece for piece in pieces if not foes(world, piece)]
    for piece in sorted(free, key=lambda piece: min(map(spots[piece].gap, enemies.values()))):
        base = spots.pop(piece)
        crowded = Going(ground.ground, ground.drags, [*ground.taken, *spots.values()])
        in_reach = [target for target in targets if base.within(enemies[target], budget)]
        for target in sorted(in_reach, key=lambda t: (attackers[t], base.gap(enemies[t])))[:_FOES_TRIED]:
            if walk := _into_contact(crowded, base, enemies[target], budget):
                attackers[target] += 1
                break
        else:
            nearest = min(enemies.values(), key=base.gap)
            walk = crowded.march({piece: base}, {piece: [next(contact_spots(nearest, base.radius, base.at))]}, budget)[
                piece
            ]
        walks[piece], spots[piece] = walk, Shape(walk[-1], base.radius)
    return walks


def _into_contact(ground: Going, base: Shape, target: Shape, budget: float) -> Walk | None:
    for spot in contact_spots(target, base.radius, base.at):
        if distance(base.at, spot) <= budget + CONTACT and ground.is_free(Shape(spot, base.radius)):
            walk = ground.ground.route(base.at, spot, budget + CONTACT)
            if walk and cost(walk, ground.drags) <= budget + TOLERANCE:
                return walk
    return None
