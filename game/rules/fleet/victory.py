"""Victory points, and the end of the battle."""

from game.engine.components import Clock, Outcome, Score, groups_of, name_of, side_of
from game.engine.events import Note
from game.engine.setup import SIDE_NAMES, SIDES
from game.engine.turns import EachOnce, Procedure, System
from game.engine.world import BATTLE, World, derived
from game.rules.common.wording import counted
from game.rules.fleet.components import Lost
from game.rules.fleet.ships import afloat, crippled, mission_of, profile_of

RULE = "fleet.victory"
CRIPPLED_SHARE, DISENGAGED_SHARE = 0.25, 0.5


def score_loss(world: World, ship: str) -> Procedure:
    how, side, name = world.get(ship, Lost).how, side_of(world, ship), name_of(world, ship)
    points = profile_of(world, ship).points
    if how == "delivered":
        yield from _award(world, side, mission_of(world).convoy_points, f"bringing {name} through")
    elif how == "disengaged":
        yield from _award(world, 1 - side, int(points * DISENGAGED_SHARE), f"driving off {name}")
    else:
        yield from _award(world, 1 - side, points, name)


def _award(world: World, side: int, points: int, why: str) -> Procedure:
    score = list(world.the(Score).points)
    score[side] += points
    world.set(BATTLE, Score((score[0], score[1])))
    yield Note(RULE, f"{SIDE_NAMES[side]} scores {counted(points, 'point')} for {why}", side=side)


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
                    yield from _award(
                        world, side_of(world, ship), mission_of(world).convoy_points, name_of(world, ship)
                    )
        if len(beaten) == 1 and not mission_of(world).convoy_edge:
            yield from _end(world, Outcome(1 - beaten[0], f"{SIDE_NAMES[beaten[0]]} has no ships left"))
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
            yield from _award(world, 1 - side_of(world, ship), points, f"crippling {name_of(world, ship)}")
    blue, orange = world.the(Score).points
    reason = f"{occasion} with {max(blue, orange)} victory points to {min(blue, orange)}"
    yield from _end(world, Outcome(None if blue == orange else int(orange > blue), reason))


def _end(world: World, outcome: Outcome) -> Procedure:
    world.set(BATTLE, outcome)
    verdict = "A draw" if outcome.winner is None else f"{SIDE_NAMES[outcome.winner]} wins"
    yield Note(RULE, f"{verdict}. {outcome.reason}", "phase", side=outcome.winner)
