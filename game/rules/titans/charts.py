"""The base game's charts, as the Titan rules extend them."""

from game.dice.rolls import Check, Modifier, Rolls

IMPOSSIBLE = 10


def chart_need(attack: int, defence: int) -> int | None:
    """Strength against Toughness, and between Titans WS against WS: the two printed tables share this pattern."""
    gap = defence - attack
    return None if gap > 3 else max(2, min(6, 4 + gap))


def save_modifier(strength: int) -> int:
    """The core chart stops at -6; stomps go on from -7 at Strength 10."""
    return -max(0, strength - 3)


def modified(need: int, modifiers: tuple[Modifier, ...]) -> int:
    """A natural 1 always fails."""
    return max(2, need - sum(modifier.value for modifier in modifiers))


def need_text(need: int) -> str:
    if need >= IMPOSSIBLE:
        return "impossible"
    return f"{need}+" if need < 6 else "6" if need == 6 else f"6, then {need - 3}{'+' if need < 9 else ''}"


def hit_chance(need: int) -> float:
    return max(0, IMPOSSIBLE - need) / 36 if need > 6 else (7 - need) / 6


def roll_hits(label: str, rule: str, need: int, count: int, modifiers: tuple[Modifier, ...]) -> Rolls[int]:
    """A 7, 8 or 9 takes a 6 and then a 4+, 5+ or 6."""
    if need >= IMPOSSIBLE:
        return 0
    hits = yield from Check(label, rule, min(need, 6), count, modifiers)
    if need > 6 and hits:
        hits = yield from Check("Then", rule, need - 3, hits)
    return hits
