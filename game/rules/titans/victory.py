"""Victory points, objectives and the end of the battle."""

from msgspec.structs import replace

from game.engine.components import Clock, Group, Member, Objective, Outcome, groups_of, name_of, side_of
from game.engine.setup import SIDE_NAMES, SIDES
from game.engine.turns import EachOnce, Procedure, System
from game.engine.world import World, derived
from game.geometry.shapes import Shape
from game.rules.common.scoring import award, end_battle, on_points
from game.rules.titans.army.entries import mission_of
from game.rules.titans.components import Damage, Model, Scored, Stricken, Titan, Worth
from game.rules.titans.damage.cards import WHOLE
from game.rules.titans.damage.locations import BODY, LEGS, location_points
from game.rules.titans.models import any_within, is_broken, on_table, profile_of, standing, survivors
from game.rules.titans.profiles import CardProfile, SquadProfile

RULE = "titans.victory"
POINTS_PER_VP = 100
FIRST_SCORING_TURN = 2


def strength(world: World, group: str) -> float:
    """How much of a unit is left, from 1 down to 0."""
    profile, left = profile_of(world, group), survivors(world, group)
    if isinstance(profile, SquadProfile) or not left:
        return left / len(world.get(group, Group).pieces)
    damage = world.get(group, Damage)
    if world.has(group, Titan):
        return 1 - max(damage.taken(vital) / location_points(world, group)[vital] for vital in (BODY, LEGS))
    if isinstance(profile, CardProfile):
        return 1 - damage.taken(WHOLE) / profile.damage
    return 1 / (1 + len(damage.faults) / 2)


def bounty(world: World, group: str) -> int:
    return max(1, (world.get(group, Worth).points + POINTS_PER_VP // 2) // POINTS_PER_VP)


def holder_of(world: World, area: Shape) -> int | None:
    """The only side with unbroken models touching it."""
    present = [
        side
        for side in SIDES
        if any(
            not is_broken(world, g) and any_within(world, standing(world, g), [area], 0) for g in on_table(world, side)
        )
    ]
    return present[0] if len(present) == 1 else None


@derived(Member, Scored, Model)
def _unpaid(world: World) -> list[str]:
    return [group for group in world.having(Group) if not world.has(group, Scored) and not survivors(world, group)]


class Kills(System):
    """Pays for each unit as it is wiped out, and ends the battle when a side has none left."""

    name = "kills"

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        return self._pay(world) if _unpaid(world) and not world.having(Stricken) else None

    def _pay(self, world: World) -> Procedure:
        for group in _unpaid(world):
            world.set(group, Scored())
            yield from award(world, 1 - side_of(world, group), bounty(world, group), RULE, name_of(world, group))
        alive = [side for side in SIDES if any(survivors(world, group) for group in groups_of(world, side))]
        if len(alive) < len(SIDES):
            reason = f"{SIDE_NAMES[1 - alive[0]]}'s army is destroyed" if alive else "Both armies are destroyed"
            yield from end_battle(world, Outcome(alive[0] if alive else None, reason), RULE)


class EndOfTurn(EachOnce):
    name = "end-of-turn"

    def run(self, world: World, entity: str) -> Procedure:
        turn = world.the(Clock).round
        for name, objective in world.each(Objective):
            holder = holder_of(world, objective.area)
            world.set(name, replace(objective, holder=holder))
            if holder is not None and turn >= FIRST_SCORING_TURN:
                yield from award(world, holder, mission_of(world.setup).objective_points, RULE, objective.name)
        if turn < world.setup.scenario.rounds:
            return
        for group in world.having(Group):
            if 0 < strength(world, group) <= 0.5 and (half := bounty(world, group) // 2):
                yield from award(world, 1 - side_of(world, group), half, RULE, f"crippling {name_of(world, group)}")
        yield from end_battle(world, on_points(world, "The last turn ends"), "titans.length")
