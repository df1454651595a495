"""The hint: what the best bot would do in the player's place, shown as the player's own draft."""

from typing import Any

from pygame import FRect

from game.engine.battle import Battle
from game.practice.advice import Advice, advise
from game.slices import Job
from game.ui.battle.cards import advice_card
from game.ui.battle.tools import Tool
from game.ui.input.bindings import key_of
from game.ui.kit.painter import Action, Painter
from game.ui.kit.type import BODY, STRONG
from game.ui.theme import REASON

_SLICE = 0.025  # seconds of each frame


class Hints:
    """A hint belongs to one decision, and goes with it."""

    def __init__(self, battle: Battle) -> None:
        self.battle = battle
        self.given = 0
        self._tool: Tool[Any] | None = None
        self._job: Job[Advice] | None = None

    @property
    def open(self) -> bool:
        return self._job is not None

    @property
    def busy(self) -> bool:
        return self._job is not None and not self._job.done

    @property
    def advice(self) -> Advice | None:
        return self._job.result if self._job else None

    def ask(self, tool: Tool[Any]) -> None:
        self._tool, self._job = tool, Job(advise(self.battle))
        self.given += 1

    def close(self) -> None:
        if self._tool:
            self._tool.propose(None)
        self._tool = self._job = None

    def work(self) -> None:
        if self._tool and self._job and not self._job.done:
            self._job.work(_SLICE)
            if self._job.result:
                self._tool.propose(self._job.result.answer)
        elif self._tool and self._tool.proposal is None:
            self.close()  # the player has begun an answer of their own

    def draw(self, ui: Painter, panel: FRect, play: Action) -> FRect:
        """Gives what it leaves of the panel."""
        if not self.open:
            return panel
        advice = self.advice
        words = [(advice.words, STRONG), (advice.reason, BODY)] if advice else [("Thinking…", BODY)]
        buttons = ("Play it", key_of("confirm"), play if advice else None), ("Close", key_of("back"), self.close)
        return advice_card(ui, panel, "Hint", REASON, words, buttons)
