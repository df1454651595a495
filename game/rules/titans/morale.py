"""Leadership, break tests, flight, fear and terror. Only infantry have Morale: crews are immune."""

from msgspec.structs import replace

from game.dice.expressions import parse
from game.dice.rolls import Against, Modifier, Total
from game.engine.components import Group, active_side, base_of, name_of, side_of
from game.engine.decisions import Steps
from game.engine.events import Note
from game.engine.turns import EachOnce, Procedure, System
from game.engine.world import World
from game.geometry.formations import huddle
from game.geometry.plane import Point, between, distance
from game.geometry.shapes import Shape
from game.rules.common.wording import inches
from game.rules.titans.components import Afraid, Fled, Losses, Morale, Motion, Overwatch, Titan
from game.rules.titans.damage.casualties import remove_troopers
from game.rules.titans.models import (
    any_within,
    centre_of,
    enemy_bases,
    nearest_enemy,
    on_table,
    rank_of,
    squad_profile,
    standing,
    survivors,
)
from game.rules.titans.room import going, walk_to
from game.rules.titans.sight import cover_at
from game.rules.titans.terrain import HARD_COVER, SOFT_COVER, of_kind

RULE = "titans.base.morale"
TWO_D6 = parse("2D6")
COMMAND_RANGE = 12
TERROR_RANGE = 8
KNIGHT = 2
_REFUGE_RANGE = 18


def squads(world: World, side: int) -> list[str]:
    return [group for group in on_table(world, side) if world.has(group, Morale)]


def leadership(world: World, squad: str) -> tuple[int, tuple[Modifier, ...]]:
    own = best = squad_profile(world, squad).leadership
    for other in squads(world, side_of(world, squad)):
        profile = squad_profile(world, other)
        if profile.commander and profile.leadership > best and not world.get(other, Morale).broken:
            officers = [base_of(world, piece) for piece in standing(world, other)]
            best = profile.leadership if any_within(world, standing(world, squad), officers, COMMAND_RANGE) else best
    return best, (Modifier("Commander nearby", best - own, RULE),) if best > own else ()


def holds_nerve(world: World, squad: str, label: str, rule: str = RULE) -> Steps[bool]:
    value, reasons = leadership(world, squad)
    return (yield from Against(label, rule, TWO_D6, value, True, reasons))


def in_cover(world: World, squad: str) -> bool:
    pieces = standing(world, squad)
    return 2 * sum(bool(cover_at(world, base_of(world, piece).at)) for piece in pieces) >= len(pieces)


def lose_nerve(world: World, squad: str, rule: str = RULE) -> Procedure:
    morale = world.get(squad, Morale)
    if squad_profile(world, squad).marine and not (morale.shaken or morale.broken):
        world.set(squad, replace(morale, shaken=True))
        yield Note(rule, f"{name_of(world, squad)} is shaken, and will not advance", "damage")
    else:
        yield from break_and_flee(world, squad, rule)


def break_and_flee(world: World, squad: str, rule: str = RULE) -> Procedure:
    world.set(squad, replace(world.get(squad, Morale), broken=True, shaken=False))
    world.drop(squad, Overwatch)
    yield Note(rule, f"{name_of(world, squad)} breaks", "damage")
    yield from flee(world, squad)


def flee(world: World, squad: str) -> Procedure:
    pieces = standing(world, squad)
    length = yield from Total("Flee", RULE, TWO_D6)
    ground, starts = going(world, pieces, length + 2), {piece: base_of(world, piece) for piece in pieces}
    refuge, radius = _refuge(world, squad), starts[pieces[0]].radius
    spots = huddle(refuge, len(pieces), 2 * radius + 0.3, lambda spot: ground.is_free(Shape(spot, radius)))
    order = sorted(pieces, key=lambda piece: distance(starts[piece].at, refuge))
    goals = {piece: [spots[place] if place < len(spots) else refuge] for place, piece in enumerate(order)}
    walks = ground.march(starts, goals, length)
    for piece, walk in walks.items():
        world.set(piece, Motion(distance=distance(walk[0], walk[-1])))
    world.set(squad, Fled())
    yield Note(RULE, f"{name_of(world, squad)} flees {inches(length)}", cues=walk_to(world, walks))


def _refuge(world: World, squad: str) -> Point:
    """The nearest cover that is farther from the enemy, or else straight away from them."""
    here = centre_of(world, squad)
    enemy = nearest_enemy(world, squad, here)
    if enemy is None:
        return here
    covers = (terrain.shape.at for terrain in of_kind(world, *SOFT_COVER, *HARD_COVER))
    safer = [at for at in covers if distance(at, enemy.at) > max(distance(here, enemy.at) + 2, distance(at, here))]
    away = between(enemy.at, here, 1 + 12 / max(0.1, distance(here, enemy.at)))
    return min(
        (at for at in safer if distance(at, here) <= _REFUGE_RANGE), key=lambda at: distance(at, here), default=away
    )


def face_titan(world: World, squad: str, titan: str, charging: bool) -> Steps[bool]:
    """The test for charging a Titan or being charged by one. Whether the squad stands its ground."""
    if not world.has(squad, Morale) or not world.has(titan, Titan) or world.get(squad, Morale).broken:
        return True
    if rank_of(world, titan) > KNIGHT and not world.get(squad, Morale).met_terror:
        return (yield from _face_terror(world, squad, titan))
    rule = "titans.psychology.fear"
    yield Note(rule, f"{name_of(world, squad)} fears {name_of(world, titan)}", "action", side=side_of(world, squad))
    if (yield from holds_nerve(world, squad, "Fear", rule)):
        return True
    if charging:
        yield Note(rule, "It dares not charge, but may still shoot")
    else:
        # One Titan never outnumbers a squad, so fear alone never breaks it.
        world.set(squad, Afraid())
        world.drop(squad, Overwatch)
        yield Note(rule, "It fights at half WS in this round, and cannot fire on overwatch")
    return False


def _face_terror(world: World, squad: str, titan: str) -> Steps[bool]:
    rule = "titans.psychology.terror"
    world.set(squad, replace(world.get(squad, Morale), met_terror=True))
    text = f"{name_of(world, squad)} faces the terror of {name_of(world, titan)}"
    yield Note(rule, text, "action", side=side_of(world, squad))
    if (yield from holds_nerve(world, squad, "Terror", rule)):
        return True
    yield from lose_nerve(world, squad, rule)
    return False


class Terror(EachOnce):
    name = "terror"

    def run(self, world: World, entity: str) -> Procedure:
        for squad in squads(world, active_side(world)):
            for piece, base in enemy_bases(world, squad).items():
                morale = world.get(squad, Morale)
                if (
                    rank_of(world, piece) > KNIGHT
                    and not (morale.met_terror or morale.broken)
                    and any_within(world, standing(world, squad), [base], TERROR_RANGE)
                ):
                    yield from _face_terror(world, squad, piece)


class Flight(EachOnce):
    """Broken squads run on until they are in cover."""

    name = "flight"

    def run(self, world: World, entity: str) -> Procedure:
        for squad in squads(world, active_side(world)):
            if world.get(squad, Morale).broken and not world.has(squad, Fled) and not in_cover(world, squad):
                yield from flee(world, squad)


class BreakTests(System):
    """Late in each phase: a squad that has lost a quarter of its models this turn tests, once."""

    name = "break-tests"

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        for squad, losses in world.each(Losses):
            lost_a_quarter = 4 * losses.models >= losses.models + survivors(world, squad)
            if lost_a_quarter and not losses.tested and standing(world, squad) and not world.get(squad, Morale).broken:
                return self._test(world, squad, losses)
        for squad, morale in world.each(Morale):
            if morale.broken and 0 < 4 * len(standing(world, squad)) <= len(world.get(squad, Group).pieces):
                return scatter_for_good(world, squad, "is broken with a quarter or less of its models")
        return None

    def _test(self, world: World, squad: str, losses: Losses) -> Procedure:
        world.set(squad, replace(losses, tested=True))
        text = f"{name_of(world, squad)} has lost a quarter of its models this turn"
        yield Note(RULE, text, "action", side=side_of(world, squad))
        if not (yield from holds_nerve(world, squad, "Break test")):
            yield from lose_nerve(world, squad)


def scatter_for_good(world: World, squad: str, why: str) -> Procedure:
    remove_troopers(world, standing(world, squad))
    yield Note(RULE, f"{name_of(world, squad)} {why}, and leaves the battle", "kill", side=side_of(world, squad))
