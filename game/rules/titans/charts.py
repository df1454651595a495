"""The base game's charts, as the Titan rules extend them."""


def chart_need(attack: int, defence: int) -> int | None:
    """Strength against Toughness, and between Titans WS against WS: the two printed tables share this pattern."""
    gap = defence - attack
    return None if gap > 3 else max(2, min(6, 4 + gap))


def save_modifier(strength: int) -> int:
    """The core chart stops at -6; stomps go on from -7 at Strength 10."""
    return -max(0, strength - 3)
