"""What the player has been shown so far. The engine runs ahead, and this follows it event by event."""

from collections.abc import Sequence

from msgspec.structs import replace

from game.engine.battle import Battle
from game.engine.components import Terrain
from game.engine.events import Event, Tone
from game.engine.views import PieceView
from game.engine.world import World
from game.ui.board.animation import TURNING_POINTS, Animation, Moment
from game.ui.board.renderer import Scene, scene_of

_PAUSES: dict[Tone, float] = {"phase": 0.5, "roll": 0.16, "action": 0.1, "reason": 0}
_PLAIN_PAUSE = 0.05
_EASY_BACKLOG = 25  # with more events than this waiting, the pauses between them shrink
_MOST_HURRY = 8


class Playback:
    """`shown` events have had their changes applied. The next one, while it plays, is already in the log."""

    def __init__(self, battle: Battle) -> None:
        self.battle = battle
        self._scene: Scene | None = None
        self.until: int | None = None  # how many events a replay wants shown; None for all of them
        self.resync()

    @property
    def backlog(self) -> int:
        return (len(self.battle.history.events) if self.until is None else self.until) - self.shown

    @property
    def logged(self) -> int:
        return self.shown + (self.playing is not None)

    @property
    def scene(self) -> Scene:
        if self._scene is None:
            self._scene = scene_of(self.battle.ruleset, self.world)
        return self._scene

    @property
    def moment(self) -> Moment | None:
        return self._animation.at(self._elapsed / self._duration) if self._animation else None

    def resync(self) -> None:
        history = self.battle.history
        self.shown = len(history.events) if self.until is None else self.until
        self.world = World(self.battle.setup, history.state(self.shown))
        self.playing: Event | None = None
        self._restores = self.battle.restores
        self._animation: Animation | None = None
        self._scene = None
        self._elapsed = self._duration = 0.0

    def seek(self, events: int) -> None:
        """Show this many, at once, and no more."""
        self.until = events
        if events > self.shown:
            self.skip()
        else:
            self.resync()

    def update(self, dt: float) -> None:
        if self._restores != self.battle.restores:
            self.resync()
        self._elapsed += dt
        while self.backlog:
            if self.playing is None:
                self._begin(self.battle.history.events[self.shown])
            if self._elapsed < self._duration:
                self._lay_rubble()
                return
            self._elapsed -= self._duration
            self._finish()
        self._elapsed = 0

    def skip(self) -> None:
        self.update(0)
        while self.backlog:
            self._finish()
        self._elapsed = 0

    def _begin(self, event: Event) -> None:
        self.playing = event
        hurry = min(max(1, self.backlog / _EASY_BACKLOG), _MOST_HURRY)
        pause = _PAUSES.get(event.tone, _PLAIN_PAUSE) if event.text else 0
        self._duration = pause if event.tone == "phase" else pause / hurry
        if event.tone == "phase" and not event.cues:
            self.world.apply(event.changes)  # the clock turns with its banner, not after it
            self._scene = None
        if event.cues:
            before = self.scene.pieces
            # A glide ends on a facing and a fall on a wreck, so the world runs ahead while the scene waits.
            after: Sequence[PieceView] = ()
            if any(cue.piece or cue.effect == "collapse" for cue in event.cues):
                self.world.apply(event.changes)
                after = self.battle.ruleset.pieces(self.world)
            animation = Animation(event.cues, before, event.side, after)
            if animation.duration:
                self._animation, self._duration = animation, animation.duration / min(hurry, 2)

    def _lay_rubble(self) -> None:
        """While the dust of a collapse hides the change."""
        collapsing = self._animation and any(cue.effect == "collapse" for cue in self._animation.cues)
        if collapsing and self._elapsed > TURNING_POINTS["collapse"] * self._duration:
            self._scene = replace(self.scene, terrain=tuple(terrain for _, terrain in self.world.each(Terrain)))

    def _finish(self) -> None:
        event = self.battle.history.events[self.shown]
        if event.changes:
            self.world.apply(event.changes)
            self._scene = None
        self.shown += 1
        self.playing = self._animation = None
