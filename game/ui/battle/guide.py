"""What turns a battle into an exercise."""

from typing import TYPE_CHECKING

from pygame import FRect

from game.engine.answers import Answer
from game.engine.battle import Battle
from game.engine.decisions import Refusal
from game.ui.kit.painter import Painter

if TYPE_CHECKING:
    from game.ui.battle.control import Control


class Guide:
    """A guided battle is not autosaved, and its guide says how it ends."""

    def __init__(self, battle: Battle) -> None:
        self.battle = battle

    @property
    def halted(self) -> bool:
        """Whether the bots must wait."""
        return False

    @property
    def busy(self) -> bool:
        return False

    def refuse(self, answer: Answer) -> Refusal | None:
        """Its objection to a human's answer that the rules allow."""
        return None

    def answer(self, answer: Answer, reason: str) -> None:
        self.battle.answer(answer, reason)

    def update(self, control: "Control") -> None:
        """Once a frame."""

    def draw(self, ui: Painter, board: FRect, control: "Control") -> FRect:
        """Gives the room that it leaves for the board."""
        return board
