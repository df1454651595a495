"""This rule set's answers to the overlays' questions."""

from collections.abc import Sequence

from game.engine.coverage import Coverage, Gun
from game.engine.world import World
from game.geometry.sight import Obstacle
from game.rules.titans.shooting.barrels import barrels, broken_down
from game.rules.titans.sight import obstacles


class TitansCoverage(Coverage):
    def guns(self, world: World, piece: str) -> Sequence[Gun]:
        working = (gun for gun in barrels(world, piece) if broken_down(world, gun) is None)
        return [Gun(piece, gun.battery, gun.label, gun.zone, gun.weapon.template) for gun in working]

    def obstacles(self, world: World, piece: str) -> Sequence[Obstacle]:
        return obstacles(world, piece)
