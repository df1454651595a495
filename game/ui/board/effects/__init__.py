"""Shots, bursts and falls. Each is a function of its cue and progress alone."""

from collections.abc import Callable

from pygame import Surface

from game.engine.events import Effect
from game.ui.board.animation import Moment
from game.ui.board.camera import Camera
from game.ui.board.effects import bursts, falls, shots
from game.ui.board.effects.stage import Stage

_PAINTERS: dict[Effect, Callable[[Stage, float], None]] = {
    "beam": shots.beam,
    "lance": shots.lance,
    "plasma": shots.plasma,
    "melta": shots.melta,
    "bullets": shots.bullets,
    "gatling": shots.gatling,
    "shell": shots.shell,
    "missile": shots.missile,
    "flame": shots.flame,
    "broadside": shots.broadside,
    "torpedo": shots.torpedo,
    "scatter": bursts.scatter,
    "blast": bursts.blast,
    "shield": bursts.shield,
    "shield-fall": bursts.shield_fall,
    "hit": bursts.hit,
    "strike": bursts.strike,
    "stomp": bursts.stomp,
    "explode": bursts.explode,
    "topple": falls.topple,
    "meltdown": falls.meltdown,
    "break-up": falls.break_up,
    "collapse": falls.collapse,
}


def draw_effects(surface: Surface, camera: Camera, moment: Moment) -> None:
    falling = {piece.id: piece for piece in moment.falling}
    for cue, progress in moment.effects:
        _PAINTERS[cue.effect](Stage(surface, camera, cue, moment.side, falling.get(cue.piece)), progress)
