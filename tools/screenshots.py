"""Take every screen and dialog at 1280x720, 1920x1080 and 3840x2160, and report text that overlaps or is cut.

With --manual it makes the pictures in docs/images instead.
"""

import argparse
import io
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from unittest.mock import patch

import pygame
from pygame import FRect
from sandbox import sandbox
from tour import STOPS, StuckError, Visitor, layer_names, name_of

from game import catalog
from game.bots.players import HUMAN, decide, usual_bot
from game.content.paths import user_dir
from game.engine.answers import Spot
from game.engine.battle import Battle
from game.engine.components import Clock, Name, Placement
from game.engine.decisions import Place
from game.engine.views import Forecast
from game.ui.kit.painter import Align, Painter
from game.ui.kit.popups import Field
from game.ui.kit.type import ELLIPSIS, Style
from tests.ui.player import Player

SIZES = (1280, 720), (1920, 1080), (3840, 2160)
MANUAL = Path(__file__).resolve().parents[1] / "docs" / "images"
MANUAL_SIZE = (1600, 900)
LARGEST = 600_000  # bytes of a picture in the manual
SCENARIO, TURN = "titans-host", 2
SEEDS_TRIED = 20
_ROUNDING = 1.5  # layout units


def text_faults(player: Player) -> Iterator[str]:
    """Of the topmost layer. Text may pass the top or the bottom of a pane that scrolls, and the end of a field."""
    ui, write, drawn = player.app.ui, Painter.text, []

    def watched(ui: Painter, words: str, box: FRect, style: Style, align: Align = "left") -> float:
        before, width = len(ui.written), write(ui, words, box, style, align)
        if len(ui.written) > before:
            drawn.append((ui.written[-1], words, width, style.size))
        return width

    with patch.object(Painter, "text", watched):
        player.app.redraw()
    yield from (f"overlaps, or leaves the window: {fault}" for fault in player.layout_faults())
    fields = [spot.box for spot in ui.hotspots if isinstance(spot.action, Field)]
    for (shown, ink), words, width, height in drawn:
        scrolls = any(pane.inflate(2, 2).contains(ink) for pane, _ in ui.wheels)
        if (shown, ink) not in ui.written or any(field.contains(ink) for field in fields):
            continue
        if shown.endswith(ELLIPSIS) and not words.endswith(ELLIPSIS):
            yield f"cut short: '{words}' to '{shown}'"
        elif ink.width < width - _ROUNDING or (ink.height < height - _ROUNDING and not scrolls):
            yield f"clipped: '{shown}'"


def survey(stops: list[str], rulesets: list[str], sizes: list[tuple[int, int]], folder: Path) -> tuple[int, set[str]]:
    """Gives the number of faults, and the layers that it saw."""
    faults, seen = 0, set()
    for stop in stops:
        for ruleset in rulesets or [list(catalog.rulesets())[list(STOPS).index(stop) % len(catalog.rulesets())]]:
            pictures, found = {}, []
            with sandbox(stop) as box:
                visitor = Visitor(box, ruleset, Random(stop), sizes[0])
                try:
                    visitor.go(stop)
                    layer = visitor.app.top
                    for size in sizes:
                        if size != sizes[0]:
                            visitor.resize(size)
                        if layer.floats and visitor.app.top is not layer:  # a resize closes it
                            visitor.take(STOPS[stop][-1])
                        visitor.look()
                        if type(visitor.app.top) is not type(layer):
                            raise StuckError(f"{name_of(type(layer))} did not stay")
                        name = f"{size[0]}x{size[1]}-{stop}-{ruleset}"
                        found += [f"{name}: {fault}" for fault in text_faults(visitor)]
                        pictures[name] = visitor.app.ui.surface.copy()
                        seen.add(name_of(type(visitor.app.top)))
                except StuckError as error:
                    found.append(f"{stop}-{ruleset}: {error}")
                found += box.faults + [path.read_text(encoding="utf-8") for path in user_dir().glob("reports/*")]
            for name, picture in pictures.items():
                pygame.image.save(picture, folder / f"{name}.jpg")
            for fault in found:
                print(fault, flush=True)
            faults += len(found)
    return faults, seen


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


def battle() -> None:
    """Bots play until Blue has a template to aim, and the window is asked to aim it."""
    for seed in range(1, 1 + SEEDS_TRIED):
        game = catalog.open_battle(SCENARIO, seed)
        if shot := find_shot(game.battle, TURN):
            break
    else:
        raise SystemExit(f"Blue aims no template in {SEEDS_TRIED} battles of {SCENARIO}.")
    player = Player(game, (HUMAN, HUMAN), MANUAL_SIZE)
    weapons = game.battle.decision.dials[0]
    player.click(next(it.label for it in weapons.options if it.id == shot.settings[weapons.id]), nth=-1)
    player.hover(tuple(shot.at) if shot.at else shot.piece)


_OWN, _ENEMY, _ASIDE = (24.0, 37.0), (68.0, 30.0), (5, 60)


def table(*clicks: str | tuple[float, float], rest: tuple[float, float] = _ASIDE) -> None:
    """The coverage table, with the two Warlords walked into range of each other."""
    free, player = catalog.open_table(SCENARIO), Player(size=MANUAL_SIZE)
    named = {free.world.get(piece, Name).text: piece for piece in free.world.having(Name, Placement)}
    free.move(named["Wrath Eternal"], _OWN)
    free.twist(named["Wrath Eternal"], -15)
    free.move(named["Oathbreaker"], _ENEMY)
    free.adjust(named["Oathbreaker"], "shields", "2")
    player.app.open_table(free)
    player.wait()
    for target in clicks:
        player.click(target)
    player.hover(rest)


def editor() -> None:
    player = Player(size=MANUAL_SIZE)
    for target in ("Scenario editor", catalog.load_setup(SCENARIO).scenario.title, "Random table", "Select Ruin"):
        player.click(target)
    player.hover(_ASIDE)


PICTURES = {
    "battle": battle,
    "table-arcs": lambda: table(_OWN, "Pin", "Odds"),
    "table-threat": lambda: table("Threat", "Pin", "Probe", (45, 47), rest=(45, 47)),
    "table-scatter": lambda: table("Scatter", "Best aim"),
    "editor": editor,
}


def encoded(surface: pygame.Surface) -> bytes:
    """The ground's grain makes a large PNG. Rounding off each colour's last bits hardly shows, and shrinks it."""
    for mask in (0xFC, 0xF8):
        pygame.surfarray.pixels3d(surface)[:] &= mask
        file = io.BytesIO()
        pygame.image.save(surface, file, "picture.png")
        if file.tell() < LARGEST:
            return file.getvalue()
    raise SystemExit(f"A picture takes {file.tell():,} bytes, and may take {LARGEST:,}.")


def illustrate(names: list[str], folder: Path) -> None:
    for name in names:
        with sandbox(name) as box:
            box.tick = 0.0001  # for sliced work to end within a player's patience
            PICTURES[name]()
        path = folder / f"{name}.png"
        print(f"{path}: {path.write_bytes(encoded(pygame.display.get_surface())) // 1000} KB")


def main() -> int:
    sizes = {f"{width}x{height}": (width, height) for width, height in SIZES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(STOPS)}")
    parser.add_argument("--folder", type=Path, help="where the pictures go")
    parser.add_argument("--manual", action="store_true", help=f"NAME is then one of {', '.join(PICTURES)}")
    parser.add_argument("--size", action="append", choices=sizes, help="default: all")
    parser.add_argument("--ruleset", action="append", choices=catalog.rulesets(), help="default: each in its turn")
    options = parser.parse_args()
    known = PICTURES if options.manual else STOPS
    if unknown := set(options.names) - known.keys():
        parser.error(f"there is no picture called {min(unknown)}")
    if not (options.folder or options.manual):
        parser.error("give a --folder for the pictures, or --manual")
    names, folder = options.names or list(known), (options.folder or MANUAL).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if options.manual:
        illustrate(names, folder)
        return 0
    faults, seen = survey(names, options.ruleset or [], [sizes[size] for size in options.size or sizes], folder)
    missed = [] if options.names else sorted(layer_names() - seen)
    print(f"{faults} faults in {len(seen)} kinds of screen and dialog. Not reached: {', '.join(missed) or 'none'}")
    return 1 if faults or missed else 0


if __name__ == "__main__":
    sys.exit(main())
