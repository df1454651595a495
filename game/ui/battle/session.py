"""A battle and those who play it: bots' turns, standing answers, going back, and the autosave."""

import time
from collections.abc import Callable

from game.bots.players import HUMAN, RANDOM, Thought, for_the_log, think
from game.content.errors import ContentError
from game.coverage.ruling import Ruling
from game.dice.rolls import Faces
from game.engine.answers import Answer, Pick
from game.engine.battle import Battle
from game.engine.decisions import Choose
from game.saves import Autosave
from game.slices import Job
from game.ui.battle.guide import Guide


class Session:
    def __init__(
        self, battle: Battle, players: tuple[str, str], tell: Callable[[str], None], guide: Guide | None = None
    ) -> None:
        self.battle = battle
        self.guide = guide
        self.players = players
        self.humans = tuple(side for side, player in enumerate(players) if player == HUMAN)
        self.standing: dict[tuple[int, str], Pick] = {}  # by player and question
        self.new_dice = True  # whether a rewind past dice throws others
        self.referee_called = False  # the bots stop as soon as the referee can step in
        self._tell = tell
        self._autosave = Autosave(battle, players)
        self._autosave_failing = False
        self._thinking: Job[Thought] | None = None
        self._stand_in = False  # the bot has failed here, so this one answer is picked at random
        self._ask_anyway = False  # the player came back to this decision, so a standing answer must not take it
        self._record()

    @property
    def awaits_human(self) -> bool:
        decision = self.battle.decision
        return decision is not None and decision.player in self.humans and self._standing_answer() is None

    @property
    def awaits_machine(self) -> bool:
        return self.battle.decision is not None and not self.awaits_human and not (self.guide and self.guide.halted)

    @property
    def referee_due(self) -> bool:
        return self.referee_called and self.battle.cannot_referee() is None

    def accept(self, ruling: Ruling) -> None:
        if ruling.steps:
            ruling.hand_down()
            self._went_back()

    def answer(self, answer: Answer, reason: str = "") -> None:
        self._thinking, self._stand_in, self._ask_anyway = None, False, False
        (self.guide or self.battle).answer(answer, reason)
        self._record()

    def throw(self, faces: Faces | None) -> None:
        self.battle.throw(faces)
        self._record()

    def use_real_dice(self, on: bool) -> None:
        battle = self.battle
        battle.real_dice = on
        if battle.awaited_roll and not on:
            self.throw(None)
        elif (
            on
            and battle.history.tape
            and not battle.history.moments()
            and not any(getattr(it, "real", 0) for it in battle.history.tape)
        ):
            battle.go_to(0)  # the rolls that open a battle are the player's to make too

    def work(self, seconds: float) -> None:
        """Give bots and standing answers about this long."""
        deadline = time.perf_counter() + seconds
        while self.awaits_machine and not self.referee_due:
            if answer := self._standing_answer():
                self.answer(answer)
            elif thought := self._think():
                self.answer(thought.answer, for_the_log(self.battle, thought))
            if time.perf_counter() >= deadline:
                return

    def undoer(self) -> int | None:
        """The human who may undo now."""
        return next((side for side in self.humans if self.battle.can_undo(side)), None)

    def undo(self, times: int = 1) -> None:
        for _ in range(times):
            if (side := self.undoer()) is not None:
                self.battle.undo(side)
        self._went_back()

    def selections(self) -> list[Choose]:
        """The choices that the deciding human can still back out of, oldest first."""
        decision, chain = self.battle.decision, self.battle.selections
        if decision is None or not self.awaits_human:
            return []
        theirs = [index for index, choice in enumerate(chain) if choice.player != decision.player]
        return chain[theirs[-1] + 1 :] if theirs else chain

    @property
    def can_rewind(self) -> bool:
        solo = len(self.humans) == 1 and self.guide is None
        return solo and self.battle.last_moment(self.humans[0]) is not None

    def rewind(self) -> None:
        if self.can_rewind and (moment := self.battle.last_moment(self.humans[0])) is not None:
            self.battle.rewind(moment, self.new_dice)
            self._went_back()

    def retry(self) -> None:
        """After a fault. If it left the decision waiting, nothing needs to be taken back."""
        if not (self.battle.decision or self.battle.outcome or self.battle.awaited_roll):
            self.battle.retry()
        self._went_back()
        self._stand_in = True

    def skip(self) -> None:
        self.battle.skip()
        self._went_back()

    def _think(self) -> Thought | None:
        assert self.battle.decision is not None
        if self._thinking is None:
            level = RANDOM if self._stand_in else self.players[self.battle.decision.player]
            self._thinking = Job(think(self.battle, level))
        self._thinking.work(0)
        return self._thinking.result

    def _standing_answer(self) -> Pick | None:
        decision = self.battle.decision
        if self._ask_anyway or not isinstance(decision, Choose):
            return None
        pick = self.standing.get((decision.player, decision.question))
        return pick if pick and decision.check(pick) is None and not decision.preview(pick).warning else None

    def _went_back(self) -> None:
        self._thinking, self._ask_anyway = None, True
        self._record()

    def _record(self) -> None:
        # Loading would roll an awaited roll by itself, so the autosave stays at the decision before it.
        if self.guide or self.battle.awaited_roll:
            return
        try:
            self._autosave.update()
            self._autosave_failing = False
        except (ContentError, OSError) as error:
            if not self._autosave_failing:
                self._tell(f"The autosave failed, and the battle goes on without it. {error}")
            self._autosave_failing = True
