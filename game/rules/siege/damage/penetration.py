"""The dice that are thrown against armour, a volley's at a time."""

from collections import defaultdict
from collections.abc import Mapping

from game.dice.rolls import Faces, Modifier, Roll


class Penetration(Roll[tuple[int, int]], frozen=True):
    """Of `count` D6, how many equal `need` and how many beat it. With `gauss` a 6 always glances at least."""

    need: int
    count: int
    modifiers: tuple[Modifier, ...] = ()
    gauss: bool = False

    def sides(self) -> Faces:
        return (6,) * self.count

    def read(self, faces: Faces) -> tuple[int, int]:
        return faces.count(min(self.need, 6) if self.gauss else self.need), sum(face > self.need for face in faces)

    def outcomes(self) -> Mapping[tuple[int, int], float]:
        chances = {(0, 0): 1.0}
        for _ in range(self.count):
            before, chances = chances, defaultdict(float)
            for (glances, penetrations), chance in before.items():
                for glance, penetration in (self.read((face,)) for face in range(1, 7)):
                    chances[glances + glance, penetrations + penetration] += chance / 6
        return dict(chances)


class AgainstShields(Roll[tuple[int, int]], frozen=True):
    """`count` D6 read in order, each `need` or more dropping one of the `shields`.

    Gives the shields that fall, and the hits that come after the last of them and so have yet to strike anything.
    """

    need: int
    count: int
    shields: int
    modifiers: tuple[Modifier, ...] = ()

    def sides(self) -> Faces:
        return (6,) * self.count

    def read(self, faces: Faces) -> tuple[int, int]:
        state = (0, 0)
        for face in faces:
            state = self._after(state, face)
        return state

    def outcomes(self) -> Mapping[tuple[int, int], float]:
        chances = {(0, 0): 1.0}
        for _ in range(self.count):
            before, chances = chances, defaultdict(float)
            for state, chance in before.items():
                for face in range(1, 7):
                    chances[self._after(state, face)] += chance / 6
        return dict(chances)

    def _after(self, state: tuple[int, int], face: int) -> tuple[int, int]:
        fallen, through = state
        return (fallen, through + 1) if fallen == self.shields else (fallen + (face >= self.need), 0)
