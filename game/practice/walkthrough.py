"""A pupil's way through a lesson.

The battle never leaves the script. An answer that means the scripted one is played as the scripted one, and any other
is turned down, so every attempt ends in the same win.
"""

from collections.abc import Callable
from itertools import cycle
from typing import Any

from game.dice.rolls import Faces, Roll
from game.dice.streams import SeededDice
from game.engine.answers import Answer
from game.engine.battle import Battle
from game.engine.decisions import Decision
from game.engine.hooks.deeds import Deed, ScriptError
from game.engine.hooks.lessons import Beat, Do, Lesson, Loaded, Reply, Use

PUPIL = 0


class LoadedDice:
    """A roll that the script does not care about is the same in every attempt too."""

    def __init__(self) -> None:
        self._faces: dict[str, cycle[int]] = {}
        self._others = SeededDice("lesson")

    def load(self, dice: Loaded) -> None:
        self._faces = {label: cycle(faces) for label, faces in dice.items()}

    def throw(self, roll: Roll[Any], number: int, rewinds: int) -> Faces:
        for label, faces in self._faces.items():
            if roll.label.startswith(label):
                return tuple(min(next(faces), sides) for sides in roll.sides())
        return self._others.throw(roll, number, 0)


class Walkthrough:
    """Its place in the script follows from how many answers the battle has had, so undo needs no care."""

    def __init__(self, lesson: Lesson, begin: Callable[[LoadedDice], Battle]) -> None:
        self.lesson = lesson
        self._dice = LoadedDice()
        self.battle = begin(self._dice)
        self._passed: set[int] = set()
        self._answers_before: list[int] = []
        answers = 0
        for beat in lesson.beats:
            self._answers_before.append(answers)
            answers += isinstance(beat, Do | Reply) - _undoes(beat)
        self._let_enemy_reply()

    @property
    def place(self) -> int:
        """The index of the beat in hand, or past the last of them."""
        beats = self.lesson.beats
        for index, beat in enumerate(beats):
            played = isinstance(beat, Do | Reply) and self.battle.answers > self._answers_before[index]
            if not (played or index in self._passed):
                return index
        return len(beats)

    @property
    def beat(self) -> Beat | None:
        return next(iter(self.lesson.beats[self.place :]), None)

    @property
    def next_answer(self) -> Do | None:
        """The pupil's answer to the decision in hand; None if the lesson goes back from here."""
        beats = (beat for beat in self.lesson.beats[self.place :] if isinstance(beat, Do) or _undoes(beat))
        return beat if isinstance(beat := next(beats, None), Do) else None

    @property
    def decision(self) -> Decision[Any]:
        if self.battle.decision is None:
            raise ScriptError(f"'{self.lesson.id}' has beats left, but its battle is over")
        return self.battle.decision

    def scripted(self, deed: Deed) -> Answer:
        return deed.answer(self.battle.world, self.decision)

    def accepts(self, answer: Answer) -> bool:
        beat = self.beat
        return isinstance(beat, Do) and beat.deed.is_meant_by(answer, self.battle.world, self.decision)

    def advance(self) -> None:
        """Play the beat in hand, and the enemy's replies to it."""
        place, beat = self.place, self.beat
        if isinstance(beat, Do):
            self._play(beat, PUPIL)
        elif beat and _undoes(beat):
            self.battle.undo(PUPIL)
            self._passed |= {place - 1, place}
        else:
            self._passed.add(place)
        self._let_enemy_reply()

    def notice_undo(self, place: int) -> None:
        """The pupil has undone an answer, with this beat in hand."""
        if place < len(self.lesson.beats) and _undoes(self.lesson.beats[place]):
            self._passed |= {place - 1, place}

    def _let_enemy_reply(self) -> None:
        while isinstance(beat := self.beat, Reply):
            self._play(beat, 1 - PUPIL)

    def _play(self, beat: Do | Reply, side: int) -> None:
        if self.decision.player != side:
            raise ScriptError(f"'{self.decision.prompt}' is for the other side than {beat.deed}")
        self._dice.load(beat.dice)
        self.battle.answer(self.scripted(beat.deed))


def _undoes(beat: Beat) -> bool:
    return isinstance(beat, Use) and beat.feature == "undo"
