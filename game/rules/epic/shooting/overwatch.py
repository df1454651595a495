"""Fire at an enemy that has just moved."""

from game.engine.answers import Spot
from game.engine.components import side_of
from game.engine.decisions import Refusal
from game.engine.turns import Procedure
from game.engine.world import World
from game.rules.epic.components import Order, Overwatch
from game.rules.epic.shooting.targeting import Shoot
from game.rules.epic.shooting.volleys import fire, silenced
from game.rules.epic.units import order_of, standing


def offer_overwatch(world: World, mover: str) -> Procedure:
    for watcher in world.having(Overwatch):
        ready = world.has(watcher, Overwatch) and standing(world, watcher) and not silenced(world, watcher)
        if not ready or side_of(world, watcher) == side_of(world, mover) or not standing(world, mover):
            continue
        decision = Shoot(world, [watcher], "overwatch", only=mover)
        answer = yield from decision
        if isinstance(answer, Spot):
            volley = decision.volley(answer)
            assert not isinstance(volley, Refusal)
            world.drop(watcher, Overwatch)
            if not order_of(world, watcher):
                world.set(watcher, Order("spent"))
            yield from fire(world, volley)
