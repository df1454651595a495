"""Victory points, and the end of the battle."""

from game.engine.components import Clock, Outcome, groups_of, name_of, side_of
from game.engine.setup import SIDE_NAMES, SIDES
from game.engine.turns import EachOnce, Procedure, System
from game.engine.world import World, derived
from game.rules.common.scoring import award, end_battle, on_points
from game.rules.fleet.components import Lost
from game.rules.fleet.ships import afloat, crippled, mission_of, profile_of

RULE = "fleet.victory"
CRIPPLED_SHARE, DISENGAGED_SHARE = 0.25, 0.5


def score_loss(world: World, ship: str) -> Procedure:
    how, side, name = world.get(ship, Lost).how, side_of(world, ship), name_of(world, ship)
    points = profile_of(world, ship).points
    if how == "delivered":
        yield from award(world, side, mission_of(world).convoy_points, RULE, f"bringing {name} through")
    elif how == "disengaged":
        yield from award(world, 1 - side, int(points * DISENGAGED_SHARE), RULE, f"driving off {name}")
    else:
        yield from award(world, 1 - side, points, RULE, name)


@derived(Lost)
def _beaten(world: World) -> list[int]:
    return [side for side in SIDES if all(world.has(ship, Lost) for ship in groups_of(world, side))]


class FleetGone(System):
    name = "fleet-gone"

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        return self._finish(world) if world.having(Lost) and _beaten(world) else None

    def _finish(self, world: World) -> Procedure:
        beaten = _beaten(world)
        if mission_of(world).convoy_edge:
            for ship in afloat(world):
                if profile_of(world, ship).cargo:
                    yield from award(
                        world, side_of(world, ship), mission_of(world).convoy_points, RULE, name_of(world, ship)
                    )
        if len(beaten) == 1 and not mission_of(world).convoy_edge:
            yield from end_battle(world, Outcome(1 - beaten[0], f"{SIDE_NAMES[beaten[0]]} has no ships left"), RULE)
        else:
            yield from _count_up(world, "The fighting ends")


class LastTurn(EachOnce):
    name = "last-turn"

    def run(self, world: World, entity: str) -> Procedure:
        if world.the(Clock).round >= world.setup.scenario.rounds:
            yield from _count_up(world, "The last turn ends")


def _count_up(world: World, occasion: str) -> Procedure:
    for ship in afloat(world):
        if crippled(world, ship):
            points = int(profile_of(world, ship).points * CRIPPLED_SHARE)
            yield from award(world, 1 - side_of(world, ship), points, RULE, f"crippling {name_of(world, ship)}")
    yield from end_battle(world, on_points(world, occasion), RULE)
