"""The Close combat phase by the base game's rules, and what follows any combat."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from game.engine.components import active_side, group_of, name_of, side_of
from game.engine.decisions import Choose, Option, Steps
from game.engine.events import Cue, Note
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.rules.common.wording import counted
from game.rules.titans.combat.blows import RULE, attack_dice, can_strike
from game.rules.titans.combat.duels import contest, land_blows, stance
from game.rules.titans.combat.specials import NORMAL, choose_attack, land_special
from game.rules.titans.components import Band, Fighter, Fought, Motion, Titan
from game.rules.titans.contact import contacts, foes, groups_touching, titan_foes
from game.rules.titans.damage.casualties import is_alive
from game.rules.titans.impairments import top_speed
from game.rules.titans.models import any_within, enemy_bases, has_charged, on_table, profile_of, standing
from game.rules.titans.movement.walks import close_with
from game.rules.titans.room import walk_to
from game.rules.titans.switches import CORE_MELEE

FOLLOW_UP = 2
FOLLOW, STAND = "follow-up", "stand"


class HandToHand(EachOnce):
    """Each model that has not yet fought takes on the foe who has fought least, so that extra attackers come last."""

    name = "hand-to-hand"

    def due(self, world: World) -> Iterable[str]:
        groups = {group for side in (0, 1) for group in on_table(world, side) if contacts(world, group)}
        return sorted(groups, key=lambda group: (side_of(world, group) != active_side(world), group))

    def run(self, world: World, entity: str) -> Procedure:
        announced = False
        for piece in standing(world, entity):
            if opponents := _opponents(world, piece):
                if not announced:
                    rivals = " and ".join(name_of(world, group) for group in groups_touching(world, entity))
                    yield Note(
                        RULE,
                        f"{name_of(world, entity)} fights {rivals}",
                        "action",
                        side=side_of(world, entity),
                        by=(entity, *groups_touching(world, entity)),
                    )
                announced = True
                yield from _fight(world, piece, (yield from _choose_foe(world, piece, opponents)))


def _opponents(world: World, piece: str) -> list[str]:
    """Those whom a model may take on, the likeliest first."""
    if not is_alive(world, piece) or not world.has(piece, Fighter) or world.has(piece, Fought):
        return []
    own_system = world.has(piece, Titan) and not CORE_MELEE.on(world.setup)
    if own_system and titan_foes(world, piece):
        return []
    living = [foe for foe in foes(world, piece) if is_alive(world, foe)]
    living = [foe for foe in living if world.has(foe, Fighter) or can_strike(world, piece, foe)]
    return sorted(living, key=lambda foe: (not world.has(foe, Fighter), (world.find(foe, Fought) or Fought()).times))


def _choose_foe(world: World, piece: str, opponents: Sequence[str]) -> Steps[str]:
    """The player picks between units, and the referee between the models of one squad."""
    units: dict[str, Option] = {}
    for foe in opponents:
        units.setdefault(group_of(world, foe), Option(foe, name_of(world, foe), pieces=(foe,)))
    prompt, subject = f"choose whom {name_of(world, piece)} fights first", group_of(world, piece)
    return (yield from Choose(side_of(world, piece), prompt, list(units.values()), rule=RULE, subject=subject)).option


def _fight(world: World, piece: str, foe: str) -> Procedure:
    attacks = {piece: (yield from choose_attack(world, piece, foe)), foe: NORMAL}
    if not world.has(foe, Fighter):
        world.set(piece, Fought(1))
        winner, loser, hits = piece, foe, attack_dice(world, piece) if attacks[piece] == NORMAL else 1
        yield Note("titans.base.vehicles", f"{name_of(world, foe)} cannot fight back: {counted(hits, 'hit')}")
    else:
        if not world.has(foe, Fought):
            attacks[foe] = yield from choose_attack(world, foe, piece)
        pair = ((piece, foe), (foe, piece))
        first, second = (stance(world, a, b, attacks[a] != NORMAL) for a, b in pair)
        winner, loser, hits = yield from contest(world, first, second)
    if hits and attacks[winner] != NORMAL:
        yield from land_special(world, winner, loser, attacks[winner])
    else:
        yield from land_blows(world, winner, loser, hits)


class Momentum(EachOnce):
    """A charger that has killed all its opponents keeps its speed; any other has stopped."""

    name = "momentum"

    def run(self, world: World, entity: str) -> Procedure:
        for piece in on_table(world, active_side(world)):
            if profile_of(world, piece).speeds and has_charged(world, piece):
                name, motion = name_of(world, piece), world.get(piece, Motion)
                if foes(world, piece):
                    world.set(piece, replace(motion, band=Band.HALTED))
                text = "is stopped by the combat" if foes(world, piece) else "loses none of its speed"
                yield Note("titans.melee.momentum", f"{name} {text}")


class FollowUps(EachOnce):
    """A model on foot that has killed its opponent may move 2" into contact with another."""

    name = "follow-ups"

    def due(self, world: World) -> Iterable[str]:
        victors = (piece for piece, fought in world.each(Fought) if fought.won and is_alive(world, piece))
        return dict.fromkeys(group_of(world, piece) for piece in victors)

    def run(self, world: World, entity: str) -> Procedure:
        chances = {piece: near for piece in standing(world, entity) if (near := _within_follow_up(world, piece))}
        if not chances:
            return
        name, side = name_of(world, entity), side_of(world, entity)
        options = [Option(FOLLOW, "Follow up", f'Up to {FOLLOW_UP}" into contact'), Option(STAND, "Stand")]
        choice = Choose(side, f"{name} may follow up", options, "titans.follow-up", rule=RULE, subject=entity)
        if (yield from choice).option == FOLLOW:
            # The new contacts are fought in the next round, not in this one.
            HandToHand().mark_handled(world)
            cues: list[Cue] = []
            for piece, near in chances.items():
                cues += walk_to(world, close_with(world, [piece], near, FOLLOW_UP))
            yield Note(RULE, f"{name} follows up", cues=tuple(cues), side=side)


def _within_follow_up(world: World, piece: str) -> list[str]:
    won = (world.find(piece, Fought) or Fought()).won and not foes(world, piece)
    if not (won and profile_of(world, piece).move and top_speed(world, piece) > Band.HALTED):
        return []
    enemies = enemy_bases(world, piece).items()
    return [foe for foe, base in enemies if not world.has(foe, Titan) and any_within(world, [piece], [base], FOLLOW_UP)]
