"""The bar above the board, with the clock and the score, and the prompt bar below it."""

from collections.abc import Sequence
from functools import partial

from pygame import FRect

from game.engine.components import Clock, Score
from game.engine.setup import SIDE_NAMES
from game.ui.battle.control import Control
from game.ui.kit.desk import panel
from game.ui.kit.painter import Action, Painter
from game.ui.kit.type import HEADING, QUIET, STRONG, Style
from game.ui.kit.widgets import Kind, button, button_width
from game.ui.theme import BACKDROP, DANGER, MUTED, SIDE_TEXT, SIDES, TEXT

_PROMPT, _HINT = Style(16.5, bold=True), Style(13, MUTED)
_LONG_PROMPT = Style(14, bold=True)
_REFUSAL = Style(13.5, (255, 150, 140))


def clock_bar(ui: Painter, box: FRect, control: Control, links: Sequence[tuple[str, str, Action | None]]) -> None:
    world, battle = control.playback.world, control.battle
    clock, turns, scenario = world.the(Clock), battle.ruleset.turns, battle.setup.scenario
    panel(ui, box, "top bar", "bottom")
    right = box.right - 8
    for label, key, action in reversed(links):
        width = button_width(ui, label, key) - 12
        right -= width
        button(ui, FRect(right, box.centery - 16, width, 32), label, action, "quiet", key)
    points, score = world.the(Score).points, Style(16, bold=True)
    for side, words in ((1, f"{points[1]}  {SIDE_NAMES[1]}"), (0, f"{SIDE_NAMES[0]}  {points[0]}")):
        right -= 18
        right -= ui.text(words, FRect(right - 200, box.top, 200, box.height), score.tinted(SIDE_TEXT[side]), "right")

    now = turns.phase(clock)
    phases = list(turns.phases) if now in turns.phases else [now]
    widths = [ui.measure(phase.title, STRONG) + 28 for phase in phases]
    when = f"Turn {clock.round} of {scenario.rounds}" if clock.round else "Before the battle"
    if clock.round > scenario.rounds:
        when = "After the battle"
    least_left = 170 + ui.measure(when, QUIET)
    if sum(widths) > right - 20 - least_left:
        phases, widths = [now], [ui.measure(now.title, STRONG) + 28]
    x = min(box.centerx - 50 - sum(widths) / 2, right - 20 - sum(widths))
    title = FRect(16, box.top, x - 56 - ui.measure(when, QUIET), box.height)
    after_title = title.left + ui.text(scenario.title, title, HEADING.tinted(TEXT)) + 20
    ui.text(when, FRect(after_title, box.top + 1, 200, box.height), QUIET)
    for phase, width in zip(phases, widths, strict=True):
        pill = FRect(x, box.centery - 15, width, 30)
        if phase is now:
            ui.fill(pill, SIDES[clock.side], 15)
        ui.text(phase.title, pill, STRONG.tinted(BACKDROP if phase is now else MUTED), "centre")
        x += width


def prompt_bar(ui: Painter, box: FRect, control: Control, tool_hint: str, show_result: Action) -> None:
    panel(ui, box, "prompt bar", "top")
    right = _buttons(ui, box, control, show_result)
    side, prompt, hint = _words(control)
    hint = tool_hint or hint
    left, width = box.left + 22, box.width - 38
    ui.fill(FRect(box.left + 8, box.top + 11, 4, box.height - 22), MUTED if side is None else SIDES[side], 2)
    headline = FRect(left, box.top + 8, right - left - 12, 34)
    if control.tool:
        ui.hot(headline, "prompt", partial(control.app.show_rule, control.tool.decision.rule))
    colour = TEXT if side is None else SIDE_TEXT[side]
    if ui.measure(prompt, _PROMPT) <= headline.width:
        ui.text(prompt, headline, _PROMPT.tinted(colour))
    else:
        _two_lines(ui, prompt, headline, _LONG_PROMPT.tinted(colour))
    style, below = _HINT, FRect(left, headline.bottom + 1, width, 34)
    if refusal := control.refusal:
        hint, style = refusal.text, _REFUSAL
        if ui.hot(below, "refusal", partial(control.app.show_rule, refusal.rule)):
            style = style.tinted(DANGER)
    _two_lines(ui, hint, below, style)


def _two_lines(ui: Painter, words: str, box: FRect, style: Style) -> None:
    first, *rest = ui.wrap(words, style, box.width)
    for index, line in enumerate((first, " ".join(rest))):
        ui.text(line, FRect(box.left, box.top + index * box.height / 2, box.width, box.height / 2), style)


def _words(control: Control) -> tuple[int | None, str, str]:
    """Who decides, what, and how."""
    battle, tool = control.battle, control.tool
    if tool:
        side = tool.decision.player
        return side, f"{SIDE_NAMES[side]}: {tool.decision.prompt}", f"{tool.decision.hint} {tool.instructions}".strip()
    if control.playback.backlog:
        clock = control.playback.world.the(Clock)
        doing = f"{SIDE_NAMES[clock.side]}: {battle.ruleset.turns.phase(clock).title.lower()}"
        return clock.side, doing, "Click the board to skip the animation."
    if outcome := battle.outcome:
        return outcome.winner, verdict(outcome.winner), outcome.reason
    if battle.awaited_roll:
        return None, "Roll on the table", "Enter each die as it fell. The menu turns real dice off."
    if battle.decision is None:
        return None, "The battle has stopped on a fault", ""
    side = battle.decision.player
    return side, f"{SIDE_NAMES[side]} is thinking…", "Meanwhile, point at any piece to read its data sheet."


def verdict(winner: int | None) -> str:
    return "The battle is a draw" if winner is None else f"{SIDE_NAMES[winner]} wins"


def _buttons(ui: Painter, box: FRect, control: Control, show_result: Action) -> float:
    """Draws from the right, and gives the left edge."""
    tool = control.tool
    right = box.right - 8

    def add(label: str, action: Action | None, kind: Kind = "plain", tip: str = "", answers: bool = False) -> None:
        nonlocal right
        width = min(button_width(ui, label), 300)
        right -= width + 8
        button(ui, FRect(right, box.top + 8, width, 34), label, action, kind, tip=tip, answers=answers)

    if tool:
        drafted = bool(tool.commit_label) and isinstance(tool.draft, tool.decision.answer_type)
        for index, option in enumerate(tool.main_exits):
            kind: Kind = "greyed" if option.refusal else "primary" if index == 0 and not drafted else "plain"
            tip = option.refusal.text if option.refusal else option.detail
            add(option.label, partial(tool.take, option), kind, tip, answers=True)
        if drafted:
            add(tool.commit_label, None if tool.refusal else tool.commit, "primary", answers=True)
    elif control.battle.outcome and not control.playback.backlog:
        add("Result", show_result, "primary")
    return right
