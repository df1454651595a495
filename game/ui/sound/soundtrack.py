"""Which sounds a battle makes. It hears only the events that reach the screen, so a skip or a hurry piles up none."""

from collections.abc import Sequence

from game.engine.components import Clock
from game.engine.events import Cue, Event
from game.engine.views import PieceView
from game.geometry.plane import Point
from game.ui.battle.playback import Playback
from game.ui.board.camera import Camera
from game.ui.sound.speaker import Speaker

_WIDEST_PAN = 0.7
_OUT_OF_VIEW = 0.55
_STEP_SECONDS = 0.32
_MOST_AT_ONCE = 2
_WALKERS = ("dreadnought", "sentinel", "war-walker")
_ON_FOOT = ("stand-", "marine", "terminator", "guard", "veteran", "ork", "kommando")


class Soundtrack:
    def __init__(self, speaker: Speaker, playback: Playback, camera: Camera) -> None:
        self._speaker = speaker
        self._playback = playback
        self._camera = camera
        self._event: Event | None = None
        self._complaint: object = None
        self._round = self._round_now()
        self._walker = ""
        self._next_step = 0.0

    def follow(self, dt: float, complaint: object = None) -> None:
        if complaint and complaint is not self._complaint:
            self._speaker.play("refusal")
        self._complaint = complaint
        if (event := self._playback.playing) is not self._event:
            self._event, self._walker, self._next_step = event, "", 0
            if event:
                self._begin(event)
        self._next_step -= dt
        if self._walker and self._next_step <= 0 and (moment := self._playback.moment):
            self._next_step = _STEP_SECONDS
            for piece in moment.moved:
                if piece.id == self._walker:
                    self._play("footfall", piece.at)

    def finish(self, humans: Sequence[int]) -> None:
        """Only a player who has lost to a bot hears a defeat."""
        outcome = self._playback.battle.outcome
        winner = outcome.winner if outcome else None
        self._speaker.hush()
        self._speaker.play("draw" if winner is None else "defeat" if humans and winner not in humans else "victory")

    def _begin(self, event: Event) -> None:
        if event.tone == "phase":
            before, self._round = self._round, self._round_now()
            self._speaker.play("phase" if self._round == before else "turn")
        elif event.dice:
            self._speaker.play("dice", gain=min(0.6 + 0.1 * len(event.dice), 1))
        kinds: dict[str, Cue] = {cue.effect: cue for cue in event.cues if cue.points}
        glide = kinds.pop("glide", None)
        for name, cue in list(kinds.items())[:_MOST_AT_ONCE]:
            self._play(name, cue.points[0])
        if glide and not kinds:
            for piece in self._playback.scene.pieces:
                if piece.id == glide.piece and not piece.wreck:
                    if (gait := gait_of(piece)) == "footfall":
                        self._walker = piece.id
                    else:
                        self._play(gait, piece.at)

    def _round_now(self) -> int:
        return self._playback.world.the(Clock).round

    def _play(self, name: str, at: Point) -> None:
        view, pixel = self._camera.viewport, self._camera.to_screen(at)
        across = min(max(2 * (pixel[0] - view.centerx) / max(view.width, 1), -1), 1)
        self._speaker.play(name, _WIDEST_PAN * across, 1 if view.collidepoint(pixel) else _OUT_OF_VIEW)


def gait_of(piece: PieceView) -> str:
    """The sound of its moving, going by how it is drawn."""
    arts = [sprite.art for sprite in piece.sprites]
    if piece.stand == "ring":
        return "thrust"
    if any(art.endswith("-legs") or art.startswith(_WALKERS) for art in arts):
        return "footfall"
    return "march" if any(art.startswith(_ON_FOOT) for art in arts) else "engine"
