"""Lengths and chances as the coverage table writes them."""

from game.engine.ruleset import RuleSet

TOOLS_RULE = "game.coverage"


def length_text(ruleset: RuleSet, length: float) -> str:
    number = f"{round(length, 1):g}"
    return f'{number}"' if ruleset.length_unit == "in" else f"{number} {ruleset.length_unit}"


def percent(chance: float, exact: bool = True) -> str:
    """What can happen never reads 0%, nor what can fail 100%."""
    if 1e-9 < chance < 0.005:
        return "under 1%"
    if 0.995 <= chance < 1 - 1e-9:
        return "over 99%"
    return f"{chance:.0%}" if exact else f"about {chance:.0%}"
