"""The dialogs that interrupt a battle: its menu, saving, and the ways on after a fault."""

from functools import partial

from game.engine.components import Clock
from game.ui.battle.control import Control
from game.ui.faults import describe
from game.ui.kit.dialogs import Choice, ListMenu, Message
from game.ui.kit.painter import Action
from game.ui.layer import Layer
from game.ui.menus.rulebook import Rulebook
from game.ui.menus.saves import LoadDialog, SaveDialog


def save_dialog(control: Control) -> Layer:
    battle = control.battle
    if battle.awaited_roll:
        return Message(control.app, "The dice are still rolling", "Enter this action's dice first, and then save.")
    name = f"{battle.setup.scenario.title}, turn {max(1, battle.world.the(Clock).round)}"
    return SaveDialog(control.app, battle, control.session.players, name)


def pause_menu(control: Control, open_table: Action) -> Layer:
    app, standing = control.app, control.session.standing
    real = app.settings.real_dice
    flip_dice = partial(app.change_settings, real_dice=not real)
    session = control.session
    flip_rewind = partial(setattr, session, "new_dice", not session.new_dice)
    choices = [
        Choice("Resume"),
        Choice("Save", lambda: app.open(save_dialog(control))),
        Choice("Load", lambda: app.open(LoadDialog(app))),
        Choice("Open on the coverage table", open_table),
        *([] if control.guide else [Choice(f"Real dice: {'on' if real else 'off'}", flip_dice)]),
        Choice("Settings", app.open_settings),
        *([] if control.guide else [Choice("Referee mode", control.call_referee)]),
        *([Choice(f"Rewind: {'new' if session.new_dice else 'same'} dice", flip_rewind)] if session.can_rewind else []),
        Choice("Rulebook", lambda: app.open(Rulebook(app))),
        *([Choice(f"Clear standing answers ({len(standing)})", standing.clear)] if standing else []),
        *app.ways_back(control.battle.setup),
        Choice("Main menu", app.to_menu),
        Choice("Quit", app.quit),
    ]
    return ListMenu(app, "Paused", choices)


def fault_dialog(control: Control, error: Exception) -> Layer:
    app, battle, session = control.app, control.battle, control.session
    context = (
        f"Scenario {battle.setup.scenario.id}, seed {battle.seed}, players {session.players}, answer {battle.answers}"
    )
    words = (
        f"{describe(error, context)}\n\nTry again goes back to the latest decision; if it is a bot's, the bot"
        " makes that one at random. Skip leaves out the failed step for the rest of this phase."
    )

    def save() -> None:
        # A save must stand on a decision, and the one before the fault is the latest.
        session.retry()
        app.open(save_dialog(control))

    choices = (
        Choice("Try again", session.retry),
        Choice("Skip", session.skip),
        Choice("Save", save),
        Choice("Main menu", app.to_menu),
    )
    return Message(app, "The battle has hit a fault", words, choices)
