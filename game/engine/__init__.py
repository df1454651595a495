"""The world, its turn structure, decisions, events, views and the battle driver. Knows no rule set."""
