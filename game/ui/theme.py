"""The colours that every screen shares. tests/ui/test_palette.py holds them apart under colour blindness."""

Colour = tuple[int, int, int]

BACKDROP: Colour = (15, 18, 24)
PANEL: Colour = (24, 28, 36)
RAISED: Colour = (36, 42, 54)
EDGE: Colour = (52, 60, 75)
TEXT: Colour = (236, 239, 244)
MUTED: Colour = (150, 158, 172)
GOLD: Colour = (236, 183, 82)
SHIELD: Colour = (120, 211, 240)
REASON: Colour = (184, 170, 240)
DANGER: Colour = (240, 72, 86)
SIDES: tuple[Colour, Colour] = ((74, 144, 226), (236, 122, 44))
SIDE_TEXT: tuple[Colour, Colour] = ((160, 200, 250), (255, 176, 116))


def mix(base: Colour, tint: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(base, tint, strict=True))
    return red, green, blue
