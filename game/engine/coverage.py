"""The questions that overlays ask of a rule set. The answers come from the referee's own functions."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from msgspec import Struct

from game.engine.world import World
from game.geometry.arcs import FireZone
from game.geometry.sight import Obstacle
from game.geometry.templates import Template


class Gun(Struct, frozen=True):
    """A weapon that could fire from where its piece stands now."""

    piece: str
    id: str
    name: str
    zone: FireZone
    template: Template | None = None


class Coverage(ABC):
    @abstractmethod
    def guns(self, world: World, piece: str) -> Sequence[Gun]: ...

    @abstractmethod
    def obstacles(self, world: World, piece: str) -> Sequence[Obstacle]:
        """All that can block this piece's sight."""
