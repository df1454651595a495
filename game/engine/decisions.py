"""The five kinds of decision. Window, bot and script all answer through them, and are checked alike.

A procedure asks with `answer = yield from decision`. Rule sets subclass them to add `refuse` and `preview`.
"""

import math
from collections.abc import Generator, Mapping, Sequence
from itertools import combinations, islice
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from game.engine.answers import Answer, Pick, Picks, Route, Settings, Shares, Spot
from game.engine.overlays import Overlay
from game.engine.views import Preview
from game.geometry.plane import Point

A = TypeVar("A", bound=Answer)
T = TypeVar("T")
Steps = Generator[Any, Any, T]  # a procedure: it yields rolls, notes and decisions
ANSWER_RULE = "game.answers"
_FAR = 1e5


class Refusal(Struct, frozen=True):
    rule: str
    text: str
    overlays: tuple[Overlay, ...] = ()


class Option(Struct, frozen=True):
    """One with `pieces` can also be picked by clicking any of them. One with a `refusal` is shown greyed."""

    id: str
    label: str
    detail: str = ""
    pieces: tuple[str, ...] = ()
    refusal: Refusal | None = None
    warning: str = ""


class Dial(Struct, frozen=True):
    """A setting that goes with an answer, such as the weapon to fire. Its default is the first that is not refused."""

    id: str
    label: str
    options: tuple[Option, ...]

    @property
    def default(self) -> str:
        return next(option.id for option in self.options if option.refusal is None)


class Decision(Generic[A]):
    """`subject` is the group that the decision is about. `exits` are buttons that stand in for an answer."""

    answer_type: type[A]

    def __init__(
        self,
        player: int,
        prompt: str,
        *,
        rule: str,
        hint: str = "",
        subject: str = "",
        exits: Sequence[Option] = (),
        dials: Sequence[Dial] = (),
    ) -> None:
        self.player = player
        self.prompt = prompt
        self.rule = rule
        self.hint = hint
        self.subject = subject
        self.exits = tuple(exits)
        self.dials = tuple(dials)

    def __iter__(self) -> Steps[A | Pick]:
        answer: A | Pick = yield self
        return answer

    def check(self, answer: Answer) -> Refusal | None:
        """Why the answer is not allowed, or None if it is."""
        if isinstance(answer, Pick) and (self.answer_type is not Pick or _find(self.exits, answer.option)):
            return _unavailable(self.exits, answer.option)
        if not isinstance(answer, self.answer_type):
            return Refusal(ANSWER_RULE, f"This decision takes a {self.answer_type.__name__}.")
        return self._malformed(answer) or self.refuse(answer)

    def preview(self, answer: Answer) -> Preview:
        """What the answer would do. It may be asked of a refused answer too, and it changes nothing."""
        if isinstance(answer, Pick) and (option := _find(self.exits, answer.option)):
            return Preview(warning=option.warning)
        if isinstance(answer, self.answer_type) and self._malformed(answer) is None:
            return self.foresee(answer)
        return Preview()

    def candidates(self) -> list[Answer]:
        """Some legal answers, always at least one."""
        return [*(answer for answer in self.ideas() if self.check(answer) is None), *_open_picks(self.exits)]

    def forced(self) -> Answer | None:
        """The answer, if exactly one is legal."""
        return None

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        """What to draw before any answer is in hand: a weapon's arc, a deployment zone."""
        return ()

    def setting(self, settings: Settings, dial: str) -> str:
        """A dial's option; empty if this decision has no such dial."""
        return settings.get(dial) or next((each.default for each in self.dials if each.id == dial), "")

    def refuse(self, answer: A) -> Refusal | None:
        """The rules' own objection to a well-formed answer."""
        return None

    def foresee(self, answer: A) -> Preview:
        return Preview()

    def ideas(self) -> Sequence[A]:
        """Answers that may be legal."""
        raise NotImplementedError

    def _malformed(self, answer: A) -> Refusal | None:
        raise NotImplementedError

    def _bad_settings(self, settings: Settings, *numbers: float) -> Refusal | None:
        if not all(math.isfinite(number) and abs(number) < _FAR for number in numbers):
            return Refusal(ANSWER_RULE, "Positions and facings must be ordinary numbers.")
        for name, option in settings.items():
            dial = next((dial for dial in self.dials if dial.id == name), None)
            if dial is None:
                return Refusal(ANSWER_RULE, f"This decision has no setting called '{name}'.")
            if refusal := _unavailable(dial.options, option):
                return refusal
        return None


class Choose(Decision[Pick]):
    """One of the options. One with a `question` id comes up again and again, so it may be given a standing answer."""

    answer_type = Pick

    def __init__(self, player: int, prompt: str, options: Sequence[Option], question: str = "", **common: Any) -> None:
        super().__init__(player, prompt, **common)
        self.options = tuple(options)
        self.question = question

    def ideas(self) -> Sequence[Pick]:
        return _open_picks(self.options)

    def forced(self) -> Answer | None:
        legal = self.candidates()
        return legal[0] if len(legal) == 1 else None

    def foresee(self, answer: Pick) -> Preview:
        return Preview(warning=next(option.warning for option in self.options if option.id == answer.option))

    def _malformed(self, answer: Pick) -> Refusal | None:
        return _unavailable(self.options, answer.option)


class Select(Decision[Picks]):
    """From `least` to `most` of the options, with the first `least` as the default."""

    answer_type = Picks

    def __init__(
        self, player: int, prompt: str, options: Sequence[Option], least: int, most: int, **common: Any
    ) -> None:
        super().__init__(player, prompt, **common)
        self.options = tuple(options)
        self.least = least
        self.most = most

    def ideas(self) -> Sequence[Picks]:
        ids = [pick.option for pick in _open_picks(self.options)]
        sizes = dict.fromkeys((self.least, min(self.most, len(ids))))
        return [Picks(chosen) for size in sizes for chosen in islice(combinations(ids, size), 8)]

    def forced(self) -> Answer | None:
        count = len(_open_picks(self.options))
        return self.ideas()[0] if not self.exits and (count == self.least or self.most == 0) else None

    def _malformed(self, answer: Picks) -> Refusal | None:
        if len(set(answer.options)) != len(answer.options) or not self.least <= len(answer.options) <= self.most:
            wanted = self.least if self.least == self.most else f"{self.least} to {self.most}"
            return Refusal(self.rule, f"Select {wanted}, each only once.")
        return next(filter(None, (_unavailable(self.options, option) for option in answer.options)), None)


class Allocate(Decision[Shares]):
    """Share out `total` among the options, each up to its cap if it has one. The first candidate is the default."""

    answer_type = Shares

    def __init__(
        self, player: int, prompt: str, options: Sequence[Option], total: int, caps: Mapping[str, int], **common: Any
    ) -> None:
        super().__init__(player, prompt, **common)
        self.options = tuple(options)
        self.total = total
        self.caps = {pick.option: min(total, caps.get(pick.option, total)) for pick in _open_picks(options)}

    def ideas(self) -> Sequence[Shares]:
        ids, ideas = list(self.caps), []
        for first in range(len(ids)):
            amounts: dict[str, int] = {}
            for option in ids[first:] + ids[:first]:
                if share := min(self.caps[option], self.total - sum(amounts.values())):
                    amounts[option] = share
            ideas.append(Shares(amounts))
        return ideas

    def forced(self) -> Answer | None:
        only_one = self.total in (0, sum(self.caps.values())) or sum(map(bool, self.caps.values())) == 1
        return self.ideas()[0] if only_one and not self.exits else None

    def _malformed(self, answer: Shares) -> Refusal | None:
        for option, amount in answer.amounts.items():
            if refusal := _unavailable(self.options, option):
                return refusal
            if not 0 <= amount <= self.caps[option]:
                return Refusal(self.rule, f"That share must be from 0 to {self.caps[option]}.")
        if sum(answer.amounts.values()) != self.total:
            return Refusal(self.rule, f"The shares must add up to {self.total}.")
        return None


class Place(Decision[Spot]):
    """Point at something: a `target` (a piece, or a template's spot), a `facing`, or a `position` with its facing."""

    answer_type = Spot
    mode: Literal["target", "facing", "position"] = "target"

    def aim(self, cursor: Point, piece: str | None, facing: float | None, settings: Settings) -> Spot | None:
        """The answer that a click means, snapped as the rules see fit; None if it means nothing.

        `piece` is the one under the cursor, and `facing` is one that the player has set by hand.
        """
        raise NotImplementedError

    def _malformed(self, answer: Spot) -> Refusal | None:
        return self._bad_settings(answer.settings, *(answer.at or ()), answer.facing or 0)


class Path(Decision[Route]):
    """Move the subject. If it is `nudgeable`, the ghosts in its preview may be dragged one by one."""

    answer_type = Route
    nudgeable = False

    def plot(self, waypoints: Sequence[Point], facing: float | None, settings: Settings) -> Route:
        """The route that the player means: found round obstacles, and snapped to contact or to full distance."""
        raise NotImplementedError

    def _malformed(self, answer: Route) -> Refusal | None:
        numbers = [number for point in (*answer.points, *answer.nudges.values()) for number in point]
        return self._bad_settings(answer.settings, *numbers, answer.facing or 0)


def _find(options: Sequence[Option], option_id: str) -> Option | None:
    return next((option for option in options if option.id == option_id), None)


def _unavailable(options: Sequence[Option], option_id: str) -> Refusal | None:
    option = _find(options, option_id)
    return option.refusal if option else Refusal(ANSWER_RULE, f"'{option_id}' is not on offer here.")


def _open_picks(options: Sequence[Option]) -> list[Pick]:
    return [Pick(option.id) for option in options if option.refusal is None]
