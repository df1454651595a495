"""Who lies under a template, and where it may come down."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from msgspec import Struct

from game.coverage.maps import HeatMap
from game.coverage.units import unit_name
from game.coverage.wording import TOOLS_RULE, percent
from game.coverage.work import Work
from game.dice.odds import endings
from game.engine.components import base_of, name_of, side_of
from game.engine.decisions import Refusal
from game.engine.hooks.coverage import Aim, Caught, Gun, Landing
from game.engine.overlays import Outline, Overlay, Tag
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDE_NAMES, SIDES
from game.engine.views import Line
from game.engine.world import World
from game.geometry.grids import Grid, inside
from game.geometry.plane import Point, step
from game.geometry.shapes import Shape
from game.geometry.templates import Template

_LANDINGS_A_SLICE = 15
_MOST_TAGS = 12


class Laid(Struct, frozen=True):
    """`counts[side]` is how many of that side's models are fully, and how many partly, under the template."""

    caught: dict[str, Caught]
    counts: tuple[tuple[int, int], ...]
    lines: tuple[Line, ...]
    overlays: tuple[Overlay, ...]


class Scatter(Struct, frozen=True):
    density: HeatMap  # the chance that the template's centre lands in each cell
    cover: HeatMap  # the chance that the template lies over each cell's centre
    events: dict[str, float]  # "On target", "Dud", "Misfire"
    hits: dict[str, float]  # each model's chance to be hit
    exact: bool
    final: bool
    lines: tuple[Line, ...]
    overlays: tuple[Overlay, ...]


def lay(ruleset: RuleSet, world: World, template: Template, at: Point, heading: float = 0) -> Laid:
    shapes = template.cluster(at, heading)
    caught = _caught(ruleset, world, _bases(ruleset, world), shapes)
    overlays: list[Overlay] = [Outline("template", shape) for shape in shapes]
    counts, lines = [], []
    for side in SIDES:
        own = [it.under for piece, it in caught.items() if side_of(world, piece) == side]
        counts.append((own.count("full"), own.count("partial")))
        lines.append(Line(SIDE_NAMES[side], f"{counts[side][0]} fully under, {counts[side][1]} partly"))
    for piece, it in caught.items():
        marked = [(part.shape, part.chance) for part in it.parts] or [(base_of(world, piece), it.chance)]
        overlays += [Outline("hit" if chance == 1 else "partial", shape) for shape, chance in marked]
        lines += [Line(f"{name_of(world, piece)}: {part.name}", percent(part.chance)) for part in it.parts]
    if caught:
        full, partly = map(sum, zip(*counts, strict=True))
        top = min(shape.bounds()[1] for shape in shapes)
        overlays.append(Tag("template", (shapes[0].at[0], top - ruleset.inch), f"{full} under, {partly} partly"))
    return Laid(caught, tuple(counts), tuple(lines), tuple(overlays))


def _bases(ruleset: RuleSet, world: World) -> dict[str, Shape]:
    return {piece: base_of(world, piece) for piece in ruleset.coverage.models(world)}


def _caught(
    ruleset: RuleSet, world: World, bases: Mapping[str, Shape], shapes: Sequence[Shape], aim: Aim | None = None
) -> dict[str, Caught]:
    touched = [piece for piece, base in bases.items() if any(map(base.touches, shapes))]
    return {piece: ruleset.coverage.caught(world, piece, shapes, aim) for piece in touched}


def scatter(ruleset: RuleSet, world: World, gun: Gun, aim: Aim) -> Work[Scatter | Refusal]:
    """One shot of a gun with a template, its roll to hit included."""
    if gun.template is None:
        yield Refusal(TOOLS_RULE, f"{gun.name} has no template.")
        return
    rule = ruleset.coverage.landing(world, gun, aim)
    if isinstance(rule, Refusal):
        yield rule
        return
    odds = yield from endings(rule)
    landings = odds.stages[-1]
    grid = Grid.over(world.setup.scenario.table.size, ruleset.inch / 4)
    density, cover, hits = grid.zeros(), grid.zeros(), dict[str, float]()
    bases = _bases(ruleset, world)
    spots = np.array([(*base.at, base.radius) for base in bases.values()]).reshape(-1, 3)
    pieces = list(bases)
    events = {event: chance for event, chance in odds.of(lambda landing: landing.event).items() if event}
    for number, (landing, chance) in enumerate(landings.items()):
        near: set[int] = set()
        for shape in landing.shapes:
            gaps = np.hypot(spots[:, 0] - shape.at[0], spots[:, 1] - shape.at[1]) - spots[:, 2]
            near.update(np.flatnonzero(gaps <= shape.radius + grid.cell).tolist())
        within = {pieces[index]: bases[pieces[index]] for index in sorted(near) if pieces[index] != landing.spares}
        for piece, caught in _caught(ruleset, world, within, landing.shapes, aim).items():
            hits[piece] = hits.get(piece, 0) + chance * caught.chance
        if landing.shapes:
            first = landing.shapes[0]
            window, xs, ys = grid.around(
                first.at, max(first.distance_to(it.at) + it.radius for it in landing.shapes) + first.radius
            )
            cover[window] += chance * np.logical_or.reduce([inside(shape, xs, ys) for shape in landing.shapes])
            if index := grid.index(first.at):
                density[index] += chance
        if number % _LANDINGS_A_SLICE == 0:
            yield None
    hits = {piece: chance for piece, chance in sorted(hits.items(), key=lambda pair: -pair[1]) if chance}
    yield Scatter(
        HeatMap(f"Where {gun.name} lands", "chance", grid, density, odds.exact),
        HeatMap(f"Ground under {gun.name}", "chance", grid, cover, odds.exact),
        events,
        hits,
        odds.exact,
        True,
        tuple(_scatter_lines(world, gun, events, hits, odds.exact)),
        tuple(_scatter_marks(world, gun, max(landings, key=lambda it: (bool(it.shapes), landings[it])), hits)),
    )


def _scatter_lines(
    world: World, gun: Gun, events: Mapping[str, float], hits: Mapping[str, float], exact: bool
) -> Iterator[Line]:
    yield from (Line(event, percent(events[event], exact)) for event in sorted(events, key=lambda it: -events[it]))
    units: dict[tuple[bool, str], list[float]] = {}
    for piece, chance in hits.items():
        is_friend = side_of(world, piece) == side_of(world, gun.piece)
        units.setdefault((is_friend, unit_name(world, piece)), []).append(chance)
    for (is_friend, name), chances in sorted(units.items(), key=lambda unit: unit[0][0]):
        value = percent(chances[0], exact) if len(chances) == 1 else f"{sum(chances):.1f} models"
        yield Line(f"Hits {name}" + " (own side)" * is_friend, value)


def _scatter_marks(world: World, gun: Gun, likeliest: Landing, hits: Mapping[str, float]) -> Iterator[Overlay]:
    yield from (Outline("template", shape) for shape in likeliest.shapes)
    for rank, (piece, chance) in enumerate(hits.items()):
        base, is_friend = base_of(world, piece), side_of(world, piece) == side_of(world, gun.piece)
        yield Outline("fault" if is_friend else "hit" if chance >= 0.5 else "partial", base)
        if rank < _MOST_TAGS:
            yield Tag("fault" if is_friend else "scatter", step(base.at, -90, base.radius), percent(chance))
