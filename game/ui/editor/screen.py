"""The scenario editor's screen: it lays out the panels round the board, and gives each key its meaning."""

from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game import catalog
from game.bots.players import HUMAN, usual_bot
from game.catalog import Game
from game.content.errors import ContentError
from game.drafts import shelf
from game.drafts.layout import Fault, Layout, Thing
from game.engine.hooks.drafting import DraftError
from game.slices import Job
from game.ui.coverage.toolbox import turn_of
from game.ui.editor.board import Board
from game.ui.editor.dialogs import OpenDraft
from game.ui.editor.gestures import Gestures
from game.ui.editor.hand import Hand
from game.ui.editor.inspector import Inspector
from game.ui.editor.pages import Pages
from game.ui.faults import last_chance
from game.ui.input.bindings import action_of, key_of, shifted, with_keys
from game.ui.kit.desk import Desk, hint_bar, panel, top_bar
from game.ui.kit.painter import Action, Painter
from game.ui.kit.panels import Kept
from game.ui.kit.widgets import Link
from game.ui.layer import Keys, Layer
from game.ui.menus.keys import CAMERA, TURN, KeyList
from game.ui.menus.rulebook import Rulebook
from game.ui.newbattle.choices import refuse_start
from game.ui.viewing.viewer import Viewer

if TYPE_CHECKING:
    from game.ui.app import App

_LEFT, _RIGHT, _HINTS = 324, 316, 68
_SLICE = 0.02  # seconds of each frame, for armies that are deploying
_KEYS: Keys = (
    (
        "Editing",
        (
            ("Drag", "Move anything, or bring terrain from the palette"),
            ("Click again", "Select what lies underneath"),
            ("Shift-drag", "Move it in finer steps"),
            ("Shift-click", "Put terrain down, and keep it in hand"),
            (TURN, "Turn by 15°, or with Shift by 1°"),
            ("{copy mirror}", "Copy, beside it or to the matching spot"),
            ("{remove}", "Remove it, or an outline's last corner"),
            ("{confirm}", "End an outline or a line"),
            ("{back}, right-click", "Give up a drag, or put back what is in hand"),
            ("{generate}", "A random table"),
        ),
    ),
    (
        "The scenario",
        (
            ("{undo redo}", "Undo and redo"),
            ("{save}", "Save, or with Shift save a copy"),
            ("{open}", "A new scenario, or another one"),
            ("{try}", "Play it"),
            *CAMERA,
            ("{rulebook}", "The rulebook"),
        ),
    ),
)
_TOOL_HINTS = {
    "objective": "Click the table to put the objective down.",
    "zone": "Drag from one corner of the zone to the opposite one.",
    "fortress": "Drag along the line of the wall. An end in the open turns back to the nearer short edge.",
    "stamp": "Click the table to put it down. With Shift it stays in hand.",
    "outline": "Click each corner, and then the first again; or drag round it. {remove} takes back a corner.",
    "line": "Click along it, and then press {confirm}; or drag along it.",
}
_HINTS_BY_KIND = {
    None: "Drag anything to move it, or bring something new from the left.",
    "terrain": "The gold handle turns it ({turn-left turn-right}), the white one resizes it, and a dot moves a corner.",
    "objective": "Drag its marker to move it. The white handle sets how near it is held from.",
    "zone": "Drag a corner to resize it, or its inside to move it.",
    "unit": "Drag it to move it. The gold handle turns it ({turn-left turn-right}).",
    "section": "The walls beside it give or take any change in its length.",
    "marker": "Drag it to move it.",
}


def open_editor(app: "App") -> None:
    """The draft as it was left, even in an earlier run; or else a choice of what to edit."""
    if app.editor is not None:
        app.show(app.editor)
        return
    for path in shelf.backups().good:
        try:
            edit(app, shelf.open_work(path))
        except DraftError:
            continue  # it stays in the list, which says why when it is picked
        app.toast("This is the draft that you left unsaved.")
        return
    edit(app, shelf.new_work(next(iter(catalog.rulesets().values())))).choose()


def edit(app: "App", work: shelf.Work) -> "Editor":
    editor = Editor(app, work)
    app.show(editor)
    app.editor = editor
    return editor


class Editor(Layer):
    scope = "editor"
    keys = _KEYS

    def __init__(self, app: "App", work: shelf.Work) -> None:
        super().__init__(app)
        self.work, self.draft = work, work.draft
        self.players = [HUMAN, usual_bot(self.draft.ruleset)]
        self.hand = Hand(self.draft)
        self.board = Board(self.hand)
        self.gestures, self.pages, self.inspector = Gestures(self), Pages(self), Inspector(self)
        self._faults: list[Fault] = []
        self._unkept: Layout | None = None
        self._warned: Layout | None = None
        self._deploying: tuple[Layout, Job[None]] | None = None
        self._postponed: list[Action] = []  # until the armies have deployed
        self._panels = {name: Kept() for name in ("top", "pages", "inspector", "hints")}

    @property
    def viewer(self) -> Viewer:
        return self.board.viewer

    @property
    def is_still(self) -> bool:
        return not (self.draft.is_held or self.draft.waiting)

    @property
    def faults(self) -> list[Fault]:
        """During a drag they are as they were when it began: checking would cost it several frames."""
        if self.is_still:
            self._faults = self.draft.layout.faults
        return self._faults

    @property
    def busy(self) -> bool:
        return self.viewer.busy or (bool(self.draft.waiting or self._postponed) and not self.draft.is_held)

    def update(self, dt: float) -> None:
        self.viewer.update(dt)
        self.gestures.follow()
        if self.draft.waiting and not self.draft.is_held:
            self._deploy()
        elif self._postponed and self.is_still:
            self._postponed.pop(0)()
        if self.is_still and self._unkept is not self.draft.layout:
            try:
                self.work.keep()
            except ContentError as error:
                self._unkept = self.draft.layout
                self.app.toast(f"The draft is not backed up. {error}")

    def _deploy(self) -> None:
        if self._deploying is None or self._deploying[0] is not self.draft.layout or self._deploying[1].done:
            self._deploying = self.draft.layout, Job(self.draft.settling())
        self._deploying[1].work(_SLICE)

    def _once_deployed(self, action: Action) -> None:
        """Finishing a large army's deployment within one frame would freeze the window."""
        self.gestures.cancel()
        if self.draft.waiting:
            self._postponed.append(action)
        else:
            action()

    def leave(self) -> None:
        """If the draft cannot be kept, that is said once, and a second try leaves anyway."""
        self.gestures.cancel()
        self.draft.settle()
        self._postponed.clear()
        if self._warned is not self.draft.layout:
            self._warned = self.draft.layout
            with last_chance("draft"):
                self.work.keep()

    def failed(self, error: Exception) -> bool:
        self.gestures.cancel()
        if isinstance(error, DraftError):
            self.app.toast(str(error))
            return True
        self.draft.waiting = frozenset()  # or a deployment that fails would fail at every frame
        self._postponed.clear()
        self.hand.take(None)
        self.hand.select(None)
        return False

    def notice(self, event: pygame.Event) -> None:
        self.viewer.notice(event)

    def mouse(self, event: pygame.Event) -> None:
        self.gestures.handle(event)

    def back(self) -> None:
        """Give up a drag, or else put back the tool, or else select nothing."""
        if not (self.gestures.dragging or self.hand.tool):
            self.hand.select(None)
        self.gestures.cancel()
        self.hand.take(None)

    def reveal(self, thing: Thing) -> None:
        self.hand.take(None)
        self.hand.select(thing)
        if shapes := self.draft.layout.shapes.get(thing):
            self.viewer.camera.reveal(shapes[0].at)

    def key(self, event: pygame.Event) -> None:
        hand, shift, action = self.hand, shifted(event), action_of(event, "editor")
        commands: dict[str, Action] = {
            "undo": partial(self._travel, shift),
            "redo": partial(self._travel, True),
            "save": partial(self.save, shift),
            "open": self.choose,
            "copy": hand.copy,
            "mirror": partial(hand.copy, opposite=True),
            "remove": hand.remove,
            "generate": self.pages.generate,
            "try": self.play,
            "rulebook": lambda: self.app.open(Rulebook(self.app)),
        }
        if action == "back":
            self.back()
        elif self.gestures.dragging:
            self.viewer.key(action, event)
        elif action in commands:
            commands[action]()
        elif action == "confirm" and hand.corners:
            hand.finish()
        elif angle := turn_of(event):
            hand.on_selected(lambda thing: self.draft.turn(thing, angle))
        else:
            self.viewer.key(action, event)

    def _travel(self, forward: bool) -> None:
        self.gestures.cancel()
        self.hand.take(None)
        (self.draft.redo if forward else self.draft.undo)()

    def choose(self) -> None:
        self._once_deployed(self._choose)

    def save(self, as_copy: bool = False) -> None:
        self._once_deployed(partial(self._save, as_copy))

    def play(self) -> None:
        self._once_deployed(self._play)

    def _choose(self) -> None:
        self.leave()
        self.app.open(OpenDraft(self.app, self.work, partial(edit, self.app)))

    def _save(self, as_copy: bool) -> None:
        name = self.work.save(as_copy).name
        state = "has problems still" if self.faults else "is now under New battle"
        self.app.toast(f"Saved as {name}. It {state}. {self.work.notice}".strip())

    def _play(self) -> None:
        if faults := self.faults:
            refuse_start(self.app, [fault.text for fault in faults])
            return
        self.hand.take(None)
        self.app.play(Game(catalog.new_battle(self.draft.setup), (self.players[0], self.players[1])))
        self.app.on_trial = self.draft.setup

    def draw(self, ui: Painter) -> None:
        hand, panels, draft = self.hand, self._panels, self.draft
        if self.app.top is not self:
            self.viewer.held.ways.clear()  # the dialog will get the key's release
        desk = Desk(ui.area, _LEFT, _RIGHT, _HINTS)
        top, left, right, hints, board = desk.top, desk.left, desk.right, desk.hints, desk.board
        self.board.draw(ui, board, self.gestures.over, self.gestures.slack, self.faults if self.is_still else ())
        panels["pages"].draw(ui, left, (hand.tool, self.is_still), partial(self._draw_side, ui, left, self.pages))
        shown = hand.selected, draft.layout
        panels["inspector"].draw(ui, right, shown, partial(self._draw_side, ui, right, self.inspector))
        words = self._hints()
        buttons: list[Link] = [
            ("Play", with_keys("Play it now, and come back to the draft from the battle's menu ({try})"), self.play)
        ]
        panels["hints"].draw(ui, hints, words, partial(hint_bar, ui, hints, words, buttons))
        panels["top"].draw(ui, top, (draft.can_undo, draft.can_redo), partial(self._draw_top, ui, top))

    def _hints(self) -> tuple[str, str]:
        if tool := self.hand.tool:
            return with_keys(_TOOL_HINTS[self.hand.style if tool.kind == "terrain" else tool.kind]), with_keys(
                "{back} puts it back."
            )
        return with_keys(_HINTS_BY_KIND[self.hand.kind]), ""

    def _draw_side(self, ui: Painter, box: FRect, contents: Pages | Inspector) -> None:
        panel(ui, box, "panel", "right" if contents is self.pages else "left")
        contents.draw(ui, box)

    def _draw_top(self, ui: Painter, box: FRect) -> None:
        app, draft, work = self.app, self.draft, self.work
        links: list[Link] = [
            ("Undo", key_of("undo"), partial(self._travel, False) if draft.can_undo else None),
            ("Redo", key_of("redo"), partial(self._travel, True) if draft.can_redo else None),
            ("New or open", with_keys("This draft is kept ({open})"), self.choose),
            ("Save", with_keys("To your scenarios ({save})"), self.save),
            ("Save a copy", with_keys("Shift+{save}"), partial(self.save, True) if work.file else None),
            ("Keys", key_of("keys"), lambda: app.open(KeyList(app))),
            ("Rulebook", key_of("rulebook"), lambda: app.open(Rulebook(app))),
            ("Main menu", "This draft is kept", partial(self._once_deployed, app.to_menu)),
        ]
        title = f"{draft.scenario.title} · {draft.ruleset.title}{' · unsaved' * work.is_changed}"
        top_bar(ui, box, title, links, "Scenario editor")
