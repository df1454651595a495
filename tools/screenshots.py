"""Make the pictures in docs/images by working the window: `python tools/screenshots.py [NAME ...]`."""

import argparse
import io
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pygame

from game import catalog
from game.bots.players import HUMAN, decide
from game.engine.answers import Spot
from game.engine.battle import Battle
from game.engine.components import Clock, Name, Placement
from game.engine.decisions import Place
from game.engine.views import Forecast
from game.geometry.plane import Point
from game.ui.app import App
from game.ui.battle.screen import BattleScreen
from game.ui.newbattle.picker import usual_bot
from game.ui.table.screen import TableScreen

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "images"
SCENARIO, TURN = "titans-host", 2
LARGEST = 600_000  # bytes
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


def battle() -> None:
    """Bots play until Blue has a template to aim, and the window is asked to aim it."""
    for seed in range(1, 1 + SEEDS_TRIED):
        game = catalog.open_battle(SCENARIO, seed)
        if shot := find_shot(game.battle, TURN):
            break
    else:
        raise SystemExit(f"Blue aims no template in {SEEDS_TRIED} battles of {SCENARIO}.")
    app = App(game, (HUMAN, HUMAN))
    settle(app)
    screen = app.screen
    assert isinstance(screen, BattleScreen) and screen.control.tool
    screen.control.tool.settings.update(shot.settings)
    at = shot.at or game.battle.world.get(shot.piece or "", Placement).at
    app.handle(pygame.Event(pygame.MOUSEMOTION, pos=screen.viewer.camera.to_screen(at)))
    settle(app)


class Arranger:
    """The coverage table, with the two Warlords walked into range of each other."""

    def __init__(self) -> None:
        table, self.app = catalog.open_table(SCENARIO), App()
        named = {table.world.get(piece, Name).text: piece for piece in table.world.having(Name, Placement)}
        self.own, self.enemy = (24.0, 37.0), (68.0, 30.0)
        table.move(named["Wrath Eternal"], self.own)
        table.twist(named["Wrath Eternal"], -15)
        table.move(named["Oathbreaker"], self.enemy)
        table.adjust(named["Oathbreaker"], "shields", "2")
        self.app.open_table(table)
        self.point((0, 0))

    def point(self, at: Point | str) -> Point:
        """At a spot on the table, or at a widget by its name."""
        app = self.app
        assert isinstance(app.screen, TableScreen)
        if isinstance(at, str):
            pixel: Point = app.ui.pixels(next(spot.box for spot in app.ui.hotspots if spot.name == at)).center
        else:
            pixel = app.screen.viewer.camera.to_screen(at)
        app.handle(pygame.Event(pygame.MOUSEMOTION, pos=pixel))
        settle(app)
        return pixel

    def click(self, *targets: Point | str) -> None:
        for target in targets:
            pixel = self.point(target)
            for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                self.app.handle(pygame.Event(kind, pos=pixel, button=pygame.BUTTON_LEFT))
            settle(self.app)
            self.app.frame(1)


def arcs() -> None:
    table = Arranger()
    table.click(table.own, "Pin", "Odds")
    table.point((5, 60))


def threat() -> None:
    table = Arranger()
    table.click("Threat", "Pin", "Probe", (45, 47))


def scatter() -> None:
    table = Arranger()
    table.click("Scatter", "Best aim")
    table.point((5, 60))


PICTURES = {"battle": battle, "table-arcs": arcs, "table-threat": threat, "table-scatter": scatter}


def encoded(surface: pygame.Surface) -> bytes:
    """The ground's grain makes a large PNG. Rounding off each colour's last bits hardly shows, and shrinks it."""
    for mask in (0xFC, 0xF8):
        pygame.surfarray.pixels3d(surface)[:] &= mask
        file = io.BytesIO()
        pygame.image.save(surface, file, "picture.png")
        if file.tell() < LARGEST:
            return file.getvalue()
    raise SystemExit(f"A picture takes {file.tell():,} bytes, and may take {LARGEST:,}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(PICTURES)}")
    parser.add_argument("--folder", type=Path, default=FOLDER)
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - PICTURES.keys():
        parser.error(f"there is no picture called {min(unknown)}")
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.init()
    surface = pygame.display.set_mode(SIZE)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as home:
        os.environ["TITANFIELD_HOME"] = home  # the autosave must not become the player's Continue
        for name in arguments.names or PICTURES:
            PICTURES[name]()
            path = arguments.folder / f"{name}.png"
            print(f"{path}: {path.write_bytes(encoded(surface)) // 1000} KB")


if __name__ == "__main__":
    main()
