"""Rolling to hit on a D6, where a need above 6 takes a second die."""

from game.dice.rolls import Check, Modifier, Rolls

IMPOSSIBLE = 10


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
