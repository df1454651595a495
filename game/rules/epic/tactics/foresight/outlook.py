"""What a sketch is worth to a side once it has been played out: the forces left, and the chance of the goals."""

from collections.abc import Sequence
from math import prod, tanh

from game.engine.components import groups_of
from game.engine.setup import SIDES
from game.engine.world import World, derived
from game.geometry.plane import Point, distance
from game.rules.epic.tactics.foresight.playout import finish_turn, play_at_once
from game.rules.epic.tactics.foresight.sketch import Sketch, chance_over
from game.rules.epic.tactics.worth import STATE
from game.rules.epic.units import from_home, is_limb, listing_of, living
from game.rules.epic.victory import FIRST_DECISIVE, FIRST_LAST, costliest, objectives_in
from game.slices import Sliced

_STAKE = 1200  # a won battle, against an even one
_GOAL = 0.05  # of the stake, for one that does not yet win
_UNFINISHED = 0.85  # no lead is as good as a win
_DECISIVE_LEAD, _DECISIVE_POINTS = 2000, 500  # in forces, and in victory points
_NEXT_TURN = 0.6  # how far the second turn of a playout is trusted
_GROUND = 0.4  # of the pull of its objectives
_HULK = 0.4  # of a war engine's worth, which lasts until its last point of damage
_SHIELD, _BROKEN, _MARKED = 0.3, 0.3, 0.15
_EDGE = 3  # how roughly a formation's outline is known


def figure_worth(sketch: Sketch, number: int) -> float:
    figure, worth = sketch.survey.figures[number], 0.0
    for actor in figure.actors:
        own, steady = sketch.survey.actors[actor], sketch.steady[actor]
        left = own.left - sketch.lost(actor)
        if figure.single:
            left = _HULK * own.capacity * sketch.alive[actor] + (1 - _HULK) * left
        worth += left * (1 - _BROKEN * (1 - steady) - _MARKED * steady * min(1, sketch.markers[actor] / own.nerve))
    lead = sketch.alive[figure.actors[0]]
    return figure.sized.point * (worth * (lead if figure.emperor else 1) + _SHIELD * sketch.shields[number] * lead)


def _forces(sketch: Sketch, side: int) -> float:
    figures = enumerate(sketch.survey.figures)
    return sum(figure_worth(sketch, number) * (1 if figure.side == side else -1) for number, figure in figures)


@derived(*STATE)
def _claims(world: World, side: int, at: Point, radius: float) -> tuple[tuple[tuple[float, ...], ...], float]:
    """How surely a formation there reaches each objective, half by half; and how surely it is in the enemy's half."""

    def within(depth: float) -> float:
        return min(1, max(0, 0.5 + depth / _EDGE))

    halves = tuple(
        tuple(within(each.area.radius + radius - 1 - distance(at, each.area.at)) for each in objectives_in(world, half))
        for half in SIDES
    )
    return halves, within((from_home(world, side, at) - from_home(world, 1 - side, at)) / 2 + radius)


@derived(*STATE)
def _fallen(world: World, side: int) -> tuple[int, bool, tuple[str, ...]]:
    """The points of a side's destroyed formations, whether its costliest is among them, and which those are."""
    dead = [each for each in groups_of(world, side) if not is_limb(world, each) and not living(world, each)]
    prized = tuple(costliest(world, side))
    return sum(listing_of(world, each).points for each in dead), any(each in dead for each in prized), prized


def _goal_chances(sketch: Sketch, viewer: int) -> list[list[float]]:
    """Of each goal, for each side. The viewer's enemy is given the benefit of the doubt."""
    world, figures = sketch.survey.world, sketch.survey.figures
    counts = [len(half) for half in _claims(world, 0, (0, 0), 0)[0]]
    absent = [[[1.0] * count for count in counts] for _ in SIDES]
    outside, spirited = [1.0, 1.0], [float(not _fallen(world, side)[1]) for side in SIDES]
    for number, figure in enumerate(figures):
        lead, side = figure.actors[0], figure.side
        alive, steady = sketch.alive[lead], sketch.steady[lead]
        sure = sketch.sure[number] ** (1 if side == viewer else 0.4)
        halves, intrudes = _claims(world, side, sketch.at[number], figure.sized.radius)
        for half, claims in enumerate(halves):
            for objective, claim in enumerate(claims):
                absent[side][half][objective] *= 1 - claim * alive * steady * sure
        outside[side] *= 1 - intrudes * alive * (1 + steady) / 2 * (1 + sure) / 2
        spirited[side] *= alive if figure.sized.id in _fallen(world, side)[2] else 1
    chances = []
    for side in SIDES:
        own, theirs = (
            [(1 - ours) * others for ours, others in zip(absent[side][half], absent[1 - side][half], strict=True)]
            for half in (side, 1 - side)
        )
        goals = sum(theirs[:1]), 1 - spirited[1 - side], prod(own) * bool(own), sum(_counts(theirs)[2:])
        chances.append([*goals, outside[1 - side]])
    return chances


def _counts(chances: Sequence[float]) -> list[float]:
    """The chance that none of them happens, that one does, and so on."""
    counts = [1.0]
    for chance in chances:
        counts = [same * (1 - chance) + fewer * chance for same, fewer in zip([*counts, 0], [0, *counts], strict=True)]
    return counts


def _wins(goal_chances: Sequence[Sequence[float]]) -> list[float]:
    """Each side's chance of two goals or more, and more than the other."""
    counts = [_counts(each) for each in goal_chances]
    return [
        sum(chance * sum(counts[1 - side][:goals]) for goals, chance in enumerate(counts[side]) if goals >= 2)
        for side in SIDES
    ]


def _victory_points(sketch: Sketch, side: int) -> float:
    world, survey = sketch.survey.world, sketch.survey
    lead_by = float(_fallen(world, 1 - side)[0] - _fallen(world, side)[0])
    for figure in survey.figures:
        lead, listing = figure.actors[0], listing_of(world, figure.sized.id)
        hurt = sum(sketch.hurt[actor] for actor in figure.actors)
        halved = chance_over(hurt - figure.sized.left + figure.capacity // 2 + 0.5, hurt**0.5 + 0.1)
        scored = 1 - sketch.alive[lead] * (1 - (halved + (1 - sketch.steady[lead]) / 2) / 2)
        lead_by += listing.points * scored * (-1 if figure.side == side else 1)
    return lead_by


def _prospects(sketch: Sketch, side: int, forces: float, later: float | None) -> float:
    """From -1 for a lost battle to 1 for a won one. With no `later` turn played, it is judged as it stands."""
    decisive = sketch.turn >= min(FIRST_DECISIVE, sketch.survey.world.setup.scenario.rounds)
    goals = _goal_chances(sketch, side) if decisive else [[], []]
    wins = _wins(goals)
    undecided = _victory_points(sketch, side) / _DECISIVE_POINTS if _is_last(sketch) else forces / _DECISIVE_LEAD
    worth = _UNFINISHED * tanh(undecided) + _GOAL * (sum(goals[side]) - sum(goals[1 - side]))
    if later is not None:
        worth += _NEXT_TURN * (later - worth)
    return (1 - sum(wins)) * worth + wins[side] - wins[1 - side]


def _is_last(sketch: Sketch) -> bool:
    return sketch.turn >= min(FIRST_LAST, sketch.survey.world.setup.scenario.rounds)


def outlook(sketch: Sketch, side: int) -> Sliced[float]:
    """In army points. The sketch is played on to the end of its turn."""
    finish_turn(sketch)
    yield
    forces = last_forces = _forces(sketch, side)
    later = None
    if not _is_last(sketch):
        following = sketch.copy()
        following.end_turn()
        play_at_once(following)
        last_forces = _forces(following, side)
        later = _prospects(following, side, last_forces, None)
        yield
    own = (number for number, figure in enumerate(sketch.survey.figures) if figure.side == side)
    ground = sum(sketch.survey.pull(number, sketch.at[number], sketch.turn) for number in own)
    material = forces + _NEXT_TURN * (last_forces - forces)
    return material / 2 + _STAKE * _prospects(sketch, side, forces, later) + _GROUND * ground
