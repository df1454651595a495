"""A few lines of advice with their buttons, which take room from the board or a panel and so hide nothing."""

from collections.abc import Sequence

from pygame import FRect

from game.ui.kit.painter import Action, Painter
from game.ui.kit.type import CAPTION, Style
from game.ui.kit.widgets import Column, button, button_width
from game.ui.theme import PANEL, Colour, mix

Button = tuple[str, str, Action | None]  # its label, its key and what it does
_PAD, _BUTTON, _GAP = 18, 32, 6
_WIDE = 500  # a narrower card has its buttons below its words


def advice_card(
    ui: Painter,
    room: FRect,
    caption: str,
    accent: Colour,
    paragraphs: Sequence[tuple[str, Style]],
    buttons: Sequence[Button] = (),
    least_height: float = 0,
) -> FRect:
    """Draws it across the top of the room, and gives the rest. The first button is the gold one, if it has a key."""
    beside = room.width >= _WIDE
    widest = max((button_width(ui, label, key) for label, key, _ in buttons), default=0)
    width = room.width - 2 * _PAD - (widest + _PAD if beside else 0)
    words = 22 + sum(len(ui.wrap(text, style, width)) * style.line for text, style in paragraphs if text)
    height = max(words, len(buttons) * (_BUTTON + _GAP)) if beside else words + _BUTTON + 2 * _GAP
    box = FRect(room.topleft, (room.width, max(least_height, height + 16)))
    ui.fill(box, mix(PANEL, accent, 0.08))
    ui.rule(box.left, box.bottom - 1, box.width, 0, accent)
    ui.hot(box, caption)
    column = Column(ui, FRect(box.left + _PAD, box.top + 6, width, 0))
    ui.text(caption.upper(), column.take(22), CAPTION.tinted(accent))
    for text, style in paragraphs:
        column.paragraph(text, style)
    for index, (label, key, action) in enumerate(buttons):
        share = (width + _GAP) / len(buttons)
        place = FRect(column.x + index * share, column.y + 8, share - _GAP, _BUTTON)
        if beside:
            place = FRect(box.right - _PAD - widest, box.top + 11 + index * (_BUTTON + _GAP), widest, _BUTTON)
        button(ui, place, label, action, "primary" if key and not index else "plain", key)
    return FRect(room.left, box.bottom, room.width, room.height - box.height)
