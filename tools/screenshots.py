"""Make docs/images/battle.png: bots play until Blue has a template to aim, and the window is asked to aim it."""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pygame

from game import catalog
from game.bots.players import HUMAN, decide
from game.engine.answers import Spot
from game.engine.battle import Battle
from game.engine.components import Clock, Placement
from game.engine.decisions import Place
from game.engine.views import Forecast
from game.ui.app import App
from game.ui.battle.screen import BattleScreen
from game.ui.screens.picker import usual_bot

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "battle.png"
SIZE = (1600, 900)
SEEDS_TRIED = 20


def single_weapon_shots(decision: Place) -> list[Spot]:
    targets = dict.fromkeys(spot.piece for spot in decision.candidates() if isinstance(spot, Spot))
    settings = [{dial.id: option.id} for dial in decision.dials[:1] for option in dial.options[1:]]
    shots = (Spot(piece=target, settings=setting) for target in targets for setting in settings)
    return [shot for shot in shots if decision.check(shot) is None]


def is_varied(forecast: Forecast | None) -> bool:
    chart = next(filter(None, forecast.work()), None) if forecast else None
    return chart is not None and sum(bar.chance > 0.02 for bar in chart.bars) >= 4


def find_shot(battle: Battle, turn: int) -> Spot | None:
    """Play on to Blue's first shot, in or after this turn, that can scatter with dice fresh in the log."""
    while decision := battle.decision:
        if isinstance(decision, Place) and decision.player == 0 and battle.world.the(Clock).round >= turn:
            for shot in single_weapon_shots(decision):
                preview = decision.preview(shot)
                scatters = any(getattr(overlay, "ink", "") == "scatter" for overlay in preview.overlays)
                fresh_dice = sum(bool(event.dice) for event in battle.history.events[-10:]) >= 3
                if scatters and fresh_dice and preview.total and is_varied(preview.forecast):
                    return shot
        battle.answer(decide(battle, usual_bot(battle.ruleset)))
    return None


def settle(app: App) -> None:
    while not app.idle:
        app.frame(0.1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="titans-host")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--turn", type=int, default=2)
    parser.add_argument("--output", type=Path, default=PICTURE)
    arguments = parser.parse_args()

    for seed in range(arguments.seed, arguments.seed + SEEDS_TRIED):
        game = catalog.open_battle(arguments.scenario, seed)
        if shot := find_shot(game.battle, arguments.turn):
            break
    else:
        raise SystemExit(f"Blue aims no template in {SEEDS_TRIED} battles of {arguments.scenario}.")
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.init()
    surface = pygame.display.set_mode(SIZE)
    with TemporaryDirectory() as home:
        os.environ["TITANFIELD_HOME"] = home  # the autosave must not become the player's Continue
        app = App(game, (HUMAN, HUMAN))
        settle(app)
        screen = app.screen
        assert isinstance(screen, BattleScreen) and screen.control.tool
        screen.control.tool.settings.update(shot.settings)
        at = shot.at or game.battle.world.get(shot.piece or "", Placement).at
        app.handle(pygame.Event(pygame.MOUSEMOTION, pos=screen.viewer.camera.to_screen(at)))
        settle(app)
    # The ground's grain makes a large PNG. Rounding off each colour's last two bits does not show, and shrinks it.
    pygame.surfarray.pixels3d(surface)[:] &= 0xFC
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    pygame.image.save(surface, arguments.output)
    print(f"{arguments.output}: {arguments.output.stat().st_size // 1000} KB")


if __name__ == "__main__":
    main()
