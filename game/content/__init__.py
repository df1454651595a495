"""Scenarios, armies, profiles, house rules and the rulebook: reading, checking and writing them."""
