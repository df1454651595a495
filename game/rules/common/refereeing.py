"""What a referee may set in every rule set that is fought on the ground."""

from collections.abc import Iterator
from functools import partial

from game.engine.components import Terrain, solid_bases
from game.engine.hooks.drafting import DOOR, DOORWAY
from game.engine.hooks.refereeing import Referee, RulingError, Setting, flag
from game.rules.common.doors import opened


class GroundReferee(Referee):
    def battle_settings(self) -> Iterator[Setting]:
        yield from super().battle_settings()
        yield from self.doors()

    def doors(self) -> Iterator[Setting]:
        for key, door in self.opening.each(Terrain):
            if door.kind == DOOR:
                (x, y), is_open = door.shape.at, self.world.get(key, Terrain).kind == DOORWAY
                yield flag("Doors", f"Open at {x:.0f}, {y:.0f}", is_open, partial(self._swing, key, door))

    def _swing(self, key: str, door: Terrain, wide: bool) -> None:
        for piece, base in () if wide else solid_bases(self.world).items():
            if base.overlaps(door.shape):
                raise RulingError(f"{self.name(piece)} stands in that doorway.")
        self.world.set(key, opened(door) if wide else door)
