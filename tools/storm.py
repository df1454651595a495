"""Storm every screen of the window with seeded random input, and look for exceptions, dead ends and freezes."""

import argparse
import gc
import json
import re
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from unittest.mock import patch

import pygame
from bench import count, positive
from sandbox import Sandbox, sandbox
from tour import STOPS, StuckError, Visitor, layer_names, name_of

from game import catalog
from game.content.paths import user_dir
from game.ui.app import App
from game.ui.battle.screen import BattleScreen
from game.ui.board.camera import Camera
from game.ui.board.renderer import BoardRenderer
from game.ui.board.scene import Scene
from game.ui.menus.menu import Menu

ROUNDS, EVENTS = 250, 400
FREEZE = 1.0  # processor seconds of one frame, or of one event
SMALL = (640, 360)  # cheap to draw, and laid out as 1280x720 is
SIZES = (
    *[SMALL] * 12,
    (800, 450),
    (640, 480),
    (480, 800),
    (1000, 320),
    (320, 200),
    (40, 30),
    (1280, 720),
    (1920, 1080),
)
KEYS = (
    *"abcdefghijklmnopqrstuvwxyz0123456789=-,.[]/",
    *(f"f{number}" for number in range(1, 13)),
    *("backspace", "delete", "home", "end", "page up", "page down", "escape", "escape", "enter"),
    *("left", "right", "up", "down", "tab", "space", "return", "return") * 3,
)
MODIFIERS = (*[0] * 9, pygame.KMOD_LSHIFT, pygame.KMOD_LCTRL, pygame.KMOD_LCTRL, pygame.KMOD_LALT)
TEXTS = (
    *("0", "1", "7", "-3", "2.5", "40", "300", "99999999999", "1e999", "nan", "1,500", '12"', "30cm", "2D6", "½", "²"),
    *("", " ", "Vixen", "Évêque", "第一", "🙂", "a = [b]", "{undo}", "%s", "'\"\\", "..", "../up", "con", "W" * 90),
)
WAYS_OUT = (
    *("Main menu", "Leave anyway", "Leave without saving", "Leave", "All puzzles", "Back to the editor", "Menu"),
    *("Cancel", "Close", "Done", "OK", "Not now", "Go back", "Leave it", "Back", "Discard"),
    "Keep *",  # last, since a unit may be called Keep Guard
)
WAYS_BACK = (
    "Resume",
    "Cancel",
    "Close",
    "Done",
    "OK",
    "Not now",
    "Go back",
    "Keep *",
    "Leave it",
    "Look at the board",
    "Play on",
)
WAYS_ON = "Do it anyway", "Roll for me", "Show me", "Next", "Play it", "Done", "Hint"
_EXCEPTION = re.compile(r"\b[A-Z]\w+Error\b|Traceback")
_MOST_CLICKS, _PAINTED = 40, 0.25
_IMPATIENCE = 0.25  # or else most events would go to the rulebook, which many clicks open and few close
# There is most to break on these, so they start more of the rounds.
STARTS = (*STOPS, *("battle", "hot-seat", "editor", "builder") * 4, "deployment", "referee", "lesson", "table")


@dataclass
class Outcome:
    number: int
    start: str
    events: Counter[str] = field(default_factory=Counter)  # by the layer that got them
    faults: list[str] = field(default_factory=list)
    longest: tuple[float, str] = (0, "")
    seconds: float = 0


class Storm(Visitor):
    scene = Scene()  # the last that was drawn
    paints = True  # the board is dear to paint and has no controls, so most events go without

    def __init__(self, box: Sandbox, ruleset: str, chance: Random, outcome: Outcome) -> None:
        self.outcome, self.doing = outcome, ""
        Storm.scene, Storm.paints = Scene(), True
        super().__init__(box, ruleset, chance, SMALL)

    def blow(self, events: int) -> None:
        gusts = {self._click: 36, self._drag: 10, self._key: 42, self._type: 6, self._wheel: 5}
        gusts |= {self._drop: 0.3, self._resize: 0.3}
        first = self.app.top
        for gust in self.chance.choices(list(gusts), list(gusts.values()), k=events):
            layer = name_of(type(self.app.top))
            self.outcome.events[layer] += 1
            if layer.endswith("Typing") and self.chance.random() < 0.6:
                gust = self._type
            elif self.app.dialogs and self.app.top is not first and self.chance.random() < _IMPATIENCE:
                gust = self._close
            self.doing = f"{gust.__name__[1:]} on {layer}"
            Storm.paints = self.chance.random() < _PAINTED
            gust()
            if self.chance.random() < 0.3:  # otherwise the next comes within the same frame
                self._timed(self.app.frame, self.chance.choice((0.02, 0.5, 0.5)))
            if not self.app.running:
                self.app = App()
            self.box.faults += filter(_EXCEPTION.search, self.words())
            if self.box.faults:
                return
        self.doing, Storm.paints = "", True

    def send(self, kind: int, **details: object) -> None:
        self._timed(self.app.handle, pygame.Event(kind, details))

    def _timed(self, work: Callable[..., object], argument: object) -> None:
        began = time.process_time() - self.box.lab_seconds
        work(argument)
        if self.doing:
            took = time.process_time() - self.box.lab_seconds - began
            self.outcome.longest = max(self.outcome.longest, (took, self.doing))

    def _somewhere(self) -> tuple[float, float]:
        ui, chance = self.app.ui, self.chance
        viewer, roll = getattr(self.app.top, "viewer", None), chance.random()
        spots = [spot for spot in ui.hotspots if spot.action or spot.drag]
        if spots and roll < (0.4 if viewer else 0.9):
            moves = [spot for spot in spots if spot.answers]
            spot = chance.choice(moves if moves and chance.random() < 0.4 else spots)
            if spot.name in (*WAYS_OUT, "Quit"):  # or else most of a round is spent on the menu
                spot = chance.choice(spots)
            self.doing += f", at '{spot.name}'"
            return ui.pixels(spot.box).center
        if viewer and roll < 0.9 and (scene := self.scene).pieces:
            lit = [piece for piece in scene.pieces if piece.id in scene.ready or piece.id in scene.selected]
            x, y = chance.choice(lit if lit and chance.random() < 0.6 else scene.pieces).at
            reach = chance.choice((0, 0, 5))
            return viewer.camera.to_screen((chance.gauss(x, reach), chance.gauss(y, reach)))
        return chance.uniform(-5, ui.surface.width + 5), chance.uniform(-5, ui.surface.height + 5)

    def _button(self) -> int:
        return self.chance.choice((*[pygame.BUTTON_LEFT] * 8, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT))

    def _click(self) -> None:
        pixel, button = self._somewhere(), self._button()
        if self.chance.random() < 0.4:  # otherwise it is a touch, which saves drawing the hover
            self.move(pixel)
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) * (1 + (self.chance.random() < 0.06)):
            self.button(kind, pixel, button)

    def _close(self) -> None:
        if way := self.offered(*WAYS_BACK):
            self.use(way, wait=False)
        else:
            self.press(pygame.K_ESCAPE, wait=False)

    def _drag(self) -> None:
        start, button = self._somewhere(), self._button()
        self.move(start)
        self.button(pygame.MOUSEBUTTONDOWN, start, button)
        self.move(end := self._somewhere())
        if self.chance.random() < 0.25:
            self.chance.choice((self._key, self._key, self._key, self._wheel, self._click))()
            self.move(end := self._somewhere())
        self.button(pygame.MOUSEBUTTONUP, end, button)

    def _key(self) -> None:
        name, mod = self.chance.choice(KEYS), self.chance.choice(MODIFIERS)
        key, letter = pygame.key.key_code(name), {"space": " "}.get(name, name if len(name) == 1 else "")
        self.doing += f", {name} with modifiers {mod}"
        self.send(pygame.KEYDOWN, key=key, mod=mod, unicode=letter)
        if letter and not mod & pygame.KMOD_CTRL:
            self.send(pygame.TEXTINPUT, text=letter)
        if self.chance.random() < 0.15:
            self.chance.choice((self._click, self._wheel, lambda: self._timed(self.app.frame, 0.1)))()
        self.send(pygame.KEYUP, key=key, mod=0)
        if pygame.display.get_surface().size not in SIZES:  # full screen
            self._resize()

    def _type(self) -> None:
        text = self.chance.choice(TEXTS)
        self.doing += f", {text!r}"
        self.send(pygame.TEXTINPUT, text=text)
        if self.chance.random() < 0.5:
            self.press(pygame.K_RETURN, wait=False)

    def _wheel(self) -> None:
        self.move(self._somewhere())
        across, notches = self.chance.choice((0, 0, 0, -2, 1.5)), self.chance.uniform(-4, 3)
        self.send(pygame.MOUSEWHEEL, precise_x=across, precise_y=notches, x=int(across), y=int(notches))

    def _drop(self) -> None:
        path = self.chance.choice([*sorted(self.downloads.iterdir()), self.downloads, self.downloads / "gone.ros"])
        self.doing += f", {path.name}"
        self.send(pygame.DROPFILE, file=str(path))

    def _resize(self) -> None:
        width, height = pygame.display.set_mode(self.chance.choice(SIZES)).size
        self.doing += f", to {width}x{height}"
        self.send(pygame.WINDOWSIZECHANGED, x=width, y=height)

    def find_the_way_out(self) -> None:
        """Raises StuckError at a dead end. Only controls that are on view are used."""
        self.resize(SMALL)
        self.wait()
        self.hurried = True
        self._answer()
        self._click_until(lambda: isinstance(self.app.top, Menu), WAYS_OUT, "the menu cannot be reached")

    def _answer(self) -> None:
        app = self.app
        if not isinstance(screen := app.screen, BattleScreen):
            return
        battle = screen.control.battle
        before = battle.answers, battle.awaited_roll, len(battle.history.events)

        def answered() -> bool:
            waiting = screen.control.session.awaits_human or battle.awaited_roll
            now = battle.answers, battle.awaited_roll, len(battle.history.events)
            return app.screen is not screen or not waiting or now != before

        self._click_until(lambda: answered() or not app.dialogs, (*WAYS_BACK, *WAYS_OUT), "a dialog stays open")
        self._click_until(answered, (*WAYS_ON, *WAYS_BACK), "the player's decision cannot be answered")

    def _click_until(self, reached: Callable[[], bool], ways: tuple[str, ...], otherwise: str) -> None:
        for _ in range(_MOST_CLICKS):
            if reached():
                return
            if way := self.offered(*ways):
                self.use(way)
            else:  # an open list, or a line being typed, is left by a click beside it
                self.tap((1, 1))
                self.wait()
        raise StuckError(f"{otherwise} from {name_of(type(self.app.top))}, which says {self.words()[-30:]}")


def play_round(number: int, events: int = EVENTS, start: str = "") -> Outcome:
    """Its number is its seed, and chooses where it starts and in which rule set."""
    rulesets, began = list(catalog.rulesets()), time.process_time()
    lap, place = divmod(number, len(STARTS))
    ruleset, start = rulesets[(lap + place) % len(rulesets)], start or STARTS[place]
    outcome, recover, draw = Outcome(number, f"{start} in {ruleset}"), App._recover, BoardRenderer.draw

    def seen(renderer: BoardRenderer, surface: pygame.Surface, camera: Camera, scene: Scene, *more: float) -> None:
        Storm.scene = scene
        if Storm.paints:
            draw(renderer, surface, camera, scene, *more)

    def noted(app: App, error: Exception) -> None:
        """The window catches refusals and faults alike. A fault leaves a report, or names its exception."""
        recover(app, error)
        if any(user_dir().glob("reports/*")) or _EXCEPTION.search(str(error)):
            box.faults.append("".join(traceback.format_exception(error)))

    with sandbox(number) as box, patch.object(App, "_recover", noted), patch.object(BoardRenderer, "draw", seen):
        try:
            storm = Storm(box, ruleset, Random(number), outcome)
            storm.go(start)
            storm.blow(events)
            if box.faults:
                box.faults[0] += f"\nat event {outcome.events.total()}: {storm.doing}"
            else:
                storm.find_the_way_out()
        except StuckError as error:
            box.faults.append(f"a dead end: {error}")
        except Exception:
            box.faults.append(traceback.format_exc())
        outcome.faults = box.faults or [path.read_text(encoding="utf-8") for path in user_dir().glob("reports/*")]
    outcome.seconds = time.process_time() - began
    return outcome


def _read(journal: Path | None) -> dict[int, Outcome]:
    """A round that was played again counts as it went last."""
    lines = journal.read_text(encoding="utf-8").splitlines() if journal and journal.exists() else []
    return {(outcome := Outcome(**json.loads(line))).number: outcome for line in lines}


def _complaint(outcome: Outcome) -> str:
    took, doing = outcome.longest
    return outcome.faults[0] if outcome.faults else f"frozen for {took:.1f} s by a {doing}" * (took > FREEZE)


def _sum_up(outcomes: list[Outcome], whole: bool) -> bool:
    events = sum((Counter(outcome.events) for outcome in outcomes), Counter[str]())
    for layer in sorted(layer_names()):
        print(f"{events[layer]:8,} {layer}")
    missed = sorted(layer_names() - events.keys()) if whole else []
    failed = [outcome.number for outcome in outcomes if _complaint(outcome)]
    slowest = max(outcomes, key=lambda outcome: outcome.longest[0])
    seconds = sum(outcome.seconds for outcome in outcomes)
    print(f"{events.total():,} events in {len(outcomes)} rounds took {seconds:.0f} processor seconds")
    print(f"The longest frame took {slowest.longest[0]:.2f} s: {slowest.longest[1]}, in round {slowest.number}")
    print(f"Rounds that failed: {' '.join(map(str, failed)) or 'none'}")
    if whole:
        print(f"Never reached: {', '.join(missed) or 'none'}")
    return not (failed or missed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", nargs="*", type=count, metavar="ROUND", help=f"default: 0 to {ROUNDS - 1}")
    parser.add_argument("--events", type=positive, default=EVENTS, help=f"in each round (default: {EVENTS})")
    parser.add_argument("--journal", type=Path, help="keep results here, and play no round again that has passed")
    options = parser.parse_args()
    numbers, kept = options.rounds or range(ROUNDS), _read(options.journal)
    layer_names()  # it imports every screen
    gc.freeze()
    try:
        for number in numbers:
            old = kept.get(number)
            if old and not _complaint(old) and sum(old.events.values()) == options.events:
                continue
            kept[number] = outcome = play_round(number, options.events)
            if complaint := _complaint(outcome):
                print(f"Round {number}, from {outcome.start}: {complaint}\n", flush=True)
            if options.journal:
                with options.journal.open("a", encoding="utf-8") as file:
                    print(json.dumps(vars(outcome)), file=file)
    except KeyboardInterrupt:
        print("Stopped. The same command resumes." if options.journal else "Stopped.", file=sys.stderr)
        return 130
    return 0 if _sum_up([kept[number] for number in numbers], whole=not options.rounds) else 1


if __name__ == "__main__":
    sys.exit(main())
