"""The rule sets. This is the only module that names them."""

from game.engine.ruleset import RuleSet


def _installed() -> tuple[RuleSet, ...]:
    # Importing them takes as long as all the rest of starting up, and the menu needs none.
    from game.rules import epic, fleet, siege, titans

    return titans.RULESET, epic.RULESET, siege.RULESET, fleet.RULESET


def rulesets() -> dict[str, RuleSet]:
    return {ruleset.id: ruleset for ruleset in _installed()}
