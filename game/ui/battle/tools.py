"""A tool turns the player's clicks and keys into an answer to one decision. Each kind of decision has its own."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from game.engine.answers import Answer, Pick, Settings
from game.engine.decisions import Decision, Dial, Option, Refusal
from game.engine.overlays import Overlay
from game.engine.views import Preview
from game.engine.world import World
from game.geometry.plane import Point
from game.ui.viewing.pointing import Drag, Pointer

D = TypeVar("D", bound=Decision[Any])
_ROOM_FOR_EXITS = 34  # characters


class Tool(Generic[D]):
    """It holds a `draft` answer, which is judged and previewed at most once a frame, however often it changes."""

    instructions = ""  # which click or key does it
    commit_label = ""  # the button that submits the draft, if a click on the board does not

    def __init__(self, decision: D, world: World, submit: Callable[[Answer], None]) -> None:
        self.decision = decision
        self.world = world
        self.submit = submit
        self.settings: Settings = {}
        self.row = 0  # of choices, that has the number keys
        self.draft: Answer | None = None
        self.proposal: Answer | None = None  # a hint's answer, which stands in for the player's own
        self.refusal: Refusal | None = None
        self.preview = Preview()
        self._stale = True
        self._guides: dict[tuple[tuple[str, str], ...], tuple[Overlay, ...]] = {}

    @property
    def main_exits(self) -> tuple[Option, ...]:
        """Those that the prompt bar has room for. The rest join the choices above it."""
        exits = self.decision.exits
        return exits if sum(len(option.label) + 4 for option in exits) <= _ROOM_FOR_EXITS else exits[:1]

    def compose(self) -> Answer | None:
        """The answer that the player's input so far amounts to."""
        raise NotImplementedError

    def changed(self) -> None:
        self._stale = True

    def propose(self, answer: Answer | None) -> None:
        self.proposal = answer
        if answer:
            self.settings = dict(getattr(answer, "settings", {}))
        self.changed()

    def refresh(self) -> None:
        if not self._stale:
            return
        self._stale = False
        draft = self.proposal or self.compose()
        if draft is None:
            self.refusal, self.preview = None, Preview()
        elif draft != self.draft:
            self.refusal, self.preview = self.decision.check(draft), self.decision.preview(draft)
        self.draft = draft

    def commit(self) -> None:
        self.refresh()
        if self.draft is not None:
            self.submit(self.draft)

    def take(self, option: Option) -> None:
        """Pick an exit, or one of a Choose's options."""
        self.submit(Pick(option.id))

    def consider_exit(self, option: Option) -> None:
        """Preview it, unless that would hide an answer that the player has begun."""
        self.refresh()
        if self.draft is None:
            self.preview = Preview() if option.refusal else self.decision.preview(Pick(option.id))

    def overlays(self) -> tuple[Overlay, ...]:
        key = tuple(sorted(self.settings.items()))
        if key not in self._guides:
            self._guides[key] = self.decision.guides(dict(self.settings))
        return *self._guides[key], *self.preview.overlays, *(self.refusal.overlays if self.refusal else ())

    def setting(self, dial: Dial) -> str:
        return self.decision.setting(self.settings, dial.id)

    def turn_dial(self, dial: Dial, option: Option) -> None:
        self.settings[dial.id] = option.id
        self.propose(None)

    def cycle_dial(self, dial: Dial, step: int) -> None:
        open_options = [option for option in dial.options if option.refusal is None]
        index = [option.id for option in open_options].index(self.setting(dial))
        self.turn_dial(dial, open_options[(index + step) % len(open_options)])

    def ready(self) -> frozenset[str]:
        """The pieces that a click would pick."""
        return frozenset()

    def chosen(self) -> frozenset[str]:
        return frozenset()

    def handle(self) -> tuple[Point, Point] | None:
        """The ghost's centre and the knob that turns it."""
        return None

    def hover(self, pointer: Pointer | None) -> None:
        """None means that the cursor has left the board."""

    def holds(self, pointer: Pointer) -> bool:
        """Whether something of the tool's own lies over any piece here."""
        return False

    def grab(self, pointer: Pointer) -> Drag | None:
        """What a drag from here would do; None leaves it to pan the board."""
        return None

    def click(self, pointer: Pointer) -> None:
        """A press and release on the board with no drag between."""

    def look_away(self) -> None:
        """Forget what has been pointed at."""

    def clear(self) -> bool:
        """Take back the last of the input. False if there was none."""
        return False
